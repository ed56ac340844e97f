"""Cases turned into what training needs: the network's inputs for the likely rows, and which of those are right."""

import pickle
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from pointsay.evaluation.case_set import Case
from pointsay.grounding.offline.candidates import aim
from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.features.query import Query, prepare
from pointsay.grounding.offline.network import RULED_OUT, Inputs, trained
from pointsay.grounding.offline.screen.cell_addresses import cell_at_address
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.perception.elements import Reading
from pointsay.storage import write_atomic
from resources.ranker.exemplars import Gathered
from resources.ranker.readings import by_picture, readings_of

# The rows of an example: the likeliest, and a sample that stands for the rest.
LIKELY, SAMPLED = 20, 12
ROWS = LIKELY + SAMPLED


@dataclass(frozen=True)
class Example:
    application: str
    names: tuple[str, ...]  # of the rows' features
    inputs: (
        Inputs  # with one way, and an element for each row. An offset is the log of how many it stands for
    )
    answers: np.ndarray  # the rows that are right; none for an absent target
    is_ambiguous: bool  # then each answer is as good as the next


def queries_of(cases: list[Case], reading: Reading, gathered: Gathered) -> list[tuple[Case, Query]]:
    """Of one screen, with no exemplars of its own program."""
    index = ScreenIndex(reading)
    if not index.count:
        return []
    prepare(index, gathered.without(cases[0].application))
    return [(case, Query(case.instruction, index)) for case in cases]


def examples_of(cases: Iterable[Case], gathered: Gathered, kept: Path) -> list[Example]:
    """They are kept in a folder. Empty `kept/examples` whenever the features or the cases change."""
    (kept / "examples").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        files = pool.map(
            partial(_made, gathered=gathered, kept=kept), by_picture(cases).values(), chunksize=12
        )
        return [each for file in files for each in pickle.loads(file.read_bytes())]


def _made(cases: list[Case], gathered: Gathered, kept: Path) -> Path:
    """The file with the examples of one picture."""
    file = kept / "examples" / f"{cases[0].picture.stem}.{len(cases)}.pickle"
    if not file.exists():
        readings = readings_of(cases[0].picture, kept)
        made = [example(*pair) for each in readings for pair in queries_of(cases, each, gathered)]
        write_atomic(file, pickle.dumps([each for each in made if each]))
    return file


def example(case: Case, query: Query) -> Example | None:
    """A target that was not seen counts as absent. None for a cell's address, which needs no network."""
    if cell_at_address(query.ways[0].description, query.index):
        return None
    names = tuple(sorted({name for way in query.ways for name in way.features}))
    inputs, count = query.inputs(names), query.index.count
    right = np.zeros((len(query.ways), count), bool)
    things = [case] if case.boxes else [replace(case, boxes=(box,)) for box in case.rivals]
    for thing in things:
        for number in _touching(thing, query.index):
            right[:, number] |= [_hits(thing, way, number) for way in query.ways]
    right = (right & (inputs.offsets == 0)).ravel()
    # The last network has a say in which rows are likely, as they are the ones that the next has to learn from.
    score = trained().scores(query.inputs(trained().names)).ravel()
    score[np.argsort(-np.where(right, score, -np.inf))[: min(right.sum(), 6)]] += 1000
    order = np.argsort(-score)[: np.count_nonzero(inputs.offsets == 0)]
    rest = order[LIKELY:]
    rows = np.concatenate(
        [order[:LIKELY], np.random.default_rng(len(case.instruction)).permutation(rest)[:SAMPLED]]
    )
    offsets = np.full(ROWS, RULED_OUT, np.float32)
    offsets[: len(rows)] = np.where(np.arange(len(rows)) < LIKELY, 0, np.log(max(len(rest) / SAMPLED, 1)))
    rows = np.pad(rows, (0, ROWS - len(rows)))
    table = inputs.rows.reshape(-1, len(names))[None, rows]
    parts = (inputs.words, inputs.pairs[rows % count], inputs.elements[rows % count], table, offsets[None])
    answers = right[rows] & (offsets >= 0)
    return Example(
        case.application, names, Inputs(*(e.astype(np.float16) for e in parts)), answers, len(things) > 1
    )


def _touching(case: Case, index: ScreenIndex) -> np.ndarray:
    left, top, right, bottom = (np.array(case.boxes) / index.unit).T[..., None]
    touches = (index.left <= right) & (index.right >= left) & (index.top <= bottom) & (index.bottom >= top)
    return np.flatnonzero(touches.any(axis=0))


def _hits(case: Case, evidence: Evidence, number: int) -> bool:
    return case.is_hit_by(aim(number, evidence)[1])
