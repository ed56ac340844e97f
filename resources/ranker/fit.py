"""Fit the ranker's weights, and measure by cross-validation how well a fit carries over to other programs.

Run from the repository's root: python -m resources.ranker.fit [--check] [--readings FOLDER]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pointsay.evaluation.case_set import Case
from pointsay.evaluation.scoring import CaseScore, Score
from pointsay.grounding import offline
from pointsay.grounding.offline.candidates import aim
from pointsay.grounding.offline.choices import equals_of
from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.ranking import gather, judge, weigh
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.offline.weights import FORMAT, Weights
from pointsay.storage import write_atomic
from resources.ranker.examples import Example, example, training_sets
from resources.ranker.readings import readings_of
from resources.ranker.training import calibrate, train

WEIGHTS = Path(offline.__file__).with_name("weights.json")
FOLDS = 3
BANDS = (0.0, 0.6, 0.8, 0.95, 1.01)


@dataclass(frozen=True)
class Trial:
    """One case on one reading of its screen."""

    group: str
    case: Case
    tree: bool
    evidence: list[Evidence]
    example: Example | None


def trials_of(kept: Path | None) -> list[Trial]:
    cases = defaultdict(list)
    for group, members in training_sets().items():
        for case in members:
            cases[case.picture].append((group, case))
    trials = []
    for picture, tree, reading in tqdm(readings_of(cases, kept), total=2 * len(cases), disable=None):
        index = ScreenIndex(reading)
        for group, case in cases[picture]:
            evidence = gather(case.instruction, index)
            trials.append(Trial(group, case, tree, evidence, example(case, evidence)))
    return trials


def scores_for(trials: Iterable[Trial]) -> Weights:
    return train([trial.example for trial in trials if trial.example])


def left_out(trials: Sequence[Trial]) -> list[tuple[Trial, Weights]]:
    """Each trial, with weights for scores that were fitted without any screen of its program."""
    programs = {trial.case.picture: trial.case.application for trial in trials}
    folds = {program: number % FOLDS for number, program in enumerate(sorted(set(programs.values())))}
    pairs = []
    for fold in range(FOLDS):
        weights = scores_for(trial for trial in trials if folds[programs[trial.case.picture]] != fold)
        pairs += [(trial, weights) for trial in trials if folds[programs[trial.case.picture]] == fold]
    return pairs


def calibration_for(pairs: Iterable[tuple[Trial, Weights]]) -> np.ndarray:
    signs, right = [], []
    for trial, weights in pairs:
        (best, *others), its_signs = weigh(trial.evidence, weights)
        if trial.example and best.chance > 0.1 and not equals_of(best, others):
            signs.append(its_signs)
            right.append(trial.case.is_hit_by(aim(best.number, best.evidence)[1]))
    return calibrate(np.array(signs), np.array(right))


def outcomes_of(
    pairs: Iterable[tuple[Trial, Weights]], calibration: np.ndarray
) -> list[tuple[Trial, CaseScore]]:
    return [
        (trial, CaseScore(trial.case, judge(trial.evidence, replace(weights, calibration=calibration))))
        for trial, weights in pairs
    ]


def report(outcomes: Sequence[tuple[Trial, CaseScore]]) -> None:
    for group in [*dict.fromkeys(trial.group for trial, _ in outcomes), "all"]:
        for tree in (True, False):
            score = Score.of([each for t, each in outcomes if group in (t.group, "all") and t.tree == tree])
            print(
                f"{group:9} {'tree' if tree else 'pixels':6} {score.cases:5} cases: "
                f"{score.right / score.cases:.1%} right, {score.wrong_clicks / score.cases:.1%} wrong clicks, "
                f"{score.offered / score.with_box:.1%} offered"
            )
    found = [(each.result.target.confidence, each.right) for _, each in outcomes if each.result.target]
    for low, high in pairwise(BANDS):
        if band := [right for confidence, right in found if low <= confidence < high]:
            print(
                f"found at {low:.2f} to {min(high, 1):.2f}: {len(band):5}, {sum(band) / len(band):.1%} right"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only measure, and leave the weights alone")
    parser.add_argument("--readings", type=Path, metavar="FOLDER", help="keep each screen's elements here")
    options = parser.parse_args()
    trials = trials_of(options.readings)
    pairs = left_out(trials)
    calibration = calibration_for(pairs)
    report(outcomes_of(pairs, calibration))
    content = {"version": FORMAT, **replace(scores_for(trials), calibration=calibration).to_json()}
    if not options.check:
        write_atomic(WEIGHTS, f"{json.dumps(content)}\n".encode())


if __name__ == "__main__":
    main()
