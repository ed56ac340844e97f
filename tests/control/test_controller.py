"""The Controller on real windows. The locator is told where things are, so that only the Controller is tested."""

import asyncio
import json
import resource
from dataclasses import replace

import pytest

from pointsay.actions import ClickAction, Point, WaitAction
from pointsay.control import input_lock
from pointsay.control.controller import Controller
from pointsay.control.log import ActionLog, entry_json
from pointsay.desktop import open_desktop
from pointsay.errors import (
    BadInput,
    BlankCapture,
    Busy,
    DesktopError,
    ScreenChanged,
    Stopped,
    StorageError,
    TargetNotFound,
)
from pointsay.grounding.result import Candidate, Result
from pointsay.language.parser import parse_sentence
from pointsay.language.step import Step
from pointsay.perception.elements import Role
from tests.support.waiting import until

_ROLES = {"name": Role.FIELD, "email": Role.FIELD, "notes": Role.TEXT_AREA, "save": Role.BUTTON}


class ByName:
    def __init__(self, target):
        self.target, self.meanings = target, {}

    async def locate(self, description, scene):
        name = self.meanings.get(description, description)
        if name is None:
            return Result("not_found")
        box = scene.frame.box_to_image(self.target.box(name))
        return Result("found", (Candidate(box.centre, box, "", 1.0, _ROLES.get(name)),))


@pytest.fixture
def target(desk):
    return desk.launch("qt")


@pytest.fixture
def controller(target):
    made = Controller(open_desktop(), ByName(target), ActionLog())
    yield made
    made.close()


async def do(controller, sentence):
    return await controller.run(parse_sentence(sentence), origin="test")


async def test_every_sentence_form_reaches_the_window(controller, target, desk):
    target.set_text("notes", "")
    for sentence in (
        "double-click cancel",
        "right-click subscribe",
        "middle-click subscribe",
        'type "one" into name',
        'type "two" into name',
        'type "one" into notes',
        'type "two" into notes',
        'type "three"',
        "press ctrl+s",
        "scroll down 4 in list",
        "drag drag to drop",
        "wait 0.1s",
        "wait for save",
        "hover over save",
    ):
        assert (await do(controller, sentence)).outcome == "done"

    assert target.seen("down", "cancel", count=2)
    assert [event["button"] for event in target.seen("down", "subscribe")] == ["right", "middle"]
    assert (target.value("name"), target.value("notes")) == ("two", "onetwothree")
    assert target.seen("shortcut", "ctrl+s")
    assert sum(event["down"] for event in target.seen("wheel")) == 4
    assert target.seen("drop")
    assert desk.pointer() == target.centre("save")


async def test_a_relabelled_target_is_not_clicked_but_a_hovered_one_is(controller, target, desk):
    preview = await controller.preview(Step("click", "save"))
    desk.run("xdotool", "mousemove", *target.centre("save"))
    await controller.act(preview, origin="test")
    await target.until("click", "save")

    preview = await controller.preview(Step("click", "save"))
    target.set_text("save", "Send")
    await until(lambda: controller.desktop.capture.grab().image != preview.scene.frame.image)
    with pytest.raises(ScreenChanged, match="moved or changed"):
        await controller.act(preview, origin="test")
    assert target.clicks == ["save"]


async def test_the_same_button_in_a_changed_row_is_looked_for_again(controller, target):
    controller.locator.meanings["it"] = "delete_invoice"
    preview = await controller.preview(Step("click", "it"))
    target.set_text("name", "the row is another one now")
    controller.locator.meanings["it"] = "delete_receipt"
    await until(
        lambda: (
            controller.desktop.capture.grab().image.crop(target.box("name"))
            != preview.scene.frame.image.crop(target.box("name"))
        )
    )
    with pytest.raises(ScreenChanged, match="beside"):
        await controller.act(preview, origin="test")
    assert target.clicks == []


async def test_keys_do_not_go_to_a_window_that_came_to_the_front(controller, desk):
    preview = await controller.preview(parse_sentence('type "rm -r"'))
    terminal = desk.launch("terminal", at=(1000, 600))
    with pytest.raises(ScreenChanged, match="front"):
        await controller.act(preview, origin="test")
    assert terminal.value("terminal") == ""


async def test_a_taskbar_that_gets_the_keyboard_is_not_another_window(controller, target, monkeypatch):
    preview = await controller.preview(parse_sentence("click save"))
    taskbar = replace(preview.window, id=1, furniture=True)
    monkeypatch.setattr(controller.desktop.windows, "focused", lambda: taskbar)
    await controller.act(preview, origin="test")
    await target.until("click", "save")


async def test_text_for_a_focused_password_field_is_masked(controller, target):
    target.focus("password")
    await do(controller, 'type "correct horse"')
    await controller.act(
        await controller.preview(Step("click", "save")),
        origin="test",
        details={"reason": "I typed correct horse"},
    )
    assert target.value("password") == "correct horse"
    assert "horse" not in json.dumps([entry_json(entry) for entry in controller.log.entries()])


async def test_what_cannot_be_done_is_an_error_and_sends_nothing(controller, target):
    with pytest.raises(BadInput, match="5000"):
        await controller.run(ClickAction(point=Point(x=5000, y=5)), origin="test")
    controller.locator.meanings["ghost"] = None
    with pytest.raises(TargetNotFound):
        await do(controller, "ghost")
    with pytest.raises(TargetNotFound, match="After"):
        await controller.run(Step("wait for", "ghost", seconds=0.1), origin="test")
    controller.scene_capture.also_own.add(target.window)
    with pytest.raises(DesktopError, match="own windows"):
        await do(controller, "save")
    with pytest.raises(DesktopError, match="No other program"):
        await do(controller, 'type "x"')
    assert target.seen("down") == target.seen("key") == []


async def test_a_blank_screen_is_an_error(controller, desk):
    desk.close_programs()
    with pytest.raises(BlankCapture):
        await controller.look()


async def test_what_cannot_be_logged_is_not_clicked(controller, target, monkeypatch):
    await do(controller, "cancel")
    put, limits = controller.log.put, resource.getrlimit(resource.RLIMIT_FSIZE)

    def put_on_a_full_disk(entry):
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            return put(entry)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(controller.log, "put", put_on_a_full_disk)
    with pytest.raises(StorageError, match="disk space"):
        await do(controller, "save")
    assert target.clicks == ["cancel"]
    assert len(controller.log.entries()) == 1


async def test_input_waits_for_the_lock(controller, target, monkeypatch):
    monkeypatch.setattr(input_lock, "PATIENCE_SECONDS", 0.2)
    async with input_lock.input_lock():
        with pytest.raises(Busy):
            await do(controller, "save")
    assert target.clicks == []


async def test_stop_holds_until_resume(controller, target):
    waiting = asyncio.ensure_future(controller.run(WaitAction(time=600_000), origin="test"))
    await until(controller.log.entries)
    controller.stop()
    with pytest.raises(Stopped):
        await waiting
    with pytest.raises(Stopped):
        await do(controller, "save")
    controller.resume()
    await do(controller, "cancel")
    await target.until(lambda: target.clicks == ["cancel"])
