"""How well some words fit the names of each element: as written, inflected, misspelt or cut short."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pointsay.grounding.offline.parsing.description import Term
from pointsay.grounding.offline.parsing.grammar import GLUE
from pointsay.grounding.offline.screen.index import Mask, Numbers, Scores
from pointsay.grounding.offline.screen.names import Names
from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.text import is_serial, stem

INFLECTED, JOINED, MISSPELT, SHORTENED = 0.93, 0.95, 0.85, 0.75
_TRUST = np.array([1.0, 1.0, 0.9, 0.85, 0.85, 0.9, 0.9, 0.95], np.float32)  # by the kind of name
_LOOK_ALIKES = str.maketrans("01|i", "olll")  # what OCR confuses


@dataclass(frozen=True)
class Match:
    """`literal` is terms x elements. The rest describe each element's best name."""

    literal: Scores
    name: Numbers
    recall: Scores  # the share of the terms that the name has
    precision: Scores  # the share of the name that the terms have
    in_order: Scores  # the share of neighbouring terms that are neighbours in it too
    replaced: Scores  # it has some other word in a term's place
    renumbered: Scores  # it has another number or letter in the place of one

    @property
    def quality(self) -> Scores:
        return self.recall * (0.6 + 0.4 * self.precision)


def weights_of(terms: Sequence[Term]) -> Scores:
    return np.array([term.weight for term in terms], np.float32)


def share(values: Scores | Mask, weights: Scores) -> Scores:
    """The weighted mean of terms x elements over the terms."""
    return weights @ values / max(float(weights.sum()), 1e-6)


def worst(gaps: Scores, weights: Scores) -> Scores:
    """The weighted greatest of terms x elements over the terms."""
    return np.asarray((gaps * weights[:, None]).max(axis=0, initial=0))


def match(terms: Sequence[Term], names: Names) -> Match:
    if not terms or not names.count:
        none, zeros = np.zeros((len(terms), names.count), np.float32), np.zeros(names.count, np.float32)
        return Match(none, names.first, zeros, zeros, zeros, zeros, zeros)
    literal = _literal_slots(terms, names)
    trust, weights = _TRUST[names.kind], weights_of(terms)
    by_name = np.maximum.reduceat(literal, names.start, axis=1)
    recall = share(by_name, weights) * trust
    precision = np.add.reduceat(literal.max(axis=0) * names.slot_weight, names.start) / names.weight
    quality = recall * (0.5 + 0.5 * precision) + 0.01 * precision
    best = np.lexsort((-quality, names.owner))[names.first]
    replaced, renumbered = _replaced(terms, literal, by_name, names)
    return Match(
        literal=np.maximum.reduceat(by_name * trust, names.first, axis=1),
        name=best,
        recall=recall[best],
        precision=precision[best],
        in_order=_in_order(literal, weights, names)[best],
        replaced=replaced[best],
        renumbered=renumbered[best],
    )


def _literal_slots(terms: Sequence[Term], names: Names) -> Scores:
    found = np.zeros((len(terms), len(names.slot_weight)), np.float32)

    def note(row: int, slots: Sequence[int], strength: float) -> None:
        if slots:
            found[row, slots] = np.maximum(found[row, slots], strength)

    for row, term in enumerate(terms):
        note(row, names.by_word.get(term.word, ()), 1.0)
        note(row, names.by_stem.get(stem(term.word), ()), INFLECTED)
        if term.weight:
            note(row, names.by_pair.get(stem(term.word), ()), JOINED)
            for slots, strength in _near_spellings(term.word, names):
                note(row, slots, strength)
        if row:
            joined = names.by_stem.get(stem(terms[row - 1].word + term.word), ())
            note(row - 1, joined, JOINED)
            note(row, joined, JOINED)
    for slot, start in names.elided:
        _complete(slot, start, terms, found)
    return found


def _complete(slot: int, start: str, terms: Sequence[Term], found: Scores) -> None:
    """Let a label that was cut short, "Firefox W…", have the rest of the words that it starts."""
    for row in range(1, len(terms)):
        if found[row - 1, slot - 1] > 0.7 and terms[row].word.startswith(start) and terms[row].word != start:
            for later, term in enumerate(terms[row:], row):
                if term.is_noun or not term.word.isalpha() or term.quoted != terms[row].quoted:
                    break
                found[later, slot] = max(found[later, slot], SHORTENED)


def _near_spellings(word: str, names: Names) -> Iterator[tuple[list[int], float]]:
    if len(word) < 3 or not word.isalpha() or word in GLUE:
        return
    known, present = english().knows(word), word in names.by_word
    slips = 1 if len(word) < 8 else 2
    for other, distance, _ in process.extract(
        word, names.vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=8
    ):
        if word.translate(_LOOK_ALIKES) == other.translate(_LOOK_ALIKES):
            yield names.by_word[other], JOINED
        # Two real words are different words, however alike they look.
        elif not present and not (known and english().knows(other)) and _may_be_slip(word, other, known):
            yield names.by_word[other], MISSPELT - 0.1 * (distance - 1)
    if not present:
        for other in names.vocabulary:
            if other.startswith(word):
                yield names.by_word[other], SHORTENED - (0.35 if known else 0)
    for length in range(3, len(word)):
        if word[:length] in names.cut_short and not english().knows(word[:length]):
            yield names.cut_short[word[:length]], SHORTENED


def _may_be_slip(word: str, other: str, known: bool) -> bool:
    if max(len(word), len(other)) < 4 or word.removeprefix("un") == other.removeprefix("un"):
        return sorted(word) == sorted(other)
    return min(len(word), len(other)) >= 5 or (not known and word[0] == other[0]) or word[1:] == other


def _in_order(literal: Scores, weights: Scores, names: Names) -> Scores:
    follows = np.zeros((len(literal) - 1, literal.shape[1]), np.float32)
    follows[:, 1:] = np.minimum(literal[:-1, :-1], literal[1:, 1:])
    follows[:, names.start] = 0
    pairs = np.add.reduceat(follows.sum(axis=0), names.start)
    return np.asarray(np.minimum(pairs / max(np.count_nonzero(weights) - 1, 1), 1))


def _replaced(terms: Sequence[Term], literal: Scores, by_name: Scores, names: Names) -> tuple[Scores, Scores]:
    """Which names have a term's neighbour, and beside that a word of their own where the term should be."""
    replaced, renumbered = np.zeros((2, len(names.start)), np.float32)
    slots = np.flatnonzero(names.slot_weight > 0.2)
    joined = names.slot_name[slots[:-1]] == names.slot_name[slots[1:]]
    earlier, later = slots[:-1][joined], slots[1:][joined]
    unsaid = literal.max(axis=0) < 0.5
    for first, second in pairwise(row for row, term in enumerate(terms) if term.weight):
        for kept, lost, at, other in ((first, second, earlier, later), (second, first, later, earlier)):
            places = other[(literal[kept, at] > 0.7) & unsaid[other]]
            places = places[by_name[lost, names.slot_name[places]] < 0.5]
            owners = names.slot_name[places]
            replaced[owners] = np.maximum(replaced[owners], terms[lost].weight * names.slot_weight[places])
            if is_serial(terms[lost].word) and lost == second:
                renumbered[owners[names.slot_serial[places]]] = 1
    return replaced, renumbered
