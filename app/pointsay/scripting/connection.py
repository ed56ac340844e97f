"""What a desktop shares with its scoped copies: one runner, which takes one call at a time."""

import asyncio
import contextlib
import math
import sys
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

from pointsay.actions.cla import MAX_MILLISECONDS
from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.errors import BadInput, TargetAmbiguous
from pointsay.language.kinds import understood
from pointsay.language.step import Step
from pointsay.runner import Policy, StepResult, StepRunner
from pointsay.tools.local import LocalComputer
from pointsay.tools.window_scope import NamedWindow, WindowScope

_ORIGIN = "library"


class Connection:
    """It connects on first use, and again after `close`."""

    def __init__(self) -> None:
        self.services = Services()
        self.scope = WindowScope(self.services)
        self.computer = LocalComputer(_ORIGIN, self.services, self.scope)
        self.failed: Preview | None = None  # the last look of the last step, if that was not done
        self._is_set_up = False
        self._one_at_a_time = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def using(
        self, window: NamedWindow | None, seconds: float, *, raises: bool = True, may_be_gone: bool = False
    ) -> AsyncIterator[StepRunner]:
        """The arguments are those of `WindowScope.limited`."""
        async with self._one_at_a_time:
            runner, self.failed = await self.computer.runner(), None
            if not self._is_set_up:
                await asyncio.to_thread(self._set_up)
            runner.policy = Policy(_ORIGIN, act_seconds=seconds, wait_seconds=seconds, expect_seconds=seconds)
            async with self.scope.limited(window, seconds, raises=raises, may_be_gone=may_be_gone):
                yield runner

    def check(self, results: Sequence[StepResult], step: Step | None = None) -> None:
        """Raise the last one's error, with what was tried and what was done before it."""
        *earlier, last = results
        if last.error is None:
            return
        error, self.failed = last.error, last.preview
        words = [f"{_tried(step)}: {error}" if step else str(error)]
        if isinstance(error, TargetAmbiguous) and error.candidates:
            rivals = (f"{summaries.about(each)} at {tuple(each.point)}" for each in error.candidates)
            words.append(f"{'; '.join(rivals)}. Add its place or what is beside it.")
        if earlier:
            words.append(f"Done before that: {'; '.join(each.summary for each in earlier)}.")
        error.args = (self.services.secrets.masked(" ".join(words)),)
        raise error

    async def close(self) -> None:
        self._is_set_up = False
        await self.computer.close()

    def _set_up(self) -> None:
        capture = self.services.controller.scene_capture
        capture.may_be_empty = self._is_set_up = True
        if sys.stdin is not None and not sys.stdin.closed and sys.stdin.isatty():
            capture.claim_terminal()


def checked_seconds(seconds: float) -> float:
    if (
        not isinstance(seconds, int | float)
        or math.isnan(seconds)
        or not 0 <= seconds * 1000 <= MAX_MILLISECONDS
    ):
        raise BadInput(f"A timeout is a number of seconds from 0 to 3600, and {seconds!r:.40} is not.")
    return seconds


def _tried(step: Step) -> str:
    """Without its text: a field that was not found cannot say whether it takes a password."""
    return understood(replace(step, text="…") if step.verb in ("type", "set") else step)
