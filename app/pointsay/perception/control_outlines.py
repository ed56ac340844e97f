"""What is drawn beside a caption, for a control that the reading did not tell by its face or did not link to it."""

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop
from pointsay.screen.geometry import Box

_INK = 10  # levels of colour from the paper
_FARTHEST = 30  # lines of text, from a caption to its control


def outline_beside(pixels: Pixels, caption: Box, within: Box, texts: list[Box], unit: float) -> Box | None:
    """The first shape that is no text, to the right of `caption` or else just under it."""
    boxes = _outlines(pixels, caption, within, unit, is_text=True)
    boxes = [box for box in boxes if not box.contains(caption.centre)]
    line = Box(caption.right, caption.top, caption.right + round(_FARTHEST * unit), caption.bottom)
    beneath = Box(
        caption.left, caption.bottom, caption.left + round(unit), caption.bottom + round(2.2 * unit)
    )
    right = [
        box for box in boxes if box.left >= caption.right and box.intersection(line.grown(round(unit / 3)))
    ]
    under = [box for box in boxes if box.top >= caption.bottom - 2 and box.intersection(beneath)]
    firsts = [*sorted(right, key=lambda box: box.left)[:1], *sorted(under, key=lambda box: box.top)[:1]]
    # The reading gives some words the box of their whole control.
    shapes = [
        box
        for box in firsts
        if (box.height > 1.7 * unit < box.width / 2)
        or not any(box.share_inside(text.grown(2)) > 0.8 for text in texts)
    ]
    is_far = len(shapes) == 2 and shapes[0].left - caption.right > 12 * unit
    return shapes[is_far] if shapes else None


def outline_around(pixels: Pixels, part: Box, within: Box, unit: float) -> Box | None:
    """The frame of a control, of which a program has told only the small `part` that takes the keys."""
    around = (box for box in _outlines(pixels, part, within, unit) if part.share_inside(box) > 0.9)
    return min(
        (box for box in around if box.width > 4 * unit > box.height / 2),
        key=lambda box: box.area,
        default=None,
    )


def _outlines(pixels: Pixels, caption: Box, within: Box, unit: float, *, is_text: bool = False) -> list[Box]:
    """Of all that differs from the paper round `caption`."""
    paper = np.median(crop(pixels, caption.grown(2).intersection(within) or caption).reshape(-1, 3), axis=0)
    patch = crop(pixels, within)
    ink = cv2.absdiff(patch, np.full_like(patch, paper.astype(np.uint8))).max(axis=2) > _INK
    if is_text:  # the tails of its letters may touch the outline under it
        left, top, right, bottom = caption.moved(-within.left, -within.top)
        ink[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)] = False
    joined = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
    return [
        Box(x, y, x + width, y + height).moved(within.left, within.top)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
        if min(width, height) >= 0.6 * unit
    ]


def is_field_face(pixels: Pixels, box: Box) -> bool:
    """Whether it is plain, and in a light theme no darker than what is round it, as a slider's trough is."""
    face = crop(pixels, box.grown(-3)).reshape(-1, 3).astype(int)
    colour, paper = np.median(face, axis=0), pixels[box.centre.y, max(box.left - 3, 0)].astype(int)
    is_plain = (np.abs(face - colour).max(axis=1) <= _INK).mean() > 0.5
    return bool(is_plain and (paper.mean() < 128 or colour.mean() >= paper.mean() - 2 * _INK))
