"""Monitors, captures and the stack of windows."""

import contextlib

import pytest

from pointsay.desktop import open_desktop
from pointsay.desktop.virtual import running
from pointsay.errors import BadInput, DesktopError, Unsupported
from pointsay.screen.comparing import looks_same
from pointsay.screen.geometry import Box, DesktopBox
from tests.support.acting import at
from tests.support.waiting import wait_until

LEFT, RIGHT = (0, 0, 900, 700), (1000, 200, 1920, 1080)


def test_a_monitor_is_plugged_in_and_out(desk, desktop):
    def boxes():
        return [monitor.box for monitor in desktop.capture.monitors()]

    assert boxes() == [(0, 0, 1920, 1080)]
    desktop.capture.changes()
    desk.set_monitors(RIGHT, LEFT, LEFT)
    assert boxes() == [LEFT, RIGHT]
    assert desktop.capture.changes() == [(0, 0, 1920, 1080)]
    desk.set_monitors(RIGHT)
    frame = desktop.capture.grab()
    assert (frame.origin, frame.image.size) == ((1000, 200), (920, 880))


def test_a_click_on_the_second_monitor_and_none_in_the_gap(desk, hand):
    desk.set_monitors(LEFT, RIGHT)
    form = desk.launch("qt", at=(1100, 400))
    with pytest.raises(BadInput, match="off the screen"):
        hand("click", point=at((950, 400)))
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")


def test_a_large_screen_is_captured_whole_in_bands(desk, desktop, monkeypatch):
    desk.launch("qt", at=(600, 100))
    area = DesktopBox(Box(500, 37, 1500, 1001))
    whole = desktop.capture.grab(area)
    monkeypatch.setattr("pointsay.desktop.x11.capture._AT_ONCE", 1000)
    banded = desktop.capture.grab(area)
    assert whole.image.getbbox() and banded.origin == whole.origin and looks_same(whole, banded)


def test_a_window_between_monitors_is_not_in_the_picture(desk, desktop):
    desk.launch("qt", at=(600, 250))
    desk.set_monitors(LEFT, RIGHT)
    image = desktop.capture.grab().image
    assert image.crop((900, 0, 1000, 1080)).getbbox() is None
    assert image.crop((1000, 250, 1200, 600)).getbbox()


def test_a_monitor_that_claims_a_negative_origin_is_cut_to_what_x11_can_reach(desk, desktop):
    desk.set_monitors((-500, 0, 500, 700), RIGHT)
    assert [monitor.box for monitor in desktop.capture.monitors()] == [(0, 0, 500, 700), RIGHT]
    assert desktop.capture.grab().origin == (0, 0)


def test_a_still_screen_has_no_changes_and_a_small_one_stays_small(desktop, form):
    wait_until(lambda: not desktop.capture.changes())
    form.set_text("status", "Changed")
    changes = wait_until(desktop.capture.changes)
    assert all(box.share_inside(form.box("form")) == 1 for box in changes)


def test_a_menu_is_on_top_and_its_owner_keeps_the_focus(desktop, hand, form):
    hand("click", point=at(form.centre("file")))
    owner, menu = wait_until(lambda: len(stack := desktop.windows.stack()) == 2 and stack)
    assert (owner.popup, menu.popup, menu.pid) == (False, True, form.pid)
    assert menu.box.contains(form.centre("save_as"))
    desktop.windows.activate(menu)
    desktop.windows.activate(owner)
    assert desktop.windows.focused() == owner
    assert form.value("file")


def test_pointsays_windows_are_known_by_their_class(desk, desktop, form):
    desk.start("xterm", "-class", "Pointsay", "-T", "Pointsay")
    wait_until(lambda: len(desktop.windows.stack()) == 2)
    assert [window.own for window in desktop.windows.stack()] == [False, True]


def test_a_minimised_window_is_gone_until_it_is_activated(desk, desktop, form):
    (window,) = desktop.windows.stack()
    desk.run("xdotool", "windowminimize", form.window)
    wait_until(lambda: not desktop.windows.stack() and not desktop.windows.focused())
    desktop.windows.activate(window)
    wait_until(lambda: desktop.windows.focused() == window)
    desk.close_programs()
    with pytest.raises(DesktopError, match="has closed"):
        desktop.windows.activate(window)


def test_windows_without_a_window_manager(private_display):
    desktop = private_display.enter_context(contextlib.closing(open_desktop()))
    for count, title in enumerate(("first", "second"), 1):
        private_display.enter_context(running(["xterm", "-T", title]))
        wait_until(lambda count=count: len(desktop.windows.stack()) == count)
    desktop.windows.activate(desktop.windows.stack()[0])
    assert desktop.windows.focused().title == "first"
    assert [window.title for window in desktop.windows.stack()] == ["second", "first"]


def test_a_window_on_another_workspace_is_listed_and_switched_to(desk, desktop, form):
    desk.run("xdotool", "set_desktop_for_window", form.window, 1)
    (window,) = wait_until(lambda: [each for each in desktop.windows.all() if each.hidden])
    try:
        desktop.windows.activate(window)
        assert desktop.windows.focused().id == form.window
        assert desk.run("xdotool", "get_desktop").strip() == "1"
    finally:
        desk.run("xdotool", "set_desktop", 0)


def test_a_window_that_takes_no_request_to_close_keeps_its_program(desk, desktop, form):
    desk.run("xprop", "-id", form.window, "-remove", "WM_PROTOCOLS")
    with pytest.raises(Unsupported, match="cannot be asked to close"):
        desktop.windows.close(desktop.windows.focused())
    assert form.value("status") == "Ready"
