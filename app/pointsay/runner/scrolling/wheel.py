"""Turning the wheel over one pane, in strides that skip nothing, and turning it back."""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pointsay.control.preview import GIVEN, Preview, spot
from pointsay.errors import ScreenChanged
from pointsay.grounding.result import Result
from pointsay.language.step import MAX_NOTCHES, Direction, Step
from pointsay.perception.elements import Reading
from pointsay.runner.scrolling.panes import Pane, scroll_bar_of, wheel_point, wheel_takers
from pointsay.runner.watcher import POLL_SECONDS
from pointsay.screen.comparing import changed_content, changed_pixels, looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import front_program, without
from pointsay.tables.shift import measure, outline

if TYPE_CHECKING:
    from pointsay.runner.attempt import Attempt

BACK: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
_STRIDE = 0.7  # of a pane, so that each view shares some lines with the last
USUAL_NOTCH = 130  # desktop pixels, at most
_MOVE_SECONDS = 0.5  # for the wheel to have an effect
_STILL_SECONDS = 0.12
_GLIDE_SECONDS = 1.5
_MOST_UNMEASURED = 30  # strides in a row: an animation is no sign of scrolling


@dataclass(frozen=True)
class Move:
    area: Box  # all that changed
    pixels: int | None  # None if the two views share too little to tell


