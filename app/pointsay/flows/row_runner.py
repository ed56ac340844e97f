"""One time through a flow's steps: conditions, time limits, and turning to the person when a step cannot go on."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.errors import BadInput, PointsayError, ScreenChanged, Stopped
from pointsay.flows import instructions
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.instructions import (
    Await,
    Command,
    Condition,
    ExpectText,
    IfShows,
    IfValue,
    Read,
    ScrollUntil,
)
from pointsay.flows.learned_targets import LearnedTargets
from pointsay.flows.observer import Answer, FlowObserver, Question, RunPosition
from pointsay.flows.plan import line_breaker
from pointsay.flows.player import ORIGIN, Cue, CutShort, Halt, Player, would_submit
from pointsay.flows.takeover import Interrupted
from pointsay.flows.variables import filled_description, key_of, names_in
from pointsay.language.step import MASK, Step

ACT_SECONDS = 10.0
WAIT_SECONDS = 30.0
SCROLL_SECONDS = 120.0
_REST_SECONDS = 0.6  # for the hand that pressed the button to leave the mouse


class SkipStep(Exception):
    pass


class Abandoned(Exception):
    """The row is given up: with `halt.error` the run ends, and with `skip` it goes on to the next."""

    def __init__(self, halt: Halt, *, skip: bool) -> None:
        super().__init__(str(halt))
        self.halt, self.skip = halt, skip


class RowRunner:
    """Our windows stay out of the way from `begin` to `end`, but for the questions."""

    def __init__(self, services: Services, flow: Flow, observer: FlowObserver) -> None:
        self.flow = flow
        self.step_by_step = False
        self._learned = LearnedTargets(runs_folder(flow))
        self.player = Player(services, self._learned, flow.targets)
        self._services = services
        self._observer = observer
        self._hidden = contextlib.AsyncExitStack()
        self._place = RunPosition(0, 0, 0, "")
        self._values: dict[str, str] = {}

    async def begin(self) -> None:
        await asyncio.to_thread(self._learned.load)
        await asyncio.to_thread(self._services.offline.warm_up)
        await self._take_over(rest=self._services.controller.scene_capture.own_windows is not None)

    async def end(self) -> None:
        await self._hidden.aclose()

    async def take(self, place: RunPosition, values: dict[str, str]) -> str:
        """Do one step, adding what it reads to `values`, and say what was done."""
        self._place, self._values = place, values
        step, done = self.flow.steps[place.step - 1], []
        try:
            for index, part in enumerate(step.parts):
                self.player.watch.step = (place.step, index)
                words = await self._attended(part, self.cue(step, part, index))
                if words is None:
                    return "Not needed"
                done += [words] if words else []
        except SkipStep:
            done.append("Skipped")
        return ", then ".join(done)

    def cue(self, step: FlowStep, part: Command | Condition, index: int) -> Cue:
        usual = self.flow.timeout or (
            WAIT_SECONDS if isinstance(part, Await) and part.verb == "wait" else ACT_SECONDS
        )
        usual = {IfShows: 0.0, ScrollUntil: SCROLL_SECONDS}.get(type(part), usual)
        constant = not any(names_in(words) for words in instructions.descriptions(part))
        details = {"flow": self.flow.name, "row": self._place.row, "step": self._place.step}
        return Cue((self._place.step, index), step.timeout or usual, constant, details)

    def filled(self, command: Command, values: dict[str, str]) -> Command:
        if (
            isinstance(command, Step)
            and {key_of(name) for name in names_in(command.text)} & self.flow.secret_keys
        ):
            command = replace(command, secret=True)
        return instructions.with_values(command, values)

    async def _attended(self, part: Command | Condition, cue: Cue) -> str | None:
        pointed: Preview | None = None
        while True:
            try:
                return await self._perform(part, cue, pointed)
            except Stopped:
                raise
            except Interrupted as why:
                question = Question("pause", self._place, str(why), cut_short=isinstance(why, CutShort))
                halt = Halt(Stopped(str(why)))
            except (Halt, PointsayError) as fault:
                halt = self._masked(fault if isinstance(fault, Halt) else Halt(fault))
                if halt.preview and halt.preview.status != "found":
                    await self._services.controller.note(halt.preview, origin=ORIGIN, details=cue.details)
                question = Question("halt", self._place, str(halt), halt.preview, halt.can_point)
            pointed = await self._ask(question, halt)

    def _masked(self, halt: Halt) -> Halt:
        """A reason quotes the screen, where a secret may show."""
        reason = str(halt)
        for secret in filter(None, map(self._values.get, self.flow.secret_keys)):
            reason = reason.replace(secret, MASK)
        halt.args = halt.error.args = (reason,)
        return halt

    async def _ask(self, question: Question, halt: Halt) -> Preview | None:
        await self._hidden.aclose()
        try:
            answer: Answer = await self._observer.answer(question)
        except (Stopped, asyncio.CancelledError):
            if question.kind != "halt":
                raise
            answer = "end"  # Stop at a halt still leaves the halt in the report
        if answer == "end":
            raise Abandoned(halt, skip=False)
        if isinstance(answer, Preview) and answer.corrections():
            await self._keep(answer)
        await self._take_over(rest=True)
        if answer == "skip row":
            raise Abandoned(halt, skip=True)
        if answer == "skip step":
            raise SkipStep
        return answer if isinstance(answer, Preview) else None

    async def _keep(self, preview: Preview) -> None:
        targets = await asyncio.to_thread(self.player.finder("act").corrected, preview)
        if targets is not None:
            self.player.pointed = targets
        self._observer.pointed(targets)

    async def _take_over(self, *, rest: bool) -> None:
        watch = self.player.watch
        await self._hidden.enter_async_context(
            self._services.controller.scene_capture.own_windows_hidden("act")
        )
        await self._observer.underway()
        last, since = await asyncio.to_thread(watch.pointer), time.monotonic()
        while rest and time.monotonic() - since < _REST_SECONDS:
            await asyncio.sleep(0.05)
            if (now := await asyncio.to_thread(watch.pointer)) != last:
                last, since = now, time.monotonic()
        await asyncio.to_thread(watch.take_over)

    async def _perform(self, part: Command | Condition, cue: Cue, pointed: Preview | None) -> str | None:
        """None for a condition that does not hold."""
        player, values = self.player, self._values
        if isinstance(part, IfValue):
            return "" if part.holds(values) else None
        if isinstance(part, IfShows):
            _, shows = await player.shows(
                filled_description(part.target, values), cue.seconds, gone=part.negated
            )
            return "" if shows else None
        match command := self.filled(part, values):
            case Step(verb="wait"):
                await player.rest(command.seconds)
                return f"Waited {command.seconds:g} s"
            case Step():
                assert isinstance(part, Step)
                return (await self._do(command, cue, pointed, line_breaker(part, values)))[1]
            case Await() | ScrollUntil() if pointed:
                return f"{summaries.name_of(pointed.targets[0])} shows"
            case Await():
                return await player.wait(command, cue)
            case ScrollUntil():
                return await player.scroll_until(command, cue, self._scroller(command.scroll, cue))
            case ExpectText():
                await player.text_at(command, cue)
                return f'"{summaries.shortened(command.target)}" says what was expected'
            case Read():
                key, chosen = key_of(command.variable), pointed and await player.value_in(pointed)
                values[key] = chosen or await player.text_at(command, cue)
                return f'Read "{MASK if key in self.flow.secret_keys else summaries.shortened(values[key])}"'

    async def _do(
        self, step: Step, cue: Cue, preview: Preview | None, line_breaker: str = ""
    ) -> tuple[Preview, str]:
        deadline = time.monotonic() + cue.seconds
        while True:
            is_last = time.monotonic() > deadline
            if preview is None:
                preview = await self.player.find(step, cue, deadline, in_full=self.step_by_step)
                if self.step_by_step:
                    question = Question("approve", self._place, "", preview, can_point=True)
                    preview = await self._ask(question, Halt(Stopped("The step was not approved.")))
                    deadline, is_last = time.monotonic() + cue.seconds, False
                    if preview is None:
                        continue
            if line_breaker and would_submit(preview):
                problem = f"{{{line_breaker}}} has several lines, and Enter could send the form. Make it one."
                raise Halt(BadInput(problem), preview)
            try:
                return preview, await self.player.act(preview, cue)
            except ScreenChanged as change:
                if is_last:
                    raise Halt(change, preview) from None
                preview = None

    def _scroller(self, step: Step, cue: Cue) -> Callable[[Preview | None], Awaitable[Preview]]:
        cue = replace(cue, constant=False, seconds=min(cue.seconds, self.flow.timeout or ACT_SECONDS))

        async def scroll(done: Preview | None) -> Preview:
            return (await self._do(step, cue, done and await self.player.at_same_place(done)))[0]

        return scroll
