"""The concepts that the icon network tells apart, and how well a phrase names each of them."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pointsay.errors import PointsayError
from pointsay.perception.icons.keywords import OBJECTS, key_words, without_errand

Weights = NDArray[np.float32]
"""One number for each concept."""

DATA = Path(__file__).with_name("data")
TEXT, JUNK = "text", "junk"
_OBJECT_WEIGHT = 0.3
_TYPO_DISCOUNT = 0.85
_SURE_ENOUGH = 0.4  # to show a label to a person


class Vocabulary:
    """`row @ affinity(phrase)` is about the chance that the icon read as `row` is what the phrase means."""

    def __init__(self, concepts: dict[str, dict[str, float]]) -> None:
        """Each concept's label, with its phrases and how well they fit it, from 0 to 1."""
        self.labels = tuple(concepts)
        self.phrases = tuple(sorted({phrase for phrases in concepts.values() for phrase in phrases}))
        self.concepts = list(concepts.values())
        self._numbers = {label: number for number, label in enumerate(self.labels)}
        pairs = [(n, phrase, fit) for n, own in enumerate(self.concepts) for phrase, fit in own.items()]
        self._by_word: dict[str, list[tuple[int, frozenset[str], float]]] = defaultdict(list)
        for number, phrase, fit in pairs:
            words = key_words(phrase)
            for word in words:
                self._by_word[word].append((number, words, fit))
        self._long_words = sorted(word for word in self._by_word if len(word) > 3)

    def chance(self, row: Weights, *labels: str) -> float:
        return float(sum(row[self._numbers[label]] for label in labels))

    def iconness(self, row: Weights) -> float:
        """The chance that it is an icon at all, rather than text or a scrap of something."""
        return 1 - self.chance(row, TEXT, JUNK)

    def label(self, row: Weights) -> str:
        """What it looks like, such as "gear", or nothing when that is unsure."""
        best = int(row.argmax())
        return self.labels[best] if row[best] >= _SURE_ENOUGH and self.concepts[best] else ""

    def affinity(self, phrase: str) -> Weights:
        """How well a phrase names each concept, by look or by function, from 0 to 1."""
        # "Open file" names an icon as it stands; "open settings" does better without its verb.
        return max(self._literal(phrase), self._literal(without_errand(phrase)), key=np.ndarray.max)

    def _literal(self, phrase: str) -> Weights:
        said = key_words(phrase)
        words = frozenset(map(self._corrected, said))
        rivals = {entry for word in words for entry in self._by_word.get(word, ())}
        # "The gear for settings" is explained by two phrases of one concept.
        explained: dict[int, set[str]] = defaultdict(set)
        for number, own, _ in rivals:
            if own <= words:
                explained[number] |= own
        scores = np.zeros(len(self.labels), np.float32)
        for number, own, fit in rivals:
            shared = own & words
            recall = _weight(shared | explained[number]) / _weight(words)
            scores[number] = max(scores[number], fit * (_weight(shared) / _weight(own)) ** 2 * recall**0.75)
        if best := scores.max():
            # A fuller match elsewhere ("save as") is evidence against a partial one ("save").
            scores *= np.sqrt(scores / best) * (1 if words == said else _TYPO_DISCOUNT)
        return scores

    def _corrected(self, word: str) -> str:
        if word in self._by_word or len(word) < 5:
            return word
        slips = 1 if len(word) < 9 else 2
        near = process.extractOne(word, self._long_words, scorer=OSA.distance, score_cutoff=slips)
        return near[0] if near and near[0][0] == word[0] else word


def _weight(words: frozenset[str]) -> float:
    return sum(_OBJECT_WEIGHT if word in OBJECTS else 1.0 for word in words)


@cache
def vocabulary() -> Vocabulary:
    try:
        return Vocabulary(json.loads((DATA / "concepts.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise PointsayError(
            f"The icon vocabulary could not be read ({error}). Install Pointsay again."
        ) from error
