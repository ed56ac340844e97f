"""What a program gets back from a look, a line of steps and a flow."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pointsay.flows.journal import RowState
from pointsay.grounding.result import Result
from pointsay.runner import StepResult
from pointsay.screen.geometry import Box, ImagePoint


@dataclass(frozen=True)
class Location(Result):
    """The answer of `locate`, in the pixels of the picture. It is true only if the target was found."""

    def __bool__(self) -> bool:
        return self.target is not None

    @property
    def point(self) -> ImagePoint | None:
        return self.target.point if self.target else None

    @property
    def box(self) -> Box | None:
        return self.target.box if self.target else None


@dataclass(frozen=True)
class RowResult:
    number: int  # in the sheet; 0 without one
    state: RowState
    message: str  # why it is not done
    read: dict[str, str] = field(repr=False)


@dataclass(frozen=True)
class FlowResult:
    rows: tuple[RowResult, ...]
    results: Path  # CSV
    report: Path  # HTML


def joined(results: Sequence[StepResult]) -> StepResult:
    """The steps of one line as one result, whose value is the last that was read."""
    return replace(
        results[-1],
        summary=". ".join(each.summary for each in results),
        checked=all(each.checked for each in results),
        value=next((each.value for each in reversed(results) if each.value is not None), None),
        notes=tuple(note for each in results for note in each.notes),
        actions=tuple(action for each in results for action in each.actions),
    )
