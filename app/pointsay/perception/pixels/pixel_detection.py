"""Everything that pixels alone show: phrases, glyphs and the drawing around them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pointsay.perception.boxes import Pixels, crop, enclose, inside, sizes, smallest_around, stack, unstack
from pointsay.perception.cache import CropCache, fingerprint
from pointsay.perception.cancelling import raise_if_cancelled
from pointsay.perception.icons import IconModel
from pointsay.perception.ocr.detector import Detector
from pointsay.perception.ocr.letters import Letter
from pointsay.perception.ocr.line_images import CAREFUL
from pointsay.perception.ocr.phrases import (
    Phrase,
    confidence,
    cut_at_gaps,
    cut_at_icons,
    hidden_text,
    is_compact,
    is_wide_script,
    rejoin,
    split_columns,
    split_line,
    suspects,
)
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.pixels.control_model import ControlModel, Detection
from pointsay.perception.pixels.framed_icons import within_frames, without_badge
from pointsay.perception.pixels.glyphs import (
    Glyph,
    as_digit,
    chance,
    clarity,
    iconness,
    inscription,
    is_writing,
    may_be_written,
    without_wide_script,
)
from pointsay.perception.pixels.grids import in_cells
from pointsay.perception.pixels.strokes import Drawing
from pointsay.perception.pixels.text_lines import Line, find_lines, join_glyph_parts
from pointsay.screen.geometry import Box

_SURE = 0.85  # a line read with less confidence is read again, carefully
_LEGIBLE = 0.7
_CLEAR = 0.7  # an icon known with less confidence is looked at again
_MANY_CELLS = 150  # fewer are read in less time than it would take to assemble the screen twice
_ICONS_AT_ONCE = 128
_MAX_GLYPHS = 2000  # beyond any real screen; only noise has more

_Keyed = tuple[Hashable, Line]


@dataclass(frozen=True)
class PixelDetection:
    drawing: Drawing
    phrases: list[Phrase]
    glyphs: list[Glyph]
    letters: list[Glyph]  # the phrases of a letter or two, as icons: the B of Bold is both
    frames: list[Glyph]  # the outlines of the drawing that hold no writing, each seen as one icon
    is_whole: bool  # no cells were left unread
    controls: list[Detection]


class _Line(NamedTuple):
    """What came of reading one line."""

    start: Box  # its first blob
    phrases: list[Phrase]
    lone: list[Box]  # too short to tell from an icon by reading it
    icons: list[Box]
    unread: list[Box]  # long enough to be writing, but illegible

    def at(self, start: Box) -> "_Line":
        """The same line, after scrolling or in another place."""
        if start == self.start:
            return self
        dx, dy = start.left - self.start.left, start.top - self.start.top
        boxes = ([box.moved(dx, dy) for box in some] for some in (self.lone, self.icons, self.unread))
        return _Line(start, [phrase.moved(dx, dy) for phrase in self.phrases], *boxes)


@dataclass
class _Lines:
    """What came of reading the lines, which are known by their numbers."""

    phrases: dict[int, list[Phrase]] = field(default_factory=lambda: defaultdict(list))
    lone: dict[Box, int] = field(default_factory=dict)
    icons: list[Box] = field(default_factory=list)
    unread: list[Box] = field(default_factory=list)


class PixelDetector:
    """Holds the models, and what they have said before. Not thread-safe."""

    def __init__(self) -> None:
        self.recogniser = Recogniser()
        self._detector = Detector()
        self._icons = IconModel()
        self._controls = ControlModel()
        self._looks: CropCache[NDArray[np.float32]] = CropCache(size=1500)
        self._lines: CropCache[_Line] = CropCache(size=6000)
        self._glyphs: CropCache[tuple[Glyph, list[Letter]]] = CropCache(size=1000)

    def survey(self, pixels: Pixels, drawing: Drawing, *, skim: bool = False) -> PixelDetection:
        """With `skim`, a grid's cells are left unread if many of them are new."""
        controls = self._controls.find(pixels, drawing.unit)
        unit, every = drawing.unit, find_lines(drawing)
        keyed = [(_key(pixels, line, unit), line) for line in every]
        if skim:
            keyed = self._without_cells(keyed, drawing)
        lines = self._read_lines(pixels, keyed, unit)
        written = stack(phrase.box for phrases in lines.phrases.values() for phrase in phrases)
        glyphs: list[Glyph] = []
        letters: list[Glyph] = []
        # Any simple drawing is like some Chinese character, so one alone is believed only among others.
        wide = any(
            not phrase.text.isascii() and sum(map(is_wide_script, filter(str.isalpha, phrase.text))) > 1
            for phrases in lines.phrases.values()
            for phrase in phrases
        )
        boxes = _whole_glyphs([*lines.lone, *lines.icons], written, pixels, unit)
        icons = set(lines.icons)
        for glyph, spelling in self._examine(pixels, boxes[:_MAX_GLYPHS], unit):
            spelling = spelling if wide else without_wide_script(spelling)
            if glyph.box not in icons and is_writing(glyph, spelling, unit):
                line = lines.lone.get(glyph.box, -len(letters) - 1)
                lines.phrases[line] += split_line([glyph.box], spelling, {})[0]
                letters.append(glyph)
            else:
                glyphs.append(glyph._replace(text=inscription(glyph, spelling)))
        phrases = [
            phrase for line in lines.phrases.values() for phrase in rejoin(sorted(line, key=lambda p: p.box))
        ]
        frames = self._look_at(pixels, [box for box in drawing.frames if not len(inside(written, box))])
        found = PixelDetection(
            drawing,
            split_columns(phrases),
            glyphs,
            letters,
            frames,
            len(keyed) == len(every),
            controls.result(),
        )
        return self._search_clutter(pixels, found, lines.unread)

    def _without_cells(self, keyed: list[_Keyed], drawing: Drawing) -> list[_Keyed]:
        is_new = np.array([key not in self._lines for key, _ in keyed], bool)
        if is_new.sum() < _MANY_CELLS:
            return keyed
        is_cell = in_cells(stack(enclose(line) for _, line in keyed), drawing)
        return list(compress(keyed, ~is_cell)) if (is_new & is_cell).sum() >= _MANY_CELLS else keyed

    def _read_lines(self, pixels: Pixels, keyed: list[_Keyed], unit: int) -> _Lines:
        keys, lines = [key for key, _ in keyed], [line for _, line in keyed]
        readings = self._lines.by_keys(keys, lines, lambda new: self._read_new_lines(pixels, new, unit))
        found = _Lines()
        for number, (line, reading) in enumerate(zip(lines, readings, strict=True)):
            _, phrases, lone, icons, unread = reading.at(line[0])
            if phrases:
                found.phrases[number] += phrases
            found.lone.update(dict.fromkeys(lone, number))
            found.icons += icons
            found.unread += unread
        return found

    def _read_new_lines(self, pixels: Pixels, lines: list[Line], unit: int) -> list[_Line]:
        doubtful = self._look_at(pixels, [blob for line in lines for blob in suspects(line, unit)])
        as_icons = {glyph.box: 1 - chance(glyph, "text") for glyph in doubtful}
        found, pieces = [_Line(line[0], [], [], [], []) for line in lines], []
        for line, reading in zip(lines, found, strict=True):
            if dots := hidden_text(line, pixels, unit):
                reading.phrases.append(dots)
                continue
            for piece in cut_at_icons(line, unit, as_icons):
                if _is_text_shaped(piece, unit):
                    pieces.append((reading, piece))
                else:
                    reading.lone.append(enclose(piece))
        spellings = self._read(pixels, [enclose(piece) for _, piece in pieces], unit)
        for (reading, piece), letters in zip(pieces, spellings, strict=True):
            if _is_legible(piece, letters):
                phrases, icons = split_line(piece, letters, as_icons)
                reading.phrases.extend(phrases)
                reading.icons.extend(icons)
            else:
                reading.icons.extend(piece)
                reading.unread.extend(blob for blob in piece if blob.width > 3 * max(blob.height, unit))
        return found

    def _look_at(self, pixels: Pixels, boxes: list[Box]) -> list[Glyph]:
        boxes = boxes[:_MAX_GLYPHS]
        looks = self._classify([crop(pixels, box.grown(2)) for box in boxes])
        return [Glyph(box, look) for box, look in zip(boxes, looks, strict=True)]

    def _classify(self, patches: list[Pixels]) -> list[NDArray[np.float32]]:
        def look(new: list[Pixels]) -> Iterator[NDArray[np.float32]]:
            for start in range(0, len(new), _ICONS_AT_ONCE):
                raise_if_cancelled()
                # A row that is kept must not keep its whole batch alive.
                yield from (row.copy() for row in self._icons.read(new[start : start + _ICONS_AT_ONCE]))

        return self._looks.get(patches, look)

    def _look_again(self, pixels: Pixels, glyph: Glyph, unit: int) -> Glyph:
        """An unclear glyph may be a plain one with a badge on it, or in the frame of its button."""
        if glyph.box.height < 1.2 * unit or clarity(glyph) > _CLEAR:
            return glyph
        if (cleared := without_badge(crop(pixels, glyph.box.grown(2)))) is not None:
            bare = glyph._replace(icon=self._classify([cleared])[0])
            return max(glyph, bare, key=clarity)
        for box in within_frames(pixels, glyph.box, unit)[:1]:
            inner = glyph._replace(icon=self._classify([crop(pixels, box.grown(1))])[0])
            if chance(inner, "cross", "chevron down", "triangle down") > _CLEAR:
                return inner
        return glyph

    def _read(self, pixels: Pixels, boxes: list[Box], unit: int) -> list[list[Letter]]:
        readings = self.recogniser.read(pixels, boxes, unit, words_first=True)
        doubtful = [index for index, letters in enumerate(readings) if _is_doubtful(letters)]
        again = self.recogniser.read(pixels, [boxes[index] for index in doubtful], unit, CAREFUL)
        for index, letters in zip(doubtful, again, strict=True):
            readings[index] = max(readings[index], letters, key=confidence)
        return readings

    def _examine(self, pixels: Pixels, boxes: list[Box], unit: int) -> list[tuple[Glyph, list[Letter]]]:
        keys = [_key(pixels, [box], unit) for box in boxes]
        known = self._glyphs.by_keys(keys, boxes, lambda new: self._examine_new(pixels, new, unit))
        return [
            (glyph, letters)
            if glyph.box == box
            else (
                glyph._replace(box=box),
                [each._replace(x=each.x + box.left - glyph.box.left) for each in letters],
            )
            for box, (glyph, letters) in zip(boxes, known, strict=True)
        ]

    def _examine_new(self, pixels: Pixels, boxes: list[Box], unit: int) -> list[tuple[Glyph, list[Letter]]]:
        glyphs = [self._look_again(pixels, glyph, unit) for glyph in self._look_at(pixels, boxes)]
        maybe = [glyph.box for glyph in glyphs if may_be_written(glyph, unit)]
        letters = dict(zip(maybe, self.recogniser.read(pixels, maybe, unit), strict=True))
        return [(glyph, as_digit(glyph, letters.get(glyph.box, []), unit)) for glyph in glyphs]

    def _read_on_clutter(self, pixels: Pixels, lines: list[Box]) -> list[tuple[Box, list[Letter]]]:
        """The detector loses letters to a pattern. What starts with a small letter may start further left."""
        found = list(zip(lines, self.recogniser.read_photo(pixels, lines), strict=True))
        cut = [at for at, (_, letters) in enumerate(found) if letters and letters[0].text.islower()]
        longer = [lines[at]._replace(left=max(lines[at].left - 3 * lines[at].height, 0)) for at in cut]
        for at, line, letters in zip(cut, longer, self.recogniser.read_photo(pixels, longer), strict=True):
            if len(letters) > len(found[at][1]) and min(letter.chance for letter in letters) > 0.7:
                found[at] = line._replace(left=max(round(letters[0].x) - line.height // 3, 0)), letters
        return found

    def _search_clutter(self, pixels: Pixels, survey: PixelDetection, unread: list[Box]) -> PixelDetection:
        """Add the text and icons that lie on photographs and patterns, or that run into something else."""
        unit, clutter = survey.drawing.unit, survey.drawing.clutter
        width, height = sizes(clutter)
        large = [glyph.box for glyph in survey.glyphs if glyph.box.width > 4 * unit and clarity(glyph) < 0.5]
        areas = np.concatenate(
            [clutter[(height >= 0.6 * unit) & (width >= 1.5 * unit)], stack(unread + large)]
        )
        if not len(areas):
            return survey
        phrases, glyphs = list(survey.phrases), list(survey.glyphs)
        lines = [line for line in self._detector.find(pixels, areas, unit) if _is_news(line, phrases)]
        for line, letters in self._read_on_clutter(pixels, lines):
            if confidence(letters) >= _SURE and sum(letter.text.isalnum() for letter in letters) > 1:
                phrases = [phrase for phrase in phrases if phrase.box.share_inside(line) < 0.6]
                glyphs = [glyph for glyph in glyphs if glyph.box.share_inside(line) < 0.6]
                phrases += split_line(cut_at_gaps(line, letters), letters, {})[0]
        square = (np.minimum(width, height) >= 1.2 * unit) & (np.maximum(width, height) <= 6 * unit)
        boxes = clutter[square & (width <= 1.4 * height) & (height <= 1.4 * width)][:100]
        boxes = boxes[smallest_around(boxes, stack(phrase.box for phrase in phrases), 0.5) < 0]
        glyphs += [glyph for glyph in self._look_at(pixels, unstack(boxes)) if iconness(glyph) > 0.7]
        return replace(survey, phrases=phrases, glyphs=glyphs)


def _key(pixels: Pixels, blobs: list[Box], unit: int) -> Hashable:
    """All that reading them depends on, wherever they are."""
    area = enclose(blobs).grown(2)
    x, y = max(area.left, 0), max(area.top, 0)
    places = [(left - x, top - y, right - x, bottom - y) for left, top, right, bottom in blobs]
    return fingerprint(crop(pixels, area), (unit, *places))


def _is_doubtful(letters: list[Letter]) -> bool:
    """In a short label, one unsure letter is enough: it often stands for two."""
    weakest = min((letter.chance for letter in letters if letter.text.isalnum()), default=1.0)
    return confidence(letters) > 0.4 and (
        confidence(letters) < _SURE or (weakest < 0.75 and len(letters) < 25)
    )


def _is_news(line: Box, phrases: list[Phrase]) -> bool:
    """Whether a line that the detector found is more than a piece of what has been read already."""
    known = [
        p.box
        for p in phrases
        if line.top < p.words[0].box.centre.y < line.bottom and p.box.intersection(line)
    ]
    whole = all(box.share_inside(line) >= 0.6 for box in known)
    return (
        whole and not is_compact(line) and sum(box.width for box in known) < 0.8 * (line.width - line.height)
    )


def _is_text_shaped(piece: Line, unit: int) -> bool:
    box = enclose(piece)
    icon_wide = min(1.9 * max(box.height, unit), 2.8 * unit)
    return box.width > icon_wide and ((box.height > 0.4 * unit and not is_compact(box)) or len(piece) > 2)


def _is_legible(piece: Line, letters: list[Letter]) -> bool:
    box = enclose(piece)
    text = "".join(letter.text for letter in letters).replace(" ", "")
    if len(text) < 2 or not (
        any(map(str.isalnum, text)) or (len(text) > 2 and box.width > 2.5 * box.height) or len(piece) == 1
    ):
        return False
    return confidence(letters) >= (_LEGIBLE if len(text) > 3 else _SURE)


def _whole_glyphs(parts: list[Box], written: np.ndarray, pixels: Pixels, unit: int) -> list[Box]:
    """Put icons together from their parts, and leave out dust, rules and stray bits of text."""
    boxes = stack(sorted(parts, key=lambda box: -box.area)[:_MAX_GLYPHS])
    parts = unstack(boxes[smallest_around(boxes, written + np.array([-1, -1, 1, 1]), 0.6) < 0])
    groups = defaultdict(list)
    for number, part in zip(join_glyph_parts(parts, unit).tolist(), parts, strict=True):
        groups[number].append(part)
    whole = []
    for box in map(enclose, groups.values()):
        cells = within_frames(pixels, box, unit) if box.width > 1.4 * box.height else []
        whole += cells if len(cells) > 1 else [box]
    return [
        box
        for box in whole
        if max(box.width, box.height) >= 0.33 * unit
        and box.width <= 4 * max(box.height, 0.5 * unit)
        and box.height <= 6 * max(box.width, 0.2 * unit)
    ]
