"""How often `describe`, then `locate`, gives the same control, on the targets of a set of cases.

Run from the repository's root: python -m resources.benchmarks.describing CASES KEPT
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

from pointsay.evaluation.case_set import load_cases, load_scene
from pointsay.grounding.describe import describe
from pointsay.grounding.offline import OfflineLocator
from pointsay.screen.geometry import Box
from resources.ranker.readings import readings_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("kept", type=Path, help="a folder to keep each screen's elements in")
    options = parser.parse_args()
    targets = defaultdict(dict)
    for case in load_cases(options.cases)[0]:
        if case.boxes:
            targets[case.picture][Box(*map(round, case.boxes[0])).centre] = case
    outcomes = defaultdict(list)
    screens = ((each, *read) for each in targets for read in enumerate(readings_of(each, options.kept)))
    for picture, tree, reading in screens:
        scene, offline = load_scene(picture, elements=bool(tree)), OfflineLocator()
        offline.reader = SimpleNamespace(read=lambda scene, skim, reading=reading: reading)
        for point, case in targets[picture].items():
            words = describe(point, scene, offline)
            outcomes[tree].append((words, words and case.is_hit_by(offline.find(words, scene).target.point)))
    for tree, found in outcomes.items():
        described = [words for words, _ in found if words]
        print(
            f"{'Tree' if tree else 'Pixels'}: {len(described)} of {len(found)} points described, "
            f"{sum(bool(hit) for _, hit in found)} found again inside the target's box, "
            f"median {statistics.median(len(words.split()) for words in described):.0f} words"
        )


if __name__ == "__main__":
    main()