class Wheel:
    """`area` is the window's part of the picture. `moved` is the part that has been seen to scroll."""

    def __init__(
        self, attempt: "Attempt", scene: Scene, window: Window | None, area: Box, pane: Pane
    ) -> None:
        self.moved: Box | None = None
        self.is_blocked = False  # there was nowhere to turn the wheel
        self.offset = 0  # pixels down, or to the right, from where it began
        self.has_stopped_short = False  # in its last stride, so that it is at the end
        self.avoided: list[Box] = []  # other panes, which would take the wheel
        self.outer: list[Box] = []  # what moves when the page round this pane does
        self._attempt, self._window, self._area, self._pane = attempt, window, area, pane
        self._capture = attempt.services.controller.scene_capture
        self._scene, self._start = scene, scene.frame
        self._unit = 14
        self._per_notch = 0.0
        self._ways: tuple[Direction, Direction] = ("down", "up")
        self._unmeasured = self._last_notches = 0
        self._met: list[Box] = []  # all that was avoided, in any view
        self._point: ImagePoint | None = None

    async def advance(self, scene: Scene, reading: Reading, way: Direction, most: int = MAX_NOTCHES) -> bool:
        """One view on. False at the end, or if there is nowhere to turn the wheel."""
        self._scene, self._unit = scene, round(reading.text_height)
        if self._unmeasured >= _MOST_UNMEASURED:
            self._unmeasured = 0
            return False
        box, is_upright, notch = self._box(), way in ("up", "down"), self._notch
        self._ways = ("down", "up") if is_upright else ("right", "left")
        extent = box.height if is_upright else box.width
        notches = min(max(int(_STRIDE * extent / notch), 1), most) if self._per_notch else 1
        avoided = [*wheel_takers(scene, reading, self._area), *self.avoided]
        self._met += avoided
        reach = max(round(notches * notch), extent // 3)
        place = wheel_point(box, avoided, way, reach, self._point or box.centre)
        self.is_blocked = place is None
        if place is None:
            return False
        self._point, notches = place[0], min(notches, int(place[1] / notch) + 1)
        move = await self._turn(self._point, way, notches)
        if move and not self._is_own(move):
            await self._undo_outer(move, way, notches)
            return False
        if move:
            self.moved = self.moved.union(move.area) if self.moved else move.area
            self._per_notch = max(self._per_notch, (move.pixels or 0) / notches)
            self._unmeasured, self._last_notches = 0 if move.pixels else self._unmeasured + 1, notches
            self.offset += (move.pixels or round(notches * notch)) * (1 if way == self._ways[0] else -1)
            self.has_stopped_short = bool(move.pixels and move.pixels < 0.8 * notches * self._per_notch)
        return bool(move)

    async def rush(self, reading: Reading, way: Direction) -> bool | None:
        """A long way on, over the pane's scroll bar, under which no control can come. None if it shows none."""
        bar = self.moved and scroll_bar_of(reading, self.moved)
        return bool(await self._turn(bar.centre, way, MAX_NOTCHES // 5)) if bar else None

    def is_within(self, box: Box) -> bool:
        """Whether what scrolls is mostly in `box`, which is then this very pane."""
        return bool(self.moved and self.moved.share_inside(box) > 0.5)

    async def go_back(self, *, is_final: bool = True) -> None:
        """To where it began, as nearly as whole notches can. `offset` says what is left."""
        if not self.offset:
            return
        way = self._ways[0 if self.offset > 0 else 1]
        # Rather too far: a view that began at an end stops there.
        await self._turn_back(BACK[way], math.ceil(abs(self.offset) / self._notch - 0.05))
        self.offset, self.has_stopped_short = await self._measured_offset(), False
        if is_final and (notches := round(abs(self.offset) / self._notch)):
            await self._turn_back(self._ways[0 if self.offset < 0 else 1], notches)
            self.offset = 0

    @property
    def _notch(self) -> float:
        return self._per_notch or USUAL_NOTCH * self._start.scale

    async def _turn_back(self, way: Direction, notches: int) -> None:
        """At once, along a line that was clear in every view. Failing that, view by view."""
        box, is_upright = self._box(), way in ("up", "down")
        met = [each for each in self._met if each.intersection(box.grown(-self._unit))]
        lanes = [
            each._replace(top=box.top, bottom=box.bottom)
            if is_upright
            else each._replace(left=box.left, right=box.right)
            for each in met
        ]
        if place := wheel_point(box, lanes, way, 1, self._point or box.centre):
            for done in range(0, notches, MAX_NOTCHES):
                await self._turn(place[0], way, min(notches - done, MAX_NOTCHES))
            return
        while notches > 0:
            scene = await self._attempt.watcher.scene()
            if not await self.advance(scene, await self._attempt.read(scene), way, notches):
                return
            notches -= self._last_notches

    async def _measured_offset(self) -> int:
        now, point = await asyncio.to_thread(self._grab), self._point or self._area.centre
        for sign, way in zip((1, -1), self._ways, strict=True):
            move = await asyncio.to_thread(self._move, self._start, now, way, point, ())
            if move is None or move.pixels:
                return sign * (move.pixels or 0) if move else 0
        return 0

    def _box(self) -> Box:
        box, moved = self._pane.box, self.moved
        if moved and min(moved.width, moved.height) > 4 * self._unit:
            box = moved
        inset = box.grown(-self._unit // 2)
        return inset if inset.area else box

    def _is_own(self, move: Move) -> bool:
        """At a list's end, a browser gives the wheel to the page."""
        if self._pane.is_main:
            return True
        bounds = self._pane.bounds.grown(2 * self._unit)
        if move.area.share_inside(bounds) < 0.8:
            return False
        return not any(
            min(move.area.share_inside(box), box.share_inside(move.area)) > 0.7 for box in self.outer
        )

    async def _undo_outer(self, move: Move, way: Direction, notches: int) -> None:
        scene = await self._attempt.watcher.scene()
        was = self._pane.box
        lane = was._replace(top=move.area.top, bottom=move.area.bottom) if way in ("up", "down") else was
        avoided = [*wheel_takers(scene, await self._attempt.read(scene), self._area), lane.grown(self._unit)]
        place = wheel_point(move.area, avoided, BACK[way], move.pixels or move.area.height, move.area.centre)
        if point := place[0] if place else self._point:
            await self._turn(point, BACK[way], notches)

    async def _turn(self, point: ImagePoint, way: Direction, notches: int) -> Move | None:
        attempt, scene = self._attempt, self._scene
        fronts = [
            front_program(each) for each in (scene.windows, await asyncio.to_thread(self._capture.windows))
        ]
        if len({each and (each.id, each.box) for each in fronts}) > 1:
            raise ScreenChanged("Another window has come to the front.")
        place = (Result("found", (spot(point),), GIVEN),)
        if self._capture.pointer() != scene.frame.to_desktop(point):  # what hover changes is no scrolling
            await attempt.send(
                Preview(Step("hover"), scene, place, self._window, landmarks=()), rechecks=False
            )
            await asyncio.sleep(_STILL_SECONDS)
        earlier = await asyncio.to_thread(self._grab)
        await asyncio.sleep(POLL_SECONDS)
        before = await asyncio.to_thread(self._grab)
        live = changed_content(earlier, before, self._area)
        ignored = (live.grown(self._unit),) if live and live.area < 0.2 * self._area.area else ()
        step = Step("scroll", direction=way, count=notches)
        await attempt.send(Preview(step, scene, place, self._window, landmarks=()), rechecks=False)

        async def has_moved() -> bool:
            return not looks_same(before, await asyncio.to_thread(self._grab), [*ignored, *self._outside()])

        await attempt.watcher.poll(has_moved, _MOVE_SECONDS * (2 if self.moved else 1))
        after = await self._at_rest(ignored)
        return await asyncio.to_thread(self._move, before, after, way, point, ignored)

    async def _at_rest(self, ignored: tuple[Box, ...]) -> Frame:
        seen = await asyncio.to_thread(self._grab)
        start = changed = time.monotonic()
        while time.monotonic() - changed < _STILL_SECONDS and time.monotonic() - start < _GLIDE_SECONDS:
            await asyncio.sleep(POLL_SECONDS)
            if not looks_same(seen, now := await asyncio.to_thread(self._grab), [*ignored, *self._outside()]):
                seen, changed = now, time.monotonic()
        return seen

    def _outside(self) -> list[Box]:
        return without(self._start.box, [self._area])

    def _grab(self) -> Frame:
        return self._capture.grab(self._capture.windows(), self._start.box_to_desktop(self._start.box))

    def _move(
        self, before: Frame, after: Frame, way: Direction, point: ImagePoint, ignored: tuple[Box, ...]
    ) -> Move | None:
        """This blocks."""
        area, unit = self._area, self._unit
        mask = changed_pixels(before, after, area, ignored=ignored) > 0
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            return None
        box = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1).moved(*area[:2])
        old, new = (each.pixels[box.top : box.bottom, box.left : box.right] for each in (before, after))
        mask, along = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], point.y - box.top
        if way in ("left", "right"):
            old, new, mask, along = old.swapaxes(0, 1), new.swapaxes(0, 1), mask.T, point.x - box.left
        if len(mask) < 1.5 * unit:  # a caret, or a clock
            return None
        # What stands still beside the pane would count against every shift.
        old, new = (np.ascontiguousarray(each[:, mask.any(axis=0)]) for each in (old, new))
        if old.shape[1] < 1.5 * unit:  # over a blank stretch only the scroll bar moves; it may also fade
            return Move(box, None) if old.shape[1] > 2 and not mask.any(axis=1).all() else None
        if way in ("up", "left"):
            old, new = new, old
        width = old.shape[1]
        # A sidebar may move by less than its page, or a picture in it be playing.
        for left, right in ((0, width), (width // 2, width), (0, width // 2)):
            first, second = (outline(each, Box(left, 0, right, len(old)), unit) for each in (old, new))
            shift = measure(first, second, unit, range(len(old)), range(along - 1, along), None)
            if shift and shift.is_sure and (shift.pixels or right - left == width):
                return Move(box, shift.pixels) if shift.pixels else None
        return Move(box, None)
