"""The OCR model that turns a picture of one line of text into characters."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.cache import CropCache
from pointsay.perception.ocr import MODELS
from pointsay.perception.ocr.letter_case import with_measured_case
from pointsay.perception.ocr.line_images import QUICK, STRIDE, LineImage, clean_strip, photo_strip
from pointsay.perception.runtime import THREADS, open_session
from pointsay.screen.geometry import Box


class Letter(NamedTuple):
    text: str
    x: float  # of its middle, in the picture
    chance: float


class Recogniser:
    def __init__(self) -> None:
        self._session = open_session(MODELS / "recognition.onnx", threads=1, full_range=True)
        listed = self._session.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *listed.removesuffix("\n").split("\n"), " "]
        self._cache: CropCache[list[Letter]] = CropCache(size=3000)
        self._pool = ThreadPoolExecutor(THREADS, "pointsay-ocr")

    def read(
        self, pixels: Pixels, boxes: Sequence[Box], unit: int, height: int = QUICK
    ) -> list[list[Letter]]:
        """The letters in each box, which fits tightly around one line."""
        areas = [box.grown(1) for box in boxes]
        return self._read(pixels, areas, lambda patch: clean_strip(patch, unit, height), (unit, height))

    def read_photo(self, pixels: Pixels, boxes: Sequence[Box]) -> list[list[Letter]]:
        """The letters in each box, which fits loosely around a line that has no plain background."""
        return self._read(pixels, boxes, photo_strip, "photo")

    def _read(
        self, pixels: Pixels, areas: Sequence[Box], prepare: Callable[[Pixels], LineImage], way: object
    ) -> list[list[Letter]]:
        patches = [crop(pixels, area) for area in areas]
        answers = self._cache.get(patches, lambda new: self._read_strips(list(map(prepare, new))), way)
        return [
            [Letter(text, max(area.left, 0) + x, chance) for text, x, chance in letters]
            for letters, area in zip(answers, areas, strict=True)
        ]

    def _read_strips(self, strips: list[LineImage]) -> list[list[Letter]]:
        # The widest go first, so that the threads finish together.
        order = sorted(range(len(strips)), key=lambda index: -strips[index].pixels.size)
        answers = dict(
            zip(order, self._pool.map(self._read_strip, (strips[at] for at in order)), strict=True)
        )
        return [answers[index] for index in range(len(strips))]

    def _read_strip(self, strip: LineImage) -> list[Letter]:
        classes, chances = self._session.run(None, {"strip": strip.pixels[None, None]})
        return self._decode(strip, classes.tolist(), chances.tolist())

    def _decode(self, strip: LineImage, classes: list[int], chances: list[float]) -> list[Letter]:
        letters: list[Letter] = []
        pace = STRIDE / strip.zoom
        for step, (number, chance) in enumerate(zip(classes, chances, strict=True)):
            if number and step and number == classes[step - 1]:  # the same letter, seen for another step
                last = letters[-1]
                letters[-1] = Letter(last.text, last.x + pace / 2, max(last.chance, chance))
            elif number:
                letters.append(Letter(self._alphabet[number], strip.left + (step + 0.5) * pace, chance))
        texts = with_measured_case(strip, [letter[:2] for letter in letters])
        letters = [letter._replace(text=text) for letter, text in zip(letters, texts, strict=True)]
        if letters and strip.ellipsis:
            letters += [Letter(".", strip.ellipsis, letters[-1].chance)] * 3
        return letters
