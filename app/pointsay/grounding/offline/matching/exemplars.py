"""What glyphs and labels like each element's were called on other screens: a nearest-neighbour model.

It knows icons that the icon model has no name for, and wishes that share no word with their label.
`resources/ranker/exemplars.py` gathers it.
"""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pointsay.grounding.offline.screen.index import Numbers, Scores, ScreenIndex
from pointsay.grounding.offline.words.english import Vectors, unit
from pointsay.grounding.offline.words.text import DATA

FILE = DATA / "exemplars.npz"
_SHARPNESS = 9.0  # turns a cosine into the log of a weight
_ALIKE = 0.5  # the least cosine that counts
_CHUNK = 256  # glyphs or labels compared with all known ones at once


class Neighbours(NamedTuple):
    """Pairs of something on the screen and a known thing that is like it."""

    shown: Numbers
    known: Numbers
    weights: Scores
    familiarity: Scores  # of each thing on the screen: how many descriptions there are of its like


@dataclass(frozen=True)
class Exemplars:
    """Descriptions, and the glyph and label of what each described. Each array of vectors has unit rows."""

    said: Vectors
    glyph_of: Numbers  # for each description, a row of `glyphs` or -1
    label_of: Numbers
    glyphs: Vectors
    labels: Vectors
    mean: Scores  # with `axes`, turns the logs of the icon model's chances into a short vector
    axes: Scores

    @classmethod
    def load(cls, file: Path) -> "Exemplars":
        with np.load(file) as stored:
            arrays = {field.name: stored[field.name] for field in fields(cls)}
        for name in ("said", "glyphs", "labels"):
            arrays[name] = unit(arrays[name].astype(np.float32))
        return cls(**arrays)


class Recall:
    """The exemplars that bear on one screen."""

    def __init__(self, index: ScreenIndex, exemplars: Exemplars) -> None:
        self._first_names, self._exemplars = index.names.first, exemplars
        looks = glyph_vectors(index, exemplars.mean, exemplars.axes)
        self._glyphs = _neighbours(looks, exemplars.glyphs, exemplars.glyph_of)
        self._labels = _neighbours(index.name_meanings, exemplars.labels, exemplars.label_of)

    def features(self, meaning: Vectors) -> list[Scores]:
        """For glyphs and for labels: how often each element's like was called this, and how well known it is."""
        known = self._exemplars
        alike = np.exp(_SHARPNESS * (known.said @ meaning - 1))
        by_name = _support(self._labels, known.label_of, alike)
        by_label = [np.maximum.reduceat(each, self._first_names) for each in by_name]
        return [*_support(self._glyphs, known.glyph_of, alike), *by_label]


def centred_logs(icons: Scores) -> Scores:
    """The icon model's chances, as the values before its softmax."""
    logs = np.log(icons + 1e-12)
    return np.asarray(logs - logs.mean(axis=1, keepdims=True))


def glyph_vectors(index: ScreenIndex, mean: Scores, axes: Scores) -> Vectors:
    """For each element; zeros where it has no glyph."""
    vectors = np.zeros((index.count, axes.shape[1]), np.float32)
    if len(index.pictured):
        vectors[index.pictured] = unit(np.matmul(centred_logs(index.icons) - mean, axes, dtype=np.float32))
    return vectors


def _neighbours(vectors: Vectors, known: Vectors, known_of: Numbers) -> Neighbours:
    rows = np.flatnonzero(vectors.any(axis=1))
    pairs = []
    for chunk in np.array_split(rows, len(rows) // _CHUNK + 1):
        cosines = vectors[chunk] @ known.T
        shown, like = np.nonzero(cosines > _ALIKE)
        pairs.append((chunk[shown], like, np.exp(_SHARPNESS * (cosines[shown, like] - 1))))
    shown, like, weights = map(np.concatenate, zip(*pairs, strict=True))
    uses = np.bincount(known_of + 1, minlength=len(known) + 1)[1:]
    familiarity = np.bincount(shown, weights * uses[like], len(vectors)).astype(np.float32)
    return Neighbours(shown, like, weights, familiarity)


def _support(near: Neighbours, known_of: Numbers, alike: Scores) -> list[Scores]:
    by_known = np.bincount(known_of + 1, alike, near.known.max(initial=0) + 2)[1:]
    total = np.bincount(near.shown, near.weights * by_known[near.known], len(near.familiarity))
    return [np.log1p(total / (near.familiarity + 0.1) / 0.003) / 3, np.log1p(near.familiarity) / 4]


@cache
def exemplars() -> Exemplars:
    return Exemplars.load(FILE)
