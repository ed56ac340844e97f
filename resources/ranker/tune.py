"""Go on training the shipped ranker, on screens of programs that its exemplars have nothing from.

Run from the repository's root: python -m resources.ranker.tune KEPT SET...
It needs torch and onnx. KEPT is as for `fit`, and each SET is a folder with a cases.jsonl.
"""

import argparse
import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pointsay.evaluation.case_set import load_cases
from pointsay.grounding.offline.matching.exemplars import exemplars
from pointsay.grounding.offline.network import FILE, Network, trained
from pointsay.storage import write_atomic
from resources.ranker.examples import Example, examples_of
from resources.ranker.exemplars import Gathered
from resources.ranker.fit import HELD_BACK, calibrated, trials_of
from resources.ranker.model import Ranker, exported, imported
from resources.ranker.training import train

RATE = 0.003
PASSES = 4
KEPT_SHARE = 0.64  # of each weight as it was, so that what only the earlier cases taught is not forgotten


def tuned(rankers: Sequence[Ranker], examples: list[Example]) -> list[Ranker]:
    members = []
    for seed, before in enumerate(rankers):
        torch.manual_seed(seed)
        after = train(copy.deepcopy(before), examples * PASSES, trained().names, RATE, seed)
        for new, old in zip(after.parameters(), before.parameters(), strict=True):
            new.data.lerp_(old.data, KEPT_SHARE)
        members.append(after)
    return members


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kept", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    options, names, shipped = parser.parse_args(), trained().names, imported(FILE)
    cases = [case for folder in options.sets for case in load_cases(folder / "cases.jsonl")[0]]
    gathered = Gathered(exemplars(), np.full(len(exemplars().said), ""))
    examples = examples_of(cases, gathered, options.kept)
    held_back = set(sorted({case.application for case in cases})[1::HELD_BACK])
    before = tuned(shipped, [each for each in examples if each.application not in held_back])
    trials = trials_of([case for case in cases if case.application in held_back], gathered, options.kept)
    calibration = (calibrated(trials, Network(exported(before, names, []))) + trained().calibration) / 2
    write_atomic(FILE, exported(tuned(shipped, examples), names, calibration.round(3).tolist()))


if __name__ == "__main__":
    main()
