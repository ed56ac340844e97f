"""The control that a step was confirmed for: looking at it again, and the inputs that work it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from pointsay.control import summaries
from pointsay.control.preview import GIVEN, Preview
from pointsay.errors import NotAsSaid
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.screen_text import element_of
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import Halt
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Node, Scene

ANSWER_SECONDS = 2.5  # for a control to show what an input did
_LASTING_SECONDS = 0.25  # in which a program may still take a change back
_POLL_SECONDS = 0.05

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    """One look at the screen."""

    scene: Scene
    reading: Reading


class Control:
    """Every box and point is in the pixels of the confirmed preview, which later looks share."""

    def __init__(self, attempt: Attempt, preview: Preview, reading: Reading) -> None:
        self.attempt = attempt
        self.preview = preview
        self.view = View(preview.scene, reading)  # the latest
        self.target = preview.targets[0]
        self.element: Element | None = element_of(self.target, reading)
        self.name = summaries.name_of(self.target)
        self.unit = reading.text_height
        self._desktop = attempt.services.controller.desktop

    @property
    def subject(self) -> str:
        """Its name, to begin a sentence with."""
        return self.name[0].upper() + self.name[1:]

    async def look(self) -> View:
        scene = await self.attempt.watcher.scene()
        self.view = View(scene, await self.attempt.read(scene))
        return self.view

    async def grab(self, box: Box) -> Frame:
        frame = self.preview.scene.frame
        area = frame.box_to_desktop(box.intersection(frame.box) or frame.box)
        return await asyncio.to_thread(self._desktop.capture.grab, area)

    async def node_at(self, point: ImagePoint) -> Node | None:
        """As it is now."""
        frame, window = self.preview.scene.frame, self.preview.window
        if not (window and self.preview.scene.nodes):
            return None
        tree = self._desktop.accessibility
        return await asyncio.to_thread(tree.node_at, frame, window, frame.to_desktop(point))

    async def comes_to(self, read: Callable[[], Awaitable[T]], is_right: Callable[[T], bool]) -> T:
        """What `read` gives once that is right and stays so, or else when the time is up."""
        deadline, since = time.monotonic() + ANSWER_SECONDS, None
        while True:
            began, seen = time.monotonic(), await read()
            since = (since or began) if is_right(seen) else None
            if began - since >= _LASTING_SECONDS if since else began > deadline:
                return seen
            await asyncio.sleep(_LASTING_SECONDS if since else _POLL_SECONDS)

    async def click(self, target: Candidate) -> None:
        """On something in the latest view. `ScreenChanged` means that it is no longer so."""
        await self._send(Step("click", self.name), target)

    def not_as_said(self, message: str, wanted: str = "", found: str = "") -> Halt:
        return Halt(NotAsSaid(message, wanted, found), replace(self.preview, scene=self.view.scene))

    async def _send(self, step: Step, *targets: Candidate, rechecks: bool = True) -> None:
        is_first = self.view.scene is self.preview.scene and not self.attempt.record.sent
        preview = replace(
            self.preview,
            step=step,
            scene=self.view.scene,
            results=tuple(Result("found", (each,), GIVEN) for each in targets),
            landmarks=self.preview.landmarks if is_first and targets else (),
            openers=self.preview.openers if is_first else (),
        )
        await self.attempt.send(preview, rechecks=rechecks, is_typing=True)
