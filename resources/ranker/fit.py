"""Train the ranker: first on the engine's descriptions, then on model-written ones of real screens.

Run from the repository's root: python -m resources.ranker.fit ENGINE OUTSIDE KEPT [--curves]
It needs torch and onnx. ENGINE and OUTSIDE are the engine's set and the outside development set. Readings and
examples are kept in the folder KEPT, so that a run can go on from where it was stopped.
"""

import argparse
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from pointsay.evaluation.case_set import Case, load_cases
from pointsay.evaluation.scoring import CaseScore, Score
from pointsay.grounding.offline.candidates import aim
from pointsay.grounding.offline.choices import equals_of
from pointsay.grounding.offline.features.query import Query
from pointsay.grounding.offline.matching import exemplars
from pointsay.grounding.offline.network import FILE, Network
from pointsay.grounding.offline.ranking import judge, weigh
from pointsay.storage import write_atomic
from resources.ranker.examples import Example, examples_of, queries_of
from resources.ranker.exemplars import Gathered, gather
from resources.ranker.model import DESIGNS, Ranker, exported
from resources.ranker.readings import by_picture, readings_of
from resources.ranker.training import calibrate, measure, new_ranker, train

RESOURCES = Path(__file__).parents[1]
COMMITTEE = 3
FOLDS = 2
BANDS = (0.6, 0.8, 0.95, 1.01)


class Data(NamedTuple):
    engine: list[Example]
    own: list[Example]  # of the corpus and the development set, but never the held-out set
    outside: list[Example]
    names: list[str]
    gathered: Gathered

    def fold_of(self, application: str) -> int:
        return sorted({each.application for each in self.outside}).index(application) % FOLDS

    def without(self, fold: int) -> list[Example]:
        left_out = {name for name in {e.application for e in self.outside} if self.fold_of(name) == fold}
        return [each for each in self.outside if each.application not in left_out]


def data_of(engine: Sequence[Case], outside: Sequence[Case], kept: Path) -> Data:
    own = [case for name in ("corpus", "devset") for case in load_cases(RESOURCES / name / "cases.jsonl")[0]]
    own += load_cases(RESOURCES / "ranker/wordings.jsonl", RESOURCES)[0]
    gathered = gather([*own, *outside], engine, kept)
    sets = [list(examples_of(cases, gathered, kept)) for cases in (engine, own, outside)]
    names = sorted({name for examples in sets for each in examples for name in each.names})
    return Data(*sets, names, gathered)


def pretrained(data: Data, design: str, seed: int) -> Ranker:
    ranker = new_ranker(data.own[0], data.names, design, seed)
    return train(ranker, [*data.engine, *data.own * 2], data.names, 0.008, seed)


def tuned(ranker: Ranker, data: Data, outside: list[Example], seed: int) -> Ranker:
    """Some of the engine's examples come again, so that plain cases are not forgotten."""
    written = [*data.own, *outside * 4]
    again = Random(seed).sample(data.engine, min(len(written) // 5, len(data.engine)))
    return train(deepcopy(ranker), written + again, data.names, 0.003, seed)


def print_curves(data: Data) -> None:
    """Each design with more and more of the engine's examples, on outside sources that it has not seen."""
    learnt = data.without(0)
    unseen = [each for fold in range(1, FOLDS) for each in data.without(fold)]
    for design in DESIGNS:
        for count in (0, len(data.engine) // 8, len(data.engine)):
            part = data._replace(engine=Random(0).sample(data.engine, count))
            first, loss = measure(tuned(pretrained(part, design, 0), part, learnt, 0), unseen, data.names)
            print(f"{design:8} {count:7} examples: best guess right {first:.1%}, loss {loss:.3f}", flush=True)


def calibrated(trials: Sequence[tuple[Case, Query, Network]]) -> np.ndarray:
    """Each case comes with a network that has not seen its source. Prints how those do."""
    signs, right = [], []
    for case, query, network in trials:
        (best, *others), its_signs = weigh(query, network)
        if best.chance > 0.1 and not equals_of(best, others):
            signs.append(its_signs)
            right.append(case.is_hit_by(aim(best.number, best.evidence)[1]))
    calibration, outcomes = calibrate(np.array(signs), np.array(right)), []
    for case, query, network in trials:
        network.calibration = calibration
        outcomes.append(CaseScore(case, judge(query, network)))
    report(outcomes)
    return calibration


def report(outcomes: Sequence[CaseScore]) -> None:
    score = Score.of(outcomes)
    print(
        f"{score.cases} cases: {score.right / score.cases:.1%} right, "
        f"{score.wrong_clicks / score.cases:.1%} wrong clicks, {score.offered / score.with_box:.1%} offered"
    )
    found = [(each.result.target.confidence, each.right) for each in outcomes if each.result.target]
    for low, high in pairwise(BANDS):
        if band := [right for confidence, right in found if low <= confidence < high]:
            print(
                f"found at {low:.2f} to {min(high, 1):.2f}: {len(band):5}, {sum(band) / len(band):.1%} right"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("engine", "outside", "kept"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--curves", action="store_true", help="only compare the designs")
    options = parser.parse_args()
    engine, outside = (load_cases(each / "cases.jsonl")[0] for each in (options.engine, options.outside))
    data = data_of(engine, outside, options.kept)
    if options.curves:
        return print_curves(data)
    rankers = [pretrained(data, "both", seed) for seed in range(COMMITTEE)]

    def committee(examples: list[Example]) -> list[Ranker]:
        return [tuned(ranker, data, examples, seed) for seed, ranker in enumerate(rankers)]

    folds = [Network(exported(committee(data.without(fold)), data.names, [])) for fold in range(FOLDS)]
    calibration = calibrated(
        [
            (case, query, folds[data.fold_of(case.application)])
            for picture, cases in by_picture(outside).items()
            for case, query in queries_of(cases, next(readings_of(picture, options.kept)), data.gathered)
        ]
    )
    data.gathered.save(exemplars.FILE)
    return write_atomic(FILE, exported(committee(data.outside), data.names, calibration.round(3).tolist()))


if __name__ == "__main__":
    main()
