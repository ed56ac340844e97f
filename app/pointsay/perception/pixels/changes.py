"""Where two pictures of one size differ."""

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, link, neighbours, stack, unite, unstack
from pointsay.screen.geometry import Box

_BAND = 32  # rows that are compared in one go
_APART = 200  # changes that are closer than this many pixels count as one


def find_changes(before: Pixels, after: Pixels) -> list[Box]:
    """Boxes that between them hold every pixel that differs, each as tight as can be."""
    found = []
    for top in range(0, len(after), _BAND):
        old, new = (picture[top : top + _BAND].reshape(-1, 3 * after.shape[1]) for picture in (before, after))
        if not cv2.norm(old, new, cv2.NORM_INF):
            continue
        differs = cv2.absdiff(old, new)
        columns = np.flatnonzero(differs.max(axis=0)) // 3
        for run in np.split(columns, np.flatnonzero(np.diff(columns) > _APART) + 1):
            left, right = int(run[0]), int(run[-1]) + 1
            rows = top + np.flatnonzero(differs[:, 3 * left : 3 * right].max(axis=1))
            found.append(Box(left, int(rows[0]), right, int(rows[-1]) + 1))
    return merged(found)


def merged(places: list[Box]) -> list[Box]:
    boxes = stack(places)
    return unstack(unite(boxes, link(len(boxes), *neighbours(boxes, _APART, _APART // 2))))
