"""One description on one screen, and all that the network is told about it."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.features.traits import Traits, traits_of
from pointsay.grounding.offline.features.words import word_features
from pointsay.grounding.offline.matching.exemplars import Exemplars, Recall, exemplars
from pointsay.grounding.offline.network import RULED_OUT, Inputs, tabulate
from pointsay.grounding.offline.parsing.description import Interpretation
from pointsay.grounding.offline.parsing.parser import parse
from pointsay.grounding.offline.screen.index import Mask, ScreenIndex
from pointsay.grounding.offline.translation.descriptions import translate

_prepared: WeakKeyDictionary[ScreenIndex, tuple[Traits, Recall]] = WeakKeyDictionary()


def prepare(index: ScreenIndex, known: Exemplars | None = None) -> tuple[Traits, Recall]:
    """What holds for every description of a screen, worked out once. Training gives exemplars of its own."""
    if index not in _prepared:
        _prepared[index] = traits_of(index), Recall(index, known or exemplars())
    return _prepared[index]


class Query:
    """`ways` has the evidence for each way of taking the description."""

    def __init__(self, description: str, index: ScreenIndex) -> None:
        self.index = index
        translation = translate(description, index.names.labels)
        english = translation.text if translation else description
        ways = parse(english, index.names.labels)
        if translation:
            ways = [replace(way, english=english, translated=translation.names_translated) for way in ways]
        self.ways = [Evidence(way, index) for way in ways]
        self._traits, recall = prepare(index)
        self._words = word_features(english, index, self._traits)
        # Which icon came third on another screen says nothing about this one.
        names_it = any(term.weight for term in ways[0].terms)
        self._recalled = np.array(recall.features(self._words.meaning * names_it), np.float32).T

    def inputs(self, names: Sequence[str]) -> Inputs:
        return Inputs(
            self._words.words,
            self._words.pairs,
            np.hstack([self._words.whole, self._traits.table, self._recalled]),
            np.array([tabulate(each.features, names, self.index.count).T for each in self.ways]),
            np.where([_eligible(each) for each in self.ways], np.float32(0), np.float32(RULED_OUT)),
        )


def _eligible(evidence: Evidence) -> Mask:
    """Taking words as a label is fair only to an element that has such a label."""
    if evidence.description.interpretation is not Interpretation.LITERAL:
        return np.ones(evidence.index.count, bool)
    found = evidence.match
    return np.asarray((found.literal[evidence.head > 0].min(axis=0, initial=1) > 0.6) & (found.recall > 0.6))
