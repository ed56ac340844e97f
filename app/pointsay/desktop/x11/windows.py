"""The stack of windows and the keyboard focus, with an EWMH window manager or with none."""

import struct
import time
from dataclasses import replace

from Xlib import X
from Xlib.protocol.event import ClientMessage

from pointsay.desktop.protocols import APP_CLASS
from pointsay.desktop.x11.connection import PendingReply, Server, X11Connection
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Window

_GET_ATTRIBUTES, _GET_GEOMETRY, _QUERY_TREE, _TRANSLATE, _GET_FOCUS = 3, 14, 15, 40, 43
_PROPERTIES = (
    *("_NET_WM_NAME", "WM_NAME", "WM_CLASS", "_NET_WM_PID", "_NET_WM_WINDOW_TYPE", "_GTK_FRAME_EXTENTS"),
    *("_NET_WM_STATE", "WM_TRANSIENT_FOR"),
)
_POPUPS = ("DROPDOWN_MENU", "POPUP_MENU", "COMBO")
_FURNITURE = ("DESKTOP", "DOCK")
_ASKED_BY_A_PAGER = 2  # window managers refuse the focus to programs, but not to pagers
_EVERY_WORKSPACE = 0xFFFFFFFF
_FOCUS_SECONDS = 3.0


class X11Windows:
    def __init__(self, connection: X11Connection) -> None:
        self._connection = connection

    def stack(self) -> list[Window]:
        with self._connection.use() as server:
            return list(_stack(server).values())

    def all(self) -> list[Window]:
        with self._connection.use() as server:
            showing = list(_stack(server).values())
            windows = [*_hidden(server, {window.id for window in showing}), *showing]
        return [window for window in windows if not (window.popup or window.furniture)]

    def focused(self) -> Window | None:
        with self._connection.use() as server:
            line = focus_line(server)
            return _stack(server).get(line[-1]) if line else None

    def activate(self, window: Window) -> None:
        deadline = time.monotonic() + _FOCUS_SECONDS
        with self._connection.use() as server:
            _require_open(server, window)
            # An open menu has taken the keyboard already, and would close if the focus moved.
            if window.popup or (window.id in focus_line(server) and not _is_covered(server, window.id)):
                return
            _ask_for_focus(server, window.id)
        while time.monotonic() < deadline:
            with self._connection.use() as server:
                if window.id in focus_line(server) and _has_arrived(server, window.id):
                    return
            time.sleep(0.004)
        raise DesktopError(
            f"The window {window.title!r} did not take the keyboard. Close any dialog over it, or click it."
        )

    def close(self, window: Window) -> None:
        """Not through the window manager, which ends the whole program of a window that takes no requests."""
        with self._connection.use() as server:
            _require_open(server, window)
            request = server.atom("WM_DELETE_WINDOW")
            if request not in server.property(window.id, "WM_PROTOCOLS").numbers():
                raise Unsupported(f"The window {window.title!r} cannot be asked to close. Use its own menu.")
            data = (32, [request, X.CurrentTime, 0, 0, 0])
            message = ClientMessage(window=window.id, client_type=server.atom("WM_PROTOCOLS"), data=data)
            server.window(window.id).send_event(message)
            server.events()

    def outlines(self, window: Window) -> list[DesktopBox]:
        """What a toolkit may mean by the window: its own drawing area, or that with the title bar."""
        with self._connection.use() as server:
            size = _about(server, _GET_GEOMETRY, window.id)
            place = server.ask(_TRANSLATE, 0, struct.pack("=IIhh", window.id, server.root.id, 0, 0))
            if not (size.read() and place.read()):
                return []
        inside = Box(0, 0, *struct.unpack_from("=HH", size.read(), 16))
        return [DesktopBox(inside.moved(*struct.unpack_from("=hh", place.read(), 12))), window.box]


def manager_name(server: Server) -> str | None:
    """The running window manager's name. One that has died leaves a property that leads nowhere."""
    for window in server.property(server.root.id, "_NET_SUPPORTING_WM_CHECK").numbers():
        if server.property(window, "_NET_SUPPORTING_WM_CHECK").numbers() == [window]:
            return server.property(window, "_NET_WM_NAME").value().decode(errors="replace") or "unnamed"
    return None


