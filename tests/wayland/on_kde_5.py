"""A real headless KDE Plasma 5.27 and its own portal. `tests/platforms/debian 12 kde` runs it."""

import contextlib
import sys
import threading

import pytest

from pointsay.desktop import open_desktop
from pointsay.screen.geometry import Box
from tests.platforms.kde_session import Plasma
from tests.support.acting import Hand, at
from tests.support.native import NativeDesk
from tests.support.waiting import wait_until

LEFT, RIGHT = Box(0, 0, 1280, 800), Box(1280, 0, 2560, 800)


@pytest.fixture
def two_monitors(monkeypatch):
    with Plasma(monitors=2) as plasma:
        for name, value in plasma.env.items():
            monkeypatch.setenv(name, value)
        with contextlib.closing(open_desktop()) as desktop:
            desktop.permission.obtain(control=True, stop=threading.Event())
            yield desktop


def test_a_click_lands_on_the_very_pixel_of_either_monitor(two_monitors, tmp_path):
    """Shared one by one, both would get their clicks on the second."""

    def fill_screen(target, _):
        target.ask("fill_screen")
        wait_until(lambda: target.ask("fills_screen") and target.ask("is_active"))

    assert [monitor.box for monitor in two_monitors.capture.monitors()] == [LEFT.union(RIGHT)]
    hand, desk = Hand(two_monitors), NativeDesk(tmp_path)
    desk.arrange = fill_screen
    for monitor in (RIGHT, LEFT):
        with desk.borrowed():
            hand("move", point=at(monitor.centre))  # KWin opens a window where the pointer is
            form = desk.launch("qt")
            form.ask("extend", 'form.note("screen", None, left=form.window.screen().geometry().left())')
            assert form.wait_for("screen")["left"] == monitor.left
            zone = form.box("drop").moved(-form.box("form").left, 0)
            hand("click", point=at((monitor.left + zone.left + 7, zone.top + 5)))
            down, zone = form.wait_for("down", "drop"), form.box("drop")
            assert (down["x"] - zone.left, down["y"] - zone.top) == (7, 5)


def test_a_flow_runs_for_every_row(desk, desktop, tmp_path):
    desktop.permission.obtain(control=True, stop=threading.Event())
    form, flow, rows = desk.launch("qt"), tmp_path / "add.yaml", tmp_path / "people.csv"
    flow.write_text('version: 1\nsteps:\n  - type "{name}" into the Name field\n  - click the Save button\n')
    rows.write_text("name\nAda\nZoë\n", "utf-8")
    desk.run(sys.executable, "-m", "pointsay", "run", flow, "--data", rows, "--yes", timeout=220)
    assert (form.value("name"), form.clicks) == ("Zoë", ["save", "save"])
