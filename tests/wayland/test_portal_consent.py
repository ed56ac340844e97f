"""Consent given, remembered, refused and withdrawn, and portals that are missing."""

import contextlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pointsay.control.controller import Controller
from pointsay.desktop import open_desktop
from pointsay.desktop.checks import run_checks
from pointsay.errors import DesktopError, NoDisplay, Stopped, Unsupported
from pointsay.screen.geometry import DesktopPoint
from tests.support.waiting import wait_until
from tests.wayland.stand_in import NO_ANSWER

POINT = DesktopPoint(10, 20)


def obtain(desktop, stop=None):
    desktop.permission.obtain(control=True, stop=stop or threading.Event())


def test_nothing_is_asked_before_it_has_been_explained(portal, connect):
    desktop = connect()
    desktop.hotkeys.watch({"stop": ["f12"]}, print)
    assert "see the screen and use the mouse" in desktop.permission.explanation(control=True)
    assert "mouse" not in desktop.permission.explanation(control=False)
    run_checks()
    assert not portal.sessions
    assert not portal.called("Screenshot.Screenshot")
    obtain(desktop)
    assert desktop.permission.explanation(control=True) is None
    assert desktop.permission.explanation(control=False) is None


def test_looking_asks_for_no_control_and_control_replaces_that_session(portal, connect):
    desktop = connect()
    desktop.capture.grab()
    assert list(portal.sessions.values()) == ["ScreenCast"]
    desktop.input.move(POINT)
    assert list(portal.sessions.values()) == ["RemoteDesktop"]
    desktop.close()
    assert not portal.sessions


def test_each_token_is_offered_once_and_replaced(portal, connect, pointsay_home):
    shutil.copy(Path(__file__).with_name("wayland-consent-v1.json"), pointsay_home / "wayland-consent.json")
    for _ in range(2):
        desktop = connect()
        assert desktop.permission.explanation(control=True) is None
        obtain(desktop)
    offered = [options["restore_token"] for _, options in portal.called("RemoteDesktop.SelectDevices")]
    assert offered == ["stored-to-control", "RemoteDesktop-1"]
    assert not any("persist_mode" in options for _, options in portal.called("ScreenCast.SelectSources"))
    connect().capture.grab()
    assert portal.called("ScreenCast.SelectSources")[-1][1]["restore_token"] == "stored-to-see"


def test_a_portal_that_cannot_remember_is_said_to_ask_each_time(portal, connect):
    portal.versions["RemoteDesktop"] = 1
    obtain(connect())
    assert "persist_mode" not in portal.called("RemoteDesktop.SelectDevices")[0][1]
    assert "each time" in connect().permission.explanation(control=True)


@pytest.mark.parametrize(
    ("content", "kept"), [("{broken", False), ('{"version": 2, "RemoteDesktop": "x"}', True)]
)
def test_a_damaged_or_newer_token_file_only_costs_a_dialog(portal, connect, pointsay_home, content, kept):
    stored = pointsay_home / "wayland-consent.json"
    stored.write_text(content)
    desktop = connect()
    assert desktop.permission.explanation(control=True)
    obtain(desktop)
    assert (stored.read_text() == content) == kept


def test_after_a_refusal_only_obtain_asks_again(portal, connect):
    portal.answers["RemoteDesktop.Start"] = 1
    desktop = connect()
    for _ in range(3):
        with pytest.raises(DesktopError, match=r"may not use the mouse and keyboard.*declined"):
            desktop.input.move(POINT)
    assert len(portal.called("RemoteDesktop.Start")) == 1
    assert not portal.sessions
    portal.answers.clear()
    obtain(desktop)
    desktop.input.move(POINT)
    assert portal.events()[-1] == ("PointerMotion", 10, 20)


def test_sharing_without_the_devices_is_a_refusal_and_is_not_remembered(portal, connect):
    portal.devices = 0
    with pytest.raises(DesktopError, match="Allow remote interaction"):
        obtain(connect())
    assert not portal.events()
    assert connect().permission.explanation(control=True)


def test_stop_takes_an_unanswered_dialog_down(portal, connect):
    portal.answers["RemoteDesktop.Start"] = NO_ANSWER
    stop = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        asking = thread.submit(obtain, connect(), stop)
        wait_until(lambda: portal.called("RemoteDesktop.Start"))
        stop.set()
        with pytest.raises(Stopped):
            asking.result(30)
    assert portal.called("Request.Close")
    assert not portal.sessions


@pytest.mark.parametrize("end", ["withdraw", "close"])
def test_a_withdrawal_or_a_crash_is_a_stop_and_then_an_error(portal, connect, end):
    desktop, heard = connect(), []
    desktop.hotkeys.watch({"stop": ["f12"]}, heard.append)
    obtain(desktop)
    getattr(portal, end)()
    wait_until(lambda: heard == ["stop"])
    for use in (desktop.capture.grab, lambda: desktop.input.button("left", down=True)):
        with pytest.raises(DesktopError, match="sharing has ended"):
            use()
    assert len(portal.called("RemoteDesktop.Start")) == 1


def test_without_remote_desktop_it_still_sees(portal, connect):
    del portal.versions["RemoteDesktop"]
    desktop = connect()
    with pytest.raises(Unsupported, match=r"no RemoteDesktop portal.*Install"):
        desktop.input.move(POINT)
    assert desktop.capture.grab().image.size == (400, 300)
    checks = {check.name: check for check in run_checks()}
    assert checks["Screen sharing"].ok
    assert not checks["Input"].ok
    assert "xdg-desktop-portal" in checks["Input"].remedy


def test_with_no_portal_at_all_it_says_so_and_leaves_xwayland_alone(portal, connect):
    portal.close()
    desktop = connect()
    assert desktop.name == "Wayland"
    with pytest.raises(Unsupported, match="no Screenshot portal"):
        desktop.capture.grab()
    assert not {check.name: check for check in run_checks()}["Screen sharing"].ok


def test_without_a_session_bus_there_is_no_display(portal, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    with pytest.raises(NoDisplay, match="session bus"):
        open_desktop()


async def test_stepping_aside_explains_first_and_asks_once(portal, connect):
    asked_before = []

    async def explain(_):
        asked_before.append(list(portal.sessions))

    portal.picture.paste("white", (20, 20, 200, 200))
    controller = Controller(connect(), explain=explain)
    with contextlib.closing(controller):
        async with controller.scene_capture.own_windows_hidden("act"):
            assert asked_before == [[]]
            await controller.look()
    assert [name for name, _ in portal.calls if name.endswith(".Start")] == ["RemoteDesktop.Start"]
