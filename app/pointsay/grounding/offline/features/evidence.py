"""The evidence for each element being the one described: named features, each from 0 to about 1."""

from functools import cached_property

import numpy as np

from pointsay.grounding.offline.features.gaps import gap_features, near_misses
from pointsay.grounding.offline.features.kinds import kind_features
from pointsay.grounding.offline.features.names import name_features
from pointsay.grounding.offline.features.spatial import SpatialFeatures
from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share
from pointsay.grounding.offline.parsing.description import Description
from pointsay.grounding.offline.screen.index import Features, Mask, Scores, ScreenIndex

_LOOKS = ("wrong_role", "wrong_guessed_role", "wrong_colour", "wrong_state")


class Evidence(Coverage):
    """For one way of taking a description. A demand that was not made leaves its features at 0."""

    def __init__(self, description: Description, index: ScreenIndex) -> None:
        super().__init__(description, index)
        self.lacks_exact = near_misses(self)
        kind, quality = kind_features(self)
        in_tail, by_tail = share(self.own, self.tail), share(self.explained, self.tail)
        self.spatial = SpatialFeatures(description, index, quality, in_tail, by_tail)
        self.features: Features = {
            "exact_missing": self.lacks_exact,
            f"{description.interpretation.value}_interpretation": 1.0,
            "goal": float(description.goal),
            "errand": float(bool(description.verb)),
            "wordy": float(description.wordy),
            "cues": description.cues / 4,
            **name_features(self),
            **gap_features(self),
            **kind,
            **self.spatial.features,
        }

    @property
    def fits_alone(self) -> Mask:
        """The only element of which all that was said is true, where no name was: "the third icon"."""
        fits = np.zeros(self.index.count, bool)
        if not self.description.target.named:
            fits |= self.features["meets_all"] > 0.97
        return fits if fits.sum() == 1 else np.zeros_like(fits)

    @cached_property
    def fulfilment(self) -> Scores:
        """Demands x elements: how far each thing that was said is true of each. Equal rivals agree in all."""
        features = [*self.spatial.features.values(), *(self.features[name] for name in _LOOKS)]
        rows = [feature for feature in features if isinstance(feature, np.ndarray)]
        return np.vstack([self.explained * self.weights[:, None], *rows])
