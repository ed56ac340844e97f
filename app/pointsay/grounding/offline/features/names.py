"""The evidence from what an element's own names have of the description."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share, worst
from pointsay.grounding.offline.screen.index import Features
from pointsay.grounding.offline.screen.names import Kind


def name_features(cover: Coverage) -> Features:
    found, names = cover.match, cover.index.names
    features: Features = {"crossing": cover.crossed, "borrowed_label": cover.borrowed}
    features["crossing_elsewhere"] = cover.crossed.max() - cover.crossed
    has_head, has_tail = bool(cover.head.any()), bool(cover.tail.any())
    lead = cover.head if has_head else cover.tail
    kind, said = names.kind[found.name], share(found.similar, lead)
    whole = (found.precision > 0.8) & (share(found.literal, lead) > 0.8) & (kind != Kind.VALUE)
    strongest = worst(cover.own, cover.head) / max(cover.head.max(initial=0), 0.1)
    features["unnamed"] = float(not lead.any())
    features["head_literal"] = share(found.literal, cover.head)
    features["head_verbatim"] = share(found.literal > 0.99, cover.head)
    features["verbatim_elsewhere"] = share(
        (found.literal > 0.99).any(axis=1, keepdims=True) & (found.literal < 0.99), lead
    )
    features["head_said"] = share(found.similar, cover.head)
    features["head_own"] = share(cover.own, cover.head)
    features["head_explained"] = share(cover.explained, cover.head)
    features["head_none"] = has_head * (1 - np.minimum(1.4 * strongest, 1))
    features["only_tail_own"] = share(cover.own, cover.tail) * (not has_head)
    features["only_tail_explained"] = share(cover.explained, cover.tail) * (not has_head)
    features["tail_own"] = share(cover.own, cover.tail) * has_head
    features["tail_missing"] = (1 - share(cover.explained, cover.tail)) * has_tail
    features["purpose_own"] = share(cover.own, cover.purpose)
    features["purpose_explained"] = share(cover.explained, cover.purpose)
    features["purpose_words"] = np.minimum(cover.purpose @ cover.own, 2) / 2
    features["purpose_in_row"] = worst(cover.context.row, cover.purpose) * (cover.index.copies > 1)
    features["precision"] = found.precision * (found.recall > 0)
    features["whole_name"] = whole
    features["in_order"] = found.in_order
    features["words_matched"] = np.minimum(cover.weights @ found.literal, 4) / 4
    features["contrary"] = found.contrary
    for name in (Kind.VALUE, Kind.TOOLTIP, Kind.REPORTED, Kind.IMPLIED):
        features[f"by_{name.name.lower()}"] = said * (kind == name)
    features["rivalled"] = lead.any() * (found.quality.max() - found.quality)
    features["weakest_word"] = worst(1 - cover.explained, cover.head + cover.tail)
    owned = share(cover.own, cover.weights)
    features["outworded"] = lead.any() * (owned.max() - owned)
    features["by_row"] = share(cover.context.row * (1 - cover.own), cover.head + cover.tail) * strongest
    if not lead.any():
        return features
    first, last = np.flatnonzero(lead == lead.max())[[0, -1]]
    several = np.count_nonzero(cover.weights) > 1
    features["first_word"] = cover.own[first] * several
    features["last_word"] = cover.own[last] * several
    # A word that only one thing on the screen has points at that thing.
    holders = np.maximum((found.literal > 0.7).sum(axis=1), 1)
    features["rare_word"] = worst(found.literal, lead / holders)
    return features
