"""How well each element looks like what a phrase says: its glyph, kind, colour, size and state."""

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
from pointsay.grounding.offline.words.thesaurus import thesaurus
from pointsay.perception.elements import TOGGLES, Role, State
from pointsay.perception.icons import vocabulary

GUESSED_ROLE = 0.75
_SURE_OF_GLYPH = 0.6  # the cosine that a wording usually has with its icon
_NEIGHBOURS = {
    "red": ("orange", "pink", "brown"),
    "orange": ("red", "yellow", "brown"),
    "yellow": ("orange",),
    "green": ("teal",),
    "teal": ("green", "blue"),
    "blue": ("teal", "purple"),
    "purple": ("blue", "pink"),
    "pink": ("purple", "red"),
    "brown": ("orange", "red"),
    "black": ("grey",),
    "grey": ("black", "white"),
    "white": ("grey",),
}


def glyph_fit(wording: str, index: ScreenIndex) -> Scores:
    """The chance that each element's glyph is what the words mean, by look or by function."""
    if not wording or not len(index.pictured):
        return np.zeros(index.count, np.float32)
    return _chances(_affinity(wording, by_meaning=True), index)


def glyph_by_term(terms: Sequence[Term], index: ScreenIndex) -> Scores:
    """Terms x elements: how far the glyph accounts for each word."""
    found = np.zeros((len(terms), index.count), np.float32)
    if not len(index.pictured):
        return found
    for row, term in enumerate(terms):
        if term.weight and not (term.exact and term.word in PARTICLES - {"up", "down"}):
            found[row] = _chances(np.minimum(_affinity(term.word) * 2.5, 1), index)
    for sense in thesaurus().in_description([term.word for term in terms]):
        affinity = _affinity(thesaurus().labels[sense.meaning][0])
        if any(terms[row].exact for row in sense.positions):  # a door is "log out", but a disk not "save as"
            affinity = affinity * (affinity > 0.65) * (len(sense.positions) > 1)
        meant = _chances(affinity, index)
        for row in sense.positions:
            found[row] = np.maximum(found[row], meant * sense.strength**2)
    return np.sqrt(found)


def whole_glyph(wording: str, index: ScreenIndex) -> Scores:
    """How far the glyph accounts for all of several words at once: "magnifier with a plus"."""
    if " " not in wording or not len(index.pictured):
        return np.zeros(index.count, np.float32)
    affinity = _affinity(wording)
    return np.sqrt(_chances(affinity * (affinity > 0.75), index)) * ~index.worded


def glyph_meaning(meaning: Vectors, index: ScreenIndex) -> tuple[Scores, Scores]:
    """How near each element's glyph lies to a meaning, and the chance that it is the kind of icon meant."""
    alike = english().concepts @ meaning
    chances = np.exp(SHARPNESS * alike)
    return _chances(alike, index), _chances(chances / chances.sum(), index)


@lru_cache(maxsize=512)
def _affinity(wording: str, *, by_meaning: bool = False) -> Scores:
    literal = vocabulary().affinity(wording)
    if not by_meaning:
        return literal
    alike = english().concepts @ english().meaning(words_of(wording))
    learnt = np.exp(SHARPNESS / 2 * (alike - max(alike.max(), _SURE_OF_GLYPH)))
    # Opposites are alike in meaning, so this yields to words that were recognised.
    return np.asarray(np.maximum(literal, learnt * (0.9 - 0.6 * literal.max())))


def _chances(affinity: Scores, index: ScreenIndex) -> Scores:
    chances = np.zeros(index.count, np.float32)
    if len(index.pictured):
        chances[index.pictured] = index.icons @ affinity
    return chances


def role_fit(noun: Noun | None, index: ScreenIndex) -> Scores:
    if noun is None or not noun.roles:
        return np.ones(index.count, np.float32)
    fit = index.by_role(noun.roles.items())
    # Where such things were made out, one that was taken for something else is less likely to be one.
    guess = GUESSED_ROLE - 0.15 * (fit == 1).any() - 0.1 * (index.tree_share > 0.3)
    fit = np.maximum(fit, guess * (index.has_role(*noun.guesses) & ~index.from_tree))
    if noun in (nouns.ICON, nouns.BUTTON, nouns.TOOL):  # a tool that stays pressed is reported as a toggle
        fit = np.maximum(
            fit,
            0.9
            * (
                index.from_tree & ~index.worded & (index.iconness > 0.5) & index.has_role(*TOGGLES, Role.ITEM)
            ),
        )
    if noun is nouns.ICON:
        fit = np.where(index.worded & (index.iconness < 0.5), np.minimum(fit, 0.5), fit)
    if noun is nouns.VALUE:
        fit = fit * np.where(index.numeric, 1, 0.6)
    if noun is nouns.MENU:
        fit = np.where(index.inside(Role.MENU), fit * 0.8, fit)
    if noun is nouns.TAB:  # "close tab" is the cross on one
        fit = np.maximum(fit, 0.6 * index.inside(Role.TAB))
    return np.asarray(fit)


def colour_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    fits = [
        np.max([index.colours[colour], *(0.5 * index.colours[near] for near in _NEIGHBOURS[colour])], axis=0)
        for colour in phrase.colours
    ]
    return np.mean(fits, axis=0) if fits else np.ones(index.count, np.float32)


def state_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    fit = np.ones(index.count, np.float32)
    for state, wanted in phrase.states:
        has = index.has_state(state)
        if state in (State.SELECTED, State.CHECKED):
            has = index.has_state(State.SELECTED) | index.has_state(State.CHECKED)
        fit *= has if wanted else ~has & index.has_role(*TOGGLES)
    return fit


def size_fit(phrase: Phrase, index: ScreenIndex) -> Scores:
    if not phrase.size:
        return np.ones(index.count, np.float32)
    bigness = np.clip(np.log2(np.maximum(index.width * index.height, 1)) / 8, 0, 1)
    return np.asarray(bigness if phrase.size > 0 else 1 - bigness)
