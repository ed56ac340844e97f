"""The controls that programs list, read within a fixed time whatever those programs do."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from typing import TypeVar

from pointsay.desktop.atspi.bus import BUS_FAULTS, REGISTRY, Bus, Ref
from pointsay.desktop.atspi.placement import TopLevel, place
from pointsay.desktop.atspi.vocabulary import FOCUSED, GTK4, ICONIFIED, VISIBLE, state_names
from pointsay.desktop.atspi.walk import Branch, Walk, read_again
from pointsay.desktop.values import CONTROLS, ITEMS
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox, DesktopPoint
from pointsay.screen.scene import Node, Window

_GREETING_SECONDS = 1.0
_LOOK_SECONDS = 3.0
_MAX_TOP_LEVELS = 200

Outlines = Mapping[Window, Sequence[DesktopBox]]
T = TypeVar("T")


class AtSpi:
    def __init__(self, outlines: Callable[[Window], Sequence[DesktopBox]]) -> None:
        self._outlines = outlines
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._bus: Bus | None = None
        self._pids: dict[Ref, int | None] = {}
        self._greetings: dict[Ref, asyncio.Task[list[Ref]]] = {}
        self._controls: dict[int, tuple[DesktopBox, list[Branch]]] = {}  # by window, from the last look at it

    def nodes(self, frame: Frame, windows: Sequence[Window]) -> list[Node]:
        area = frame.box_to_desktop(frame.box)
        # Windows outside the frame take part in the matching, or their nodes could claim another window.
        outlines = {window: self._outlines(window) for window in windows}
        nodes: list[Node] = []
        for program in self._await(self._look(outlines, area)):
            _flatten(program, None, program.name, frame, nodes)
        return nodes

    def focused_node(self, frame: Frame, window: Window) -> Node | None:
        return self._find(frame, window, None)

    def node_at(self, frame: Frame, window: Window, point: DesktopPoint) -> Node | None:
        return self._find(frame, window, point)

    def close(self) -> None:
        with self._lock:
            if self._loop:
                asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
                self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None

    def _await(self, work: Coroutine[None, None, T]) -> T:
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.SelectorEventLoop()
                threading.Thread(target=_run, args=[self._loop], name="pointsay-atspi", daemon=True).start()
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _find(self, frame: Frame, window: Window, point: DesktopPoint | None) -> Node | None:
        """Toolkits' own hit tests end at wrappers and labels, and none can be asked where the focus is."""
        try:
            found = self._await(self._among_known(window, point))
        except (TimeoutError, *BUS_FAULTS):
            return None
        if found is None:
            self._await(self._look({window: self._outlines(window)}, window.box))
            _, controls = self._controls.get(window.id, (None, []))
            found = next(_wanted(controls, point), None)
        return _node(found, 0, None, window.app, frame) if found else None

    async def _among_known(self, window: Window, point: DesktopPoint | None) -> Branch | None:
        box, controls = self._controls.get(window.id, (None, []))
        if not (bus := self._bus) or box != window.box:
            return None
        async with asyncio.timeout(_GREETING_SECONDS):
            if found := await _still_wanted(bus, controls, point):
                return found
            if point is None:
                states = (bus.state(control.source.node) for control in controls if control.source)
                for control, state in zip(controls, await asyncio.gather(*states), strict=True):
                    control.state = state
                return await _still_wanted(bus, controls, None)
        return None

    async def _hang_up(self) -> None:
        bus, self._bus, self._pids, self._controls = self._bus, None, {}, {}
        greetings, self._greetings = self._greetings.values(), {}
        for greeting in greetings:
            greeting.cancel()
        await asyncio.gather(*greetings, return_exceptions=True)
        if bus:
            with contextlib.suppress(*BUS_FAULTS):
                bus.connection.disconnect()
                await bus.connection.wait_for_disconnect()  # type: ignore[no-untyped-call]

    async def _look(self, outlines: Outlines, area: DesktopBox) -> list[Branch]:
        programs: list[Branch] = []
        if self._bus and not self._bus.connection.connected:
            await self._hang_up()
        with contextlib.suppress(TimeoutError, *BUS_FAULTS):
            async with asyncio.timeout(_LOOK_SECONDS):
                bus = self._bus = self._bus or await Bus.connect()
                roots = await bus.children(REGISTRY)
                self._pids = {root: self._pids.get(root) or await bus.pid(root) for root in roots}
                programs += [Branch() for _ in roots]
                reads = (self._read(bus, *pair, outlines, area) for pair in zip(programs, roots, strict=True))
                # A program that answers nonsense loses its own nodes and no others.
                await asyncio.gather(*reads, return_exceptions=True)
        self._controls = {window.id: (window.box, []) for window in outlines}
        for control in (control for program in programs for control in _controls(program)):
            self._controls[control.window][1].append(control)
        return programs

    async def _read(self, bus: Bus, program: Branch, root: Ref, outlines: Outlines, area: DesktopBox) -> None:
        its_own = [window for window in outlines if window.pid == self._pids[root]]
        # A sandboxed program has other process ids than the ones on its windows, so it goes by their titles.
        candidates = its_own or [window for window in outlines if window.pid not in self._pids.values()]
        if all(window.own or not window.box.intersection(area) for window in candidates):
            return
        children = await self._greet(bus, root)
        if not children:
            return
        program.name, toolkit, *_ = await asyncio.gather(
            bus.text(root, "Name"),
            bus.text(root, "ToolkitName", "org.a11y.atspi.Application"),
            # Chromium keeps its tree empty until it is asked these, as a screen reader would.
            bus.ask(root, "GetAttributes"),
            bus.ask(root, "GetRelationSet"),
        )
        tops = await asyncio.gather(
            *(_top_level(bus, child, toolkit) for child in children[:_MAX_TOP_LEVELS])
        )
        shown = [top for top in tops if top.state & VISIBLE and not top.state & ICONIFIED]
        placed = place(shown, {window: outlines[window] for window in candidates}, by_title=not its_own)
        owners = {placement.window.pid for placement in placed.values()}
        popups = [window for window in outlines if window.popup and window.pid in owners]
        if popups and toolkit == GTK4:
            return  # it reports an open menu's items at the wrong place, so the picture is the safer guide
        walk = Walk(bus, toolkit, popups)
        # Menus come last, because their items are best reached from their titles.
        for top, placement in sorted(placed.items(), key=lambda pair: pair[1].window.popup):
            if not placement.window.own and placement.window.box.intersection(area):
                program.children.append(Branch())
                await walk.fill(program.children[-1], top.node, placement)

    async def _greet(self, bus: Bus, root: Ref) -> list[Ref]:
        """A program's top-level nodes. One that has yet to answer an earlier look is not waited for again."""
        if root in self._greetings:
            return []
        greeting = self._greetings[root] = asyncio.create_task(bus.children(root))
        greeting.add_done_callback(lambda _: self._greeted(root, greeting))
        await asyncio.wait([greeting], timeout=_GREETING_SECONDS)
        return greeting.result() if greeting.done() else []

    def _greeted(self, root: Ref, greeting: asyncio.Task[list[Ref]]) -> None:
        self._greetings.pop(root, None)
        if not greeting.cancelled():
            greeting.exception()  # or asyncio would log a lost bus as a forgotten fault


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.closing(loop):
        loop.run_forever()


