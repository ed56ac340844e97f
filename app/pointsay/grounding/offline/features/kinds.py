"""The evidence from the kind of thing that was asked for: its role, colour, state and size."""

import numpy as np

from pointsay.grounding.offline.matching import looks
from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.screen.index import Features, Scores
from pointsay.perception.elements import Role


def kind_features(cover: Coverage) -> tuple[Features, Scores]:
    """The features, and how well each element qualifies so far."""
    index, target = cover.index, cover.description.target
    features: Features = {}
    role, colour = looks.role_fit(target.noun, index), looks.colour_fit(target, index)
    state = looks.state_fit(target, index)
    vague, named = bool(target.noun and target.noun.everyday), bool(target.named)
    features["wrong_role"] = (1 - role) * index.from_tree * (not vague)
    features["wrong_guessed_role"] = (1 - role) * ~index.from_tree * (not vague)
    features["wrong_vague_role"] = (1 - role) * vague
    features["has_noun"] = float(target.noun is not None and not vague)
    features["wrong_colour"] = 1 - colour
    features["has_colour"] = float(bool(target.colours))
    features["wrong_state"] = 1 - state
    features["has_state"] = float(bool(target.states))
    looking = (0.3 + 0.7 * colour) * (0.5 + 0.5 * state)
    if named:
        fullness = np.maximum(cover.match.precision, np.sqrt(cover.glyph))
        wording = np.maximum(share(cover.own, cover.head) * (0.75 + 0.25 * fullness), np.sqrt(cover.glyph))
        return features, wording * (0.4 + 0.6 * role) * looking
    role = role * np.where(index.leads_row, 1, 0.6) ** (target.noun in (nouns.THING, nouns.ITEM, nouns.ROW))
    guessed_icon = index.has_role(Role.ICON) & ~index.from_tree & ~index.worded
    return features, np.where(guessed_icon, 0.5 + 0.5 * index.iconness, 1) * role * looking
