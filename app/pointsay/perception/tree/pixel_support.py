"""What the pixels say for or against an accessibility node."""

import numpy as np
from rapidfuzz import fuzz

from pointsay.perception.boxes import areas, crop, stack
from pointsay.perception.elements import Element
from pointsay.perception.layout import Layout
from pointsay.screen.geometry import Box


def plain(text: str) -> str:
    """Text without the case, spacing and punctuation in which names and readings differ."""
    return "".join(filter(str.isalnum, text.casefold()))


def agrees(name: str, text: str) -> bool:
    """Whether `text`, as read from the screen, is `name` or a good part of it."""
    name, text = plain(name), plain(text)
    if min(len(name), len(text)) < 4:
        return bool(name) and name == text
    return fuzz.partial_ratio(name, text) >= 80


class PixelSupport:
    def __init__(self, layout: Layout) -> None:
        self.unit = layout.unit
        self.width = layout.box.width
        self.pieces = list(layout.loose)
        self._boxes = stack(piece.box for piece in self.pieces)
        self._areas = np.maximum(areas(self._boxes), 1)
        self._sides = tuple(np.ascontiguousarray(self._boxes.T))
        self._last: tuple[Box | None, np.ndarray] = None, self._areas
        self._pixels = layout.pixels
        self._level, self._upright = layout.drawing.level_lines, layout.drawing.upright_lines

    def shown(self, box: Box, share: float = 0.5) -> list[Element]:
        return [self.pieces[index] for index in np.flatnonzero(self._shares(box) >= share).tolist()]

    def verdict(self, name: str, box: Box) -> int:
        """1 if the box shows the name, -1 if it shows only other writing, and 0 if it shows none."""
        texts = [piece.text for piece in self.shown(box, 0.15) if piece.words or piece.text == name]
        if not texts or not plain(name):
            return 0
        words = (
            word.text
            for piece in self.shown(box, 0.01)
            for word in piece.words
            if box.contains(word.box.centre)
        )
        return 1 if any(agrees(name, text) for text in [*texts, " ".join(words)]) else -1

    def is_blank(self, box: Box) -> bool:
        patch = crop(self._pixels, box.grown(-2) if min(box.width, box.height) > 8 else box)
        return not patch.size or (not self._shares(box).any() and int(np.ptp(patch[..., 1])) < 6)

    def fit(self, name: str, box: Box) -> float:
        """How well a box sits on what is drawn: from -1 when it cuts through things, to 2 around its name."""
        shares = self._shares(box)
        held = self._boxes[shares > 0.9]
        if not len(held):
            return -1.0 if (shares > 0.2).any() else -0.5
        if name and any(agrees(name, piece.text) for piece in self.shown(box, 0.9)):
            return 2.0
        off_centre = abs(held[:, 1].min() + held[:, 3].max() - box.top - box.bottom) / 2
        return float(off_centre <= 0.15 * box.height) - float(((shares > 0.25) & (shares < 0.75)).any())

    def outline(self, box: Box, over: Box) -> float:
        """How much of the outline of `box` is drawn, where it runs across `over`."""
        drawn = total = 0
        near = max(self.unit // 3, 3)
        inner = over.grown(-near)
        for lines, axis in ((self._upright, 0), (self._level, 1)):
            start, end = max(box[1 - axis], inner[1 - axis]), min(box[3 - axis], inner[3 - axis])
            for side in (box[axis], box[axis + 2]):
                if start < end and inner[axis] < side < inner[axis + 2]:
                    covered = np.zeros(end - start, bool)
                    for line in lines[np.abs(lines[:, axis] - side) <= near].tolist():
                        covered[max(line[1 - axis] - start, 0) : max(line[3 - axis] - start, 0)] = True
                    drawn, total = drawn + int(covered.sum()), total + end - start
        return drawn / total if total else 0.5

    def _shares(self, box: Box) -> np.ndarray:
        """How much of each piece is in the box. One box is often asked about several times running."""
        if self._last[0] != box:
            left, top, right, bottom = self._sides
            across = np.minimum(right, box.right) - np.maximum(left, box.left)
            down = np.minimum(bottom, box.bottom) - np.maximum(top, box.top)
            self._last = box, np.maximum(across, 0) * np.maximum(down, 0) / self._areas
        return self._last[1]
