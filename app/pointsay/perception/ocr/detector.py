"""The OCR model that finds text. It is slow, so it only looks where strokes alone cannot be made out."""

from functools import cached_property
from itertools import product
from typing import Any

import cv2
import numpy as np

from pointsay.perception.boxes import (
    Boxes,
    Pixels,
    crop,
    enclose,
    gaps,
    link,
    neighbours,
    shared,
    sizes,
    stack,
    unite,
    unstack,
)
from pointsay.perception.cache import CropCache
from pointsay.perception.cancelling import raise_if_cancelled
from pointsay.perception.ocr import MODELS
from pointsay.perception.pixels.edges import find_parts
from pointsay.perception.runtime import open_session
from pointsay.screen.geometry import Box

_UNIT = 11  # pictures are shrunk until their text is this high
_TILE, _MARGIN = 448, 16  # tiles bound the memory needed, and are looked at again only when they change
_GRAIN = 32  # the model takes multiples of this


class Detector:
    def __init__(self) -> None:
        self._cache: CropCache[Boxes] = CropCache(size=200)

    @cached_property
    def _session(self) -> Any:
        """Most screens never need it."""
        return open_session(MODELS / "detection.onnx")

    def find(self, pixels: Pixels, areas: Boxes, unit: int) -> list[Box]:
        """The lines of text in and around `areas`."""
        zoom = _UNIT / unit
        small = np.asarray(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8)
        whole = Box(0, 0, small.shape[1], small.shape[0])
        wanted = (areas * zoom).astype(np.int64) + np.array([-3, -1, 3, 1]) * _UNIT
        views = []
        for top, left in product(range(0, whole.bottom, _TILE), range(0, whole.right, _TILE)):
            tile = Box(left, top, left + _TILE, top + _TILE)
            here = unstack(wanted[shared(wanted, np.array(tile)) > 0])
            part = here and enclose(here).intersection(tile)
            if part and (view := part.grown(_MARGIN).intersection(whole)):
                views.append(view)
        cores = np.zeros(small.shape[:2], np.uint8)
        answers = self._cache.get(
            [crop(small, view) for view in views], lambda new: map(self._find_cores, new)
        )
        for view, seen in zip(views, answers, strict=True):
            for core in unstack(seen):
                crop(cores, core.moved(view.left, view.top))[:] = 255
        # The model marks the core of a line, which is about half of its height.
        found = stack(core.grown(round(0.4 * core.height)) for core in unstack(find_parts(cores).boxes))
        lines = unstack(_mended(found))
        picture = Box(0, 0, pixels.shape[1], pixels.shape[0])
        return [box for line in lines if (box := line.scaled(1 / zoom).intersection(picture))]

    def _find_cores(self, tile: Pixels) -> Boxes:
        raise_if_cancelled()
        height, width = tile.shape[:2]
        padded = cv2.copyMakeBorder(tile, 0, -height % _GRAIN, 0, -width % _GRAIN, cv2.BORDER_REPLICATE)
        batch = padded[None, ..., ::-1].transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1
        chances = self._session.run(None, {"x": batch})[0][0, 0, :height, :width]
        parts = find_parts((chances > 0.3).astype(np.uint8))
        sure = np.bincount(parts.labels.ravel(), chances.ravel())[1:] > 0.55 * parts.counts
        return parts.boxes[sure & (parts.counts >= 12)]


def _mended(lines: Boxes) -> Boxes:
    """A pattern behind a word can break a letter or two off it."""
    first, second = neighbours(lines, 0, 0)
    width, height = sizes(lines)
    low, high = np.sort([height[first], height[second]], axis=0)
    short = width <= 1.5 * height
    joined = (short[first] | short[second]) & (-gaps(lines[first], lines[second])[1] >= 0.8 * low)
    joined &= high <= 1.5 * low
    return unite(lines, link(len(lines), first[joined], second[joined]))
