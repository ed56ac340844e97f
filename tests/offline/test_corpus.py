"""Accuracy on the corpus, from real pixels. The weights were fitted on it, so this guards against drops only."""

from collections import defaultdict
from pathlib import Path

import pytest

from pointsay.errors import BadInput
from pointsay.evaluation.case_set import load_cases, load_scene
from pointsay.evaluation.scoring import CaseScore, Score
from pointsay.grounding.cascade import SURE
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.perception.reader import Reader

CORPUS = Path(__file__).parents[2] / "resources" / "corpus"
# With the tree and without. A few points short of what was measured, as OCR differs between processors.
LEAST_RIGHT = {True: 0.90, False: 0.865}
MOST_WRONG = 0.05


@pytest.fixture(scope="module")
def screens():
    """Each screen's cases, and its elements with the tree and without. The second read reuses the first."""
    cases, problems = load_cases(CORPUS / "cases.jsonl")
    assert len(cases) == 240 and not problems
    by_picture, reader = defaultdict(list), Reader()
    for case in cases:
        by_picture[case.picture].append(case)
    return [
        (group, {tree: reader.read(load_scene(picture, elements=tree)) for tree in (True, False)})
        for picture, group in by_picture.items()
    ]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("tree", [True, False], ids=["tree", "pixels"])
def test_accuracy_has_not_dropped(screens, tree):
    outcomes = []
    for cases, readings in screens:
        index = ScreenIndex(readings[tree])
        outcomes += [CaseScore(case, rank(case.instruction, index)) for case in cases]
    score = Score.of(outcomes)
    failures = [each.case.id for each in outcomes if not each.right]
    assert score.right / score.cases >= LEAST_RIGHT[tree], failures
    assert score.wrong_clicks / score.cases <= MOST_WRONG, failures
    assert score.offered / score.with_box >= 0.95
    sure = [each.right for each in outcomes if each.result.target and each.result.target.confidence >= SURE]
    assert len(sure) > 100 and sum(sure) / len(sure) >= 0.95


def test_the_folder_that_older_programs_name_is_accepted(tmp_path):
    locator = OfflineLocator(embeddings_folder=tmp_path)
    scene = load_scene(CORPUS / "screens" / "featherpad.png", elements=False)
    result = locator.find("the Options menu", scene)
    assert result.target.label == "Options" and not result.note
    for description, complaint in (("  ", "is empty"), ("word " * 1000, "the limit is")):
        with pytest.raises(BadInput, match=complaint):
            locator.find(description, scene)
