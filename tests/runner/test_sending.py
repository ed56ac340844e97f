"""Sending steps to real windows. The locator is told where things are, so that it is not what is tested."""

import asyncio
import json
import resource
from dataclasses import replace

import pytest

from pointsay.actions import ClickAction, Point, WaitAction
from pointsay.control import input_lock
from pointsay.control.log import entry_json
from pointsay.errors import (
    BadInput,
    BlankCapture,
    Busy,
    DesktopError,
    Stopped,
    StorageError,
    TargetNotFound,
)
from pointsay.grounding.result import Candidate, Result
from pointsay.perception.elements import Role
from pointsay.runner import Approve, Policy, Prompter, Skip, StepOptions, StepRunner
from pointsay.screen.comparing import looks_same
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
        return Result("found", (Candidate(box.centre, box, "", 1.0, _ROLES.get(name)),), "memory")


class Person(Prompter):
    """Approves once, after doing `meanwhile`, and declines when asked again."""

    def __init__(self, meanwhile):
        self.meanwhile, self.warnings = meanwhile, []

    async def answer(self, question):
        self.warnings.append(question.warning)
        if len(self.warnings) > 1:
            return Skip()
        await self.meanwhile(question.preview)
        return Approve()


class Steps:
    def __init__(self, services, target):
        self.services, self.locator = services, ByName(target)
        self.runner = StepRunner(services, Policy("test"))

    async def do(self, sentence, **options):
        return (await self.runner.run_line(sentence, StepOptions(locator=self.locator, **options)))[
            -1
        ].or_raise()

    async def confirm(self, sentence, meanwhile):
        """The warning of the second question, if the change led to one."""
        person = Person(meanwhile)
        runner = StepRunner(self.services, Policy("test", "always"), person)
        await runner.run_line(sentence, StepOptions(locator=self.locator))
        return "".join(person.warnings[1:])


@pytest.fixture
def target(desk):
    return desk.launch("qt")


@pytest.fixture
def steps(services, target):
    return Steps(services, target)


async def repainted(services, preview):
    await until(lambda: not looks_same(preview.scene.frame, services.controller.desktop.capture.grab()))


async def test_every_sentence_form_reaches_the_window(steps, services, target, desk):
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
        assert (await steps.do(sentence)).outcome == "done"

    assert target.seen("down", "cancel", count=2)
    assert [event["button"] for event in target.seen("down", "subscribe")] == ["right", "middle"]
    assert (target.value("name"), target.value("notes")) == ("two", "onetwothree")
    assert target.seen("shortcut", "ctrl+s")
    assert sum(event["down"] for event in target.seen("wheel")) == 4
    assert target.seen("drop")
    assert desk.pointer() == target.centre("save")


async def test_a_relabelled_target_is_not_clicked_but_a_hovered_one_is(steps, services, target, desk):
    async def hover(preview):
        desk.run("xdotool", "mousemove", *target.centre("save"))

    async def relabel(preview):
        target.set_text("save", "Send")
        await repainted(services, preview)

    assert await steps.confirm("click save", hover) == ""
    await target.until("click", "save")
    assert "moved or changed" in await steps.confirm("click save", relabel)
    assert target.clicks == ["save"]


async def test_the_same_button_in_a_changed_row_is_previewed_again(steps, services, target):
    async def change_row(preview):
        target.set_text("name", "the row is another one now")
        await repainted(services, preview)

    target.set_text("name", "Invoice 12")
    assert "beside" in await steps.confirm("click delete_invoice", change_row)
    assert target.clicks == []


async def test_keys_do_not_go_to_a_window_that_came_to_the_front(steps, desk):
    opened = []

    async def open_terminal(preview):
        opened.append(desk.launch("terminal", at=(1000, 600)))

    assert "front" in await steps.confirm('type "rm -r"', open_terminal)
    assert opened[0].value("terminal") == ""


async def test_a_taskbar_that_gets_the_keyboard_is_not_another_window(steps, services, target, monkeypatch):
    async def focus_taskbar(preview):
        taskbar = replace(preview.window, id=1, furniture=True)
        monkeypatch.setattr(services.controller.desktop.windows, "focused", lambda: taskbar)

    assert await steps.confirm("click save", focus_taskbar) == ""
    await target.until("click", "save")


async def test_text_for_a_focused_password_field_is_masked(steps, services, target):
    target.focus("password")
    await steps.do('type "correct horse"')
    await steps.do("click save", details={"reason": "I typed correct horse"})
    assert target.value("password") == "correct horse"
    assert "horse" not in json.dumps([entry_json(entry) for entry in services.log.entries()])


async def test_what_cannot_be_done_is_an_error_and_sends_nothing(steps, services, target):
    with pytest.raises(BadInput, match="5000"):
        (await steps.runner.run(ClickAction(point=Point(x=5000, y=5)))).or_raise()
    steps.locator.meanings["ghost"] = None
    with pytest.raises(TargetNotFound):
        await steps.do("ghost")
    with pytest.raises(TargetNotFound, match="Waited"):
        await steps.do("wait for ghost", seconds=0.1)
    services.controller.scene_capture.also_own.add(target.window)
    with pytest.raises(DesktopError, match="own windows"):
        await steps.do("click save")
    with pytest.raises(DesktopError, match="No other program"):
        await steps.do('type "x"')
    assert target.seen("down") == target.seen("key") == []


async def test_a_blank_screen_is_an_error(steps, services, desk):
    desk.close_programs()
    with pytest.raises(BlankCapture):
        await services.controller.look()


async def test_what_cannot_be_logged_is_not_clicked(steps, services, target, monkeypatch):
    await steps.do("cancel")
    put, limits = services.log.put, resource.getrlimit(resource.RLIMIT_FSIZE)

    def put_on_a_full_disk(entry):
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            return put(entry)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(services.log, "put", put_on_a_full_disk)
    with pytest.raises(StorageError, match="disk space"):
        await steps.do("click save")
    assert target.clicks == ["cancel"]
    assert len(services.log.entries()) == 1


async def test_input_waits_for_the_lock(steps, services, target, monkeypatch):
    monkeypatch.setattr(input_lock, "PATIENCE_SECONDS", 0.2)
    async with input_lock.input_lock():
        with pytest.raises(Busy):
            await steps.do("click save")
    assert target.clicks == []


async def test_stop_holds_until_resume(steps, services, target):
    waiting = asyncio.ensure_future(steps.runner.run(WaitAction(time=600_000)))
    await until(services.log.entries)
    services.controller.stop()
    with pytest.raises(Stopped):
        await waiting
    with pytest.raises(Stopped):
        await steps.do("click save")
    services.controller.resume()
    await steps.do("cancel")
    await target.until(lambda: target.clicks == ["cancel"])
