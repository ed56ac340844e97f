"""One time through a flow's steps: their conditions, values and time limits. The step runner does each."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.errors import PointsayError, Stopped
from pointsay.flows import instructions
from pointsay.flows.flow import Flow
from pointsay.flows.flow_targets import FlowTargets
from pointsay.flows.instructions import Condition, IfValue
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import line_breaker
from pointsay.flows.takeover import TakeoverDetector
from pointsay.flows.variables import filled_description, key_of, names_in
from pointsay.language.parser import Clause
from pointsay.language.step import Step
from pointsay.runner import Policy, StepOptions, StepResult, StepRunner

ACT_SECONDS = 10.0
WAIT_SECONDS = 30.0


class Abandoned(Exception):
    """The row is given up: with `skip` the run goes on to the next, and else it ends with `error`."""

    def __init__(self, error: PointsayError, preview: Preview | None, *, skip: bool) -> None:
        super().__init__(str(error))
        self.error, self.preview, self.skip = error, preview, skip


class RowRunner:
    def __init__(self, services: Services, flow: Flow, observer: FlowObserver) -> None:
        self.flow = flow
        self.takeover = TakeoverDetector(services.controller.scene_capture)
        self._targets = FlowTargets(services, flow)
        seconds = flow.timeout or ACT_SECONDS
        policy = Policy("flow", "when warned", True, seconds, flow.timeout or WAIT_SECONDS, seconds)
        self.runner = StepRunner(services, policy, observer, self.takeover, self._targets)
        self._services = services
        self._observer = observer

    @property
    def step_by_step(self) -> bool:
        return self.runner.policy.asks == "before input"

    @step_by_step.setter
    def step_by_step(self, asks: bool) -> None:
        self.runner.policy = replace(self.runner.policy, asks="before input" if asks else "when warned")

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await asyncio.to_thread(self._targets.learned.load)
        await asyncio.to_thread(self._services.offline.warm_up)
        async with self.runner.holding_desktop():
            yield

    async def take(
        self,
        place: RunPosition,
        values: dict[str, str],
        before_input: Callable[[], Awaitable[None]] | None = None,
    ) -> str:
        """Do one step, adding what it reads to `values`, and say what was done."""
        instruction, done = self.flow.steps[place.step - 1].instruction, list[str]()
        for key in self.flow.secret_keys & values.keys():
            self._services.secrets.add(values[key])
        if instruction.condition and not await self.holds(instruction.condition, place, values):
            return "Not needed"
        for clause in instruction.clauses:
            for step in await self.steps_of(clause):
                options = replace(
                    self._options(place, step, len(done) + 1),
                    before_input=before_input,
                    has_line_breaks=line_breaker(step, values),
                )
                result = await self._run(self.filled(step, values), options)
                if not result.is_done:
                    return ", then ".join([*done, "Skipped"])
                if step.variable:
                    values[key_of(step.variable)] = result.value
                done.append(result.summary)
        return ", then ".join(done)

    async def holds(self, condition: Condition, place: RunPosition, values: dict[str, str]) -> bool:
        if isinstance(condition, IfValue):
            return condition.holds(values)
        step = Step("expect", filled_description(condition.target, values), gone=condition.negated)
        options = self._options(place, step, 0)
        return bool(
            (await self._run(step, replace(options, is_condition=True, seconds=options.seconds or 0))).value
        )

    async def steps_of(self, clause: Clause) -> tuple[Step, ...]:
        """A value never decides whether words are a label."""
        return clause.steps if names_in(clause.label) else await self.runner.steps_of(clause)

    def filled(self, step: Step, values: dict[str, str]) -> Step:
        names = [*names_in(step.text), *filter(None, [step.variable])]
        is_secret = step.secret or not self.flow.secret_keys.isdisjoint(map(key_of, names))
        return instructions.with_values(replace(step, secret=is_secret), values)

    def _options(self, place: RunPosition, step: Step, part: int) -> StepOptions:
        line = self.flow.steps[place.step - 1]
        self.takeover.step = (place.step, part)
        return StepOptions(
            line.timeout,
            line.checks,
            key=f"{place.step}.{part} {step.sentence()}",
            is_constant=not any(names_in(words) for words in instructions.descriptions(step)),
            number=place.step,
            row=place.row,
            details={"flow": self.flow.name, "row": place.row, "step": place.step},
        )

    async def _run(self, step: Step, options: StepOptions) -> StepResult:
        """A result that is not done is that of a step which the person skipped."""
        pointed, result = self._targets.pointed, await self.runner.run(step, options)
        if self._targets.pointed is not pointed:
            self._observer.pointed(self._targets.pointed)
        if not result.is_done and not (result.skip and result.skip.scope == "step"):
            error = result.error or Stopped("The step was not approved.")
            preview = result.preview if result.error else None
            raise Abandoned(error, preview, skip=bool(result.skip and result.skip.scope == "row"))
        return result
