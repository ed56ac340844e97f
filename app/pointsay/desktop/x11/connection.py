"""A connection to the X server that any thread may use, on either package that provides `Xlib`.

pip brings python3-xlib 0.15 with pyautogui, and installers bundle python-xlib 0.33. The first lacks XKB and
DAMAGE and guesses whether bytes are text, so those requests are packed here and Xlib only carries them.
"""

import contextlib
import struct
import threading
from collections.abc import Iterator
from typing import Any

from Xlib import error
from Xlib.display import Display
from Xlib.protocol import rq
from Xlib.support import connect, lock

from pointsay.desktop.x11 import authority
from pointsay.errors import DesktopError, NoDisplay, PointsayError, Unsupported

connect.get_auth = authority.credentials

_GET_PROPERTY = 20
_MAX_PROPERTY_WORDS = 4096
_OPENING = threading.Lock()  # Xlib changes its own classes while it opens a display


def packed(major: int, minor: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 4)
    return struct.pack("=BBH", major, minor, 1 + len(body) // 4) + body


class PendingReply(rq.ReplyRequest):  # type: ignore[misc]
    """The answer to a request that is on its way. Ask many, then read them: that is one round trip."""

    _reply = None  # Xlib looks for the name

    def __init__(self, display: Any, request: bytes) -> None:
        self._display, self._binary = display, request
        self._serial = self._error = None
        self._data: dict[str, Any] | None = None
        self._response_lock = lock.allocate_lock()
        display.send_request(self, True)

    def _parse_response(self, data: bytes) -> None:
        self._data = {"raw": bytes(data), "sequence_number": self._serial}

    def read(self) -> bytes:
        """The whole reply, or nothing if it was refused: any window may close while we ask about it."""
        with contextlib.suppress(error.XError):
            self.reply()
        return bytes(self._data["raw"]) if self._data else b""

    def value(self) -> bytes:
        """The content of the property that was asked for; empty if there is none."""
        reply = self.read()
        return reply[32 : 32 + struct.unpack_from("=I", reply, 16)[0] * reply[1] // 8] if reply else b""

    def numbers(self) -> list[int]:
        value = self.value()
        return list(struct.unpack_from(f"={len(value) // 4}I", value))


class _Command(rq.Request):  # type: ignore[misc]
    def __init__(self, display: Any, request: bytes) -> None:
        self._binary, self._errorhandler, self._serial = request, None, None
        display.send_request(self, False)


class Server:
    """An open connection. Only the thread inside `X11Connection.use` may touch it."""

    def __init__(self, name: str) -> None:
        try:
            with _OPENING:
                self.display = Display(name)
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
            raise NoDisplay(
                f"Could not connect to the display {name[:80]!r}. Check DISPLAY and XAUTHORITY, "
                "and run Pointsay as the user who is logged in to that desktop."
            ) from cause
        # python-xlib 0.33 files RandR's errors under the numbers of the core ones.
        self.display.display.error_classes = dict(error.xerror_class)
        # Errors without a reply are about windows that have just closed. Xlib would print them.
        self.display.set_error_handler(lambda *_: None)
        self.root = self.display.screen().root
        self._extensions: dict[str, Any] = {}

    def extension(self, name: str) -> Any:
        """An extension's `major_opcode` and `first_event`."""
        if name not in self._extensions:
            self._extensions[name] = self.display.query_extension(name)
        if self._extensions[name] is None:
            raise Unsupported(f"This X server lacks the {name} extension. Start it with `+extension {name}`.")
        return self._extensions[name]

    def ask(self, major: int, minor: int, body: bytes) -> PendingReply:
        return PendingReply(self.display.display, packed(major, minor, body))

    def tell(self, major: int, minor: int, body: bytes) -> None:
        _Command(self.display.display, packed(major, minor, body))

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, window: int) -> Any:
        return self.display.create_resource_object("window", window)

    def property(self, window: int, name: str) -> PendingReply:
        body = struct.pack("=5I", window, self.atom(name), 0, 0, _MAX_PROPERTY_WORDS)
        return self.ask(_GET_PROPERTY, 0, body)

    def events(self) -> list[bytes]:
        """Wait for the server to carry out everything sent, and take the events that have come."""
        self.display.sync()
        queue = self.display.display.event_queue
        events = [bytes(event._binary) for event in queue]
        queue.clear()
        return events


class X11Connection:
    """Opens on first use, and again after a fault."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.RLock()
        self._server: Server | None = None

    @contextlib.contextmanager
    def use(self) -> Iterator[Server]:
        with self._lock:
            server = self._server = self._server or Server(self.name)
            try:
                yield server
            except PointsayError:
                raise
            except error.XError as cause:
                raise DesktopError(f"The X server refused a request ({type(cause).__name__}).") from cause
            except BaseException as cause:
                # Xlib hangs on the next call after one was cut short, by Ctrl+C for one.
                self.close()
                if _is_hang_up(cause):
                    raise NoDisplay(f"The display {self.name} has closed. Start Pointsay again.") from cause
                raise

    def close(self) -> None:
        with self._lock:
            if self._server:
                self._server.display.display.socket.close()
            self._server = None


def _is_hang_up(cause: BaseException) -> bool:
    # python3-xlib 0.15 raises TypeError while it reports a broken pipe.
    broken_pipe = isinstance(cause, TypeError) and isinstance(cause.__context__, OSError)
    return broken_pipe or isinstance(cause, error.ConnectionClosedError | OSError)
