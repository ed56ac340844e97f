"""Deciding when a flow that is due may start, and keeping word of what became of it."""

import asyncio
import datetime
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from pointsay.control.summaries import shortened
from pointsay.desktop import presence
from pointsay.errors import PointsayError
from pointsay.flows.scheduling.schedules import Schedule, load_schedules, note_result, when_words

IDLE_SECONDS = 30.0  # before the countdown
LATEST_START = datetime.timedelta(hours=1)

CountdownEnd = Literal["over", "start now", "cancelled"]


@dataclass(frozen=True)
class News:
    text: str
    is_good: bool = False
    report: Path | None = None


class Host(Protocol):
    """The front end that shows the countdown and the news."""

    def is_busy(self) -> bool: ...
    async def count_down(self, schedule: Schedule) -> CountdownEnd: ...
    async def run(self, schedule: Schedule) -> News: ...
    def tell(self, news: News) -> None: ...


class Scheduler:
    def __init__(self, host: Host, now: Callable[[], datetime.datetime] = datetime.datetime.now) -> None:
        self._host = host
        self._now = now
        self._obstacles: dict[Path, str] = {}  # what has kept each flow that is due from starting

    async def tick(self) -> None:
        """Deal with each schedule that is due. Call it every few seconds."""
        was_busy = False
        for flow in [each.flow for each in await asyncio.to_thread(load_schedules) if each.due(self._now())]:
            # An earlier run may have taken hours.
            for schedule in (each for each in await asyncio.to_thread(load_schedules) if each.flow == flow):
                if was_busy:
                    self._obstacles[flow] = "another flow was running"
                if due := schedule.due(self._now()):
                    was_busy |= await self._deal_with(schedule, due)

    async def _deal_with(self, schedule: Schedule, due: datetime.datetime) -> bool:
        """Whether it was run."""
        if self._now() - due > LATEST_START:
            why = self._obstacles.get(schedule.flow, "Pointsay was not running, or the computer was asleep")
            await self._conclude(schedule, due, News(f"Missed: {why}."))
            return False
        if not (obstacle := await self._obstacle()):
            end = await self._host.count_down(schedule)
            if end == "cancelled":
                await self._conclude(schedule, due, News("Cancelled."))
                return False
            obstacle = "" if end == "start now" else await self._obstacle()
        if obstacle:
            self._obstacles[schedule.flow] = obstacle
            return False
        # Noted first, so that a run which is cut off is not started a second time.
        cut_off = f"{when_words(due)}: Started, and has not come to its end."
        await asyncio.to_thread(note_result, schedule.flow, due, cut_off)
        try:
            news = await self._host.run(schedule)
        except PointsayError as error:
            news = News(f"Not done. {error}")
        await self._conclude(schedule, due, news)
        return True

    async def _obstacle(self) -> str:
        if self._host.is_busy():
            return "Pointsay was busy"
        idle = await presence.idle_seconds()
        if idle is not None and idle < IDLE_SECONDS:
            return "the keyboard or mouse was in use"
        locked = await presence.is_locked()
        if locked:
            return "the screen was locked, or a menu was open"
        return "this desktop does not say whether it is locked or in use" if None in (idle, locked) else ""

    async def _conclude(self, schedule: Schedule, due: datetime.datetime, news: News) -> None:
        self._obstacles.pop(schedule.flow, None)
        result = f"{when_words(due)}: {news.text}"
        self._host.tell(News(f'"{shortened(schedule.name)}", {result}', news.is_good, news.report))
        await asyncio.to_thread(note_result, schedule.flow, due, result)
