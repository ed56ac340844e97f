"""The network that puts all evidence on one scale. `python -m resources.ranker.fit` trains it."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pointsay.grounding.offline.screen.index import Features, Scores
from pointsay.perception.runtime import open_session

FILE = Path(__file__).with_name("ranker.onnx")
RULED_OUT = -1e4


class Inputs(NamedTuple):
    """A row is one element in one way of taking the description."""

    words: Scores  # words x features
    pairs: Scores  # elements x words x features
    elements: Scores  # elements x features
    rows: Scores  # ways x elements x features
    offsets: Scores  # ways x elements: 0, or `RULED_OUT`


class Network:
    def __init__(self, model: Path | bytes) -> None:
        self._session = open_session(model, threads=1)
        about = self._session.get_modelmeta().custom_metadata_map
        self.names: list[str] = json.loads(about["features"])
        self._widths = {each.name: each.shape[-1] for each in self._session.get_inputs()[:3]}
        self.calibration: Scores = np.array(json.loads(about["calibration"]), np.float32)

    def scores(self, inputs: Inputs) -> Scores:
        """Ways x elements: the log of the odds of each against "it is not on the screen".

        Features that were added at the end since it was trained are left out, so that it can help to train the next.
        """
        known = {name: getattr(inputs, name)[..., :width] for name, width in self._widths.items()}
        return np.asarray(self._session.run(None, inputs._asdict() | known)[0])

    def trust(self, signs: Scores) -> float:
        """The chance that the best choice is right, as measured on screens that the scores were not fitted on."""
        return float(1 / (1 + np.exp(-self.calibration @ signs)))


def tabulate(features: Features, names: Sequence[str], count: int) -> Scores:
    """Features x elements."""
    table = np.zeros((len(names), count), np.float32)
    for row, name in enumerate(names):
        if name in features:
            table[row] = features[name]
    return table


@cache
def trained() -> Network:
    return Network(FILE)
