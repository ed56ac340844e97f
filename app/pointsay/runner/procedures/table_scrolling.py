"""Turning the wheel over a table, from its first row to its last."""

import asyncio
import time

from pointsay.control.preview import GIVEN, Preview, spot
from pointsay.errors import NotAsSaid
from pointsay.grounding.result import Result
from pointsay.language.step import Direction, Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.watcher import POLL_SECONDS
from pointsay.screen.comparing import looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_of
from pointsay.tables.collector import Collector
from pointsay.tables.finding import Found, scrolled_up, wheel_point
from pointsay.tables.rows import popups_of
from pointsay.tables.table import Table

MAX_ROWS = 100_000
_STEP = 0.6  # of the part that scrolls, so that each view shares some rows with the last
_MOVE_SECONDS = 0.8  # for the wheel to have an effect
_STILL_SCROLLS = 2  # that move nothing, before the end counts as reached: more rows may be loading
_TOOLTIP_SECONDS = 3.0
_MOST_LOSSES = 3
_MOST_NOTCHES = 40
_MOST_PAST = 8  # scrolls under a table, in search of what leads to its next page
_LOST = (
    "The table changed, or jumped too far, as it was scrolled, so rows could be missed. Nothing was saved. "
    "Make its window taller, or wait until it keeps still."
)


class _Lost(Exception):
    """A view has nothing in common with the one before, after `count` rows."""

    def __init__(self, count: int) -> None:
        self.count = count


