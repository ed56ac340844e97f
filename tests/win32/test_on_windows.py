"""What only Windows has, tried on real windows. `tests/platforms/wine` runs these on Linux."""

import ctypes
import subprocess
import sys
from pathlib import Path

import pytest

from pointsay.desktop.checks import run_checks
from pointsay.desktop.win32.api import Rect, load
from pointsay.desktop.win32.fields import field_role
from pointsay.desktop.win32.programs import folder_items
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box, DesktopPoint
from tests.support import person
from tests.support.acting import Hand, at
from tests.support.native import UNDER_WINE
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")

_UNAWARE_CLICK = """
import ctypes, sys
assert ctypes.windll.user32.SetProcessDpiAwarenessContext(ctypes.c_void_p(-1))
from pointsay.desktop import open_desktop
from pointsay.screen.geometry import DesktopPoint
desktop = open_desktop()
print(*desktop.capture.grab().image.size)
desktop.input.move(DesktopPoint(*map(int, sys.argv[1:])))
desktop.input.button("left", down=True)
desktop.input.button("left", down=False)
"""
_OTHER_WATCHER = """
import time
from pointsay.desktop import open_desktop
open_desktop().hotkeys.watch({"stop": ["ctrl", "f7"]}, lambda name: print(name, flush=True))
print("ready", flush=True)
time.sleep(600)
"""


class Classic:
    def __init__(self, desk, desktop, *arguments):
        script = Path(__file__).with_name("classic_form.py")
        self.process = desk.start(sys.executable, script, *arguments, stdout=subprocess.PIPE)
        self.line, self.password, self.notes = map(int, self.process.stdout.readline().split())
        self.window = wait_until(lambda: [w for w in desktop.windows.stack() if w.title == "Classic form"])[
            -1
        ]
        desktop.windows.activate(self.window)

    def box(self, field):
        rect = Rect()
        load().user32.GetWindowRect(field, ctypes.pointer(rect))
        return Box(rect.left, rect.top, rect.right, rect.bottom)

    def text(self, field):
        buffer = ctypes.create_unicode_buffer(200)
        ctypes.windll.user32.SendMessageW(field, 0x0D, len(buffer), buffer)
        return buffer.value


@pytest.fixture
def hand(desktop):
    return Hand(desktop)


def test_a_form_on_a_monitor_left_of_the_origin(desk, desktop, hand):
    monitor = desktop.capture.monitors()[0].box
    if monitor.left >= 0 and not UNDER_WINE:
        pytest.skip("no monitor lies left of the origin")
    form = desk.launch("qt")
    (window,) = (each for each in desktop.windows.stack() if each.title == "Customer form")
    load().user32.SetWindowPos(window.id, None, monitor.left + 100, monitor.top + 100, 0, 0, 0x5)
    wait_until(lambda: form.box("form").right < 0)
    form.ask("paint", "drop", "#ff8000")
    zone, frame = form.box("drop"), desktop.capture.grab
    corner = DesktopPoint(zone.left + 6, zone.top + 6)
    wait_until(lambda: (now := frame()).image.getpixel(now.to_image(corner)) == (255, 128, 0))
    x, y = form.centre("save")
    hand("click", point=at((x, y)))
    form.wait_for("down", "save", x=x, y=y)


def test_a_process_that_has_chosen_another_dpi_mode_still_works_in_real_pixels(desk, desktop):
    form = desk.launch("qt")
    x, y = form.centre("save")
    size = desk.run(sys.executable, "-c", _UNAWARE_CLICK, x, y)
    assert tuple(map(int, size.split())) == desktop.capture.grab().image.size
    form.wait_for("down", "save", x=x, y=y)


def test_text_and_fields_of_a_classic_program(desk, desktop, hand):
    form = Classic(desk, desktop)
    hand("click", point=at(form.box(form.notes).centre))
    hand("type", text="a日b/@ß😀\nend")
    wait_until(lambda: form.text(form.notes) == "a日b/@ß😀\r\nend", what=lambda: form.text(form.notes))
    roles = [field_role(form.box(field), "") for field in (form.line, form.password, form.notes)]
    assert roles == ["entry", "password text", "text"]


def test_menus_of_either_kind_are_popups(desk, desktop, hand):
    def menus():
        return [window for window in desktop.windows.stack() if window.popup]

    form = desk.launch("qt")
    hand("click", point=at(form.centre("file")))
    assert wait_until(menus)[0].box.contains(form.centre("save_as"))
    hand("press", keys=["esc"])
    wait_until(lambda: not menus())
    classic = Classic(desk, desktop)
    hand("click", point=at(classic.box(classic.notes).centre), button="right")
    assert wait_until(menus)[0].pid == classic.window.pid


def test_another_pointsay_process_is_recognised_and_a_closed_window_is_said_to_be(desk, desktop):
    form = Classic(desk, desktop, "ours")
    assert form.window.own
    form.process.kill()
    wait_until(lambda: not load().user32.IsWindow(form.window.id))
    with pytest.raises(DesktopError, match="has closed"):
        desktop.windows.activate(form.window)


def test_a_persons_modifier_holds_typing_back_and_their_stop_key_is_heard_meanwhile(desk, desktop, hand):
    form, heard = desk.launch("qt"), []
    form.focus("name")
    desktop.hotkeys.watch({"earlier": ["ctrl", "f12"]}, heard.append)()
    end = desktop.hotkeys.watch({"stop": ["ctrl", "f12"]}, heard.append)
    person.windows_key("ctrl", down=True)
    try:
        assert not desktop.hotkeys.wait_for_release(0.05)
        typing = hand.begin("type", text="sss")
        person.press("f12")
        wait_until(lambda: heard == ["stop"])
        assert form.value("name") == ""
    finally:
        person.windows_key("ctrl", down=False)
        end()
    typing.result(timeout=30)
    form.wait_for_value("name", "sss")


def test_the_doctor(desk):
    desk.launch("qt")
    failed = {check.name for check in run_checks() if not check.ok}
    assert failed == ({"Accessibility"} if UNDER_WINE else set())


def test_pictures_are_taken_without_hiding_the_pointer(desktop):
    import mss.windows.gdi

    desktop.capture.grab()
    assert mss.windows.gdi.CAPTUREBLT == 0
    assert "CAPTUREBLT" in mss.windows.gdi.MSSImplGdi.grab.__code__.co_names


@pytest.mark.skipif(UNDER_WINE, reason="Wine 10 cannot list a shell item's children")
def test_the_shell_lists_a_folders_items(tmp_path):
    (tmp_path / "Zoë").mkdir()
    assert folder_items(str(tmp_path)) == [("Zoë", "Zoë")]


def test_a_chord_that_another_pointsay_has_registered_is_heard_once_and_can_be_sent(desk, desktop, hand):
    other = desk.start(sys.executable, "-c", _OTHER_WATCHER, stdout=subprocess.PIPE, text=True)
    assert other.stdout.readline() == "ready\n"
    form, heard = desk.launch("qt"), []
    end = desktop.hotkeys.watch({"stop": ["ctrl", "f7"], "mark": ["ctrl", "f6"]}, heard.append)
    try:
        person.press("ctrl+f7")
        assert other.stdout.readline() == "stop\n"
        hand("press", keys=["ctrl", "f7"])
        form.wait_for("key", key="f7")
        person.press("ctrl+f6")
        wait_until(lambda: "mark" in heard)
    finally:
        end()
    assert (heard, len(form.seen("key", key="f7"))) == (["stop", "mark"], 1)
