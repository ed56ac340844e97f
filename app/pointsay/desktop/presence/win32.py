"""From the last input's tick count, and the state of the Remote Desktop Services session that every user has."""

import ctypes
import sys
from typing import Any

from pointsay.errors import Unsupported

_THIS_SESSION = -1
_SESSION_INFO_EX = 25
_STATE, _FLAGS = 3, 4  # in 32-bit words of WTSINFOEXW, whose union is aligned to 8 bytes
_ACTIVE = 0
_LOCKED, _UNLOCKED = 0, 1


def libraries() -> Any:
    if sys.platform == "win32":
        return ctypes.LibraryLoader(ctypes.WinDLL)
    raise Unsupported("This is not Windows.")


def idle_seconds(dlls: Any) -> float | None:
    last_input = (ctypes.c_uint32 * 2)(8, 0)  # LASTINPUTINFO: its size, and a tick count
    if not dlls.user32.GetLastInputInfo(last_input):
        return None
    # The count wraps after 49 days, and the input's may be a little ahead of it.
    return max(ctypes.c_int32(dlls.kernel32.GetTickCount() - last_input[1]).value, 0) / 1000


def is_locked(dlls: Any) -> bool | None:
    """A session that is disconnected, or that another user has switched away from, has no screen either."""
    info, size = ctypes.POINTER(ctypes.c_int32)(), ctypes.c_uint32()
    answers = (ctypes.pointer(info), ctypes.pointer(size))
    if not dlls.wtsapi32.WTSQuerySessionInformationW(None, _THIS_SESSION, _SESSION_INFO_EX, *answers):
        return None
    try:
        return info[_STATE] != _ACTIVE or {_LOCKED: True, _UNLOCKED: False}.get(info[_FLAGS])
    finally:
        dlls.wtsapi32.WTSFreeMemory(info)
