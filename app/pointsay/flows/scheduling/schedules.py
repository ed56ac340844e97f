"""When each flow is to run, and how its last time went. Times are those of the computer's own clock."""

import datetime
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, NaiveDatetime, TypeAdapter, ValidationError

from pointsay import storage

FORMAT_VERSION = 1
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_WRITING = threading.Lock()


@dataclass(frozen=True)
class Schedule:
    """A flow has at most one. It is on `days` of the week, from 0 for Monday, or else once, on `date`."""

    flow: Path
    name: str
    time: datetime.time
    since: NaiveDatetime  # every time up to this has been dealt with
    days: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    date: datetime.date | None = None
    data: Path | None = None
    only_new: bool = True  # rows that an earlier run has entered are left out
    result: str = ""

    def due(self, now: datetime.datetime) -> datetime.datetime | None:
        """The latest time that has come and has not been dealt with."""
        return max((each for each in self._near(now) if self.since < each <= now), default=None)

    def next(self, now: datetime.datetime) -> datetime.datetime | None:
        return min((each for each in self._near(now) if each > max(now, self.since)), default=None)

    def _near(self, now: datetime.datetime) -> Iterator[datetime.datetime]:
        week = (now.date() + datetime.timedelta(days) for days in range(-7, 8))
        for day in [self.date] if self.date else (day for day in week if day.weekday() in self.days):
            yield datetime.datetime.combine(day, self.time.replace(tzinfo=None))


_SCHEDULES = TypeAdapter(list[Schedule])


def when_words(moment: datetime.datetime) -> str:
    return f"{DAYS[moment.weekday()]} {moment:%Y-%m-%d %H:%M}"


def schedules_path() -> Path:
    return storage.data_dir() / "schedules.json"


def load_schedules() -> list[Schedule]:
    content = storage.read_versioned(schedules_path(), FORMAT_VERSION) or {}
    try:
        return _SCHEDULES.validate_python(content.get("schedules", []))
    except ValidationError:
        raise storage.damaged(schedules_path(), "a schedule cannot be read") from None


def schedule_of(flow: Path) -> Schedule | None:
    return next((each for each in load_schedules() if each.flow == flow), None)


def set_schedule(flow: Path, schedule: Schedule | None) -> None:
    with _WRITING:
        _save([*(each for each in load_schedules() if each.flow != flow), *filter(None, [schedule])])


def note_result(flow: Path, due: datetime.datetime, result: str) -> None:
    """The schedule may have been changed or removed meanwhile."""
    with _WRITING:
        _save(
            [
                replace(each, since=max(each.since, due), result=result) if each.flow == flow else each
                for each in load_schedules()
            ]
        )


def _save(schedules: list[Schedule]) -> None:
    content = {"schedules": _SCHEDULES.dump_python(schedules, mode="json")}
    storage.write_versioned(schedules_path(), FORMAT_VERSION, content)
