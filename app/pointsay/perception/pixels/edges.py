"""Where the colour changes. Everything that is drawn shows here, whatever the theme.

A pixel is an edge when it differs from the one to its left or the one above it, so the edges of a shape reach
one pixel past its right and bottom sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np

from pointsay.perception.boxes import Boxes, Indices, Pixels, gaps, link, neighbours, sizes, unite

FAINT = 4  # the least step between two surfaces; gradients and shadows change more slowly
INK = 13  # the least step at a stroke of text or of an icon, a disabled one included
_RIPPLE = 14  # the usual height of a JPEG's ripples
EDGE_REACH = 10  # the furthest from a pixel that it has an effect on the edges


@dataclass(frozen=True)
class Edges:
    """`across` and `down` hold the size of each step; the rest are masks of 0 and 255."""

    across: Pixels
    down: Pixels
    step: Pixels  # the larger of the two
    strokes: Pixels
    borders: Pixels  # the strokes, and the faint steps between surfaces
    noisy: bool  # as a JPEG is


@dataclass(frozen=True)
class Parts:
    """The connected parts of a mask. Part `n` has the label `n + 1`."""

    labels: Any
    boxes: Boxes
    counts: Indices


def find_edges(pixels: Pixels, *, noisy: bool | None = None) -> Edges:
    """`noisy` is judged from the picture, unless it is given."""
    if not noisy:
        across, down, step = _steps(cv2.split(pixels))
        if noisy is False or not _rings(step):
            return Edges(across, down, step, _standing_out(step, INK, 3, 0.2), at_least(step, FAINT), False)
    return _edges_in_noise(pixels)


def _steps(channels: Sequence[np.ndarray]) -> tuple[Pixels, Pixels, Pixels]:
    across, down = (np.zeros(channels[0].shape, np.uint8) for _ in range(2))
    for channel in channels if min(across.shape) > 1 else ():
        np.maximum(across[:, 1:], cv2.absdiff(channel[:, 1:], channel[:, :-1]), out=across[:, 1:])
        np.maximum(down[1:], cv2.absdiff(channel[1:], channel[:-1]), out=down[1:])
    return across, down, np.maximum(across, down)


def _edges_in_noise(pixels: Pixels) -> Edges:
    """Ripples are smoothed away, and colour counts for half, since a JPEG keeps it so coarsely that it bleeds."""
    lightness, *colours = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))
    halved = [np.right_shift(colour, 1) for colour in colours]
    across, down, step = _steps([cv2.bilateralFilter(lightness, 5, _RIPPLE, 3), *halved])
    # Smoothing also takes the rim off a faint fill. Away from bolder edges there are no ripples to mistake for one.
    unsmoothed = _steps([lightness])[2]
    faint = at_least(unsmoothed, FAINT - 1) & ~at_least(spread(unsmoothed, 15, 15), _RIPPLE)
    borders = _standing_out(step, FAINT - 1, 7, 0.15) | faint
    return Edges(across, down, step, _standing_out(step, INK, 9, 0.24), borders, True)


def at_least(values: Pixels, limit: int) -> Pixels:
    return cast(Pixels, cv2.threshold(values, limit - 1, 255, cv2.THRESH_BINARY)[1])


def not_less(values: np.ndarray, floor: np.ndarray) -> Pixels:
    return cast(Pixels, cv2.compare(values, floor, cv2.CMP_GE))


def spread(mask: Pixels, width: int, height: int) -> Pixels:
    return cast(Pixels, cv2.dilate(mask, np.ones((height, width), np.uint8)))


def find_parts(mask: Pixels, connectivity: int = 8, labels: Any = None) -> Parts:
    """Measuring parts by their runs is several times quicker than OpenCV's way. `labels` is memory to use again."""
    count, labels = cv2.connectedComponents(mask, labels, connectivity=connectivity)
    padded = cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    rows, starts, ends = rows[::2], columns[::2], columns[1::2]
    part = np.asarray(labels[rows, starts] - 1, np.intp)
    sides = np.zeros((4, count - 1), np.int64)
    sides[:2] = max(mask.shape)
    for side, pick, values in zip(
        sides, (np.minimum, np.minimum, np.maximum, np.maximum), (starts, rows, ends, rows + 1), strict=True
    ):
        pick.at(side, part, values)
    return Parts(
        labels, np.ascontiguousarray(sides.T), np.bincount(part, ends - starts, count - 1).astype(np.int64)
    )


def text_height(parts: Parts, usual: float) -> int:
    """The height of a line of the commonest text, which sets the scale of everything else."""
    width, height = sizes(parts.boxes)
    dense = parts.counts > 0.25 * width * height
    letters = parts.boxes[(height >= 6) & (height <= 80) & (width <= 12 * height) & dense]
    first, second = neighbours(letters, 12, -3)
    height = sizes(letters)[1]
    close = gaps(letters[first], letters[second])[0] <= 0.25 * np.maximum(height[first], height[second])
    width, height = sizes(unite(letters, link(len(letters), first[close], second[close])))
    heights = np.sort(height[width >= 2.5 * height])  # of whole words, with and without tails
    if len(heights) < 3:
        return round(usual)
    return max(round(heights[len(heights) // 6 : len(heights) * 2 // 3].mean()), 11)


def straight_runs(steps: Pixels, other: Pixels, length: int, *, upright: bool) -> Pixels:
    """The edges that lie on straight lines of at least `length`. `other` holds the steps along the line."""
    clean = at_least(steps, FAINT) & not_less(steps >> 1, other)
    # Where two lines cross, each is broken for the width of the other.
    piece, bridge, run = (
        np.ones((n | 1, 1) if upright else (1, n | 1), np.uint8) for n in (length * 2 // 5, 5, length)
    )
    solid = cv2.morphologyEx(clean, cv2.MORPH_OPEN, piece)
    whole = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, bridge)
    return cast(Pixels, cv2.morphologyEx(whole, cv2.MORPH_OPEN, run, borderValue=0))


def _standing_out(step: Pixels, least: int, reach: int, share: float) -> Pixels:
    """The steps that are not just the blur or the echo of a larger one close by."""
    floor = cv2.convertScaleAbs(spread(step, reach, reach), alpha=share)
    return at_least(step, least) & not_less(step, floor)


def _rings(step: Pixels) -> bool:
    """Whether sharp edges have ripples around them, as they do in a JPEG."""
    sample = np.ascontiguousarray(step[:, ::3])
    # Ripples grow with contrast, so faint rules may hide them, and a dark theme may have no bold strokes.
    for sharp in (at_least(sample, 60), at_least(sample, 110)):
        around = sample[(spread(sharp, 1, 9) & ~spread(sharp, 1, 5)) > 0]
        if around.size > 50 and np.mean((around >= 2) & (around < 20)) > 0.35:
            return True
    return False
