"""X11's numbers for CLA keys and for characters."""

import ctypes
import functools
from collections.abc import Callable

from Xlib import XK

_UNICODE = 0x0100_0000
_KEYPAD = 0xFF80
_FIRST_FUNCTION_KEY = 0xFD00

_NAMES = {
    "\t": "Tab",
    "\n": "Return",
    "\r": "Return",
    "apps": "Menu",
    "backspace": "BackSpace",
    "capslock": "Caps_Lock",
    "command": "Super_L",
    "convert": "Henkan",
    "enter": "Return",
    "esc": "Escape",
    "kana": "Hiragana_Katakana",
    "modechange": "Mode_switch",
    "nonconvert": "Muhenkan",
    "numlock": "Num_Lock",
    "pagedown": "Next",
    "pageup": "Prior",
    "printscreen": "Print",
    "prtsc": "Print",
    "scrolllock": "Scroll_Lock",
    "space": "space",
    "yen": "yen",
    **{
        name: f"KP_{name.title()}"
        for name in ("add", "decimal", "divide", "multiply", "separator", "subtract")
    },
    **{f"num{digit}": f"KP_{digit}" for digit in range(10)},
    **{
        key + side: f"{name}_{'R' if side == 'right' else 'L'}"
        for key, name in dict(shift="Shift", ctrl="Control", alt="Alt", option="Alt", win="Super").items()  # noqa: C408
        for side in ("", "left", "right")
    },
}

# From XF86keysym.h and keysymdef.h; Xlib's tables lack some of these.
_NUMBERS = {
    "browserback": 0x1008FF26,
    "browserfavorites": 0x1008FF30,
    "browserforward": 0x1008FF27,
    "browserhome": 0x1008FF18,
    "browserrefresh": 0x1008FF73,
    "browsersearch": 0x1008FF1B,
    "browserstop": 0x1008FF28,
    "hanguel": 0xFF31,
    "hangul": 0xFF31,
    "hanja": 0xFF34,
    "junja": 0xFF38,
    "launchapp1": 0x1008FF33,
    "launchapp2": 0x1008FF1D,
    "launchmail": 0x1008FF19,
    "launchmediaselect": 0x1008FF32,
    "nexttrack": 0x1008FF17,
    "playpause": 0x1008FF14,
    "prevtrack": 0x1008FF16,
    "sleep": 0x1008FF2F,
    "start": 0x1008FF1A,
    "stop": 0x1008FF15,
    "volumedown": 0x1008FF11,
    "volumemute": 0x1008FF12,
    "volumeup": 0x1008FF13,
    "zoom": 0x1008FF8B,
}


def of_key(key: str) -> int:
    """The keysym of a CLA key or a character; 0 for `fn`, which never leaves the keyboard."""
    if key in _NUMBERS:
        return _NUMBERS[key]
    if len(key) == 1 and key not in _NAMES:
        return ord(key) if ord(key) < 0x100 else _UNICODE + ord(key)
    return int(XK.string_to_keysym(_NAMES.get(key, key.title())))


def character(keysym: int) -> str:
    """What a keysym types, or "" if nothing."""
    keysym = canonical(keysym)
    if _KEYPAD <= keysym <= _KEYPAD + ord("9") and keysym - _KEYPAD >= ord("*"):
        return chr(keysym - _KEYPAD)
    is_unicode = _UNICODE < keysym < _UNICODE + 0x110000
    return chr(keysym - _UNICODE) if is_unicode else chr(keysym) if 0x20 <= keysym < 0x100 else ""


@functools.cache
def canonical(keysym: int) -> int:
    """Layouts give Cyrillic, Greek and others numbers older than Unicode. This is the one `of_key` gives."""
    if 0x100 <= keysym < _FIRST_FUNCTION_KEY and (code := _decoder()(keysym)):
        return of_key(chr(code))
    return keysym - _UNICODE if _UNICODE + 0x20 <= keysym < _UNICODE + 0x100 else keysym


@functools.cache
def _decoder() -> Callable[[int], int]:
    try:
        return ctypes.CDLL("libxkbcommon.so.0").xkb_keysym_to_utf32
    except OSError:
        return lambda _: 0  # such letters are then typed like any that the layout lacks
