"""Rows, columns and lists, from how things line up."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

import numpy as np

from pointsay.perception.elements import INPUTS, Element, Role
from pointsay.perception.layout import TOP_LEVELS, Layout, around, is_guess, rows_of
from pointsay.screen.geometry import Box

ElementRow = list[Element]


def find_tables(layout: Layout) -> None:
    """Needs each element's parent: things in different panes are not in one table, however they line up."""
    panes = defaultdict(list)
    for leaf in layout.leaves:
        pane = next((a for a in leaf.ancestors if a.role.is_container and a.role is not Role.ROW), None)
        part = (
            leaf.parent
            and not leaf.parent.role.is_container
            and leaf.parent.role not in (Role.ITEM, Role.CELL, Role.TEXT_AREA)
        )
        if (
            not part
            and leaf.box.height <= 6 * layout.unit
            and leaf.role not in (Role.MENU_ITEM, Role.TAB, Role.SCROLL_BAR)
            and (not pane or pane.role in (Role.PANEL, Role.SIDEBAR, *TOP_LEVELS))
        ):
            panes[pane].append(leaf)
    for pane, leaves in panes.items():
        sides = _side_by_side(leaves, layout.unit)
        for side in sides:
            rows = rows_of(side)
            for block in _blocks(rows, layout.unit):
                _make_table(layout, block, pane)
            sidebar = pane and pane.role is Role.SIDEBAR
            if (
                len(sides) > 1
                and side is sides[0]
                and not sidebar
                and _is_sidebar(rows, pane.box if pane else layout.box)
            ):
                _enclose_in_sidebar(layout, side, pane)
                sidebar = True
            for text in (e for e in side if sidebar and e.role is Role.TEXT and len(rows) > 2):
                text.role = Role.ITEM
    for leaf in layout.leaves:
        drawn = next((a for a in leaf.ancestors if a.role is Role.ROW), None)
        leaf.row = drawn or leaf.row or (leaf.parent and leaf.parent.row)
        leaf.column = leaf.column or (leaf.parent and leaf.parent.column)


