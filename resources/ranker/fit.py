"""Train the ranker, on model-written descriptions of real screens and on the engine's.

Run from the repository's root: python -m resources.ranker.fit ENGINE OUTSIDE KEPT [--curves]
It needs torch and onnx. ENGINE and OUTSIDE are the engine's set and the outside development set. Readings and
examples are kept in the folder KEPT, so that a run can go on from where it was stopped.
"""

import argparse
import multiprocessing
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch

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
COMMITTEE = 4
RATE = 0.006
HELD_BACK = 5  # one in so many outside sources is learnt only after the confidence has been fitted on it
BANDS = (0.6, 0.8, 0.95, 1.01)


class Data(NamedTuple):
    engine: list[Example]
    own: list[Example]  # of the corpus and the development set, but never the held-out set
    outside: list[Example]
    held_back: list[Example]
    names: list[str]


def data_of(engine: Sequence[Case], outside: Sequence[Case], kept: Path) -> tuple[Data, Gathered]:
    own = [case for name in ("corpus", "devset") for case in load_cases(RESOURCES / name / "cases.jsonl")[0]]
    own += load_cases(RESOURCES / "ranker/wordings.jsonl", RESOURCES)[0]
    gathered = gather([*own, *outside], engine, kept)
    *sets, others = (examples_of(cases, gathered, kept) for cases in (engine, own, outside))
    names = sorted({name for examples in (*sets, others) for each in examples for name in each.names})
    held_back = set(sorted({case.application for case in outside})[1::HELD_BACK])
    parts = ([each for each in others if (each.application in held_back) is later] for later in (False, True))
    return Data(*sets, *parts, names), gathered


def trained(data: Data, seed: int) -> Ranker:
    ranker = new_ranker(data.own[0], data.names, "both", seed)
    return train(ranker, [*data.engine * 2, *data.own * 3, *data.outside * 4], data.names, RATE, seed)


def finished(ranker: Ranker, data: Data, seed: int) -> Ranker:
    """Some of the rest comes again, so that it is not forgotten."""
    again = Random(seed).sample(data.engine, len(data.engine) // 3)
    return train(ranker, [*again, *data.own, *data.outside, *data.held_back * 3], data.names, RATE / 4, seed)


def train_member(data: Data, seed: int, file: Path) -> None:
    """Keeps the network as it is before and after it has learnt from what was held back."""
    torch.set_num_threads(1)
    ranker = trained(data, seed)
    before = {name: weights.clone() for name, weights in ranker.state_dict().items()}
    torch.save((before, finished(ranker, data, seed).state_dict()), file)


def committees(data: Data, kept: Path) -> list[list[Ranker]]:
    """Before and after. Two members train at a time."""
    files = [kept / "examples" / f"member-{seed}.pt" for seed in range(COMMITTEE)]
    start = multiprocessing.get_context("fork").Process
    waiting = [
        start(target=train_member, args=(data, *each)) for each in enumerate(files) if not each[1].exists()
    ]
    for at in range(0, len(waiting), 2):
        for step in (start.start, start.join):
            for process in waiting[at : at + 2]:
                step(process)
    both = [[new_ranker(data.own[0], data.names, "both", 0) for _ in files] for _ in range(2)]
    for file, *rankers in zip(files, *both, strict=True):
        for ranker, weights in zip(rankers, torch.load(file), strict=True):
            ranker.load_state_dict(weights)
    return both


def print_curves(data: Data) -> None:
    """Each design with more and more of the outside sources and nothing else, on those that were held back."""
    sources = sorted({each.application for each in data.outside})
    for design in DESIGNS:
        for step in (9, 3, 1):
            some = set(sources[::step])
            outside = [each for each in data.outside if each.application in some]
            ranker = train(new_ranker(outside[0], data.names, design, 0), outside * 4, data.names, RATE, 0)
            first, loss = measure(ranker, data.held_back, data.names)
            print(
                f"{design:8} {len(outside):6} examples: best guess right {first:.1%}, loss {loss:.3f}",
                flush=True,
            )


def trials_of(cases: Sequence[Case], gathered: Gathered, kept: Path) -> list[tuple[Case, Query]]:
    return [
        trial
        for picture, its_cases in by_picture(cases).items()
        for trial in queries_of(its_cases, next(readings_of(picture, kept)), gathered)
    ]


def calibrated(trials: Sequence[tuple[Case, Query]], network: Network) -> np.ndarray:
    """The network has not seen the sources of these cases. Prints how it does."""
    signs, right = [], []
    for case, query in trials:
        (best, *others), its_signs = weigh(query, network)
        if best.chance > 0.1 and not equals_of(best, others):
            signs.append(its_signs)
            right.append(case.is_hit_by(aim(best.number, best.evidence)[1]))
    network.calibration = calibrate(np.array(signs), np.array(right))
    report([CaseScore(case, judge(query, network)) for case, query in trials])
    return network.calibration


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
    data, gathered = data_of(engine, outside, options.kept)
    if options.curves:
        return print_curves(data)
    before, after = committees(data, options.kept)
    held_back = {each.application for each in data.held_back}
    trials = trials_of([case for case in outside if case.application in held_back], gathered, options.kept)
    calibration = calibrated(trials, Network(exported(before, data.names, [])))
    gathered.save(exemplars.FILE)
    return write_atomic(FILE, exported(after, data.names, calibration.round(3).tolist()))


if __name__ == "__main__":
    main()
