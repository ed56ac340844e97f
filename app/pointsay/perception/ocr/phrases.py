"""From the letters read along a line to words and phrases, leaving out what is not text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pointsay.perception.boxes import Pixels, crop, enclose, sizes, stack
from pointsay.perception.elements import Word
from pointsay.perception.ocr.letters import Letter
from pointsay.perception.pixels.edges import find_parts
from pointsay.perception.pixels.text_lines import Line
from pointsay.screen.geometry import Box

# What the OCR makes of a magnifier, an empty box, a ring, a cross, a chevron or a tick.
LOOK_ALIKES = frozenset("QqOo0XxVvYy口□回〇○●◎⊙×✕✓√∨∧^<>›‹▼▲►◄三≡☰☆★")

_SEPARATORS = frozenset("|›»>")  # between the links of a row or the steps of a path
_RULED = re.compile(r"(\|?)([^\W\d_]{2,})(\|?)")
_LONGEST = 45  # of what is read in one go, in heights


@dataclass(frozen=True)
class Phrase:
    """Words that are read together: a label, a menu item, a cell or one line of a paragraph."""

    words: tuple[Word, ...]
    confidence: float

    @cached_property
    def box(self) -> Box:
        return enclose(word.box for word in self.words)

    def moved(self, dx: int, dy: int) -> "Phrase":
        return Phrase(tuple(Word(text, box.moved(dx, dy)) for text, box in self.words), self.confidence)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def is_compact(box: Box) -> bool:
    """Whether it has the proportions of an icon or of a single letter."""
    return box.width <= 1.5 * box.height


def is_wide_script(character: str) -> bool:
    return unicodedata.east_asian_width(character[0]) in "WF"


def confidence(letters: list[Letter]) -> float:
    chances = [letter.chance for letter in letters if letter.text != " "]
    return sum(chances) / len(chances) if chances else 0.0


def suspects(line: Line, unit: int) -> list[Box]:
    """The blobs of a line that could be icons, going by their shape and place."""
    return [
        blob
        for at, blob in enumerate(line)
        if len(line) > 1
        and blob.width <= 2 * max(blob.height, 0.6 * unit)
        and (blob.width >= 0.5 * unit or _stands_off(at, line, unit))
        and (at in (0, len(line) - 1) or blob.height > 1.1 * unit)
    ]


def _stands_off(at: int, line: Line, unit: int) -> bool:
    """Whether a narrow blob, such as three dots one above another, is too far from the words to be a colon."""
    return at > 0 and line[at].height >= 0.7 * unit and line[at].left - line[at - 1].right >= 0.55 * unit


def cut_at_icons(line: Line, unit: int, iconness: Mapping[Box, float]) -> list[Line]:
    """Set apart the icons that are taller than the letters of a line, so that they do not spoil its reading."""
    words = [blob for blob in line if blob not in iconness and blob.width > 1.5 * blob.height > 0.75 * unit]
    height = max((word.height for word in words), default=0.9 * unit)
    icons = {blob for blob in line if blob.height > 1.1 * height and iconness.get(blob, 0) > 0.5}
    pieces = [[line[0]]]
    for before, blob in pairwise(line):
        gap, tallest = blob.left - before.right, max(before.height, blob.height)
        too_long = blob.right - pieces[-1][0].left > _LONGEST * max(tallest, unit) and gap > 0.25 * tallest
        # Large letters pass for icons one by one, but stand closer together than icons do.
        lettering = gap <= 0.25 * tallest and min(before.height, blob.height) > 1.3 * unit
        in_line = min(abs(before.top - blob.top), abs(before.bottom - blob.bottom)) == 0
        lettering |= in_line and len(line) > 5 and gap <= 0.33 * tallest
        if too_long or (not lettering and (before in icons or blob in icons)):
            pieces.append([])
        pieces[-1].append(blob)
    return pieces


def cut_at_gaps(line: Box, letters: list[Letter]) -> Line:
    """The blobs of a line that was found whole, going by where its letters were read."""
    places, half = [round(letter.x) for letter in letters if letter.text != " "], line.height // 3
    gaps = [(a + half, b - half) for a, b in pairwise(places) if b - a > 1.6 * line.height]
    ends = [line.left, *(x for gap in gaps for x in gap), line.right]
    return [line._replace(left=left, right=right) for left, right in zip(ends[::2], ends[1::2], strict=True)]


def split_line(
    line: Line, letters: list[Letter], iconness: Mapping[Box, float]
) -> tuple[list[Phrase], list[Box]]:
    """The phrases of a line, and its blobs that turn out to be icons."""
    spoken: list[list[Letter]] = [[] for _ in line]
    nearest = _nearest_blobs(line, letters) if len(line) > 1 else [0] * len(letters)
    owner = 0
    for letter, index in zip(letters, nearest, strict=True):
        if letter.text != " ":
            owner = index
        spoken[owner].append(letter)
    icons = [
        at for at, blob in enumerate(line) if blob in iconness and _is_icon(at, line, spoken, iconness[blob])
    ]
    phrases: list[Phrase] = []
    for start, end in pairwise([-1, *icons, len(line)]):
        phrases += _phrases(_words(line[start + 1 : end], spoken[start + 1 : end]))
    return phrases, [line[index] for index in icons]


def _nearest_blobs(line: Line, letters: list[Letter]) -> list[int]:
    """A narrow letter may be placed in the gap beside its blob, and nearer to the next one."""
    blobs, places = stack(line), np.array([letter.x for letter in letters])[:, None]
    distances = np.maximum(blobs[:, 0] - places, places - blobs[:, 2])
    nearest: list[int] = distances.argmin(axis=1).tolist()
    written = [at for at, letter in enumerate(letters) if letter.text != " "]
    for number, blob in enumerate(line):
        owners = [nearest[at] for at in written]
        if written and number not in owners and blob.width < 0.7 * blob.height:
            at = min(written, key=lambda each: distances[each, number])
            is_spare = distances[at].min() > 0 and owners.count(nearest[at]) > 1
            if is_spare and distances[at, number] <= 0.3 * blob.height:
                nearest[at] = number
    return nearest


def rejoin(phrases: list[Phrase]) -> list[Phrase]:
    """Join the pieces of one line, from left to right, that only a space parts."""
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last = joined[-1]
        heights = sorted((last.box.height, phrase.box.height))
        if heights[1] <= 1.7 * heights[0] and phrase.box.left - last.box.right <= 0.62 * heights[1]:
            joined[-1] = Phrase(last.words + phrase.words, min(last.confidence, phrase.confidence))
        else:
            joined.append(phrase)
    return joined


def split_columns(phrases: list[Phrase]) -> list[Phrase]:
    """Part the cells of a tight table, which show by starting at the same place in line after line."""

    def starts(phrase: Phrase) -> list[int]:
        gaps = (b.box.left - a.box.right for a, b in pairwise(phrase.words))
        return [0, *(at + 1 for at, gap in enumerate(gaps) if gap >= 0.62 * phrase.words[at + 1].box.height)]

    begun = [(phrase, starts(phrase)) for phrase in phrases]
    rows = defaultdict(list)
    for phrase, indices in begun:
        for box in (phrase.words[at].box for at in indices):
            for x in range(box.left - 1, box.left + 2):
                rows[x].append(box.top)
    parted: list[Phrase] = []
    for phrase, indices in begun:
        boxes = {at: phrase.words[at].box for at in indices[1:]}
        cuts = [
            at
            for at, box in boxes.items()
            if sum(abs(y - box.top) < 10 * box.height for y in rows[box.left]) > 3
        ]
        # Where every space is wide the font is of fixed width, and words line up by chance.
        cuts = cuts if len(boxes) <= max(0.5 * len(phrase.words), 1) else []
        pieces = (Phrase(phrase.words[a:b], phrase.confidence) for a, b in pairwise([0, *cuts, None]))
        parted += pieces if cuts else [phrase]
    return parted


def hidden_text(line: Line, pixels: Pixels, unit: int) -> Phrase | None:
    """The dots that stand for a password, if that is what the line is: round, alike and evenly spaced."""
    box = enclose(line)
    if not max(0.25 * unit, 3) <= box.height <= unit or box.width < 4.5 * box.height:
        return None
    patch = crop(pixels, box.grown(1))[..., 1].astype(int)
    ink = np.abs(patch - patch[0, 0])
    inked = ink > 0.55 * ink.max()
    if inked.sum() < 0.68 * inked.any(axis=0).sum() * max(box.height - 2, 1):  # most words end here
        return None
    dots = find_parts(inked.astype(np.uint8))
    width, height = sizes(dots.boxes)
    if len(width) < 4 or max(np.ptp(width), np.ptp(height), np.abs(width - height).max()) > 1:
        return None
    steps = np.diff(np.sort(dots.boxes[:, 0]))
    solid = dots.counts.sum() >= 0.68 * (width * height).sum()  # unlike a word of small letters
    even = np.ptp(steps) <= 2 and steps.max() <= 3.5 * box.height and height.min() >= box.height - 2
    return Phrase((Word("•" * len(width), box),), 1.0) if solid and even else None


def _is_icon(index: int, line: Line, spoken: list[list[Letter]], iconness: float) -> bool:
    """Neither model can tell a ring from an O, so each sign that a blob is out of place counts for a little."""
    blob, others = line[index], line[:index] + line[index + 1 :]
    if not others:
        return False
    text, sure = "".join(letter.text for letter in spoken[index]).strip(), confidence(spoken[index])
    gap = min(max(other.left - blob.right, blob.left - other.right) for other in others)
    height = max(other.height for other in others)
    if gap <= 0.25 * height and (
        blob.height <= height or (sure > 0.95 and text.isalnum() and text not in LOOK_ALIKES)
    ):
        return False
    if sure < 0.6:
        return True
    if len(text) > 1:
        return iconness > 0.9 and sure < 0.9
    square = blob.width > 0.88 * blob.height
    if is_wide_script(text):
        rest = (letter.text for at, letters in enumerate(spoken) if at != index for letter in letters)
        signs = 2 * (not any(map(is_wide_script, rest))) + (text in LOOK_ALIKES) + (gap > 0.35 * height)
    elif text.isalnum():
        if not square and sure > 0.9 and gap <= 0.6 * height:
            return False
        in_line = any(
            min(abs(other.bottom - blob.bottom), abs(other.top - blob.top)) <= height // 14
            for other in others
        )
        signs = (text in LOOK_ALIKES and square) + (not in_line) + (blob.height > height and square)
    else:
        signs = 2 * (unicodedata.category(text) in ("So", "Sm") and not text.isascii()) + (text in "<>^")
    return signs + (gap > 0.55 * height) + (sure < 0.9) + (iconness > 0.7) - (iconness < 0.2) >= 2.5 - (
        iconness > 0.95
    )


def _words(blobs: Line, spoken: list[list[Letter]]) -> list[tuple[Word, float]]:
    """Words end at the spaces that were read and at gaps too wide to be anything else."""
    height = max((blob.height for blob in blobs), default=0)
    words: list[tuple[list[Letter], list[Box]]] = []
    ended, right = True, 0
    for blob, letters in zip(blobs, spoken, strict=True):
        ended |= blob.left - right > 0.8 * height
        left, right = blob.left, blob.right
        started = False
        for at, letter in enumerate(letters):
            if letter.text == " ":
                ended = True
                if started and at + 1 < len(letters):  # two words in one blob
                    middle = round((letters[at - 1].x + letters[at + 1].x) / 2)
                    left = min(max(middle, left + 1), right - 1)
                    words[-1][1][-1] = words[-1][1][-1]._replace(right=max(left, words[-1][1][-1].left + 1))
                continue
            if ended:
                words.append(([], []))
            if ended or not started:
                words[-1][1].append(blob._replace(left=left))
            words[-1][0].append(letter)
            ended, started = False, True
    return [
        (Word("".join(letter.text for letter in letters), enclose(boxes)), confidence(letters))
        for letters, boxes in words
    ]


def _phrases(words: list[tuple[Word, float]]) -> list[Phrase]:
    apart = _spacing([word for word, _ in words]) if len(words) > 1 else None
    groups: list[list[tuple[Word, float]]] = [[]]
    for word, sure in words:
        # An upright rule that is close to a label is read as a part of it.
        rules = _RULED.fullmatch(word.text)
        if rules and rules[1]:
            groups.append([])
        word = word._replace(text=rules[2]) if rules else word
        if groups[-1] and (word.text in _SEPARATORS or (apart and apart(groups[-1][-1][0], word))):
            groups.append([])
        if word.text not in _SEPARATORS or len(words) < 3:
            groups[-1].append((word, sure))
        if rules and rules[3]:
            groups.append([])
    return [
        Phrase(tuple(word for word, _ in group), sum(sure for _, sure in group) / len(group))
        for group in groups
        if group
    ]


def _spacing(line: list[Word]) -> Callable[[Word, Word], bool]:
    """Tells whether the gap between two of its words is more than a space, even one of a fixed-width font."""
    wide = sum(is_wide_script(letter) for word in line for letter in word.text)
    letters = wide + sum(len(word.text) for word in line)
    pitch = sum(word.box.width for word in line) / letters
    space = min(b.box.left - a.box.right for a, b in pairwise(line))
    # A narrow space elsewhere in the line shows that the font is not of fixed width.
    widest = max(1.9 * space, 1.15 * pitch) if 0 < space < 0.8 * pitch else 1.6 * pitch

    def apart(before: Word, after: Word) -> bool:
        narrow_ends = (before.text[-1] in ".,:;!)]'\"") + (after.text[0] in ".([!'\"")
        return after.box.left - before.box.right > widest + (0 if wide else 0.45 * narrow_ends * pitch)

    return apart
