"""The steps of a read, each skipped when what it depends on has not changed."""

from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.assembly import Assembler
from pointsay.perception.boxes import Pixels
from pointsay.perception.elements import Reading
from pointsay.perception.pixels.pixel_detection import PixelDetection, PixelDetector
from pointsay.perception.pixels.strokes import trace
from pointsay.perception.runtime import return_memory
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

_USUAL_UNIT = 12  # the height of a line of text at scale 1
_LARGE = 2560 * 1440 * 3


class _Last(NamedTuple):
    pixels: Pixels  # as surveyed, so that many small changes cannot add up unnoticed
    survey: PixelDetection
    context: object
    reading: Reading


class Pipeline:
    """Not thread-safe."""

    def __init__(self) -> None:
        self._surveyor = PixelDetector()
        self._assembler = Assembler()
        self._last: _Last | None = None

    def read(self, scene: Scene) -> Reading:
        frame, last = scene.frame, self._last
        pixels, context = frame.pixels, (scene.nodes, scene.windows, frame.origin, frame.scale)
        change = _change(last.pixels, pixels) if last else frame.box
        if last and (change is None or _is_caret(change, last, pixels)):
            if context == last.context:
                return last.reading
            pixels, survey = last.pixels, last.survey
        else:
            # A menu must not change the measure of the whole screen, or everything would be read again.
            unit = (
                last.survey.drawing.unit if last and change and change.area < 0.3 * frame.box.area else None
            )
            self._last = last = None  # its pixels need not stay in memory meanwhile
            survey = self._survey(pixels, _USUAL_UNIT * frame.scale, unit)
        self._last = _Last(pixels, survey, context, self._assembler.assemble(scene, survey))
        return self._last.reading

    def _survey(self, pixels: Pixels, usual_unit: float, unit: int | None) -> PixelDetection:
        # Memory that was given back is slow to use again, so a small change to a small screen keeps it.
        heavy = unit is None or pixels.size > _LARGE
        if heavy:
            return_memory()
        drawing = trace(pixels, usual_unit, unit)
        if heavy:
            return_memory()
        return self._surveyor.survey(pixels, drawing)


def _change(before: Pixels, after: Pixels) -> Box | None:
    """The box around every pixel that differs."""
    height, width = after.shape[:2]
    if before.shape != after.shape:
        return Box(0, 0, width, height)
    left, top, across, down = cv2.boundingRect(cv2.absdiff(before, after).reshape(height, -1))
    return Box(left // 3, top, -(-(left + across) // 3), top + down) if across else None


def _is_caret(change: Box, last: _Last, pixels: Pixels) -> bool:
    """A thin bar of one colour that came or went, and is taller than any letter like it."""
    unit = last.survey.drawing.unit
    if change.width > 1 + unit // 10 or not 1.1 * unit <= change.height <= 4 * unit:
        return False
    bars = (
        picture[change.top : change.bottom, change.left : change.right] for picture in (last.pixels, pixels)
    )
    return any(np.ptp(bar, axis=0).max() <= 8 for bar in bars)
