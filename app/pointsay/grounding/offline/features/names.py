"""The evidence from what an element's own names have of the description."""

import numpy as np

from pointsay.grounding.offline.matching.coverage import Coverage
from pointsay.grounding.offline.matching.word_match import share, worst
from pointsay.grounding.offline.screen.index import Features
from pointsay.grounding.offline.screen.names import Kind
from pointsay.perception.elements import INPUTS, TOGGLES, Role

# What a description's first verb is usually done to.
_SUITED: dict[str, tuple[Role, ...]] = {
    verb: roles
    for verbs, roles in {
        "sort order": (Role.HEADER, Role.DROPDOWN),
        "enter type input write search find look fill edit": INPUTS,
        "set change choose pick adjust filter": (*INPUTS, Role.SLIDER, Role.RADIO),
        "turn enable disable toggle check uncheck allow agree activate": TOGGLES,
        "view see show open go switch visit browse read": (Role.TAB, Role.LINK, Role.ITEM),
    }.items()
    for verb in verbs.split()
}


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
    features["verb_suits"] = cover.index.has_role(*_SUITED.get(cover.description.verb, ())) * np.minimum(
        1.4 * strongest, 1
    )
    features["only_tail_own"] = share(cover.own, cover.tail) * (not has_head)
    features["only_tail_explained"] = share(cover.explained, cover.tail) * (not has_head)
    features["tail_own"] = share(cover.own, cover.tail) * has_head
    features["tail_missing"] = (1 - share(cover.explained, cover.tail)) * has_tail
    features["purpose_own"] = share(cover.own, cover.purpose)
    features["purpose_explained"] = share(cover.explained, cover.purpose)
    features["purpose_words"] = np.minimum(cover.purpose @ cover.own, 2) / 2
    features["only_purpose_words"] = np.minimum(cover.purpose @ cover.own, 1) * (not lead.any())
    features["purpose_in_row"] = worst(cover.context.row, cover.purpose) * (cover.index.copies > 1)
    features["precision"] = found.precision * (found.recall > 0)
    features["recall_precision"] = found.recall * found.precision
    features["whole_name"] = whole
    features["whole_description"] = whole * (found.recall > 0.8)
    features["name_in_description"] = (found.precision > 0.75) * (found.recall > 0.2) * ~whole
    features["in_order"] = found.in_order
    features["words_matched"] = np.minimum(cover.weights @ found.literal, 4) / 4
    features["contrary"] = found.contrary
    for name in (Kind.VALUE, Kind.TOOLTIP, Kind.REPORTED, Kind.IMPLIED):
        features[f"by_{name.name.lower()}"] = said * (kind == name)
    length = np.clip(np.log2(names.weight[found.name] / 3) / 3, 0, 1)
    features["long_name"] = length * (1 - found.precision)
    features["rivalled"] = lead.any() * (found.quality.max() - found.quality)
    features["weakest_word"] = worst(1 - cover.explained, cover.head + cover.tail)
    owned = share(cover.own, cover.weights)
    features["outworded"] = lead.any() * (owned.max() - owned)
    features["by_row"] = share(cover.context.row * (1 - cover.own), cover.head + cover.tail) * strongest
    features["copy_by_row"] = features["by_row"] * (cover.index.copies > 1)
    features["lends_label"] = cover.borrowed.max() * found.quality * ~cover.index.has_role(*INPUTS, *TOGGLES)
    if not lead.any():
        return features
    first, last = np.flatnonzero(lead == lead.max())[[0, -1]]
    commands = cover.index.has_role(Role.BUTTON, Role.ICON, Role.MENU_ITEM, Role.LINK)
    several = np.count_nonzero(cover.weights) > 1
    features["first_word"] = cover.own[first] * several
    features["last_word"] = cover.own[last] * several
    features["command_first"] = cover.own[np.flatnonzero(lead)[0]] * commands * several
    # A word that only one thing on the screen has points at that thing.
    holders = np.maximum((found.literal > 0.7).sum(axis=1), 1)
    features["rare_word"] = worst(found.literal, lead / holders)
    return features
