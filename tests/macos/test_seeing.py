"""Displays, permissions and windows on macOS."""

import inspect
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from PIL import Image

from pointsay.control.scene_capture import SceneCapture
from pointsay.desktop.macos import capture, frameworks
from pointsay.desktop.macos.checks import platform_checks
from pointsay.desktop.native import helper
from pointsay.errors import DesktopError, Stopped
from pointsay.screen.geometry import Box
from tests.macos.stand_in import CONSTANTS, K, Mac, Pane
from tests.support.acting import at, red_pixel
from tests.support.waiting import wait_until

MAIN, LEFT = Box(0, 0, 1440, 900), Box(-1920, 0, 0, 1080)
EDITOR, BROWSER, DOCK = 9_000_001, 9_000_002, 9_000_003


def test_pixel_2000_1000_of_a_retina_capture_is_clicked_at_1000_500(mac, desktop, hand):
    mac.marks = [(1000, 500)]
    frame = desktop.capture.grab()
    assert (frame.image.size, red_pixel(frame)) == ((2880, 1800), (2000, 1000))
    hand("click", point=at(frame.to_desktop(red_pixel(frame))))
    assert mac.of_kind(K.kCGEventLeftMouseDown)[0].place == (1000, 500)


@pytest.mark.parametrize(("area", "size"), [(None, (6720, 2160)), (LEFT, (1920, 1080))])
def test_a_plain_display_left_of_a_retina_one(mac, desktop, hand, area, size):
    mac.displays, mac.marks = {MAIN: 2, LEFT: 1}, [(-1600, 500)]
    assert [(m.box, m.primary) for m in desktop.capture.monitors()] == [(LEFT, False), (MAIN, True)]
    frame = desktop.capture.grab(area)
    assert frame.image.size == size
    hand("click", point=at(frame.to_desktop(red_pixel(frame))))
    assert mac.of_kind(K.kCGEventLeftMouseDown)[0].place == (-1600, 500)


def test_screen_capture_kit_takes_over_when_quartz_gives_no_picture(mac, desktop, monkeypatch):
    def screenshot(region):
        width, height = 2 * region[2], 2 * region[3]
        return SimpleNamespace(width=width, height=height, pixels=b"\x01\x02\x03\xff" * width * height)

    mac.CGWindowListCreateImage = lambda *_: None
    monkeypatch.setattr("xa11y.screenshot", screenshot)
    frame = desktop.capture.grab(Box(10, 10, 40, 30))
    assert (frame.image.size, frame.scale, frame.image.getpixel((0, 0))) == ((60, 40), 2, (1, 2, 3))


def test_a_blocked_capture_is_given_up_on_and_never_joined_by_a_second(mac, desktop, monkeypatch):
    def block(*_):
        calls.append(1)
        freed.wait(60)

    calls, freed, mac.CGWindowListCreateImage = [], threading.Event(), block
    monkeypatch.setattr(capture, "_QUARTZ_SECONDS", 0.01)
    monkeypatch.setattr(capture, "_by_capture_kit", lambda part: Image.new("RGB", (part.width, part.height)))
    try:
        assert [desktop.capture.grab().image.size for _ in range(2)] == [MAIN[2:]] * 2
        assert wait_until(lambda: calls) == [1]
    finally:
        freed.set()


def test_a_helper_keeps_out_of_the_dock(monkeypatch, capsys):
    facts = {}
    bundle = SimpleNamespace(mainBundle=lambda: SimpleNamespace(infoDictionary=lambda: facts))
    monkeypatch.setitem(sys.modules, "Foundation", SimpleNamespace(NSBundle=bundle))
    monkeypatch.setattr(helper, "sys", SimpleNamespace(platform="darwin", stdin=[]))
    helper.serve(print)
    assert facts == {"LSUIElement": "1"}


def test_without_screen_recording_there_is_an_explanation_and_no_picture(mac, desktop):
    mac.may_see = False
    with pytest.raises(DesktopError, match="Privacy & Security > Screen Recording"):
        desktop.capture.grab()


def test_the_walk_through_both_permissions(mac, desktop):
    permission = desktop.permission
    assert permission.explanation(control=True) is None
    mac.may_see = mac.may_control = False
    assert "Accessibility" not in permission.explanation(control=False)
    assert "Accessibility" in permission.explanation(control=True)
    with ThreadPoolExecutor() as pool:
        obtaining = pool.submit(permission.obtain, control=True, stop=threading.Event())
        wait_until(lambda: len(mac.asked) == 2)
        mac.may_control = True
        with pytest.raises(DesktopError, match="quit it and open it again"):
            obtaining.result(timeout=30)
    asked = [each.rpartition("?")[2] for each in mac.asked]
    assert asked == ["control", "Privacy_Accessibility", "screen", "Privacy_ScreenCapture"]


