"""The Windows backend against a stand-in for user32. These run on every platform."""

import ctypes

import pytest

from pointsay.actions.keys import KEYS
from pointsay.desktop.programs import Program
from pointsay.desktop.win32 import api, programs
from pointsay.desktop.win32.backend import open_win32
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import Box, DesktopPoint
from tests.support.acting import Hand, at, red_pixel
from tests.win32.stand_in import FRENCH, GERMAN, Pane, User32

MAIN = Box(0, 0, 1920, 1080)
CTRL, SHIFT, ALT = 0xA2, 0xA0, 0xA4


@pytest.fixture
def user32(monkeypatch):
    user32 = User32({MAIN: 1})
    monkeypatch.setattr("mss.MSS", user32.camera)
    return user32


@pytest.fixture
def desktop(user32):
    return open_win32(user32.api)


@pytest.fixture
def hand(desktop):
    return Hand(desktop)


@pytest.mark.parametrize(
    ("monitors", "size", "target"),
    [
        ({MAIN: 1.25}, (1920, 1080), (1919, 1079)),
        ({MAIN: 1.25, Box(1920, 0, 3200, 1024): 1}, (3200, 1080), (1501, 777)),
        ({MAIN: 1.25, Box(1920, 0, 3200, 1024): 1}, (3200, 1080), (2521, 601)),
        ({MAIN: 1, Box(-1920, -200, 0, 880): 1.5}, (3840, 1280), (-1600, 500)),
    ],
)
def test_the_pointer_lands_on_the_pixel_that_was_previewed(user32, desktop, hand, monitors, size, target):
    user32.monitors, user32.marks = monitors, [target]
    frame = desktop.capture.grab()
    assert frame.image.size == size
    hand("click", point=at(frame.to_desktop(red_pixel(frame))))
    assert user32.pointer == target
    assert [event.mouse.flags for event in user32.events] == [0x2, 0x4]


def test_no_pixel_of_a_wide_desktop_is_lost_to_rounding(user32, desktop):
    user32.monitors = {Box(0, 0, 3840, 2160): 1.5, Box(-3441, 0, 0, 1440): 1}
    for x in range(-3441, 3840, 7):
        desktop.input.move(DesktopPoint(x, x % 1440))
        assert user32.pointer == (x, x % 1440)


@pytest.mark.parametrize(
    "action",
    [
        {"type": "click", "point": at((1500, 900))},
        {"type": "scroll", "scroll": at((0, 100))},
        {"type": "press", "keys": ["enter"]},
        {"type": "type", "text": "format c:"},
    ],
)
def test_an_elevated_program_in_front_is_a_failure_and_not_done(user32, hand, action):
    user32.panes, user32.front = {7: Pane(Box(0, 0, 600, 400), "Task Manager", elevated=True)}, 7
    with pytest.raises(DesktopError, match="'Task Manager' runs as administrator"):
        hand(**action)
    assert not any(down for _, down in user32.keys)
    assert not any(event.kind == 0 for event in user32.events)


def test_an_elevated_program_behind_is_refused_only_under_the_pointer(user32, hand):
    user32.panes = {5: Pane(Box(700, 0, 900, 400)), 7: Pane(Box(0, 0, 600, 400), "Registry", elevated=True)}
    user32.front = 5
    hand("click", point=at((800, 100)))
    with pytest.raises(DesktopError, match="'Registry' runs as administrator"):
        hand("click", point=at((100, 100)))
    assert [event.mouse.flags for event in user32.events].count(0x2) == 1


def test_a_locked_screen_is_a_failure(user32, hand):
    user32.locked = True
    for action in ({"type": "click"}, {"type": "type", "text": "a"}):
        with pytest.raises(DesktopError, match="Unlock the screen"):
            hand(**action)


def test_a_left_handed_mouse_still_gets_an_ordinary_click(user32, hand):
    user32.swapped = True
    hand("click")
    assert [event.mouse.flags for event in user32.events] == [0x8, 0x10]


def test_a_notch_is_120_units_and_sideways_is_sideways(user32, hand):
    hand("scroll", scroll=at((100, 200)))
    turns = [(event.mouse.flags, event.mouse.data) for event in user32.events]
    assert turns == [(0x1000, 120), (0x800, -120), (0x800, -120)]


def test_text_goes_as_utf16_whatever_the_layout(user32, hand):
    user32.layout = GERMAN
    hand("type", text="a/b@日😀")
    units = [event.key.scan for event in user32.events if event.key.flags == 0x4]
    assert b"".join(unit.to_bytes(2, "little") for unit in units).decode("utf-16-le") == "a/b@日😀"


@pytest.mark.parametrize(
    ("layout", "keys", "codes"),
    [
        (GERMAN, ["/"], [SHIFT, ord("7")]),
        (GERMAN, ["@"], [ALT, CTRL, ord("Q")]),
        (FRENCH, ["1"], [SHIFT, ord("1")]),
        (FRENCH, ["ctrl", "1"], [CTRL, ord("1")]),
        ({}, ["ctrl", "v"], [CTRL, ord("V")]),
    ],
)
def test_keys_follow_the_layout_of_the_program_in_front(user32, hand, layout, keys, codes):
    user32.layout = layout
    hand("press", keys=keys)
    assert user32.keys == [(code, True) for code in codes] + [(code, False) for code in codes[::-1]]


