"""What a front end chooses: when to ask and how long to wait. Strictness follows from that."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pointsay.grounding.result import Locator
from pointsay.screen.scene import Scene

Asking = Literal["always", "before input", "when warned"]


@dataclass(frozen=True)
class Policy:
    origin: str  # who asks for the steps, for the log
    asks: Asking = "when warned"
    asks_at_halts: bool = False  # a step that cannot go on turns to the person, who may point at its target
    act_seconds: float = 0.0  # for a target to show. One that is disabled, or due after input, gets a few
    wait_seconds: float = 30.0  # for `wait for`
    expect_seconds: float = 10.0  # for `expect`

    @property
    def is_watched(self) -> bool:
        """A person sees each guess before it is acted on, so a doubt is a warning and no refusal."""
        return self.asks != "when warned" and not self.asks_at_halts


@dataclass(frozen=True)
class StepOptions:
    """What a front end knows about one step."""

    seconds: float | None = None  # in place of the policy's limit
    checks: bool = True  # typed text is read back
    replaces: bool = False  # typing into a text area takes the place of what it holds
    is_condition: bool = False  # an `expect` that does not hold is done all the same, with False as its value
    key: str = ""  # the same each time that a flow comes to this step
    is_constant: bool = False  # its descriptions are the same each time, too
    number: int = 0  # of the step, and
    row: int = 0  # of the sheet's row, for questions
    details: Mapping[str, Any] = field(default_factory=dict)  # for the log
    before_input: Callable[[], Awaitable[None]] | None = None  # awaited each time, for a journal
    has_line_breaks: str = ""  # the name of a value with several lines, which only a text area may be given
    scene: Scene | None = None  # the look that the step was chosen from, if it came from a model
    locator: Locator | None = None  # in place of the usual one
    only_looks: bool = False  # so nothing is scrolled, and no window raised, to find the target
    rechecks: bool = True
    warning: str = ""  # why the person should be asked, whatever the policy
    reason: str = ""  # why a model wants the step