def test_waiting_for_permission_can_be_stopped(mac, desktop):
    mac.may_control, stop = False, threading.Event()
    stop.set()
    with pytest.raises(Stopped):
        desktop.permission.obtain(control=True, stop=stop)


def test_the_doctor_names_a_missing_permission(mac, desktop, monkeypatch):
    monkeypatch.setattr("pointsay.desktop.native.trees.Trees.try_out", lambda _: "")
    mac.may_control = False
    check = next(check for check in platform_checks(desktop) if check.name == "Input")
    assert not check.ok
    assert "Accessibility" in check.remedy


def test_a_stop_key_that_would_go_unheard_is_asked_for_once_and_named_by_the_doctor(
    mac, desktop, monkeypatch
):
    monkeypatch.setattr("pointsay.desktop.native.trees.Trees.try_out", lambda _: "")
    mac.may_hear, permission = False, desktop.permission
    assert permission.explanation(control=False) is None
    assert "Input Monitoring" in permission.explanation(control=True)
    for _ in range(2):
        permission.obtain(control=True, stop=threading.Event())
    assert [each.rpartition("?")[2] for each in mac.asked] == ["keys", "Privacy_ListenEvent"]
    assert permission.explanation(control=True) is None
    (check,) = (check for check in platform_checks(desktop) if check.name == "Hotkeys")
    assert not (check.ok or check.required)
    assert "Input Monitoring" in check.remedy


@pytest.fixture
def busy_screen(mac):
    mac.front = EDITOR
    mac.panes = [
        Pane(1, EDITOR, Box(20, 20, 90, 40), level=200),
        Pane(2, DOCK, Box(0, 0, 1440, 24), level=24),
        Pane(3, DOCK, MAIN, level=20),
        Pane(4, EDITOR, Box(600, 40, 700, 300), level=3),
        Pane(5, EDITOR, MAIN, alpha=0),
        Pane(6, EDITOR, Box(0, 30, 600, 500)),
        Pane(7, BROWSER, Box(700, 30, 1400, 500)),
        Pane(8, BROWSER, Box(700, 400, 1400, 880)),
        Pane(9, DOCK, MAIN, level=-2147483624),
    ]


def test_the_stack_leaves_out_what_is_clear_or_passing(mac, desktop, busy_screen):
    stack = desktop.windows.stack()
    assert [window.id for window in stack] == [9, 8, 7, 6, 4, 2]
    assert [window.id for window in stack if window.furniture] == [9, 2]
    assert desktop.windows.focused().id == 6
    mac.front = 1234  # active, with every window hidden
    assert desktop.windows.focused() is None


def test_each_program_is_asked_once_to_fill_its_tree(mac, desktop, busy_screen, monkeypatch):
    monkeypatch.setattr(helper.Helper, "ask", lambda *_: [])
    for _ in range(2):
        desktop.accessibility.nodes(desktop.capture.grab(), desktop.windows.stack())
    assert mac.manual_accessibility == [EDITOR, BROWSER]


def test_activating_raises_the_very_window(mac, desktop, busy_screen):
    (window,) = (each for each in desktop.windows.stack() if each.id == 8)
    desktop.windows.activate(window)
    assert desktop.windows.focused().id == 8
    mac.panes = []
    with pytest.raises(DesktopError, match="has closed"):
        desktop.windows.activate(window)


@pytest.mark.parametrize(
    ("menus", "front"), [([], BROWSER), ([Pane(10, EDITOR, Box(0, 24, 99, 99), 101)], EDITOR)]
)
def test_a_click_is_not_spent_on_waking_an_app_unless_a_menu_is_open(mac, hand, busy_screen, menus, front):
    mac.panes[:0] = menus
    hand("click", point=at((1000, 800)))
    assert mac.front == front


@pytest.mark.skipif(sys.platform != "darwin", reason="needs PyObjC")
def test_the_stand_in_is_true_to_pyobjc():
    services = frameworks.load().services  # which has Quartz's names too
    assert {name: getattr(services, name) for name in CONSTANTS} == CONSTANTS
    for name, function in vars(Mac).items():
        # The latter two are written by hand in PyObjC, and have no metadata.
        if name[0].isupper() and name not in ("AXValueGetValue", "CGEventTapCreate"):
            arguments = getattr(services, name).__metadata__()["arguments"]
            assert len(arguments) == len(inspect.signature(function).parameters) - 1, name


async def test_a_look_sees_the_menu_bar_of_the_program_in_front_and_not_the_terminals(
    mac, desktop, busy_screen
):
    mac.marks, seen = [(9, 9)], []
    scenes = SceneCapture(desktop, None, SimpleNamespace(obtain=AsyncMock()))
    scenes.also_own = {4, 6}  # the editor's terminal
    desktop.accessibility.nodes = lambda *_: seen.append(mac.front) or []
    await scenes.look()
    assert (seen, mac.front) == ([BROWSER], EDITOR)
