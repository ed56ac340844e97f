"""What an agent is told between its turns."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pointsay.screen.geometry import ImagePoint

NOT_EXECUTED = "Not executed: an earlier computer action in this turn failed."  # Anthropic fixes these words


@dataclass(frozen=True)
class ActionOutcome:
    """How one action ended. `declined` means that a person skipped it, or did something else instead."""

    status: Literal["done", "failed", "declined", "not_run"]
    message: str = ""
    image: str | None = field(default=None, repr=False)  # base64, for an action that asked for a picture
    pointer: ImagePoint | None = None  # for an action that asked where it is
    approved: bool = False  # a person was asked, and said yes
    checked: bool = False  # the screen showed the result that the action names

    @property
    def ok(self) -> bool:
        return self.status == "done"


NOT_RUN = ActionOutcome("not_run", NOT_EXECUTED)


@dataclass
class Observation:
    """`screenshot` is base64 PNG. An environment fills in the fields after `text`.

    `outcomes` follows the agent's last actions, and ends at the first that was not done. Without it, they
    are all taken to have been done.
    """

    screenshot: str | None = field(default=None, repr=False)
    text: str | None = None
    outcomes: Sequence[ActionOutcome] | None = None
    list_elements: Callable[[], Awaitable[str]] | None = field(default=None, repr=False, compare=False)


def remarks(outcomes: Sequence[ActionOutcome]) -> str | None:
    """The outcomes' messages as an observation's text, for agents that read nothing else."""
    return "\n".join(outcome.message for outcome in outcomes if outcome.message) or None
