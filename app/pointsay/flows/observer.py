"""What passes between a running flow and the person at the window or the terminal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from pointsay.flows.flow import Flow, Pointed
from pointsay.flows.journal import Progress
from pointsay.runner.prompter import Prompter, place_words


@dataclass(frozen=True)
class RunPosition:
    """Where a run is."""

    index: int  # of the record
    row: int  # its number in the sheet; 0 without a sheet
    step: int
    sentence: str

    def __str__(self) -> str:
        return place_words(self.row, self.step)


HalfDone = Literal["again", "continue", "done", "skip"]


class FlowObserver(Prompter, ABC):
    """A front end. It shows and asks; the run decides when. To stop a run, stop the Controller."""

    @abstractmethod
    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        """What to do with a record that an earlier run began. "continue" needs `progress.resumable`."""

    def reached(self, place: RunPosition) -> None:
        """The step is about to be looked for."""

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:
        """`words` say what was done or, in a dry run, what would be."""

    def row_ended(self, index: int, progress: Progress) -> None:
        """Nothing more is done for this record."""

    def pointed(self, targets: tuple[Pointed, ...]) -> None:
        """The flow's targets, with what the person has pointed at."""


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
