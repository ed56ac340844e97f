"""Faces that share borders, as the cells of a ruled table do."""

from typing import NamedTuple

import numpy as np

from pointsay.perception.boxes import Boxes, Flags, gaps, link, neighbours, sizes, smallest_around, stack
from pointsay.perception.pixels.strokes import Drawing


class Company(NamedTuple):
    """For each face, how many of its size it shares borders with, itself included."""

    across: list[int]
    down: list[int]
    in_grid: list[bool]
    on_pane: list[bool]  # it stands directly on a wider face


def company_of(boxes: Boxes, unit: int) -> Company:
    first, second = neighbours(boxes, 3, 3)
    a, b = boxes[first], boxes[second]
    across, down = gaps(a, b)
    same = np.abs(a - b) <= 2
    low = np.maximum(sizes(a)[1], sizes(b)[1]) <= 6 * unit
    beside = same[:, 1] & same[:, 3] & (across >= -1) & low
    stacked = same[:, 0] & same[:, 2] & (down >= -1)
    row, pile = (link(len(boxes), first[pairs], second[pairs]) for pairs in (beside, stacked))
    stacked &= low
    sheet = link(len(boxes), first[stacked | beside], second[stacked | beside])
    enough = [np.bincount(sheet[first[pairs]], minlength=len(boxes)) >= 3 for pairs in (stacked, beside)]
    on_pane = np.zeros(len(boxes), bool)
    on_pane[first[(down >= -1) & (-across >= sizes(a)[0] - 3) & (sizes(b)[0] > 1.2 * sizes(a)[0])]] = True
    return Company(
        np.bincount(row)[row].tolist(),
        np.bincount(pile)[pile].tolist(),
        (enough[0] & enough[1])[sheet].tolist(),
        on_pane.tolist(),
    )


def in_cells(boxes: Boxes, drawing: Drawing) -> Flags:
    """Which boxes lie directly in a cell of a ruled grid, and not on a button or a menu."""
    faces = stack(face.box for face in drawing.faces)
    faces = faces[np.minimum(*sizes(faces)) >= 1.2 * drawing.unit]
    is_cell = np.array([*company_of(faces, drawing.unit).in_grid, False])
    return is_cell[smallest_around(boxes, faces, 0.75)]
