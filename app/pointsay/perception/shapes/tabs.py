"""Tabs: names in a row, told by the mark on the open one or by their crosses."""

from itertools import pairwise

import numpy as np

from pointsay.perception.boxes import unstack
from pointsay.perception.elements import INPUTS, Element, Role, State
from pointsay.perception.layout import Layout, around, is_guess, runs_of
from pointsay.perception.pixels.glyphs import is_cross
from pointsay.screen.geometry import Box


def find_tabs(layout: Layout, row: list[Element], frame: Box) -> None:
    """Names side by side, of which one is marked as the open one, or which have crosses to close them."""
    unit = layout.unit
    for one, other in (*pairwise(row), *pairwise(row[::-1])):  # a wide tab looks like a field
        gap = max(other.box.left - one.box.right, one.box.left - other.box.right)
        if one.role is Role.TAB and other.role is Role.FIELD and is_guess(other) and other.words and gap <= 3:
            other.role = Role.TAB
    if any(is_cross(e) and frame.right - e.box.right > 8 * unit for e in row if not e.parent):
        crossed = {e.parent for e in layout.loose if e.parent in row and is_cross(e)}
        for field in (e for e in row if e in crossed and is_guess(e) and e.box.width < 25 * unit):
            field.role = Role.TAB
    names = [e for e in row if e.role in (Role.TEXT, Role.BUTTON, Role.TAB) and 0 < len(e.words) <= 8]
    names = [name for name in names if not name.text.endswith((":", "："))]
    crosses = {}
    for cross in (e for e in row if not e.words and is_cross(e)):
        before = [e for e in row if e.box.right <= cross.box.left + 2]
        if before and before[-1] in names and frame.right - cross.box.right > 3 * unit:
            crosses[before[-1]] = cross
    on_top = row[0].box.top - frame.top <= 2.5 * unit  # where a browser has them
    for run in runs_of(names, 24 * unit):
        opened = [name for name in run if is_guess(name) and is_open_tab(layout, name, run)]
        # Closed tabs have faces of their own, while the open one is part of its page.
        opened = [name for name in opened if name.role is Role.TEXT] or opened
        closable = [
            name
            for name in run
            if name in crosses
            and (
                crosses[name].box.left - name.box.right <= 2 * unit
                or name in opened
                or name.role is Role.TAB
                or on_top
            )
        ]
        if not (
            len(opened) == 1
            or (len(opened) > 1 and all(name.role is not Role.TEXT for name in opened))
            or len(closable) > 1
            or (closable and (opened or on_top))
            or (on_top and any(e.role is Role.TAB for e in run))
        ):
            continue
        for name in run if closable or len(opened) != 1 else _beside(opened[0], run, layout):
            if is_guess(name):
                name.role = Role.TAB
                name.states |= {State.SELECTED} if opened == [name] else set()
            if (
                name in crosses
                and crosses[name].box.left - name.box.right <= 22 * unit
                and name.role is Role.TAB
            ):
                crosses[name].parent = name
    for name, cross in crosses.items():
        if name.role is Role.TAB and not is_guess(name) and cross.box.left - name.box.right <= 2 * unit:
            cross.parent = name


def _beside(opened: Element, run: list[Element], layout: Layout) -> list[Element]:
    """The open tab's neighbours, which are no further apart than the room around its name explains."""
    unit = layout.unit
    bar = _underline(layout, opened, run)
    room = bar.width - opened.box.width if bar else 2 * unit
    near = next(some for some in runs_of(run, 1.6 * max(room, 0) + 6 * unit) if opened in some)
    return near if len(near) > 1 else []


def is_open_tab(layout: Layout, name: Element, names: list[Element]) -> bool:
    """Whether an underline or an outline sets one name apart from those beside it."""
    text = name.words[0].box.union(name.words[-1].box)
    if len(names) < 2 or any(
        top.role is Role.MENU and top.box.intersection(text.grown(layout.unit)) for top in layout.stacking
    ):
        return False
    if not any(map(str.isalpha, name.text)):
        return False
    return _underline(layout, name, names) is not None or _is_raised(layout, name, text, names)


