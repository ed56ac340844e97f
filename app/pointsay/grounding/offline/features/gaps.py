"""The evidence against an element: what the description has that nothing about it accounts for."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.looks import colour_fit
from pointsay.grounding.offline.matching.word_match import INFLECTED, worst
from pointsay.grounding.offline.parsing.grammar import PARTICLES, is_participle
from pointsay.grounding.offline.screen.index import Features, Mask, Scores
from pointsay.grounding.offline.words.text import has_digit
from pointsay.grounding.opposites import opposites_of
from pointsay.perception.elements import Role


def _lack(had: Scores) -> Scores:
    return np.clip(1 - had / 0.7, 0, 1)


def gap_features(cover: Coverage) -> Features:
    description, found, head = cover.description, cover.match, cover.head
    features: Features = {}
    terms, said = description.terms, cover.head + cover.tail
    missing, not_own = _lack(cover.explained), _lack(cover.own)
    exact = np.array([term.exact for term in terms], bool)
    proper = np.array([term.proper for term in terms], bool)
    on_screen = found.literal.max(axis=1, initial=0) > 0.7
    features["exact_not_own"] = worst(not_own, head * exact)
    features["proper_missing"] = worst(missing, head * proper)
    features["proper_not_own"] = worst(not_own, head * proper)
    features["proper_tail_missing"] = worst(missing, cover.tail * proper)
    # "Order 12 is wrong, so press Delete in its row": the row has to be there.
    serial = cover.purpose * [has_digit(term.word) for term in terms]
    features["purpose_number_missing"] = worst(missing, serial) * (cover.index.copies > 1)
    features["word_missing"] = worst(missing, head)
    features["words_missing"] = np.minimum(said @ missing, 4) / 4
    features["missing_but_elsewhere"] = worst(missing, said * on_screen)
    features["replaced"] = found.replaced
    features["length"] = min(float(cover.weights.sum()), 6) / 6
    return features


def near_misses(cover: Coverage) -> Mask:
    """The elements that are some other thing, however close: Save for "Save As" or "Saved", Redo for "Undo"."""
    terms, index, missing = cover.description.terms, cover.index, _lack(cover.explained)
    exact = (cover.head + cover.tail) * [term.exact for term in terms]
    particle = np.array([term.word in PARTICLES for term in terms], bool)
    misses: Mask = (worst(missing, exact * ~particle) > 0.5) | (cover.match.renumbered > 0)
    misses |= (worst(missing, exact * particle) > 0.5) & (index.worded | index.labelled)
    named = np.flatnonzero(cover.head)
    names, said = index.names, {term.word for term in terms}
    for row in named:
        slots = [
            slot for word in opposites_of(terms[row].word) - said for slot in names.by_word.get(word, ())
        ]
        owners = names.owner[names.slot_name[slots]]
        misses[owners] |= cover.match.literal[row, owners] < 0.8
    if not len(named) and cover.description.target.colours:  # the colour is all that there is to go by
        misses |= colour_fit(cover.description.target, index) < 0.1
    if len(named) and is_participle(terms[named[-1]].word):
        written = cover.match.literal[named[-1]]
        bare_command = index.has_role(Role.BUTTON, Role.ICON) & ~index.worded & (written < 0.8)
        misses |= bare_command | (index.worded & np.isclose(written, INFLECTED, atol=0.01))
    return misses
