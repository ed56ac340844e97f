"""A method for each kind of step. Each builds a `Step` from its arguments, so no value is read as a sentence."""

import asyncio
import copy
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self, get_args

from PIL.Image import Image

from pointsay.actions.keys import parse_chord
from pointsay.errors import BadInput, TargetNotFound
from pointsay.flows.observer import HalfDone
from pointsay.grounding.result import checked_description
from pointsay.grounding.strictness import Wanted, judged
from pointsay.language.building import checked_step
from pointsay.language.step import DEFAULT_NOTCHES, Direction, Step, Verb
from pointsay.runner import StepOptions, StepResult
from pointsay.runner.step_runner import read_line
from pointsay.screen.frame import Frame
from pointsay.screen.images import as_rgb, load_image
from pointsay.screen.scene import Scene, Window
from pointsay.scripting import flow_runs
from pointsay.scripting.arguments import Value, one_of, text_of, words
from pointsay.scripting.connection import Connection, checked_seconds
from pointsay.scripting.results import FlowResult, Location, joined
from pointsay.tools.window_scope import NamedWindow

FileName = str | os.PathLike[str]

_CLICKS: dict[str, Verb] = {"left": "click", "right": "right-click", "middle": "middle-click"}
_ABOUT_WINDOWS: tuple[Verb, ...] = ("switch to", "launch", "go to", "close", "wait")
_USUAL = StepOptions()