def _side_by_side(leaves: list[Element], unit: int) -> list[list[Element]]:
    """Split at each gutter whose two sides keep rows of their own, as the columns of one table do not."""
    ordered = sorted(leaves, key=lambda leaf: leaf.box.left)
    reach = ordered[0].box.right
    for at, leaf in enumerate(ordered):
        if leaf.box.left - reach >= unit and min(at, len(ordered) - at) >= 4:
            left, right = (
                np.unique([e.box.centre.y // 2 * 2 for e in side]) for side in (ordered[:at], ordered[at:])
            )
            level = np.abs(left[:, None] - right) <= 0.3 * unit
            if (
                min(len(left), len(right)) >= 3
                and max(level.any(axis=0).mean(), level.any(axis=1).mean()) < 0.7
                and not _are_labels(ordered[:at], ordered[at:], unit)
            ):
                return [ordered[:at], *_side_by_side(ordered[at:], unit)]
        reach = max(reach, leaf.box.right)
    return [ordered]


def _are_labels(left: list[Element], right: list[Element], unit: int) -> bool:
    """Whether what is left of a gutter is the labels of the fields that start at its other edge."""
    fields = [each for each in right if each.role in INPUTS and each.box.left - right[0].box.left < unit]
    texts = [each for each in left if each.role is Role.TEXT]
    beside = sum(
        any(each.box.top <= text.box.top and text.box.bottom <= each.box.bottom for text in texts)
        for each in fields
    )
    return beside >= max(2, len(texts) / 2, 0.7 * len(fields))


def _is_sidebar(rows: list[ElementRow], frame: Box) -> bool:
    box = around(e for row in rows for e in row)
    return (
        len(rows) >= 4
        and box.height >= 1.9 * len(rows) * median(row[0].box.height for row in rows)
        and box.right - frame.left <= 0.3 * frame.width
        and box.left - frame.left <= 0.05 * frame.width
    )


def _enclose_in_sidebar(layout: Layout, leaves: list[Element], pane: Element | None) -> None:
    sidebar = layout.add(
        Role.SIDEBAR, around(leaves).grown(layout.unit // 2).intersection(layout.box) or layout.box
    )
    sidebar.parent = pane
    for leaf in leaves:
        if leaf.parent is pane:
            leaf.parent = sidebar


def _blocks(rows: list[ElementRow], unit: int) -> list[list[ElementRow]]:
    """Runs of three or more rows whose contents line up, at a steady spacing."""
    blocks: list[list[ElementRow]] = [rows[:1]]
    for above, row in pairwise(rows):
        block = blocks[-1]
        step = row[0].box.centre.y - above[0].box.centre.y
        usual = above[0].box.centre.y - block[-2][0].box.centre.y if len(block) > 1 else step
        if step <= min(1.7 * usual, 9 * unit) and any(_line_up(earlier, row, unit) for earlier in block[-2:]):
            block.append(row)
        else:
            blocks.append([row])
    # A row of tools or tabs above a table lines up with it here and there, by chance.
    blocks = [b[1:] if len(b) > 2 and not _line_up(b[1], b[0], unit, 0.7) else b for b in blocks]
    return [block for block in blocks if len(block) >= 3]


def _line_up(above: ElementRow, row: ElementRow, unit: int, share: float = 0.5) -> bool:
    """Whether enough of `row` shares its left sides, right sides or middles with `above`."""
    if len(row) < 2:
        return False
    upper, lower = (
        np.array([(e.box.left, e.box.right, e.box.centre.x) for e in some]) for some in (above, row)
    )
    matched = (np.abs(upper[:, None] - lower) <= 0.5 * unit).any(axis=(0, 2)).sum()
    return bool(matched >= max(2, share * min(len(row), len(above))))


def _make_table(layout: Layout, block: list[ElementRow], pane: Element | None) -> None:
    whole = around(e for row in block for e in row)
    columns = _columns(block)
    if len(columns) < 2:
        return
    for cells in block:
        if any(a.role is Role.ROW for a in cells[0].ancestors):
            continue
        row = layout.add(Role.ROW, around(cells)._replace(left=whole.left, right=whole.right))
        row.parent = pane
        for cell in cells:
            cell.row = row
    headed = _has_headings(block, columns)
    for cells in columns:
        column = layout.add(Role.COLUMN, around(cells)._replace(top=whole.top, bottom=whole.bottom))
        column.parent = pane
        for cell in cells:
            cell.column = column
            if headed and cell in block[0] and cell.text and not column.name:
                column.name = cell.text
                if is_guess(cell):
                    cell.role = Role.HEADER
            elif cell.role is Role.TEXT and headed:
                cell.role = Role.CELL
    _name_sheet_cells(block)


def _name_sheet_cells(block: list[ElementRow]) -> None:
    """Under a row of letters and beside a column of numbers, a cell is called B3."""
    headings = [cell.text for cell in block[0]]
    if sum(text.isalpha() and text.isupper() and len(text) <= 2 for text in headings) < max(
        3, 0.7 * len(headings)
    ):
        return
    for row in block[1:]:
        for cell in row[1:] if row[0].text.isdigit() else ():
            if cell.column and cell.column.name and not cell.name:
                cell.name = cell.column.name + row[0].text


def _columns(block: list[ElementRow]) -> list[list[Element]]:
    """The fullest rows set the columns. Whatever else overlaps just one of them joins it."""
    spans: list[list[int]] = []
    columns: list[list[Element]] = []
    for row in sorted(block, key=len, reverse=True):
        for cell in row:
            box = cell.box
            overlaps = {
                at: min(box.right, right) - max(box.left, left)
                for at, (left, right) in enumerate(spans)
                if left < box.right and right > box.left
            }
            best = max(overlaps, key=overlaps.__getitem__, default=None)
            if best is None or overlaps[best] <= 2:
                spans.append([box.left, box.right])
                columns.append([cell])
                continue
            columns[best].append(cell)
            if sum(overlap > 2 for overlap in overlaps.values()) == 1:
                spans[best] = [min(spans[best][0], box.left), max(spans[best][1], box.right)]
    return [column for column in columns if len(column) > 1]


def _has_headings(block: list[ElementRow], columns: list[list[Element]]) -> bool:
    first = [cell for cell in block[0] if cell.text]
    if any(cell.role is Role.HEADER for cell in first):
        return True
    if len(first) < 3 or any(cell.role in INPUTS for row in block for cell in row[:2]):
        return False
    wordy = sum(not any(map(str.isdigit, cell.text)) and len(cell.words) <= 4 for cell in first)
    return wordy >= 0.8 * len(first) and len(first) >= 0.5 * len(columns) and median(map(len, block)) >= 3
