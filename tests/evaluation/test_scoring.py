from pathlib import Path

import pytest

from pointsay.evaluation.case_set import Case
from pointsay.evaluation.scoring import CaseScore, Score, Share
from pointsay.grounding.result import Candidate, Result
from pointsay.screen.geometry import Box, ImagePoint

INSIDE, ALSO, OUTSIDE = (15, 15), (45, 15), (90, 90)
PRESENT = Case("a", Path("a.png"), "Save", "found", ((10, 10, 20, 20), (40, 10, 50, 20)), kind="text")
ABSENT = Case("b", Path("a.png"), "Print", "not_found", kind="absent")
TWO = Case("c", Path("a.png"), "Edit", "ambiguous", kind="ambiguous")


def answer(status, *points):
    return Result(status, tuple(Candidate(ImagePoint(*p), Box.around(p, 2), "", 0.5) for p in points))


@pytest.mark.parametrize(
    ("case", "result", "right", "wrong_click", "offered"),
    [
        (PRESENT, answer("found", INSIDE), True, False, True),
        (PRESENT, answer("found", ALSO), True, False, True),
        (PRESENT, answer("found", OUTSIDE, INSIDE), False, True, True),
        (PRESENT, answer("ambiguous", INSIDE, OUTSIDE), False, False, True),
        (PRESENT, answer("not_found", *[OUTSIDE] * 5, INSIDE), False, False, False),
        (ABSENT, answer("not_found", INSIDE), True, False, False),
        (ABSENT, answer("ambiguous", INSIDE, ALSO), False, False, False),
        (ABSENT, answer("found", INSIDE), False, True, False),
        (TWO, answer("ambiguous", INSIDE, ALSO), True, False, False),
        (TWO, answer("found", INSIDE), False, True, False),
    ],
)
def test_an_outcome_is_judged(case, result, right, wrong_click, offered):
    outcome = CaseScore(case, result)
    assert (outcome.right, outcome.wrong_click, outcome.offered) == (right, wrong_click, offered)


def test_outcomes_add_up_to_a_score():
    outcomes = [
        CaseScore(PRESENT, answer("found", INSIDE), 10),
        CaseScore(PRESENT, answer("found", OUTSIDE), 30),
        CaseScore(ABSENT, answer("not_found"), 5),
    ]
    assert Score.of(outcomes[:2]) == Score(2, 1, 1, 2, 1, 20, 30)
    assert Score.of(outcomes[2:]) == Score(1, 1, 0, 0, 0, 5, 5)


@pytest.mark.parametrize(
    ("count", "of", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (10, 10, (0.7225, 1))]
)
def test_intervals_are_wilsons(count, of, interval):
    assert Share(count, of).interval == pytest.approx(interval, abs=1e-4)


def test_a_muddled_reply_is_no_correct_refusal():
    assert CaseScore(ABSENT, Result("not_found", details={"unreadable": True})).verdict == "refusal"
