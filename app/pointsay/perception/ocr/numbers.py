"""Numbers, spelt from digits that the OCR model has read before.

A sheet draws its thousand numbers with a few dozen shapes, the same to the last pixel. A shape is known once it has
been read surely in two lines, and never as anything else.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels

SURE = 0.999  # the chance given to each character of a number, however it was read

_NUMBER = re.compile(r"(?=.*[0-9])[-−+0-9.,:/%$€£¥()]{2,}")
_CODE = re.compile(r"(?=.*[0-9])\S{2,}")
_TRUSTED = 0.9  # the least chance of any character in a line that is learnt from
_SOLID, _FAINT = 0.45, 0.1  # shares of the strongest ink
_LEAST_CONTRAST = 60
_LONGEST = 14  # of a number, in heights
_MOST_SHAPES = 5000


class Shape(NamedTuple):
    """Inked columns between two gaps: one character, or a few that touch."""

    ink: tuple[int, bytes]  # with the space above it, which tells a minus from an underscore
    left: int
    right: int


@dataclass
class _Learnt:
    text: str  # empty if it has been read in two ways
    times: int = 0
    before: int = 0  # the widest gaps beside it that were not spaces
    after: int = 0


def is_sure_number(letters: Sequence[tuple[str, float, float]]) -> bool:
    """`letters` have a text, a place and a chance."""
    return _is_sure(letters, _NUMBER)


def _is_sure(letters: Sequence[tuple[str, float, float]], form: re.Pattern[str]) -> bool:
    text = "".join(text for text, _, _ in letters)
    return bool(form.fullmatch(text)) and min(chance for _, _, chance in letters) >= _TRUSTED


def shapes_of(patch: Pixels) -> list[Shape]:
    """`patch` has one pixel of background around a line. There are none if it is too long or faint."""
    if not 2 < patch.shape[1] <= _LONGEST * len(patch):
        return []
    green = np.ascontiguousarray(patch[..., 1])
    ink = np.asarray(cv2.absdiff(green, np.full_like(green, green[0, 0])))
    columns = [0, *ink.max(axis=0).tolist(), 0]
    if (strongest := max(columns)) < _LEAST_CONTRAST:
        return []
    solid, faint = _SOLID * strongest, _FAINT * strongest
    shapes, start = [], None
    for x, (before, own, after) in enumerate(zip(columns, columns[1:], [*columns[2:], 0], strict=False)):
        # A faint point in a gap is a shape too, or 1.5 could pass for 15.
        if own > solid or (own > faint and before < own >= after):
            start = x if start is None else start
        elif start is not None:
            shapes.append(Shape((x - start, ink[:, start:x].tobytes().rstrip(b"\0")), start, x))
            start = None
    return shapes


class KnownDigits:
    def __init__(self) -> None:
        self._learnt: dict[tuple[int, bytes], _Learnt] = {}

    def spell(self, shapes: list[Shape]) -> list[tuple[str, float]] | None:
        """Each character with its place, if every shape is known and no gap could be a space."""
        known = [self._learnt.get(shape.ink) for shape in shapes]
        pairs = [(shape, each) for shape, each in zip(shapes, known, strict=True) if each and each.text]
        if len(pairs) < len(shapes) or any(each.times < 2 for _, each in pairs):
            return None
        if any(
            b.left - a.right > min(first.after, second.before) for (a, first), (b, second) in pairwise(pairs)
        ):
            return None
        if not _NUMBER.fullmatch("".join(each.text for _, each in pairs)):
            return None
        return [
            (character, shape.left + (at + 0.5) * (shape.right - shape.left) / len(each.text))
            for shape, each in pairs
            for at, character in enumerate(each.text)
        ]

    def learn(self, shapes: list[Shape], letters: Sequence[tuple[str, float, float]], height: int) -> None:
        """`letters` are what the model read in a patch of this height. A code such as 1O5B keeps O from being 0."""
        if not _is_sure(letters, _CODE) or not (counts := self._counts(shapes, len(letters))):
            return
        ends = np.cumsum([0, *counts]).tolist()
        groups = [letters[start:end] for start, end in pairwise(ends)]
        slack = 0.3 * height
        for shape, group in zip(shapes, groups, strict=True):
            if not all(shape.left - slack <= x <= shape.right + slack for _, x, _ in group):
                return
        if len(self._learnt) > _MOST_SHAPES:
            self._learnt.clear()
        gaps = [0, *(b.left - a.right for a, b in pairwise(shapes)), 0]
        for shape, group, (before, after) in zip(shapes, groups, pairwise(gaps), strict=True):
            text = "".join(text for text, _, _ in group)
            each = self._learnt.setdefault(shape.ink, _Learnt(text))
            each.text = text if each.text == text else ""
            each.before, each.after = max(each.before, before), max(each.after, after)
        for ink in {shape.ink for shape in shapes}:
            self._learnt[ink].times += 1

    def _counts(self, shapes: list[Shape], total: int) -> list[int]:
        """How many characters each shape stands for, or nothing if that is in doubt."""
        if len(shapes) == total:
            return [1] * total
        counts = [len(each.text) if (each := self._learnt.get(shape.ink)) else 0 for shape in shapes]
        rest = total - sum(counts)
        if counts.count(0) == 1 and 0 < rest <= 3:
            return [count or rest for count in counts]
        return counts if all(counts) and not rest else []
