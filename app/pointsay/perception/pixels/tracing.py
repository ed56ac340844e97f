"""The drawing on a picture, and on the next one by tracing only around what has changed."""

from dataclasses import replace

import numpy as np

from pointsay.perception.boxes import Boxes, Pixels, crop, enclose, shared, stack, unstack
from pointsay.perception.pixels.changes import merged
from pointsay.perception.pixels.edges import EDGE_REACH, Edges, find_edges, find_parts, text_height
from pointsay.perception.pixels.face_tracking import MARGIN, FaceTracker
from pointsay.perception.pixels.ruled_regions import add_ruled_faces
from pointsay.perception.pixels.strokes import (
    LARGEST,
    Drawing,
    Marks,
    find_marks,
    find_rules,
    find_sliders,
    ringed_fields,
)
from pointsay.screen.geometry import Box

# Sizes are in units, the height of a line of text.
_EFFECT = 5  # how far from a changed pixel a straight line can come or go
_CONTEXT = round(LARGEST) + 1  # how far from a mark the outline that it is part of can reach
_CLEAN_REACH = 2  # in pixels: `EDGE_REACH` in a picture without noise
_STROKES, _BORDERS, _LEVEL, _UPRIGHT = 1, 2, 4, 8


def trace(pixels: Pixels, usual_unit: float, unit: int | None = None) -> Drawing:
    """Of a picture that has no next one."""
    return Tracing(pixels, usual_unit, unit).drawing


