"""What xa11y does not say on Windows: whether a field hides a password or holds many lines, or a switch is on."""

import ctypes
import sys
from ctypes import c_int32, c_uint16, c_void_p

from pointsay.desktop.win32 import com
from pointsay.desktop.win32.api import WinPoint, load
from pointsay.screen.geometry import Box

_TALLEST_LINE = 48  # at 96 DPI
_PROTECTED, _PRESSED_OR_CHECKED = 0x20000000, 0x18
_INTEGER = 3
_GET_STATE = 14  # its place in IAccessible's table of methods


class _Variant(ctypes.Structure):
    _fields_ = (("kind", c_uint16), ("reserved", c_uint16 * 3), ("value", c_int32), ("rest", c_int32 * 3))


def field_role(box: Box, value: str) -> str:
    """Typing into an "entry" replaces what it holds, so a field that may be a document is not called one."""
    api = load()
    with api.real_pixels():
        if _state_at(WinPoint(*box.centre)) & _PROTECTED:
            return "password text"
        tall = box.height > _TALLEST_LINE * api.user32.GetDpiForSystem() / 96
    return "text" if tall or "\n" in value or "\r" in value else "entry"


def is_switched_on(box: Box) -> bool:
    with load().real_pixels():
        return bool(_state_at(WinPoint(*box.centre)) & _PRESSED_OR_CHECKED)


def _state_at(point: WinPoint) -> int:
    """From Active Accessibility, into which Windows also translates UI Automation."""
    found, child, state = c_void_p(), _Variant(), _Variant()
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitializeEx(None, 0)
        ctypes.windll.oleacc.AccessibleObjectFromPoint(point, ctypes.byref(found), ctypes.byref(child))
    if not found:
        return 0
    com.call(found, _GET_STATE, child, ctypes.pointer(state))
    com.release(found)
    return int(state.value) if state.kind == _INTEGER else 0
