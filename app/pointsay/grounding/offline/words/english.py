"""The English words, each with a vector for its meaning. `resources/words` makes them, and then tunes them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pointsay.grounding.offline.words.text import DATA

Vectors = NDArray[np.float32]
TUNED = DATA / "tuned.npz"
SHARPNESS = 14.0  # turns a cosine into the log of a chance
_COMMON = 300  # uses in programs' texts, at which a word says half as much as a rare one


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


class English:
    """`concepts` has a vector for each kind of icon, near the wordings that ask for it."""

    def __init__(self, *, tuned: bool = True) -> None:
        with np.load(DATA / "english.npz") as stored:
            self._rows = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split())}
            # The last row stands for any unknown word.
            self._vectors = np.pad(stored["vectors"], ((0, 1), (0, 0)))
            self._uses = np.append(stored["uses"], 0)
        self._importance = (_COMMON / (_COMMON + self._uses)).astype(np.float32)
        if tuned:
            with np.load(TUNED) as stored:
                rows = [self._rows[word] for word in stored["words"].tobytes().decode().split()]
                self._vectors[rows], self._importance[rows] = stored["vectors"], stored["importance"]
                self.concepts: Vectors = stored["concepts"].astype(np.float32)

    def knows(self, word: str) -> bool:
        """Whether it is a real word, and so probably no slip of the finger."""
        return word in self._rows

    def uses(self, word: str) -> int:
        """How many texts of some large programs have it."""
        return int(self._uses[self._rows.get(word, -1)])

    def vectors(self, words: Sequence[str]) -> Vectors:
        """A unit vector for each word, or zeros."""
        return unit(self._vectors[[self._rows.get(word, -1) for word in words]].astype(np.float32))

    def importance(self, words: Sequence[str]) -> Vectors:
        return np.asarray(self._importance[[self._rows.get(word, -1) for word in words]])

    def meaning(self, words: Sequence[str]) -> Vectors:
        """One unit vector for all of them."""
        return unit(self.importance(words) @ self.vectors(words))


@cache
def english() -> English:
    return English()