class Tracing:
    """`drawing`, and as little else as it takes to bring that up to date: two bytes a pixel."""

    def __init__(self, pixels: Pixels, usual_unit: float, unit: int | None = None) -> None:
        """`unit` is measured from the picture, unless it is given."""
        edges = find_edges(pixels)
        outlines = find_parts(edges.strokes)
        self._unit = unit = unit or text_height(outlines, usual_unit)
        self._whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
        self._noisy, self._across = edges.noisy, edges.across
        self._masks = np.zeros_like(edges.across)  # a bit for each of four masks
        self._faces = FaceTracker(pixels, lambda _: ~edges.borders, unit)
        self._solid = stack(face.box for face in self._faces.faces if face.solid)
        self._ringed = ringed_fields(self._solid, edges.across, unit)
        sliders = find_sliders(outlines, unit)
        marks = find_marks(edges, outlines, self._solid, self._ringed, unit)
        for bit, mask in (_bits(edges) | {_LEVEL: marks.level, _UPRIGHT: marks.upright}).items():
            self._masks |= mask & bit
        level, upright = find_rules(marks.level), find_rules(marks.upright)
        faces = add_ruled_faces(self._faces.faces, level, pixels, edges.across, unit)
        plain, clutter, frames = map(_ordered, marks[:3])
        self.drawing = Drawing(unit, plain, clutter, faces, unstack(frames), sorted(sliders), level, upright)

    def update(self, pixels: Pixels, changes: list[Box]) -> bool:
        """Follow `changes`, which led to `pixels`. False means that they reach too far, and this is spoilt."""
        if sum(self._grown(box, _EFFECT + _CONTEXT).area for box in changes) > 0.6 * self._whole.area:
            return False
        changes = [self._clipped(box.grown(EDGE_REACH if self._noisy else _CLEAN_REACH)) for box in changes]
        for change in changes:
            self._update_faces(pixels, change)
        for change in merged(changes + self._take_faces()):
            if not self._update_marks(pixels, change):
                return False
            self._update_sliders(change)
        faces = add_ruled_faces(self._faces.faces, self.drawing.level_lines, pixels, self._across, self._unit)
        self.drawing = replace(self.drawing, faces=faces)
        return True

    def measure(self, usual_unit: float) -> int:
        """The unit that a first tracing of the present picture would have."""
        return text_height(find_parts((self._masks & _STROKES) * np.uint8(255)), usual_unit)

    def _update_faces(self, pixels: Pixels, change: Box) -> None:
        before = self._smooth(self._clipped(change.grown(MARGIN)))
        view = self._clipped(change.grown(EDGE_REACH))
        edges, part = find_edges(crop(pixels, view), noisy=self._noisy), _relative(change, view)
        crop(self._across, change)[:] = crop(edges.across, part)
        for bit, mask in _bits(edges).items():
            self._store(bit, change, crop(mask, part))
        self._faces.update(pixels, self._smooth, change, before)

    def _smooth(self, area: Box) -> Pixels:
        return np.asarray(crop(self._masks, area) & _BORDERS == 0).view(np.uint8)

    def _take_faces(self) -> list[Box]:
        """Returns the faces that came or went, of those that have a say in what the marks are."""
        solid = stack(face.box for face in self._faces.faces if face.solid)
        ringed = ringed_fields(solid, self._across, self._unit)
        others = () if np.array_equal(solid, self._solid) else {*unstack(solid)} ^ {*unstack(self._solid)}
        small = [box for box in others if max(box.width, box.height) <= 1.3 * _CONTEXT * self._unit]
        changed = [*small, *({*ringed} ^ {*self._ringed})]
        self._solid, self._ringed = solid, ringed
        return changed

    def _update_marks(self, pixels: Pixels, change: Box) -> bool:
        """Trace a wider and wider area, until all that turns out differently is well inside it."""
        drawing = self.drawing
        before = drawing.marks, drawing.clutter, stack(drawing.frames)
        area = self._grown(change, _EFFECT)
        while (view := self._grown(area, _CONTEXT)).area <= 0.6 * self._whole.area:
            marks = self._marks_in(view, pixels)
            after = [_touching(boxes + _corner(view), area) for boxes in marks[:3]]
            different = [
                box.grown(EDGE_REACH)
                for old, new in zip(before, after, strict=True)
                for box in {*unstack(_touching(old, area))} ^ {*unstack(new)}
            ]
            if (wider := self._clipped(enclose([area, *different]))) == area:
                break
            area = self._grown(wider, 1)
        else:
            return False
        plain, clutter, frames = (
            _ordered(np.concatenate([old[shared(old, np.array(area)) == 0], new]))
            for old, new in zip(before, after, strict=True)
        )
        level, upright = (
            find_rules(self._masks & np.uint8(bit))
            if self._store(bit, area, crop(mask, _relative(area, view)))
            else old
            for bit, mask, old in (
                (_LEVEL, marks.level, drawing.level_lines),
                (_UPRIGHT, marks.upright, drawing.upright_lines),
            )
        )
        self.drawing = replace(
            drawing,
            marks=plain,
            clutter=clutter,
            frames=unstack(frames),
            level_lines=level,
            upright_lines=upright,
        )
        return True

    def _marks_in(self, view: Box, pixels: Pixels) -> Marks:
        edges = find_edges(crop(pixels, view), noisy=self._noisy)
        solid = _touching(self._solid, view) - _corner(view)
        ringed = [_relative(box, view) for box in self._ringed]
        return find_marks(edges, find_parts(edges.strokes), solid, ringed, self._unit)

    def _update_sliders(self, change: Box) -> None:
        """They are low, but of any length."""
        band = self._whole._replace(top=change.top, bottom=change.bottom)
        view = self._grown(band, 3)
        outlines = find_parts(crop(self._masks, view) & np.uint8(_STROKES))
        found = (box.moved(0, view.top) for box in find_sliders(outlines, self._unit))
        sliders = [box for box in self.drawing.sliders if not box.intersection(band)]
        self.drawing = replace(
            self.drawing, sliders=sorted(sliders + [box for box in found if box.intersection(band)])
        )

    def _store(self, bit: int, area: Box, mask: Pixels) -> bool:
        """Returns whether that changed anything."""
        stored = crop(self._masks, area)
        flips = (stored ^ mask) & bit
        stored ^= flips
        return bool(flips.any())

    def _grown(self, box: Box, units: int) -> Box:
        return self._clipped(box.grown(units * self._unit))

    def _clipped(self, box: Box) -> Box:
        return box.intersection(self._whole) or box


def _bits(edges: Edges) -> dict[int, Pixels]:
    return {_STROKES: edges.strokes, _BORDERS: edges.borders}


def _relative(box: Box, view: Box) -> Box:
    return box.moved(-view.left, -view.top)


def _corner(view: Box) -> Boxes:
    """What to add to boxes in a view, to have them in the picture."""
    return np.array(view[:2] * 2)


def _touching(boxes: Boxes, area: Box) -> Boxes:
    return boxes[shared(boxes, np.array(area)) > 0]


def _ordered(boxes: Boxes) -> Boxes:
    """From the top down, so that the order does not show which were traced when."""
    return boxes[np.lexsort(boxes.T[[2, 3, 0, 1]])]
