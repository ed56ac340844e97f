"""How several grounders did on one set. Answers are judged when read, so a new label changes the scores."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.case import Case, CaseId, Problem
from pointsay.evaluation.scoring import CaseScore, Score

GROUPINGS: dict[str, Callable[[Case], str]] = {
    "kind": lambda case: case.kind,
    "program": lambda case: case.application or "unnamed",
}


@dataclass
class Leaderboard:
    """`answers` has, for each case that was asked, those of the grounders in `names` that have answered."""

    cases: Sequence[Case]
    names: Sequence[str] = ()
    answers: dict[CaseId, dict[str, GrounderAnswer]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)  # cases that could not be scored
    notes: list[str] = field(default_factory=list)

    def answers_to(self, case: Case) -> dict[str, GrounderAnswer]:
        """In the order of `names`."""
        given = {} if case.lacks_box else self.answers.get(case.id, {})
        return {name: given[name] for name in self.names if name in given}

    def outcomes(self, name: str) -> list[CaseScore]:
        return self._tally(name, self.cases)[0]

    def score(self, name: str) -> Score:
        return Score.of(*self._tally(name, self.cases))

    def scores_by(self, grouping: str) -> dict[str, dict[str, Score]]:
        """For each group that has an answer, the score of each grounder."""
        groups = defaultdict(list)
        for case in self.cases:
            if self.answers_to(case):
                groups[GROUPINGS[grouping](case)].append(case)
        return {
            group: {name: Score.of(*self._tally(name, cases)) for name in self.names}
            for group, cases in groups.items()
        }

    def is_failure(self, case: Case) -> bool:
        return any(
            each.verdict(case) in ("wrong click", "refusal") for each in self.answers_to(case).values()
        )

    def is_wrong_click(self, case: Case) -> bool:
        return any(each.verdict(case) == "wrong click" for each in self.answers_to(case).values())

    def is_fault(self, case: Case) -> bool:
        return any(each.fault for each in self.answers_to(case).values())

    def is_disagreement(self, case: Case) -> bool:
        outcomes = [CaseScore(case, each.result) for each in self.answers_to(case).values() if each.result]
        return not all(itertools.starmap(_agree, itertools.combinations(outcomes, 2)))

    def to_json(self) -> dict[str, Any]:
        """Every grounder's scores under `grounders`, and the first one's at the top as well."""
        grouped = {grouping: self.scores_by(grouping) for grouping in GROUPINGS}
        grounders = {
            name: self.score(name).to_json()
            | {
                f"by_{grouping}": {group: scores[name].to_json() for group, scores in groups.items()}
                for grouping, groups in grouped.items()
            }
            for name in self.names
        }
        return {
            **grounders[self.names[0]],
            "grounders": grounders,
            "disagreements": [case.id for case in self.cases if self.is_disagreement(case)],
            "problems": [{"place": each.place, "message": each.message} for each in self.problems],
        }

    def _tally(self, name: str, cases: Iterable[Case]) -> tuple[list[CaseScore], int]:
        outcomes, faults = [], 0
        for case in cases:
            if answer := self.answers_to(case).get(name):
                if answer.result:
                    outcomes.append(CaseScore(case, answer.result, answer.ms))
                else:
                    faults += 1
        return outcomes, faults


FILTERS: dict[str, Callable[[Leaderboard, Case], bool]] = {
    "failures": Leaderboard.is_failure,
    "wrong clicks": Leaderboard.is_wrong_click,
    "disagreements": Leaderboard.is_disagreement,
    "faults": Leaderboard.is_fault,
}


def _agree(first: CaseScore, second: CaseScore) -> bool:
    if first.right or second.right:
        return first.right and second.right
    if (one := first.result.target) and (other := second.result.target):
        return one.box.contains(other.point) or other.box.contains(one.point)
    return first.result.status == second.result.status
