"""The fitted model that puts all evidence on one scale. `python -m resources.ranker.fit` makes it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from pointsay.grounding.offline.screen.index import Features, Scores

FORMAT = 1


@dataclass(frozen=True)
class Weights:
    """A weight for each feature, and a small hidden layer for how features qualify each other.

    A score is the log of the odds of an element against "it is not on the screen".
    """

    names: Sequence[str]
    direct: Scores
    hidden: Scores  # units x features
    output: Scores
    calibration: Scores  # a weight for each sign that the best choice is right

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Weights":
        table = np.array(list(content["features"].values()), np.float32)
        output, calibration = (np.array(content[name], np.float32) for name in ("output", "calibration"))
        return cls(list(content["features"]), table[:, 0], table[:, 1:].T, output, calibration)

    def to_json(self) -> dict[str, Any]:
        table = np.column_stack([self.direct, self.hidden.T]).astype(float).round(3).tolist()
        return {
            "features": dict(zip(self.names, table, strict=True)),
            "output": self.output.astype(float).round(3).tolist(),
            "calibration": self.calibration.astype(float).round(3).tolist(),
        }

    def trust(self, signs: Scores) -> float:
        """The chance that the best choice is right, as measured on programs that the scores were not fitted on."""
        return float(1 / (1 + np.exp(-self.calibration @ signs)))

    def scores(self, table: Scores) -> Scores:
        return self.direct @ table + self.output @ np.maximum(self.hidden @ table, 0)


def tabulate(features: Features, names: Sequence[str], count: int) -> Scores:
    """Features x elements."""
    table = np.zeros((len(names), count), np.float32)
    for row, name in enumerate(names):
        if name in features:
            table[row] = features[name]
    return table


@cache
def fitted() -> Weights:
    return Weights.from_json(json.loads(files(__package__).joinpath("weights.json").read_bytes()))
