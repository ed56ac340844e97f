"""How far a table has scrolled between two pictures. It goes by pixels, as rows may say the same."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pointsay.perception.boxes import Pixels, crop
from pointsay.screen.geometry import Box

_STEP = 24  # of grey, at the side of a stroke
_MOST_UNLIKE = 0.2
_AS_GOOD = 0.0005

Outline = NDArray[np.uint64]
"""For each line of pixels, a bit for every place where a stroke begins or ends."""


class Shift(NamedTuple):
    pixels: int  # that the content has moved up by
    top: int = 0  # with `bottom`, the part of the picture that scrolls, as far as it has shown itself
    bottom: int = 0
    is_sure: bool = True  # not where rows are so alike that another shift fits as well
    is_as_expected: bool = False
    across: int = 0  # that the columns stand further right than at first


class _Fit(NamedTuple):
    unlike: float  # pixels that differ, for each that agrees
    same: int
    spread: float  # the share of the lines that differ


def outline(pixels: Pixels, area: Box, unit: int) -> Outline:
    """Without upright lines, which look the same however far they have moved."""
    grey = cv2.cvtColor(crop(pixels, area._replace(top=0, bottom=len(pixels))), cv2.COLOR_RGB2GRAY)
    steps = (cv2.absdiff(grey[:, 1:], grey[:, :-1]) >= _STEP).astype(np.uint8)
    steps[cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((3 * unit | 1, 1), np.uint8)) > 0] = 0
    steps[: area.top] = steps[area.bottom :] = 0
    bits = np.packbits(np.pad(steps, ((0, 0), (0, -steps.shape[1] % 64))), axis=1)
    return np.ascontiguousarray(bits).view(np.uint64)


def measure(
    before: Outline,
    after: Outline,
    unit: int,
    body: range,
    hovered: range,
    expected: int | None,
    end: int | None = None,
) -> Shift | None:
    """None if no part of `before` shows in `after`.

    The lines `body` are known to scroll, though rows that are alike show no change. Those `hovered` may
    change as the pointer is on them, and those from `end` on in `before` as further rows are loaded.
    """
    counted = np.ones(len(before), bool)
    counted[max(hovered.start, 0) : hovered.stop] = False
    ink = _counts(before | after)
    changed = np.flatnonzero((_counts(before ^ after) > 1) & counted)
    if not len(changed):
        return Shift(0)
    moving = range(min(int(changed[0]), body.start), max(int(changed[-1]) + 1, body.stop))
    least, fits = 0.35 * unit * float(np.median(ink[ink > 0])), {}
    stop = min(moving.stop, end or moving.stop)
    if changed[0] >= stop:
        return Shift(0)
    for shift in range(stop - moving.start):
        new, old = np.s_[moving.start : stop - shift], np.s_[moving.start + shift : stop]
        both = counted[new] & counted[old]
        same, unlike = _counts(before[old] & after[new])[both], _counts(before[old] ^ after[new])[both]
        if (total := int(same.sum())) >= max(least, 1):
            fits[shift] = _Fit(
                int(unlike.sum()) / total, total, np.count_nonzero(unlike > 1) / np.count_nonzero(same)
            )
    best = min((fit.unlike for fit in fits.values()), default=np.inf)
    fitting = {shift: fit for shift, fit in fits.items() if fit.unlike <= best + _AS_GOOD}
    shift = expected if expected in fitting else max(fitting, key=lambda each: fitting[each].same, default=0)
    rival = min((fit.unlike for other, fit in fits.items() if abs(other - shift) > 2), default=np.inf)
    # Rows that are alike differ a little on nearly every line. So do blurred ones, but far less than from others.
    if best > _MOST_UNLIKE or (fits[shift].spread > 0.35 and best > 0.25 * rival):
        return None
    if not shift:
        return Shift(0)
    is_sure = not any(
        abs(other - shift) > 2 and fit.same > fits[shift].same / 2 for other, fit in fitting.items()
    )
    return Shift(shift, *_moving_part(before, after, shift, counted, moving), is_sure, shift == expected)


def sideways(before: Pixels, after: Pixels, area: Box, reach: int) -> int:
    """How far the columns have moved to the right, as a sheet's do when its row numbers gain a digit."""
    old, new = (
        np.abs(np.diff(crop(each, area)[..., 1].astype(np.int16))) >= _STEP for each in (before, after)
    )
    sides, moved = old.sum(axis=0), new.sum(axis=0)
    return max(range(-reach, reach + 1), key=lambda step: int(sides @ np.roll(moved, -step)))


def has_moved(before: Outline, after: Outline, unit: int) -> bool:
    """Whether more has changed than a scroll bar or one row could."""
    return before.shape != after.shape or int((_counts(before ^ after) > 4).sum()) > 1.5 * unit


def _moving_part(
    before: Outline, after: Outline, shift: int, counted: NDArray[np.bool_], changed: range
) -> tuple[int, int]:
    a, b = before[shift:], after[:-shift]
    same, unlike = _counts(a & b), _counts(a ^ b)
    moved = np.flatnonzero((same >= 4) & (unlike <= 0.3 * same))
    moved = moved[(moved >= changed.start - shift) & (moved < changed.stop)]
    if not len(moved):
        return changed.start, changed.stop
    clashes = np.flatnonzero(
        unlike > np.maximum(np.where(counted[shift:] & counted[:-shift], 0.5, 1.5) * same, 6)
    )
    top = int(clashes[clashes < moved[0]].max(initial=-1)) + 1
    return top, max(int(clashes[clashes > moved[-1]].min(initial=len(a))) + shift, 0)


def _counts(bits: Outline) -> NDArray[np.int64]:
    return np.asarray(np.bitwise_count(bits).sum(axis=1), np.int64)
