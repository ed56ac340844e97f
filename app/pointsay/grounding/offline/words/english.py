"""The English words, each with a vector for its meaning. `resources/words` makes them."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pointsay.grounding.offline.words.text import DATA

Vectors = NDArray[np.float32]
FILE = DATA / "english.npz"
SHARPNESS = 14.0  # turns a cosine into the log of a chance


def unit(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))  # several times quicker than `norm`
    scaled: Vectors = vectors / np.maximum(lengths[..., None], 1e-6)
    return scaled


def grams_of(words: Sequence[str]) -> Iterator[str]:
    """Each word, and each two that follow one another: "sign out" is more than its parts."""
    yield from words
    yield from map(" ".join, pairwise(words))


class English:
    """`concepts` has a vector for each kind of icon, near the wordings that ask for it."""

    def __init__(self, file: Path = FILE) -> None:
        with np.load(file) as stored:
            self.rows = {
                gram: row for row, gram in enumerate(stored["grams"].tobytes().decode().splitlines())
            }
            # The last row of each stands for any unknown word.
            self._vectors, self._uses, self._importance = (
                stored[e] for e in ("vectors", "uses", "importance")
            )
            self.concepts: Vectors = stored["concepts"].astype(np.float32)

    def knows(self, word: str) -> bool:
        """Whether it is a real word, and so probably no slip of the finger."""
        return word in self.rows

    def corrected(self, words: Sequence[str]) -> list[str]:
        """With the nearest known word for each that looks like a slip."""
        return [word if word in self.rows or len(word) < 5 else _nearest(word) for word in words]

    def uses(self, word: str) -> int:
        """How many texts of some large programs have it."""
        return int(self._uses[self.rows.get(word, -1)])

    def vectors(self, words: Sequence[str]) -> Vectors:
        """A unit vector for each word, or zeros."""
        return unit(self._vectors[[self.rows.get(word, -1) for word in words]].astype(np.float32))

    def importance(self, words: Sequence[str]) -> Vectors:
        return np.asarray(self._importance[[self.rows.get(word, -1) for word in words]], np.float32)

    def meaning(self, words: Sequence[str]) -> Vectors:
        """One unit vector for all of them."""
        grams = list(grams_of(words))
        return unit(self.importance(grams) @ self.vectors(grams))


@lru_cache(maxsize=256)
def _nearest(word: str) -> str:
    alike = [each for each in english().rows if each[0] == word[0]]
    near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
    return max((each[0] for each in near), key=english().uses, default=word)


@cache
def english() -> English:
    return English()
