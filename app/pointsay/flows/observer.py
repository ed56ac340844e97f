"""What passes between a running flow and the person at the window or the terminal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal

from pointsay.control.preview import Preview
from pointsay.flows.flow import Flow, Pointed
from pointsay.flows.journal import Progress


@dataclass(frozen=True)
class RunPosition:
    """Where a run is."""

    index: int  # of the record
    row: int  # its number in the sheet; 0 without a sheet
    step: int
    sentence: str

    def __str__(self) -> str:
        return f"row {self.row}, step {self.step}" if self.row else f"step {self.step}"


@dataclass(frozen=True)
class Question:
    kind: Literal["approve", "halt", "pause"]
    place: RunPosition
    reason: str = ""
    preview: Preview | None = field(default=None, repr=False)
    can_point: bool = False  # the person may correct the preview
    cut_short: bool = False  # part of the step's text may have been typed


Answer = Preview | Literal["go on", "skip step", "skip row", "end"]
"""A preview is the question's own, with its target found or pointed at. To "go on" is to look again."""
HalfDone = Literal["again", "continue", "done", "skip"]


class FlowObserver(ABC):
    """A front end. It shows and asks; the run decides when. To stop a run, stop the Controller."""

    @abstractmethod
    async def answer(self, question: Question) -> Answer: ...

    @abstractmethod
    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        """What to do with a record that an earlier run began. "continue" needs `progress.resumable`."""

    async def underway(self) -> None:  # noqa: B027
        """The run is taking the desktop: at the start, and after each answer."""

    def reached(self, place: RunPosition) -> None:  # noqa: B027
        """The step is about to be looked for."""

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:  # noqa: B027
        """`words` say what was done or, in a dry run, what would be."""

    def row_ended(self, index: int, progress: Progress) -> None:  # noqa: B027
        """Nothing more is done for this record."""

    def pointed(self, targets: tuple[Pointed, ...] | None) -> None:  # noqa: B027
        """The flow's targets, with what the person has pointed at. None if nothing sets that apart."""


def half_done_story(flow: Flow, row: int, progress: Progress) -> str:
    who = f"Row {row}" if row else "The last run"
    if progress.state == "changed":
        return (
            f"{who} is not as it was, and a row that had been entered is gone. This may be that row, edited."
        )
    sentence = "".join(f" ({step.sentence})" for step in flow.steps[progress.step - 1 : progress.step])
    if progress.resumable:
        return f"{who} was left half done: the steps before step {progress.step}{sentence} were done."
    return f"{who} was left half done, at step {progress.step}{sentence}. That step may have been done."
