import mcp
import pytest
from PIL import Image

from pointsay import (
    AnthropicComputerTool,
    Environment,
    GroundedComputerTool,
    Grounder,
    GrounderConfig,
    McpError,
    ModelError,
    OfflineLocator,
)
from pointsay.control.log import ActionLog
from pointsay.errors import TargetAmbiguous, TargetNotFound
from pointsay.screen.images import decode_image, png_base64
from pointsay.tools.tool_results import ToolResult, text_block
from tests.llm.server import ModelServer, error

PLACES = {"a": (1, 2), "b": (3, 4)}


class Recorder:
    """Both the grounder and the environment."""

    def __init__(self, *, fails=False):
        self.calls, self._fails = [], fails

    async def predict_click(self, *, image_b64, instruction):
        return PLACES.get(instruction)

    async def call_tool(self, call):
        self.calls.append(call)
        return ToolResult([text_block("said")], self._fails)


@pytest.mark.parametrize(
    ("action", "given", "sent"),
    [
        ("click", {"element_description": "a", "keys": ["ctrl"]}, [{"x": 1, "y": 2, "keys": ["ctrl"]}]),
        ("double_click", {"element_description": "a", "extra": 1}, [{"x": 1, "y": 2, "extra": 1}]),
        ("scroll", {"element_description": "b", "scroll_x": 0}, [{"x": 3, "y": 4, "scroll_x": 0}]),
        (
            "drag",
            {"start_element_description": "a", "end_element_description": "b", "button": "left"},
            [{"path": [(1, 2), (3, 4)], "button": "left"}],
        ),
        (
            "type",
            {"element_description": "a", "text": "x"},
            [{"action": "click", "x": 1, "y": 2}, {"text": "x"}],
        ),
        ("keypress", {"keys": ["enter"]}, [{"keys": ["enter"]}]),
        ("get_dimensions", {}, [{}]),
    ],
)
async def test_what_is_sent(action, given, sent):
    both = Recorder()
    tool = GroundedComputerTool(grounder=both, ctx=both, computer_tool_name="pc")
    assert await tool(action, "picture", **given) == [text_block("said")]
    assert both.calls == [("pc", {"action": action} | each) for each in sent]


@pytest.mark.parametrize(
    "call",
    [
        {"action": "click", "screenshot_b64": "picture"},
        {"action": "move", "element_description": "a"},
        {"action": "click", "screenshot_b64": "picture", "element_description": "absent"},
        {"action": "drag", "screenshot_b64": "picture", "start_element_description": "a"},
        {"action": "type", "screenshot_b64": "picture", "element_description": "a"},
        {"action": "teleport"},
    ],
)
async def test_a_bad_call_is_the_sdks_error_and_nothing_is_sent(call):
    both = Recorder()
    with pytest.raises(mcp.MCPError) as raised:
        await GroundedComputerTool(grounder=both, ctx=both)(**call)
    assert (raised.value.error.code, both.calls) == (mcp.types.INVALID_PARAMS, [])


async def test_the_tools_error_is_raised_and_a_servers_fault_keeps_its_type():
    both = Recorder(fails=True)
    with pytest.raises(McpError, match="said"):
        await GroundedComputerTool(grounder=both, ctx=both)("wait")
    with ModelServer(error(401, "no")) as server, pytest.raises(ModelError):
        grounder = Grounder(config=GrounderConfig(api_base=server.url, model="m"))
        picture = png_base64(Image.new("RGB", (64, 64)))
        await GroundedComputerTool(grounder=grounder, ctx=both)("click", picture, "a")


async def test_absent_and_ambiguous_are_told_apart_and_carry_the_candidates(desk):
    form, calls = desk.launch("qt"), Recorder()
    env = Environment("desk")
    env.add_tool(AnthropicComputerTool())
    async with env:
        (shot,) = (await env.call_tool("computer", action="screenshot")).content
    tool = GroundedComputerTool(grounder=OfflineLocator(), ctx=calls)
    with pytest.raises(TargetAmbiguous, match="several things fit") as several:
        await tool("click", shot.data, "Delete")
    with pytest.raises(TargetNotFound, match="was not found") as absent:
        await tool("click", shot.data, "Export")
    assert sum(form.box("delete_invoice").contains(each.point) for each in several.value.candidates) == 1
    assert [each.label for each in several.value.candidates] == ["Delete"] * 2
    for fault, status in ((several.value, "ambiguous"), (absent.value, "not_found")):
        assert isinstance(fault, McpError) and fault.code == mcp.types.INVALID_PARAMS
        assert fault.data["status"] == status
        assert [tuple(each["point"]) for each in fault.data["candidates"]] == [
            c.point for c in fault.candidates
        ]
        assert all(str(tuple(each.point)) in str(fault) for each in fault.candidates)
    assert calls.calls == []


async def test_what_a_model_does_not_see_is_absent():
    with ModelServer('{"found": false}') as server, pytest.raises(TargetNotFound) as raised:
        grounder = Grounder(config=GrounderConfig(api_base=server.url, model="m"))
        picture = png_base64(Image.new("RGB", (64, 64)))
        await GroundedComputerTool(grounder=grounder, ctx=Recorder())("click", picture, "a")
    assert raised.value.candidates == ()


async def test_every_action_reaches_a_real_window(desk):
    form = desk.launch("qt")
    env = Environment("desk")
    env.add_tool(AnthropicComputerTool())
    async with env:
        grounded = GroundedComputerTool(grounder=OfflineLocator(), ctx=env)
        (shot,) = await grounded(action="screenshot")
        assert (shot.mimeType, decode_image(shot.data).size) == ("image/png", (1920, 1080))

        async def do(action, description=None, **more):
            await grounded(action=action, element_description=description, screenshot_b64=shot.data, **more)

        await do("click", "Save", keys=["shift"])
        await form.until("down", "save", modifiers=["shift"])
        await do("double_click", "Cancel")
        await form.until("down", "cancel", count=2)
        await do("move", "Parcel")
        assert form.box("drag").contains(desk.pointer())
        await do("scroll", "Ready", scroll_y=200)
        await form.until(lambda: sum(event["down"] for event in form.seen("wheel", "status")) == 2)
        await do("drag", start_element_description="Parcel", end_element_description="Drop here")
        await form.until("drop")
        form.focus("name")
        await do("type", text="Zoë")
        await do("keypress", keys=["ctrl", "s"])
        await form.until("shortcut", "ctrl+s")
        await do("wait")
    assert form.value("name") == "Zoë"
    assert [(entry.origin, entry.outcome) for entry in ActionLog().entries()] == [("library", "done")] * 8
