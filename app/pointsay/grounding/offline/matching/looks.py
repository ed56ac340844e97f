"""How well each element looks like what a phrase says: its glyph, kind, colour and state."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import Phrase, Term
from pointsay.grounding.offline.parsing.grammar import PARTICLES
from pointsay.grounding.offline.parsing.nouns import Noun
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.grounding.offline.words.english import SHARPNESS, Vectors, english
from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.elements import TOGGLES, Role, State

GUESSED_ROLE = 0.75
_SURE_OF_GLYPH = 0.6  # the cosine that a wording usually has with its icon
_SHADES = ("red orange brown", "orange yellow", "green teal", "teal blue",
           "blue purple", "purple pink", "pink red", "black grey", "grey white")  # fmt: skip


def glyph_fit(wording: str, index: ScreenIndex) -> Scores:
    """The chance that each element's glyph is what the words mean, by look or by function."""
    return _chances(affinity(wording), index)


def glyph_by_term(terms: Sequence[Term], index: ScreenIndex) -> Scores:
    """Terms x elements: how far the glyph accounts for each word. A disk is "save", and never the "as"."""
    found = np.zeros((len(terms), index.count), np.float32)
    for row, term in enumerate(terms):
        if term.weight and not (term.exact and term.word in PARTICLES - {"up", "down"}):
            found[row] = glyph_fit(term.word, index)
    return np.sqrt(found)


def glyph_meaning(meaning: Vectors, index: ScreenIndex) -> tuple[Scores, Scores]:
    """How near each element's glyph lies to a meaning, and the chance that it is the kind of icon meant."""
    alike = english().concepts @ meaning
    chances = np.exp(SHARPNESS * alike)
    return _chances(alike, index), _chances(chances / chances.sum(), index)


@lru_cache(maxsize=512)
def affinity(wording: str) -> Scores:
    """How well some words name each kind of icon, from 0 to 1."""
    alike = english().concepts @ english().meaning(english().corrected(words_of(wording)))
    return np.asarray(np.exp(SHARPNESS * (alike - max(alike.max(), _SURE_OF_GLYPH))))


def _chances(fits: Scores, index: ScreenIndex) -> Scores:
    chances = np.zeros(index.count, np.float32)
    if len(index.pictured):
        chances[index.pictured] = index.icons @ fits
    return chances


def role_fit(noun: Noun | None, index: ScreenIndex) -> Scores:
    if noun is None or not noun.roles:
        return np.ones(index.count, np.float32)
    fit = index.by_role(noun.roles.items())
    # Where such things were made out, one that was taken for something else is less likely to be one.
    guess = GUESSED_ROLE - 0.15 * (fit == 1).any() - 0.1 * (index.tree_share > 0.3)
    fit = np.maximum(fit, guess * (index.has_role(*noun.guesses) & ~index.from_tree))
    if noun in (nouns.ICON, nouns.BUTTON, nouns.TOOL):  # a tool that stays pressed is reported as a toggle
        is_tool = index.from_tree & ~index.worded & (index.iconness > 0.5)
        fit = np.maximum(fit, 0.9 * (is_tool & index.has_role(*TOGGLES, Role.ITEM)))
    return np.asarray(fit)


def colour_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    """People part neighbouring colours in different places, so those count for half."""
    fits = []
    for colour in phrase.colours:
        near = {each for shades in map(str.split, _SHADES) if colour in shades for each in shades}
        fits.append(np.max([index.colours[colour], *(0.5 * index.colours[each] for each in near)], axis=0))
    return np.mean(fits, axis=0) if fits else np.ones(index.count, np.float32)


def state_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    fit = np.ones(index.count, np.float32)
    for state, wanted in phrase.states:
        has = index.has_state(state)
        if state in (State.SELECTED, State.CHECKED):
            has = index.has_state(State.SELECTED) | index.has_state(State.CHECKED)
        fit *= has if wanted else ~has & index.has_role(*TOGGLES)
    return fit
