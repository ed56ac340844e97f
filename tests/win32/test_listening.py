"""Hearing clicks and keys for a recording, against a stand-in for user32 that calls the hooks as Windows does."""

import ctypes
import queue

import pytest

from pointsay.desktop.native.keyboards import SIGNATURE
from pointsay.desktop.win32.api import HookedKey, HookedMouse, WinPoint
from pointsay.desktop.win32.backend import open_win32
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box
from tests.win32.stand_in import User32

SHIFT, CTRL, ALT, ALT_GR = {0xA0}, {0xA2}, {0xA4}, {0xA2, 0xA5}
ACUTE, MINUS = 0xDD, 0xBD
# By code: plain, with Shift, with AltGr.
GERMAN = {ord("E"): "eE€", ord("Q"): "qQ@", ord("S"): "sS", ord("X"): "xX", ACUTE: "´`", MINUS: "-_"}


class Hooking(User32):
    def __init__(self):
        super().__init__({Box(0, 0, 1920, 1080): 1.5})
        self.hooks, self.down, self.caps_lock, self.passed_on = {}, set(), False, 0
        self.refused, self._messages = None, queue.SimpleQueue()

    def key(self, code, held=(), *, scan=0, extra=0):
        for kind in (0x104 if held == ALT else 0x100, 0x101):
            self._messages.put((13, kind, HookedKey(code, scan, extra=extra), set(held)))

    def mouse(self, kind, x, y, held=(), extra=0):
        self._messages.put((14, kind, HookedMouse(WinPoint(x, y), extra=extra), set(held)))

    def SetWindowsHookExW(self, kind, callback, module, thread):
        if kind != self.refused:
            self.hooks[kind] = callback
            return kind
        return None

    def UnhookWindowsHookEx(self, hook):
        del self.hooks[hook]

    def CallNextHookEx(self, hook, code, kind, address):
        self.passed_on += 1
        return 0

    def PeekMessageW(self, *_):
        return 0

    def PostThreadMessageW(self, thread, kind, *_):
        self._messages.put(None)

    def GetMessageW(self, *_):
        while message := self._messages.get():
            hook, kind, event, self.down = message
            assert self.hooks[hook](0, kind, ctypes.addressof(event)) == 0
        return 0

    def GetAsyncKeyState(self, code):
        return 0x8000 * (code in self.down)

    def GetKeyState(self, code):
        return self.caps_lock

    def ToUnicodeEx(self, code, scan, state, text, size, flags, layout):
        assert flags & 4, "the program in front would lose its dead key"
        level = 2 if state[0x11] and state[0x12] else bool(state[0x10]) ^ state[0x14]
        text.value = GERMAN.get(code, "")[level : level + 1]
        return -1 if code == ACUTE and text.value else len(text.value)


@pytest.fixture
def user32():
    return Hooking()


def heard_of(user32):
    heard = []
    open_win32(user32.api).listen(heard.append)()
    assert not user32.hooks
    return heard


def test_clicks_are_heard_and_go_on_to_their_program(user32):
    user32.mouse(0x200, 1, 1)
    user32.mouse(0x201, -300, 40, CTRL)
    user32.mouse(0x202, -290, 45)
    user32.mouse(0x204, 5, 6)
    user32.mouse(0x20A, 5, 7)
    user32.mouse(0x201, 7, 8, extra=SIGNATURE)
    assert [(each.kind, each.name, each.point, each.held) for each in heard_of(user32)] == [
        ("down", "left", (-300, 40), ("ctrl",)),
        ("up", "left", (-290, 45), ()),
        ("down", "right", (5, 6), ()),
        ("wheel", "", (5, 7), ()),
    ]
    assert user32.passed_on == 6


@pytest.mark.parametrize(
    ("presses", "expected"),
    [
        ([(0xA0, ()), (ord("E"), SHIFT), (MINUS, ())], ["E", "-"]),
        ([(ord("Q"), ALT_GR)], ["@"]),
        ([(ACUTE, ()), (ord("E"), ()), (ord("E"), ())], ["é", "e"]),
        ([(ACUTE, SHIFT), (0xA0, ()), (ord("E"), SHIFT)], ["È"]),
        ([(ACUTE, ()), (ord("X"), ())], [""]),
        ([(0xA2, ()), (ord("S"), CTRL), (ord("S"), CTRL | SHIFT)], ["ctrl+s", "ctrl+shift+s"]),
        ([(ord("S"), CTRL | ALT), (ord("E"), ALT), (MINUS, CTRL)], ["ctrl+alt+s", "alt+e", "ctrl+-"]),
        ([(0x09, SHIFT), (0x08, ()), (0x74, ())], ["shift+tab", "backspace", "f5"]),
    ],
)
def test_keys_are_heard_as_the_program_gets_them(user32, presses, expected):
    for code, held in presses:
        user32.key(code, held)
    assert ["+".join((*each.held, each.name)) for each in heard_of(user32)] == expected


def test_caps_lock_and_injected_text_count_but_not_our_own_keys(user32):
    user32.caps_lock = True
    user32.key(ord("E"))
    user32.key(0xE7, scan=ord("ż"))
    user32.key(ord("Q"), extra=SIGNATURE)
    assert [each.name for each in heard_of(user32)] == ["E", "ż"]


def test_a_refused_hook_is_said_and_leaves_none_behind(user32):
    user32.refused = 14
    with pytest.raises(DesktopError, match="nothing can be recorded"):
        heard_of(user32)
    assert not user32.hooks