def focus_line(server: Server) -> list[int]:
    """The window that gets the keys, then its ancestors below the root."""
    (window,) = struct.unpack_from("=I", server.ask(_GET_FOCUS, 0, b"").read(), 8)
    if window in (X.PointerRoot, server.root.id):
        window = getattr(server.root.query_pointer().child, "id", X.NONE)
    line = []
    while window not in (X.NONE, server.root.id):
        line.append(window)
        window = _parent(_about(server, _QUERY_TREE, window))
    return line


def _ask_for_focus(server: Server, window: int) -> None:
    if manager_name(server):
        # Some window managers would bring the window to this workspace, and some would only flash it.
        current = server.property(server.root.id, "_NET_CURRENT_DESKTOP").numbers()
        for workspace in server.property(window, "_NET_WM_DESKTOP").numbers():
            if workspace not in (*current, _EVERY_WORKSPACE):
                _tell_manager(server, server.root.id, "_NET_CURRENT_DESKTOP", workspace)
        _tell_manager(server, window, "_NET_ACTIVE_WINDOW", _ASKED_BY_A_PAGER)
    else:
        server.window(window).configure(stack_mode=X.Above)
        server.window(window).set_input_focus(X.RevertToPointerRoot, X.CurrentTime)


def _tell_manager(server: Server, window: int, request: str, number: int) -> None:
    data = (32, [number, X.CurrentTime, 0, 0, 0])
    message = ClientMessage(window=window, client_type=server.atom(request), data=data)
    server.root.send_event(message, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
    server.events()


def _require_open(server: Server, window: Window) -> None:
    if not _about(server, _GET_ATTRIBUTES, window.id).read():
        raise DesktopError(f"The window {window.title!r} has closed. Look again.")


def _has_arrived(server: Server, window: int) -> bool:
    """A window manager may give the keyboard first, and then grow the frame out of the panel."""
    frame = next((top for top, each in _stack(server).items() if each.id == window), None)
    if frame is None:
        return False
    outer, inner = (_box(_about(server, _GET_GEOMETRY, each).read(), shadow=[]) for each in (frame, window))
    return outer.width >= inner.width and outer.height >= inner.height


def _is_covered(server: Server, window: int) -> bool:
    """By another program, with no menu open. Where the focus follows the pointer, a covered window can have it."""
    stack = list(_stack(server).values())
    at = next((index for index, each in enumerate(stack) if each.id == window), None)
    if at is None or any(each.popup and not each.own for each in stack):
        return False
    others = (
        each for each in stack[at + 1 :] if not (each.own or each.furniture) and each.pid != stack[at].pid
    )
    return any(each.box.intersection(stack[at].box) for each in others)


def _hidden(server: Server, showing: set[int]) -> list[Window]:
    managed = server.property(server.root.id, "_NET_CLIENT_LIST_STACKING").numbers()
    asked = {
        client: (
            _about(server, _GET_GEOMETRY, client),
            {name: server.property(client, name) for name in _PROPERTIES},
        )
        for client in managed or server.property(server.root.id, "_NET_CLIENT_LIST").numbers()
        if client not in showing
    }
    return [
        replace(
            _window(server, client, _box(geometry.read(), shadow=[]), facts, unmanaged=False), hidden=True
        )
        for client, (geometry, facts) in asked.items()
        if geometry.read()
    ]


def _about(server: Server, request: int, window: int) -> PendingReply:
    return server.ask(request, 0, struct.pack("=I", window))


def _parent(tree: PendingReply) -> int:
    return int(struct.unpack_from("=I", tree.read(), 12)[0]) if tree.read() else X.NONE


def _clients(server: Server) -> dict[int, int]:
    """The program's window inside each of the window manager's frames."""
    climbing = {client: client for client in server.property(server.root.id, "_NET_CLIENT_LIST").numbers()}
    framed: dict[int, int] = {}
    while climbing:
        trees = {window: _about(server, _QUERY_TREE, window) for window in climbing}
        parents = {window: _parent(tree) for window, tree in trees.items()}
        framed |= {window: climbing[window] for window in climbing if parents[window] == server.root.id}
        climbing = {
            up: climbing[window] for window, up in parents.items() if up not in (X.NONE, server.root.id)
        }
    return framed


def _stack(server: Server) -> dict[int, Window]:
    """The windows that show, bottom first, by the id of their outermost X window."""
    server.events()  # keymap notices reach every client, and would pile up
    tree = _about(server, _QUERY_TREE, server.root.id).read()
    tops = struct.unpack_from(f"={(len(tree) - 32) // 4}I", tree, 32)
    attributes = {top: _about(server, _GET_ATTRIBUTES, top) for top in tops}
    clients = _clients(server)
    screen = _about(server, _GET_GEOMETRY, server.root.id)
    asked = {
        top: (
            _about(server, _GET_GEOMETRY, top),
            {name: server.property(clients.get(top, top), name) for name in _PROPERTIES},
        )
        for top in tops
        if _is_drawn(attributes[top].read())
    }
    stack, tooltip = {}, server.atom("_NET_WM_WINDOW_TYPE_TOOLTIP")
    for top, (geometry, facts) in asked.items():
        box = _box(geometry.read(), shadow=facts["_GTK_FRAME_EXTENTS"].numbers())
        if box.area > 1 and box.intersection(_box(screen.read(), shadow=[])):
            unmanaged = bool(attributes[top].read()[27])
            window = _window(server, clients.get(top, top), box, facts, unmanaged=unmanaged)
            # A tooltip goes when the pointer moves. Pointsay's own markers are of that type, and stay.
            if window.own or tooltip not in facts["_NET_WM_WINDOW_TYPE"].numbers():
                stack[top] = window
                if server.atom("_NET_WM_STATE_MODAL") in facts["_NET_WM_STATE"].numbers():
                    _block_owner(stack, window, facts["WM_TRANSIENT_FOR"].numbers())
    return stack


def _block_owner(stack: dict[int, Window], dialog: Window, owners: list[int]) -> None:
    """A modal dialog that names no window of its own is modal to all of its program's."""
    is_named = any(window.id in owners for window in stack.values())
    for top, window in stack.items():
        is_same_program = window is not dialog and dialog.pid and window.pid == dialog.pid
        if window.id in owners if is_named else is_same_program:
            stack[top] = replace(window, blocked=True)


def _is_drawn(attributes: bytes) -> bool:
    if not attributes:
        return False
    kind, state = struct.unpack_from("=H12xB", attributes, 12)
    return bool(kind == X.InputOutput and state == X.IsViewable)


def _box(geometry: bytes, shadow: list[int]) -> Box:
    x, y, width, height, border = struct.unpack_from("=hhHHH", geometry, 12) if geometry else (0,) * 5
    left, right, top, bottom = shadow if len(shadow) == 4 else (0,) * 4
    return Box(x + left, y + top, x + width + 2 * border - right, y + height + 2 * border - bottom)


def _window(
    server: Server, client: int, box: Box, facts: dict[str, PendingReply], *, unmanaged: bool
) -> Window:
    types = facts["_NET_WM_WINDOW_TYPE"].numbers()

    def is_one_of(names: tuple[str, ...]) -> bool:
        return any(server.atom(f"_NET_WM_WINDOW_TYPE_{name}") in types for name in names)

    app = facts["WM_CLASS"].value().rstrip(b"\0").rpartition(b"\0")[2].decode(errors="replace")
    pid = next(iter(facts["_NET_WM_PID"].numbers()), None)
    furniture = is_one_of(_FURNITURE)
    return Window(
        id=client,
        box=DesktopBox(box),
        title=facts["_NET_WM_NAME"].value().decode(errors="replace")
        or facts["WM_NAME"].value().decode("latin-1"),
        app=app,
        pid=pid,
        popup=not furniture and (unmanaged or is_one_of(_POPUPS)),
        furniture=furniture,
        own=app == APP_CLASS,
        dialog=is_one_of(("DIALOG",)) or any(facts["WM_TRANSIENT_FOR"].numbers()),
    )
