"""Every click and key, through low-level hooks, for as long as a flow is being recorded.

Raw Input will not do: the hotkeys have this process's one claim to it, and it tells of a click only afterwards,
with no place. All input on the machine waits for a hook, so these do no more than name the event.
"""

import contextlib
import ctypes
import queue
import threading
import time
import unicodedata
from collections.abc import Callable
from typing import Literal

from pointsay.desktop.listening import NAMED_KEYS, DeadKeys, key_input, relayed
from pointsay.desktop.native.keyboards import SIGNATURE
from pointsay.desktop.protocols import UserInput
from pointsay.desktop.win32 import keys
from pointsay.desktop.win32.api import Api, Hook, HookedKey, HookedMouse, Message, WinPoint
from pointsay.errors import DesktopError
from pointsay.screen.geometry import DesktopPoint

_KEYBOARD, _MOUSE = 13, 14
_QUIT, _KEY_DOWN, _KEY_DOWN_WITH_ALT = 0x12, 0x100, 0x104
_BUTTONS: dict[int, tuple[Literal["down", "up", "wheel"], str]] = {
    0x201: ("down", "left"), 0x202: ("up", "left"), 0x204: ("down", "right"), 0x205: ("up", "right"),
    0x207: ("down", "middle"), 0x208: ("up", "middle"), 0x20A: ("wheel", ""), 0x20E: ("wheel", ""),
}  # fmt: skip
_HELD = {"ctrl": (0xA2, 0xA3), "alt": (0xA4, 0xA5), "shift": (0xA0, 0xA1), "win": (0x5B, 0x5C)}
_SHIFT, _CTRL, _ALT, _CAPS_LOCK, _PACKET = 0x10, 0x11, 0x12, 0x14, 0xE7
_NAMES = {keys.CODES[name]: name for name in NAMED_KEYS}
_KEEP_STATE = 0x4  # or asking would use up the dead key that the program is about to get
_MARKS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308", "ˇ": "\u030c"}


def listen(api: Api, heard: Callable[[UserInput], None]) -> Callable[[], None]:
    with contextlib.ExitStack() as stack:
        hooks, started = _Hooks(api, stack.enter_context(relayed(heard))), queue.SimpleQueue[bool]()
        thread = threading.Thread(target=hooks.run, args=(started,), name="pointsay-hooks", daemon=True)
        thread.start()
        stack.callback(thread.join)
        if not started.get():
            raise DesktopError(
                "Windows would not report clicks and keys, so nothing can be recorded. "
                "Allow Pointsay in any security program that blocks keyboard hooks."
            )
        stack.callback(api.user32.PostThreadMessageW, thread.native_id, _QUIT, 0, 0)
        return stack.pop_all().close


class _Hooks:
    def __init__(self, api: Api, heard: Callable[[UserInput], None]) -> None:
        self._api, self._user32, self._heard = api, api.user32, heard
        self._dead_keys = DeadKeys()

    def run(self, started: queue.SimpleQueue[bool]) -> None:
        user32, message = self._user32, Message()
        callbacks = {_KEYBOARD: self._hook(self._on_key), _MOUSE: self._hook(self._on_mouse)}
        with self._api.real_pixels():
            user32.PeekMessageW(ctypes.pointer(message), None, 0, 0, 0)  # gives the thread its queue
            hooks = [user32.SetWindowsHookExW(kind, each, None, 0) for kind, each in callbacks.items()]
            started.put(all(hooks))
            while all(hooks) and user32.GetMessageW(ctypes.pointer(message), None, 0, 0) > 0:
                pass  # the hooks are called from inside the wait
        for hook in filter(None, hooks):
            user32.UnhookWindowsHookEx(hook)

    def _hook(self, handle: Callable[[int, int], None]) -> object:
        def called(code: int, kind: int, address: int) -> int:
            if code == 0:
                handle(kind, address)
            return int(self._user32.CallNextHookEx(None, code, kind, address))

        return Hook(called)

    def _on_mouse(self, kind: int, address: int) -> None:
        if kind in _BUTTONS and (event := HookedMouse.from_address(address)).extra != SIGNATURE:
            (way, button), point = _BUTTONS[kind], DesktopPoint(event.point.x, event.point.y)
            self._heard(UserInput(way, time.time(), point, button, self._held()))

    def _on_key(self, kind: int, address: int) -> None:
        event, held, pointer = HookedKey.from_address(address), self._held(), WinPoint()
        if kind not in (_KEY_DOWN, _KEY_DOWN_WITH_ALT) or event.extra == SIGNATURE:
            return
        name: str | None
        if event.code == _PACKET:  # text from an on-screen keyboard or a remote desktop
            name, held = chr(event.scan) if chr(event.scan).isprintable() else "", ()
        elif event.code in _NAMES:
            name = _NAMES[event.code]
        elif not _makes_shortcut(held):
            name = self._text(event, held)
        elif {"ctrl", "alt"} <= set(held) and self._translated(event, held)[0]:  # AltGr
            name, held = self._text(event, held), ()
        elif chr(event.code).isalnum() and event.code <= ord("Z"):  # the same under every layout
            name = chr(event.code).lower()
        else:
            name = self._translated(event, ())[1][-1:] or None
        if name is not None:
            self._user32.GetCursorPos(ctypes.pointer(pointer))
            self._heard(key_input(time.time(), DesktopPoint(pointer.x, pointer.y), name, held))

    def _held(self) -> tuple[str, ...]:
        return tuple(name for name, codes in _HELD.items() if any(keys.is_down(self._api, c) for c in codes))

    def _text(self, event: HookedKey, held: tuple[str, ...]) -> str | None:
        count, text = self._translated(event, held)
        if count < 0:
            self._dead_keys.press(_MARKS.get(text) or unicodedata.normalize("NFKD", text)[-1])
        return self._dead_keys.letter(text[-1]) if count > 0 and text.isprintable() else None

    def _translated(self, event: HookedKey, held: tuple[str, ...]) -> tuple[int, str]:
        """How many characters the key gives in the program in front, or -1 for a dead key; and those."""
        state, text = (ctypes.c_uint8 * 256)(), ctypes.create_unicode_buffer(8)
        state[_CAPS_LOCK] = self._user32.GetKeyState(_CAPS_LOCK) & 1
        for name, code in (("shift", _SHIFT), ("ctrl", _CTRL), ("alt", _ALT)):
            state[code] = 0x80 * (name in held)
        layout = keys.front_layout(self._api)
        count = self._user32.ToUnicodeEx(event.code, event.scan, state, text, len(text), _KEEP_STATE, layout)
        return count, text.value[: abs(count)]


def _makes_shortcut(held: tuple[str, ...]) -> bool:
    return not set(held) <= {"shift"}
