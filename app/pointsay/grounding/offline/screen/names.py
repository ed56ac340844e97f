"""Every text by which an element can be called, indexed by word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import pairwise

import numpy as np

from pointsay.grounding.offline.parsing.grammar import GLUE
from pointsay.grounding.offline.parsing.tagging import Labels
from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.text import captions_in, is_serial, stem, words_of
from pointsay.perception.elements import INPUTS, Element, Role

MAX_CHARACTERS = 600
_DIVIDER = re.compile(r"[|;•·›»]| > ")
_LEAD = re.compile(r"([^\W\d]{3,20}(?: \w{1,20})?)[.!] ")  # the news in "Saved. 3 rows in all"


class Kind(IntEnum):
    WRITTEN = 0  # on it, or as its label
    REPORTED = 1  # by its program
    VALUE = 2
    TOOLTIP = 3
    IMPLIED = 4
    WRAPPED = 5  # its text, with the line under it
    PART = 6  # one of several labels that were read as one line
    TRANSLATED = 7


Name = tuple[Kind, str]


def _names_of(element: Element, more: Sequence[Name]) -> Iterator[tuple[Kind, str]]:
    is_input = element.role in INPUTS
    yield Kind.WRITTEN, element.label
    yield Kind.WRITTEN, element.placeholder
    # With no label, the text in a box is as likely a hint as a value.
    yield Kind.VALUE if is_input and element.label else Kind.WRITTEN, element.text
    if element.role is Role.TEXT and (lead := _LEAD.match(element.text)):
        yield Kind.WRITTEN, lead[1]
    if element.role is Role.TEXT:
        yield from ((Kind.PART, caption) for caption in captions_in(element.text[:MAX_CHARACTERS]))
    yield Kind.REPORTED, element.name
    yield Kind.TOOLTIP, element.description
    if element.role.is_container:
        yield Kind.REPORTED, element.app
    if not is_input and 1 < len(parts := _DIVIDER.split(element.text)) < 12:
        yield from ((Kind.PART, part) for part in parts)
    yield from more


class Names:
    """The names of some elements. Their words lie end to end, and a "slot" is a place in that line."""

    def __init__(self, elements: Sequence[Element], more: Mapping[Element, Sequence[Name]]) -> None:
        self.count = len(elements)
        self.texts: list[str] = []
        self.words: list[tuple[str, ...]] = []
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self.by_stem: dict[str, list[int]] = defaultdict(list)
        self.by_pair: dict[str, list[int]] = defaultdict(list)  # two words run together: "wi fi"
        self.cut_short: dict[str, list[int]] = defaultdict(list)  # last words, which may lack their ends
        self.elided: list[tuple[int, str]] = []  # the slot and letters of each word broken by an ellipsis
        owners, kinds, starts = [], [], []
        weights: list[float] = []
        for number, element in enumerate(elements):
            for words, (kind, text) in _distinct_names(element, more.get(element, ())).items():
                owners.append(number)
                kinds.append(kind)
                starts.append(len(weights))
                self._add(text, words, len(weights))
                weights += _weights(text, words)
        self.owner = np.array(owners, np.intp)
        self.kind = np.array(kinds, np.intp)
        self.start = np.array(starts, np.intp)
        self.first = np.searchsorted(self.owner, np.arange(self.count))  # each element's first name
        self.slot_weight = np.array(weights, np.float32)
        self.weight = np.add.reduceat(self.slot_weight, self.start) if starts else self.slot_weight
        self.slot_name = np.repeat(np.arange(len(starts)), np.diff([*starts, len(weights)]))
        self.slot_serial = np.array([is_serial(word) for words in self.words for word in words], bool)
        self.vocabulary = [word for word in self.by_word if word.isalpha()]
        self.labels = Labels(frozenset(self.words), frozenset(self.by_word))

    def _add(self, text: str, words: tuple[str, ...], start: int) -> None:
        self.texts.append(text)
        self.words.append(words)
        for slot, word in enumerate(words, start):
            self.by_word[word].append(slot)
            self.by_stem[stem(word)].append(slot)
        for slot, pair in enumerate(pairwise(words), start):
            self.by_pair[stem("".join(pair))] += [slot, slot + 1]
        if len(words) > 1 or text.endswith(("…", "...")):
            self.cut_short[words[-1]].append(start + len(words) - 1)
        is_broken = words[-1].isalpha() and (len(words[-1]) == 1 or english().uses(words[-1]) < 5)
        if len(words) > 1 and text.endswith(("…", "..")) and is_broken:
            self.elided.append((start + len(words) - 1, words[-1]))


def _distinct_names(element: Element, more: Sequence[Name]) -> dict[tuple[str, ...], Name]:
    names: dict[tuple[str, ...], Name] = {}
    for kind, text in _names_of(element, more):
        if text and (words := words_of(text[:MAX_CHARACTERS])):
            names.setdefault(words, (kind, text[:MAX_CHARACTERS]))
    # Each element has a name, if only an empty one, so that arrays can be reduced by element.
    return names or {("",): (Kind.IMPLIED, "")}


def _weights(text: str, words: tuple[str, ...]) -> list[float]:
    """People leave out the glue of a label, what it has in brackets, its counts and a file's extension."""
    asides = re.findall(r"\(.*?\)|\[.*?\]|(?<=\w)\.[a-z]\w{1,3}$|(?<=\D\D) [$€£]?[\d.,]+$|^\+ ", text)
    minor = set(words_of(" ".join(asides))) if asides else ()
    weights = [0.15 if word in GLUE else 0.25 if word in minor else 1.0 for word in words]
    ends_in_glue = words[-1] in GLUE and len(words) > 1  # where it counts: "Plan A", "Save in"
    return [*weights[:-1], 1.0] if ends_in_glue else weights
