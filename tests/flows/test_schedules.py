import datetime
import shutil
from pathlib import Path

import pytest

from pointsay.desktop import presence
from pointsay.errors import BadInput, DamagedFile
from pointsay.flows.scheduling.scheduler import News, Scheduler
from pointsay.flows.scheduling.schedules import Schedule, load_schedules, schedules_path, set_schedule
from pointsay.flows.scheduling.unattended import plan_for

FRIDAY = datetime.datetime(2027, 3, 5)
FLOW = Path("orders.yaml")


class Office:
    """The clock, the desktop and the window at once."""

    def __init__(self, monkeypatch):
        self.now, self.idle, self.locked, self.busy, self.end = FRIDAY, 600, False, False, "over"
        self.story, self.scheduler = [], Scheduler(self, lambda: self.now)
        self.meanwhile = lambda: None
        monkeypatch.setattr(presence, "idle_seconds", lambda: self._answer(self.idle))
        monkeypatch.setattr(presence, "is_locked", lambda: self._answer(self.locked))
        set_schedule(FLOW, Schedule(FLOW, "Orders", datetime.time(9), FRIDAY, days=(0, 1, 2, 3, 4)))

    async def _answer(self, value):
        return value

    async def at(self, hours):
        self.now, self.story = FRIDAY + datetime.timedelta(hours=hours), []
        await self.scheduler.tick()
        return self.story

    def is_busy(self):
        return self.busy

    async def count_down(self, schedule):
        self.story.append("countdown")
        self.meanwhile()
        return self.end

    async def run(self, schedule):
        assert load_schedules()[0].due(self.now) is None
        return News("Done.", True)

    def tell(self, news):
        self.story.append(news.text.partition(":00: ")[2])


@pytest.fixture
def office(monkeypatch):
    return Office(monkeypatch)


async def test_it_runs_once_at_each_of_its_times(office):
    ran = ["countdown", "Done."]
    assert [await office.at(hours) for hours in (8.9, 9, 9.1, 33, 57, 81.5)] == [[], ran, [], [], [], ran]
    assert load_schedules()[0].result == "Mon 2027-03-08 09:00: Done."


@pytest.mark.parametrize(
    ("state", "why"),
    [
        ({"locked": True}, "the screen was locked"),
        ({"idle": 2}, "the keyboard or mouse was in use"),
        ({"busy": True}, "Pointsay was busy"),
        ({"idle": None}, "this desktop does not say"),
        ({"locked": None}, "this desktop does not say"),
    ],
)
async def test_it_waits_for_an_hour_and_then_says_why_it_was_missed(office, state, why):
    free = {name: getattr(office, name) for name in state}
    vars(office).update(state)
    assert await office.at(9) == []
    assert (await office.at(10.1))[0].startswith(f"Missed: {why}")
    assert await office.at(81) == []
    vars(office).update(free)
    assert await office.at(81.9) == ["countdown", "Done."]


async def test_a_time_at_which_it_was_not_running_is_missed_and_not_made_up(office):
    assert await office.at(14) == ["Missed: Pointsay was not running, or the computer was asleep."]
    assert await office.at(14.1) == []


async def test_the_countdown_can_be_cancelled_and_typing_during_it_puts_the_run_off(office):
    office.meanwhile = lambda: setattr(office, "idle", 1)
    assert await office.at(9) == ["countdown"]
    office.idle, office.end = 600, "cancelled"
    assert (await office.at(9.1), await office.at(9.2)) == (["countdown", "Cancelled."], [])
    office.idle, office.end = 600, "start now"
    assert await office.at(81) == ["countdown", "Done."]


def test_version_1_opens_and_a_damaged_file_is_kept():
    shutil.copy(Path(__file__).parent / "formats" / "schedules-1.json", schedules_path())
    weekly, once = load_schedules()
    assert (weekly.next(FRIDAY), weekly.data.name) == (datetime.datetime(2027, 3, 8, 7, 30), "orders.xlsx")
    assert (once.next(FRIDAY), once.only_new) == (datetime.datetime(2027, 6, 1, 18), False)
    schedules_path().write_text(damaged := '{"version": 1, "schedules": [{"flow": 3}]}')
    with pytest.raises(DamagedFile):
        set_schedule(FLOW, None)
    assert schedules_path().read_text() == damaged


def test_a_value_that_would_have_to_be_asked_for_is_named(tmp_path):
    (path := tmp_path / "flow.yaml").write_text('version: 1\nsteps:\n- type "{password}"\n')
    with pytest.raises(BadInput, match="keep it in the keyring"):
        plan_for(Schedule(path, "", datetime.time(), FRIDAY))
