"""Each word of a description against each element and its neighbours, with no grammar in between."""

from typing import NamedTuple

import numpy as np

from pointsay.grounding.offline.features.traits import Traits
from pointsay.grounding.offline.matching import looks
from pointsay.grounding.offline.matching.word_match import match
from pointsay.grounding.offline.parsing.description import Term
from pointsay.grounding.offline.parsing.tagging import split
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.grounding.offline.words.english import Vectors, english
from pointsay.grounding.offline.words.text import has_digit

MAX_WORDS = 24
_MENTIONS = 4  # of each word, that count for the elements round them


class WordFeatures(NamedTuple):
    words: Scores  # words x (its vector, how it is written, and how well the screen has it)
    pairs: Scores  # elements x words x the ways in which the two may belong together
    whole: Scores  # elements x the ways in which it may be what the whole description means
    meaning: Vectors


def word_features(description: str, index: ScreenIndex, traits: Traits) -> WordFeatures:
    tokens = [token for token in split(description, index.names.labels) if token.words][:MAX_WORDS]
    words = [token.words[0] for token in tokens] or [""]
    meant = english().corrected(words)
    names, vectors, importance = index.names, english().vectors(meant), english().importance(meant)
    terms = [Term(word) for word in words]
    found = match(terms, names)
    related = np.maximum.reduceat(vectors @ index.word_meanings.T, names.start[names.first], axis=1)
    glyphs = looks.glyph_by_term(terms, index)
    had = np.maximum(found.literal, glyphs)
    in_rows = np.zeros((index.row.max() + 2, len(words)), np.float32)
    np.maximum.at(in_rows, index.row + 1, found.literal.T)
    titles = np.zeros_like(had)
    for members, title in zip(index.members, match(terms, index.holder_names).literal.T, strict=True):
        if title.any():
            titles[:, members] = np.maximum(titles[:, members], title[:, None])
    around = had[:, traits.neighbours] * traits.closeness
    pairs = [found.literal, had, related, glyphs, in_rows[index.row + 1].T * (index.row >= 0), titles]
    written = np.array([(token.quoted, token.capital) for token in tokens] or [(False, False)]).T
    about = [
        *written,
        [has_digit(word) for word in words],
        vectors.any(axis=1),
        np.minimum(importance, 2) / 2,
        np.arange(len(words)) == 0,
        np.arange(len(words)) == len(words) - 1,
        *(each.max(axis=1) for each in pairs[:4]),
    ]
    meaning = english().meaning(meant)
    by_name = np.maximum.reduceat(index.name_meanings @ meaning, names.first)
    by_glyph, glyph_chance = looks.glyph_meaning(meaning, index)
    best = np.maximum(by_name, by_glyph)
    lead, lead_by_name = (np.exp(10 * (each - each.max())) for each in (best, by_name))
    whole = [by_name, by_glyph, np.sqrt(glyph_chance), lead, found.precision, found.in_order]
    whole += [lead_by_name, found.replaced, *(best[traits.neighbours] * traits.closeness)]
    return WordFeatures(
        np.hstack([vectors * 4, np.array(about).T], dtype=np.float32),
        np.array([*pairs, *around.swapaxes(0, 1), *_in_line(had, index)], np.float32).T,
        np.array(whole, np.float32).T,
        meaning,
    )


def _in_line(had: Scores, index: ScreenIndex) -> list[Scores]:
    """Words x elements: how well something has the word that is to the left, right, above, or just close by."""
    i, at = index, np.argsort(-had, axis=1, kind="stable")[:, :_MENTIONS, None]
    strength = np.take_along_axis(had[..., None], at, axis=1) * (at != np.arange(i.count))
    across = np.maximum(np.maximum(i.left - i.right[at], i.left[at] - i.right), 0)
    down = np.maximum(np.maximum(i.top - i.bottom[at], i.top[at] - i.bottom), 0)
    level = (np.abs(i.y - i.y[at]) < 0.8) / (1 + across / 30)
    under = (across < 1) * (i.y > i.y[at] + 0.8) / (1 + down / 12)
    ties = (level * (i.x > i.x[at]), level * (i.x < i.x[at]), under, 1 / (1 + (across + down) / 3))
    return [(strength * tie).max(axis=1) for tie in ties]
