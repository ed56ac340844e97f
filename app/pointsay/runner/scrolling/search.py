"""Looking for something in every view of a window's panes. If it is in none, the view goes back."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pointsay.actions import ScrollAction
from pointsay.control.preview import Preview
from pointsay.errors import ScreenChanged
from pointsay.grounding.result import OBSTACLE, Locator
from pointsay.language.step import Direction
from pointsay.perception.elements import Reading
from pointsay.runner.finder import Finder
from pointsay.runner.scrolling.panes import Pane, inner_panes, window_area
from pointsay.runner.scrolling.wheel import Wheel
from pointsay.screen.comparing import changed_content
from pointsay.screen.geometry import Box
from pointsay.screen.stacking import open_menus

if TYPE_CHECKING:
    from pointsay.runner.attempt import Attempt

_USUAL_SCREENS = 12
_USUAL_SECONDS = 120.0
_SMALL_SHARE = 0.3  # of a window: if no more than that moved, it was not the main pane


@dataclass(frozen=True)
class Limits:
    seconds: float
    screens: float = float("inf")  # heights of the window, in each direction


def is_absent(preview: Preview) -> bool:
    """Not there at all, as opposed to doubtful or disabled."""
    return preview.status == "not_found" and not preview.results[preview.open_end].details.get(OBSTACLE)


class Search:
    """`first` is a look that did not find its step's target."""

    def __init__(self, attempt: "Attempt", first: Preview, finder: Locator, limits: Limits) -> None:
        self.has_scrolled = False
        self.was_cut_short = False  # by its limits, before some pane's end
        self._attempt, self._first, self._finder, self._limits = attempt, first, finder, limits
        self._deadline = time.monotonic() + limits.seconds
        self._look = first
        self._area = first.scene.frame.box
        self._wheel: Wheel | None = None
        self._outer: list[Wheel] = []
        self._searched: list[Box] = []

    async def run(self, ways: Sequence[Direction], within: Box | None = None) -> Preview | None:
        """The look in which the target showed. With `within`, only the pane round that is scrolled."""
        scene, reading = self._first.scene, await self._attempt.read(self._first.scene)
        self._area = window_area(scene, reading, self._first.window)
        for pane in self._panes(reading, within):
            is_searched = not pane.is_main and any(box.contains(pane.box.centre) for box in self._small())
            if not is_searched and await self._scan(pane, ways):
                return self._look
        return None

    async def go_back(self) -> None:
        for wheel in [*filter(None, [self._wheel]), *reversed(self._outer)]:
            await wheel.go_back()

    def _panes(self, reading: Reading, within: Box | None) -> Iterator[Pane]:
        area, inner = self._area, inner_panes(reading, self._area)
        if within:
            around = [each for each in inner if each.box.contains(within.centre)]
            unit = round(reading.text_height)
            yield around[0] if around else Pane(within.grown(unit).intersection(area) or area, area, True)
            return
        if open_menus(self._first.scene.windows):
            yield Pane(area, area, is_main=True)
            return
        in_use = self._in_use(inner, reading)
        yield from in_use
        count = len(self._searched)
        yield Pane(area, area, is_main=True)
        if len(self._searched) > count and self._searched[-1] in self._small():
            yield Pane(area, area, is_main=True)
        yield from (each for each in inner if each not in in_use)

    def _in_use(self, inner: list[Pane], reading: Reading) -> list[Pane]:
        """A list that the last click opened or was in, or that the pointer is on, is the likeliest."""
        frame, last = self._first.scene.frame, self._attempt.watcher.last
        if last and last.patience and last.preview.targets and last.before.box == frame.box:
            clicked, unit = last.preview.targets[0].box, reading.text_height
            new = changed_content(last.before, frame, self._area, [clicked.grown(4)])
            if new and new.height > 4 * unit and new.area < _SMALL_SHARE * self._area.area:
                return [next((each for each in inner if each.box.intersection(new)), Pane(new, new))]
        pointer = self._attempt.services.controller.scene_capture.pointer()
        lists = (each for each in inner if each.has_bar or each.box.area < _SMALL_SHARE * self._area.area)
        return [each for each in lists if pointer and each.box.contains(frame.to_image(pointer))][:1]

    def _small(self) -> list[Box]:
        return [box for box in self._searched if box.area < _SMALL_SHARE * self._area.area]

    async def _scan(self, pane: Pane, ways: Sequence[Direction]) -> bool:
        start = self._look
        self._wheel = wheel = Wheel(self._attempt, start.scene, start.window, self._area, pane)
        wheel.outer = [box for box in self._searched if box not in self._small()]
        wheel.outer += [each.moved for each in self._outer if each.moved]
        is_whole = pane.box == self._area
        for way in ways:
            self._look, lists = await self._look_again() if wheel.offset else start, list[tuple[str, ...]]()
            if not is_absent(self._look):
                return True
            while True:
                reading = await self._attempt.read(self._look.scene)
                inner = inner_panes(reading, self._area) if is_whole else []
                inner = [each for each in inner if not wheel.is_within(each.box)]
                fresh = [each for each in inner if _is_new(each, reading, lists)]
                if self._look is not start and await self._scan_inside(wheel, fresh, ways):
                    return True
                wheel.avoided = [*(each.box for each in inner), *self._small()] if is_whole else []
                if (
                    time.monotonic() > self._deadline
                    or abs(wheel.offset) > self._limits.screens * self._area.height
                ):
                    self.was_cut_short = True
                    break
                is_at_end = wheel.has_stopped_short and not pane.is_main
                if is_at_end or not await wheel.advance(self._look.scene, reading, way):
                    break
                self.has_scrolled = True
                if await self._shows(wheel, way):
                    return True
            await wheel.go_back(is_final=way == ways[-1])
        self._look = start
        self._searched += filter(None, [wheel.moved])
        return False

    async def _scan_inside(self, outer: Wheel, panes: list[Pane], ways: Sequence[Direction]) -> bool:
        """Lists that have come into view with the page."""
        self._outer.append(outer)
        searched = list(self._searched)
        for pane in panes:
            if await self._scan(pane, ways):
                return True
        self._wheel, self._searched = self._outer.pop(), searched
        return False

    async def _shows(self, wheel: Wheel, way: Direction) -> bool:
        """What has only just come over the edge may be cut off, or be the label of a field that has not."""
        self._look = look = await self._look_again()
        if is_absent(look):
            return False
        reading, moved = await self._attempt.read(look.scene), wheel.moved or self._area
        box, margin = look.results[-1].candidates[0].box, 2 * reading.text_height
        gap = {"down": moved.bottom - box.bottom, "up": box.top - moved.top}.get(way, margin)
        has_room = moved.height > 16 * reading.text_height
        if gap < margin and has_room and await wheel.advance(look.scene, reading, way, most=1):
            self._look = await self._look_again()
        return not is_absent(self._look)

    async def _look_again(self) -> Preview:
        await asyncio.to_thread(self._attempt.state.guard.check, waiting=True)
        return await self._attempt.watcher.preview(self._first.step, self._finder)


