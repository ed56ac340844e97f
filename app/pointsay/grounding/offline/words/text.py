"""Cutting text into words, in the same way for a description and for what is on the screen."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
# Scripts written without spaces are compared character by character.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_LETTER = rf"[^\W_{_UNSPACED}]"
WORD = rf"[{_UNSPACED}]|\d+(?:[.,:]\d+)+|{_LETTER}+(?:['’]{_LETTER}+)*(?:\+\+|#)?"
QUOTED = (
    r'"[^"]+"|“[^”]+”|„[^“”]+[“”]|「[^」]+」|«[^»]+»|`[^`]+`'
    r"|(?<!\w)['‘].+?['’](?!\w)|(?<![a-zA-Z])['‘][^'’]+['’]"  # the last may run into the next word
)
FILE_NAME = r"\b[\w-]+(?:\.[a-z]\w{1,3}|_\w+)\b(?![@./\w])"
_SYMBOL_NAMES = {
    "plus": "+＋",
    "minus": "-−–—",
    "x": "×✕✖✗╳",
    "divide": "÷/",
    "star": "*★☆",
    "equals": "=",
    "percent": "%",
    "root": "√",
    "pi": "π",
    "degrees": "°",
    "dot": ".·•",
    "comma": ",",
    "question": "?",
    "exclamation": "!",
    "dollar": "$",
    "euro": "€",
    "pound": "£",
    "hash": "#",
    "at": "@",
    "and": "&",
    "dots": "…⋯⋮",
    "left": "<‹«←◀",
    "right": ">›»→▶",
    "up": "↑▲^",
    "down": "↓▼▾",
    "tick": "✓✔",
    "sum": "Σ∑",
    "bracket": "()[]",
}
SYMBOLS = {symbol: name for name, symbols in _SYMBOL_NAMES.items() for symbol in symbols}
_WORDS = re.compile(rf"{WORD}|(?<!\S)[+&%](?!\S)|°")
_SHORTCUT = re.compile(
    r"\(?\b(?:ctrl|alt|shift|cmd|meta)\s?\+\S*|\(F\d+\)|\(&\w\)|(?<=[\u3040-\u9fff])[(（][A-Z][)）]",
    re.IGNORECASE,
)
_READ_SCRIPTS = ("LATIN", "CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "FULLWIDTH", "HALFWIDTH")
_ENDINGS = (
    ("ies", "y"),
    ("ied", "y"),
    ("sses", "ss"),
    ("ss", "ss"),
    ("us", "us"),
    ("ings", ""),
    ("ing", ""),
    ("eed", "eed"),
    ("ed", ""),
    ("s", ""),
)
# Their endings are no mere inflection: "settings" are not "set", nor is "news" "new".
_WHOLE = {"news": "news", "setting": "setting", "settings": "setting", "heading": "heading"}
_WHOLE |= {"headings": "heading", "spacing": "spacing", "padding": "padding", "shopping": "shopping"}


@lru_cache(maxsize=20_000)
def plain(word: str) -> str:
    """A word without case, accents or apostrophes, and a number without its formatting."""
    if word in SYMBOLS:
        return SYMBOLS[word]
    word = re.sub(r"['’]s$|['’]", "", word.casefold())
    if word[:1].isdigit():
        return re.sub(r",(?=\d{3})|\.00$|^0(?=\d:)", "", unicodedata.normalize("NFKC", word))
    if is_unspaced(word):
        return word
    bare = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", bare)


def without_shortcut(label: str) -> str:
    return _SHORTCUT.sub(" ", label).strip() or label.strip()


def words_of(label: str) -> tuple[str, ...]:
    """The words of a label. One that is only symbols has their names for words."""
    label = without_shortcut(label)
    found = _WORDS.findall(label) or [c for c in label.replace("...", "…") if c in SYMBOLS][:3]
    return tuple(map(plain, found))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """What the inflections and the British and American spellings of an English word share."""
    if word in _WHOLE or len(word) < 4 or not word.isalpha():
        return _WHOLE.get(word, word)
    for ending, replacement in _ENDINGS:
        root = word.removesuffix(ending) + replacement
        if word.endswith(ending) and len(root) >= 3 and re.search("[aeiouy]", root):
            word = root
            break
    word = re.sub(r"(?<=..)our", "or", word) if len(word) > 5 else word
    word = re.sub(r"(?<=...)([iy])se?$", r"\1z", word).replace("centre", "center")
    return re.sub(r"(?<=..)([^aeious])\1$", r"\1", word.removesuffix("e")) if len(word) > 3 else word


@lru_cache(maxsize=20_000)
def is_unspaced(word: str) -> bool:
    return re.match(f"[{_UNSPACED}]", word) is not None


def unread_script(text: str) -> str:
    """The name of a script in `text` that the OCR lacks, or nothing."""
    scripts = [unicodedata.name(each, "LATIN").split()[0] for each in text if each.isalpha()]
    return next(
        (each.title() for each in scripts if each not in _READ_SCRIPTS and scripts.count(each) > 1), ""
    )


def has_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)


def is_serial(word: str) -> bool:
    """Whether it tells one of a series from the next: the 2 of "Heading 2", the B of "Plan B"."""
    return has_digit(word) or (len(word) == 1 and word.isascii())


def captions_in(text: str) -> list[str]:
    """Of the values in a text: "Order number" in "Saved. Order number: 12"."""
    return re.findall(r"(?:^|[.!,;] )([^\W\d][\w ]{1,40}): (?=\S)", text)
