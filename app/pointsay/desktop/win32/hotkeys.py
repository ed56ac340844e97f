"""Global keys through Raw Input, which hears them while a menu is open. Nothing is kept but the keys that are
down.

A low-level hook would make every key on the machine wait for Python, and Windows silently removes a hook that
is slow. RegisterHotKey alone would miss the stop key while Pointsay holds a modifier of its own.
"""

import ctypes
import functools
import queue
import threading
from collections.abc import Callable, Mapping, Sequence

from pointsay.desktop.native.keyboards import SIGNATURE, Stroke, Watches, becomes_true
from pointsay.desktop.win32 import keys
from pointsay.desktop.win32.api import Api, Message, RawDevice, RawKey
from pointsay.desktop.win32.input import Win32Input
from pointsay.desktop.win32.reserved_keys import LISTENER, RENEW, ReservedKeys, renew_everywhere
from pointsay.errors import DesktopError, Unsupported

_CLOSE, _INPUT, _TIMER = 0x10, 0xFF, 0x113
_KEYBOARDS = (1, 6)  # HID usage page and usage
_REMOVE, _IN_BACKGROUND = 0x1, 0x100
_READ_INPUT, _RELEASED, _RIGHT_HAND = 0x10000003, 0x1, 0x2
_QUIET_MILLISECONDS = 1000
_ECHO_MILLISECONDS, _FORGET_MILLISECONDS = 250, 10_000
# Not the keys of input methods, which Windows reports as down for as long as their mode is on.
_ORDINARY = {
    0x08, 0x09, 0x0D, 0x13, 0x1B, *range(0x20, 0x5E), *range(0x60, 0x88), *range(0xA0, 0xA6),
    *range(0xBA, 0xE3),
}  # fmt: skip


class Win32Hotkeys:
    def __init__(self, api: Api, sender: Win32Input) -> None:
        self._api, self._sender = api, sender
        self._ends: list[Callable[[], None]] = []

    def watch(
        self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> Callable[[], None]:
        for chord in chords.values():
            if any(len(key) > 1 and key not in keys.CODES for key in chord):
                raise Unsupported(f"Windows cannot hear {'+'.join(chord)}. Choose another key in Settings.")
        forget = _watches(self._api).add(chords, pressed)
        renew_everywhere(self._api)

        def end() -> None:
            forget()
            renew_everywhere(self._api)

        self._ends.append(end)
        return end

    def bound_key(self, name: str) -> Sequence[str] | None:
        return _watches(self._api).chord(name)

    def wait_for_release(self, timeout: float) -> bool:
        return becomes_true(lambda: not self._sender.person_holds(_ORDINARY), timeout)

    def close(self) -> None:
        while self._ends:
            self._ends.pop()()


@functools.cache
def _watches(api: Api) -> Watches:
    """One for the process, because Windows gives raw keys to only one of its windows."""
    return Watches(
        lambda watches: _Listener(api, watches).stop, functools.partial(keys.stroke_of, api, in_shortcut=True)
    )


class _Listener:
    def __init__(self, api: Api, watches: Watches) -> None:
        self._api, self._user32, self._watches = api, api.user32, watches
        self._down: set[tuple[int, int]] = set()  # a code, and what tells the left key from the right
        self._unpaired: list[tuple[Stroke, bool, int]] = []  # a chord, whether it came raw, and when
        made: queue.SimpleQueue[int] = queue.SimpleQueue()
        threading.Thread(target=self._run, args=(made,), name="pointsay-hotkeys", daemon=True).start()
        self._window = made.get()
        if not (self._window and self._register(_IN_BACKGROUND, self._window)):
            self.stop()
            raise DesktopError("Windows would not report keys, so the stop key cannot work. Sign in again.")

    def stop(self) -> None:
        self._register(_REMOVE, None)
        if self._window:
            self._user32.PostMessageW(self._window, _CLOSE, 0, 0)

    def _register(self, flags: int, window: int | None) -> bool:
        device = RawDevice(*_KEYBOARDS, flags, window)
        return bool(self._user32.RegisterRawInputDevices(ctypes.pointer(device), 1, ctypes.sizeof(device)))

    def _run(self, made: queue.SimpleQueue[int]) -> None:
        user32, message = self._user32, Message()
        parent, kind, title = LISTENER
        window = user32.CreateWindowExW(0, kind, title, 0, 0, 0, 0, 0, parent, None, None, None)
        reserved = ReservedKeys(self._api, window)
        reserved.renew(self._watches.strokes() if window else set())
        made.put(window)
        while window and user32.GetMessageW(ctypes.pointer(message), None, 0, 0) > 0:
            if message.kind == _CLOSE:
                reserved.renew(set())
                user32.DestroyWindow(window)
                return
            if pressed := reserved.read(message):
                self._announce(*pressed, is_raw=False)
            elif message.kind == _INPUT and (stroke := self._read(message.lparam)):
                if stroke.code in keys.MODIFIER_CODES:  # a chord may be beginning, perhaps under a new layout
                    reserved.renew(self._watches.strokes())
                self._announce(stroke, message.time, is_raw=True)
            if message.kind != _TIMER:
                user32.SetTimer(window, 1, _QUIET_MILLISECONDS, None)
            else:
                # Keys that are let go on the lock screen or over an elevated program are never reported.
                self._down = {key for key in self._down if keys.is_down(self._api, key[0])}
                if not (self._down or reserved.is_paused):
                    user32.KillTimer(window, 1)
            if message.kind in (_TIMER, RENEW):
                reserved.renew(self._watches.strokes())
            user32.DispatchMessageW(ctypes.pointer(message))

    def _announce(self, stroke: Stroke, time: int, *, is_raw: bool) -> None:
        """A registered chord may come as a raw key too, and must not confirm twice."""
        self._unpaired = [each for each in self._unpaired if abs(time - each[2]) < _FORGET_MILLISECONDS]
        for each in self._unpaired:
            if each[:2] == (stroke, not is_raw) and abs(time - each[2]) < _ECHO_MILLISECONDS:
                self._unpaired.remove(each)
                return
        if stroke in self._watches.strokes():
            self._unpaired.append((stroke, is_raw, time))
            self._watches.announce(stroke)

    def _read(self, handle: int) -> Stroke | None:
        raw, size = RawKey(), ctypes.c_uint32(ctypes.sizeof(RawKey))
        read = self._user32.GetRawInputData(
            handle, _READ_INPUT, ctypes.pointer(raw), ctypes.pointer(size), RawKey.scan.offset
        )
        if read <= 0 or raw.extra == SIGNATURE:
            return None
        key = raw.code, raw.scan << 2 | raw.flags & _RIGHT_HAND
        if raw.flags & _RELEASED:
            self._down.discard(key)
        elif key not in self._down:  # else the key is repeating
            self._down.add(key)
            held = frozenset(name for code, _ in self._down if (name := keys.MODIFIER_CODES.get(code)))
            return Stroke(raw.code, held)
        return None
