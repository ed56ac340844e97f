"""Glyphs: small drawings that stand alone. Most are icons, and some are a letter or a digit."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pointsay.perception.elements import Element
from pointsay.perception.icons import vocabulary
from pointsay.perception.ocr.letters import Letter
from pointsay.perception.ocr.phrases import LOOK_ALIKES, confidence, is_wide_script
from pointsay.screen.geometry import Box

_KEYS = frozenset("+-−–=/*×÷%().,?#@$€£&")
_KEY_NAMES = {word for key in _KEYS for word in unicodedata.name(key).lower().split()} | {
    "cross",
    "hash",
    "divide",
}


class Glyph(NamedTuple):
    box: Box
    icon: NDArray[np.float32]  # the icon model's chance for each thing that it knows
    text: str = ""  # what it says if taken for writing, like the B of Bold or the + of a keypad


def chance(thing: Glyph | Element, *labels: str) -> float:
    """How likely it is to show one of the things that the icon model knows by these labels."""
    return 0.0 if thing.icon is None else float(vocabulary().chance(thing.icon, *labels))


def iconness(thing: Glyph | Element) -> float:
    return 0.0 if thing.icon is None else float(vocabulary().iconness(thing.icon))


def clarity(thing: Glyph | Element) -> float:
    """How sure the icon model is that it is one particular icon."""
    return 0.0 if thing.icon is None else float(thing.icon.max()) * iconness(thing)


def points_down(thing: Element) -> bool:
    return chance(thing, "chevron down", "triangle down", "up and down chevrons") > 0.4


def is_cross(thing: Element) -> bool:
    return chance(thing, "cross", "cross in a circle") > 0.4


def may_be_written(glyph: Glyph, unit: int) -> bool:
    """Whether to ask the OCR about it. Not if it is clearly an icon, and one that is drawn without characters."""
    box, looks_written = glyph.box, chance(glyph, "text")
    if box.height > 1.5 * unit:
        return looks_written > 0.05
    if looks_written > 0.01 or clarity(glyph) < 0.8 or box.width <= 0.85 * box.height:
        return True
    words = vocabulary().label(glyph.icon).split()
    return not words or any(len(word) <= 2 or word in _KEY_NAMES for word in words)


def is_writing(glyph: Glyph, letters: list[Letter], unit: int) -> bool:
    """Whether a glyph is plain text, going by both models and by its size."""
    text, sure = _spelt(letters), confidence(letters)
    if not any(map(str.isalnum, text)) or sure < 0.7:
        return False
    text_sized = glyph.box.height <= 1.2 * unit
    looks_written = chance(glyph, "text")
    if any(map(is_wide_script, text)):
        return sure > 0.95 and looks_written > 0.5 and not LOOK_ALIKES.issuperset(text)
    if len(text) > 1:
        return looks_written > 0.5 or (
            text_sized
            and sure > 0.85
            and (iconness(glyph) < 0.9 or (sure > 0.97 and not LOOK_ALIKES.issuperset(text)))
        )
    narrow = glyph.box.width <= 0.85 * glyph.box.height
    if text.isdigit() and narrow:
        return looks_written > 0.2 or (text_sized and sure > 0.9)
    return looks_written > 0.5 and (narrow or text not in LOOK_ALIKES)


def inscription(glyph: Glyph, letters: list[Letter]) -> str:
    """What an icon may be called after the characters that it is drawn with."""
    text, sure = _spelt(letters), confidence(letters)
    label = vocabulary().label(glyph.icon)
    square = glyph.box.width > 0.85 * glyph.box.height
    plain = text.isascii() and text.isalnum() and not (square and LOOK_ALIKES.issuperset(text))
    if len(text) == 1 and is_wide_script(text):
        return text if sure > 0.98 and text not in LOOK_ALIKES and not label else ""
    plain &= not label or text.lower() in label.split()  # "bold b" has its letter, and "play triangle" no 1
    return text if (plain and sure > 0.9) or (text in _KEYS and sure > 0.5) else ""


def without_wide_script(letters: list[Letter]) -> list[Letter]:
    text = _spelt(letters)
    return [] if len(text) == 1 and is_wide_script(text) else letters


def as_digit(glyph: Glyph, letters: list[Letter], unit: int) -> list[Letter]:
    """Alone, a zero is read as O as often as not. It is narrower than that, and than a ring."""
    box = glyph.box
    if _spelt(letters) in ("O", "o", "0") and box.width <= 0.78 * box.height and box.height <= 1.2 * unit:
        return [Letter("0", box.centre.x, 0.95)]
    return letters


def _spelt(letters: list[Letter]) -> str:
    return "".join(letter.text for letter in letters).strip()
