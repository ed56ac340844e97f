"""The English words, each with a vector for its meaning. `python -m resources.words.build_vectors` makes them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pointsay.grounding.offline.words.text import DATA

Vectors = NDArray[np.float32]
_COMMON = 300  # uses in programs' texts, at which a word says half as much as a rare one


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


class English:
    def __init__(self) -> None:
        with np.load(DATA / "english.npz") as stored:
            self._rows = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split())}
            # The last row stands for any unknown word.
            self._vectors, self._uses = (
                np.pad(stored["vectors"], ((0, 1), (0, 0))),
                np.append(stored["uses"], 0),
            )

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
        return np.array([_COMMON / (_COMMON + self.uses(word)) for word in words], np.float32)

    def meaning(self, words: Sequence[str]) -> Vectors:
        """One unit vector for all of them."""
        return unit(self.importance(words) @ self.vectors(words))


@cache
def english() -> English:
    return English()
