"""What one grounder said to one question."""

from dataclasses import dataclass

from pointsay.control import summaries
from pointsay.evaluation.case import Case
from pointsay.evaluation.scoring import UNREADABLE, CaseScore, Verdict
from pointsay.grounding.result import Result

BARE_POINT = "bare_point"
"""The key in a result's details that marks a model's own point, which has no box and no confidence."""

COLOURS = ("#4f46e5", "#d9480f", "#0e7490", "#be185d", "#7e22ce", "#854d0e", "#475569", "#1d4ed8", "#9f1239")
TRUE_COLOUR = "#16a34a"
TONES: dict[Verdict, str] = {"right": "good", "wrong click": "danger", "refusal": "warning", "fault": "muted"}


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


@dataclass(frozen=True)
class GrounderAnswer:
    """It has a `result`, or else a `fault`."""

    result: Result | None = None
    ms: float = 0.0
    fault: str = ""

    def verdict(self, case: Case) -> Verdict:
        return CaseScore(case, self.result).verdict if self.result else "fault"

    @property
    def confidence(self) -> float | None:
        if not self.result or not self.result.candidates or self.result.details.get(BARE_POINT):
            return None
        return self.result.candidates[0].confidence

    @property
    def reply(self) -> str:
        """A model's own words, or "" when none was asked."""
        return "\n\n".join(self.result.details.get("replies", ())) if self.result else ""

    @property
    def words(self) -> str:
        result = self.result
        if not result:
            return self.fault
        if target := result.target:
            place = f"{target.point.x}, {target.point.y}"
            return f"{summaries.about(target)} at {place}" if target.label else f"Points at {place}"
        if result.status == "ambiguous":
            return (
                f"Asks which of {len(result.choices)}"
                if result.choices[1:]
                else "Is not sure of its one choice"
            )
        return "Gave no point on the picture" if result.details.get(UNREADABLE) else "Not on screen"

    @property
    def facts(self) -> str:
        if not self.result:
            return ""
        if not self.result.target:
            return time_words(self.ms)
        sure = "gives no confidence" if self.confidence is None else f"{self.confidence:.0%} sure"
        return f"{sure} · {time_words(self.ms)}"


def time_words(ms: float) -> str:
    return f"{ms:.0f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"
