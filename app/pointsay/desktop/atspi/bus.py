"""The accessibility bus, and the few questions that are asked on it."""

import asyncio
import os
from typing import Any, NamedTuple

from dbus_fast import Message, MessageType, is_bus_name_valid
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, DBusError

from pointsay.screen.geometry import Box

SWITCH_ON = (
    "Install at-spi2-core, run `gsettings set org.gnome.desktop.interface toolkit-accessibility true` "
    "(on KDE too), and start your programs again."
)
BUS_FAULTS = (OSError, EOFError, ValueError, AuthError, DBusError)
_ACCESSIBLE, _COMPONENT = "org.a11y.atspi.Accessible", "org.a11y.atspi.Component"
_SCREEN = 0
_LABELLED_BY = 2
_CALLS_IN_FLIGHT = 48  # for each program, so that one that hangs holds up no other


class Ref(NamedTuple):
    """A node: its program's name on the bus, and its path there."""

    owner: str
    path: str


REGISTRY = Ref("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")


class Bus:
    """A question that a program refuses gets an empty answer: nodes come and go while they are read."""

    def __init__(self, connection: MessageBus) -> None:
        self.connection = connection
        self._turns: dict[str, asyncio.Semaphore] = {}

    @classmethod
    async def connect(cls) -> "Bus":
        """Raises one of `BUS_FAULTS` where there is no bus. It never switches accessibility on."""
        address = os.environ.get("AT_SPI_BUS_ADDRESS")
        if not address:
            session = await MessageBus().connect()
            try:
                address = await cls(session).call(
                    Ref("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus", "GetAddress"
                )
            finally:
                session.disconnect()
        if not address:
            raise ConnectionError("The session has no accessibility bus")
        return cls(await MessageBus(address).connect())

    async def call(self, node: Ref, interface: str, member: str, signature: str = "", *body: object) -> Any:
        if node.owner not in self._turns:
            self._turns[node.owner] = asyncio.Semaphore(_CALLS_IN_FLIGHT)
        async with self._turns[node.owner]:
            message = Message(*node, interface, member, signature=signature, body=list(body), validate=False)
            reply = await self.connection.call(message)
        return reply.body[0] if reply.message_type is MessageType.METHOD_RETURN and reply.body else None

    async def ask(self, node: Ref, member: str) -> Any:
        return await self.call(node, _ACCESSIBLE, member)

    async def get(self, node: Ref, name: str, interface: str = _ACCESSIBLE) -> Any:
        value = await self.call(node, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name)
        return getattr(value, "value", None)

    async def text(self, node: Ref, name: str, interface: str = _ACCESSIBLE) -> str:
        return str(await self.get(node, name, interface) or "")

    async def pid(self, node: Ref) -> int | None:
        daemon = Ref("org.freedesktop.DBus", "/org/freedesktop/DBus")
        pid: int | None = await self.call(daemon, daemon.owner, "GetConnectionUnixProcessID", "s", node.owner)
        return pid

    async def children(self, node: Ref) -> list[Ref]:
        return _real(await self.ask(node, "GetChildren") or ())

    async def child_at(self, node: Ref, x: int, y: int) -> Ref | None:
        child = await self.call(node, _COMPONENT, "GetAccessibleAtPoint", "iiu", x, y, _SCREEN)
        return next((found for found in _real([child] if child else ()) if found != node), None)

    async def follow(self, node: Ref, interface: str, member: str, index: int) -> Ref | None:
        """Call a method that answers with another node."""
        other = await self.call(node, interface, member, "i", index)
        return next(iter(_real([other] if other else ())), None)

    async def labels(self, node: Ref) -> list[Ref]:
        relations = await self.ask(node, "GetRelationSet") or ()
        return _real([label for kind, labels in relations if kind == _LABELLED_BY for label in labels])

    async def state(self, node: Ref) -> int:
        """All states, as bits."""
        words = await self.ask(node, "GetState") or ()
        return sum(int(word) << 32 * place for place, word in enumerate(words[:2]))

    async def extents(self, node: Ref) -> Box:
        """In the program's own units, whatever it claims: see `placement`."""
        x, y, width, height = await self.call(node, _COMPONENT, "GetExtents", "u", _SCREEN) or (0, 0, 0, 0)
        return Box(x, y, x + width, y + height)


def _real(pairs: Any) -> list[Ref]:
    """A malformed name in a call would make the bus hang up on us."""
    return [
        Ref(owner, path) for owner, path in pairs if is_bus_name_valid(owner) and not path.endswith("/null")
    ]
