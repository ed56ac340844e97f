"""Cases turned into what the fit needs: the features of the likely elements, and which of them are right."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pointsay.evaluation.case_set import Case, load_cases
from pointsay.grounding.offline.candidates import aim
from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.ranking import eligible
from pointsay.grounding.offline.screen.cell_addresses import cell_at_address
from pointsay.grounding.offline.weights import fitted, tabulate
from resources.ranker.priors import PRIORS

RESOURCES = Path(__file__).parents[1]
NAMES = list(PRIORS)
PRIOR = np.array(list(PRIORS.values()), np.float32)
# The rows of an example: the likeliest, and a sample that stands for the rest.
LIKELY, SAMPLED = 26, 14


def training_sets() -> dict[str, list[Case]]:
    """Everything that may be fitted on. The held-out set is not among them."""
    sets = {name: load_cases(RESOURCES / name / "cases.jsonl")[0] for name in ("corpus", "devset")}
    return {**sets, "wordings": load_cases(RESOURCES / "ranker/wordings.jsonl", RESOURCES)[0]}


@dataclass(frozen=True)
class Example:
    table: np.ndarray  # rows x features, padded with zeros
    offset: np.ndarray  # the log of the number of elements that each row stands for
    answers: np.ndarray  # answers x rows: the rows of each thing that is right; none for an absent target


def example(case: Case, readings: list[Evidence]) -> Example | None:
    """A target that was not seen counts as absent. None for a cell's address, which needs no weights."""
    index = readings[0].index
    rows = [(each, number) for each in readings for number in np.flatnonzero(eligible(each))]
    if not rows or cell_at_address(readings[0].description, index):
        return None
    table = np.concatenate([tabulate(e.features, NAMES, index.count).T[eligible(e)] for e in readings])
    things = [case] if case.boxes else [replace(case, boxes=(box,)) for box in case.rivals]
    answers = np.array([[_hits(thing, *row) for row in rows] for thing in things], bool).reshape(
        -1, len(rows)
    )
    answers = answers[answers.any(axis=1)]
    # The last fit has a say in which rows are likely, as they are the ones that it has to learn from.
    last = fitted()
    by_last = [last.scores(tabulate(e.features, last.names, index.count))[eligible(e)] for e in readings]
    score = table @ PRIOR + 2 * np.concatenate(by_last)
    for answer in answers:
        score[np.where(answer, score, -np.inf).argmax()] += 1000
    order = np.argsort(-score)
    rest = order[LIKELY:]
    sample = np.random.default_rng(len(case.instruction)).permutation(rest)[:SAMPLED]
    kept = np.concatenate([order[:LIKELY], sample])
    offset = np.where(np.arange(len(kept)) < LIKELY, 0, np.log(max(len(rest) / SAMPLED, 1)))
    padding = (0, LIKELY + SAMPLED - len(kept))
    return Example(
        np.pad(table[kept], (padding, (0, 0))),
        np.pad(offset, padding, constant_values=-np.inf),
        np.pad(answers[:, kept], ((0, 0), padding)),
    )


def _hits(case: Case, evidence: Evidence, number: int) -> bool:
    box = evidence.index.elements[number].box
    touches = any(
        box.left <= r and box.right >= x and box.top <= b and box.bottom >= y for x, y, r, b in case.boxes
    )
    return touches and case.is_hit_by(aim(number, evidence)[1])
