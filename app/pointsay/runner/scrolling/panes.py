"""The parts of a window that may scroll, and where the wheel can turn without changing a control."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pointsay.language.step import Direction
from pointsay.perception.elements import Element, Reading, Role, State
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import open_menus

# From pixels, a spin box looks like a field, and a closed combo box may look like a button.
_TAKE_THE_WHEEL = (
    *(Role.DROPDOWN, Role.SLIDER, Role.FIELD, Role.BUTTON, Role.TAB),
    *(Role.TOOLBAR, Role.MENU_BAR, Role.TITLE_BAR),
)
_NODES_THAT_DO = ("spin button", "combo box", "slider", "dial", "date editor", "calendar", "canvas", "video")
_LISTS = (Role.PANEL, Role.SIDEBAR, Role.MENU, Role.TEXT_AREA)
_GRID = 4  # pixels between the points that are tried
_MOST_INNER = 4
_MAIN_SHARE = 0.6  # of a window


@dataclass(frozen=True)
class Pane:
    """The wheel turns in `box`. If more than `bounds` moves, that was the page round it."""

    box: Box
    bounds: Box
    is_main: bool = False
    has_bar: bool = False


def window_area(scene: Scene, reading: Reading, window: Window | None) -> Box:
    """An open menu, else the window, or the dialog that its page has put in front."""
    frame = scene.frame
    window = next(reversed(open_menus(scene.windows)), window)
    box = (window and window.box.area and frame.box_to_image(window.box).intersection(frame.box)) or frame.box
    dialogs = [
        each.box
        for each in reading.elements
        if each.role is Role.DIALOG and each.box.share_inside(box) > 0.95
        if not each.states & {State.BEHIND, State.BLOCKED}
    ]
    return min([box, *dialogs], key=lambda each: each.area)


def inner_panes(reading: Reading, area: Box) -> list[Pane]:
    """Those with a scroll bar first, then boxes that are filled to their lower edge."""
    unit = round(reading.text_height)
    inside = [each for each in reading.elements if each.box.share_inside(area) > 0.95]
    boxes = [each.box for each in inside if each.role in _LISTS and each.box.area < _MAIN_SHARE * area.area]
    boxes = [box for box in boxes if box.height > 4 * unit]
    panes = []
    for bar in (each.box for each in inside if _is_upright_bar(each)):
        reach = unit if area.right - bar.right > 2 * unit else 0  # one at the edge is likely the window's
        holders = [box for box in boxes if box.grown(reach).contains(bar.centre) and bar.left > box.centre.x]
        if holder := min(holders, key=lambda box: box.area, default=None):
            panes.append(Pane(holder, holder, has_bar=True))
        elif area.right - bar.right > 2 * unit:
            beside = Box(max(bar.left - 6 * unit, area.left), bar.top, bar.left, bar.bottom)
            panes.append(Pane(beside, area._replace(right=bar.right), has_bar=True))
    for box in sorted(boxes, key=lambda box: -box.area):
        lines = [each.box for each in inside if each.text and each.box.share_inside(box) > 0.5]
        is_full = len(lines) > 2 and max(each.bottom for each in lines) > box.bottom - 2 * unit
        if is_full and not any(box.contains(each.box.centre) for each in panes):
            panes.append(Pane(box, box))
    return list(dict.fromkeys(panes))[:_MOST_INNER]


def scroll_bar_of(reading: Reading, moved: Box) -> Box | None:
    """The one along the right edge of what has moved."""
    reach = 2 * reading.text_height
    bars = (each.box for each in reading.elements if _is_upright_bar(each))
    return next(
        (bar for bar in bars if abs(bar.right - moved.right) < reach and bar.intersection(moved)), None
    )


def wheel_takers(scene: Scene, reading: Reading, area: Box) -> list[Box]:
    """What the wheel would change, and not scroll."""
    boxes = [each.box for each in reading.elements if each.role in _TAKE_THE_WHEEL and not _is_covered(each)]
    menus = [scene.frame.box_to_image(each.box) for each in open_menus(scene.windows)]
    boxes += [node.box for node in scene.nodes if node.role in _NODES_THAT_DO]
    # A spin box's arrows, and a slider's handle, stand out from what is found of them.
    unit = round(reading.text_height)
    boxes = [box for box in boxes if box.intersection(area)] if area not in menus else []
    return [Box(box.left - unit // 2, box.top - 3, box.right + 2 * unit, box.bottom + 3) for box in boxes]


def wheel_point(
    box: Box, avoided: Sequence[Box], way: Direction, reach: int, near: ImagePoint
) -> tuple[ImagePoint, int] | None:
    """A point of `box`, and how far the content can move before anything `avoided` comes under it.

    That is as far as `reach` if it can be, on a line that is clear from end to end if there is one.
    """
    xs, ys = np.arange(box.left, box.right, _GRID), np.arange(box.top, box.bottom, _GRID)
    if not (len(xs) and len(ys)):
        return None
    clear = np.ones((len(ys), len(xs)), bool)
    for each in avoided:
        clear[np.ix_((ys >= each.top) & (ys <= each.bottom), (xs >= each.left) & (xs <= each.right))] = False
    distance = np.abs(ys - near.y)[:, None] + np.abs(xs - near.x)[None, :]
    free = np.zeros(clear.shape, int)
    lines, runs = ((each if way in ("up", "down") else each.T) for each in (clear, free))
    run = np.zeros(lines.shape[1], int)
    for at in range(len(lines))[:: -1 if way in ("down", "right") else 1]:
        runs[at] = run = (run + _GRID) * lines[at]
    # Bars that go right across stay where they are, and say nothing of what is to come.
    is_gutter = np.asarray(lines[lines.any(axis=1)].all(axis=0))
    is_gutter = is_gutter[None, :] if way in ("up", "down") else is_gutter[:, None]
    score = (2 * np.minimum(free, reach) + is_gutter) * (distance.max() + 1) - distance
    row, column = np.unravel_index(score.argmax(), score.shape)
    point = ImagePoint(int(xs[column]), int(ys[row]))
    return (point, int(free[row, column])) if clear[row, column] else None


def _is_upright_bar(element: Element) -> bool:
    return element.role is Role.SCROLL_BAR and element.box.height > element.box.width


def _is_covered(element: Element) -> bool:
    return State.BEHIND in element.states
