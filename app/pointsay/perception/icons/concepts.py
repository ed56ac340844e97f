"""The concepts that the icon network tells apart."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pointsay.errors import PointsayError

Weights = NDArray[np.float32]
"""One number for each concept."""

DATA = Path(__file__).with_name("data")
TEXT, JUNK = "text", "junk"
_SURE_ENOUGH = 0.4  # to show a label to a person


class Vocabulary:
    def __init__(self, concepts: dict[str, dict[str, float]]) -> None:
        """Each concept's label, with its phrases and how well they fit it, from 0 to 1."""
        self.labels = tuple(concepts)
        self.phrases = {phrase for phrases in concepts.values() for phrase in phrases}
        self.concepts = list(concepts.values())
        self._numbers = {label: number for number, label in enumerate(self.labels)}

    def chance(self, row: Weights, *labels: str) -> float:
        return float(sum(row[self._numbers[label]] for label in labels))

    def iconness(self, row: Weights) -> float:
        """The chance that it is an icon at all, rather than text or a scrap of something."""
        return 1 - self.chance(row, TEXT, JUNK)

    def label(self, row: Weights) -> str:
        """What it looks like, such as "gear", or nothing when that is unsure."""
        best = int(row.argmax())
        return self.labels[best] if row[best] >= _SURE_ENOUGH and self.concepts[best] else ""


@cache
def vocabulary() -> Vocabulary:
    try:
        return Vocabulary(json.loads((DATA / "concepts.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise PointsayError(
            f"The icon vocabulary could not be read ({error}). Install Pointsay again."
        ) from error
