"""Two monitors on a real headless KDE Plasma 5.27, whose portal does not say where they are.

`tests/platforms/debian 12 kde` runs it.
"""

import sys
import threading

import pytest

from pointsay.screen.geometry import Box, DesktopPoint
from tests.support.acting import Hand, at
from tests.support.waiting import wait_until

LEFT, RIGHT = Box(0, 0, 1280, 800), Box(1280, 0, 2560, 800)


@pytest.fixture(params=[RIGHT, LEFT], ids=["right", "left"])
def form(request, desk, desktop, monkeypatch):
    """On each monitor in turn: KWin opens a window where the pointer is."""
    desktop.permission.obtain(control=True, stop=threading.Event())
    Hand(desktop)("move", point=at(request.param.centre))
    monkeypatch.setattr(desk, "arrange", lambda target, _: wait_until(lambda: target.ask("is_active")))
    form = desk.launch("qt")
    form.monitor = request.param
    return form


def test_a_click_lands_on_the_monitor_and_the_pixel_that_were_seen(desktop, form):
    def blue():
        rows, columns = (desktop.capture.grab().pixels == (0, 128, 255)).all(axis=2).nonzero()
        return len(rows) and DesktopPoint(int(columns.min()), int(rows.min()))

    assert [monitor.box for monitor in desktop.capture.monitors()] == [LEFT, RIGHT]
    form.ask("paint", "drop", "#0080ff")
    x, y = wait_until(blue)
    assert form.monitor.contains((x, y))
    Hand(desktop)("click", point=at((x + 7, y + 5)))
    down, zone = form.wait_for("down", "drop"), form.box("drop")
    assert (down["x"] - zone.left, down["y"] - zone.top) == (1 + 7, 1 + 5)  # the zone has a border


def test_a_flow_runs_for_every_row(desk, form, tmp_path):
    flow, rows = tmp_path / "add.yaml", tmp_path / "people.csv"
    flow.write_text('version: 1\nsteps:\n  - type "{name}" into the Name field\n  - click the Save button\n')
    rows.write_text("name\nAda\nZoë\n", "utf-8")
    desk.run(sys.executable, "-m", "pointsay", "run", flow, "--data", rows, "--yes", timeout=220)
    assert (form.value("name"), form.clicks) == ("Zoë", ["save", "save"])
