"""Every click and key, through RECORD, for as long as a flow is being recorded."""

import contextlib
import socket
import struct
import threading
import time
from collections.abc import Callable

from Xlib import X
from Xlib.ext import record

from pointsay.desktop.listening import NAMED_KEYS, DeadKeys, key_input
from pointsay.desktop.protocols import UserInput
from pointsay.desktop.x11 import keysyms
from pointsay.desktop.x11.connection import Server, X11Connection
from pointsay.desktop.x11.key_events import recording_line
from pointsay.desktop.x11.xkb import MAIN_KEYBOARD, Xkb
from pointsay.errors import DesktopError
from pointsay.screen.geometry import DesktopPoint

_BUTTONS = {1: "left", 2: "middle", 3: "right"}
_WHEEL = range(4, 8)
_HELD = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "win": X.Mod4Mask}
_KEYPAD_ENTER, _BACKWARD_TAB, _COMPOSE = 0xFF8D, 0xFE20, 0xFF20
_KEYS = {keysyms.of_key(name): name for name in NAMED_KEYS} | {_KEYPAD_ENTER: "enter", _BACKWARD_TAB: "tab"}
# Dead keys follow each other from grave to ogonek.
_ACCENTS = dict(
    enumerate("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", 0xFE50)
)


def listen(connection: X11Connection, heard: Callable[[UserInput], None]) -> Callable[[], None]:
    server = Server(connection.name)
    line: socket.socket = server.display.display.socket
    try:
        events = recording_line(server, device_events=(X.KeyPress, X.MotionNotify))
    except OSError as cause:
        line.close()
        raise DesktopError(
            "The X server would not report clicks and keys, so nothing can be recorded."
        ) from cause
    line.settimeout(None)

    def run() -> None:
        reader = _EventReader(connection)
        with contextlib.closing(line), contextlib.suppress(OSError, DesktopError):
            while True:
                for reply in events.read():
                    for at in range(32, len(reply), 32) if reply[1] == record.FromServer else ():
                        if event := reader.read(reply[at : at + 32]):
                            heard(event)

    def end() -> None:
        with contextlib.suppress(OSError):
            line.shutdown(socket.SHUT_RD)  # what has come already is still read
        thread.join()

    thread = threading.Thread(target=run, name="pointsay-recording", daemon=True)
    thread.start()
    return end


class _EventReader:
    def __init__(self, connection: X11Connection) -> None:
        self._connection = connection
        self._dead_keys = DeadKeys()
        self._lead = float("inf")  # of our clock over the server's
        with connection.use() as server:
            pointer = server.root.query_pointer()
        self._pointer = DesktopPoint(pointer.root_x, pointer.root_y)

    def read(self, event: bytes) -> UserInput | None:
        kind, detail, stamp, x, y, state = struct.unpack_from("=BB2xI12xhh4xH", event)
        # An event may be read late, and must still sort before the pictures of what it did.
        self._lead = min(self._lead, time.time() - stamp / 1000)
        when, held = stamp / 1000 + self._lead, tuple(name for name, mask in _HELD.items() if state & mask)
        if kind == X.MotionNotify:
            self._pointer = DesktopPoint(x, y)
        elif kind in (X.ButtonPress, X.ButtonRelease) and detail in _BUTTONS:
            return UserInput(
                "down" if kind == X.ButtonPress else "up", when, self._pointer, _BUTTONS[detail], held
            )
        elif kind == X.ButtonPress and detail in _WHEEL:
            return UserInput("wheel", when, self._pointer, "")
        elif kind == X.KeyPress and (name := self._name(detail, state)) is not None:
            return key_input(when, self._pointer, name, held)
        return None

    def _name(self, keycode: int, state: int) -> str | None:
        with self._connection.use() as server:
            keymap = Xkb(server).keymap(MAIN_KEYBOARD)
        keysym = keymap.keysym(keycode, state & 0xFF & ~X.ControlMask, state >> 13 & 3)
        if keysym in _ACCENTS:
            self._dead_keys.press(_ACCENTS[keysym])
        elif letter := keysyms.character(keysym):
            return self._dead_keys.letter(letter)
        return "" if keysym == _COMPOSE else _KEYS.get(keysym)
