"""The Win32 functions and structures that the backend uses."""

import contextlib
import ctypes
import functools
import sys
from collections.abc import Callable, Iterator
from ctypes import c_int, c_int32, c_size_t, c_ssize_t, c_uint16, c_uint32, c_void_p, c_wchar, c_wchar_p
from dataclasses import dataclass
from typing import Any

from pointsay.errors import Unsupported

PER_MONITOR_AWARE_V2 = -4

_HANDLE = _POINTER = c_void_p


class WinPoint(ctypes.Structure):
    _fields_ = (("x", c_int32), ("y", c_int32))


class Rect(ctypes.Structure):
    _fields_ = (("left", c_int32), ("top", c_int32), ("right", c_int32), ("bottom", c_int32))


class MouseEvent(ctypes.Structure):
    _fields_ = (
        ("dx", c_int32), ("dy", c_int32), ("data", c_int32), ("flags", c_uint32), ("time", c_uint32),
        ("extra", c_size_t),
    )  # fmt: skip


class KeyInput(ctypes.Structure):
    _fields_ = (
        ("code", c_uint16), ("scan", c_uint16), ("flags", c_uint32), ("time", c_uint32), ("extra", c_size_t),
    )  # fmt: skip


class _EitherEvent(ctypes.Union):
    _fields_ = (("mouse", MouseEvent), ("key", KeyInput))


class Event(ctypes.Structure):
    """INPUT. `kind` is 0 for the mouse and 1 for the keyboard."""

    _anonymous_ = ("either",)
    _fields_ = (("kind", c_uint32), ("either", _EitherEvent))


class Message(ctypes.Structure):
    _fields_ = (
        ("window", _HANDLE), ("kind", c_uint32), ("wparam", c_size_t), ("lparam", c_ssize_t),
        ("time", c_uint32), ("point", WinPoint), ("private", c_uint32),
    )  # fmt: skip


class RawDevice(ctypes.Structure):
    _fields_ = (("page", c_uint16), ("usage", c_uint16), ("flags", c_uint32), ("window", _HANDLE))


class RawKey(ctypes.Structure):
    """RAWINPUT, with the keyboard's member of its union."""

    _fields_ = (
        ("kind", c_uint32), ("size", c_uint32), ("device", _HANDLE), ("wparam", c_size_t),
        ("scan", c_uint16), ("flags", c_uint16), ("reserved", c_uint16), ("code", c_uint16),
        ("message", c_uint32), ("extra", c_uint32), ("rest", c_uint32 * 2),
    )  # fmt: skip


class HookedKey(ctypes.Structure):
    """KBDLLHOOKSTRUCT."""

    _fields_ = (
        ("code", c_uint32), ("scan", c_uint32), ("flags", c_uint32), ("time", c_uint32), ("extra", c_size_t),
    )  # fmt: skip


class HookedMouse(ctypes.Structure):
    """MSLLHOOKSTRUCT."""

    _fields_ = (
        ("point", WinPoint), ("data", c_uint32), ("flags", c_uint32), ("time", c_uint32), ("extra", c_size_t),
    )  # fmt: skip


# 64-bit Windows, which is all that Qt 6 runs on, has one calling convention.
WindowVisitor = ctypes.CFUNCTYPE(c_int, _HANDLE, c_ssize_t)
Hook = ctypes.CFUNCTYPE(c_ssize_t, c_int, c_size_t, c_ssize_t)

