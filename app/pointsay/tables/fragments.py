"""Reads the pieces of rows: words, tick marks, and whether either is in doubt."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz import fuzz

from pointsay.perception.boxes import Pixels, crop, enclose, smallest_around, stack
from pointsay.perception.cache import CropCache
from pointsay.perception.elements import TOGGLES, Reading, Role, State
from pointsay.perception.icons import IconModel
from pointsay.perception.icons.concepts import Weights
from pointsay.perception.ocr.letters import Letter
from pointsay.perception.ocr.line_images import CAREFUL
from pointsay.perception.ocr.phrases import confidence, is_wide_script
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.pixels.glyphs import Glyph, as_digit, chance, iconness, is_writing
from pointsay.perception.pixels.text_lines import Line
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene
from pointsay.tables.rows import DrawnRow
from pointsay.tables.table import Doubt

_SURE = 0.9  # a line with a letter below this is read again, carefully
_LEGIBLE = 0.6  # a letter below this in the better reading puts its cell in doubt
_MARKS = {
    "yes": ("tick", "ticked box", "radio on", "switch on"),
    "no": ("cross", "cross in a circle", "square", "circle", "switch off"),
}
_CELL_ROLES = ("table cell", "column header", "table column header", "row header", "list item")
_FILLING = re.compile("(?![0-9]{2})[02-9A-HK-Za-hkm-qsu-z]{2}")  # letters that leave no gap of their own
_SIGNS = re.compile("[A-Za-z0-9#%&@?$€£]+[+-]?")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_ELLIPSIS = re.compile(r" ?(?:…|\.{3,})")


class Fragment(NamedTuple):
    """A line of words that stand together in a cell, or a tick mark, or some other picture."""

    box: Box
    kind: Literal["text", "mark", "picture"]
    text: str = ""  # of a mark, "yes" or "no"; of a picture, what it says if it is really a letter
    doubt: Doubt | None = None
    blobs: tuple[Box, ...] = ()  # with `letters`, by which it is parted if it turns out to be two cells
    letters: tuple[Letter, ...] = ()


def written(blobs: Sequence[Box], letters: Sequence[Letter], doubt: Doubt | None) -> Fragment:
    text = " ".join("".join(letter.text for letter in letters).split())
    is_cut = bool(_ELLIPSIS.search(text) or re.fullmatch("#{2,}", text))
    doubt = Doubt.CUT_SHORT if is_cut else doubt if text else Doubt.HARD_TO_READ
    return Fragment(enclose(blobs), "text", _ELLIPSIS.sub("…", text), doubt, tuple(blobs), tuple(letters))


class ReadRow(NamedTuple):
    fragments: list[Fragment]
    walls: list[int]
    paper: tuple[int, ...] = ()  # the colour behind it
    weight: float = 0.0  # how thick the strokes of its letters are, in pixels
    is_named_heading: bool = False  # by the accessibility tree


class FragmentReader:
    """Holds the models. `read_scene` is asked only for switches, which take the whole scene to tell."""

    def __init__(self, read_scene: Callable[[Scene], Reading]) -> None:
        self._read_scene = read_scene
        self._recogniser, self._icons = Recogniser(), IconModel()
        self._looks: CropCache[Weights] = CropCache(size=500)

    def read(self, scene: Scene, rows: Sequence[DrawnRow], unit: int, *, has_switches: bool) -> list[ReadRow]:
        pixels = np.array(scene.frame.pixels)
        toggles = _toggles(self._read_scene(scene)) if has_switches else _ticks_of(scene.nodes)
        found: list[list[Fragment]] = [[] for _ in rows]
        lines: list[tuple[int, Line, bool]] = []
        for number, row in enumerate(rows):
            _rub_out_walls(pixels, row)
            found[number] += (each for each in toggles if row.box.grown(2).contains(each.box.centre))
            for piece in row.pieces:
                piece = [
                    b for b in piece if not any(b.share_inside(t.box.grown(2)) > 0.6 for t in found[number])
                ]
                if piece:
                    lines.append((number, *_without_red_marks(pixels, piece, unit)))
        for at, letters in enumerate(
            self._recogniser.read(pixels, [enclose(each[1]) for each in lines], unit)
        ):
            number, line, is_clipped = lines[at]
            icons, line = self._without_icons(pixels, line, letters, unit)
            found[number] += icons
            lines[at] = number, line, is_clipped
        readings = self._letters(pixels, [enclose(line) for _, line, _ in lines], unit)
        for (number, line, is_clipped), (letters, doubt) in zip(lines, readings, strict=True):
            fragment = self._fragment(pixels, line, letters, doubt, unit)
            if fragment.kind == "text" and (is_clipped or _is_cut(pixels, fragment, rows[number])):
                fragment = fragment._replace(doubt=Doubt.CUT_SHORT)
            elif fragment.kind == "text" and _touches_frame(fragment, rows[number], unit):
                fragment = fragment._replace(doubt=fragment.doubt or Doubt.HARD_TO_READ)
            found[number].append(fragment)
        nodes = [node for node in scene.nodes if node.role in _CELL_ROLES and node.name.strip()]
        return [_row(pixels, row, fragments, nodes) for row, fragments in zip(rows, found, strict=True)]

    def _glyph(self, pixels: Pixels, box: Box) -> Glyph:
        return Glyph(box, self._looks.get([crop(pixels, box.grown(2))], self._icons.read)[0])

    def _without_icons(
        self, pixels: Pixels, line: Line, letters: list[Letter], unit: int
    ) -> tuple[list[Fragment], Line]:
        """An icon before or after the words, such as a folder or the arrow of a sorted column."""
        icons = []
        for end in (0, -1):
            if len(line) < 2:
                break
            blob, rest = line[end], line[1:] if end == 0 else line[:-1]
            words = enclose(rest)
            gap, size = max(words.left - blob.right, blob.left - words.right), max(unit, words.height)
            if not 0.5 * unit <= blob.width <= 2.2 * max(blob.height, 0.5 * unit) or gap < 0.2 * size:
                continue
            own = [letter for letter in letters if blob.left - 1 <= letter.x <= blob.right + 1]
            spelt = _spelt(own) if confidence(own) > 0.8 else ""
            stands_out = blob.height > 1.1 * size and blob.width > 0.75 * blob.height
            is_sign = bool(spelt) and (spelt.isascii() or spelt in "€£¥§°№") and gap <= 0.6 * size
            if len(spelt) > 1 or (is_sign and not stands_out):
                continue
            glyph = self._glyph(pixels, blob)
            is_icon = iconness(glyph) > (0.3 if stands_out else 0.6) and not is_writing(glyph, own, unit)
            if is_icon or _is_empty_box(pixels, blob):
                icons.append(_icon(pixels, glyph, ""))
                line = rest
        return icons, line

    def _letters(
        self, pixels: Pixels, boxes: list[Box], unit: int
    ) -> list[tuple[list[Letter], Doubt | None]]:
        readings = self._recogniser.read(pixels, boxes, unit)
        unsure = [at for at, letters in enumerate(readings) if _weakest(letters) < _SURE]
        again = self._recogniser.read(pixels, [boxes[at] for at in unsure], unit, CAREFUL)
        doubtful = set()
        for at, letters in zip(unsure, again, strict=True):
            worse, readings[at] = sorted((readings[at], letters), key=_weakest)
            best, differ = _weakest(readings[at]), _spelt(worse) != _spelt(readings[at])
            if best < _LEGIBLE - 0.15 * (not differ) or (differ and best < 0.85):
                doubtful.add(at)
        return [
            (_narrowed(each), Doubt.HARD_TO_READ if at in doubtful else None)
            for at, each in enumerate(readings)
        ]

    def _fragment(
        self, pixels: Pixels, line: Line, letters: list[Letter], doubt: Doubt | None, unit: int
    ) -> Fragment:
        box = enclose(line)
        is_flat = box.height <= 0.25 * unit and max(2 * box.height, 3) <= box.width <= 1.6 * unit
        if is_flat and np.ptp(crop(pixels, box).mean(axis=(0, 2))[1:-1]) < 60:  # unlike three dots
            return Fragment(box, "text", "-" if box.width < 0.55 * unit else "–" if box.width < unit else "—")
        if box.width <= 1.9 * max(box.height, 0.6 * unit):
            glyph = self._glyph(pixels, box)
            if (
                box.width <= 0.4 * box.height
                and _spelt(letters) in ("", "l", "|", "I")
                and box.height < 1.2 * unit
            ):
                return Fragment(box, "text", "I", Doubt.HARD_TO_READ)
            if (digit := as_digit(glyph, letters, unit)) is not letters:
                letters, doubt = digit, None
            spelt, is_letter_high = _spelt(letters), 0.55 * unit <= box.height <= 1.25 * unit
            is_narrow = box.width <= 0.8 * box.height and iconness(glyph) < 0.9 and spelt.isalnum()
            icon = _icon(pixels, glyph, spelt)
            is_plain = icon.kind != "mark" and confidence(letters) > 0.9 and _SIGNS.fullmatch(spelt)
            if spelt == "#" and is_letter_high:  # its two forms share the model's confidence
                return written(line, letters, None)
            if not is_writing(glyph, letters, unit) and not (is_letter_high and (is_narrow or is_plain)):
                return icon
            if len(spelt) == 1 and spelt.lower() in "cosuvwxz":  # its two forms differ only in size
                case = str.upper if box.height >= 0.8 * unit else str.lower
                letters = [letter._replace(text=case(letter.text)) for letter in letters]
        if len(letters) > 1 and letters[-1].text == "|":  # the frame of a spreadsheet's current cell
            letters, line = (
                letters[:-1],
                [*line[:-1], line[-1]._replace(right=max(box.right - 2, line[-1].left))],
            )
        if confidence(letters) < 0.5 and box.height > 1.5 * unit:
            return Fragment(box, "picture")
        return written(line, _spaced(line, letters, unit), doubt)


def has_switches(reading: Reading, area: Box) -> bool:
    return any(each.role is Role.SWITCH and area.contains(each.box.centre) for each in reading.elements)


def _toggles(reading: Reading) -> list[Fragment]:
    toggles = (each for each in reading.elements if each.role in TOGGLES)
    return [Fragment(each.box, "mark", "yes" if State.CHECKED in each.states else "no") for each in toggles]


def _ticks_of(nodes: Sequence[Node]) -> list[Fragment]:
    boxes = (node for node in nodes if node.role in ("check box", "radio button", "switch"))
    bare = (node for node in boxes if node.box.width <= 2.5 * node.box.height)  # else its label is in it
    return [Fragment(node.box, "mark", "yes" if "checked" in node.states else "no") for node in bare]


def _is_empty_box(pixels: Pixels, box: Box) -> bool:
    """On a selected row it is a plain square of another colour, which the icon model does not know."""
    if abs(box.width - box.height) > 1 or box.width < 9:
        return False
    patch = crop(pixels, box).astype(np.int16)
    inner, corners = patch[2:-2, 2:-2], patch[1 :: len(patch) - 3, 1 :: patch.shape[1] - 3]
    return bool(
        np.ptp(inner, axis=(0, 1)).max() <= 20
        and inner.min() >= 200
        and np.ptp(corners, axis=(0, 1)).max() <= 40
    )


def _icon(pixels: Pixels, glyph: Glyph, text: str) -> Fragment:
    if _is_empty_box(pixels, glyph.box):
        return Fragment(glyph.box, "mark", "no")
    chances = {word: chance(glyph, *labels) for word, labels in _MARKS.items()}
    word = max(chances, key=chances.__getitem__)
    if chances[word] < 0.4:
        return Fragment(glyph.box, "picture", "" if any(map(is_wide_script, text)) else text)
    is_clear = chances[word] > 4 * min(chances.values())
    return Fragment(glyph.box, "mark", word, None if is_clear else Doubt.HARD_TO_READ)


def _narrowed(letters: list[Letter]) -> list[Letter]:
    """The model also knows the full-width forms of signs such as #, which belong only in East Asian text."""
    if any(letter.text.isalpha() and is_wide_script(letter.text) for letter in letters):
        return letters
    return [letter._replace(text=letter.text.translate(_NARROW)) for letter in letters]


