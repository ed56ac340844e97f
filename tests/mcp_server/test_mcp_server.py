"""The official client against `pointsay mcp` in a process of its own."""

import asyncio
import json
import math
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from pointsay.control.log import ActionLog
from pointsay.screen.images import decode_image
from tests.support.waiting import until

LOOKING = {
    "screenshot",
    "locate",
    "list_elements",
    "read_screen",
    "list_windows",
    "read",
    "read_table",
    "wait_for",
}


def client(*flags):
    arguments = ["-m", "pointsay", "mcp", *flags]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)))


async def names(session):
    return {tool.name for tool in (await session.list_tools()).tools}


async def test_without_the_flag_it_cannot_act_and_says_when_it_cannot_see():
    async with client() as session:
        assert await names(session) == LOOKING
        assert (await session.call_tool("act", {"sentence": "click Save"})).is_error
        blind = await session.call_tool("screenshot", {})
    assert blind.is_error and "display" in blind.content[0].text.lower()


async def test_it_looks_finds_clicks_and_obeys_the_stop_key(desk):
    form = desk.launch("qt")
    async with client("--allow-input") as session:

        async def call(name, **arguments):
            return await session.call_tool(name, arguments)

        assert await names(session) == {*LOOKING, "act", "perform", "read_whole_table"}
        assert decode_image((await call("screenshot")).content[0].data).size == (1920, 1080)
        found = (await call("locate", description="Cancel")).structured_content
        assert found["status"] == "found" and form.box("cancel").contains(found["point"])
        listed = (await call("list_elements", containing="delete")).structured_content["elements"]
        assert [each["label"] for each in listed] == ["Delete", "Delete"]

        unsure = await call("act", sentence="click Delete")
        assert unsure.is_error and "2 things fit" in unsure.content[0].text
        assert (await call("perform", action={"type": "click", "point": {"x": -5, "y": 5}})).is_error
        assert (await call("perform", action={"type": "teleport"})).is_error
        assert (await call("act", sentence="click the Save button")).content[0].text == 'Clicked "Save".'
        await form.until("click", "save")

        cancel = {"type": "click", "point": dict(zip("xy", found["point"], strict=True))}
        desk.press("ctrl+shift+f12")
        assert "pressed Stop" in (await call("act", sentence="wait 60s")).content[0].text
        assert (await call("perform", action=cancel)).is_error
        desk.press("ctrl+shift+f9")
        while (await call("perform", action={"type": "position"})).is_error:
            pass
        assert not (await call("perform", action=cancel)).is_error
        await form.until("click", "cancel")
    assert form.clicks == ["save", "cancel"]
    assert {entry.origin for entry in ActionLog().entries()} == {"MCP client"}


@pytest.mark.slow
async def test_a_small_picture_of_one_window_and_the_points_in_it(desk):
    form = desk.launch("qt", at=(700, 300))
    async with client("--allow-input") as session:

        async def call(name, **arguments):
            return await session.call_tool(name, arguments)

        shot = await call("screenshot", window="customer", max_size=350)
        picture = decode_image(shot.content[0].data)
        assert picture.width == 350 and shot.content[1].text == "{}x{}".format(*picture.size)
        (window,) = desk.windows()
        x, y = (
            round((at - start) * 350 / window.box.width)
            for at, start in zip(form.centre("cancel"), window.box, strict=False)
        )
        found = (await call("locate", description="Cancel")).structured_content
        assert math.dist(found["point"], (x, y)) < 3 and len(found["candidates"]) == 1
        click = {"type": "click", "point": {"x": x, "y": y}}
        assert (await call("perform", action=click)).structured_content["checked"] is False
        await form.until("click", "cancel")
        assert (await call("perform", action={"type": "position"})).content[0].text == f"X={x},Y={y}"
        form.move(100, 100)
        assert "has moved" in (await call("perform", action=click)).content[0].text

        typed = await call("act", sentence='type "Ada" into Name', window="Customer form")
        assert (typed.structured_content["outcome"], typed.structured_content["checked"]) == ("done", True)
        halted = await call("act", sentence="click Save, then click Delete, then click Cancel")
        assert halted.is_error and halted.structured_content["not_tried"] == "click Cancel"
        assert [each["outcome"] for each in halted.structured_content["steps"]] == ["done", "ambiguous"]
        schema = next(
            each for each in (await session.list_tools()).tools if each.name == "perform"
        ).input_schema
        assert len(json.dumps(schema)) < 2500
    assert form.clicks == ["cancel", "save"]


async def test_it_reads_and_waits_without_input(desk, tmp_path):
    rows = [
        ["Order", "Customer", "Total"],
        *([str(1040 + at), "Ada Lovelace", f"{at}.50"] for at in range(40)),
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    desk.start(sys.executable, Path(__file__).parents[1] / "tables/qt_table.py", tmp_path / "rows.json")
    desk.move_window((await until(desk.windows, 90))[0].id, 950, 100)
    form, pointer = desk.launch("qt"), desk.pointer()
    form.set_text("name", "Grace")
    async with client() as session:

        async def text(name, **arguments):
            return "\n".join(each.text for each in (await session.call_tool(name, arguments)).content)

        windows = json.loads(await text("list_windows"))["windows"]
        assert [each["title"] for each in windows] == ["Customer form", "Orders"]
        lines = await text("read_screen", window="Customer form")
        assert (
            'field: Name = "Grace"' in lines and "button: Save; Cancel" in lines and "Lovelace" not in lines
        )
        assert "Grace" not in await text("read_screen", role="buttons")
        assert "no role called" in await text("read_screen", role="knob")
        assert await text("read", description="the Name field") == "Grace"
        table = await text("read_table", window="Orders")
        assert table.startswith("Order,Customer,Total\n1040,Ada Lovelace,0.50\n") and "out of view" in table
        assert "not on the screen" in await text("read", description="Row 95", window="Customer form")
        assert "not on the screen" in await text(
            "wait_for", description="Lovelace", window="Customer", seconds=0
        )
        form.move(900, 100)
        assert "Lovelace" not in await text("read", description="the Customer of 1040 in the Orders window")
        assert "covers some" in await text("read_screen", window="Orders")
        waiting = asyncio.ensure_future(text("wait_for", description="All saved", seconds=120))
        form.set_text("status", "All saved")
        assert '"checked":true' in await waiting
    assert (form.events, desk.pointer()) == ([], pointer)