class TableScroller:
    """`scene` is the latest look."""

    def __init__(self, attempt: Attempt, scene: Scene, found: Found) -> None:
        self.scene = scene
        self._attempt, self._tables = attempt, attempt.services.tables
        self._found, self._first = found, (found, scene)
        self._point = found.box.centre
        self._window = window_of(scene, found.box.centre)
        self._per_notch: float | None = None  # in pixels
        self._notches = 1
        self._scrolls_past = 0
        self._sheet_goes_on: tuple[bool, bool] | None = None

    async def whole_table(self) -> Table:
        """Rows that load as it is scrolled may widen its columns. It is read again for as long as that gets further."""
        furthest = -1
        while True:
            try:
                return await self._read_through()
            except _Lost as lost:
                if lost.count <= furthest:
                    raise NotAsSaid(_LOST) from None
                furthest = lost.count
            await self.find_again()

    async def _read_through(self) -> Table:
        await self._to_first_row()
        collector = await asyncio.to_thread(self._tables.collector, self.scene, self._found)
        unmoved = endings = self._scrolls_past = 0
        # What shows under the last row may be a sign that more are loading, so the end has to be seen twice.
        while unmoved + endings < _STILL_SCROLLS:
            if collector.count > MAX_ROWS:
                raise NotAsSaid(
                    f"The table has more than {MAX_ROWS:,} rows. Filter it, and save it in parts."
                )
            count = collector.count_seen
            has_moved = await self._advance(collector)
            unmoved = 0 if has_moved else unmoved + 1
            endings = (endings + 1 if count == collector.count_seen else 1) if collector.has_ended else 0
        table = await asyncio.to_thread(collector.finish)
        self._sheet_goes_on = collector.sheet_goes_on
        return table

    async def hidden_sides(self) -> list[Direction]:
        """Those to which the table that was read last can be scrolled. It is put back."""
        sides: list[Direction] = []
        ways: tuple[tuple[Direction, Direction], ...] = (("left", "right"), ("right", "left"))
        if self._sheet_goes_on:  # a spreadsheet always scrolls on, and its empty cells hardly show it
            return [side for (side, _), goes_on in zip(ways, self._sheet_goes_on, strict=True) if goes_on]
        for side, back in ways:
            before = self.scene
            await self._scroll(side, 1)
            if await asyncio.to_thread(self._tables.has_scrolled, self._found, before, self.scene):
                sides.append(side)
                await self._scroll(back, 1)
        return sides

    async def scroll_past(self) -> bool:
        """On down the page. False at its end."""
        before, self._scrolls_past = self.scene, self._scrolls_past + 1
        if self._scrolls_past > _MOST_PAST:
            return False
        await self._scroll("down", max(self._notches, 3))
        return not await asyncio.to_thread(looks_same, before.frame, self.scene.frame)

    async def await_change(self, clicked: Box, deadline: float) -> bool:
        """Until the table's place has looked different from the latest look, and has come to rest."""
        watcher = self._attempt.watcher
        while True:
            is_late = time.monotonic() > deadline
            await watcher.settle(waiting=True)
            before = await asyncio.to_thread(watcher.glimpse)
            scene = await watcher.scene()
            if await asyncio.to_thread(self._tables.has_changed, self._found, self.scene, scene, clicked):
                self.scene = scene
                return True
            if is_late:
                return False
            await self._await_effect(before, min(deadline - time.monotonic(), 1))

    async def find_again(self) -> None:
        """On another page. Raises `TargetNotFound`."""
        self._found = await asyncio.to_thread(self._tables.find_again, *self._first, self.scene)

    async def _to_first_row(self) -> None:
        """Nothing has been read yet, so a table that is still being laid out can be found afresh."""
        self._point = wheel_point(self._found, await self._attempt.read(self.scene))
        notches, losses = 1, 0
        while True:
            was, before = self._found, self.scene
            await self._scroll("up", notches)
            moved, found = await asyncio.to_thread(scrolled_up, was, before, self.scene, self._point)
            if moved == 0:
                return
            if moved and found:
                self._found, self._per_notch = found, max(self._per_notch or 0, moved / notches)
                if found.box.top >= was.box.top + moved - was.unit:  # only the page above it came into view
                    return
                notches = self._notches_for(found.box.height)
            elif moved and was.box.top + moved + 4 * was.pitch > was.area.bottom:
                await self._scroll("down", notches)
                await self.find_again()
                return
            elif (losses := losses + 1) < _MOST_LOSSES:
                await self.find_again()
                notches = 1
            else:
                raise NotAsSaid(_LOST)

    async def _advance(self, collector: Collector) -> bool:
        """One view further down. Where it went too far to be sure of, it goes half the way back."""
        notches = self._notches
        await self._scroll("down", notches)
        while True:
            expected = round(self._per_notch * notches) if self._per_notch else None
            shift = await asyncio.to_thread(collector.shift_to, self.scene, self._point, expected)
            may_be_wrong = shift and not (shift.is_sure or shift.is_as_expected) and notches > 1
            if shift and not may_be_wrong and await asyncio.to_thread(collector.add, self.scene, shift):
                break
            if collector.has_ended:
                return False
            if notches == 1:
                raise _Lost(collector.count_seen)
            await self._scroll("up", notches - notches // 2)
            self._notches = notches = notches // 2
        if shift.pixels:
            self._per_notch = max(self._per_notch or 0, shift.pixels / notches)
            self._notches = self._notches_for(collector.view_height)
            self._point = collector.within_view(self._point)
        return bool(shift.pixels)

    def _notches_for(self, height: int) -> int:
        return min(max(int(_STEP * height / (self._per_notch or height)), 1), _MOST_NOTCHES)

    async def _scroll(self, direction: Direction, notches: int) -> None:
        attempt, window = self._attempt, self._window
        under = window_of(self.scene, self._point)
        if window and under and under.id != window.id and not under.popup:
            raise NotAsSaid("Another window came in front of the table. Nothing was saved.")
        place = Result("found", (spot(self._point),), GIVEN)
        step = Step("scroll", direction=direction, count=notches)
        before = await asyncio.to_thread(attempt.watcher.glimpse)
        await attempt.send(Preview(step, self.scene, (place,), window, landmarks=()), rechecks=False)
        await self._await_effect(before, _MOVE_SECONDS)
        await attempt.watcher.settle()
        deadline = time.monotonic() + _TOOLTIP_SECONDS
        while True:
            self.scene = await attempt.watcher.scene()
            strip = self._found.box._replace(top=self._found.area.top, bottom=self._found.area.bottom)
            if (
                not any(popup.intersection(strip) for popup in popups_of(self.scene))
                or time.monotonic() > deadline
            ):
                return
            await asyncio.sleep(5 * POLL_SECONDS)

    async def _await_effect(self, before: Frame, seconds: float) -> None:
        watcher, deadline = self._attempt.watcher, time.monotonic() + seconds
        while time.monotonic() < deadline and await asyncio.to_thread(
            lambda: looks_same(before, watcher.glimpse())
        ):
            await asyncio.to_thread(self._attempt.state.guard.check, waiting=True)
            await asyncio.sleep(POLL_SECONDS)
        if watcher.last:
            watcher.last.is_settled = False