class AsyncDesktop:
    """This machine's desktop, by description. A step waits up to `timeout` seconds for its target.

    It acts without asking, and raises one of `pointsay.errors` for a step that was not done.
    """

    def __init__(self, timeout: float = 10.0) -> None:
        self.timeout = checked_seconds(timeout)
        self._connection = Connection()
        self._window: NamedWindow | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Let go of the desktop. To close a window, use `close_window`."""
        await self._connection.close()

    def resume(self) -> None:
        """Allow steps again after the stop key."""
        self._connection.computer.resume()

    def window(self, name: str) -> Self:
        """The same desktop, kept to the window that this title or program names, and its dialogs."""
        scoped = copy.copy(self)
        scoped._window = NamedWindow(words(name))
        return scoped

    async def do(self, sentence: str, *, secret: bool = False, timeout: float | None = None) -> StepResult:
        """Carry out a sentence, such as 'tick Newsletter, then click Next'. `secret` hides what it types."""
        if not isinstance(sentence, str):
            raise BadInput('A sentence is text, such as "click Save".')
        read_line(sentence, secret=secret)
        async with self._connection.using(self._window, self._seconds(timeout)) as runner:
            results = await runner.run_line(sentence, secret=secret)
        self._connection.check(results)
        return joined(results)

    async def click(
        self,
        target: str,
        *,
        button: Literal["left", "right", "middle"] = "left",
        hold: str = "",
        timeout: float | None = None,
    ) -> StepResult:
        """`hold` names keys to keep down, such as "ctrl" or "ctrl+shift"."""
        verb = _CLICKS[one_of(button, tuple(_CLICKS))]
        return await self._run(Step(verb, words(target), keys=_held(hold)), timeout)

    async def double_click(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("double-click", words(target)), timeout)

    async def triple_click(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("triple-click", words(target)), timeout)

    async def right_click(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self.click(target, button="right", timeout=timeout)

    async def hover(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("hover", words(target)), timeout)

    async def drag(self, target: str, to: str, *, hold: str = "", timeout: float | None = None) -> StepResult:
        return await self._run(Step("drag", words(target), words(to), keys=_held(hold)), timeout)

    async def fill(
        self, target: str, text: Value, *, secret: bool = False, timeout: float | None = None
    ) -> StepResult:
        """Make a field or text area hold `text` and nothing else. A `secret` stays out of the log."""
        step = Step("type", words(target), text=text_of(text), secret=secret)
        options = StepOptions(replaces=True, has_line_breaks="text" if {"\n", "\r"} & set(step.text) else "")
        return await self._run(step, timeout, options)

    async def type(
        self, text: Value, *, into: str | None = None, secret: bool = False, timeout: float | None = None
    ) -> StepResult:
        """Type at the caret, or `into` a field. A line break is the Enter key."""
        target = "" if into is None else words(into)
        return await self._run(Step("type", target, text=text_of(text), secret=secret), timeout)

    async def clear(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("clear", words(target)), timeout)

    async def choose(
        self, target: str, option: Value, *more: Value, timeout: float | None = None
    ) -> StepResult:
        """Pick from a dropdown, list or radio group."""
        return await self._run(
            Step("choose", words(target), values=tuple(map(text_of, (option, *more)))), timeout
        )

    async def check(self, target: str, on: bool = True, *, timeout: float | None = None) -> StepResult:
        """Tick or untick a box or switch. If it is so already, nothing is sent."""
        return await self._run(
            Step("tick" if one_of(on, (True, False)) else "untick", words(target)), timeout
        )

    async def uncheck(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self.check(target, False, timeout=timeout)

    async def set(self, target: str, value: Value, *, timeout: float | None = None) -> StepResult:
        """Give any control a value, also a slider, a spin box or a date."""
        if isinstance(value, bool):
            return await self.check(target, value, timeout=timeout)
        return await self._run(Step("set", words(target), text=text_of(value)), timeout)

    async def select(self, target: str, *, to: str | None = None, timeout: float | None = None) -> StepResult:
        """Tick, choose or click, as suits the control. With `to`, select a range of cells."""
        step = Step("select", words(target)) if to is None else Step("select range", words(target), words(to))
        return await self._run(step, timeout)

    async def open(self, target: str, *, timeout: float | None = None) -> StepResult:
        """Double-click a file, click a control, or bring up a program."""
        return await self._run(Step("open", words(target)), timeout)

    async def menu(
        self, item: str, *more: str, of: str | None = None, timeout: float | None = None
    ) -> StepResult:
        """Follow a menu path, an item to each argument. `of` is what to right-click for a context menu."""
        target = "" if of is None else words(of)
        return await self._run(Step("menu", target, values=tuple(map(words, (item, *more)))), timeout)

    async def press(self, keys: str, *, times: int = 1) -> StepResult:
        """Press a key or a chord, such as "enter" or "ctrl+s"."""
        return await self._run(Step("press", keys=tuple(parse_chord(text_of(keys))), count=times), None)

    async def scroll(
        self,
        direction: Direction = "down",
        notches: int = DEFAULT_NOTCHES,
        *,
        within: str | None = None,
        timeout: float | None = None,
    ) -> StepResult:
        target, way = "" if within is None else words(within), one_of(direction, get_args(Direction))
        return await self._run(Step("scroll", target, direction=way, count=notches), timeout)

    async def scroll_to(self, target: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("scroll to", words(target)), timeout)

    async def scroll_to_top(self) -> StepResult:
        return await self._run(Step("scroll to", direction="up"), None)

    async def scroll_to_bottom(self) -> StepResult:
        return await self._run(Step("scroll to", direction="down"), None)

    async def switch_to(self, window: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("switch to", words(window)), timeout)

    async def launch(self, program: str, *, timeout: float | None = None) -> StepResult:
        """Start a program that the desktop's own menu offers."""
        return await self._run(Step("launch", words(program)), timeout)

    async def go_to(self, address: str, *, timeout: float | None = None) -> StepResult:
        """Open a web address in the browser."""
        return await self._run(Step("go to", text=words(address)), timeout)

    async def close_window(self, window: str, *, timeout: float | None = None) -> StepResult:
        return await self._run(Step("close", words(window)), timeout)

    async def wait(self, seconds: float) -> StepResult:
        """Unlike a sleep, the stop key ends this."""
        return await self._run(Step("wait", seconds=checked_seconds(seconds)), None)

    async def wait_for(self, target: str, *, gone: bool = False, timeout: float | None = None) -> StepResult:
        """Until it shows, or is `gone`. A message that showed before the last step is no answer to that step."""
        return await self._run(Step("wait for", words(target), gone=gone), timeout)

    async def expect(
        self, target: str, says: Value | None = None, *, gone: bool = False, timeout: float | None = None
    ) -> StepResult:
        """Raise unless, within the timeout, it shows, or `says` that, or is `gone`."""
        if gone and says is not None:
            raise BadInput("What is gone says nothing. Pass either says or gone.")
        expected = None if says is None else text_of(says)
        return await self._run(Step("expect", words(target), gone=gone, expected=expected), timeout)

    async def is_visible(self, target: str, *, timeout: float = 0) -> bool:
        """Whether it shows now, or within `timeout`."""
        step, seconds = Step("expect", words(target)), checked_seconds(timeout)
        try:
            async with self._connection.using(self._window, seconds) as runner:
                result = await runner.run(step, StepOptions(seconds, is_condition=True, only_looks=True))
        except TargetNotFound:  # nor does its window
            return False
        self._connection.check([result], step)
        return bool(result.value)

    async def read(self, target: str, *, after: str = "", timeout: float | None = None) -> str:
        """The text or value there; with `after`, only the word or number that follows that marker."""
        return str((await self._run(Step("read", words(target), part=after), timeout)).value)

    async def table(
        self, target: str = "", *, next_page: str = "", timeout: float | None = None
    ) -> list[list[str]]:
        """A whole table, headings first. It is scrolled, and `next_page` is clicked for further pages."""
        rows: list[list[str]] = (
            await self._run(Step("save table", target, next_page=next_page), timeout)
        ).value
        return rows

    async def save_table(
        self, file: FileName, target: str = "", *, next_page: str = "", timeout: float | None = None
    ) -> StepResult:
        """As `table`, into a new CSV or .xlsx file."""
        return await self._run(Step("save table", target, text=str(Path(file)), next_page=next_page), timeout)

    async def locate(self, target: str, image: FileName | Image | None = None) -> Location:
        """Look once, on the screen or in a picture, and touch nothing. A picture needs no display."""
        description, services = checked_description(words(target)), self._connection.services
        if image is None:
            async with self._connection.using(self._window, 0, raises=False) as runner:
                options = StepOptions(scene=await runner.settled_scene())
                (result,) = (await runner.preview(Step("hover", description), options)).results
        else:
            picture = (
                as_rgb(image)
                if isinstance(image, Image)
                else await asyncio.to_thread(load_image, Path(image))
            )
            guess = await services.locator.locate(description, scene := Scene(Frame(picture)))
            result = judged(
                Wanted(description), guess, scene, await asyncio.to_thread(services.offline.read, scene)
            )
        return Location(
            **vars(replace(result, candidates=(result.target,) if result.target else result.choices))
        )

    async def screenshot(self) -> Image:
        """All monitors. Points and boxes are in this picture's pixels."""
        async with self._connection.using(None, 0) as runner:
            return (await runner.settled_scene()).frame.image.copy()

    async def windows(self) -> list[Window]:
        """The open windows and dialogs, with the one in front first."""
        async with self._connection.using(None, 0):
            return (await asyncio.to_thread(self._connection.scope.windows))[::-1]

    async def run_flow(
        self,
        flow: FileName,
        values: Mapping[str, Value] | None = None,
        *,
        data: FileName | None = None,
        resume: bool = False,
        half_done: HalfDone | None = None,
        failed: bool = False,
        encoding: str = "",
    ) -> FlowResult:
        """Run a flow's file, or a saved flow by its name: once, or for each row of the sheet `data`."""
        given = {name: text_of(value) for name, value in (values or {}).items()}
        answer = one_of(half_done, (None, *get_args(HalfDone)))
        plan = await asyncio.to_thread(
            flow_runs.plan_for, os.fspath(flow), Path(data) if data else None, given, encoding
        )
        async with self._connection.using(self._window, self.timeout):
            only = self._window.window if self._window else None
            return await flow_runs.run_plan(
                self._connection.services, plan, only, answer, resume=resume, only_failed=failed
            )

    async def _run(self, step: Step, timeout: float | None, options: StepOptions = _USUAL) -> StepResult:
        step, window = checked_step(step), None if step.verb in _ABOUT_WINDOWS else self._window
        async with self._connection.using(window, self._seconds(timeout), may_be_gone=step.gone) as runner:
            result = await runner.run(step, options if timeout is None else replace(options, seconds=timeout))
        self._connection.check([result], step)
        return result

    def _seconds(self, timeout: float | None) -> float:
        return checked_seconds(self.timeout if timeout is None else timeout)


def _held(keys: str) -> tuple[str, ...]:
    return tuple(parse_chord(text_of(keys))) if keys else ()