def _spelt(letters: list[Letter]) -> str:
    return "".join(letter.text for letter in letters).replace(" ", "")


def _weakest(letters: list[Letter]) -> float:
    return min((letter.chance for letter in letters if letter.text != " "), default=0.0)


def _spaced(line: Line, letters: list[Letter], unit: int) -> list[Letter]:
    """With a space in each gap that the model passed over."""
    gaps = [(a.right + b.left) / 2 for a, b in pairwise(line) if b.left - a.right >= 0.4 * unit]
    missed = [
        Letter(" ", gap, 1.0)
        for a, b in pairwise(letters)
        for gap in gaps
        if a.x < gap < b.x and _FILLING.fullmatch(a.text + b.text)
    ]
    return sorted([*letters, *missed], key=lambda letter: letter.x) if missed else letters


def _rub_out_walls(pixels: Pixels, row: DrawnRow) -> None:
    """One that a letter touches would be read as a bracket."""
    for wall in row.walls.tolist():
        patch = crop(pixels, Box(wall - 3, row.box.top - 2, wall + 3, row.box.bottom + 2))
        usual = np.median(patch, axis=0)
        is_usual = (patch == usual).all(axis=2)
        patch[is_usual & (is_usual.mean(axis=0) >= 0.75)] = np.median(usual, axis=0)


