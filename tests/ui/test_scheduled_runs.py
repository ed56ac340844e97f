"""A flow is scheduled in the window, and runs on a real form while the window is hidden."""

import csv
import datetime
import sys
from dataclasses import replace

import pytest

from pointsay.flows import flow_store
from pointsay.flows.scheduling import scheduler
from pointsay.flows.scheduling.schedules import Schedule, load_schedules, set_schedule
from pointsay.ui.flows import countdown, scheduled_runs
from tests.flows.ledger import open_ledger, saved
from tests.support.app import SLOW, click
from tests.support.waiting import until, wait_until

FLOW = """version: 2
name: Customers
on_error: skip
timeout: 30
steps:
  - type "{name}" into the Name field
  - do: click {button}
    timeout: 1
  - after a failed row:
      - click New customer
"""


def bring_forward():
    (schedule,) = load_schedules()
    due = datetime.datetime.now() - datetime.timedelta(seconds=1)
    since = due - datetime.timedelta(days=1)
    set_schedule(schedule.flow, replace(schedule, date=due.date(), time=due.time(), since=since))


@pytest.mark.parametrize(
    ("count", "bad"),
    [(2, [0]), pytest.param(30, [7, 19], marks=pytest.mark.timeout(1200))],
)
@pytest.mark.slow
async def test_a_scheduled_run_enters_the_good_rows_and_tells_of_the_bad(
    app, desk, tmp_path, monkeypatch, count, bad
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(scheduler, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(scheduled_runs, "_TICK_SECONDS", 0.2)
    form, tab, notice = open_ledger(desk, "qt"), app.window.open_tab("Flows"), app.window.notice.text
    (tmp_path / "flow.yaml").write_text(FLOW)
    rows = (f"Person {at},{'Frobnicate' if at in bad else 'Save'}\n" for at in range(count))
    (tmp_path / "rows.csv").write_text("".join(["Name,Button\n", *rows]))
    await tab.chooser.open(tmp_path / "flow.yaml")
    tab.use_sheet(tmp_path / "rows.csv")
    click(tab.schedule)
    await app.answer("Schedule")
    await until(lambda: "Scheduled for" in tab.view.bar.detail.text())
    app.context.own_windows.set_showing(app.window, False)

    monkeypatch.setattr(countdown, "SECONDS", SLOW)
    bring_forward()
    warning = await until(lambda: (runs := app.presenter.scheduled_runs) and runs.countdown, SLOW)
    click(warning.cancel)
    await until(lambda: load_schedules()[0].result.endswith("Cancelled."))
    assert (notice.text().endswith("Cancelled."), form.clicks) == (True, [])

    monkeypatch.setattr(countdown, "SECONDS", 1)
    bring_forward()
    await until(lambda: "rows done" in notice.text(), SLOW + 20 * count, notice.text)
    assert f"{count - len(bad)} of {count} rows done, {len(bad)} failed." in notice.text()
    assert all(f"Row {at + 2}, step 2: " in notice.text() for at in bad)
    await form.until(
        lambda: (
            [each["name"] for each in saved(form)] == [f"Person {at}" for at in range(count) if at not in bad]
        )
    )
    assert (form.clicks.count("cancel"), app.window.isVisible()) == (len(bad), False)
    (folder,) = flow_store.runs_folder(tab.editor.flow).glob("1_*")
    assert (folder / "report.html").read_text(encoding="utf-8").count("data:image") == len(bad)
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        assert [at for at, row in enumerate(csv.DictReader(file)) if row["Outcome"] == "failed"] == bad


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_started_in_the_tray_it_shows_no_window_and_notes_what_was_missed(desk, tmp_path):
    def own():
        return [window for window in desk.windows() if window.own]

    flow, due = tmp_path / "flow.yaml", datetime.datetime.now() - datetime.timedelta(hours=3)
    set_schedule(flow, Schedule(flow, "Orders", due.time(), datetime.datetime.min, date=due.date()))
    desk.start(sys.executable, "-m", "pointsay", "--tray")
    wait_until(lambda: "Missed: Pointsay was not running" in load_schedules()[0].result, 3 * SLOW)
    assert not own()
    desk.start(sys.executable, "-m", "pointsay")
    wait_until(own, 2 * SLOW)
