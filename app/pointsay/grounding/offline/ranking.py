"""From a description and the elements of a screen to a result. Nothing else goes into it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pointsay.grounding.offline.candidates import candidate, is_translated
from pointsay.grounding.offline.choices import Choice, choices_of, equals_of
from pointsay.grounding.offline.features.query import Query
from pointsay.grounding.offline.network import Network, trained
from pointsay.grounding.offline.screen.cell_addresses import cell_at_address
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.grounding.offline.words.text import unread_script
from pointsay.grounding.result import Result, Status

MAX_CANDIDATES = 9
FOUND = 0.65  # the least chance of being right at which a point is given
PRESENT = 0.65  # the least chance of its being among the first few at which those are offered
_NEAR_MISS = 3.0  # taken from the score of what is known to be some other thing, so that it hides nothing
_SOLE_FIT = 1.5  # added for the one thing that fits a nameless description: habits of place yield to it


def rank(description: str, index: ScreenIndex) -> Result:
    result = judge(Query(description, index), trained()) if index.count else Result("not_found")
    if result.status != "found" and not index.from_tree.any() and (script := unread_script(description)):
        note = (
            f"{script} text cannot be read from pixels, and this program does not report its controls. "
            "Describe it by its look or its place, or connect a vision model."
        )
        return replace(result, status="not_found", note=note, details={"unread_script": script})
    return result


def weigh(query: Query, network: Network) -> tuple[list[Choice], Scores]:
    """The likeliest things, and the signs of whether the first of them is right."""
    inputs = query.inputs(network.names)
    scores = network.scores(inputs)
    scores -= _NEAR_MISS * np.array([each.lacks_exact for each in query.ways])
    scores += _SOLE_FIT * np.array([each.fits_alone for each in query.ways])
    choices, absent = choices_of(query.ways, scores)
    best, second = choices[0], choices[1].chance if len(choices) > 1 else 0.0
    leads = np.log((best.chance + 1e-3) / (np.array([1 - best.chance, second, absent]) + 3e-3))
    features = inputs.rows[query.ways.index(best.evidence), best.number]
    return choices, np.concatenate([[1], leads, features])


def judge(query: Query, network: Network) -> Result:
    if cell := cell_at_address(query.ways[0].description, query.index):
        return Result("found", (cell,))
    choices, signs = weigh(query, network)
    best, trust = choices[0], network.trust(signs)
    status = _status(choices, trust)
    if status == "found":  # the others share what is left
        scale = min((1 - trust) / max(1 - best.chance, 1e-6), 1)
        chances = [trust, *(each.chance * scale for each in choices[1:])]
    else:
        chances = [each.chance * min(FOUND / max(best.chance, 1e-6), 1) for each in choices]
    shown = zip(choices[:MAX_CANDIDATES], chances, strict=False)
    candidates = tuple(candidate(each.number, each.evidence, chance) for each, chance in shown)
    details = {
        "english": best.evidence.description.english,
        "translated": is_translated(best.number, best.evidence),
    }
    return Result(status, candidates, details={name: value for name, value in details.items() if value})


def _status(choices: Sequence[Choice], trust: float) -> Status:
    best, *others = choices
    if best.evidence.lacks_exact[best.number] or best.evidence.description.is_blank:
        return "not_found"
    equals = equals_of(best, others)
    if equals and best.chance + sum(each.chance for each in equals) >= PRESENT:
        return "ambiguous"
    if trust >= FOUND and not equals:
        return "found"
    several = sum(each.chance for each in others[:4]) > 0.15
    return "ambiguous" if several and sum(each.chance for each in choices[:5]) >= PRESENT else "not_found"
