"""What can be known about windows on Wayland: which one is active, if its program tells AT-SPI.

Programs do not know where their windows are, so boxes are empty and trees are left out. The one node of a
look is a focused password field, so that what is typed there stays out of logs and the clipboard.
"""

import asyncio
import contextlib
import os
import threading
import time
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from pointsay.desktop.atspi.bus import BUS_FAULTS, REGISTRY, Bus, Ref
from pointsay.desktop.atspi.placement import Placement
from pointsay.desktop.atspi.vocabulary import ACTIVE, FOCUSED, ICONIFIED, VISIBLE, state_names
from pointsay.desktop.atspi.walk import Branch, Walk, read_again
from pointsay.desktop.protocols import APP_CLASS
from pointsay.desktop.values import FIELDS, ITEMS
from pointsay.desktop.wayland.portal import Portal
from pointsay.errors import DesktopError, Stopped, Unsupported
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.screen.scene import Node, Window

_NOWHERE = DesktopBox(Box(0, 0, 0, 0))
PASSWORD = "password text"
_ANSWER_SECONDS = 0.5
_WALK_SECONDS = 1.5
_RETURN_SECONDS = 3.0
_PATIENCE_SECONDS = 15.0
_MAX_TOP_LEVELS = 200


class Listed(NamedTuple):
    window: Window
    node: Ref
    root: Ref
    is_active: bool


class ActiveWindow:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._bus: Bus | None = None
        self._last_active: str | None = None
        self._last_focused: dict[int, Branch] = {}
        self._late: dict[Ref, asyncio.Task[list[Listed]]] = {}

    def focused(self) -> Window | None:
        active = self._portal.run(self._active())
        return active.window if active else None

    def listed(self) -> list[Window]:
        """The windows of the programs that tell AT-SPI, the active one last."""
        tops = sorted(self._portal.run(self._top_levels()), key=lambda top: top.is_active)
        return [top.window for top in tops if top.window.title]

    def await_active(self, window: Window) -> None:
        """Wayland lets no program move the keyboard. This waits for it to come back by itself."""
        if not self._becomes(window, active=True, seconds=_RETURN_SECONDS):
            raise Unsupported(
                f"The keyboard is not in {window.title or 'the previewed window'}, and Wayland lets no "
                "program move it there. Click in that window, then try again."
            )

    def _becomes(self, window: Window, *, active: bool, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (getattr(self.focused(), "id", None) == window.id) != active:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def await_inactive(self, window: Window) -> None:
        self._becomes(window, active=False, seconds=_ANSWER_SECONDS)

    def nodes(self, frame: Frame, windows: Sequence[Window]) -> list[Node]:
        if self.focused_role() != PASSWORD:
            return []
        return [Node(0, None, PASSWORD, _NOWHERE, states=frozenset({"focused", "editable"}))]

    def focused_node(self, frame: Frame, window: Window) -> Node | None:
        found = self._portal.run(self._focused(window))
        if not found:
            return None
        words, states = (found.name, found.description, window.app), state_names(found.state, found.role)
        return Node(0, None, found.role, _NOWHERE, *words, states, window.id, *found.contents)

    def node_at(self, frame: Frame, window: Window, point: DesktopPoint) -> Node | None:
        return None

    def focused_role(self) -> str | None:
        found = self._portal.run(self._focused(None))
        return found.role if found else None

    def catch_up(self, stop: threading.Event) -> bool:
        """Wait until the active program answers. False if there is none that can be asked."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.focused() is None:
            if self._last_active not in {root.owner for root in list(self._late)}:
                return False
            if stop.wait(0.05):
                raise Stopped
            if time.monotonic() > deadline:
                raise DesktopError(
                    "The program has stopped answering, so typing ended there. See what arrived."
                )
        return True

    def close(self) -> None:
        async def hang_up() -> None:
            late = list(self._late.values())
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
            if self._bus:
                self._bus.connection.disconnect()
                await self._bus.connection.wait_for_disconnect()  # type: ignore[no-untyped-call]

        with contextlib.suppress(DesktopError):
            self._portal.run(hang_up())

    async def _active(self) -> Listed | None:
        """None unless exactly one window claims to be."""
        found = [top for top in await self._top_levels() if top.is_active]
        if len(found) != 1:
            return None
        self._last_active = found[0].node.owner
        return found[0]

    async def _top_levels(self) -> list[Listed]:
        """A program that hangs is waited for only once."""
        with contextlib.suppress(*BUS_FAULTS):
            async with asyncio.timeout(_WALK_SECONDS):
                if not (self._bus and self._bus.connection.connected):
                    self._bus = await Bus.connect()
                roots = [root for root in await self._bus.children(REGISTRY) if root not in self._late]
            asked = {root: asyncio.create_task(_top_levels_of(self._bus, root)) for root in roots}
            if asked:
                await asyncio.wait(asked.values(), timeout=_ANSWER_SECONDS)
            found = [each for task in asked.values() if task.done() for each in task.result()]
            for root, task in asked.items():
                if not task.done():
                    self._await_later(root, task)
            return found
        return []

    def _await_later(self, root: Ref, task: asyncio.Task[list[Listed]]) -> None:
        self._late[root] = task
        task.add_done_callback(lambda _: self._late.pop(root, None))

    async def _focused(self, window: Window | None) -> Branch | None:
        """In the active window, and only if that is `window` where one is given."""
        active, tree = await self._active(), Branch()
        if not active or (window and window.id != active.window.id):
            return None
        with contextlib.suppress(*BUS_FAULTS):
            async with asyncio.timeout(_WALK_SECONDS):
                if self._bus and not active.window.own:
                    known = self._last_focused.get(active.window.id)
                    if known and (fresh := await read_again(self._bus, known)) and fresh.state & FOCUSED:
                        return fresh
                    box = DesktopBox(await self._bus.extents(active.node))
                    as_claimed = Placement(Window(0, box), box, box, 1.0)
                    toolkit = await self._bus.text(active.root, "ToolkitName", "org.a11y.atspi.Application")
                    await Walk(self._bus, toolkit, ()).fill(tree, active.node, as_claimed)
        found = _focused_in(tree)
        self._last_focused = {active.window.id: found} if found and found.role in FIELDS else {}
        return found


async def _top_levels_of(bus: Bus, root: Ref) -> list[Listed]:
    found = []
    with contextlib.suppress(*BUS_FAULTS, TypeError):  # a program that answers nonsense is skipped
        tops = (await bus.children(root))[:_MAX_TOP_LEVELS]
        for top, state in zip(tops, await asyncio.gather(*map(bus.state, tops)), strict=True):
            if state & VISIBLE:
                title, app, pid = await asyncio.gather(
                    bus.text(top, "Name"), bus.text(root, "Name"), bus.pid(root)
                )
                own = app == APP_CLASS or pid == os.getpid()
                number, hidden = zlib.crc32("".join(top).encode()), bool(state & ICONIFIED)
                window = Window(number, _NOWHERE, title, app, pid, own=own, hidden=hidden)
                found.append(Listed(window, top, root, bool(state & ACTIVE)))
    return found


def _focused_in(branch: Branch) -> Branch | None:
    here = branch if branch.source and branch.state & FOCUSED and branch.role not in ITEMS else None
    return next(filter(None, map(_focused_in, branch.children)), here)
