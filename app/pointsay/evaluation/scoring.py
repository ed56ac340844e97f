"""Whether an answer is right, and the counts over many."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pointsay.evaluation.case import Case
from pointsay.grounding.result import Result

OFFERED_AMONG = 5
UNREADABLE = "unreadable"
"""The key in a result's details that marks a reply with neither a point nor a "not there"."""
_Z = 1.959964  # for 95%

Verdict = Literal["right", "wrong click", "refusal", "fault"]


@dataclass(frozen=True)
class CaseScore:
    """`ms` is the whole look, so for the first case on a picture it includes reading that picture."""

    case: Case
    result: Result
    ms: float = 0.0

    @property
    def right(self) -> bool:
        if target := self.result.target:
            return self.case.is_hit_by(target.point)
        return self.result.status == self.case.expected and not self.result.details.get(UNREADABLE)

    @property
    def wrong_click(self) -> bool:
        return self.result.status == "found" and not self.right

    @property
    def offered(self) -> bool:
        return any(self.case.is_hit_by(each.point) for each in self.result.candidates[:OFFERED_AMONG])

    @property
    def verdict(self) -> Verdict:
        return "right" if self.right else "wrong click" if self.result.status == "found" else "refusal"

    def to_json(self) -> dict[str, Any]:
        return {"id": self.case.id, **self.result.to_json(), "ms": round(self.ms, 1)}


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound for few cases and near 0 and 1."""
        if not self.of:
            return 0.0, 1.0
        weight = self.of + _Z**2
        middle = (self.count + _Z**2 / 2) / weight
        reach = _Z * math.sqrt(self.count * (self.of - self.count) / self.of + _Z**2 / 4) / weight
        return max(middle - reach, 0.0), min(middle + reach, 1.0)

    @property
    def range_words(self) -> str:
        low, high = self.interval
        return f"{low * 100:.0f}-{high:.0%}" if self.of else "-"

    def __str__(self) -> str:
        return f"{self.count} ({self.value:.0%})" if self.of else "-"


@dataclass(frozen=True)
class Score:
    """`cases` are those answered: each is right, a wrong click or a refusal. `faults` are not among them."""

    cases: int
    right: int
    wrong_clicks: int
    with_box: int
    offered: int  # out of `with_box`
    median_ms: float
    p95_ms: float = 0.0
    faults: int = 0

    @classmethod
    def of(cls, outcomes: Sequence[CaseScore], faults: int = 0) -> "Score":
        times = sorted(each.ms for each in outcomes) or [0.0]
        return cls(
            cases=len(outcomes),
            right=sum(each.right for each in outcomes),
            wrong_clicks=sum(each.wrong_click for each in outcomes),
            with_box=sum(bool(each.case.boxes) for each in outcomes),
            offered=sum(each.offered for each in outcomes),
            median_ms=round(statistics.median(times), 1),
            p95_ms=round(times[math.ceil(0.95 * len(times)) - 1], 1),
            faults=faults,
        )

    @property
    def refusals(self) -> int:
        return self.cases - self.right - self.wrong_clicks

    @property
    def shares(self) -> dict[str, Share]:
        counts = {"right": self.right, "wrong_clicks": self.wrong_clicks, "refusals": self.refusals}
        shares = {name: Share(count, self.cases) for name, count in counts.items()}
        return shares | {"offered": Share(self.offered, self.with_box)}

    def to_json(self) -> dict[str, Any]:
        intervals = {name: [round(end, 4) for end in share.interval] for name, share in self.shares.items()}
        return {**asdict(self), "refusals": self.refusals, "intervals": intervals}
