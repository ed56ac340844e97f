"""How a step ended."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pointsay.control import summaries
from pointsay.control.log import Entry
from pointsay.control.preview import Preview
from pointsay.errors import NotAsSaid, PointsayError, TargetAmbiguous, TargetNotFound
from pointsay.grounding.result import OBSTACLE
from pointsay.runner.prompter import Skip

Outcome = Literal["done", "not_found", "ambiguous", "not_as_said", "skipped", "failed"]
UNCHECKED = "Not checked:"
"""How a note begins that says why a step's result was not seen."""


@dataclass(frozen=True)
class StepResult:
    """`summary` says what was done, or why not. Secrets are masked in everything but `value`."""

    outcome: Outcome
    summary: str
    checked: bool = False  # the screen showed the result that the step names
    value: Any = field(default=None, repr=False)  # what was read
    notes: tuple[str, ...] = ()
    actions: tuple[dict[str, Any], ...] = ()  # the CLA that was sent, as JSON
    preview: Preview | None = field(default=None, repr=False)  # the last look
    entry: Entry | None = field(default=None, repr=False)
    error: PointsayError | None = None
    skip: Skip | None = None  # the person's answer, if that ended the step
    approved: bool = False  # a person was asked, and said yes
    replaced: bool = False  # this is the result of the person's own step, done in its place
    rest: str = ""  # the sentences of its line that come after it

    @property
    def is_done(self) -> bool:
        return self.outcome == "done"

    @property
    def report(self) -> str:
        """The summary as a sentence, with why a result that the step names was not checked."""
        unchecked = [note for note in self.notes if note.startswith(UNCHECKED)]
        return " ".join([f"{self.summary}.", *unchecked]) if self.is_done else self.summary

    def or_raise(self) -> Self:
        if self.error:
            raise self.error
        return self


@dataclass(frozen=True)
class Done:
    """What a procedure returns. With no `summary`, that of the confirmed preview is used."""

    summary: str = ""
    checked: bool = False
    value: Any = None
    notes: tuple[str, ...] = ()


class Halt(Exception):
    """A step cannot be done. `preview` is the last look; if `can_point`, a person can correct it."""

    def __init__(
        self, error: PointsayError, preview: Preview | None = None, *, can_point: bool = False
    ) -> None:
        super().__init__(str(error))
        self.error, self.preview, self.can_point = error, preview, can_point


class Declined(Exception):
    """The person did not approve the step."""

    def __init__(self, answer: "Skip | str") -> None:
        super().__init__()
        self.answer = answer  # or the sentence to propose in its place


def outcome_of(error: PointsayError) -> Outcome:
    if isinstance(error, TargetNotFound | TargetAmbiguous):
        return "not_found" if isinstance(error, TargetNotFound) else "ambiguous"
    return "not_as_said" if isinstance(error, NotAsSaid) else "failed"


def doubt_in(preview: Preview, waited: float = 0) -> Halt:
    """For a preview with a target that was not found."""
    result = preview.results[preview.open_end]
    words = summaries.explained(preview) + (f" Waited {waited:g}\u00a0s." if waited else "")
    error = TargetAmbiguous if preview.status == "ambiguous" else TargetNotFound
    return Halt(error(words, result.choices), preview, can_point=not result.details.get(OBSTACLE))
