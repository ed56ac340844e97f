"""Waiting until the program with the keyboard has read the keys that were sent to it.

A program looks a key up when it reads it, not when it was pressed. A borrowed key must therefore keep its
meaning until then, and Stop only means something if we never run far ahead.
"""

import itertools
import struct
import threading
import time
from collections.abc import Iterable

import psutil
from Xlib import X
from Xlib.protocol.event import ClientMessage, MappingNotify

from pointsay.desktop.x11.connection import Server, X11Connection
from pointsay.desktop.x11.windows import focus_line

_POLL_SECONDS = 0.002
_QUIET_SECONDS = 0.06
_AT_WORK = (psutil.STATUS_RUNNING, psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP)
_tokens = itertools.count(1)


def catch_up(connection: X11Connection, patience: float, stop: threading.Event | None = None) -> bool:
    """False if the program is still behind after `patience` seconds, or when `stop` is set."""
    deadline = time.monotonic() + patience
    with connection.use() as server:
        line = focus_line(server)
        token = _ping(server, line)
        pids = [pid for window in line for pid in server.property(window, "_NET_WM_PID").numbers()]
    quiet_since = time.monotonic()
    try:
        while (now := time.monotonic()) < deadline and not (stop and stop.is_set()):
            with connection.use() as server:
                if any(_is_answer(server, event, token) for event in server.events()):
                    return True
                if token and focus_line(server) != line:
                    token = None  # the keys closed the window, which may never answer now
            # xterm and other plain X programs take no pings: wait until the process has gone to sleep.
            if token or any(map(_is_at_work, pids)):
                quiet_since = now
            elif now - quiet_since >= _QUIET_SECONDS:
                return True
            time.sleep(_POLL_SECONDS)
        return False
    finally:
        with connection.use() as server:
            server.root.change_attributes(event_mask=X.NoEventMask)
            server.events()


def announce_layout(server: Server, windows: Iterable[int]) -> None:
    """Chromium does not ask for XKB's news of changed keys, but it heeds this older notice."""
    limits = server.display.display.info
    count = limits.max_keycode - limits.min_keycode + 1
    for window in windows:
        notice = MappingNotify(request=X.MappingKeyboard, first_keycode=limits.min_keycode, count=count)
        server.window(window).send_event(notice)


def takes_pings(server: Server, window: int) -> bool:
    return server.atom("_NET_WM_PING") in server.property(window, "WM_PROTOCOLS").numbers()


def _ping(server: Server, line: list[int]) -> tuple[int, int] | None:
    """A ping queues behind the keys, so its answer shows that they were read."""
    ping = server.atom("_NET_WM_PING")
    for window in line:
        if takes_pings(server, window):
            token = next(_tokens)
            # Qt answers under the first mask, and the others under the second.
            server.root.change_attributes(event_mask=X.StructureNotifyMask | X.SubstructureNotifyMask)
            data = (32, [ping, token, window, 0, 0])
            server.window(window).send_event(
                ClientMessage(window=window, client_type=server.atom("WM_PROTOCOLS"), data=data)
            )
            return token, window
    return None


def _is_answer(server: Server, event: bytes, token: tuple[int, int] | None) -> bool:
    if token is None or event[0] & 0x7F != X.ClientMessage:
        return False
    return struct.unpack_from("=3I", event, 12) == (server.atom("_NET_WM_PING"), *token)


def _is_at_work(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() in _AT_WORK
    except psutil.Error:
        return False
