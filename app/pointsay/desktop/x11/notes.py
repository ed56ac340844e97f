"""Numbers that a Pointsay process leaves on the X server for the others, and for the next if it is killed.

A note is a property of the root window. Its writer also owns the selection of that name, which the server
takes away when the writer's connection ends.
"""

import struct
from collections.abc import Iterable
from typing import Literal

from Xlib import X, Xatom

from pointsay.desktop.x11.connection import Server

Topic = Literal["BORROWED_KEYS", "LOCKS", "HELD_KEYS", "HELD_BUTTONS", "HOTKEYS"]

_SET_OWNER, _GET_OWNER = 22, 23


def write(server: Server, topic: Topic, numbers: Iterable[int]) -> None:
    name, content = server.atom(_name(topic)), list(numbers)
    if content:
        server.tell(_SET_OWNER, 0, struct.pack("=3I", server.root.id, name, X.CurrentTime))
        server.root.change_property(name, Xatom.CARDINAL, 32, content)
    else:
        server.root.delete_property(name)


def read(server: Server, topic: Topic, *, abandoned: bool) -> list[int]:
    """The note, if its writer is gone when `abandoned` and still there when not."""
    content = server.property(server.root.id, _name(topic))
    owner = server.ask(_GET_OWNER, 0, struct.pack("=I", server.atom(_name(topic))))
    is_abandoned = struct.unpack_from("=I", owner.read(), 8)[0] == X.NONE
    return content.numbers() if is_abandoned == abandoned else []


def take_abandoned(server: Server, topic: Topic) -> list[int]:
    if numbers := read(server, topic, abandoned=True):
        write(server, topic, ())
    return numbers


def _name(topic: Topic) -> str:
    return f"_POINTSAY_{topic}"
