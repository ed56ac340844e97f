"""How well some words fit the names of each element: as written, misspelt, or by a synonym."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Hamming

from pointsay.grounding.offline.parsing.description import Term
from pointsay.grounding.offline.parsing.grammar import GLUE, LIGHT
from pointsay.grounding.offline.screen.index import Mask, Numbers, Scores
from pointsay.grounding.offline.screen.names import Names
from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.text import is_serial, stem
from pointsay.grounding.offline.words.thesaurus import thesaurus

INFLECTED, JOINED, MISSPELT, SHORTENED = 0.93, 0.95, 0.85, 0.75
_TRUST = np.array([1.0, 1.0, 0.9, 0.85, 0.85, 0.9, 0.9, 0.95], np.float32)  # by the kind of name
_LOOK_ALIKES = str.maketrans("01|i", "olll")  # what OCR confuses


@dataclass(frozen=True)
class Match:
    """`literal` and `similar` are terms x elements. The rest describe each element's best name."""

    literal: Scores
    similar: Scores  # literally or by a synonym
    name: Numbers
    recall: Scores  # the share of the terms that the name has
    precision: Scores  # the share of the name that the terms have
    in_order: Scores  # the share of neighbouring terms that are neighbours in it too
    contrary: Scores  # it has the opposite of a term in that term's place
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
        return Match(none, none, names.first, zeros, zeros, zeros, zeros, zeros, zeros)
    literal = _literal_slots(terms, names)
    similar = np.maximum(literal, _synonym_slots(terms, names))
    trust, weights = _TRUST[names.kind], weights_of(terms)
    by_name = np.maximum.reduceat(similar, names.start, axis=1)
    recall = share(by_name, weights) * trust
    precision = np.add.reduceat(similar.max(axis=0) * names.slot_weight, names.start) / names.weight
    quality = recall * (0.5 + 0.5 * precision) + 0.01 * precision
    best = np.lexsort((-quality, names.owner))[names.first]
    replaced, renumbered = _replaced(terms, similar, by_name, names)
    return Match(
        literal=_by_element(np.maximum.reduceat(literal, names.start, axis=1) * trust, names),
        similar=_by_element(by_name * trust, names),
        name=best,
        recall=recall[best],
        precision=precision[best],
        in_order=_in_order(literal, weights, names)[best],
        contrary=_contrary(terms, similar, literal, names)[best],
        replaced=replaced[best],
        renumbered=renumbered[best],
    )


def _by_element(by_name: Scores, names: Names) -> Scores:
    return np.maximum.reduceat(by_name, names.first, axis=1)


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
            if not joined and term.weight and terms[row - 1].weight:
                joined = _misread(terms[row - 1].word + term.word, names)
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
    def is_known(other: str) -> bool:
        return other in LIGHT or thesaurus().knows(other) or english().knows(other)

    if len(word) == 2 and "i" in word and word not in GLUE:  # OCR takes the capital I of "AI" for an l
        yield names.by_word.get(word.replace("i", "l"), []), JOINED
    if len(word) < 3 or not word.isalpha() or word in GLUE:
        return
    known, present = is_known(word), word in names.by_word
    slips = 1 if len(word) < 8 else 2
    for other, distance, _ in process.extract(
        word, names.vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=8
    ):
        if word.translate(_LOOK_ALIKES) == other.translate(_LOOK_ALIKES):
            yield names.by_word[other], JOINED
        # Two real words are different words, however alike they look.
        elif not present and not (known and is_known(other)) and _may_be_slip(word, other, known):
            yield names.by_word[other], MISSPELT - 0.1 * (distance - 1)
    if not present:
        for other in names.vocabulary:
            if other.startswith(word):
                yield names.by_word[other], SHORTENED - (0.35 if known else 0)
    for length in range(3, len(word)):
        if word[:length] in names.cut_short and not is_known(word[:length]):
            yield names.cut_short[word[:length]], SHORTENED
        elif length > 4 and not present:  # "Develop" may be all that fits of "Developer"
            yield names.by_word.get(word[:length], []), SHORTENED - 0.3


def _misread(word: str, names: Names) -> list[int]:
    near = process.extractOne(word, names.vocabulary, scorer=Hamming.distance, score_cutoff=1)
    return names.by_word[near[0]] if near and len(word) == len(near[0]) > 7 else []


def _may_be_slip(word: str, other: str, known: bool) -> bool:
    if max(len(word), len(other)) < 4 or word.removeprefix("un") == other.removeprefix("un"):
        return sorted(word) == sorted(other)
    return min(len(word), len(other)) >= 5 or (not known and word[0] == other[0]) or word[1:] == other


def _synonym_slots(terms: Sequence[Term], names: Names) -> Scores:
    found = np.zeros((len(terms), len(names.slot_weight)), np.float32)
    for sense in thesaurus().in_description([term.word for term in terms]):
        slots = names.by_meaning.get(sense.meaning)
        if slots and any(terms[row].weight and not terms[row].quoted for row in sense.positions):
            for row in sense.positions:
                found[row, slots] = np.maximum(found[row, slots], sense.strength)
    return found


def _in_order(literal: Scores, weights: Scores, names: Names) -> Scores:
    follows = np.zeros((len(literal) - 1, literal.shape[1]), np.float32)
    follows[:, 1:] = np.minimum(literal[:-1, :-1], literal[1:, 1:])
    follows[:, names.start] = 0
    pairs = np.add.reduceat(follows.sum(axis=0), names.start)
    return np.asarray(np.minimum(pairs / max(np.count_nonzero(weights) - 1, 1), 1))


def _replaced(terms: Sequence[Term], similar: Scores, by_name: Scores, names: Names) -> tuple[Scores, Scores]:
    """Which names have a term's neighbour, and beside that a word of their own where the term should be."""
    replaced, renumbered = np.zeros((2, len(names.start)), np.float32)
    slots = np.flatnonzero(names.slot_weight > 0.2)
    joined = names.slot_name[slots[:-1]] == names.slot_name[slots[1:]]
    earlier, later = slots[:-1][joined], slots[1:][joined]
    unsaid = similar.max(axis=0) < 0.5
    for first, second in pairwise(row for row, term in enumerate(terms) if term.weight):
        for kept, lost, at, other in ((first, second, earlier, later), (second, first, later, earlier)):
            places = other[(similar[kept, at] > 0.7) & unsaid[other]]
            places = places[by_name[lost, names.slot_name[places]] < 0.5]
            owners = names.slot_name[places]
            replaced[owners] = np.maximum(replaced[owners], terms[lost].weight * names.slot_weight[places])
            if is_serial(terms[lost].word) and lost == second:
                renumbered[owners[names.slot_serial[places]]] = 1
    return replaced, renumbered


def _contrary(terms: Sequence[Term], similar: Scores, literal: Scores, names: Names) -> Scores:
    contrary = np.zeros(len(names.start), np.float32)
    unsaid = literal.max(axis=0) < 0.5
    for row, term in enumerate(terms):
        slots = [slot for other in thesaurus().opposites(term.word) for slot in names.by_stem.get(other, ())]
        if slots and term.weight:
            opposed = np.zeros(len(unsaid), bool)
            opposed[slots] = True
            lacks = np.maximum.reduceat(similar[row] * ~opposed, names.start) < 0.5
            contrary[np.logical_or.reduceat(opposed & unsaid, names.start) & lacks] = 1
    return contrary
