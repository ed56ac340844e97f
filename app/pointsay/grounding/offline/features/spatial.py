"""The evidence from where each element is: in which area, beside what, and at which place in its list."""

import numpy as np

from pointsay.grounding.offline.matching.areas import area_fit, outermost, place_fit
from pointsay.grounding.offline.matching.context import Placing, anchor_fit, placing
from pointsay.grounding.offline.matching.counting import MIDDLE, counted, in_line, nth_in_run, nth_overall
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import NOWHERE, Description, Link, Phrase
from pointsay.grounding.offline.parsing.grammar import Relation
from pointsay.grounding.offline.parsing.nouns import Axis
from pointsay.grounding.offline.screen.index import Features, Scores, ScreenIndex

_ACROSS = (nouns.ROW, nouns.TOOLBAR, nouns.MENU_BAR, nouns.TAB_BAR, nouns.FOOTER)
_DOWN = (nouns.COLUMN, nouns.LIST, nouns.SIDEBAR, nouns.OPEN_MENU)


class SpatialFeatures:
    """`quality` is how well each element qualifies by its name and look: "second" counts only those that do.

    `in_tail` and `by_tail` are how much of the loose links' words each element has itself, and has nearby.
    """

    def __init__(
        self, description: Description, index: ScreenIndex, quality: Scores, in_tail: Scores, by_tail: Scores
    ) -> None:
        self._description, self._index, self._quality = description, index, quality
        self._in_tail, self._by_tail = in_tail, by_tail
        self._target = target = description.target
        self.features: Features = {}
        self._picked: Scores = np.ones(index.count, np.float32)  # as the nearest, the nth, the outermost
        self.placings: list[tuple[Link, Placing]] = []
        self._confine()
        for link in description.links:
            self._relate(link)
        for link in description.links:
            if link.is_loose and link.phrase.noun in (nouns.ROW, nouns.COLUMN) and not link.phrase.named:
                self._pick_line(link)
        if target.place != NOWHERE:
            self._place()
        if target.ordinal:
            self._count(target.ordinal)
        if description.links or not target.named or target != Phrase(target.terms, target.noun):
            self._sum_up()

    def _sum_up(self) -> None:
        """Meeting every demand at once is worth more than the sum of them, above all for the only one that does."""
        self.features["outclassed"] = 1 - self._quality / max(self._quality.max(), 0.05)
        whole = self._quality * self._picked
        standing = (whole / max(whole.max(), 0.05)) ** 4
        self.features["meets_all"] = whole
        self.features["meets_most"] = standing
        self.features["meets_alone"] = standing / max(standing.sum(), 1) * whole

    def _pick(self, fit: Scores) -> None:
        self._picked = self._picked * (0.5 + 0.5 * fit)

    def _note(self, name: str, value: Scores) -> None:
        self.features[name] = np.maximum(self.features.get(name, 0.0), value)

    def _confine(self) -> None:
        scope: Scores = np.ones(self._index.count, np.float32)
        for phrase in (link.phrase for link in self._description.links if link.is_loose):
            if phrase.noun and phrase.noun.area:
                scope = scope * area_fit(phrase.noun, self._index)
            if phrase.noun not in (nouns.ROW, nouns.COLUMN):
                scope = scope * np.minimum(place_fit(phrase.place, self._index) * 1.3, 1)
        self._confined = bool(scope.min() < 0.9)
        self.features["outside_area"] = 1 - scope
        self.features["has_area"] = float(self._confined)
        self._quality = self._quality * (0.2 + 0.8 * scope)

    def _relate(self, link: Link) -> None:
        phrase, target = link.phrase, self._target
        if link.relation is Relation.NOT:
            self.features["ruled_out"] = anchor_fit(phrase, self._index) ** 2
            return
        if not _has_anchor(link):
            return
        placed = placing(link, target, self._quality, self._index)
        self.placings.append((link, placed))
        if link.is_loose and not _is_wide(link):
            self._note("nearest_to_tail", placed.nearest * placed.holds * (self._in_tail < 0.8))
            self._pick(np.maximum(0.5 + 0.5 * placed.nearest, self._in_tail))
        if link.is_loose and phrase.named:
            self._quality = self._quality * (0.5 + 0.5 * self._by_tail)
            return
        self._note("relation_fails", 1 - placed.holds)
        self._quality = self._quality * (0.3 + 0.7 * placed.holds)
        if link.is_loose:
            return
        self.features["has_relation"] = 1.0
        self.features["anchor_unseen"] = float(not placed.holds.any())
        self._note("is_the_anchor", placed.is_anchor)
        if not target.ordinal:
            self._pick(placed.nearest)
            self._note("not_nearest", 1 - placed.nearest)

    def _pick_line(self, link: Link) -> None:
        axis: Axis = "across" if link.phrase.noun is nouns.ROW else "down"
        line = in_line(link.phrase, axis, self._quality, self._index)
        self._note("wrong_line", 1 - line)
        self._quality = self._quality * (0.2 + 0.8 * line)

    def _place(self) -> None:
        """ "The bottom button" is at the bottom of the screen, or the lowest of several anywhere."""
        target, features = self._target, self.features
        fit = place_fit(target.place, self._index)
        features["has_place"] = 1.0
        features["wrong_place"] = 1 - fit
        if target.ordinal:
            self._quality = self._quality * (0.3 + 0.7 * fit)
            return
        outer = outermost(target.place, self._quality, self._index)
        features["not_outermost"] = 1 - outer
        if any(target.place):
            self._pick(outer * (0.5 + 0.5 * fit))
        else:
            self._pick(np.maximum(nth_in_run(MIDDLE, None, self._quality, self._index)[1], 0.5 * outer))

    def _count(self, ordinal: int) -> None:
        target, features, quality = self._target, self.features, self._quality
        axis = target.noun.axis if target.noun else None
        for link in self._description.links:
            if link.is_loose and link.phrase.noun in (*_ACROSS, *_DOWN):
                axis = "across" if link.phrase.noun in _ACROSS else "down"
        overall = nth_overall(ordinal, quality, self._index)
        in_run, standing = nth_in_run(ordinal, axis, quality, self._index)
        features["has_ordinal"] = 1.0
        features["not_nth"] = 1 - np.maximum(overall, in_run)
        features["nth_overall"] = overall
        features["nth_in_run"] = in_run
        features["nth_in_longest_run"] = standing
        of_few = overall * (0.6 if len(counted(quality)) < 20 or self._confined else 0.3)
        self._pick(of_few + 0.4 * standing)


def _is_area(link: Link) -> bool:
    noun = link.phrase.noun
    return noun is not None and noun.area and noun is not nouns.BAR


def _is_wide(link: Link) -> bool:
    return _is_area(link) and link.phrase.noun not in (nouns.ROW, nouns.COLUMN)


def _has_anchor(link: Link) -> bool:
    """Whether it points at something on the screen. "In the list" and "under the toolbar" do not."""
    phrase, noun = link.phrase, link.phrase.noun
    if phrase.named:
        return True
    if link.is_loose:
        return noun is not None and not _is_area(link) and (not noun.everyday or bool(phrase.ordinal))
    return not _is_area(link) or noun in (nouns.ROW, nouns.COLUMN, nouns.HEADER, nouns.MENU)
