"""What is drawn in part of a picture, grouped into rows. Nothing is read here."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from pointsay.perception.boxes import Boxes, Indices, Pixels, crop, enclose, stack, unstack
from pointsay.perception.pixels.text_lines import Line, find_lines
from pointsay.perception.pixels.tracing import trace
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

# Sizes are in units, the height of a line of text.
_TALLEST = 6  # of anything in a cell
_LEADING = 0.95  # the widest gap between the lines of one cell
_MOST_LINES = 8
_RULED = 0.6  # a line across this much of a table parts two rows

Shares = NDArray[np.float64]


@dataclass(frozen=True)
class Drawn:
    unit: int
    pieces: list[Line]  # each a few words, or an icon
    rules: Boxes  # level lines, and the edges of stripes
    walls: Boxes  # upright ones

    @classmethod
    def of(cls, scene: Scene, unit: int, area: Box) -> "Drawn":
        """Without what tooltips and menus show."""
        pixels, popups = scene.frame.pixels, popups_of(scene)
        drawing, offset = trace(crop(pixels, area), unit, unit), np.array([area.left, area.top] * 2)
        rules = drawing.level_lines + offset
        lines = (unstack(stack(line) + offset) for line in find_lines(drawing))
        pieces = [piece for line in lines for piece in _unframed(pixels, line, rules, unit)]
        pieces = [piece for piece in pieces if not any(popup.contains(piece[0].centre) for popup in popups)]
        return cls(unit, pieces, rules, drawing.upright_lines + offset)

    @cached_property
    def boxes(self) -> Boxes:
        return stack(map(enclose, self.pieces))


@dataclass(eq=False)
class DrawnRow:
    pieces: list[Line]
    walls: Indices = field(default_factory=lambda: np.zeros(0, np.int64))  # where they cross it
    ruled: float = 0.0  # the share of the area's width that a line above it runs across
    is_on_rule: bool = False  # its letters touch a line under them

    def moved(self, down: int) -> "DrawnRow":
        return replace(self, pieces=[[blob.moved(0, down) for blob in piece] for piece in self.pieces])

    @property
    def text_height(self) -> float:
        return float(np.median(self.boxes[:, 3] - self.boxes[:, 1]))

    @property
    def is_under_rule(self) -> bool:
        return self.ruled >= _RULED

    @cached_property
    def boxes(self) -> Boxes:
        return stack(map(enclose, self.pieces))

    @cached_property
    def box(self) -> Box:
        return enclose(unstack(self.boxes))

    @cached_property
    def middle(self) -> float:
        return float(np.median(self.boxes[:, 1] + self.boxes[:, 3])) / 2


def popups_of(scene: Scene) -> list[Box]:
    return [scene.frame.box_to_image(window.box) for window in scene.windows if window.popup]


def _unframed(pixels: Pixels, line: Line, rules: Boxes, unit: int) -> list[Line]:
    """The outline of a small cell, or of the row that has the keyboard, makes one blob of all that is in it."""
    box = enclose(line)
    if len(line) > 1 or box.width < unit or not 1.3 * unit < box.height < 4 * unit:
        return [line]
    beside = rules[(rules[:, 0] < box.right + unit) & (rules[:, 2] > box.left - unit)]
    is_cell = all((np.abs(beside[:, 1] - level) <= 2).any() for level in (box.top, box.bottom - 1))
    if not is_cell and box.width < 4 * box.height:
        return [line]
    inner = box.grown(-2)
    found = [
        unstack(stack(each) + inner[:2] * 2) for each in find_lines(trace(crop(pixels, inner), unit, unit))
    ]
    return found if found and enclose(map(enclose, found)).height <= inner.height - 3 else [line]


def rows_in(drawn: Drawn, area: Box) -> list[DrawnRow]:
    """From top to bottom. The lines of a cell whose text wraps are in one row."""
    unit, boxes = drawn.unit, drawn.boxes
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    within = (boxes[:, 0] >= area.left - 2) & (boxes[:, 2] <= area.right + 2) & (height <= _TALLEST * unit)
    within &= (boxes[:, 1] >= area.top) & (boxes[:, 3] <= area.bottom)
    is_divider = (width <= 0.25 * unit) & (height >= 1.25 * unit)  # between two headings
    chosen = np.flatnonzero(within & ~is_divider & (np.maximum(width, height) >= 0.25 * unit))
    rules = _rule_shares(drawn.rules, area)
    lines = _lines([drawn.pieces[at] for at in chosen.tolist()], unit, rules)
    rows = [
        DrawnRow(sorted(piece for line in group for piece in line.pieces)) for group in _wrapped(lines, unit)
    ]
    walls = drawn.walls[(drawn.walls[:, 0] >= area.left - 2) & (drawn.walls[:, 2] <= area.right + 3)]
    for above, row in zip([None, *rows], rows, strict=False):
        row.ruled = _ruled(rules, above.middle if above else row.box.top - 2 * unit, row.middle)
        base = int(np.median(row.boxes[:, 3]))
        row.is_on_rule = bool(rules[base - 1 : base + 2].max(initial=0) >= 0.3)
        crossing = walls[(walls[:, 1] <= row.middle - 0.5 * unit) & (walls[:, 3] >= row.middle + 0.5 * unit)]
        places = np.sort((crossing[:, 0] + crossing[:, 2]) // 2)
        row.walls = places[np.diff(places, prepend=-unit) > 0.4 * unit]
    return rows


def _rule_shares(rules: Boxes, area: Box) -> Shares:
    """For each level, how much of `area` lines run across, in one piece or in several."""
    lengths = np.minimum(rules[:, 2], area.right) - np.maximum(rules[:, 0], area.left)
    return np.bincount((rules[:, 1] + rules[:, 3]) // 2, np.maximum(lengths, 0)) / area.width


def _ruled(rules: Shares, top: float, bottom: float) -> float:
    return float(rules[max(round(top), 0) : round(bottom)].max(initial=0))


def _lines(pieces: list[Line], unit: int, rules: Shares) -> list[DrawnRow]:
    """Things that stand side by side. A dash or a dot makes no line by itself."""
    levels, boxes = np.flatnonzero(rules >= _RULED), list(map(enclose, pieces))
    slots = np.searchsorted(levels, [box.centre.y for box in boxes]).tolist()
    groups: list[tuple[Box, list[Line]]] = []
    last = -1
    for slot, box, piece in sorted(
        zip(slots, boxes, pieces, strict=True), key=lambda each: (each[0], each[1].top)
    ):
        if slot == last and box.top < groups[-1][0].bottom - min(2, box.height - 1):
            groups[-1][1].append(piece)
            groups[-1] = groups[-1][0].union(box), groups[-1][1]
        else:
            groups.append((box, [piece]))
        last = slot
    lines = [DrawnRow(members) for box, members in groups if box.height >= 0.5 * unit]
    for above, line in pairwise(lines):
        line.ruled = _ruled(rules, above.middle, line.middle)
    return lines


def _wrapped(lines: list[DrawnRow], unit: int) -> list[list[DrawnRow]]:
    """Close lines are one row where only one of them is full, or where the rows around are built alike."""
    groups: list[list[DrawnRow]] = []
    for line in lines:
        if groups and not line.is_under_rule and line.box.top - groups[-1][-1].box.bottom <= _LEADING * unit:
            groups[-1].append(line)
        else:
            groups.append([line])
    rows = []
    for at, group in enumerate(groups):
        counts = sorted(len(line.pieces) for line in group)
        around = groups[max(at - 2, 0) : at] + groups[at + 1 : at + 3]
        is_sparse = len(group) > 1 and counts[-2] <= 0.6 * counts[-1]
        is_between_rules = group[0].is_under_rule and all(each[0].is_under_rule for each in around[-2:])
        is_usual = (
            len(group) <= 3 and any(len(each) == len(group) for each in around) and _is_set_off(groups, at)
        )
        is_one = len(group) <= _MOST_LINES and (is_sparse or is_usual)
        is_one |= is_between_rules and len(group) <= 3 and len(around) > 1 and _is_set_off(groups, at)
        rows += [group] if is_one else [[line] for line in group]
    return rows


def _is_set_off(groups: list[list[DrawnRow]], at: int) -> bool:
    """Whether a group's lines are clearly closer to each other than to the groups beside it."""
    group = groups[at]
    inner = [b.middle - a.middle for a, b in pairwise(group)]
    outer = [b[0].middle - a[-1].middle for a, b in pairwise(groups[max(at - 1, 0) : at + 2])]
    return bool(inner and outer) and min(outer) >= 1.2 * median(inner)
