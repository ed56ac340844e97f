"""What a runner keeps from one step to the next, and its hold on the desktop."""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Protocol

from pointsay.bootstrap import Services
from pointsay.control.step_record import StepRecord
from pointsay.errors import DesktopError
from pointsay.runner.collaborators import Guard, TargetStore
from pointsay.runner.policy import Policy, StepOptions
from pointsay.runner.prompter import Answer, Prompter, Question
from pointsay.runner.watcher import Watcher
from pointsay.screen.geometry import DesktopBox
from pointsay.screen.scene import Scene

if TYPE_CHECKING:
    from pointsay.runner.attempt import Attempt

_LINGER_SECONDS = 0.8


class Filled(Protocol):
    """A field or dropdown that was seen to take its value. The form may yet change it."""

    @property
    def box(self) -> DesktopBox: ...

    async def check(self, attempt: "Attempt") -> None:
        """Raises `Halt` if it has."""


class RunState:
    def __init__(
        self, services: Services, policy: Policy, prompter: Prompter, guard: Guard, store: TargetStore
    ) -> None:
        self.services = services
        self.policy = policy
        self.prompter = prompter
        self.guard = guard
        self.store = store
        self.watcher = Watcher(services, guard, store)
        self.filled: list[Filled] = []  # since the last input that was not typing
        self.answers: set[str] = set()  # the keys of the checks whose message has come in answer to input
        self.latest: Scene | None = None  # what the last input did, as seen before our windows came back
        self.is_holding = False  # our windows stay out of the way between steps
        self._hidden: contextlib.AsyncExitStack | None = None

    def new_record(self, options: StepOptions) -> StepRecord:
        return StepRecord(self.services.log, self.services.secrets, self.policy.origin, options.details)

    def note_filled(self, new: Filled) -> None:
        self.filled = [*(each for each in self.filled if not each.box.intersection(new.box)), new]

    async def hide_own_windows(self) -> None:
        """Until `show_own_windows`, or the next question."""
        if self._hidden is None:
            stack = contextlib.AsyncExitStack()
            await stack.enter_async_context(self.services.controller.scene_capture.own_windows_hidden("act"))
            self._hidden = stack

    async def show_own_windows(self) -> None:
        stack, self._hidden = self._hidden, None
        if stack:
            await stack.aclose()

    async def linger(self) -> None:
        """Stay to see what the last input did: our windows may be about to cover that, or close its menu."""
        last = self.watcher.last
        if (
            self._hidden
            and last
            and not last.is_settled
            and self.services.controller.scene_capture.own_windows
        ):
            with contextlib.suppress(DesktopError):  # the step is done, whatever the screen shows now
                await _at_most(_LINGER_SECONDS, self.watcher.settle())
                self.latest = await self.watcher.scene()

    async def take_desktop(self) -> None:
        await self.hide_own_windows()
        await self.prompter.underway()
        await self.guard.resume()

    async def ask(self, question: Question) -> Answer:
        await self.show_own_windows()
        return await self.prompter.answer(question)

    async def go_on(self) -> None:
        """After an answer that does not end the run."""
        self.filled.clear()  # the person may have changed them
        if self.is_holding:
            await self.take_desktop()


async def _at_most(seconds: float, work: Coroutine[Any, Any, object]) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(work, seconds)
