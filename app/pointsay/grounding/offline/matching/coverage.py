"""Which of a description's words each element accounts for, by its name, its glyph or its surroundings."""

import numpy as np

from pointsay.grounding.offline.matching import looks
from pointsay.grounding.offline.matching.context import context_of
from pointsay.grounding.offline.matching.word_match import match, share, weights_of, worst
from pointsay.grounding.offline.parsing.description import Description
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.perception.elements import INPUTS, Role


class Coverage:
    """The target's words are the "head", those of its loose links ("for Alice") the "tail", and the rest the "purpose".

    Each of these is a weight for every term. `own` is terms x elements: how far an element has each word
    itself. `explained` adds what is written around it. `glyph` is the chance that its icon is what is meant.
    """

    def __init__(self, description: Description, index: ScreenIndex) -> None:
        self.description, self.index = description, index
        terms = description.terms
        self.weights = weights_of(terms)
        sizes = [len(description.target.terms), len(description.tail), len(description.purpose)]
        zones = np.repeat([0, 1, 2], sizes)
        self.head, self.tail, self.purpose = (self.weights * (zones == zone) for zone in range(3))
        self.match = match(terms, index.names)
        self.context = context_of(terms, self.match, index)
        self.glyphs = looks.glyph_by_term(terms, index) * np.where(index.worded, 0.8, 1)
        self.own = np.maximum(self.match.literal, self.glyphs)
        self.crossed = self._cross()
        self.explained = np.maximum(self.own, self.context.any)
        target = description.target
        wordings = {target.wording, description.sentence} if target.named else {""}
        self.glyph = np.max([looks.glyph_fit(wording, index) for wording in wordings], axis=0)

    def _cross(self) -> Scores:
        """Let a cell go by its column's heading and a word of its row: "rent in March"."""
        index, context = self.index, self.context
        said = (self.head + self.tail > 0)[:, None]
        by_heading = context.heading * (context.heading > 0.55) * said
        by_row = context.row * (context.row > 0.55) * (by_heading == 0) * (self.match.literal < 0.5) * said
        is_value = index.worded & index.has_role(Role.CELL, Role.TEXT, Role.ITEM, Role.LINK, Role.BUTTON)
        key = worst(by_row, self.weights)
        crossed: Scores = np.minimum(by_heading.max(axis=0, initial=0), key) * (
            is_value | (index.has_role(*INPUTS) & ~index.labelled)
        )
        crossed *= share(np.maximum(by_heading, by_row) > 0, self.head + self.tail)
        crossed *= worst(self.match.literal * (by_heading == 0), self.weights) < 0.5
        lent = np.maximum(by_heading, by_row) * (crossed > 0.4) * (self.head > 0)[:, None]
        self.own = np.maximum(self.own, lent)
        return crossed
