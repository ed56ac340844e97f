"""Faces: smooth areas with the outline of a rectangle, a pill or a disc. Controls and panels have them."""

from itertools import product
from typing import NamedTuple

import numpy as np

from pointsay.perception.boxes import Boxes, Indices, Pixels, areas, sizes, unstack
from pointsay.perception.pixels.edges import Parts
from pointsay.screen.geometry import Box

Colour = tuple[int, int, int]

_ALONG = np.linspace(0.2, 0.8, 12)  # where each side is sampled, clear of rounded corners
_INSETS = np.array([0.0, 0.03, 0.07, 0.12])  # how far in, as shares of the shorter side
_CORNER = 0.09  # the same, for the corners
_LEAST = 0.55  # a face's shortest side, in units
_BARE, _SOLID = 0.2, 0.5  # how much of its box a face fills, and a solid one


class FilledRegion(NamedTuple):
    box: Box
    colour: Colour
    round: bool  # a disc or a pill
    whole: bool  # nothing hides a part of its outline
    solid: bool  # most of it is bare, unlike the stroke of a large letter

    def place(self) -> tuple[int, int, int, int]:
        return self.box.top, self.box.left, self.box.bottom, self.box.right


def find_faces(pixels: Pixels, parts: Parts, unit: int) -> list[FilledRegion]:
    """`parts` are the surfaces between the borders."""
    width, height = sizes(parts.boxes)
    least = _LEAST * unit
    chosen = np.flatnonzero((width >= least) & (height >= least) & (parts.counts >= _BARE * width * height))
    boxes, own = parts.boxes[chosen], (chosen + 1)[:, None, None]
    left, top, right, bottom = (boxes[:, side, None, None] for side in range(4))
    short = np.minimum(right - left, bottom - top)
    inset = np.maximum(np.minimum(short, 4 * unit) * _INSETS, np.minimum(np.arange(4), 2)).astype(int)
    xs = left + ((right - left) * _ALONG[:, None]).astype(int)
    ys = top + ((bottom - top) * _ALONG[:, None]).astype(int)
    hits = [
        parts.labels[y, x] == own
        for y, x in ((top + inset, xs), (bottom - 1 - inset, xs), (ys, left + inset), (ys, right - 1 - inset))
    ]
    support = np.array([hit.any(axis=2).mean(axis=1) for hit in hits])
    kept = (support.min(axis=0) >= 0.4) & (support.mean(axis=0) >= 0.75)

    corner = (_CORNER * short).astype(int)
    corners = sum(
        (parts.labels[y, x] == own)[:, 0, 0].astype(int)
        for y in (top + corner, bottom - 1 - corner)
        for x in (left + corner, right - 1 - corner)
    )
    # The colour is taken from the deepest sample on the face, since a border may bleed into the outer ones.
    samples = np.concatenate([pixels[top + inset, xs], pixels[bottom - 1 - inset, xs]], axis=1)
    on_face = np.concatenate(hits[:2], axis=1) * np.arange(1, 5)
    deepest = on_face.reshape(len(boxes), 8 * len(_ALONG)).argmax(axis=1)
    colours = samples.reshape(len(boxes), 8 * len(_ALONG), 3)[np.arange(len(boxes)), deepest]
    traits = np.array(
        [np.asarray(corners) == 0, support.min(axis=0) >= 0.8, parts.counts[chosen] >= _SOLID * areas(boxes)]
    )
    boxes[:, :2] = np.maximum(boxes[:, :2] - 1, 0)  # its first row and column count as edges
    faces = (
        FilledRegion(box, (red, green, blue), *flags)
        for box, (red, green, blue), flags in zip(
            unstack(boxes[kept]), colours[kept].tolist(), traits.T[kept].tolist(), strict=True
        )
    )
    return sorted(faces, key=FilledRegion.place)


def leeway(parts: Parts, unit: int) -> tuple[Boxes, Indices]:
    """The surfaces of a face's size, and how many pixels each can gain or lose without being judged differently."""
    large = np.minimum(*sizes(parts.boxes)) >= _LEAST * unit
    boxes, counts = parts.boxes[large], parts.counts[large]
    nearest = np.minimum(*(np.abs(counts - share * areas(boxes)) for share in (_BARE, _SOLID)))
    return boxes, nearest.astype(np.int64)


def is_sampled(area: Box, surface: Box, unit: int) -> bool:
    """Whether `find_faces` may look at a surface in this area."""
    corners = surface.grown(-int(_CORNER * min(surface.width, surface.height)))
    points = product((corners.left, corners.right - 1), (corners.top, corners.bottom - 1))
    return area.share_inside(surface.grown(-3 - unit // 2)) < 1 or any(map(area.contains, points))