def _is_new(pane: Pane, reading: Reading, seen: list[tuple[str, ...]]) -> bool:
    """Whether it has a scroll bar, and has not been met in an earlier view. It is added to `seen`."""
    level = (each for each in reading.elements if pane.box.top < each.box.centre.y < pane.box.bottom)
    words = tuple(each.text for each in level if each.text and pane.bounds.contains(each.box.centre))
    is_new = pane.has_bar and not any(set(words) & set(other) for other in seen)
    seen.append(words)
    return is_new


def may_be_out_of_view(preview: Preview) -> bool:
    window = preview.window
    is_program = not (window and (window.furniture or window.own))
    return bool(preview.descriptions) and is_absent(preview) and preview.open_end == 0 and is_program


def finder_for_views(attempt: "Attempt", finder: Finder) -> Finder:
    """A model is not paid to look at every view."""
    is_paid = attempt.services.connection and finder.locator is None
    return replace(finder, locator=attempt.services.offline) if is_paid else finder


async def look_by_scrolling(attempt: "Attempt", missed: Preview, finder: Finder) -> Preview:
    """For any step's target. If it is nowhere, `missed` comes back with a note of how far was looked."""
    if missed.window and not attempt.state.guard.allows(missed.window, missed.descriptions[0]):
        return missed
    last = attempt.watcher.last
    aside = attempt.aside(ScrollAction())  # which is no step of a flow that is made from the log
    aside.record.preview = replace(missed, step=aside.step, results=())
    search = Search(aside, missed, finder_for_views(attempt, finder), Limits(_USUAL_SECONDS, _USUAL_SCREENS))
    try:
        look = await search.run(("down", "up"))
    except ScreenChanged:  # a window has opened, which may well hold the target
        look = None
    policy = attempt.state.policy
    if look and look.status != "found" and not (policy.is_watched or policy.asks_at_halts):
        await search.go_back()
    if aside.record.entry:
        summary = (
            "Scrolled to the next step's target" if look else "Looked further by scrolling, and went back"
        )
        await asyncio.to_thread(aside.record.end, "done", "", summary, checked=bool(look))
    if look:
        return look
    attempt.watcher.last = last
    if not search.has_scrolled:
        return missed
    note = "Scrolling did not bring it into view."
    if search.was_cut_short:
        note = 'Scrolling was given up before the end. "scroll to" looks further.'
    first = missed.results[0]
    return replace(missed, results=(replace(first, note=f"{first.note} {note}".strip()), *missed.results[1:]))
