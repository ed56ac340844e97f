"""One time through a flow's steps: their conditions, repeats, values and time limits. The step runner does each."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput, PointsayError, Stopped, TargetNotFound
from pointsay.flows import instructions
from pointsay.flows.flow import Flow
from pointsay.flows.flow_targets import FlowTargets
from pointsay.flows.logic.conditions import Condition, IfShows, IfValue, Several, decided
from pointsay.flows.logic.program import Cursor, Operation
from pointsay.flows.logic.statements import If, Repeat, times_in
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import line_breaker
from pointsay.flows.takeover import TakeoverDetector
from pointsay.flows.values.quantities import with_conventions
from pointsay.flows.variables import filled, key_of, names_in
from pointsay.language.parser import Clause
from pointsay.language.step import Step
from pointsay.runner import Policy, StepOptions, StepResult, StepRunner

ACT_SECONDS = 10.0
WAIT_SECONDS = 30.0
_MOST_SAID = 8


class Abandoned(Exception):
    """The row is given up. `scope` is what the person chose to leave, if they were asked."""

    def __init__(self, error: PointsayError, preview: Preview | None = None, scope: str = "") -> None:
        super().__init__(str(error))
        self.error, self.preview, self.scope = error, preview, scope


@dataclass
class Walk:
    """One time through a program. With `instead`, that stands in for each step, and nothing is repeated."""

    cursor: Cursor
    values: dict[str, str]  # what is read is added
    place: RunPosition
    before_input: Callable[[], Awaitable[None]] | None = None
    before_operation: Callable[[], Awaitable[None]] | None = None
    instead: Callable[[Step], Awaitable[tuple[str, bool]]] | None = None  # its words, and whether it is sound


class RowRunner:
    def __init__(self, services: Services, flow: Flow, observer: FlowObserver) -> None:
        self.flow = flow
        self.takeover = TakeoverDetector(services.controller.scene_capture)
        self._targets = FlowTargets(services, flow)
        seconds = flow.timeout or ACT_SECONDS
        policy = Policy("flow", "when warned", True, seconds, flow.timeout or WAIT_SECONDS, seconds)
        self.runner = StepRunner(services, policy, observer, self.takeover, self._targets)
        self.step_by_step = False
        self._services = services
        self._observer = observer

    @property
    def step_by_step(self) -> bool:
        return self.runner.policy.asks == "before input"

    @step_by_step.setter
    def step_by_step(self, asks: bool) -> None:
        self.runner.policy = replace(
            self.runner.policy,
            asks="before input" if asks else "when warned",
            asks_at_halts=asks or self.flow.on_error != "skip",
        )

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await asyncio.to_thread(self._targets.learned.load)
        await asyncio.to_thread(self._services.offline.warm_up)
        async with self.runner.holding_desktop():
            yield

    async def walk(self, walk: Walk) -> None:
        """To the end of the program, or until `Abandoned`."""
        for key in self.flow.secret_keys & walk.values.keys():
            self._services.secrets.add(walk.values[key])
        while first := walk.cursor.operation:
            walk.place = replace(
                walk.place, step=first.step, sentence=self.flow.steps[first.step - 1].sentence
            )
            self._observer.reached(walk.place)
            said, is_sound = list[str](), True
            while (operation := walk.cursor.operation) and operation.step == first.step:
                if walk.before_operation:
                    await walk.before_operation()
                await asyncio.sleep(0)  # a repeat that needs no screen must still hear Stop
                try:
                    is_sound &= await self._operate(operation, walk, said)
                except _StepSkipped:
                    said.append("Skipped")
                    walk.cursor.leave_step()
                except BadInput as error:
                    raise Abandoned(BadInput(self._services.secrets.masked(str(error)))) from None
            words = ", then ".join(said if len(said) <= _MOST_SAID else ["…", *said[-_MOST_SAID:]])
            self._observer.step_ended(walk.place, words or "Not needed", ok=is_sound)

    async def _operate(self, operation: Operation, walk: Walk, said: list[str]) -> bool:
        """Carry it out and move past it. False if a dry run finds fault with it."""
        cursor, goes_in = walk.cursor, True
        is_heading = self.flow.steps[operation.step - 1].opens_block
        match operation.statement:
            case Clause() as clause:
                # A value never decides whether words are a label.
                steps = clause.steps if names_in(clause.label) else await self.runner.steps_of(clause)
                for at, step in enumerate(steps):
                    words, is_sound = await self._do(step, (operation.part, at), walk)
                    said.append(words)
                    if not is_sound:
                        cursor.leave_step()
                        return False
            case If(condition):
                goes_in = await self._holds(condition, operation, walk) is not False
                said += ["It is so"] * (goes_in and is_heading)
            case Repeat() as repeat:
                goes_in = await self._repeats(repeat, operation, walk)
                begun = cursor.passes.get(operation.key, 0)
                if is_heading and (goes_in or begun):
                    said.append(
                        f"Time {begun + 1}" if goes_in else "Once" if begun == 1 else f"{begun} times"
                    )
            case _:
                said.append("Skipped the row")
        cursor.advance(goes_in)
        return True

    async def _do(self, step: Step, part: tuple[int, int], walk: Walk) -> tuple[str, bool]:
        if walk.instead:
            return await walk.instead(self.filled(step, walk.values))
        options = replace(self._options(walk, step, part), has_line_breaks=line_breaker(step, walk.values))
        result = await self._run(self.filled(step, walk.values), options)
        if step.variable:
            walk.values[key_of(step.variable)] = self._as_read(result.value)
        return result.summary, True

    async def _repeats(self, repeat: Repeat, operation: Operation, walk: Walk) -> bool:
        begun = walk.cursor.passes.get(operation.key, 0)
        if walk.instead:
            return not begun
        times = times_in(filled(repeat.times, walk.values))
        if repeat.until and await self._holds(repeat.until, operation, walk):
            return False
        if repeat.until and begun >= times:
            words = self._services.secrets.masked(str(repeat.until))
            raise Abandoned(
                PointsayError(
                    f'After {times} times it is still not so that {words}. For more, add "at most N times".'
                )
            )
        return begun < times

    async def _holds(self, condition: Condition, operation: Operation, walk: Walk) -> bool | None:
        """None if a dry run cannot tell."""
        flow, values = self.flow, walk.values
        if isinstance(condition, Several):
            settling = condition.joint == "or"
            for part in condition.parts:
                if (holds := await self._holds(part, operation, walk)) in (None, settling):
                    return holds
            return not settling
        if not condition.target:
            return decided(condition, values, flow.decimal, flow.dates)
        is_seen = isinstance(condition, IfShows)
        step = (
            Step("expect", condition.target, gone=condition.negated)
            if is_seen
            else Step("read", condition.target)
        )
        options = self._options(walk, step, (operation.part, 0))
        if is_seen:
            options = replace(options, is_condition=True, seconds=options.seconds or 0)
            return bool((await self._run(self.filled(step, values), options)).value)
        if walk.instead:
            return None
        result = await self._run(self.filled(step, values), options)
        if isinstance(condition, IfValue):
            return condition.holds_of(self._as_read(result.value), values, flow.decimal, flow.dates)
        if result.value not in ("yes", "no"):
            problem = f'"{shortened(condition.target)}" is not a box or a switch, so it is neither ticked nor unticked.'
            raise Abandoned(TargetNotFound(problem), result.preview)
        return bool(result.value == "yes") != condition.negated

    def _as_read(self, value: str) -> str:
        return with_conventions(value, self.flow.decimal, self.flow.dates)

    def filled(self, step: Step, values: dict[str, str]) -> Step:
        names = [*names_in(step.text), *filter(None, [step.variable])]
        is_secret = step.secret or not self.flow.secret_keys.isdisjoint(map(key_of, names))
        return instructions.with_values(replace(step, secret=is_secret), values)

    def _options(self, walk: Walk, step: Step, part: tuple[int, int]) -> StepOptions:
        place, line = walk.place, self.flow.steps[walk.place.step - 1]
        self.takeover.step = (place.step, part)
        return StepOptions(
            line.timeout,
            line.checks,
            key=f"{place.step}.{sum(part) + 1} {step.sentence()}",
            is_constant=not any(names_in(words) for words in instructions.descriptions(step)),
            before_input=walk.before_input,
            number=place.step,
            row=place.row,
            details={"flow": self.flow.name, "row": place.row, "step": place.step},
        )

    async def _run(self, step: Step, options: StepOptions) -> StepResult:
        pointed, result = self._targets.pointed, await self.runner.run(step, options)
        if self._targets.pointed is not pointed:
            self._observer.pointed(self._targets.pointed)
        if result.is_done:
            return result
        if result.skip and result.skip.scope == "step":
            raise _StepSkipped
        error = result.error or Stopped("The step was not approved.")
        raise Abandoned(
            error, result.preview if result.error else None, result.skip.scope if result.skip else ""
        )


class _StepSkipped(Exception):
    """By the person."""
