"""Icons that were traced together with something else: the frames of small buttons, or a badge."""

from itertools import pairwise

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.pixels.edges import INK, find_parts
from pointsay.screen.geometry import Box


def within_frames(pixels: Pixels, box: Box, unit: int) -> list[Box]:
    """What is drawn in each cell of a row of small buttons, or nothing if the box is no such row."""
    if not 1.4 * unit <= box.height <= 3 * unit or box.width < 0.75 * box.height:
        return []
    area = Box(max(box.left - 2, 0), box.top, box.right + 2, box.bottom)
    grey = crop(pixels, area)[..., 1].astype(int)
    rim = max(box.height // 6, 3)
    steps = np.abs(np.diff(grey[rim:-rim], axis=1)).min(axis=0)
    walls = (np.flatnonzero(steps >= INK) + 1).tolist()
    cells = [(left, right) for left, right in pairwise(walls) if right - left >= 0.5 * box.height]
    widths = [right - left for left, right in cells]
    if sum(widths) < 0.7 * box.width or max(widths) > min(2.2 * box.height, 1.4 * min(widths)):
        return []
    lid = crop(pixels, Box(box.left, box.top - 2, box.right, box.top + rim))[..., 1].astype(int)
    if (np.ptp(lid, axis=0) >= INK).mean() < 0.9:  # the stems of large letters have no line over them
        return []
    found = []
    for left, right in cells:
        cell = grey[rim:-rim, left + 1 : right - 1]
        x, y, width, height = cv2.boundingRect((np.abs(cell - np.median(cell)) > 40).view(np.uint8))
        if width:
            found.append(Box(x, y, x + width, y + height).moved(area.left + left + 1, area.top + rim))
    return found if len(found) == len(cells) else []


def without_badge(patch: Pixels) -> Pixels | None:
    """A crop with the coloured dot or count at its top right painted out, if it has one."""
    height, width = patch.shape[:2]
    apart = np.abs(patch.astype(int) - patch[-1, 0])
    # A badge has a hue of its own, where a glyph is only lighter or darker than its background.
    parts = find_parts((np.ptp(apart, axis=2) > 90).view(np.uint8))
    if not len(parts.boxes):
        return None
    badge = Box(*parts.boxes[parts.counts.argmax()].tolist())
    in_corner = badge.top <= 4 and badge.right >= width - 4 and badge.left >= 0.3 * width
    if not in_corner or badge.bottom > 0.75 * height or parts.counts.max() < max(0.5 * badge.area, 25):
        return None
    cleared = patch.copy()
    crop(cleared, badge.grown(1))[:] = patch[-1, 0]
    return cleared
