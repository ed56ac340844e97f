"""What passes between a running flow and the person at the window or the terminal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from pointsay.flows.flow import Pointed
from pointsay.flows.journal import Progress
from pointsay.flows.logic.program import index_of
from pointsay.flows.plan import Plan
from pointsay.language.parser import Clause
from pointsay.runner.prompter import Prompter, place_words


@dataclass(frozen=True)
class RunPosition:
    """Where a run is."""

    index: int  # of the record; -1 before and after the rows
    row: int  # its number in the sheet; 0 without a sheet
    step: int
    sentence: str

    def __str__(self) -> str:
        return place_words(self.row, self.step)


HalfDone = Literal["again", "continue", "retry", "next", "done", "skip"]
"""`retry` and `next` say that the one input which is in doubt was not done, and that it was."""


def half_done_choices(progress: Progress) -> list[HalfDone]:
    placed: list[HalfDone] = ["continue"] if progress.resumable else ["retry", "next"] * progress.in_doubt
    return ["again", *placed, "done", "skip"]


class FlowObserver(Prompter, ABC):
    """A front end. It shows and asks; the run decides when. To stop a run, stop the Controller."""

    @abstractmethod
    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        """One of the `half_done_choices` for a record that an earlier run began, or with -1 for steps round them."""

    def reached(self, place: RunPosition) -> None:
        """The step is about to be looked for."""

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:
        """`words` say what was done or, in a dry run, what would be."""

    def row_ended(self, index: int, progress: Progress) -> None:
        """Nothing more is done for this record."""

    def pointed(self, targets: tuple[Pointed, ...]) -> None:
        """The flow's targets, with what the person has pointed at."""


def half_done_story(plan: Plan, index: int, progress: Progress) -> str:
    flow, row = plan.flow, plan.records[index].number
    who = (
        f"The part {flow.section_of(progress.step)} the rows"
        if index < 0
        else f"Row {row}"
        if row
        else "The last run"
    )
    if progress.state == "changed":
        return (
            f"{who} is not as it was, and a row that had been entered is gone. This may be that row, edited."
        )
    if progress.state == "failed":
        return f"{who} failed last time, after some input. {progress.message}"
    words = "".join(step.sentence for step in flow.steps[progress.step - 1 : progress.step])
    program = flow.programs[flow.section_of(progress.step)]
    at = index_of(program, progress.step, progress.part) if progress.resumable or progress.in_doubt else None
    if (
        at is not None
        and isinstance(clause := program[at].statement, Clause)
        and (progress.part or progress.in_doubt)
    ):
        words = clause.words
    times = "".join(f", time {count} of its repeat" for count in list(progress.passes.values())[-1:])
    where = f"step {progress.step} ({words}{times})" if words else f"step {progress.step}"
    if progress.resumable:
        return f"{who} was left half done: the steps before {where} were done."
    return f"{who} was left half done, at {where}. That step may have been done."