def _underline(layout: Layout, name: Element, names: list[Element]) -> Box | None:
    """A bar that is bolder than a rule, further below the name than a link's underline, and under no other."""
    unit, text = layout.unit, name.words[0].box.union(name.words[-1].box)
    top = text.bottom + unit // 4
    band = layout.pixels[top : text.bottom + round(2.2 * unit)]
    if len(band) < 4 or all(other.role is Role.BUTTON for other in names):
        return None
    x, half = text.centre.x, max(min(text.width // 2, round(0.6 * unit)), 1)
    own = band[:, x - half : x + half].astype(int)
    colours = own[:, half]
    others = band[:, [other.box.centre.x for other in names if other is not name]]
    bar = (np.ptp(own, axis=1).max(axis=1) <= 8) & (np.abs(colours - colours[0]).max(axis=1) > 40)
    bar &= np.abs(others - colours[:, None]).max(axis=2).min(axis=1) > 40
    rows = np.flatnonzero(bar)
    if not len(rows) or bar[-1] or rows[-1] - rows[0] >= min(0.45 * unit, len(rows) + 1):
        return None
    row = int(rows[len(rows) // 2])
    if len(rows) < (1 if np.ptp(colours[row]) > 80 else max(2, 0.12 * unit)):
        return None
    ends = np.flatnonzero(np.abs(band[row] - colours[row]).max(axis=1) > 24)
    left, right = int(ends[ends < x].max(initial=0)), int(ends[ends > x].min(initial=band.shape[1]))
    # The lower border of a button or a field turns up at its ends.
    sides = layout.pixels[text.centre.y, max(left - unit // 2, 0) : min(left + 2, text.left - 1)].astype(int)
    boxed = bool(len(sides) and np.abs(sides - colours[row]).max(axis=1).min() <= 24)
    fitting = 1.2 * unit <= right - left <= text.width + 28 * unit
    fields = (
        each.box for each in layout.controls if each.role in INPUTS
    )  # one with the focus has a bold top
    boxed |= any(abs(each.top - top - row) <= 3 and abs(each.left - left) <= unit for each in fields)
    return Box(left, top + row, right, top + row + 1) if fitting and not boxed else None


def _is_raised(layout: Layout, name: Element, text: Box, names: list[Element]) -> bool:
    """An open tab stands on the edge of its page, and often runs into it."""
    unit, level = layout.unit, layout.drawing.level_lines
    others = [other for other in names if other is not name]
    nearest = min(others, key=lambda other: abs(other.box.centre.x - text.centre.x))
    gap = max(nearest.box.left - name.box.right, name.box.left - nearest.box.right)
    if name.role is not Role.TEXT:
        touching = level[np.abs(level[:, [1]] - (name.box.top, name.box.bottom)).min(axis=1) <= 2]
        end = around(names).right
        longer = (touching[:, 0] <= end + 2 * unit) & (touching[:, 2] >= end + 4 * unit)
        return bool(longer.any()) and gap <= (3 * unit if nearest.role is Role.TEXT else 3)
    if gap > 8 * unit:
        return False
    spans = level[(level[:, 0] <= text.left - 2) & (level[:, 2] >= text.right + 2)]
    tops = [
        line
        for line in unstack(spans)
        if 1 < text.top - line.top <= 1.6 * unit and line.width < text.width + 40 * unit
    ]
    tops = [line for line in tops if not any(line.left < e.box.centre.x < line.right for e in others)]
    under, beside = (
        lines[(lines[:, 1] >= text.bottom) & (lines[:, 1] <= text.bottom + 1.6 * unit)]
        for lines in (spans, level)
    )
    return (
        bool(tops)
        and not len(under)
        and bool((np.abs(beside[:, [0, 2]] - (tops[0].right, tops[0].left)) <= 1.5 * unit).any())
    )
