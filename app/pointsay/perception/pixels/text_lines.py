"""From marks to blobs (a word or an icon) and from blobs to lines."""

import numpy as np

from pointsay.perception.boxes import (
    Boxes,
    Flags,
    Indices,
    areas,
    gaps,
    link,
    neighbours,
    shared,
    sizes,
    unite,
    unstack,
)
from pointsay.perception.pixels.strokes import Drawing
from pointsay.screen.geometry import Box

Line = list[Box]
"""Blobs side by side, from left to right."""


def find_lines(drawing: Drawing) -> list[Line]:
    unit = drawing.unit
    blobs = _join_small(_join_close(drawing.marks, drawing), unit)
    blobs = _join_close(blobs, drawing)
    first, second = neighbours(blobs, 4 * unit, 0)
    a, b = blobs[first], blobs[second]
    across, down = gaps(a, b)
    low, high = np.sort([sizes(a)[1], sizes(b)[1]], axis=0)
    speck = low <= 0.45 * np.maximum(high, unit)  # a hyphen, a full stop or a quotation mark
    level = np.where(
        speck,
        (down <= 0) & ((high <= 2.5 * unit) | (across <= 0.2 * high)),
        (-down >= 0.6 * low) & (high <= 2 * low),
    )
    # A speck reaches no further than a space, so that a dotted line or a ruler does not tie things together.
    level &= ~speck | (across <= 0.9 * unit)
    # The spaces of a fixed-width font are wider than its small letters are tall.
    reach = np.where(high > 1.4 * unit, 0.6 * high, 1.05 * np.maximum(high, unit))
    joined = level & (across <= reach)
    joined[joined] = ~_parted(a[joined], b[joined], drawing)
    group = link(len(blobs), first[joined], second[joined])
    # A few words that lost touch with their neighbours still lie in the box of their line.
    spans = unite(blobs, group)
    first, second = neighbours(spans, 0, 0)
    heights = np.sort(sizes(spans)[1][np.array([first, second])], axis=0)
    nested = shared(spans[first], spans[second]) >= 0.7 * np.minimum(
        areas(spans[first]), areas(spans[second])
    )
    nested &= heights[1] <= 2 * np.maximum(heights[0], unit)
    group = link(len(spans), first[nested], second[nested])[group]
    lines: dict[int, Line] = {}
    for number, blob in sorted(zip(group.tolist(), unstack(blobs), strict=True)):
        lines.setdefault(number, []).append(blob)
    return list(lines.values())


def join_glyph_parts(parts: list[Box], unit: int) -> Indices:
    """A group number for each part, the same for those that make up one icon."""
    boxes = np.array(parts, np.int64).reshape(-1, 4)
    group = np.arange(len(boxes))
    first, second = neighbours(boxes, 0.45 * unit, 0.45 * unit)
    apart = np.maximum(*gaps(boxes[first], boxes[second]))
    around = dict(enumerate(parts))
    for pair in np.argsort(apart, kind="stable").tolist():
        one, other = int(group[first[pair]]), int(group[second[pair]])
        if one != other and _one_glyph(around[one], around[other], int(apart[pair]), unit):
            around[one] = around[one].union(around.pop(other))
            group[group == other] = one
    return np.unique(group, return_inverse=True)[1]


def _one_glyph(a: Box, b: Box, gap: int, unit: int) -> bool:
    both = a.union(b)
    longest = max(a.width, a.height, b.width, b.height)
    if max(both.width, both.height) <= 1.3 * longest:  # a badge, a bar or the other half
        return gap <= 0.25 * unit or min(a.width, a.height, b.width, b.height) <= 0.45 * unit
    small = min(max(a.width, a.height), max(b.width, b.height)) <= 0.7 * unit
    return max(both.width, both.height) <= 1.8 * unit and (gap <= 0.25 * unit or small)


def _join_close(boxes: Boxes, drawing: Drawing) -> Boxes:
    """Join marks that overlap, and the letters of a word."""
    first, second = neighbours(boxes, drawing.unit, 0)
    a, b = boxes[first], boxes[second]
    across, down = gaps(a, b)
    low, high = np.sort([sizes(a)[1], sizes(b)[1]], axis=0)
    overlapping = shared(a, b) >= 0.4 * np.minimum(areas(a), areas(b))
    # A long stroke, such as a line of a chart, does not own all the text in its box.
    overlapping &= (high <= 5 * drawing.unit) | (np.maximum(sizes(a)[0], sizes(b)[0]) <= 1.4 * high)
    beside = (across <= np.maximum(0.2 * high, 2)) & (-down >= 0.6 * low)
    beside &= (high <= 1.6 * drawing.unit) | ((across <= 0.12 * high) & (high <= 2 * low))
    for ring, other in ((a, b), (b, a)):  # no letter is square and stands out both above and below the next
        width, height = sizes(ring)
        square = (np.abs(width - height) <= 2) & (height > 1.25 * drawing.unit)
        beside &= ~(
            square & (across >= 3) & (other[:, 1] - ring[:, 1] >= 2) & (ring[:, 3] - other[:, 3] >= 1)
        )
    beside[beside] = ~_parted(a[beside], b[beside], drawing)
    joined = overlapping | beside
    return unite(boxes, link(len(boxes), first[joined], second[joined]))


def _join_small(boxes: Boxes, unit: int) -> Boxes:
    """Join dots, accents and bars to the nearest thing above or below them."""
    first, second = neighbours(boxes, -1, unit)
    small, host = np.concatenate([first, second]), np.concatenate([second, first])
    width, height = sizes(boxes)
    across, down = gaps(boxes[small], boxes[host])
    fits = (height[small] <= np.maximum(0.36 * unit, 0.25 * height[host])) & (-across >= 0.6 * width[small])
    fits &= (down <= np.maximum(0.27 * unit, 0.25 * height[host])) | (
        (height[host] <= 0.36 * unit) & (down <= 0.4 * unit)
    )
    # Over a large letter only its dot belongs to it; over a large icon there may be a rule or a word.
    fits &= (down <= 0.4 * unit) | (
        (np.abs(width[small] - height[small]) <= 2)
        & (boxes[small, 1] < boxes[host, 1])
        & (height[small] <= 0.2 * height[host])
    )
    order = np.flatnonzero(fits)[np.argsort(down[fits], kind="stable")]
    nearest = order[np.unique(small[order], return_index=True)[1]]
    chosen = np.concatenate([nearest, order[height[host[order]] <= 0.36 * unit]])
    return unite(boxes, link(len(boxes), small[chosen], host[chosen]))


def _parted(a: Boxes, b: Boxes, drawing: Drawing) -> Flags:
    """Whether a line or the side of a face runs between two things that are side by side."""
    walls = drawing.walls
    start, end = np.minimum(a[:, 2], b[:, 2]), np.maximum(a[:, 0], b[:, 0])
    top, bottom = np.maximum(a[:, 1], b[:, 1]), np.minimum(a[:, 3], b[:, 3])
    low, high = np.searchsorted(walls[:, 0], start), np.searchsorted(walls[:, 0], end, side="right")
    count = np.maximum(high - low, 0)
    pair = np.repeat(np.arange(len(a)), count)
    wall = walls[low[pair] + np.arange(len(pair)) - np.repeat(np.cumsum(count) - count, count)]
    parted = np.zeros(len(a), bool)
    parted[pair[(wall[:, 1] < top[pair]) & (wall[:, 2] > bottom[pair])]] = True
    return parted & (end - start >= 3)  # a line behind a word does not part its letters
