"""The little of COM that the backend needs."""

import ctypes
import uuid
from typing import Any

_RELEASE = 2


def call(interface: ctypes.c_void_p, place: int, *arguments: Any) -> int:
    """Call the method at `place` in an interface's table. Each argument is a ctypes value or a pointer."""
    methods = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
    method = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, *map(type, arguments))(methods[place])
    return int(method(interface, *arguments))


def release(interface: ctypes.c_void_p) -> None:
    if interface:
        call(interface, _RELEASE)


def guid(text: str) -> Any:
    return ctypes.pointer(ctypes.create_string_buffer(uuid.UUID(text).bytes_le, 16))
