"""What is built on a backend, on every backend: checked steps, windows, programs and a scheduled flow."""

import asyncio
import datetime
import subprocess
import sys
import threading
import time

import pytest

from pointsay.bootstrap import Services
from pointsay.desktop import presence
from pointsay.flows.scheduling import scheduler
from pointsay.flows.scheduling.schedules import Schedule, set_schedule
from pointsay.flows.scheduling.unattended import UnattendedObserver, run_unattended
from tests.controls.cases import cases_for, verdict
from tests.controls.kits import open_gallery
from tests.flows.ledger import customers, open_ledger, pointsay_run, saved, write_job
from tests.runner.reaching import Doer
from tests.support.installing import TITLE, installed_notepad
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

_GLANCE_SECONDS = 2.0  # a person looks before each click, and the recorder has that long to take its picture


@pytest.fixture
def services(desk, offline):
    with Services() as opened:
        opened.offline = offline
        if permission := opened.controller.desktop.permission:
            permission.obtain(control=True, stop=threading.Event())
        yield opened


@pytest.fixture
def do(services):
    return Doer(services)


async def test_typed_text_is_read_back_and_a_field_that_cuts_it_short_is_noticed(do, form):
    await do.done('type "Zoë Müller" into the Name field')
    assert form.value("name") == "Zoë Müller"
    form.ask("extend", 'form.controls["email"].setMaxLength(6)')
    assert (await do('type "ada@example.org" into the Email field')).outcome == "not_as_said"


@pytest.mark.parametrize(
    "labels",
    [
        ("Newsletter", "Active", "Plan"),
        ("Box size", "Country", "City"),
        ("Toppings", "Colour"),
        ("Name", "Quantity", "Volume", "Due date"),
    ],
    ids=["boxes", "dropdowns", "lists", "values"],
)
async def test_controls_end_as_said(do, desk, labels):
    values, wrong = open_gallery(desk, "qt", None), []
    for case in (each for each in cases_for("qt", 1) if each.label in labels):
        before, result = values(), await do(case.line)
        if (judged := verdict(case, result, before, values())) != "right":
            wrong.append((case.line, judged, result.report))
    assert wrong == []


async def test_a_menu_path_and_a_target_that_is_scrolled_away(do, form):
    await do.done("File > Save As")
    await form.until("click", "save_as")
    form.ask(
        "extend",
        'rows = form.controls["list"]; rows.addItem("Walnut Yard")\n'
        'rows.itemClicked.connect(lambda row: form.note("click", row.text()))',
    )
    await do.done("click Walnut Yard", checked=False)
    await form.until("click", "Walnut Yard")


async def test_switching_raises_a_window_or_says_that_it_cannot(do, desk, desktop):
    orders = desk.launch("qt")
    orders.ask("extend", 'form.window.setWindowTitle("Orders - Ledger")')
    desk.launch("qt")
    if not desktop.places_windows:
        assert "Click in that window" in (await do("switch to Ledger")).summary
        return
    await do.done("switch to Ledger")
    await do('type "here"')
    orders.wait_for_value("name", "here")


@pytest.mark.skipif(sys.platform == "darwin", reason="the test installs no bundle")
async def test_a_program_is_launched_and_closed(do, desktop, tmp_path, monkeypatch):
    with installed_notepad(tmp_path, monkeypatch):
        await do.done(f"launch {TITLE}")
        assert desktop.windows.focused().title == TITLE
        await do.done(f"close {TITLE}")
        assert TITLE not in [each.title for each in desktop.windows.all()]


def test_a_job_is_recorded_and_repeated_for_other_rows(desk, desktop, tmp_path):
    if not desktop.listen:
        pytest.skip("this desktop tells no program of clicks and keys")
    form, flow, rows = open_ledger(desk, "qt"), tmp_path / "flow.yaml", tmp_path / "rows.csv"
    rows.write_text("Who\njojo\nBo Chen\n")
    command = [sys.executable, "-m", "pointsay", "record", flow, "--data", rows]
    recording = desk.start(*command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    assert recording.stderr.readline().startswith("Recording")
    time.sleep(_GLANCE_SECONDS)
    desk.click(form.centre("email"))
    form.wait_for("up", "email")
    for key in "jojo":
        desk.press(key)
    form.wait_for_value("email", "jojo")
    time.sleep(_GLANCE_SECONDS)
    desk.click(form.centre("save"))
    form.wait_for("saved")
    time.sleep(_GLANCE_SECONDS)
    desk.press("ctrl+shift+f12")
    assert recording.wait() == 0, recording.stderr.read()

    form.clear_events()
    replay = pointsay_run(flow, "--data", rows, "--yes")
    assert replay.returncode == 0, (replay.stderr, flow.read_text())
    assert [each["email"] for each in saved(form)] == ["jojo", "Bo Chen"]


class Host:
    def __init__(self, services):
        self.services, self.news = services, []
        self.tell = self.news.append

    def is_busy(self):
        return False

    async def count_down(self, schedule):
        return "over"

    async def run(self, schedule):
        return await run_unattended(self.services, schedule, UnattendedObserver())


async def test_a_scheduled_flow_waits_for_a_free_desktop_and_enters_its_rows(
    services, desk, hand, tmp_path, monkeypatch
):
    form, host, now = open_ledger(desk, "qt"), Host(services), datetime.datetime.now()
    flow, _, rows = write_job(tmp_path, 2)
    set_schedule(
        flow, Schedule(flow, "Customers", now.time(), datetime.datetime.min, date=now.date(), data=rows)
    )
    hand("press", keys=["f5"])
    await form.until("key", key="f5")
    await scheduler.Scheduler(host).tick()
    assert host.news == []
    if None in (await presence.idle_seconds(), await presence.is_locked()):
        pytest.skip("this desktop does not say whether it is locked or in use")

    monkeypatch.setattr(scheduler, "IDLE_SECONDS", 1)
    await asyncio.sleep(2)  # the rest itself
    await scheduler.Scheduler(host).tick()
    assert [each.is_good for each in host.news] == [True], host.news
    await until(lambda: saved(form) == customers(2), what=lambda: saved(form))
