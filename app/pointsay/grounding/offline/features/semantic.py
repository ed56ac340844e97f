"""The evidence that needs no shared word: what an element's name means, and what its icon shows."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.screen.index import Features
from pointsay.grounding.offline.words.english import english


def meaning_features(cover: Coverage) -> Features:
    index, description = cover.index, cover.description
    features: Features = {}
    if not cover.weights.any():
        return features
    head = [term.word for term in description.target.named] or description.sentence.split()
    meanings = np.array([english().meaning(words) for words in (description.sentence.split(), head)])
    whole, short = np.maximum.reduceat(meanings @ index.name_meanings.T, index.names.first, axis=1)
    features["meaning"] = np.clip((whole - 0.2) / 0.7, 0, 1)
    features["head_meaning"] = np.clip((short - 0.2) / 0.7, 0, 1)
    features["closest_meaning"] = np.exp((whole - whole.max()) / 0.06) * min(whole.max() / 0.5, 1)
    return features


def glyph_features(cover: Coverage) -> Features:
    index, target = cover.index, cover.description.target
    features: Features = {}
    # The look of a thing adds little once its name has the words.
    unsaid = 1 - 0.7 * cover.match.recall
    bare = cover.glyph * ~index.worded
    features["glyph"] = bare * unsaid
    features["glyph_faint"] = np.log1p(bare * 100) / np.log(101) * unsaid
    features["glyph_best"] = bare / max(bare.max(), 0.05) * unsaid
    features["glyph_with_text"] = cover.glyph * index.worded * unsaid
    features["icon_asked_text"] = (target.noun in (nouns.ICON, nouns.TOOL)) * index.worded
    features["glyph_words"] = share(cover.glyphs, cover.head) * unsaid
    return features
