"""The evidence from the kind of thing that was asked for: its role, colour, state and size."""

import numpy as np

from pointsay.grounding.offline.matching import looks
from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.screen.index import Features, Scores
from pointsay.perception.elements import Role

_LISTED = (nouns.THING, nouns.ITEM, nouns.ROW)


def kind_features(cover: Coverage) -> tuple[Features, Scores]:
    """The features, and how well each element qualifies so far."""
    index, target = cover.index, cover.description.target
    features: Features = {}
    role, colour = looks.role_fit(target.noun, index), looks.colour_fit(target, index)
    state, size = looks.state_fit(target, index), looks.size_fit(target, index)
    if rows := [row for row, term in enumerate(target.terms) if term.is_noun]:
        written = cover.match.literal[rows].min(axis=0)
        features["noun_written"] = written * (cover.match.recall > 0.3)
        role = np.maximum(role, 0.9 * written * (cover.match.precision > 0.6) * bool(target.named))
    vague, named = bool(target.noun and target.noun.everyday), bool(target.named)
    features["wrong_role"] = (1 - role) * index.from_tree * (not vague)
    features["wrong_guessed_role"] = (1 - role) * ~index.from_tree * (not vague)
    features["wrong_vague_role"] = (1 - role) * vague
    features["has_noun"] = float(target.noun is not None and not vague)
    features["wrong_colour"] = 1 - colour
    features["has_colour"] = float(bool(target.colours))
    features["wrong_state"] = 1 - state
    features["has_state"] = float(bool(target.states))
    features["wrong_size"] = (1 - size) * (target.size > 0)
    features["has_size"] = float(target.size > 0)
    looking = (0.3 + 0.7 * colour) * (0.5 + 0.5 * state)
    if named:
        fullness = np.maximum(cover.match.precision, np.sqrt(cover.glyph))
        wording = np.maximum(share(cover.own, cover.head) * (0.75 + 0.25 * fullness), np.sqrt(cover.glyph))
        return features, wording * (0.4 + 0.6 * role) * looking
    if target.noun in _LISTED:
        listed = _listedness(cover)
        features["not_listed"] = 1 - listed
        role = role * listed
    guessed_icon = index.has_role(Role.ICON) & ~index.from_tree & ~index.worded
    return features, np.where(guessed_icon, 0.5 + 0.5 * index.iconness, 1) * role * looking


def _listedness(cover: Coverage) -> Scores:
    """How well each element stands for an entry of a list: a row is counted once, by its first words."""
    index, target = cover.index, cover.description.target
    listed = np.where(index.worded, 1.0, 0.5) * np.where(index.leads_row, 1.0, 0.6)
    listed *= np.where(index.inside(Role.MENU_BAR, Role.TOOLBAR, Role.TITLE_BAR, Role.STATUS_BAR), 0.7, 1)
    where = {link.phrase.noun for link in cover.description.links}
    if nouns.SIDEBAR not in where and (target.noun is not nouns.ITEM or nouns.LIST in where):
        listed *= np.where(index.inside(Role.SIDEBAR), 0.7, 1.0)
    return listed
