"""Comparing two pictures of the screen.

Boxes are in the pixels of the earlier picture. The later one may show only the part that is compared.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box

Mask = NDArray[np.uint8]
Pixels = NDArray[np.uint8]

TINT = 24  # of 255; hover and focus fade by less
_STRONG_EDGE = 60
_FAINT_EDGE = 10
_STRAY_PIXELS = 2
_CARET_WIDTH = 3
_LINE_WIDTH = 5  # of a caret or a focus ring, with its soft edges
_LINE_LENGTH = 12
_OTHER_INK = 0.25  # of the writing's full strength
_ACROSS = 0.8  # of a box's width or height, from which a change is a line


def changed_pixels(
    before: Frame, now: Frame, box: Box | None = None, *, level: int = TINT, ignored: Sequence[Box] = ()
) -> Mask:
    """Nonzero where a colour in `box` differs by more than `level`, and everywhere if `now` does not show it."""
    box = box or before.box
    patches = _patches(before, now, box)
    if patches is None:
        return np.ones((box.height, box.width), np.uint8)
    mask = np.asarray(cv2.inRange(cv2.absdiff(*patches), (0, 0, 0), (level,) * 3) == 0).view(np.uint8)
    for part in filter(None, map(box.intersection, ignored)):
        left, top, right, bottom = part.moved(-box.left, -box.top)
        mask[top:bottom, left:right] = 0
    return mask


def looks_same(before: Frame, now: Frame, ignored: Sequence[Box] = (), *, level: int = TINT) -> bool:
    """Whether two pictures of one size are alike but for a caret, faint tints and the `ignored` parts."""
    if before.box != now.box:
        return False
    now_there = now if now.origin == before.origin else Frame(now.image, before.origin, now.scale)
    changed = changed_pixels(before, now_there, level=level, ignored=ignored)
    return bool(cv2.boundingRect(changed)[2] <= _CARET_WIDTH * now.scale)


def has_same_shapes(before: Frame, now: Frame, box: Box, *, lines: int = 0, may_gain: bool = False) -> bool:
    """Compare shapes, not colours: hover and focus tint a control and leave its edges where they were.

    As many thin upright `lines` may have come or gone, as a caret does. With `may_gain`, anything may have
    been added, as an underline is under the pointer.
    """
    inside = box.intersection(before.box)
    if inside is None or min(inside.width, inside.height) < 2:
        return True
    if (patches := _patches(before, now, inside)) is None:
        return False
    if np.array_equal(*patches):
        return True
    old, new = map(_edges, patches)
    if max(old.max(), new.max()) < _STRONG_EDGE:  # no shape to go by
        return may_gain or bool(cv2.absdiff(*patches).max() < _STRONG_EDGE)
    differs = _lost(old, new) if may_gain else _lost(old, new) | _lost(new, old)
    if differs.sum() <= _STRAY_PIXELS:
        return True
    columns = np.flatnonzero(differs.any(axis=0))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > _LINE_WIDTH) + 1)
    return len(runs) <= lines and all(
        run[-1] - run[0] < _LINE_WIDTH and differs[:, run].sum(axis=0).max() >= 8 for run in runs
    )


def has_same_writing(before: Frame, now: Frame, box: Box, *, may_gain: bool = False) -> bool:
    """For a box round one piece of text. Its colours may have changed, and a caret or an underline have come.

    Shapes will not do for this: a small 8 has its edges where a 9 has them. With `may_gain`, anything may have
    been added that is clear of the writing, as a row's buttons are under the pointer.
    """
    inside = box.intersection(before.box)
    if inside is None:
        return True
    if (patches := _patches(before, now, inside)) is None:
        return False
    old, new = map(_ink, patches)
    if may_gain and (old > _OTHER_INK).any():
        x, y, width, height = cv2.boundingRect((old > _OTHER_INK).view(np.uint8))
        area = np.s_[max(y - 2, 0) : y + height + 1, max(x - height // 2, 0) : x + width + height // 2]
        old, new = (_ink(patch[area]) for patch in patches)
    differs = np.abs(old - new) > _OTHER_INK
    differs[differs.mean(axis=1) > _ACROSS / 2] = False
    differs[:, differs.mean(axis=0) > _ACROSS] = False
    return bool(differs.sum() <= _STRAY_PIXELS)


def changed_content(before: Frame, now: Frame, box: Box, ignored: Sequence[Box] = ()) -> Box | None:
    """Where in `box` text or drawings came or went. Tints, carets, underlines and focus rings are neither."""
    changed = changed_pixels(before, now, box, ignored=ignored)
    x, y, width, height = cv2.boundingRect(changed)
    area = Box(x, y, x + width, y + height).moved(box.left, box.top).grown(1).intersection(box)
    if not width or area is None:
        return None
    if (patches := _patches(before, now, area)) is None:
        return box
    old, new = map(_edges, patches)
    differs = (_lost(old, new) | _lost(new, old)).view(np.uint8)
    length, reach = round(_LINE_LENGTH * now.scale), 2 * round(_LINE_WIDTH * now.scale) - 1
    level, upright = (
        cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0)
        for shape in ((1, length), (length, 1))
    )
    differs[cv2.dilate(cv2.bitwise_or(level, upright), np.ones((reach, reach), np.uint8)) > 0] = 0
    for part in filter(None, map(area.intersection, ignored)):
        left, top, right, bottom = part.moved(-area.left, -area.top)
        differs[top:bottom, left:right] = 0
    if differs.sum() <= 2 * _STRAY_PIXELS:
        return None
    x, y, width, height = cv2.boundingRect(differs)
    return Box(x, y, x + width, y + height).moved(area.left, area.top)


def _patches(before: Frame, now: Frame, box: Box) -> tuple[Pixels, Pixels] | None:
    there = box.moved(*now.to_image(before.origin))
    if before.scale != now.scale or there.intersection(now.box) != there:
        return None
    return _patch(before, box), _patch(now, there)


def _patch(frame: Frame, box: Box) -> Pixels:
    if box.area * 4 < frame.box.area:  # not worth turning the whole picture into an array
        return np.asarray(frame.image.crop(box))
    return frame.pixels[box.top : box.bottom, box.left : box.right]


def _ink(pixels: Pixels) -> NDArray[np.float32]:
    """From 0 for the paper to 1 for the strongest stroke."""
    grey = pixels.mean(axis=2, dtype=np.float32)
    strength = np.abs(grey - np.median(grey))
    return np.asarray(strength / max(float(strength.max()), TINT), np.float32)


def _lost(old: Pixels, new: Pixels) -> NDArray[np.bool_]:
    return (old > _STRONG_EDGE) & (new < _FAINT_EDGE)


def _edges(pixels: Pixels) -> Pixels:
    here = pixels[:-1, :-1]
    red, green, blue = cv2.split(
        cv2.max(cv2.absdiff(here, pixels[:-1, 1:]), cv2.absdiff(here, pixels[1:, :-1]))
    )
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)
