"""Accessibility nodes on Windows and macOS, asked for one program at a time."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pointsay.desktop.native.helper import Helper, NoAnswer
from pointsay.errors import DesktopError
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.screen.scene import Node, Window
from pointsay.screen.stacking import without

_WALK_SECONDS = 1.0  # for one program; what has been read by then is kept
_PATIENCE_SECONDS = 2.5  # after which the program counts as frozen
_LOOK_SECONDS = 3.0  # after which no further program is asked
_SHUN_SECONDS = 30.0
_SHELL = None
_log = logging.getLogger(__name__)


class Trees:
    def __init__(self, prepare: Callable[[int], None] = lambda pid: None) -> None:
        """`prepare` is called before a program is asked."""
        self._helper, self._prepare = Helper("pointsay.desktop.native.tree_walk"), prepare
        self._lock = threading.Lock()
        self._frozen_until: dict[int | None, float] = {}

    def nodes(self, frame: Frame, windows: Sequence[Window]) -> list[Node]:
        area, nodes = frame.box_to_desktop(frame.box), list[Node]()
        own = [window.pid for window in windows if window.own]
        with self._lock:
            deadline = time.monotonic() + _LOOK_SECONDS
            for pid in _programs(windows, area):
                if self._frozen_until.get(pid, 0) <= time.monotonic() < deadline:
                    rows = self._rows(pid, {"area": area, "own": own, "seconds": _WALK_SECONDS})
                    _add(nodes, rows, frame, [w for w in windows if not w.own], pid)
        return nodes

    def focused_node(self, frame: Frame, window: Window) -> Node | None:
        return self._control(frame, window, None)

    def node_at(self, frame: Frame, window: Window, point: DesktopPoint) -> Node | None:
        return self._control(frame, window, point)

    def try_out(self) -> str:
        """For the doctor: raises what `nodes` keeps quiet about."""
        question = {"pid": _SHELL, "area": Box.around((0, 0), 1 << 15), "own": (), "seconds": _WALK_SECONDS}
        try:
            with self._lock:
                rows = self._helper.ask(question, 4 * _PATIENCE_SECONDS)
        except DesktopError as cause:
            raise DesktopError(
                "Programs cannot be asked to name their controls. Pointsay will go by the pixels alone, "
                f"which finds fewer icons. The system said: {cause}"
            ) from cause
        return f"Programs can name their controls ({len(rows)} read from the desktop itself)"

    def close(self) -> None:
        with self._lock:
            self._helper.close()

    def _control(self, frame: Frame, window: Window, point: DesktopPoint | None) -> Node | None:
        with self._lock:
            if not window.pid or window.own or self._frozen_until.get(window.pid, 0) > time.monotonic():
                return None
            rows = self._rows(window.pid, {"area": window.box, "point": point, "seconds": _WALK_SECONDS})
        return _node(rows[0], 0, None, frame, window) if rows else None

    def _rows(self, pid: int | None, question: dict[str, Any]) -> list[dict[str, Any]]:
        try:
            if pid is not None:
                self._prepare(pid)
            return list(self._helper.ask(question | {"pid": pid}, _PATIENCE_SECONDS))
        except DesktopError as error:
            if isinstance(error, NoAnswer):
                self._frozen_until[pid] = time.monotonic() + _SHUN_SECONDS
            _log.info("No accessibility tree from %s: %s", pid or "the shell", error)
            return []


def _programs(windows: Sequence[Window], area: Box) -> Iterator[int | None]:
    """Those of which something shows in `area`, the one in front first."""
    showing = (
        window.pid
        for index, window in reversed(list(enumerate(windows)))
        if window.pid and not (window.own or window.furniture)
        if (part := window.box.intersection(area))
        and without(part, (above.box for above in windows[index + 1 :]))
    )
    yield from dict.fromkeys(showing)
    yield _SHELL


def _add(
    nodes: list[Node], rows: list[dict[str, Any]], frame: Frame, windows: list[Window], pid: int | None
) -> None:
    theirs = [w for w in windows if (w.furniture or w.popup if pid is _SHELL else w.pid == pid)]
    popups = [window for window in theirs if window.popup]
    already_read = {node.window for node in nodes}
    made: dict[int, Node] = {}
    for index, row in enumerate(rows):
        box, parent = Box(*row["box"]), made.get(row["parent"])
        if parent:
            # UI Automation keeps a dialog among the children of its owner, and macOS a sheet.
            apart = (
                [w for w in theirs if w.id != parent.window] if row["role"] in ("frame", "dialog") else popups
            )
            window = _same_place(box, apart) or next((w for w in theirs if w.id == parent.window), None)
        elif row["parent"] is None:
            window = _same_place(box, theirs)
            # A program also lists its windows on other desktops. The Dock has no window to match.
            if window.id in already_read if window else pid is not _SHELL:
                continue
        else:
            continue
        is_top = parent is None or (
            row["role"] in ("frame", "dialog") and window and window.id != parent.window
        )
        made[index] = _node(row, len(nodes), parent.id if parent and not is_top else None, frame, window)
        nodes.append(made[index])


def _node(row: dict[str, Any], number: int, parent: int | None, frame: Frame, window: Window | None) -> Node:
    return Node(
        id=number,
        parent=parent,
        role=row["role"],
        box=frame.box_to_image(DesktopBox(Box(*row["box"]))),
        name=row["name"],
        description=row["description"],
        app=window.app if window else "",
        states=frozenset(row["states"]),
        window=window.id if window else None,
        value=row["value"],
        range=(row["range"][0], row["range"][1]) if row["range"] else None,
    )


def _same_place(box: Box, windows: list[Window]) -> Window | None:
    """The closest fit, and of equals the one in front. Borders, shadows and title bars differ a little."""

    def likeness(window: Window) -> float:
        return min(box.share_inside(window.box), window.box.share_inside(box))

    best = max(reversed(windows), key=likeness, default=None)
    return best if best and likeness(best) > 0.7 else None
