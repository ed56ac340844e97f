"""Finding a described thing on the screen with no vision model, key or network.

Other packages use the names here, and none of the modules behind them.
"""

from pointsay.grounding.offline.locator import OfflineLocator
from pointsay.grounding.offline.parsing.description import Description
from pointsay.grounding.offline.parsing.parser import parse_description
from pointsay.grounding.offline.translation.labels import english_names
from pointsay.grounding.offline.words.text import captions_in, stem, words_of

__all__ = [
    "Description",
    "OfflineLocator",
    "captions_in",
    "english_names",
    "parse_description",
    "stem",
    "words_of",
]
