"""Where elements lie in relation to some anchors. Every array here is anchors x elements."""

from functools import cached_property

import numpy as np

from pointsay.grounding.offline.parsing.grammar import Relation
from pointsay.grounding.offline.screen.index import Mask, Numbers, Scores, ScreenIndex
from pointsay.perception.elements import Role


def _fading(distance: Scores, reach: float) -> Scores:
    return np.asarray(np.exp(-distance / reach))


class Surroundings:
    def __init__(self, anchors: Numbers, index: ScreenIndex) -> None:
        self._index = i = index
        self._anchors = a = anchors[:, None]
        self._dx, self._dy = i.x - i.x[a], i.y - i.y[a]
        self._gap_x = np.maximum(np.maximum(i.left - i.right[a], i.left[a] - i.right), 0)
        self._gap_y = np.maximum(np.maximum(i.top - i.bottom[a], i.top[a] - i.bottom), 0)
        self.is_anchor = a == np.arange(i.count)
        # Windows are found from pixels with less than certainty, so a border weakens a tie and no more.
        together = (i.window == i.window[a]) | (i.window < 0) | (i.window[a] < 0)
        self._reach = np.where(together, np.float32(1), np.float32(0.4)) * ~self.is_anchor
        self._on_card = self._sharing(i.card)
        left, top, right, bottom = i.panel
        beyond = (i.x < left[a]) | (i.x > right[a]) | (i.y < top[a]) | (i.y > bottom[a])
        self._off_card = beyond & ((i.x[a] < left) | (i.x[a] > right) | (i.y[a] < top) | (i.y[a] > bottom))
        self._off_card &= ~self._sharing(i.row)
        self._reach *= np.where(self._off_card, np.float32(0.6), np.float32(1))

    def _sharing(self, groups: Numbers) -> Mask:
        shared: Mask = (groups == groups[self._anchors]) & (groups >= 0)
        return shared

    @cached_property
    def _level(self) -> Mask:
        i = self._index
        slack = np.maximum(np.maximum(i.height, i.height[self._anchors]) / 2, 0.7)
        level: Mask = (np.abs(self._dy) < slack) | self._sharing(i.row)
        return level

    @cached_property
    def row(self) -> Scores:
        """On one line with the anchor, or a part of it."""
        i = self._index
        tied = self._sharing(i.row) | (i.control == self._anchors)
        return np.asarray(
            np.where(tied, 1, self._level * (0.65 + 0.35 * _fading(self._gap_x, 10))) * self._reach
        )

    @cached_property
    def peers(self) -> Mask:
        """Of the anchor's own sort, like two items of one menu, or in another row of its table."""
        i, a = self._index, self._anchors
        alike = (i.roles == i.roles[a]) & ~i.has_role(Role.TEXT)
        listed = (i.row >= 0) & (i.row[a] >= 0) & ~i.has_role(Role.HEADER)[a]
        peers: Mask = (alike | listed) & ~self._sharing(i.row)
        return peers

    @cached_property
    def below(self) -> Scores:
        """Straight under the anchor, and the nearer the better."""
        return np.asarray(
            (self._gap_x == 0) * (0.3 + 0.45 * _fading(self._gap_y, 6)) * (self._dy > 0.5) * self._reach
        )

    @cached_property
    def column(self) -> Scores:
        """In the column that the anchor heads."""
        i, a = self._index, self._anchors
        words = i.worded & (self._reach == 1) & ~i.lettered
        over = words & (self._gap_x == 0) & (self._dy < -0.5) & (self._gap_y < 1.8) & (i.width > 1.5)
        beside = words & self._level
        heads = i.has_role(Role.HEADER)[a] | (
            ~over.any(axis=1, keepdims=True) & beside.any(axis=1, keepdims=True)
        )
        # Numbers keep to the right of a column and its heading to the left, so the two may not overlap.
        end = np.where(beside & (self._dx > 0), i.left, i.right[a] + 10).min(axis=1, keepdims=True)
        spanned = (i.left > i.left[a]) & (i.right < end + 0.3)
        overlap = np.minimum(i.right, i.right[a]) - np.maximum(i.left, i.left[a])
        under = np.maximum(0.9 * ((overlap > 0.25) | self._sharing(i.column)), 0.8 * spanned)
        return np.asarray(heads * under * (self._dy > 0.5) * self._reach)

    @cached_property
    def section(self) -> Scores:
        """In the part that the anchor heads, which runs to the next heading like it."""
        i, a = self._index, self._anchors
        headings = i.has_role(Role.TEXT) & (i.captioned < 0) & (i.control < 0)
        peers = headings & (np.abs(i.height - i.height[a]) < 0.35) & (self._reach == 1)
        below = peers & (np.abs(i.left - i.left[a]) < 0.35) & (self._gap_y > 1.5) & (self._dy > 0)
        beside = peers & self._level & (self._dx > 0) & (self._gap_x > 4)
        bottom = np.where(below, i.top, np.inf).min(axis=1, keepdims=True)
        right = np.where(beside, i.left, np.inf).min(axis=1, keepdims=True)
        within = (self._dy > 0.5) & (i.y < bottom) & (i.x > i.left[a] - 1) & (i.x < right)
        nearness = 0.6 + 0.35 * _fading(np.maximum(self._gap_y - 10, 0) + np.maximum(self._gap_x - 25, 0), 15)
        return np.asarray(within * nearness * headings[a] * self._reach)

    @cached_property
    def near(self) -> Scores:
        """Close to the anchor in any direction, or on the same card."""
        distance = np.hypot(self._gap_x, self._gap_y)
        card = self._on_card * 0.95 * _fading(distance, 60)
        return np.asarray(np.maximum(0.7 * _fading(distance, 4), card) * self._reach)

    def holds(self, relation: Relation) -> Scores:
        """How far each element stands in `relation` to each anchor, from 0 to 1."""
        if relation in (Relation.AFTER, Relation.BEFORE):
            across, down = (
                (Relation.RIGHT, Relation.BELOW)
                if relation is Relation.AFTER
                else (Relation.LEFT, Relation.ABOVE)
            )
            return np.maximum(self.holds(across), self.holds(down))
        if relation in (Relation.LEFT, Relation.RIGHT):
            side = self._dx > 0 if relation is Relation.RIGHT else self._dx < 0
            return np.asarray(
                side * np.maximum(self.row, 0.6 * _fading(self._gap_y, 3) * self._reach * (self._gap_x > 0))
            )
        if relation in (Relation.ABOVE, Relation.BELOW):
            side = ~self._level & (self._dy > 0 if relation is Relation.BELOW else self._dy < 0)
            lined_up = _fading(self._gap_x, 12) * (0.7 + 0.3 * _fading(self._gap_y, 15)) * self._reach
            lined_up = np.maximum(lined_up, 0.9 * self._on_card)
            return np.asarray(
                side * (np.maximum(lined_up, self.section) if relation is Relation.BELOW else lined_up)
            )
        if relation is Relation.NEAR:
            return np.maximum(self.row, self.near)
        ties: Scores = np.max([self.row, self.near, self.column, self.below, self.section], axis=0)
        return ties

    def distance(self, relation: Relation) -> Scores:
        """For finding the nearest. Along the relation's own direction, things count as closer."""
        off_centre = 0.02 * (np.abs(self._dx) + np.abs(self._dy))
        if relation in (Relation.ABOVE, Relation.BELOW):
            return np.asarray(self._gap_y + 0.5 * self._gap_x + off_centre + 20 * self._off_card)
        if relation in (Relation.AFTER, Relation.BEFORE):
            return np.asarray(
                2 * self._gap_y + np.where(self._level, 0.1, 1) * self._gap_x + off_centre + ~self._level
            )
        # A control usually comes after the words that it belongs to.
        along = np.where(self._dx > 0, 0.1 * self._gap_x, 0.2 * self._gap_x + 0.3) + off_centre / 4
        astray = np.where(self._on_card, 0.2 * (self._gap_y + self._gap_x) + 3, 8 + self._gap_y + self._gap_x)
        return np.asarray(np.where(self._level, along, astray + off_centre) + 20 * self._off_card)


def foremost(keys: Scores, quality: Scores, slack: float = 0.0) -> Scores:
    """1 where nothing of like quality has a lower key, falling to 0 where something as good has."""
    order = np.argsort(keys, kind="stable")
    best_so_far = np.concatenate([[0], np.maximum.accumulate(quality[order])])
    ahead = best_so_far[np.searchsorted(keys[order], keys - slack, side="left")]
    return np.asarray(np.clip((1 - ahead / np.maximum(quality, 1e-3)) * 4 - 0.2, 0, 1) * (quality > 0.05))
