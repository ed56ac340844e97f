"""Which keys give which characters under the compositor's layouts, worked out by libxkbcommon."""

import ctypes
import functools
import weakref
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from typing import NamedTuple

from pointsay.errors import Unsupported

KeyCodes = tuple[int, ...]
"""The evdev codes to press in order: modifiers, then the key."""

CAPS_LOCK = 2  # as a mask of locked modifiers

_EVDEV = 8  # XKB's numbers for keys are this much higher
_ALL_KEYS = range(1, 248)
_TYPING_KEYS = (*range(2, 14), *range(15, 55), 57, 86, 89, 124)  # no keypad, which depends on Num Lock
_SHIFT, _ALT_GR = 0xFFE1, 0xFE03
_KEYPAD = range(0xFF80, 0xFFBE)
_FUNCTIONS = {
    "xkb_context_new": (c_void_p, c_int),
    "xkb_keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "xkb_keymap_num_layouts": (c_uint32, c_void_p),
    "xkb_keymap_unref": (None, c_void_p),
    "xkb_context_unref": (None, c_void_p),
    "xkb_keysym_get_name": (c_int, c_uint32, c_char_p, ctypes.c_size_t),
    "xkb_state_new": (c_void_p, c_void_p),
    "xkb_state_unref": (None, c_void_p),
    "xkb_state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
    "xkb_state_update_key": (c_int, c_void_p, c_uint32, c_int),
    "xkb_state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
    "xkb_state_key_get_utf32": (c_uint32, c_void_p, c_uint32),
}


class LayoutState(NamedTuple):
    """The layout in use, counted from 0, and the modifiers that are locked."""

    group: int
    locked: int = 0


@functools.cache
def library() -> ctypes.CDLL:
    try:
        xkb = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise Unsupported("Pointsay needs libxkbcommon to type. Install it, then try again.") from error
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(xkb, name)
        function.restype, function.argtypes = result, arguments
    return xkb


def name_of(keysym: int) -> str:
    name = ctypes.create_string_buffer(64)
    library().xkb_keysym_get_name(keysym, name, len(name))
    return name.value.decode()


class Keymap:
    def __init__(self, text: bytes) -> None:
        xkb = library()
        context = xkb.xkb_context_new(1)  # a compositor's keymap includes no files
        self._keymap = xkb.xkb_keymap_new_from_string(context, text, 1, 0)
        xkb.xkb_context_unref(context)
        if not self._keymap:
            raise Unsupported("The desktop's keyboard layout cannot be read. Switch to another one.")
        weakref.finalize(self, xkb.xkb_keymap_unref, self._keymap)
        self.groups = range(xkb.xkb_keymap_num_layouts(self._keymap))
        self._characters: dict[LayoutState, dict[str, KeyCodes]] = {}

    def characters(self, state: LayoutState) -> dict[str, KeyCodes]:
        """The simplest stroke for each character that one stroke can type."""
        if state not in self._characters:
            shift, alt_gr = (self._plain_key(keysym, state) for keysym in (_SHIFT, _ALT_GR))
            strokes: dict[str, KeyCodes] = {}
            for held in ((), shift, alt_gr, shift + alt_gr):
                for key, code in self._yields("utf32", state, held).items():
                    if code and key in _TYPING_KEYS:
                        strokes.setdefault("\n" if code == 13 else chr(code), (*held, key))
            self._characters[state] = strokes
        return self._characters[state]

    def named_key(self, keysym: int) -> KeyCodes:
        """The key for Enter, Ctrl and the like, wherever the person has put it; empty if there is none."""
        found = self._plain_key(keysym, LayoutState(0))
        if not found and keysym in _KEYPAD:
            found = self._plain_key(keysym, LayoutState(0, 0x10))  # its digits come with Num Lock
        return found

    def _plain_key(self, keysym: int, state: LayoutState) -> KeyCodes:
        return next(
            ((key,) for key, each in self._yields("one_sym", state, ()).items() if each == keysym), ()
        )

    def _yields(self, what: str, state: LayoutState, held: KeyCodes) -> dict[int, int]:
        xkb = library()
        keyboard = xkb.xkb_state_new(self._keymap)
        xkb.xkb_state_update_mask(keyboard, 0, 0, state.locked, 0, 0, state.group)
        for key in held:
            xkb.xkb_state_update_key(keyboard, key + _EVDEV, 1)
        read = getattr(xkb, f"xkb_state_key_get_{what}")
        yields = {key: read(keyboard, key + _EVDEV) for key in _ALL_KEYS}
        xkb.xkb_state_unref(keyboard)
        return yields
