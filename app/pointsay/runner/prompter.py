"""What passes between the runner and the person. A front end shows and asks; the runner decides when."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from pointsay.control.preview import Preview
from pointsay.screen.stacking import open_menus

if TYPE_CHECKING:
    from pointsay.runner.step_result import StepResult


@dataclass(frozen=True)
class Question:
    """To `approve` a preview that is in doubt, the person first chooses its target or points at it."""

    kind: Literal["approve", "halt", "pause"]
    words: str  # what would be done, or why nothing can be
    preview: Preview | None = field(default=None, repr=False)
    warning: str = ""  # why it deserves a careful look
    reason: str = ""  # a model's, for wanting the step
    number: int = 0  # of the step
    row: int = 0  # of the sheet
    can_point: bool = False  # the person may correct the preview
    cut_short: bool = False  # part of the step's text may have been typed

    @property
    def place(self) -> str:
        return place_words(self.row, self.number)

    @property
    def menu_is_open(self) -> bool:
        """A menu or pop-up has the keyboard, and a click on Pointsay would close it."""
        return bool(self.preview and open_menus(self.preview.scene.windows))


@dataclass(frozen=True)
class Approve:
    """Go ahead, with `preview` if the person changed the question's own. After a halt or pause: try again."""

    preview: Preview | None = None


@dataclass(frozen=True)
class Correct:
    """Propose the person's own sentence in its place."""

    line: str


@dataclass(frozen=True)
class Skip:
    """Leave the step, and perhaps the rest of its row or run. `note` is for the model that proposed it."""

    note: str = ""
    scope: Literal["step", "row", "run"] = "step"


Answer = Approve | Correct | Skip


class Prompter:
    """This one has nobody to ask. To stop a step, stop the Controller."""

    async def answer(self, question: Question) -> Answer:
        return Skip(scope="run")

    async def review(self, preview: Preview) -> tuple[Preview, str]:
        """The preview as it is to be shown and logged, and a warning if the person should be asked."""
        return preview, ""

    async def underway(self) -> None:
        """A run is taking the desktop: at its start, and after each answer."""

    def doing(self, preview: Preview) -> None:
        """The step is about to be carried out."""

    def ended(self, result: "StepResult") -> None:
        """The step is over, for better or worse."""


def place_words(row: int, number: int) -> str:
    return f"row {row}, step {number}" if row else f"step {number}"
