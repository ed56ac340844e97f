"""The OCR models that turn a picture of one line of text into characters."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.cache import CropCache
from pointsay.perception.cancelling import raise_if_cancelled
from pointsay.perception.ocr import MODELS
from pointsay.perception.ocr.letters import Letter, Steps, decode
from pointsay.perception.ocr.line_images import QUICK, STRIDE, LineImage, clean_strip, photo_strip
from pointsay.perception.ocr.numbers import SURE, KnownDigits, Shape, is_sure_number, shapes_of
from pointsay.perception.ocr.word_model import WordModel
from pointsay.perception.runtime import THREADS, open_session, unkept
from pointsay.screen.geometry import Box

_LARGE = 600 * QUICK  # in pixels. Few strips are larger


class Recogniser:
    """Not thread-safe."""

    def __init__(self) -> None:
        self._session = open_session(MODELS / "recognition.onnx", threads=1, arena=True)
        listed = self._session.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *listed.removesuffix("\n").split("\n"), " "]
        self._words = WordModel()
        self._cache: CropCache[list[Letter]] = CropCache(size=3000)
        self._digits = KnownDigits()
        self._pool = ThreadPoolExecutor(THREADS, "pointsay-ocr")

    def read(
        self,
        pixels: Pixels,
        boxes: Sequence[Box],
        unit: int,
        height: int = QUICK,
        *,
        words_first: bool = False,
    ) -> list[list[Letter]]:
        """The letters in each box, which fits tightly around one line.

        With `words_first`, the full model reads only what the word model gives up on.
        """
        areas = [box.grown(1) for box in boxes]
        prepare = partial(clean_strip, unit=unit, height=height)
        read_new = partial(self._read_new, prepare, by_digits=height == QUICK, words_first=words_first)
        return self._read(pixels, areas, read_new, (unit, height, words_first))

    def read_photo(self, pixels: Pixels, boxes: Sequence[Box]) -> list[list[Letter]]:
        """The letters in each box, which fits loosely around a line that has no plain background."""
        return self._read(pixels, boxes, partial(self._read_new, photo_strip), "photo")

    def _read(
        self,
        pixels: Pixels,
        areas: Sequence[Box],
        read_new: Callable[[list[Pixels]], Iterator[list[Letter]]],
        way: Hashable,
    ) -> list[list[Letter]]:
        # The widest go first, so that the threads finish together.
        ordered = sorted(areas, key=lambda area: -area.width / max(area.height, 1))
        found = self._cache.get([crop(pixels, area) for area in ordered], read_new, way)
        answers = dict(zip(ordered, found, strict=True))
        return [
            [Letter(text, max(area.left, 0) + x, chance) for text, x, chance in answers[area]]
            for area in areas
        ]

    def _read_new(
        self,
        prepare: Callable[[Pixels], LineImage],
        patches: list[Pixels],
        *,
        by_digits: bool = False,
        words_first: bool = False,
    ) -> Iterator[list[Letter]]:
        """Only a few lines are with the model at a time, so that each gains by the digits of those before it."""
        waiting: deque[Callable[[], list[Letter]]] = deque()
        running: deque[Callable[[], list[Letter]]] = deque()
        for patch in patches:
            raise_if_cancelled()
            shapes = shapes_of(patch) if by_digits else []
            if spelt := self._digits.spell(shapes):
                waiting.append([Letter(text, x, SURE) for text, x in spelt].copy)
            else:
                future = self._pool.submit(self._read_strip, prepare(patch), words_first)
                running.append(partial(self._finish, future, shapes, len(patch)))
                waiting.append(running[-1])
            while len(running) > 2 * THREADS:
                if waiting[0] is running[0]:
                    running.popleft()
                yield waiting.popleft()()
        for answer in waiting:
            yield answer()

    def _finish(self, future: Future[list[Letter]], shapes: list[Shape], height: int) -> list[Letter]:
        letters = future.result()
        self._digits.learn(shapes, letters, height)
        return [Letter(text, x, SURE) for text, x, _ in letters] if is_sure_number(letters) else letters

    def _read_strip(self, strip: LineImage, words_first: bool) -> list[Letter]:
        if words_first and (steps := self._words.read(strip.pixels)):
            return decode(strip, steps)
        options = unkept() if strip.pixels.size > _LARGE else None
        classes, chances = self._session.run(None, {"strip": strip.pixels[None, None]}, options)
        return decode(strip, Steps(classes.tolist(), chances.tolist(), self._alphabet, STRIDE))
