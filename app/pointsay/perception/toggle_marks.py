"""The box, ring or pill of a toggle, and whether it is drawn on or off.

Unlike a reading of the whole screen, this is told where to look, so it needs to recognise no glyph.
"""

from typing import Literal

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.geometry import Box

ToggleState = Literal["on", "off", "mixed"]

_LEVELS = (
    12,
    40,
    90,
)  # of ink. A faint outline needs the first; a halo of hover or focus hides in the others
_PILL = 1.4  # times as wide as high, from which a mark is a switch
_PLAIN = 45  # levels of colour within which a face has nothing drawn on it
_FILLED = 70  # levels between a face and the paper, from which it is filled in


def mark_of(element: Element, pixels: Pixels, reading: Reading) -> Box | None:
    """Where it is drawn. Of words, that is just before them."""
    unit, reach = reading.text_height, round(1.5 * reading.text_height)
    within = (element.window.box.grown(-2) if element.window else reading.box).intersection(
        reading.box
    ) or reading.box
    if not element.words or element.role is Role.SWITCH:
        box, y = element.box, element.box.centre.y
        return mark_in(
            pixels, Box(box.left - 6, y - reach, box.right + 6, y + reach), within, unit, rightmost=False
        )
    first, y = element.words[0].box, element.words[0].box.centre.y
    mark = mark_in(
        pixels, Box(first.left - round(5.5 * unit), y - reach, first.left - 1, y + reach), within, unit
    )
    if mark is None or first.left - mark.right > 2.2 * unit:
        return None
    words = (word for each in reading.elements for word in each.words if len(word.text) > 1)
    return None if any(mark.share_inside(word.box.grown(2)) > 0.5 for word in words) else mark


def mark_in(pixels: Pixels, area: Box, within: Box, unit: float, *, rightmost: bool = True) -> Box | None:
    """The mark in `area` that is nearest to one of its ends."""
    inside = area.intersection(within)
    if inside is None:
        return None
    patch = crop(pixels, inside).astype(int)
    apart = np.abs(patch - _paper(patch)).max(axis=2)
    for level in _LEVELS:
        _, _, blobs, _ = cv2.connectedComponentsWithStats((apart > level).view(np.uint8))
        boxes = [
            Box(x, y, x + width, y + height).moved(inside.left, inside.top)
            for x, y, width, height, _ in blobs[1:].tolist()
            if 0.6 * unit <= height <= 2.6 * unit and height < inside.height and 0.85 <= width / height <= 3.4
        ]
        level_with = [box for box in boxes if abs(box.centre.y - area.centre.y) <= 0.6 * unit]
        if level_with:
            return max(level_with, key=lambda box: box.right if rightmost else -box.left)
    return None


def state_of(pixels: Pixels, mark: Box) -> ToggleState:
    if mark.width >= _PILL * mark.height:
        return "on" if _is_switched_on(crop(pixels, mark).astype(int)) else "off"
    around = mark.grown(3).intersection(Box(0, 0, pixels.shape[1], pixels.shape[0])) or mark
    paper = _paper(crop(pixels, around).astype(int))
    face = crop(pixels, mark.grown(-round(0.27 * mark.height))).astype(int)
    if np.ptp(face, axis=(0, 1)).max() <= _PLAIN:
        colour = face.mean(axis=(0, 1))
        is_blank = np.abs(colour - paper).max() < _FILLED or colour.min() > 235
        return "off" if is_blank else "on"
    rows = face.max(axis=1) - face.min(axis=1)
    is_dash = rows.max() <= _PLAIN and np.abs(face[0] - face[-1]).max() <= _PLAIN
    return "mixed" if is_dash else "on"


def _is_switched_on(pill: np.ndarray) -> bool:
    """The knob is at the right. Where its edge does not tell, colour does."""
    left, right = _knob_edge(pill), _knob_edge(pill[:, ::-1])
    if max(left, right) > 1.6 * min(left, right) + 3:
        return right > left
    return bool((np.ptp(pill, axis=2) > 50).mean() > 0.2)


def _knob_edge(pill: np.ndarray) -> float:
    """How clearly the inner half of a disc shows in the left end."""
    height, width = pill.shape[:2]
    angles, best = np.radians(np.arange(-50, 51, 10)), 0.0

    def ring(x: float, radius: float) -> np.ndarray:
        down = np.clip((height / 2 + radius * np.sin(angles)).astype(int), 0, height - 1)
        return np.asarray(pill[down, np.clip((x + radius * np.cos(angles)).astype(int), 0, width - 1)])

    for x in (height / 2 - 1, height / 2, height / 2 + 1):
        for radius in np.arange(0.25 * height, 0.52 * height):
            steps = np.abs(ring(x, radius - 1.5) - ring(x, radius + 1.5)).max(axis=1)
            best = max(best, float(np.percentile(steps, 20)))
    return best


def _paper(patch: np.ndarray) -> np.ndarray:
    return np.asarray(np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0))
