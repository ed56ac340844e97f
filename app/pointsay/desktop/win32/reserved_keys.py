"""Keeps hotkeys from the program in front, by registering them with Windows.

Windows gives a chord to one process, and does so whoever pressed it. So that process passes it on to the other
Pointsays, and lets go of it while one of them presses those keys for a step.
"""

import time
from collections.abc import Iterator

from pointsay.desktop.native.keyboards import Stroke, becomes_true
from pointsay.desktop.win32.api import Api, Message
from pointsay.errors import DesktopError

LISTENER = (-3, "Static", "Pointsay hotkeys")  # the parent of windows that only take messages; class; title
RENEW, _LET_GO, _PASSED_ON = range(0x8000, 0x8003)  # from WM_APP on
_HOTKEY = 0x312
_FLAGS = {"alt": 0x1, "ctrl": 0x2, "shift": 0x4, "win": 0x8}
_NO_REPEAT = 0x4000
_PAUSE_SECONDS = 1.0
_PATIENCE_SECONDS = 3.0


class ReservedKeys:
    """For the thread of the listener's window."""

    def __init__(self, api: Api, window: int) -> None:
        self._api, self._user32, self._window = api, api.user32, window
        self._held: set[Stroke] = set()
        self._paused_until: dict[int, float] = {}

    @property
    def is_paused(self) -> bool:
        return any(time.monotonic() < end for end in self._paused_until.values())

    def renew(self, strokes: set[Stroke]) -> None:
        """One that another process has is left to it, and tried again the next time."""
        wanted = {each for each in strokes if self._paused_until.get(_number(each), 0) <= time.monotonic()}
        for stroke in self._held - wanted:
            self._user32.UnregisterHotKey(self._window, _number(stroke))
            self._user32.RemovePropW(self._window, _property(stroke))
        self._held &= wanted
        for stroke in wanted - self._held:
            if self._user32.RegisterHotKey(
                self._window, _number(stroke), _flags(stroke) | _NO_REPEAT, stroke.code
            ):
                self._user32.SetPropW(self._window, _property(stroke), 1)
                self._held.add(stroke)

    def read(self, message: Message) -> tuple[Stroke, int] | None:
        """The chord that `message` reports, and the time at which it was pressed."""
        if message.kind == _LET_GO:
            self._paused_until[message.wparam] = time.monotonic() + _PAUSE_SECONDS
            self.renew(self._held)
        elif message.kind == _HOTKEY:
            for other in _listeners(self._api):
                if other != self._window:
                    self._user32.PostMessageW(other, _PASSED_ON, message.wparam, message.time)
            return _stroke(message.wparam), message.time
        elif message.kind == _PASSED_ON:
            return _stroke(message.wparam), message.lparam
        return None


def let_through(api: Api, stroke: Stroke) -> None:
    """Have `stroke` reach the program in front if it is sent within a second."""
    user32 = api.user32
    listeners = list(_listeners(api))

    def is_free() -> bool:
        return not any(user32.GetPropW(listener, _property(stroke)) for listener in listeners)

    if not stroke.modifiers and is_free():  # so that ordinary keys wake nobody
        return
    for listener in listeners:  # each of them, or one would take over what another lets go
        user32.PostMessageW(listener, _LET_GO, _number(stroke), 0)
    if not becomes_true(is_free, _PATIENCE_SECONDS):
        raise DesktopError("Another Pointsay uses those keys, and does not answer. Close it.")


def renew_everywhere(api: Api) -> None:
    for listener in _listeners(api):
        api.user32.PostMessageW(listener, RENEW, 0, 0)


def _listeners(api: Api) -> Iterator[int]:
    parent, kind, title = LISTENER
    window = None
    while window := api.user32.FindWindowExW(parent, window, kind, title):
        yield window


def _flags(stroke: Stroke) -> int:
    return sum(_FLAGS[name] for name in stroke.modifiers)


def _number(stroke: Stroke) -> int:
    return _flags(stroke) << 8 | stroke.code


def _stroke(number: int) -> Stroke:
    return Stroke(number & 0xFF, frozenset(name for name, flag in _FLAGS.items() if number >> 8 & flag))


def _property(stroke: Stroke) -> str:
    return f"Pointsay.Hotkey.{_number(stroke)}"