# The result, then the arguments. Undeclared, ctypes would cut handles to 32 bits.
_USER32: dict[str, tuple[Any, ...]] = {
    "CallNextHookEx": (c_ssize_t, _HANDLE, c_int, c_size_t, c_ssize_t),
    "CreateWindowExW": (_HANDLE, c_uint32, c_wchar_p, c_wchar_p, c_uint32, *[c_int] * 4, *[_HANDLE] * 4),
    "DestroyWindow": (c_int, _HANDLE),
    "DispatchMessageW": (c_ssize_t, _POINTER),
    "EnumWindows": (c_int, WindowVisitor, c_ssize_t),
    "FindWindowExW": (_HANDLE, _HANDLE, _HANDLE, c_wchar_p, c_wchar_p),
    "GetAncestor": (_HANDLE, _HANDLE, c_uint32),
    "GetAsyncKeyState": (c_uint16, c_int),
    "GetClassNameW": (c_int, _HANDLE, _POINTER, c_int),
    "GetCursorPos": (c_int, _POINTER),
    "GetDpiForSystem": (c_uint32,),
    "GetForegroundWindow": (_HANDLE,),
    "GetKeyState": (c_uint16, c_int),
    "GetKeyboardLayout": (_HANDLE, c_uint32),
    "GetMessageW": (c_int, _POINTER, _HANDLE, c_uint32, c_uint32),
    "GetPropW": (c_size_t, _HANDLE, c_wchar_p),
    "GetRawInputData": (c_int, _HANDLE, c_uint32, _POINTER, _POINTER, c_uint32),
    "GetSystemMetrics": (c_int, c_int),
    "GetWindowDisplayAffinity": (c_int, _HANDLE, _POINTER),
    "GetWindowLongW": (c_uint32, _HANDLE, c_int),
    "GetWindowRect": (c_int, _HANDLE, _POINTER),
    "GetWindowThreadProcessId": (c_uint32, _HANDLE, _POINTER),
    "InternalGetWindowText": (c_int, _HANDLE, _POINTER, c_int),
    "IsIconic": (c_int, _HANDLE),
    "IsWindow": (c_int, _HANDLE),
    "IsWindowEnabled": (c_int, _HANDLE),
    "IsWindowVisible": (c_int, _HANDLE),
    "KillTimer": (c_int, _HANDLE, c_size_t),
    "MapVirtualKeyExW": (c_uint32, c_uint32, c_uint32, _HANDLE),
    "PeekMessageW": (c_int, _POINTER, _HANDLE, c_uint32, c_uint32, c_uint32),
    "PostMessageW": (c_int, _HANDLE, c_uint32, c_size_t, c_ssize_t),
    "PostThreadMessageW": (c_int, c_uint32, c_uint32, c_size_t, c_ssize_t),
    "RegisterHotKey": (c_int, _HANDLE, c_int, c_uint32, c_uint32),
    "RegisterRawInputDevices": (c_int, _POINTER, c_uint32, c_uint32),
    "RegisterWindowMessageW": (c_uint32, c_wchar_p),
    "RemovePropW": (_HANDLE, _HANDLE, c_wchar_p),
    "SendInput": (c_uint32, c_uint32, _POINTER, c_int),
    "SetCursorPos": (c_int, c_int, c_int),
    "SetForegroundWindow": (c_int, _HANDLE),
    "SetProcessDpiAwarenessContext": (c_int, _HANDLE),
    "SetPropW": (c_int, _HANDLE, c_wchar_p, _HANDLE),
    "SetThreadDpiAwarenessContext": (_HANDLE, _HANDLE),
    "SetTimer": (c_size_t, _HANDLE, c_size_t, c_uint32, _POINTER),
    "SetWindowDisplayAffinity": (c_int, _HANDLE, c_uint32),
    "SetWindowPos": (c_int, _HANDLE, _HANDLE, *[c_int] * 4, c_uint32),
    "SetWindowsHookExW": (_HANDLE, c_int, Hook, _HANDLE, c_uint32),
    "ShowWindowAsync": (c_int, _HANDLE, c_int),
    "ToUnicodeEx": (c_int, c_uint32, c_uint32, _POINTER, _POINTER, c_int, c_uint32, _HANDLE),
    "UnhookWindowsHookEx": (c_int, _HANDLE),
    "UnregisterHotKey": (c_int, _HANDLE, c_int),
    "VkKeyScanExW": (c_uint16, c_wchar, _HANDLE),
    "WindowFromPoint": (_HANDLE, WinPoint),
}
_DWMAPI: dict[str, tuple[Any, ...]] = {
    "DwmGetWindowAttribute": (c_int32, _HANDLE, c_uint32, _POINTER, c_uint32),
    "DwmSetWindowAttribute": (c_int32, _HANDLE, c_uint32, _POINTER, c_uint32),
}


@dataclass(frozen=True)
class Api:
    user32: Any
    dwmapi: Any
    last_error: Callable[[], int]

    @contextlib.contextmanager
    def real_pixels(self) -> Iterator[None]:
        """Windows rescales coordinates for a process that chose another DPI mode, as importing pyautogui
        does. One thread can still ask for the truth.
        """
        before = self.user32.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2)
        try:
            yield
        finally:
            if before:
                self.user32.SetThreadDpiAwarenessContext(before)


@functools.cache
def load() -> Api:
    """Also makes the process aware of each monitor's DPI, unless it has chosen a mode already."""
    if sys.platform == "win32":
        try:
            user32 = _declared(ctypes.WinDLL("user32", use_last_error=True), _USER32)
        except AttributeError as cause:
            raise Unsupported("Pointsay needs Windows 10 or later. Update Windows.") from cause
        user32.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2)
        return Api(user32, _declared(ctypes.WinDLL("dwmapi"), _DWMAPI), ctypes.get_last_error)
    raise Unsupported("This is not Windows.")


def _declared(library: ctypes.CDLL, signatures: dict[str, tuple[Any, ...]]) -> ctypes.CDLL:
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
