"""The steps of a read, each done only for what has changed since the last one."""

from typing import NamedTuple

import numpy as np

from pointsay.perception.assembly import Assembler
from pointsay.perception.boxes import Boxes, Pixels, crop
from pointsay.perception.cancelling import raise_if_cancelled
from pointsay.perception.elements import Reading
from pointsay.perception.ocr.field_text import FieldLine, field_lines
from pointsay.perception.pixels.changes import find_changes
from pointsay.perception.pixels.focus_frames import without_focus_frames
from pointsay.perception.pixels.pixel_detection import PixelDetection, PixelDetector
from pointsay.perception.pixels.tracing import Tracing
from pointsay.perception.runtime import return_memory
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

_USUAL_UNIT = 12  # the height of a line of text at scale 1
_LARGE = 2560 * 1440 * 3


class _Traced(NamedTuple):
    pixels: Pixels  # as traced, so that many small changes cannot add up unnoticed
    tracing: Tracing
    measured_on: Boxes  # the marks from which the unit was taken


class Pipeline:
    """Not thread-safe. A read that ends in an exception leaves it sound."""

    def __init__(self) -> None:
        self._detector = PixelDetector()
        self._assembler = Assembler()
        self._traced: _Traced | None = None
        self._detection: PixelDetection | None = None
        self._assembled: tuple[object, Reading] | None = None

    def read(self, scene: Scene, *, skim: bool = False) -> Reading:
        frame = scene.frame
        raise_if_cancelled()
        pixels, tracing, _ = self._trace(frame)
        if self._detection is None or not (skim or self._detection.is_whole):
            self._assembled = None
            self._detection = self._detector.survey(pixels, tracing.drawing, skim=skim)
            if pixels.size > _LARGE:
                return_memory()
        raise_if_cancelled()
        context = scene.nodes, scene.windows, frame.origin, frame.scale
        if self._assembled is None or self._assembled[0] != context:
            self._assembled = context, self._assembler.assemble(scene, self._detection)
        return self._assembled[1]

    def read_field(self, pixels: Pixels, *, carefully: bool) -> list[FieldLine]:
        return field_lines(pixels, self._detector.recogniser, carefully=carefully)

    def _trace(self, frame: Frame) -> _Traced:
        pixels, last, unit = without_focus_frames(frame.pixels), self._traced, None
        alike = last is not None and last.pixels.shape == pixels.shape
        changes = find_changes(last.pixels, pixels) if last and alike else [frame.box]
        if last and alike and (not changes or (len(changes) == 1 and _is_caret(changes[0], last, pixels))):
            return last
        self._traced = self._detection = self._assembled = None
        usual, tracing, measured_on = _USUAL_UNIT * frame.scale, None, None
        # A menu must not change the measure of the whole screen, or everything would be read again.
        if last and sum(box.area for box in changes) < 0.3 * frame.box.area:
            unit, measured_on = last.tracing.drawing.unit, last.measured_on
            tracing = last.tracing if last.tracing.update(pixels, changes) else None
        del last  # its pixels need not stay in memory meanwhile
        tracing = tracing or _trace_all(pixels, usual, unit)
        if measured_on is None or _is_replaced(measured_on, tracing.drawing.marks):
            if unit and unit != tracing.measure(usual):
                del tracing
                tracing = _trace_all(pixels, usual, None)
            measured_on = tracing.drawing.marks
        self._traced = _Traced(pixels, tracing, measured_on)
        return self._traced


def _trace_all(pixels: Pixels, usual_unit: float, unit: int | None) -> Tracing:
    # Memory that was given back is slow to use again, so a small change to a small screen keeps it.
    heavy = unit is None or pixels.size > _LARGE
    if heavy:
        return_memory()
    tracing = Tracing(pixels, usual_unit, unit)
    if heavy:
        return_memory()
    return tracing


def _is_replaced(old: Boxes, new: Boxes) -> bool:
    """Whether most of the old marks are gone, or are few among the new: one small window has followed another."""
    kept = len({*map(bytes, old)} & {*map(bytes, new)})
    return 2 * kept < len(old) or 4 * kept < len(new)


def _is_caret(change: Box, last: _Traced, pixels: Pixels) -> bool:
    """A thin bar of one colour that came or went, and is taller than any letter like it."""
    unit = last.tracing.drawing.unit
    if change.width > 1 + unit // 10 or not 1.1 * unit <= change.height <= 4 * unit:
        return False
    return any(np.ptp(crop(picture, change), axis=0).max() <= 8 for picture in (last.pixels, pixels))
