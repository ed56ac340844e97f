"""What GNOME 43 lacks, on a real headless GNOME 48. `tests/platforms/debian 13 gnome` runs it."""

import asyncio
import contextlib
import sys
import threading

from pointsay.desktop import open_desktop, presence
from tests.support.acting import Hand
from tests.support.waiting import wait_until


def take_control(desktop):
    desktop.permission.obtain(control=True, stop=threading.Event())
    return desktop


def test_the_stop_key_is_bound_heard_and_kept_from_the_program(desk, desktop):
    heard = []
    end = take_control(desktop).hotkeys.watch({"stop": ["ctrl", "shift", "f12"]}, heard.append)
    assert wait_until(lambda: desktop.hotkeys.bound_key("stop"), 90) == ["ctrl", "shift", "f12"]
    with contextlib.closing(take_control(open_desktop())) as person:
        form = desk.launch("qt")
        for keys in (["ctrl", "shift", "f12"], ["f5"]):
            Hand(person)("press", keys=keys)
        form.wait_for("key", key="f5")
        assert wait_until(lambda: heard) == ["stop"]
    end()
    assert not form.seen("key", key="f12")


def test_a_flow_runs_for_every_row(desk, tmp_path):
    form, flow, rows = desk.launch("qt"), tmp_path / "add.yaml", tmp_path / "people.csv"
    flow.write_text('version: 1\nsteps:\n  - type "{name}" into the Name field\n  - click the Save button\n')
    rows.write_text("name\nAda\nZoë\n", "utf-8")
    desk.run(sys.executable, "-m", "pointsay", "run", flow, "--data", rows, "--yes", timeout=220)
    assert (form.value("name"), form.clicks) == ("Zoë", ["save", "save"])


def test_the_lock_screen_is_noticed(desk):
    """Last, since the lock ends screen sharing."""
    assert asyncio.run(presence.is_locked()) is False
    shield = ("-d", "org.gnome.Shell.ScreenShield", "-o", "/org/gnome/ScreenSaver")
    desk.run("gdbus", "call", "-e", *shield, "-m", "org.gnome.ScreenSaver.SetActive", "true")
    wait_until(lambda: asyncio.run(presence.is_locked()))