async def _top_level(bus: Bus, node: Ref, toolkit: str) -> TopLevel:
    title, state, extents = await asyncio.gather(bus.text(node, "Name"), bus.state(node), bus.extents(node))
    return TopLevel(node, title, state, extents, is_gtk4=toolkit == GTK4)


def _controls(branch: Branch) -> Iterator[Branch]:
    """Parents first, so that a combo box comes before the field inside it."""
    if branch.box and branch.source and (_is_control(branch) or _has_focus(branch)):
        yield branch
    for child in branch.children:
        yield from _controls(child)


def _is_control(branch: Branch) -> bool:
    return branch.role in CONTROLS or branch.contents.value is not None


def _has_focus(branch: Branch) -> bool:
    return bool(branch.state & FOCUSED) and branch.role not in ITEMS


def _wanted(controls: Sequence[Branch], point: DesktopPoint | None) -> Iterator[Branch]:
    if point is None:
        return filter(_has_focus, reversed(controls))
    return (each for each in controls if _is_control(each) and each.box and each.box.contains(point))


async def _still_wanted(bus: Bus, controls: Sequence[Branch], point: DesktopPoint | None) -> Branch | None:
    for known in _wanted(controls, point):
        if (fresh := await read_again(bus, known)) and any(_wanted([fresh], point)):
            return fresh
    return None


def _flatten(branch: Branch, parent: int | None, app: str, frame: Frame, nodes: list[Node]) -> None:
    if node := _node(branch, len(nodes), parent, app, frame):
        nodes.append(node)
        parent = node.id
    for child in branch.children:
        _flatten(child, parent, app, frame, nodes)


def _node(branch: Branch, number: int, parent: int | None, app: str, frame: Frame) -> Node | None:
    box = branch.box and frame.box_to_image(DesktopBox(branch.box)).intersection(frame.box)
    if not box:
        return None
    words, states = (branch.name, branch.description, app), state_names(branch.state, branch.role)
    return Node(number, parent, branch.role, box, *words, states, branch.window, *branch.contents)
