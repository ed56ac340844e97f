"""The keys that anyone but Pointsay presses, also while a menu has the keyboard.

Real keyboards are heard as XInput raw events, before the server merges them, so a person's Ctrl counts even
while Pointsay holds Ctrl too. xdotool and VNC servers share one device with Pointsay; they are heard by
their XTEST requests, through RECORD, where Pointsay's own carry a signature. RECORD alone would not do: it
loses data when its reader falls behind.
"""

import contextlib
import select
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

from Xlib import X
from Xlib.ext import record

from pointsay.desktop.x11.connection import Server, packed
from pointsay.desktop.x11.xkb import MAIN_KEYBOARD, SIGNATURE, XTEST_KEYBOARD
from pointsay.errors import DesktopError, Unsupported

_ERROR, _REPLY, _GENERIC_EVENT = 0, 1, 35
_GET_FOCUS, _SELECT_EVENTS, _QUERY_VERSION, _ENABLE_CONTEXT, _FAKE_INPUT = 43, 46, 47, 5, 2
_RAW_PRESS, _RAW_RELEASE = 13, 14
_FAKE_INPUT_BYTES = 36
_START_SECONDS = 15.0


class KeyEvent(NamedTuple):
    keycode: int
    down: bool
    is_real: bool


class EventLine:
    """A connection taken over from Xlib, whose 0.15 cannot read long events. It sends `request` last."""

    def __init__(self, server: Server, request: bytes) -> None:
        server.events()
        self._socket: socket.socket = server.display.display.socket
        self._unread = bytes(server.display.display.data_recv)
        self._socket.settimeout(_START_SECONDS)
        self._socket.sendall(request)
        kinds: set[int] = set()
        while not kinds & {_ERROR, _REPLY}:
            kinds = {message[0] for message in self.read()}
        if _ERROR in kinds:
            raise ConnectionError("refused")

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self) -> list[bytes]:
        if not (fresh := self._socket.recv(1 << 16)):
            raise ConnectionError("closed")
        data, at, messages = self._unread + fresh, 0, []
        while len(data) - at >= 32:
            kind, words = struct.unpack_from("=B3xI", data, at)
            end = at + 32 + (4 * words if kind in (_REPLY, _GENERIC_EVENT) else 0)
            if end > len(data):
                break
            messages.append(data[at:end])
            at = end
        self._unread = data[at:]
        return messages


class KeyEvents:
    """Listens from the moment that it is made. Iterating sleeps between keys, and lasts until `end`."""

    def __init__(self, display: str) -> None:
        self._sockets: list[socket.socket] = []
        try:
            self._lines = [_real_keyboards(self._connect(display))]
            with contextlib.suppress(Unsupported):  # without RECORD, real keyboards are still heard
                self._lines.append(_other_programs(self._connect(display)))
        except (OSError, DesktopError) as cause:
            self._close()
            raise DesktopError(
                "The X server would not report keys, so global keys do not work. Use the window's buttons."
            ) from cause

    def __iter__(self) -> Iterator[KeyEvent]:
        with contextlib.suppress(OSError):
            while True:
                for line in select.select(self._lines, [], [])[0]:
                    for message in line.read():
                        yield from _keys_in(message)
        self._close()

    def end(self) -> None:
        for line in self._sockets:
            with contextlib.suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def _connect(self, display: str) -> Server:
        server = Server(display)
        self._sockets.append(server.display.display.socket)
        return server

    def _close(self) -> None:
        for line in self._sockets:
            line.close()


def _real_keyboards(server: Server) -> EventLine:
    opcode = server.extension("XInputExtension").major_opcode
    server.ask(opcode, _QUERY_VERSION, struct.pack("=HH", 2, 2)).read()  # 2.0 is deaf while a menu is open
    of_all_devices = struct.pack("=IH2xHHI", server.root.id, 1, 0, 1, 1 << _RAW_PRESS | 1 << _RAW_RELEASE)
    return EventLine(server, packed(opcode, _SELECT_EVENTS, of_all_devices) + packed(_GET_FOCUS, 0, b""))


def _other_programs(server: Server) -> EventLine:
    xtest = server.extension("XTEST").major_opcode
    return recording_line(server, ext_requests=(xtest, xtest, _FAKE_INPUT, _FAKE_INPUT))


def recording_line(server: Server, **ranges: tuple[int, ...]) -> EventLine:
    """Its replies hold what RECORD has heard in these ranges of requests or events."""
    nothing = {
        **dict.fromkeys(
            ("core_requests", "core_replies", "delivered_events", "device_events", "errors"), (0, 0)
        ),
        **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
        "client_started": False,
        "client_died": False,
    }
    opcode = server.extension("RECORD").major_opcode
    context = server.display.record_create_context(0, [record.AllClients], [nothing | ranges])
    return EventLine(server, packed(opcode, _ENABLE_CONTEXT, struct.pack("=I", context)))


def _keys_in(message: bytes) -> Iterator[KeyEvent]:
    if message[0] == _GENERIC_EVENT:
        kind, device, keycode = struct.unpack_from("=HH4xI", message, 8)
        if device not in (MAIN_KEYBOARD, XTEST_KEYBOARD) and 8 <= keycode < 256:
            yield KeyEvent(keycode, kind == _RAW_PRESS, is_real=True)
    elif message[0] == _REPLY and message[1] == record.FromClient:
        at = 32
        while len(message) - at >= _FAKE_INPUT_BYTES:
            words, kind, keycode, x, y = struct.unpack_from("=2xHBB18xhh", message, at)
            if kind in (X.KeyPress, X.KeyRelease) and (x, y) != SIGNATURE and keycode >= 8:
                yield KeyEvent(keycode, kind == X.KeyPress, is_real=False)
            at += max(4 * words, _FAKE_INPUT_BYTES)
