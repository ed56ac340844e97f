"""Many boxes at once, as rows of left, top, right and bottom."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from pointsay.screen.geometry import Box

Pixels = NDArray[np.uint8]
Boxes = NDArray[np.int64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


def stack(boxes: Iterable[Box]) -> Boxes:
    return np.fromiter(chain.from_iterable(boxes), np.int64).reshape(-1, 4)


def unstack(boxes: Boxes) -> list[Box]:
    return list(map(Box._make, boxes.tolist()))


def enclose(boxes: Iterable[Box]) -> Box:
    every = list(boxes)
    if len(every) == 1:
        return every[0]
    lefts, tops, rights, bottoms = zip(*every, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def sizes(boxes: Boxes) -> tuple[Indices, Indices]:
    return boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]


def areas(boxes: Boxes) -> Indices:
    width, height = sizes(boxes)
    return width * height


def gaps(a: Boxes, b: Boxes) -> tuple[Indices, Indices]:
    """The space across and down between boxes, row by row. An overlap is negative."""
    return (
        np.maximum(a[..., 0], b[..., 0]) - np.minimum(a[..., 2], b[..., 2]),
        np.maximum(a[..., 1], b[..., 1]) - np.minimum(a[..., 3], b[..., 3]),
    )


def shared(a: Boxes, b: Boxes) -> Indices:
    """The area that boxes have in common, row by row."""
    across, down = gaps(a, b)
    return np.minimum(across, 0) * np.minimum(down, 0)


def inside(boxes: Boxes, outer: Box, share: float = 0.8) -> Indices:
    """Which boxes have at least `share` of their area in `outer`."""
    return np.flatnonzero(shared(boxes, np.array(outer)) >= share * np.maximum(areas(boxes), 1))


def neighbours(boxes: Boxes, across: float, down: float) -> tuple[Indices, Indices]:
    """Every pair of boxes no further apart than given, once. The first of a pair is the higher."""
    order = np.argsort(boxes[:, 1], kind="stable")
    ranked = boxes[order]
    counts = np.searchsorted(ranked[:, 1], ranked[:, 3] + down, side="right") - np.arange(len(boxes)) - 1
    firsts, seconds = [order[:0]], [order[:0]]
    for start in range(0, len(boxes), 512):  # in parts, so that a crowded screen needs little memory
        count = counts[start : start + 512]
        first = np.repeat(np.arange(start, start + len(count)), count)
        second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(count) - count, count)
        left, right = ranked[:, 0], ranked[:, 2]
        near = (left[first] - right[second] <= across) & (left[second] - right[first] <= across)
        firsts.append(order[first[near]])
        seconds.append(order[second[near]])
    return np.concatenate(firsts), np.concatenate(seconds)


def link(count: int, first: Indices, second: Indices) -> Indices:
    """A group number from 0 up for each of `count` things, given the pairs that belong together."""
    group = np.arange(count)
    while (group[first] != group[second]).any():
        low = np.minimum(group[first], group[second])
        np.minimum.at(group, np.concatenate([group[first], group[second]]), np.concatenate([low, low]))
        while (group[group] != group).any():
            group = group[group]
    return np.unique(group, return_inverse=True)[1]


def unite(boxes: Boxes, group: Indices) -> Boxes:
    """The box around each group."""
    if not len(boxes):
        return boxes
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    ranked = boxes[order]
    return np.hstack([np.minimum.reduceat(ranked[:, :2], starts), np.maximum.reduceat(ranked[:, 2:], starts)])


def smallest_around(inner: Boxes, outer: Boxes, share: float = 0.8) -> Indices:
    """For each inner box, the smallest outer box that holds `share` of it, or -1."""
    found = np.full(len(inner), -1)
    if not len(outer):
        return found
    order = np.argsort(areas(outer), kind="stable")
    ranked = outer[order]
    for start in range(0, len(inner), 128):
        part = inner[start : start + 128]
        near = np.flatnonzero((ranked[:, 1] < part[:, 3].max()) & (ranked[:, 3] > part[:, 1].min()))
        if len(near):
            holds = shared(part[:, None], ranked[None, near]) >= share * np.maximum(areas(part), 1)[:, None]
            found[start : start + 128] = np.where(holds.any(axis=1), order[near[holds.argmax(axis=1)]], -1)
    return found


def crop(pixels: Pixels, box: Box) -> Pixels:
    return pixels[max(box.top, 0) : max(box.bottom, 0), max(box.left, 0) : max(box.right, 0)]