def test_a_key_that_the_layout_lacks_is_refused_before_ctrl_goes_down(user32, hand):
    with pytest.raises(Unsupported):
        hand("press", keys=["ctrl", "~"])
    assert not user32.events


def test_a_held_shift_outlasts_a_key_that_needs_it(user32, hand):
    user32.layout = GERMAN
    hand("keydown", keys=["shift"])
    hand("press", keys=["/"])
    assert (SHIFT, False) not in user32.keys
    hand("keyup", keys=["shift"])
    assert user32.keys[-1] == (SHIFT, False)


def test_named_keys(user32, desktop, hand):
    assert {key for key in KEYS if len(key) > 1 and not desktop.input.has_key(key)} == {"fn", "yen"}
    hand("press", keys=["left"])
    assert user32.events[0].key.flags == 0x1  # else Shift+Left is the number pad's 4


def test_the_stack_holds_what_can_be_seen_and_clicked(user32, desktop):
    bare = {"style": 0x80000000, "extended": 0x8}
    user32.panes = {
        1: Pane(MAIN, "Game overlay", extended=0x80028),
        2: Pane(Box(9, 9, 90, 30), kind="tooltips_class32", **bare),
        3: Pane(Box(0, 1040, 1920, 1080), "Taskbar", "Shell_TrayWnd", **bare),
        4: Pane(Box(9, 50, 200, 400), "Menu", "Chrome_WidgetWin_2", **bare),
        5: Pane(Box(900, 50, 1200, 300), "Pinned video", pid=4, **bare),
        6: Pane(MAIN, "On another desktop", cloaked=True),
        7: Pane(Box(0, 0, 800, 600), "Browser"),
    }
    user32.front = 7
    assert [(window.title, window.popup, window.furniture) for window in desktop.windows.stack()] == [
        ("Browser", False, False),
        ("Pinned video", False, False),
        ("Menu", True, False),
        ("Taskbar", False, True),
    ]
    assert desktop.windows.focused().title == "Browser"


def test_structures_have_the_sizes_of_64_bit_windows():
    assert list(map(ctypes.sizeof, (api.Event, api.Message, api.RawDevice, api.RawKey))) == [40, 48, 16, 48]


@pytest.fixture
def windows(user32, desktop):
    store = {"kind": "ApplicationFrameWindow", "cloaked": True}
    user32.panes = {
        1: Pane(Box(0, 1040, 1920, 1080), "Taskbar", "Shell_TrayWnd"),
        2: Pane(MAIN, "Word", enabled=False),
        3: Pane(Box(-32000, -32000, -31840, -31972), "Excel", minimised=True),
        4: Pane(MAIN, "Calculator", **store, properties={"ApplicationViewCloakType": 2}),
        5: Pane(MAIN, "Settings", **store, properties={"ApplicationViewCloakType": 1}),
        6: Pane(MAIN, "Windows Input Experience", "Windows.UI.Core.CoreWindow", cloaked=True),
    }
    return {window.title: window for window in desktop.windows.all()}


def test_hidden_windows_are_listed_without_store_apps_that_are_not_open(user32, desktop, windows):
    assert {title: each.hidden for title, each in windows.items()} == {
        "Calculator": True,
        "Excel": True,
        "Word": False,
    }
    user32.front = 3  # as just after it was minimised
    desktop.windows.activate(windows["Excel"])
    assert desktop.windows.focused().title == "Excel"


def test_closing_is_the_close_button_and_not_for_a_window_behind_its_dialog(user32, desktop, windows):
    desktop.windows.close(windows["Excel"])
    with pytest.raises(DesktopError, match="waiting for a dialog"):
        desktop.windows.close(windows["Word"])
    assert [key for key, pane in user32.panes.items() if (0x112, 0xF060, 0) in pane.messages] == [3]


def test_programs_come_from_the_apps_folder_and_nothing_else_is_started(desktop, monkeypatch):
    apps = [
        ("Rechner", "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App"),
        ("7-Zip File Manager", r"{6D809377-6AF0-444B-8957-A3773F02200E}\7-Zip\7zFM.exe"),
        ("Remove 7-Zip", r"{6D809377-6AF0-444B-8957-A3773F02200E}\7-Zip\Uninstall.exe"),
    ]
    started = []
    monkeypatch.setattr(programs, "folder_items", {"shell:AppsFolder": apps}.get)
    monkeypatch.setattr(programs, "start_file", started.append)
    calculator, files = desktop.programs.installed()
    assert (calculator.other_names, files.other_names) == (("WindowsCalculator",), ("7zFM",))
    desktop.programs.launch(calculator)
    desktop.programs.open_address('https://example.com/" --flag')
    with pytest.raises(DesktopError, match="not among"):
        desktop.programs.launch(Program("cmd.exe", "Rechner"))
    assert started == [f"shell:AppsFolder\\{apps[0][1]}", "https://example.com/%22%20--flag"]


@pytest.mark.parametrize(("front", "menus"), [(1, ["PopupHost"]), (2, [])])
def test_a_xaml_popup_of_a_program_behind_is_a_tooltip_and_no_menu(user32, desktop, front, menus):
    user32.panes = {
        3: Pane(Box(9, 9, 90, 40), "PopupHost", "Xaml_WindowedPopupClass", pid=7),
        2: Pane(MAIN, "Word", pid=8),
        1: Pane(MAIN, "Explorer", pid=7),
    }
    user32.front = front
    assert [window.title for window in desktop.windows.stack() if window.popup] == menus
