"""The evidence from what an element's own names and glyph have of the description."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share, worst
from pointsay.grounding.offline.screen.index import Features
from pointsay.grounding.offline.screen.names import Kind
from pointsay.grounding.offline.words.english import english


def name_features(cover: Coverage) -> Features:
    found, names = cover.match, cover.index.names
    features: Features = {"crossing": cover.crossed}
    features["crossing_elsewhere"] = cover.crossed.max() - cover.crossed
    has_head, has_tail = bool(cover.head.any()), bool(cover.tail.any())
    lead = cover.head if has_head else cover.tail
    kind, said = names.kind[found.name], share(found.literal, lead)
    whole = (found.precision > 0.8) & (said > 0.8) & (kind != Kind.VALUE)
    strongest = worst(cover.own, cover.head) / max(cover.head.max(initial=0), 0.1)
    features["unnamed"] = float(not lead.any())
    features["head_literal"] = share(found.literal, cover.head)
    features["head_verbatim"] = share(found.literal > 0.99, cover.head)
    features["verbatim_elsewhere"] = share(
        (found.literal > 0.99).any(axis=1, keepdims=True) & (found.literal < 0.99), lead
    )
    features["head_own"] = share(cover.own, cover.head)
    features["head_explained"] = share(cover.explained, cover.head)
    features["head_none"] = has_head * (1 - np.minimum(1.4 * strongest, 1))
    features["only_tail_explained"] = share(cover.explained, cover.tail) * (not has_head)
    features["tail_own"] = share(cover.own, cover.tail) * has_head
    features["tail_missing"] = (1 - share(cover.explained, cover.tail)) * has_tail
    features["purpose_own"] = share(cover.own, cover.purpose)
    features["purpose_explained"] = share(cover.explained, cover.purpose)
    features["purpose_in_row"] = worst(cover.context.row, cover.purpose) * (cover.index.copies > 1)
    features["precision"] = found.precision * (found.recall > 0)
    features["whole_name"] = whole
    features["in_order"] = found.in_order
    for name in (Kind.VALUE, Kind.REPORTED, Kind.IMPLIED):
        features[f"by_{name.name.lower()}"] = said * (kind == name)
    features["rivalled"] = lead.any() * (found.quality.max() - found.quality)
    features["weakest_word"] = worst(1 - cover.explained, cover.head + cover.tail)
    features["by_row"] = share(cover.context.row * (1 - cover.own), cover.head + cover.tail) * strongest
    # A word that only one thing on the screen has points at that thing.
    holders = np.maximum((found.literal > 0.7).sum(axis=1), 1)
    features["rare_word"] = worst(found.literal, lead / holders)
    # The look of a thing adds little once its name has the words.
    unsaid, bare = 1 - 0.7 * found.recall, cover.glyph * ~cover.index.worded
    features["glyph"] = cover.glyph * unsaid
    features["glyph_faint"] = np.log1p(bare * 100) / np.log(101) * unsaid
    features["glyph_best"] = bare / max(bare.max(), 0.05) * unsaid
    meaning = english().meaning([term.word for term in cover.description.target.named])
    features["head_meaning"] = np.maximum.reduceat(cover.index.name_meanings @ meaning, names.first)
    return features
