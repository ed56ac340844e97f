"""Where a level slider's track and knob are drawn."""

from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop
from pointsay.screen.geometry import Box, ImagePoint

_INK = 5  # levels of colour from the paper: tracks are faint
_BUBBLE = 60


class SliderParts(NamedTuple):
    left: int
    right: int
    knob: ImagePoint


def slider_parts(pixels: Pixels, box: Box, within: Box, unit: float) -> SliderParts | None:
    """`box` is the whole slider or, as web kits report it, only its knob."""
    is_knob = box.width < 3 * unit
    area = (
        (box._replace(left=within.left, right=within.right) if is_knob else box).grown(3).intersection(within)
    )
    if area is None:
        return None
    patch = crop(pixels, area).astype(int)
    ink = np.abs(patch - np.median(patch[[0, -1]].reshape(-1, 3), axis=0)).max(axis=2) > _INK
    if is_knob:
        row, near = ink[box.centre.y - area.top].copy(), box.grown(2).moved(-area.left, 0)
        row[max(near.left, 0) : near.right] = True
        x, gaps = box.centre.x - area.left, np.flatnonzero(~row)
        left, right = gaps[gaps < x].max(initial=0), gaps[gaps > x].min(initial=len(row))
        return SliderParts(area.left + int(left), area.left + int(right), box.centre)
    filled = ink.mean(axis=1)
    if filled.max() < 0.5:
        return None
    y = int(np.median(np.flatnonzero(filled > 0.85 * filled.max())))
    left, right = (int(end) for end in np.flatnonzero(ink[y])[[0, -1]])
    band = np.s_[max(y - round(0.7 * unit), 0) : y + round(0.7 * unit) + 1, left : right + 1]
    standing_out = ink[band].sum(axis=0) - np.median(ink[band].sum(axis=0))
    if standing_out.max() < 2:  # a knob that slides in a trough is no thicker than that
        standing_out = np.abs(patch[band] - np.median(patch[band], axis=1, keepdims=True)).mean(axis=(0, 2))
    knob = left + int(np.median(np.flatnonzero(standing_out >= 0.4 * standing_out.max())))
    return SliderParts(area.left + left, area.left + right, ImagePoint(area.left + knob, area.top + y))


def tip_over(pixels: Pixels, knob: ImagePoint, unit: float) -> Box | None:
    """The inside of the bubble that shows the value while the pointer is on the knob."""
    reach = round(5 * unit)
    zone = Box(max(knob.x - reach, 0), max(knob.y - reach, 0), knob.x + reach, knob.y - round(0.9 * unit))
    patch = crop(pixels, zone).astype(int)
    if not patch.size:
        return None
    filled = (np.abs(patch - np.median(patch[0], axis=0)).max(axis=2) > _BUBBLE).view(np.uint8)
    filled = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    for x, y, width, height, area in cv2.connectedComponentsWithStats(filled)[2][1:].tolist():
        box = Box(x, y, x + width, y + height).moved(zone.left, zone.top)
        if min(width, height) > 1.5 * unit and area > 0.6 * box.area and abs(box.centre.x - knob.x) < unit:
            return box.grown(-3)._replace(bottom=box.bottom - round(0.7 * unit))  # without its pointer
    return None
