"""Questions about a stack of windows, given from the bottom to the top."""

from collections.abc import Iterable, Sequence

from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint, ImagePoint
from pointsay.screen.scene import Scene, Window


def window_at(windows: Sequence[Window], point: DesktopPoint) -> Window | None:
    return next((window for window in reversed(windows) if window.box.contains(point)), None)


def window_of(scene: Scene, point: ImagePoint) -> Window | None:
    return window_at(scene.windows, scene.frame.to_desktop(point))


def top_window(windows: Sequence[Window]) -> Window | None:
    """The program in front or, if one is open, its menu."""
    return next((each for each in reversed(windows) if not (each.own or each.furniture)), None)


def same_program(one: Window, other: Window) -> bool:
    return one.pid == other.pid if one.pid and other.pid else one.app == other.app


def front_program(windows: Sequence[Window]) -> Window | None:
    return next((w for w in reversed(windows) if not (w.own or w.popup or w.furniture)), None)


def open_menus(windows: Sequence[Window]) -> list[Window]:
    return [window for window in windows if window.popup and not window.own]


def own_parts(windows: Sequence[Window]) -> list[DesktopBox]:
    """Where Pointsay's own windows can be seen."""
    return [
        DesktopBox(part)
        for index, window in enumerate(windows)
        if window.own
        for part in without(window.box, (above.box for above in windows[index + 1 :]))
    ]


def without(box: Box, holes: Iterable[Box]) -> list[Box]:
    """What is left of `box`, as boxes that do not overlap."""
    parts = [box]
    for hole in holes:
        parts = [piece for part in parts for piece in _cut(part, hole)]
    return parts


def _cut(box: Box, hole: Box) -> list[Box]:
    common = box.intersection(hole)
    if common is None:
        return [box]
    pieces = (
        Box(box.left, box.top, box.right, common.top),
        Box(box.left, common.bottom, box.right, box.bottom),
        Box(box.left, common.top, common.left, common.bottom),
        Box(common.right, common.top, box.right, common.bottom),
    )
    return [piece for piece in pieces if piece.area]
