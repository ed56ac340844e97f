"""An agent looks at an observation and says what to do next."""

import asyncio
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pointsay.adapters import Adapter
from pointsay.agents.errors import InvalidAction
from pointsay.agents.loop import TaskRun
from pointsay.agents.supervision import ApproveHook, HookObserver
from pointsay.agents.trace import Trace
from pointsay.grounding.result import Locator
from pointsay.tools.environment import Environment
from pointsay.tools.observation import Observation
from pointsay.tools.toolbox import ToolSpec


class Agent(ABC):
    """A subclass writes `fetch_response`. With no adapter, its actions are returned as they are."""

    grounder: Locator | None = None  # finds this agent's descriptions, in place of the cascade
    messages: Sequence[Any] = ()
    mistake: str | None = None  # why the last reply could not be used beyond the actions that were returned
    tokens_in = tokens_out = 0

    def __init__(self, client: Any = None, adapter: Adapter | None = None, name: str | None = None) -> None:
        self.client = client
        self.adapter = adapter
        self.name = name

    def start_task(self, tools: Sequence[ToolSpec] = (), *, supervised: bool = False) -> None:
        """Forget any earlier task. `supervised` says that a person can be asked about a step."""
        self.tokens_in = self.tokens_out = 0

    def preprocess(self, observation: Observation) -> Observation:
        if self.adapter is None or not observation.screenshot:
            return observation
        return replace(observation, screenshot=self.adapter.rescale(observation.screenshot))

    @abstractmethod
    async def fetch_response(self, observation: Observation) -> tuple[list[Any], bool]:
        """The model's own actions, and whether the task is finished."""

    def postprocess(self, actions: list[Any]) -> list[Any]:
        return actions if self.adapter is None else self.adapter.adapt_list(actions)

    async def predict(self, observation: Observation, verbose: bool = False) -> tuple[list[Any], bool]:
        """The next actions, as CLA in the screen's pixels, and whether the task is finished."""
        raw, done = await self.fetch_response(await asyncio.to_thread(self.preprocess, observation))
        try:
            actions = self.postprocess(raw)
        except ValueError as error:
            raise InvalidAction(str(error)) from error
        if verbose:  # only the kinds: typed text may be a password
            kinds = ", ".join(getattr(action, "type", type(action).__name__) for action in actions)
            print(f"{self.name or type(self).__name__}: [{kinds}], done={done}", file=sys.stderr)
        return actions, done

    async def run(
        self, ctx: Environment, *, max_steps: int = 10, approve: ApproveHook | None = None
    ) -> Trace:
        """Work on `ctx.prompt` for up to `max_steps` turns of the model (-1 for any number), then evaluate.

        `approve` is shown each step, and answers whether to do it. A fault is reported in the trace.
        """
        ctx.toolbox.check_local()
        observer = HookObserver(approve) if approve else None
        task = TaskRun(self, ctx.computer, ctx.prompt, max_steps, observer, ctx.toolbox)
        await ctx.set_up()
        trace = await task.run()
        await ctx.submit(task.answer or "")
        if trace.info["ending"] != "stopped":
            trace.reward = await ctx.evaluate() or 0.0
        return trace
