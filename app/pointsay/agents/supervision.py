"""What passes between a running task and the person who watches it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from pointsay.control.preview import Preview
from pointsay.language.step import Step
from pointsay.screen.stacking import open_menus
from pointsay.tools.observation import ActionOutcome


@dataclass(frozen=True)
class Proposal:
    """A step that has not been done yet."""

    number: int
    words: str  # what would be done: Click "Save" (button)
    reason: str = ""  # the model's
    warning: str = ""  # why it deserves a careful look
    preview: Preview | None = field(default=None, repr=False)  # None when it sends no input

    @property
    def menu_is_open(self) -> bool:
        """A menu or pop-up has the keyboard, and a click on Pointsay would close it."""
        return bool(self.preview and open_menus(self.preview.scene.windows))


@dataclass(frozen=True)
class Approve:
    """Go ahead. `preview` is the proposal's own, with a point that the person picked or moved."""

    preview: Preview | None = None


@dataclass(frozen=True)
class Correct:
    """Propose the person's own step in its place."""

    step: Step


@dataclass(frozen=True)
class Skip:
    """Leave it, and tell the model `note`."""

    note: str = ""


Decision = Approve | Correct | Skip
ApproveHook = Callable[[Proposal], bool | Awaitable[bool]]


class TaskObserver(ABC):
    """A front end. It shows and asks; the task decides when. To stop a task, stop the Controller."""

    @abstractmethod
    async def decide(self, proposal: Proposal) -> Decision: ...

    def thinking(self) -> None:  # noqa: B027
        """The model is being asked for its next steps."""

    def holding(self) -> None:  # noqa: B027
        """The task has come to a pause."""

    def doing(self, proposal: Proposal) -> None:  # noqa: B027
        """The step is about to be carried out."""

    def ended(self, proposal: Proposal, outcome: ActionOutcome) -> None:  # noqa: B027
        """The step is over, for better or worse."""


class HookObserver(TaskObserver):
    def __init__(self, approve: ApproveHook) -> None:
        self._approve = approve

    async def decide(self, proposal: Proposal) -> Decision:
        if proposal.preview and proposal.preview.status != "found":
            return Skip()
        answer = self._approve(proposal)
        return Approve() if (await answer if inspect.isawaitable(answer) else answer) else Skip()
