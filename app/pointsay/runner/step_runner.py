"""The loop round a step's procedure: looking again, turning to the person, and logging how it ended."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import replace

from pointsay.actions import CLA
from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.control.log import LogOutcome
from pointsay.control.menus import MenuTracker
from pointsay.control.preview import Preview
from pointsay.control.step_record import StepRecord
from pointsay.errors import (
    BadInput,
    BlankCapture,
    KeyboardLost,
    NotAsSaid,
    PointsayError,
    ScreenChanged,
    Stopped,
)
from pointsay.grounding.screen_text import control_labelled
from pointsay.language.parser import Clause, parse_line
from pointsay.language.step import MASK, Step, quoted
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import TOGGLES
from pointsay.runner.attempt import MOST_LOOKS, Attempt
from pointsay.runner.collaborators import Guard, Interrupted, TargetStore
from pointsay.runner.policy import Policy, StepOptions
from pointsay.runner.procedures import carry_out, check_known, first_look
from pointsay.runner.prompter import Correct, Prompter, Question, Skip
from pointsay.runner.run_state import RunState
from pointsay.runner.step_result import Declined, Done, Halt, StepResult, outcome_of
from pointsay.screen.scene import Scene

_USUAL = StepOptions()
_NEW_LOOK = "Nothing was done. Check this new preview."


class StepRunner:
    """Carries out steps one after another. Only `Stopped` is raised; any other fault is in the result."""

    def __init__(
        self,
        services: Services,
        policy: Policy,
        prompter: Prompter | None = None,
        guard: Guard | None = None,
        store: TargetStore | None = None,
    ) -> None:
        self._state = RunState(
            services, policy, prompter or Prompter(), guard or Guard(), store or TargetStore()
        )
        self._services = services
        self._stop_token = services.controller.stop_token

    @property
    def policy(self) -> Policy:
        return self._state.policy

    @policy.setter
    def policy(self, policy: Policy) -> None:
        self._state.policy = policy

    @property
    def menus(self) -> MenuTracker:
        return self._state.watcher.menus

    @contextlib.asynccontextmanager
    async def holding_desktop(self) -> AsyncIterator[None]:
        """For a run of many steps: our windows stay out of the way throughout, but for the questions."""
        state = self._state
        state.is_holding = True
        try:
            await state.take_desktop()
            yield
        finally:
            state.is_holding = False
            await state.show_own_windows()

    async def run_line(
        self, line: str, options: StepOptions = _USUAL, *, secret: bool = False
    ) -> list[StepResult]:
        """Each step of a line in turn, up to the first that is not done. `BadInput` comes before any input."""
        clauses, results = read_line(line, secret=secret), []
        for at, clause in enumerate(clauses):
            steps = await self.steps_of(clause)
            for number, step in enumerate(steps, 1):
                later = [
                    *(each.sentence() for each in steps[number:]),
                    *(each.words for each in clauses[at + 1 :]),
                ]
                results.append(await self._stop_token.guard(self._run(step, options, ", then ".join(later))))
                if not results[-1].is_done:
                    return results
                options = replace(options, scene=None, warning="")
        return results

    async def run(self, step: Step | CLA, options: StepOptions = _USUAL) -> StepResult:
        return await self._stop_token.guard(self._run(step, options, ""))

    async def steps_of(self, clause: Clause) -> tuple[Step, ...]:
        """Words that are a label on the screen are that label: "Save and close" is one click."""
        if clause.label:
            try:
                scene = await self.settled_scene()
            except BlankCapture:  # it has no labels, and a program can still be launched
                return clause.steps
            reading = await read_in_thread(self._services.offline.read, scene)
            if control := control_labelled(clause.label, reading):
                asks_for_tick = control.role in TOGGLES and clause.steps[0].verb in ("tick", "untick")
                return (Step("tick" if asks_for_tick else "click", quoted(clause.label)),)
        return clause.steps

    async def preview(self, step: Step | CLA, options: StepOptions = _USUAL) -> Preview:
        """What the step would act on as the screen is now, judged as if no one watched. Nothing is sent."""
        attempt = Attempt(self._state, step, options, self._state.new_record(options))
        return await self._stop_token.guard(first_look(attempt))

    async def settled_scene(self) -> Scene:
        """The screen once it has answered the last input."""

        async def look() -> Scene:
            with contextlib.suppress(Interrupted):  # the step that follows will see to that
                await self._state.watcher.settle(waiting=True)
            return await self._state.watcher.scene()

        latest, self._state.latest = self._state.latest, None
        is_fresh = latest and time.time() - latest.frame.time < 1
        return latest if latest and is_fresh else await self._stop_token.guard(look())

    @contextlib.asynccontextmanager
    async def _one_step(self) -> AsyncIterator[None]:
        try:
            yield
            if not self._state.is_holding:
                await self._state.linger()
        finally:
            if not self._state.is_holding:
                await self._state.show_own_windows()

    async def _run(self, step: Step | CLA, options: StepOptions, rest: str) -> StepResult:
        if isinstance(step, Step) and step.secret:
            self._services.secrets.add(step.text)
        try:
            async with self._one_step():
                result = replace(await self._attended(step, options), rest=rest)
        except Declined as declined:
            assert isinstance(declined.answer, str)
            own = replace(options, scene=None, locator=None, reason="", warning="This is your own step.")
            return replace((await self.run_line(declined.answer, own))[-1], replaced=True)
        self._state.prompter.ended(result)
        return result

    async def _attended(self, step: Step | CLA, options: StepOptions) -> StepResult:
        """Try the step until it is done, or until there is no one to turn to or they give it up."""
        state, pointed = self._state, None
        while True:
            record = self._state.new_record(options)
            try:
                return await self._tried(step, options, record, pointed)
            except Declined as declined:
                await self._log(record, "skipped")
                if isinstance(declined.answer, str):
                    raise
                if declined.answer.scope != "run":
                    await state.go_on()
                return StepResult(
                    "skipped", "Nothing was done.", preview=record.preview, skip=declined.answer
                )
            except (Stopped, asyncio.CancelledError):
                if self._stop_token.is_stopped or (record.entry and record.entry.outcome == "started"):
                    await self._log(record, "stopped")
                raise
            except Interrupted as why:
                halt, kind = Halt(Stopped(str(why))), "pause"
                if record.sent:
                    await self._log(record, "stopped", str(why))
            except (Halt, PointsayError) as fault:
                halt, kind = fault if isinstance(fault, Halt) else Halt(fault, record.preview), "halt"
            failure = await self._failure(step, halt, record, logs=kind == "halt")
            if kind == "halt" and not self.policy.asks_at_halts:
                return failure
            question = Question(
                "halt" if kind == "halt" else "pause",
                failure.summary,
                halt.preview,
                number=options.number,
                row=options.row,
                can_point=halt.can_point and not record.sent,
                cut_short=bool(record.sent) and getattr(step, "verb", "") == "type",
            )
            try:
                answer = await state.ask(question)
            except (Stopped, asyncio.CancelledError):
                if kind == "pause":
                    raise
                answer = Skip(scope="run")  # Stop at a halt still leaves the halt as the reason
            if isinstance(answer, Correct):
                raise Declined(answer.line)
            if not (isinstance(answer, Skip) and answer.scope == "run"):
                await state.go_on()
            if isinstance(answer, Skip):
                return replace(failure, skip=answer)
            pointed = answer.preview

    async def _tried(
        self, step: Step | CLA, options: StepOptions, record: StepRecord, pointed: Preview | None
    ) -> StepResult:
        """The procedure, begun afresh whenever the screen changes before its first input."""
        notice, looks, start = "", 0, time.monotonic()
        while True:
            attempt = Attempt(self._state, step, options, record, pointed=pointed, notice=notice)
            try:
                return await self._finished(attempt, await carry_out(attempt))
            except KeyboardLost:
                await asyncio.to_thread(self._state.guard.check)
                raise
            except ScreenChanged as change:
                looks += 1
                is_late = attempt.was_asked or time.monotonic() - start > attempt.limit()
                # Coordinates and keys that a model chose from one picture mean nothing on another.
                is_described = isinstance(step, Step) and bool(step.descriptions)
                is_stale = options.scene and not (attempt.was_asked or is_described)
                if record.sent:
                    raise NotAsSaid(f"The step was begun, and could not be finished. {change}") from None
                if is_stale or (is_late and looks >= MOST_LOOKS):
                    raise ScreenChanged(f"Nothing was done: the screen changed first. {change}") from None
                notice = f"{change} {_NEW_LOOK}" if attempt.was_asked else ""
                pointed, options = None, replace(options, scene=None)
                if attempt.was_asked:
                    self.menus.forget()

    async def _finished(self, attempt: Attempt, done: Done) -> StepResult:
        state, options, record, preview = self._state, attempt.options, attempt.record, attempt.confirmed
        summary = done.summary or (summaries.report(record.preview, done=True) if record.preview else "Done")
        notes = list(done.notes)
        if preview and preview.corrections():
            notes += await asyncio.to_thread(state.store.keep_corrections, preview)
        elif preview and options.is_constant and record.sent:
            await asyncio.to_thread(state.store.learn, options.key, preview)
        if record.preview and not options.is_condition:
            logged = summary if done.value is None else summaries.report(record.preview, done=True)
            await asyncio.to_thread(record.end, "done", " ".join(done.notes), logged, checked=done.checked)
        masked = self._services.secrets.masked
        return StepResult(
            "done",
            masked(summary),
            done.checked,
            done.value,
            tuple(map(masked, notes)),
            tuple(record.sent),
            record.preview,
            record.entry,
            approved=attempt.was_asked,
        )

    async def _failure(self, step: Step | CLA, halt: Halt, record: StepRecord, *, logs: bool) -> StepResult:
        """A reason quotes the screen, where a secret may show."""
        error, masked = halt.error, self._services.secrets.masked
        error.args = (masked(str(error)),)
        if isinstance(error, NotAsSaid) and MASK in masked(f"{error.wanted} {error.found}"):
            error.wanted = error.found = ""
        outcome = outcome_of(error)
        if logs:
            record.preview = record.preview or halt.preview
            await self._log(record, outcome, str(error), getattr(step, "verb", getattr(step, "type", "")))
        preview = halt.preview or record.preview
        return StepResult(
            outcome, str(error), actions=tuple(record.sent), preview=preview, entry=record.entry, error=error
        )

    async def _log(self, record: StepRecord, outcome: LogOutcome, message: str = "", what: str = "") -> None:
        """A log that cannot be written must not hide why the step ended."""
        with contextlib.suppress(PointsayError):
            if record.preview:
                await asyncio.shield(asyncio.to_thread(record.end, outcome, message))
            elif what:
                await asyncio.to_thread(record.refuse, what, message)


def read_line(line: str, *, secret: bool = False) -> tuple[Clause, ...]:
    """`parse_line`, refusing what no procedure does. With `secret`, all the text that it types is secret."""
    try:
        clauses = parse_line(line)
    except BadInput:
        if not secret:
            raise
        clauses = ()
    for step in (step for clause in clauses for step in clause.steps if not clause.label):
        check_known(step)
    if not secret:
        return clauses
    if not any(step.verb in ("type", "set") for clause in clauses for step in clause.steps):
        raise BadInput(
            'This sentence does not type anything. For a secret, write: type "…" into the Password field'
        )
    return tuple(
        Clause(MASK, tuple(replace(step, secret=step.verb in ("type", "set")) for step in clause.steps))
        if any(step.verb in ("type", "set") for step in clause.steps)
        else clause
        for clause in clauses
    )
