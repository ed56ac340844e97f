"""The control that a step was confirmed for: looking at it again, and the inputs that work it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from PIL import Image

from pointsay.control import summaries
from pointsay.control.preview import GIVEN, Preview, spot
from pointsay.errors import NotAsSaid, TargetNotFound
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.screen_text import element_of
from pointsay.language.step import Step, Verb
from pointsay.perception.elements import Element, Reading
from pointsay.perception.list_rows import Line, lines_in
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import Halt
from pointsay.screen.comparing import looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Node, Scene
from pointsay.screen.stacking import window_of

ANSWER_SECONDS = 3.0  # for a control to show what an input did
_LASTING_SECONDS = 0.25  # in which a program may still take a change back
_STILL_SECONDS = 0.1
_POLL_SECONDS = 0.05

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    """One look at the screen."""

    scene: Scene
    reading: Reading


class Shown(NamedTuple):
    text: str
    is_exact: bool = False  # it comes from the tree


class Control:
    """Every box and point is in the pixels of the confirmed preview, which later looks share."""

    def __init__(self, attempt: Attempt, preview: Preview, reading: Reading) -> None:
        self.attempt = attempt
        self.preview = preview
        self.scene = preview.scene  # the latest
        self.view = View(preview.scene, reading)  # the latest that was read as a whole
        self.target = preview.targets[0]
        self.element: Element | None = element_of(self.target, reading)
        self.name = summaries.name_of(self.target)
        self.unit = reading.text_height
        window, frame = window_of(preview.scene, self.target.point), preview.scene.frame
        self.window_box = (window and frame.box_to_image(window.box).intersection(frame.box)) or frame.box
        self._desktop = attempt.services.controller.desktop
        self._read: dict[bytes, list[str]] = {}

    @property
    def subject(self) -> str:
        """Its name, to begin a sentence with."""
        return self.name[0].upper() + self.name[1:]

    @property
    def nodes(self) -> list[Node]:
        """Those that were inside it when it was confirmed."""
        box = self.target.box.grown(4)
        return [each for each in self.preview.scene.nodes if each.box.share_inside(box) > 0.7]

    async def glance(self) -> Scene:
        """The screen once it is still, without the cost of reading it."""
        deadline, seen = time.monotonic() + ANSWER_SECONDS, await self.grab(self.window_box)
        while time.monotonic() < deadline:
            await asyncio.sleep(_STILL_SECONDS)
            earlier, seen = seen, await self.grab(self.window_box)
            if looks_same(earlier, seen):
                break
        self.scene = await self.attempt.watcher.scene()
        return self.scene

    async def look(self) -> View:
        scene = await self.glance()
        self.view = View(scene, await self.attempt.read(scene))
        return self.view

    async def words_of(self, line: Line, *, carefully: bool = False) -> list[str]:
        """Each run of writing in it."""
        key, reader = line.picture.tobytes() + bytes([carefully]), self.attempt.services.offline.reader
        if key not in self._read:
            frame = Frame(Image.fromarray(line.picture))
            runs = await asyncio.to_thread(reader.read_field, frame, carefully=carefully)
            self._read[key] = [each.text for each in runs]
        return self._read[key]

    async def shown(self, *, carefully: bool = False) -> Shown:
        """What a field or a closed dropdown shows just now."""
        node = await self.node_at(self.target.point)
        is_whole = node and node.box.width > self.target.box.width / 2
        if node and is_whole and node.value is not None:
            value = node.value.replace("\u200b", "").strip()
            if value or node.role != "combo box":  # a web kit's may be only the field that searches it
                return Shown(value, is_exact=True)
        frame = await self.grab(self.target.box.grown(-1))
        lines = lines_in(frame.pixels, frame.box, self.unit, margin=2.4)
        runs = [run for line in lines for run in await self.words_of(line, carefully=carefully)]
        return Shown(
            " ".join([run for run in runs if len(run) > 1] or runs[:1])
        )  # an icon reads as one letter

    async def comes_to_show(self, is_right: Callable[[Shown], bool]) -> Shown:
        seen = await self.comes_to(self.shown, is_right)
        return seen if is_right(seen) or seen.is_exact else await self.shown(carefully=True)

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

    async def click(self, target: Candidate, *, held: tuple[str, ...] = ()) -> None:
        """On something in the latest scene. `ScreenChanged` means that it is no longer so."""
        await self._send(Step("click", self.name, keys=held), target)

    async def press(self, *keys: str, times: int = 1) -> None:
        await self._send(Step("press", keys=keys, count=times))

    async def overtype(self, text: str, *, selecting: Verb = "triple-click") -> None:
        """From the start of a field: one that is in segments takes them in turn, and Tk has no Ctrl+A."""
        box = self.target.box
        segments = [
            each.box for each in self.nodes if each.role == "spin button" and each.box.width < box.width / 2
        ]
        lines = lines_in(self.scene.frame.pixels, box.grown(-1), self.unit)
        left = min((each.left for each in [*segments, *(line.box for line in lines)]), default=box.centre.x)
        await self._send(
            Step(selecting, self.name), replace(self.target, point=ImagePoint(left + 4, box.centre.y))
        )
        await self.glance()
        await (self._send(Step("type", text=text)) if text else self.press("delete"))

    async def approach(self, point: ImagePoint) -> None:
        """The check that it is as previewed, before input on a knob, which swells under the pointer."""
        if not self.attempt.record.sent:
            await self._send(Step("hover", self.name), replace(self.target, point=point))

    async def hover(self, point: ImagePoint) -> None:
        await self._send(Step("hover", self.name), spot(point), rechecks=False)

    async def drag(self, start: ImagePoint, end: ImagePoint) -> None:
        await self._send(Step("drag", self.name, self.name), spot(start), spot(end), rechecks=False)

    async def wheel(self, point: ImagePoint, notches: int) -> None:
        """Down, or up if negative."""
        step = Step("scroll", self.name, direction="down" if notches > 0 else "up", count=abs(notches))
        await self._send(step, spot(point), rechecks=False)

    def refusal(self, message: str, nearest: Sequence[Candidate] = ()) -> Halt:
        """For a control that is as it was."""
        return Halt(TargetNotFound(message, nearest), self.preview)

    def not_as_said(self, message: str, wanted: str = "", found: str = "") -> Halt:
        return Halt(NotAsSaid(message, wanted, found), replace(self.preview, scene=self.scene))

    async def _send(self, step: Step, *targets: Candidate, rechecks: bool = True) -> None:
        is_first = self.scene is self.preview.scene and not self.attempt.record.sent
        preview = replace(
            self.preview,
            step=step,
            scene=self.scene,
            results=tuple(Result("found", (each,), GIVEN) for each in targets),
            landmarks=self.preview.landmarks if is_first and targets else (),
            openers=self.preview.openers if is_first else (),
        )
        await self.attempt.send(preview, rechecks=rechecks, is_typing=True)
