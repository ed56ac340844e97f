"""The one loop behind the library, `pointsay agent` and the Task tab."""

import asyncio
import itertools
from typing import TYPE_CHECKING

from pointsay.actions import CLA, ResponseAction, parse_action
from pointsay.agents.errors import InvalidAction, OutOfSteps, Stuck
from pointsay.agents.loop_detection import LoopDetector
from pointsay.agents.stepper import Stepper
from pointsay.agents.supervision import TaskObserver
from pointsay.agents.trace import TaskEnding, Trace
from pointsay.errors import BadInput, PointsayError, Stopped
from pointsay.tools.local import LocalComputer
from pointsay.tools.observation import ActionOutcome, remarks
from pointsay.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from pointsay.agents.base import Agent

MAX_GOAL = 20_000
_ENDINGS: dict[type[Exception], TaskEnding] = {OutOfSteps: "out_of_steps", Stuck: "stuck", Stopped: "stopped"}


def checked_goal(text: str) -> str:
    if not text.strip():
        raise BadInput('The task is empty. Say what you want done, such as "rename report.txt to final.txt".')
    if len(text) > MAX_GOAL:
        raise BadInput(f"The task has {len(text):,} characters and the limit is {MAX_GOAL:,}. Shorten it.")
    return text.strip()


class TaskRun:
    """One agent at one goal. `max_steps` counts the model's turns; -1 sets no limit."""

    def __init__(
        self,
        agent: "Agent",
        computer: LocalComputer,
        goal: str | None,
        max_steps: int,
        observer: TaskObserver | None = None,
        toolbox: Toolbox | None = None,
    ) -> None:
        if not isinstance(max_steps, int) or max_steps < -1:
            raise BadInput("The most steps must be a whole number, or -1 for no limit.")
        toolbox = toolbox or Toolbox()
        self.agent = agent
        self.stepper = Stepper(computer, toolbox, observer, agent.grounder)
        self.answer: str | None = None
        self.error: Exception | None = None
        self.turns = 0
        self._computer = computer
        self._max_steps = max_steps
        self._observer = observer
        self._repeats = LoopDetector()
        self._going = asyncio.Event()
        self._going.set()
        self._news = goal  # with `_outcomes`, what the model has yet to be told
        self._outcomes: list[ActionOutcome] | None = None
        agent.start_task(toolbox.specs(), supervised=observer is not None)

    @property
    def is_paused(self) -> bool:
        return not self._going.is_set()

    def pause(self) -> None:
        """Hold before the next step or request. What is under way is finished first."""
        self._going.clear()

    def unpause(self) -> None:
        self._going.set()

    def tally(self) -> str:
        steps, tokens = self.stepper.count, self.agent.tokens_in + self.agent.tokens_out
        return f"{steps} step{'' if steps == 1 else 's'}, {tokens:,} tokens"

    async def run(self) -> Trace:
        """Never raises. After a fault or the last step, another call carries on and repeats nothing."""
        self.error = None
        try:
            controller = await self._computer.connect()
            try:
                await self._take_turns()
            finally:
                await asyncio.to_thread(controller.release_held)
        except Exception as error:
            self.error = error
        return self._trace()

    async def _take_turns(self) -> None:
        self._computer.forget()
        self._repeats.clear()
        for _ in itertools.count() if self._max_steps == -1 else range(self._max_steps):
            if await self._take_turn():
                return
        raise OutOfSteps(
            f"The task is not finished: it ran out of steps (the limit is {self._max_steps}). "
            "Allow more steps, or split the task."
        )

    async def _take_turn(self) -> bool:
        computer = self._computer
        if self.is_paused:
            await self._wait_while_paused()
            computer.forget()
        before = await computer.latest()
        actions, done, mistake = await self._ask()
        self._outcomes = outcomes = []
        self._news = None
        self._repeats.check(actions, mistake)
        try:
            for action in actions:
                await self._wait_while_paused()
                outcomes.append(await self.stepper.take(action, actions))
                if isinstance(action, ResponseAction):
                    self.answer = action.text
                if not outcomes[-1].ok:
                    break
        except PointsayError as fault:
            outcomes.append(
                ActionOutcome("failed", f"This may have been done in part, or not at all. {fault}")
            )
            raise
        if mistake and all(outcome.ok for outcome in outcomes):
            outcomes.append(await self.stepper.refuse(mistake))
        if done and outcomes and not outcomes[-1].ok:
            raise PointsayError(f"The agent's last step was not done. {outcomes[-1].message}")
        if not done:
            after = await computer.latest()
            after = await computer.look() if after is before else after
            self._news = await asyncio.to_thread(
                self._repeats.record, actions, mistake, before.frame, after.frame
            )
            if any(outcome.status == "declined" for outcome in outcomes):
                self._repeats.clear()  # the person is steering
        return done

    async def _ask(self) -> tuple[list[CLA], bool, str | None]:
        """The next actions, whether they are the last, and what was wrong with any that followed them."""
        if self._observer:
            self._observer.thinking()
        text = "\n".join(filter(None, (remarks(self._outcomes or ()), self._news)))
        observation = await self._computer.observe(text or None, self._outcomes)
        stop_token = (await self._computer.connect()).stop_token
        try:
            proposed, done = await stop_token.guard(self.agent.predict(observation))
        except InvalidAction as mistake:
            self.turns += 1
            return [], False, str(mistake)
        self.turns += 1
        try:
            return [parse_action(action) for action in proposed], done, self.agent.mistake
        except BadInput as mistake:  # an agent with no adapter
            return [], False, str(mistake)

    async def _wait_while_paused(self) -> None:
        if self.is_paused:
            if self._observer:
                self._observer.holding()
            await (await self._computer.connect()).stop_token.guard(self._going.wait())

    def _trace(self) -> Trace:
        agent, error = self.agent, self.error
        info: dict[str, object] = {
            "ending": _ENDINGS.get(type(error), "failed") if error else "done",
            "steps": self.stepper.count,
            "turns": self.turns,
            "tokens_in": agent.tokens_in,
            "tokens_out": agent.tokens_out,
        }
        if error is None:
            return Trace(content=self.answer, info=info, messages=list(agent.messages))
        kind = type(error).__name__
        message = str(error) if isinstance(error, PointsayError) else f"Unexpected fault ({kind}: {error})."
        info |= {"error": message, "error_type": kind}
        return Trace(done=False, content=message, isError=True, info=info, messages=list(agent.messages))
