"""A running flow, as a person at a terminal sees and answers it."""

from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.cli.prompter import TerminalPrompter
from pointsay.control import summaries
from pointsay.errors import BadInput, Stopped
from pointsay.flows.journal import Progress
from pointsay.flows.observer import FlowObserver, HalfDone, RunPosition, half_done_choices, half_done_story
from pointsay.flows.plan import Plan
from pointsay.flows.run_report import outcome_of
from pointsay.flows.takeover import IDLE_SECONDS, TakeoverDetector
from pointsay.runner import Answer, Approve, Question, Skip

_CHOICES: dict[HalfDone, str] = {
    "again": "do it again from the first step",
    "continue": "continue from that step",
    "retry": "that step was not done: do it and go on",
    "next": "that step was done: go on after it",
    "done": "it is done",
    "skip": "leave it out",
}


class TerminalFlowObserver(TerminalPrompter, FlowObserver):
    can_skip = True

    def __init__(
        self, services: Services, plan: Plan, half_done: HalfDone | None, *, every_step: bool
    ) -> None:
        super().__init__(services)
        self.takeover: TakeoverDetector | None = None
        self._plan = plan
        self._half_done = half_done
        self._every_step = every_step

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:
        if self._every_step:
            print(
                f"{place.step}. {summaries.shortened(place.sentence, 100)}: {summaries.shortened(words, 400)}",
                flush=True,
            )

    def row_ended(self, index: int, progress: Progress) -> None:
        if self._plan.data:
            read = "".join(
                f", {self._plan.flow.outputs[key]}: {value}" for key, value in progress.read.items() if value
            )
            number, count = self._plan.records[index].number, len(self._plan.records)
            print(
                summaries.shortened(
                    f"Row {number} ({index + 1} of {count}): {outcome_of(progress)}{read}", 300
                ),
                flush=True,
            )

    async def answer(self, question: Question) -> Answer:
        if question.kind == "pause":
            terminal.say(f"Paused at {question.place}. {question.words}")
            if not (terminal.can_ask() or question.cut_short):
                return await self._await_idleness()
        return await super().answer(question)

    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        story = summaries.shortened(half_done_story(self._plan, index, progress), 400)
        choices = {name: _CHOICES[name] for name in half_done_choices(progress)}
        if self._half_done in choices:
            return self._half_done
        if not terminal.can_ask():
            raise BadInput(
                f"{story} Look in the program, then add --half-done with one of: {', '.join(choices)}."
            )
        menu = "   ".join(f"{name[0]}: {words}" for name, words in choices.items())
        answer = await terminal.ask(f"{story} Look in the program.\n{menu}   q: stop")
        for name in choices:
            if answer.lower() in (name, name[0]):
                return name
        raise Stopped("Nothing was done.")

    async def _await_idleness(self) -> Answer:
        assert self.takeover
        terminal.say(
            f"It goes on with {self.key}, or once its program is in front "
            f"and the mouse has rested for {IDLE_SECONDS:g} s."
        )
        self.confirmed.clear()
        return Approve() if await self.takeover.await_idleness(self.confirmed.is_set) else Skip(scope="run")
