"""The lines of writing in a list or a control, whatever is highlighted, and where a list has opened."""

from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.pixels.focus_frames import without_focus_frames
from pointsay.screen.geometry import Box

_INK = 45  # levels of colour from the paper
_SHADOW = 2  # and the least by which a list that opens differs from what was there
_PACKING = np.array([1 << 16, 1 << 8, 1], np.int32)  # of a colour into one number


class Line(NamedTuple):
    box: Box
    picture: Pixels  # dark on white, with a margin
    paper: tuple[int, ...]


def lines_in(pixels: Pixels, box: Box, unit: float, *, margin: float = 1.5) -> list[Line]:
    """Lines that are cut by the box are left out, and so are the arrows and scroll bar in its right `margin`."""
    patch = without_focus_frames(np.ascontiguousarray(crop(pixels, box)))
    if min(patch.shape[:2]) < 6:
        return []
    papers = _papers(patch[:, : max(box.width - round(margin * unit), box.width // 2)])
    strength = cv2.absdiff(patch, np.repeat(papers, patch.shape[1], axis=1)).max(axis=2)
    _unselect(strength, patch, unit)
    _keep_writing(strength, unit, margin)
    lines = []
    marked = np.flatnonzero((strength > _INK).any(axis=1))
    for rows in np.split(marked, np.flatnonzero(np.diff(marked) > 2) + 1) if len(marked) else []:
        top, bottom = int(rows[0]), int(rows[-1]) + 1
        is_cut = box.height > 2.5 * unit and (top == 0 or bottom == len(strength))
        if bottom - top >= 0.5 * unit and not is_cut:
            across = np.flatnonzero((strength[top:bottom] > _INK).any(axis=0))
            left, right = int(across[0]), int(across[-1]) + 1
            ink = strength[top:bottom, max(left - 1, 0) : right + 1]
            page = np.pad(
                255 - (ink * (255 / ink.max())).astype(np.uint8), ((6, 6), (12, 12)), constant_values=255
            )
            paper = tuple(papers[(top + bottom) // 2, 0].tolist())
            place = Box(left, top, right, bottom).moved(box.left, box.top)
            lines.append(Line(place, np.dstack([page] * 3), paper))
    return lines


def _papers(patch: Pixels) -> Pixels:
    """The commonest colour of each row. In a narrow list the median would be that of the ink."""
    codes = patch @ _PACKING
    counted = (np.unique(row, return_index=True, return_counts=True)[1:] for row in codes)
    places = [firsts[counts.argmax()] for firsts, counts in counted]
    return np.asarray(cv2.medianBlur(patch[np.arange(len(patch)), places][:, None], 7), np.uint8)


def _unselect(strength: Pixels, patch: Pixels, unit: float) -> None:
    """Selected text stands on a block of its own paper."""
    if not len(inks := patch[strength > _INK // 2]):
        return
    _, firsts, counts = np.unique(inks @ _PACKING, return_index=True, return_counts=True)
    for colour in inks[firsts[np.argsort(-counts)[:2]]]:
        face = ((patch == colour).all(axis=2) & (strength > _INK // 2)).view(np.uint8)
        face = cv2.morphologyEx(face, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        for x, y, across, down, area in cv2.connectedComponentsWithStats(face)[2][1:].tolist():
            if 1.1 * unit < down < 2.6 * unit and across > 0.5 * unit and area > 0.45 * across * down:
                part = np.s_[y : y + down, x : x + across]
                strength[max(y - 1, 0) : y + down + 1, max(x - 1, 0) : x + across + 1] = 0
                strength[part] = np.abs(patch[part].astype(int) - colour).max(axis=2)


def _keep_writing(strength: Pixels, unit: float, margin: float) -> None:
    height, width = strength.shape
    ink = strength > _INK
    strength[ink.mean(axis=1) > 0.85] = 0
    is_side = np.minimum(np.arange(width), np.arange(width)[::-1]) < 4
    strength[:, (ink.mean(axis=0) > 0.85) & is_side] = 0
    _, labels, blobs, _ = cv2.connectedComponentsWithStats((strength > _INK).view(np.uint8))
    for label, (x, y, across, down, _) in sorted(enumerate(blobs.tolist()), key=lambda pair: pair[1][0]):
        is_apart = x > width - margin * unit and not (strength[y : y + down, max(x - 4, 0) : x] > _INK).any()
        is_rule = (down <= 3 and across > 2.5 * unit) or (across <= 2 and down > 1.25 * unit)
        is_edge = down < 0.4 * unit and (y == 0 or y + down == height)
        if label and (is_apart or is_rule or is_edge or down > 1.9 * unit):
            strength[cv2.dilate((labels == label).view(np.uint8), np.ones((1, 3), np.uint8)) > 0] = 0


def opened_at(before: Pixels, now: Pixels, control: Box, within: Box, unit: float) -> Box | None:
    """The panel that has come up under or over `control`, and is no window of its own."""
    changed = cv2.absdiff(crop(before, within), crop(now, within)).max(axis=2) > _SHADOW
    changed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    near, parts = control.grown(round(1.5 * unit)), []
    for top, bottom in ((within.top, control.top), (control.bottom, within.bottom)):
        band = np.ascontiguousarray(changed[max(top - within.top, 0) : max(bottom - within.top, 0)])
        blobs = cv2.connectedComponentsWithStats(band)[2][1:].tolist() if band.size else []
        boxes = (Box(x, y, x + w, y + h).moved(within.left, top) for x, y, w, h, _ in blobs)
        parts += [box for box in boxes if box.intersection(near) and min(box.width, box.height) >= 2 * unit]
    if not parts:
        return None
    area = Box(
        *(pick(edges) for pick, edges in zip((min, min, max, max), zip(*parts, strict=True), strict=True))
    )
    if [line.box for line in lines_in(before, area, unit)] == [
        line.box for line in lines_in(now, area, unit)
    ]:
        return None  # only the focus or the pointer has left a neighbour
    old, new = (crop(each, area).astype(np.int16) for each in (before, now))
    reach = round(3.2 * unit)
    return Box(
        area.left + _shadow(old.swapaxes(0, 1), new.swapaxes(0, 1), reach),
        area.top + _shadow(old, new, reach // 4 if area.top == control.bottom else reach),
        area.right - _shadow(old.swapaxes(0, 1)[::-1], new.swapaxes(0, 1)[::-1], reach),
        area.bottom - _shadow(old[::-1], new[::-1], reach // 4 if area.bottom == control.top else reach),
    )


def _shadow(old: np.ndarray, new: np.ndarray, reach: int) -> int:
    """How many rows lie outside the first straight edge that is new."""
    was, steps = (np.abs(np.diff(each[:reach], axis=0)).max(axis=2) for each in (old, new))
    straight = np.percentile(np.where(np.abs(steps - was) > _SHADOW, steps, 0), 45, axis=1)
    return int(np.argmax(straight >= np.clip(0.4 * straight.max(), 3, 12))) + 1 if straight.max() >= 3 else 0
