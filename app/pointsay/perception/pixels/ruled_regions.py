"""Faces that are not one smooth area, found by the lines along their top and bottom.

A steep gradient, a gloss, a label set into the border or text that runs to the edge all break a face up.
"""

import numpy as np

from pointsay.perception.boxes import Boxes, Pixels, areas, crop, neighbours, shared, sizes, stack, unstack
from pointsay.perception.pixels.edges import INK
from pointsay.perception.pixels.filled_regions import FilledRegion
from pointsay.screen.geometry import Box

_SIDE_STEP = 3  # a side may be fainter than a face needs, since the two lines say where to look for it
_MAX_PAIRS = 600


def add_ruled_faces(
    faces: list[FilledRegion], lines: Boxes, pixels: Pixels, across: Pixels, unit: int
) -> list[FilledRegion]:
    """`faces`, with each that was found in pieces or not at all made whole. `lines` are the level ones."""
    boxes = stack(face.box for face in faces)
    widths, heights = sizes(boxes)
    added: list[FilledRegion] = []
    pieces: set[int] = set()
    for top, bottom in _pairs(lines, unit):
        span = Box(bottom.left, top.bottom - 1, bottom.right, bottom.top)
        common = shared(boxes, np.array(span))
        # A row of buttons, or a field with a button on its end, lies between two lines too.
        spanning = heights >= max(0.7 * span.height, 1.2 * unit)
        snug = areas(boxes) <= 2 * span.area
        if common[spanning & snug].sum() >= 0.5 * span.area or not (box := _with_sides(span, across, unit)):
            continue
        if any(face.box.intersection(box.grown(-2)) for face in added):
            continue
        within = common >= 0.7 * areas(boxes)
        if (within & (heights >= 1.3 * unit) & (widths >= 2 * heights)).any():  # it frames other controls
            continue
        pieces.update(np.flatnonzero(within & (widths >= 0.5 * box.width)).tolist())
        red, green, blue = np.median(crop(pixels, box)[::2, ::4].reshape(-1, 3), axis=0).astype(int).tolist()
        added.append(FilledRegion(box, (red, green, blue), round=False, whole=True, solid=True))
    return [face for index, face in enumerate(faces) if index not in pieces] + added


def _pairs(lines: Boxes, unit: int) -> list[tuple[Box, Box]]:
    """Each line with the nearest one above it that has the same ends, but for a notch at the left."""
    lines = lines[sizes(lines)[0] >= 3 * unit]
    first, second = neighbours(lines, -unit, 14 * unit)
    top, bottom = lines[first], lines[second]
    height, notch = bottom[:, 1] - top[:, 3], top[:, 0] - bottom[:, 0]
    fits = (height >= 0) & (np.abs(top[:, 2] - bottom[:, 2]) <= 0.7 * unit) & (notch >= -0.7 * unit)
    fits &= (notch <= 0.7 * unit) | ((notch <= 25 * unit) & (height >= 2.2 * unit))
    order = np.flatnonzero(fits)[np.argsort(height[fits], kind="stable")]
    nearest = order[np.sort(np.unique(second[order], return_index=True)[1])]
    nearest = nearest[height[nearest] >= 1.1 * unit][:_MAX_PAIRS]
    return list(zip(unstack(top[nearest]), unstack(bottom[nearest]), strict=True))


def _with_sides(span: Box, across: Pixels, unit: int) -> Box | None:
    """The box between the edges that close both ends. Round corners put them beyond the lines."""
    rows = across[span.top + span.height // 4 : span.bottom - span.height // 4]
    sides = []
    for end, inwards in ((span.left, 1), (span.right, -1)):
        columns = np.clip(end + inwards * np.arange(unit // 5, -round(0.7 * unit), -1), 0, rows.shape[1] - 1)
        closed = (rows[:, columns] >= _SIDE_STEP).mean(axis=0) >= 0.9
        if not closed.any():
            return None
        sides.append(int(columns[closed.argmax()]))
    left, right = sides
    # Selected text has sides too, but no room to spare at either.
    margins = rows[:, left + 3 : left + 3 + unit // 3], rows[:, max(right - 2 - unit // 3, 0) : right - 2]
    roomy = any(margin.size and margin.max() < INK for margin in margins)
    return span._replace(left=left, right=right) if roomy else None
