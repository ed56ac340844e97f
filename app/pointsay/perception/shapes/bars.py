"""Things that come in a row: menu bars, toolbars and status bars."""

from collections import defaultdict
from itertools import pairwise

from pointsay.perception.elements import INPUTS, Element, Role
from pointsay.perception.layout import Layout, around, is_guess, is_level, rows_of, runs_of, within
from pointsay.perception.pixels.glyphs import iconness, points_down
from pointsay.perception.shapes.tabs import find_tabs, is_open_tab
from pointsay.screen.geometry import Box

_USUAL_MENUS = ("Edit", "View", "Insert", "Format", "Run", "Tools", "Window", "Help")


def find_bars(layout: Layout) -> None:
    by_window = defaultdict(list)
    for leaf in layout.leaves:
        if not leaf.parent and leaf.box.height <= 6 * layout.unit:
            by_window[layout.window_at(leaf.box)].append(leaf)
    for window, leaves in by_window.items():
        if window and window.role is Role.MENU:
            continue
        frame = window.box if window else layout.box
        rows = rows_of(leaves)
        menu_row = next((row for row in rows[:3] if _find_menu_bar(layout, frame, row)), None)
        menu_row = menu_row or next((row for row in rows[:8] if _find_inner_menu_bar(layout, row)), None)
        for at, row in enumerate(rows):
            if row is not menu_row:
                if not any(
                    _are_aligned(row, other) for other in rows[max(at - 1, 0) : at + 2] if other is not row
                ):
                    find_tabs(layout, row, frame)
                _find_toolbars(layout, row)
        if window or not layout.stacking:
            _find_status_bar(layout, frame, rows[-1])


def _are_aligned(row: list[Element], other: list[Element]) -> bool:
    """Whether two rows are lines of one table."""
    starts = [e.words[0].box.left for e in row if e.words]
    others = {e.words[0].box.left for e in other if e.words}
    matched = sum(not others.isdisjoint((start - 1, start, start + 1)) for start in starts)
    return matched >= max(2, 0.5 * len(starts)) or sum(e.role in (Role.CELL, Role.HEADER) for e in row) > 1


def _add_bar(layout: Layout, role: Role, box: Box) -> None:
    if not any(
        bar.role is role and box.share_inside(bar.box.grown(layout.unit)) > 0.5 for bar in layout.containers
    ):
        layout.add(role, box)


def _find_menu_bar(layout: Layout, frame: Box, row: list[Element]) -> bool:
    """Three or more short words, close together, from near the window's top left corner."""
    unit = layout.unit
    runs = runs_of([e for e in row if e.words and e.role is not Role.CELL], 2.8 * unit)
    run = runs[0] if runs else []
    if len(run) < 3 or run[0].box.left - frame.left > 6 * unit or run[0].box.top - frame.top > 6 * unit:
        return False
    short = [
        e
        for e in run
        if len(e.words) <= 2 and e.text[0].isalpha() and e.role in (Role.TEXT, Role.BUTTON, Role.MENU_ITEM)
    ]
    between = [e for e in within(row, around(run).grown(unit // 2)) if not e.words]
    if len(short) < 0.8 * len(run) or between or sum(e.role is Role.BUTTON for e in run) > 1:
        return False
    if any(name.role is Role.TEXT and is_open_tab(layout, name, run) for name in run):  # the tabs of a ribbon
        return False
    _make_menu_bar(layout, run)
    return True


def _find_inner_menu_bar(layout: Layout, row: list[Element]) -> bool:
    """A program in a web page has its menus further from the corner, but calls them what all programs do."""
    for run in runs_of([e for e in row if e.words and e.role in (Role.TEXT, Role.BUTTON)], 3.5 * layout.unit):
        if run[0].text == "File" and sum(e.text in _USUAL_MENUS for e in run) > 2:
            if any(is_open_tab(layout, name, run) for name in run):
                return False
            _make_menu_bar(layout, run)
            return True
    return False


def _make_menu_bar(layout: Layout, run: list[Element]) -> None:
    for element in filter(is_guess, run):
        element.role = Role.MENU_ITEM
    _add_bar(layout, Role.MENU_BAR, around(run).grown(layout.unit // 3))


def _find_toolbars(layout: Layout, row: list[Element]) -> None:
    unit = layout.unit
    tools = [e for e in row if e.role in (Role.ICON, Role.BUTTON, *INPUTS) or iconness(e) > 0.5]
    for run in runs_of(tools, 5 * unit):
        pictures = [e for e in run if e.icon is not None and not e.text[:1].isdigit()]
        if len(pictures) >= max(4, 0.6 * len(run)):
            _add_bar(layout, Role.TOOLBAR, around(run).grown(unit // 3))
            for tool, arrow in pairwise(run):
                if (
                    is_guess(arrow)
                    and points_down(arrow)
                    and arrow.box.left - tool.box.right <= unit
                    and is_level(tool.box, arrow.box)
                ):
                    arrow.parent = tool


def _find_status_bar(layout: Layout, frame: Box, row: list[Element]) -> None:
    line, unit = around(row), layout.unit
    if (
        frame.bottom - line.bottom <= 1.2 * unit
        and line.height <= 2.2 * unit
        and any(e.role is Role.TEXT for e in row)
    ):
        _add_bar(layout, Role.STATUS_BAR, frame._replace(top=line.top - unit // 3))
