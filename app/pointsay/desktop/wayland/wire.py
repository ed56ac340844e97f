"""A small client of the Wayland protocol: enough to read the keyboard's layout and to hold the clipboard."""

import collections
import contextlib
import os
import socket
import struct
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pointsay.errors import DesktopError, Unsupported

if sys.platform == "win32":  # only the type checker comes here
    AF_UNIX: Any
    recv_fds: Any
    send_fds: Any
else:
    from socket import AF_UNIX, recv_fds, send_fds

Events = Mapping[int, tuple[str, Callable[..., object]]]
"""By opcode, an event's arguments (u or i for a number, s for text, h for a descriptor) and its handler."""

_DISPLAY = 1
_REPLY_SECONDS = 10.0


class New:
    """Stands among a request's arguments for the object that it makes."""

    def __init__(self, events: Events | None = None) -> None:
        self.events = events or {}


class Wire:
    """Handlers run on the connection's thread, where they may send but not wait."""

    def __init__(self) -> None:
        name = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
        self._socket = socket.socket(AF_UNIX)
        try:
            self._socket.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/")) / name))
        except OSError as error:
            self._socket.close()
            raise DesktopError(
                f"The Wayland display {name} cannot be reached, so the keyboard's layout is unknown. "
                "Pass WAYLAND_DISPLAY and XDG_RUNTIME_DIR to Pointsay."
            ) from error
        self._fault: str | None = None
        self._news = threading.Condition()
        self._sending = threading.Lock()
        self._last_id = _DISPLAY
        self._globals: dict[str, list[tuple[int, int]]] = {}
        self._descriptors: collections.deque[int] = collections.deque()
        self._objects: dict[int, Events] = {_DISPLAY: {0: ("uus", self._on_error), 1: ("u", self.forget)}}
        self._thread = threading.Thread(target=self._read, name="pointsay-wayland", daemon=True)
        self._thread.start()
        self._registry = self.send(_DISPLAY, 1, New({0: ("usu", self._on_global)}))
        self.settle()

    def bind(self, interface: str, version: int, events: Events | None = None) -> int:
        if interface not in self._globals:
            raise Unsupported(f"This Wayland desktop lacks {interface}, so Pointsay cannot type on it.")
        name, newest = self._globals[interface][0]
        return self.send(self._registry, 0, name, interface, min(version, newest), New(events))

    def bind_each(self, interface: str, version: int) -> list[int]:
        return [
            self.send(self._registry, 0, name, interface, min(version, newest), New())
            for name, newest in list(self._globals.get(interface, ()))
        ]

    def send(
        self, target: int, opcode: int, *arguments: int | str | New, descriptors: Sequence[int] = ()
    ) -> int:
        """Make a request. Returns the id of its `New` argument."""
        with self._sending:  # ids have to reach the compositor in order
            body = b""
            for argument in arguments:
                if isinstance(argument, New):
                    self._last_id += 1
                    self._objects[self._last_id] = argument.events
                    argument = self._last_id
                body += _packed(argument)
            header = struct.pack("II", target, (8 + len(body)) << 16 | opcode)
            try:
                send_fds(self._socket, [header + body], descriptors)
            except OSError as error:
                raise self._lost() from error
            return self._last_id

    def adopt(self, made_by_compositor: int, events: Events) -> None:
        self._objects[made_by_compositor] = events

    def forget(self, target: int) -> None:
        self._objects.pop(target, None)

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        """Whether handlers made `condition` true in time."""
        with self._news:
            self._news.wait_for(lambda: self._fault or condition(), seconds)
            if self._fault:
                raise self._lost()
            return bool(condition())

    def settle(self) -> None:
        """Wait until everything sent so far has had its effect."""
        done: list[int] = []
        self.send(_DISPLAY, 0, New({0: ("u", done.append)}))
        if not self.wait(lambda: done, _REPLY_SECONDS):
            raise self._lost()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._socket.close()

    def _lost(self) -> DesktopError:
        return DesktopError(
            f"The Wayland display was lost ({self._fault or 'no answer'}). Start Pointsay again."
        )

    def _on_global(self, name: int, interface: str, version: int) -> None:
        self._globals.setdefault(interface, []).append((name, version))

    def _on_error(self, target: int, code: int, message: str) -> None:
        self._fault = message

    def _read(self) -> None:
        unread = b""
        with contextlib.suppress(OSError, DesktopError):
            while True:
                data, descriptors, _, _ = recv_fds(self._socket, 2**16, 32)
                if not data:
                    break
                self._descriptors.extend(descriptors)
                with self._news:
                    unread = self._dispatch(unread + data)
                    self._news.notify_all()
        with self._news:
            self._fault = self._fault or "it closed"
            self._news.notify_all()

    def _dispatch(self, data: bytes) -> bytes:
        """Handle the whole events in `data`, and return the rest."""
        while len(data) >= 8:
            target, word = struct.unpack_from("II", data)
            size, opcode = word >> 16, word & 0xFFFF
            if size > len(data):
                break
            if event := self._objects.get(target, {}).get(opcode):
                event[1](*self._unpacked(event[0], data[8:size]))
            data = data[size:]
        return data

    def _unpacked(self, kinds: str, body: bytes) -> list[int | str]:
        values: list[int | str] = []
        for kind in kinds:
            if kind == "h":
                values.append(self._descriptors.popleft())
                continue
            (number,), body = struct.unpack_from("i" if kind == "i" else "I", body), body[4:]
            if kind == "s":
                values.append(body[: max(number - 1, 0)].decode(errors="surrogateescape"))
                body = body[number + -number % 4 :]
            else:
                values.append(number)
        return values


def _packed(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return struct.pack("I", argument)
    text = argument.encode(errors="surrogateescape") + b"\0"
    return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)
