"""From the X server or the compositor, and from the screen savers of GNOME, KDE and their kin on the session bus."""

import asyncio
import contextlib
import functools
import os
import struct
from typing import Any

from dbus_fast import Message, MessageFlag, MessageType
from dbus_fast.aio import MessageBus

from pointsay.desktop import is_wayland
from pointsay.desktop.atspi.bus import BUS_FAULTS
from pointsay.desktop.wayland.idleness import IdleWatch
from pointsay.desktop.wayland.wire import Wire
from pointsay.desktop.x11.connection import X11Connection
from pointsay.errors import DesktopError

_SAVERS = tuple(f"org.{maker}.ScreenSaver" for maker in ("gnome", "freedesktop", "cinnamon", "mate", "xfce"))
_IDLE_MONITOR = "org.gnome.Mutter.IdleMonitor"
_BUS_SECONDS = 5.0
_QUERY_INFO, _GRAB_KEYBOARD, _UNGRAB_KEYBOARD = 1, 31, 32
_ASYNCHRONOUS = 1


async def idle_seconds() -> float | None:
    # XWayland hears only the input that goes to its own programs.
    if is_wayland():
        milliseconds = await _asked(_IDLE_MONITOR, "GetIdletime", "/Core")
        if milliseconds is None:
            return await asyncio.to_thread(_compositor_idle_seconds)
    else:
        milliseconds = await asyncio.to_thread(_x11_idle_milliseconds)
    return None if milliseconds is None else milliseconds / 1000


async def is_locked() -> bool | None:
    answers = [await _asked(saver, "GetActive") for saver in _SAVERS]
    # GNOME's saver is only a go-between, which runs once some program has started it.
    answers.append(await _asked("org.gnome.ScreenSaver", "GetActive", owner="org.gnome.Shell.ScreenShield"))
    if not (any(answers) or is_wayland()):
        answers.append(await asyncio.to_thread(_is_keyboard_grabbed))
    return None if all(each is None for each in answers) else any(answers)


async def _asked(name: str, member: str, subpath: str = "", *, owner: str = "") -> Any:
    """None if nothing answers to that name. Nothing is started for the question."""
    path = f"/{name.replace('.', '/')}{subpath}"
    call = Message(owner or name, path, name, member, flags=MessageFlag.NO_AUTOSTART)
    with contextlib.suppress(*BUS_FAULTS):
        async with asyncio.timeout(_BUS_SECONDS):
            bus = await MessageBus().connect()
            try:
                reply = await bus.call(call)
            finally:
                bus.disconnect()
        if reply.message_type is MessageType.METHOD_RETURN and reply.body:
            return reply.body[0]
    return None


def _compositor_idle_seconds() -> float | None:
    try:
        return _idle_watch().seconds()
    except DesktopError:
        _idle_watch.cache_clear()
        return None


@functools.cache
def _idle_watch() -> IdleWatch:
    with contextlib.ExitStack() as stack:
        watch = IdleWatch(stack.enter_context(contextlib.closing(Wire())))
        stack.pop_all()
    return watch


def _x11_idle_milliseconds() -> int | None:
    connection = X11Connection(os.environ.get("DISPLAY", ""))
    with contextlib.suppress(DesktopError), contextlib.closing(connection), connection.use() as server:
        opcode = server.extension("MIT-SCREEN-SAVER").major_opcode
        if reply := server.ask(opcode, _QUERY_INFO, struct.pack("=I", server.root.id)).read():
            return int(struct.unpack_from("=I", reply, 16)[0])
    return None


def _is_keyboard_grabbed() -> bool | None:
    """Every X11 locker holds the keyboard, also those that tell no one. So does an open menu."""
    connection = X11Connection(os.environ.get("DISPLAY", ""))
    with contextlib.suppress(DesktopError), contextlib.closing(connection), connection.use() as server:
        request = struct.pack("=IIBB", server.root.id, 0, _ASYNCHRONOUS, _ASYNCHRONOUS)
        reply = server.ask(_GRAB_KEYBOARD, 0, request).read()
        server.tell(_UNGRAB_KEYBOARD, 0, struct.pack("=I", 0))
        server.events()
        return reply[1] != 0 if reply else None
    return None
