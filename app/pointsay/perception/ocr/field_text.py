"""The text in a picture of the inside of one field, without its caret, icons and rules."""

from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels
from pointsay.perception.ocr.line_images import CAREFUL, QUICK
from pointsay.screen.geometry import Box

if TYPE_CHECKING:
    from pointsay.perception.ocr.recogniser import Recogniser

_INK = 40  # levels of grey from the paper
_FAINT = 150  # a hint is no darker than this
_APART = 1.4  # heights of a line: a wider gap parts the text from an icon or a unit
_SPACE = 0.3  # of that height
_WIDER = 1.5
_FULL = 0.7  # of a field's width
_MOST_LINES = 40


class FieldLine(NamedTuple):
    text: str
    is_full: bool  # it takes the field's width, so there may be more of it
    is_faint: bool = False
    gaps: int = 0  # that are as wide as a space, which the model sometimes leaves out


def field_lines(pixels: Pixels, recogniser: "Recogniser", *, carefully: bool = False) -> list[FieldLine]:
    """Each run of writing, from the top. Read `carefully`, one may come in two ways."""
    paper = np.median(pixels.reshape(-1, 3)[::7], axis=0).astype(np.uint8)
    strength = np.asarray(cv2.absdiff(pixels, np.full_like(pixels, paper)).max(axis=2), np.uint8)
    _erase_frame(strength)
    _erase_selection(pixels, strength)
    boxes = [
        box for top, bottom in _runs(strength.max(axis=1) > _INK, 1) for box in _pieces(strength, top, bottom)
    ]
    page = cv2.copyMakeBorder(
        np.asarray(255 - strength, np.uint8), 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=255
    )
    picture, lines = np.asarray(cv2.cvtColor(page, cv2.COLOR_GRAY2RGB), np.uint8), []
    for box in boxes[-_MOST_LINES:]:
        writing, place = strength[box.top : box.bottom, box.left : box.right], box.moved(2, 2)
        darkest = int(writing.max())
        gaps = len(_runs(writing.max(axis=0) > darkest // 3, max(round(_SPACE * box.height) - 1, 2))) - 1
        readings = recogniser.read(picture, [place], max(box.height, 10), CAREFUL if carefully else QUICK)
        if carefully:  # drawn wider, an apostrophe or a row of ls gets an answer for each stroke
            wide = np.asarray(
                cv2.resize(picture, None, fx=_WIDER, fy=1, interpolation=cv2.INTER_CUBIC), np.uint8
            )
            there = Box(int(place.left * _WIDER), place.top, int(place.right * _WIDER) + 1, place.bottom)
            readings += recogniser.read(wide, [there], max(box.height, 10), CAREFUL)
        for text in dict.fromkeys("".join(letter.text for letter in letters).strip() for letters in readings):
            if text:
                lines.append(FieldLine(text, box.width > _FULL * pixels.shape[1], darkest < _FAINT, gaps))
    return lines


def _erase_frame(strength: Pixels) -> None:
    """What is left of a border or a focus ring runs the field's whole width or height, or lies in a corner."""
    ink = strength > _INK // 2
    strength[ink.mean(axis=1) > 0.9] = 0
    height, width = ink.shape
    is_side = (ink.mean(axis=0) > 0.9) & (np.minimum(np.arange(width), np.arange(width)[::-1]) < 2)
    strength[:, is_side] = 0
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((strength > _INK // 2).view(np.uint8))
    for label in range(1, count):
        x, y, across, down, _ = boxes[label]
        if (x == 0 or x + across == width) and (y == 0 or y + down == height) and down < height / 3:
            strength[labels == label] = 0


def _erase_selection(pixels: Pixels, strength: Pixels) -> None:
    """Selected text stands on a block of another colour, which is its paper."""
    tinted = strength > _INK // 2
    for top, bottom in _runs(tinted.max(axis=1), 0):
        for left, right in _runs(tinted[top] & tinted[bottom - 1], 0):
            block = np.s_[top:bottom, left:right]
            paper = np.median(pixels[block][0], axis=0).astype(np.uint8)
            writing = cv2.absdiff(pixels[block], np.full_like(pixels[block], paper)).max(axis=2)
            writing[:, (writing > _INK).all(axis=0)] = 0  # the caret, at one end of it
            is_plain = writing[[0, -1]].max() < _INK and (writing[:, [0, -1]] < _INK).mean(axis=0).min() > 0.5
            if bottom - top >= 12 and right - left >= 5 and is_plain and 0 < (writing > _INK).mean() < 0.5:
                strength[block] = writing


def _pieces(strength: Pixels, top: int, bottom: int) -> list[Box]:
    line = strength[top:bottom]
    boxes = []
    for left, right in _runs(line.max(axis=0) > _INK, round(_APART * min(bottom - top, 24))):
        piece = line[:, left:right]
        _erase_caret(piece)
        x, y, width, height = cv2.boundingRect((piece > _INK).view(np.uint8))
        if height >= 5:
            boxes.append(Box(x, y, x + width, y + height).moved(left, top))
    return boxes


def _erase_caret(piece: Pixels) -> None:
    """It is a thin, unbroken bar as tall as the line, and unlike an l or a 1 it reaches below the baseline."""
    ink = piece > _INK
    rows = np.flatnonzero(ink.any(axis=1))
    height = rows[-1] + 1 - rows[0]
    strong = (piece > 2 * _INK).sum(axis=0)
    for left, right in _runs(strong >= max(height - 1, 11), 0):
        rest = np.delete(ink, np.s_[max(left - 1, 0) : right + 1], axis=1)
        bottoms = len(ink) - rest[::-1].argmax(axis=0)[rest.any(axis=0)]
        reach = len(ink) - ink[::-1, left].argmax()
        is_low = reach > np.bincount(bottoms).argmax() + 1 if len(bottoms) else height >= 14
        if right - left <= 1 + height // 10 and is_low:
            piece[:, left:right] = 0


def _runs(marked: np.ndarray[tuple[int], np.dtype[np.bool_]], gap: int) -> list[tuple[int, int]]:
    """The start and end of each run of marks, across gaps of at most `gap`."""
    places = np.flatnonzero(marked)
    groups = np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1) if len(places) else []
    return [(int(group[0]), int(group[-1]) + 1) for group in groups]
