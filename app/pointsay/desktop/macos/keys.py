"""Key codes for CLA keys. A code is a place on the keyboard, so those of characters depend on the layout."""

import contextlib
import threading
import time
from collections.abc import Callable

from pointsay.desktop.native.helper import Helper
from pointsay.desktop.native.keyboards import Stroke
from pointsay.errors import DesktopError

Tables = dict[str, dict[str, int]]

# fmt: off
_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
_NUMBER_PAD = {
    "decimal": 65, "multiply": 67, "add": 69, "clear": 71, "divide": 75, "subtract": 78,
    **{f"num{digit}": code for digit, code in enumerate((82, 83, 84, 85, 86, 87, 88, 89, 91, 92))},
}
_ARROWS = {"left": 123, "right": 124, "down": 125, "up": 126}
_WITH_FN = {
    "help": 114, "insert": 114, "home": 115, "pageup": 116, "delete": 117, "end": 119, "pagedown": 121,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)}, **_ARROWS,
}
CODES = {
    "enter": 36, "\n": 36, "\r": 36, "tab": 48, "\t": 48, "space": 49, " ": 49, "backspace": 51, "esc": 53,
    "escape": 53, "command": 55, "win": 55, "winleft": 55, "winright": 54, "shift": 56, "shiftleft": 56,
    "shiftright": 60, "alt": 58, "altleft": 58, "altright": 61, "option": 58, "optionleft": 58,
    "optionright": 61, "ctrl": 59, "ctrlleft": 59, "ctrlright": 62, "fn": 63, "yen": 93, "kana": 104,
    "apps": 110, **_NUMBER_PAD, **_WITH_FN,
}
MEDIA = {"volumeup": 0, "volumedown": 1, "volumemute": 7, "playpause": 16, "nexttrack": 17, "prevtrack": 18}
# fmt: on

FLAGS = {"shift": 0x20000, "ctrl": 0x40000, "alt": 0x80000, "win": 0x100000}
_ON_NUMBER_PAD, _FN = 0x200000, 0x800000
FLAG_WHILE_HELD = {CODES["fn"]: _FN} | {
    CODES[name + side]: flag for name, flag in FLAGS.items() for side in ("left", "right")
}
_FRESH_SECONDS = 3.0


def own_flags(code: int) -> int:
    """What a real keyboard sets with this key. The system's shortcuts, such as Ctrl+Left, need them."""
    on_pad = code in _NUMBER_PAD.values() or code in _ARROWS.values()
    return _ON_NUMBER_PAD * on_pad | _FN * (code in _WITH_FN.values())


def _ask_helper() -> Tables:
    try:
        with contextlib.closing(Helper("pointsay.desktop.macos.layout_reader")) as helper:
            return dict(helper.ask(None, timeout=10))
    except DesktopError as cause:
        raise DesktopError(
            f"Could not read the keyboard layout ({cause}). Choose another input source, then try again."
        ) from cause


class KeyboardLayout:
    """Never guessed: where a US keyboard has A, a French one has Q, and Command+Q quits."""

    def __init__(self, read: Callable[[], Tables] = _ask_helper) -> None:
        self._read, self._lock = read, threading.Lock()
        self._tables: Tables = {}
        self._stale_at = 0.0

    def stroke_of(self, key: str, *, with_command: bool = False) -> Stroke | None:
        if key in CODES:
            return Stroke(CODES[key])
        if len(key) != 1:
            return None
        with self._lock:
            if time.monotonic() >= self._stale_at:
                self._tables = self._read()
                self._stale_at = time.monotonic() + _FRESH_SECONDS
        # Some layouts, such as Dvorak-QWERTY, move their letters while Command is down.
        if with_command and key in self._tables["win"]:
            return Stroke(self._tables["win"][key])
        for modifiers in ("", "shift", "alt", "alt+shift"):
            if key in self._tables[modifiers]:
                return Stroke(self._tables[modifiers][key], frozenset(filter(None, modifiers.split("+"))))
        return None
