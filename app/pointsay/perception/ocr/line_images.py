"""Lines of text, cut to the shape that the OCR model reads."""

from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, sizes
from pointsay.perception.pixels.edges import Parts, at_least, find_parts

# The model reads strips 48 pixels high, and gives one answer for each 8 pixels of their width. Screen text is
# so clean that it reads as well at 32, in under half the time.
QUICK, CAREFUL = 32, 48
STRIDE = 8
_WIDEST = 3200
_FILL = 0.8  # how much of the height of a strip the writing takes
_STRETCH = 1.2  # at the lesser height, narrow letters need the room to get an answer each


class LineImage(NamedTuple):
    pixels: Pixels  # grey
    left: float  # where it starts, in pixels of the patch that it was made from
    zoom: float
    ellipsis: int = 0  # where the three dots that were cut off its end start, if it had them


def photo_strip(patch: Pixels) -> LineImage:
    """A line as it is, for a background that cannot be told from the writing by its colour."""
    height, width = patch.shape[:2]
    length = min(-(-width * CAREFUL // height // 16) * 16, _WIDEST)
    return LineImage(
        np.asarray(cv2.resize(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY), (length, CAREFUL))), 0, length / width
    )


def clean_strip(patch: Pixels, unit: int, height: int) -> LineImage:
    """A line as black on white, with clean margins. `patch` has one pixel of background around it."""
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    darkest, lightest, _, _ = cv2.minMaxLoc(grey)
    if lightest - darkest < 48:  # coloured text may be as light as its background
        grey = max(cv2.split(patch), key=np.ptp)
        darkest, lightest, _, _ = cv2.minMaxLoc(grey)
    rim = np.sort(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    paper = float(rim[len(rim) // 2])
    ink = darkest if paper - darkest >= lightest - paper else lightest
    gain = 255 / ((paper - ink) or 1)
    grey = np.asarray(cv2.addWeighted(grey, gain, grey, 0, -gain * ink), np.uint8)
    _erase_underline(grey)
    _erase_caret(grey, unit)
    if ellipsis := _ellipsis(grey, unit):
        grey = grey[:, :ellipsis]

    # Small letters and punctuation are not blown up to the size of capitals.
    tall, wide = max(grey.shape[0] - 2, 1), grey.shape[1] - 2
    body = max(tall, min(0.9 * unit, 1.35 * tall if wide > 2 * unit else unit))
    zoom = _FILL * height / body
    stretch = zoom * (_STRETCH if height == QUICK else 1)
    size = (
        min(max(round(grey.shape[1] * stretch), 1), _WIDEST),
        min(max(round(grey.shape[0] * zoom), 1), height),
    )
    scaled = cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    strip = np.full((height, -(-(size[0] + STRIDE) // 16) * 16), 255, np.uint8)
    left, top = (strip.shape[1] - size[0]) // 2, (height - size[1]) // 2
    strip[top : top + size[1], left : left + size[0]] = scaled
    stretch = size[0] / grey.shape[1]
    return LineImage(strip, -left / stretch, stretch, ellipsis)


def _ellipsis(grey: Pixels, unit: int) -> int:
    """Where three dots start at the end of a line, or 0. The model misreads the letters before them."""
    ink = grey < 150
    low = len(ink) * 11 // 20
    start = int(np.flatnonzero(ink[:low].any(axis=0)).max(initial=0)) + 1
    tail = ink[low:, start:]
    if start < unit or not 0.45 * unit <= tail.shape[1] <= 2 * unit:
        return 0
    dots = find_parts(tail.astype(np.uint8)).boxes
    dots = dots[np.argsort(dots[:, 0])][-3:]
    alike = len(dots) == 3 and np.ptp(dots[:, 3]) == 0 and np.max(sizes(dots)) <= 0.3 * unit
    return start + int(dots[0, 0]) if alike else 0


def _erase_caret(grey: Pixels, unit: int) -> None:
    """A thin bar against the letters, which stands out both above and below them, would be read as an l."""
    ink = grey[1:-1] < 128
    bar = np.flatnonzero(ink.all(axis=0))
    if len(ink) < 1.1 * unit or not len(bar) or bar[-1] - bar[0] > 1 + unit // 12:
        return
    rest = ink.copy()
    rest[:, bar] = False
    close = rest[:, max(bar[0] - unit // 3, 0) : bar[-1] + unit // 3 + 1].any()
    if close and not rest[[0, -1]].any():
        grey[:, bar] = 255


def _erase_underline(grey: Pixels) -> None:
    """The line under a menu's access key would turn F into E and O into Q."""
    parts = find_parts(~at_least(grey, 150))
    if len(parts.boxes) < 3:
        return
    width, height = sizes(parts.boxes)
    baseline = np.sort(parts.boxes[:, 3])[len(parts.boxes) // 2]
    under = (parts.boxes[:, 1] >= baseline) & (height <= 1 + len(grey) // 12) & (width >= 3 * height)
    for left, top, right, _ in parts.boxes[under].tolist():
        if parts.labels[:top, left + 1 : right - 1].any():  # else it is an underscore
            blurred_top = max(top - 1, baseline)
            grey[blurred_top : top + 2 + len(grey) // 12, max(left - 1, 0) : right + 1] = 255
    _erase_joined_underline(grey, parts, int(baseline))


def _erase_joined_underline(grey: Pixels, parts: Parts, baseline: int) -> None:
    """In a blurred picture it touches its letter. Unlike the tail of a g or a Q, it spans a tall one."""
    drops = parts.boxes[:, 3] - baseline
    tops = parts.boxes[(drops == 0) & (sizes(parts.boxes)[1] > baseline / 2), 1]
    for index in np.flatnonzero((drops > 0) & (drops <= 1 + baseline // 5)).tolist() if len(tops) else ():
        left, top, right, bottom = parts.boxes[index].tolist()
        own = parts.labels[:, left:right] == index + 1
        length = int(np.argmin([*own[baseline:, 1:].any(axis=0), False])) + 1
        is_tall = top >= tops.min() and own[: max(tops.max() - baseline // 6, 0), :length].any()
        has_neck = own[baseline - 1, :length].mean() <= 0.6
        if is_tall and has_neck and 0.5 <= length / (baseline - top) <= 1.05:
            grey[baseline : bottom + 1, max(left - 1, 0) : left + length + 1] = 255
