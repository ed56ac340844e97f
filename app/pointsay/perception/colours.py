"""Colours by the names that people give them."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels

NAMES = (
    "black",
    "grey",
    "white",
    "red",
    "orange",
    "yellow",
    "green",
    "teal",
    "blue",
    "purple",
    "pink",
    "brown",
)
NEUTRALS = NAMES[:3]
DIMMED = 0.91  # of its brightness, or less, is left of a page behind a modal dialog
FAINT_HINT = 0.63  # the strength of ink in a placeholder is less: a browser's has 0.54
_HUES = (  # where each ends on the colour wheel, in degrees
    (14, "red"), (42, "orange"), (68, "yellow"), (163, "green"), (190, "teal"), (252, "blue"), (305, "purple"),
    (343, "pink"), (360, "red"),
)  # fmt: skip


class Tint(NamedTuple):
    fill: str
    ink: tuple[str, ...]
    strength: float  # of the ink, from 0 (invisible) to 1 (as far from the fill as black or white can be)


def name(colour: tuple[int, int, int]) -> str:
    red, green, blue = colour
    return NAMES[int(_names()[red >> 3, green >> 3, blue >> 3])]


def tint(patch: Pixels, *, text: bool) -> Tint:
    """The colours of a control. `patch` has some of its background on every side."""
    rim = np.sort(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]], dtype=np.int16), axis=0)
    pixels = patch.reshape(-1, 3)
    paper = (rim[len(rim) // 2 - 1] + rim[len(rim) // 2]) // 2
    away = np.abs(pixels - paper)
    distance = np.maximum(np.maximum(away[:, 0], away[:, 1]), away[:, 2])
    furthest, fill = int(distance.max()), name(tuple(paper.tolist()))
    if furthest < 12:
        return Tint(fill, (), 0.0)
    # Averaging the cores of the strokes cancels the coloured fringes of sub-pixel smoothing.
    total = away[:, 0] + away[:, 1] + away[:, 2]
    core = pixels[total >= 0.75 * total.max()].mean(axis=0)
    strength = int(total.max()) / max(int(paper.sum()), 765 - int(paper.sum()))
    if text:
        return Tint(fill, (name(tuple(core.astype(int).tolist())),), strength)
    drawn = pixels[distance >= max(0.3 * furthest, 12)] >> 3
    shares = np.bincount(_names()[drawn[:, 0], drawn[:, 1], drawn[:, 2]], minlength=len(NAMES)) / len(drawn)
    shares[len(NEUTRALS) :] *= 2  # people notice a little colour before a lot of grey
    return Tint(fill, tuple(NAMES[i] for i in np.argsort(-shares)[:3] if shares[i] >= 0.22), strength)


@cache
def _names() -> Pixels:
    """The index in `NAMES` for each colour, with 32 levels of red, green and blue."""
    levels = (np.indices((32, 32, 32)).reshape(3, 1, -1).T / 31).astype(np.float32)
    hue, saturation, value = cv2.cvtColor(levels, cv2.COLOR_RGB2HSV).reshape(-1, 3).T
    by_hue = np.array([NAMES.index(colour) for _, colour in _HUES])
    names = by_hue[np.searchsorted([end for end, _ in _HUES], hue)]
    red, orange, yellow = (names == NAMES.index(colour) for colour in ("red", "orange", "yellow"))
    chroma = saturation * value
    neutral = (chroma < 0.09) | ((chroma < 0.16) & (value < 0.85) & (saturation < 0.4))
    for colour, where in (
        ("brown", (orange | (yellow & (hue < 52))) & (value < 0.62)),
        ("pink", red & (saturation < 0.35) & (value > 0.85)),
        ("grey", neutral),
        ("black", (neutral & (value < 0.28)) | (value < 0.13)),
        ("white", neutral & (value > 0.93)),
    ):
        names[where] = NAMES.index(colour)
    return names.astype(np.uint8).reshape(32, 32, 32)
