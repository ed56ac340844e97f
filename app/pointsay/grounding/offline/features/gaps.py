"""The evidence against an element: what the description has that nothing about it accounts for."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.looks import colour_fit
from pointsay.grounding.offline.matching.word_match import INFLECTED, worst
from pointsay.grounding.offline.parsing.grammar import PARTICLES, is_participle
from pointsay.grounding.offline.screen.index import Features, Mask, Scores
from pointsay.grounding.offline.words.text import has_digit
from pointsay.perception.elements import Role


def _lack(had: Scores) -> Scores:
    return np.clip(1 - had / 0.7, 0, 1)


def gap_features(cover: Coverage) -> Features:
    description, found, head = cover.description, cover.match, cover.head
    features: Features = {}
    terms, said = description.terms, cover.head + cover.tail
    missing = _lack(cover.explained)
    not_own = _lack(cover.own)
    exact = np.array([term.exact for term in terms], bool)
    proper = np.array([term.proper for term in terms], bool)
    on_screen = found.literal.max(axis=1, initial=0) > 0.7
    word_missing, word_not_own = worst(missing, head), worst(not_own, head)
    features["exact_not_own"] = worst(not_own, head * exact)
    features["proper_missing"] = worst(missing, head * proper)
    features["proper_not_own"] = worst(not_own, head * proper)
    features["proper_tail_missing"] = worst(missing, cover.tail * proper)
    # "Order 12 is wrong, so press Delete in its row": the row has to be there.
    serial = cover.purpose * [has_digit(term.word) for term in terms]
    features["purpose_number_missing"] = worst(missing, serial) * (cover.index.copies > 1)
    features["purpose_quoted_missing"] = worst(not_own, cover.purpose * [term.quoted for term in terms])
    features["purpose_proper_missing"] = worst(missing, cover.purpose * proper)
    features["word_missing"] = word_missing
    features["words_missing"] = np.minimum(said @ missing, 4) / 4
    features["missing_but_elsewhere"] = worst(missing, said * on_screen)
    # "Oven manual" is not "Boiler manual": each has a word that the other lacks.
    surplus = np.minimum((1 - found.precision) * 2.5, 1) * (found.recall > 0.2)
    features["substituted"] = word_not_own * surplus
    features["replaced"] = found.replaced
    features["length"] = min(float(cover.weights.sum()), 6) / 6
    return features


def near_misses(cover: Coverage) -> Mask:
    """The elements that are some other thing, however close: "Save" for "Save As", or for "Saved"."""
    terms, index, missing = cover.description.terms, cover.index, _lack(cover.explained)
    exact = (cover.head + cover.tail) * [term.exact for term in terms]
    particle = np.array([term.word in PARTICLES for term in terms], bool)
    misses: Mask = (worst(missing, exact * ~particle) > 0.5) | (cover.match.renumbered > 0)
    misses |= (worst(missing, exact * particle) > 0.5) & (index.worded | index.labelled)
    named = np.flatnonzero(cover.head)
    if not len(named) and cover.description.target.colours:  # the colour is all that there is to go by
        misses |= colour_fit(cover.description.target, index) < 0.1
    if len(named) and is_participle(terms[named[-1]].word):
        written = cover.match.literal[named[-1]]
        bare_command = index.has_role(Role.BUTTON, Role.ICON) & ~index.worded & (written < 0.8)
        misses |= bare_command | (index.worded & np.isclose(written, INFLECTED, atol=0.01))
    return misses