def _without_red_marks(pixels: Pixels, line: Line, unit: int) -> tuple[Line, bool]:
    """Rubs out a spelling checker's wavy line, and the arrow by which Calc shows that text is cut short."""
    box = enclose(line)
    area = box.grown(1)._replace(right=box.right + 2)
    patch = crop(pixels, area)
    red, green, blue = (patch[..., at].astype(np.int16) for at in range(3))
    is_red, is_dark = (red - np.maximum(green, blue) > 40) & (red > 200), red < 120
    if is_red.sum() < 6 or is_dark.sum() < 6 or np.median(red) < 200:
        return line, False
    high = np.flatnonzero(is_red[: len(patch) * 11 // 20].any(axis=0))
    is_clipped = len(high) > 0 and high[0] >= patch.shape[1] - unit
    if len(high) and not is_clipped:  # some of the writing is red
        return line, False
    patch[...] = patch[..., :1]  # where red is as light as the paper
    rows, columns = np.nonzero(red < 190)
    top, left = max(area.top, 0), max(area.left, 0)
    ink = Box(
        left + int(columns.min()),
        top + int(rows.min()),
        left + int(columns.max()) + 1,
        top + int(rows.max()) + 1,
    )
    return [each for blob in line if (each := blob.intersection(ink))] or line, bool(is_clipped)


def _is_cut(pixels: Pixels, fragment: Fragment, row: DrawnRow) -> bool:
    """Whether its letters run right into the line at the side of the cell, or into the picture's edge."""
    right = fragment.box.right
    return right >= pixels.shape[1] - 1 or bool(((row.walls - right >= -1) & (row.walls - right <= 0)).any())


def _touches_frame(fragment: Fragment, row: DrawnRow, unit: int) -> bool:
    """That of a spreadsheet's current cell is thick, and may hide the first letter of the next."""
    into = row.walls - fragment.box.left
    return fragment.box.height > 1.5 * unit and bool(((into >= 0) & (into <= 0.4 * unit)).any())


def _row(pixels: Pixels, row: DrawnRow, fragments: list[Fragment], nodes: list[Node]) -> ReadRow:
    texts = [each for each in fragments if each.kind == "text"]
    homes = smallest_around(
        stack(each.box for each in texts), stack(node.box for node in nodes), 0.7
    ).tolist()
    kept = [each for each in fragments if each.kind != "text"]
    kept += [each for each, home in zip(texts, homes, strict=True) if home < 0]
    for home in sorted(set(homes) - {-1}):
        kept += _as_named(
            [each for each, at in zip(texts, homes, strict=True) if at == home], nodes[home].name
        )
    is_heading = any(home >= 0 and "column header" in nodes[home].role for home in homes)
    paper = np.median(crop(pixels, row.box.grown(1))[::2, ::7].reshape(-1, 3), axis=0)
    weight = _stroke_width([crop(pixels, each.box.grown(1)) for each in texts])
    return ReadRow(sorted(kept), row.walls.tolist(), tuple(map(int, paper)), weight, is_heading)


def _as_named(fragments: list[Fragment], name: str) -> list[Fragment]:
    """What the program says that a cell holds, where that is what shows. It knows all of a text that is cut short."""
    name = " ".join(name.split())
    seen = " ".join(
        each.text for each in sorted(fragments, key=lambda each: (each.box.centre.y // 8, each.box.left))
    )
    is_cut = any(each.doubt is Doubt.CUT_SHORT for each in fragments)
    whole = name[: len(seen.partition("…")[0])] if is_cut else name
    shown = seen.partition("…")[0] if is_cut else seen
    if fuzz.ratio(shown.lower(), whole.lower()) >= 70 or max(len(shown), len(whole)) <= 2:
        return [Fragment(enclose(each.box for each in fragments), "text", name)]
    return fragments


def _stroke_width(patches: list[Pixels]) -> float:
    ink = outline = 0.0
    for patch in patches:
        grey = np.abs(patch[..., 1].astype(np.float32) - float(patch[0, 0, 1]))
        grey /= max(float(grey.max()), 1)
        ink, outline = ink + float(grey.sum()), outline + float(np.abs(np.diff(grey, axis=1)).sum())
    return 2 * ink / outline if outline else 0.0
