"""The local desktop with its tools and scenarios, for programs."""

import contextlib
import copy
import inspect
import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol, Self, TypeVar

from pointsay.actions import CLA, parse_action
from pointsay.errors import BadInput
from pointsay.tools.computer import ComputerTool
from pointsay.tools.local import MISTAKES, LocalComputer
from pointsay.tools.observation import ActionOutcome, Observation, remarks
from pointsay.tools.scenarios import Scenario, ScenarioRun, as_reward, check_scenario
from pointsay.tools.tool_results import ToolResult, text_of
from pointsay.tools.toolbox import Tool, Toolbox

F = TypeVar("F", bound=Tool)
S = TypeVar("S", bound=Scenario)
T_co = TypeVar("T_co", covariant=True)
NamedCall = tuple[str, Mapping[str, Any]]


class TaskAgent(Protocol[T_co]):
    async def run(self, ctx: "Environment", *, max_steps: int) -> T_co: ...


class Environment:
    """Calls act without asking. After the stop key they raise `Stopped`, until `resume()`."""

    def __init__(self, name: str = "desktop", *, prompt: str | None = None) -> None:
        self.name = name
        self.prompt = prompt
        self.answer: str | None = None
        self.reward: float | None = None
        self.computer = LocalComputer("library")
        self.toolbox = Toolbox()
        self._scenarios: dict[str, Scenario] = {}
        self._setup: list[NamedCall] = []
        self._evaluation: list[NamedCall] = []
        self._users: list[Environment] = []  # shared with the copies that `eval` makes
        self._play: ScenarioRun | None = None
        self._is_set_up = self._is_scored = False

    def add_tool(self, tool: Tool) -> None:
        """Register a function, or a callable object, under its name."""
        self.toolbox.add(tool)
        if isinstance(tool, ComputerTool):
            tool.computer = self.computer

    def tool(self, name: str | None = None) -> Callable[[F], F]:
        """`add_tool` as a decorator."""

        def register(function: F) -> F:
            self.toolbox.add(function, name)
            return function

        return register

    def scenario(self, name: str | None = None) -> Callable[[S], S]:
        """Register a generator that yields a prompt, is sent the answer, and yields a reward."""

        def register(function: S) -> S:
            check_scenario(function)
            self._scenarios[name or function.__name__] = function
            return function

        return register

    def setup_tool(self, name: str, /, **arguments: Any) -> Self:
        """Have this call made on entering."""
        self._setup.append((name, arguments))
        self.toolbox.hidden.add(name)
        return self

    def evaluate_tool(self, name: str, /, **arguments: Any) -> Self:
        """Have this call made on leaving. It returns a reward; several are averaged."""
        self._evaluation.append((name, arguments))
        self.toolbox.hidden.add(name)
        return self

    def __call__(self, scenario: str, /, **arguments: Any) -> "Task":
        return Task(self, scenario, arguments)

    async def __aenter__(self) -> Self:
        self._users.append(self)
        self._is_set_up = False
        try:
            if any(isinstance(tool, ComputerTool) for tool in self.toolbox.tools.values()):
                await self.computer.connect()
            await self.set_up()
        except BaseException:
            await self._leave()
            raise
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None and not self._is_scored:
                await self.evaluate()
        finally:
            await self._leave()

    async def close(self) -> None:
        """Let go of the desktop and the stop key. Leaving `async with` does this."""
        await self.computer.close()

    def resume(self) -> None:
        """Allow input again after the stop key."""
        self.computer.resume()

    async def call_tool(self, call: str | NamedCall, /, **arguments: Any) -> ToolResult:
        name, given = (call, {}) if isinstance(call, str) else call
        self._is_scored = False
        return await self.toolbox.call(name, {**given, **arguments})

    async def set_up(self) -> None:
        """Make the setup calls, unless that has been done."""
        if not self._is_set_up:
            for call in self._setup:
                await self._must_work(call)
            self._is_set_up, self._is_scored = True, False

    async def reset(self) -> tuple[Observation, dict[str, Any]]:
        """The screen as it is, with the prompt."""
        await self.set_up()
        await self.computer.look()
        return await self.computer.observe(self.prompt), {}

    async def step(
        self, action: CLA | Sequence[CLA] | None = None
    ) -> tuple[Observation, float, bool, dict[str, Any]]:
        """Carry out actions in order, up to the first that fails; `info["error"]` then says why."""
        self.toolbox.check_local()
        listed = action if isinstance(action, Sequence) else [] if action is None else [action]
        actions = [parse_action(each) for each in listed]
        self._is_scored = False
        outcomes: list[ActionOutcome] = []
        info = {}
        for each in actions:
            outcomes.append(await self._perform(each))
            if not outcomes[-1].ok:
                info["error"] = outcomes[-1].message
                break
        await self.computer.look()
        return await self.computer.observe(remarks(outcomes), outcomes), 0, False, info

    async def run(self, agent: TaskAgent[T_co], max_steps: int = 27) -> T_co:
        """Let `agent` work until it is done, evaluate, and return the `Trace`."""
        return await agent.run(self, max_steps=max_steps)

    async def submit(self, answer: str) -> None:
        """Set the answer that the scenario will be sent."""
        self.answer = answer

    async def evaluate(self) -> float | None:
        """The reward from the scenario, else from the evaluation calls. None when there is neither."""
        rewards = [
            as_reward(_as_json(text_of((await self._must_work(call)).content)), f"The tool {call[0]}")
            for call in self._evaluation
        ]
        if play := self._play:
            self._play = None
            self.reward = await play.reward(self.answer or "")
        elif rewards:
            self.reward = fmean(rewards)
        self._is_scored = True
        return self.reward

    async def _perform(self, action: CLA) -> ActionOutcome:
        try:
            if action.type == "response":
                self.answer = action.text
            return await (self.toolbox if self.toolbox.takes(action) else self.computer).perform(action)
        except MISTAKES as mistake:
            return ActionOutcome("failed", str(mistake))

    async def _must_work(self, call: NamedCall) -> ToolResult:
        result = await self.toolbox.call(*call)
        if result.isError:
            raise BadInput(f"The tool {call[0]} failed: {text_of(result.content)}")
        return result

    async def _leave(self) -> None:
        self._users.remove(self)
        if not self._users:
            await self.close()

    @contextlib.asynccontextmanager
    async def _playing(self, name: str, arguments: Mapping[str, Any]) -> AsyncIterator[Self]:
        if name not in self._scenarios:
            known = ", ".join(self._scenarios) or "none; add one with @env.scenario()"
            raise BadInput(f"There is no scenario called {name!r:.60}. {self.name} has: {known}.")
        try:
            inspect.signature(self._scenarios[name]).bind(**arguments)
        except TypeError as error:
            raise BadInput(f"The scenario {name} does not take those arguments: {error}.") from None
        ctx, play = copy.copy(self), ScenarioRun(name, self._scenarios[name], arguments)
        ctx.answer = ctx.reward = None
        async with ctx, contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(play.close)
            ctx.prompt, ctx._play = await play.prompt(), play
            yield ctx
            if not ctx._is_scored:
                await ctx.evaluate()


@dataclass(frozen=True)
class Task:
    """A scenario of an environment with its arguments. `eval` runs it, as often as wanted."""

    env: Environment
    scenario: str
    args: Mapping[str, Any]


def eval(task: Task) -> contextlib.AbstractAsyncContextManager[Environment]:
    """Run a scenario up to its prompt, and give the environment as `ctx`. Leaving sets `ctx.reward`."""
    if not isinstance(task, Task):
        raise BadInput('eval takes a task. Make one from a scenario, as in env("my_task").')
    return task.env._playing(task.scenario, task.args)


def _as_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
