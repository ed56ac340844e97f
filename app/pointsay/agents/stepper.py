"""An agent's actions as steps for the runner, and their results as words for the model."""

import asyncio
import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pointsay.actions import CLA, CustomAction
from pointsay.actions.cla import points_of
from pointsay.agents import action_kinds, action_labels, risk
from pointsay.agents.errors import NeedsApproval
from pointsay.agents.supervision import Proposal, TaskObserver
from pointsay.control import summaries
from pointsay.control.preview import PERSON, Preview
from pointsay.control.secrets import SecretMasker
from pointsay.errors import PointsayError, ScreenChanged, Stopped
from pointsay.grounding.result import Locator
from pointsay.llm.errors import ModelError
from pointsay.runner import (
    Answer,
    Approve,
    Policy,
    Prompter,
    Question,
    Skip,
    StepOptions,
    StepResult,
    StepRunner,
)
from pointsay.tools.local import MISTAKES, LocalComputer, done_with, for_a_model
from pointsay.tools.observation import ActionOutcome
from pointsay.tools.toolbox import Toolbox


class Stepper(Prompter):
    """With no observer it acts without asking, and refuses what a provider wants checked."""

    def __init__(
        self,
        computer: LocalComputer,
        toolbox: Toolbox,
        observer: TaskObserver | None,
        grounder: Locator | None,
    ) -> None:
        self.ask_every_step = True
        self.count = 0  # of the steps that were proposed; looking is not one
        self.task_id = uuid.uuid4().hex
        self._computer = computer
        self._toolbox = toolbox
        self._observer = observer
        self._grounder = grounder
        self._runner: StepRunner | None = None
        self._proposal = Proposal("approve", "")
        self._details: dict[str, Any] = {}
        self._approved = False
        self._harm = ""  # that the words of the step at hand warn of
        self._overtaken: CLA | None = None  # the last action, if the screen changed under it

    async def take(self, action: CLA, turn: Sequence[CLA]) -> ActionOutcome:
        """A mistake that the model can mend comes back as the outcome. Any other fault raises."""
        warning, is_look = action_kinds.safety_warning(action), action_kinds.is_passive(action)
        if is_look and not warning and action_kinds.kind_of(action) != "wait":
            try:
                return await self._computer.answer(action) or ActionOutcome("done")
            except MISTAKES as mistake:
                return await self.refuse(str(mistake))
        self._begin(
            action_kinds.kind_of(action).replace("_", " ").capitalize(), action.reasoning or "", warning, turn
        )
        bare = action.model_copy(update={"reasoning": None, "logs": None})
        try:
            outcome = await (self._call(bare) if is_look or self._toolbox.takes(bare) else self._send(bare))
        except PointsayError as error:
            outcome = ActionOutcome("failed", str(error))
            # Without its grounding model, the planner may still name things that the offline locator is sure of.
            if not (isinstance(error, MISTAKES) or (isinstance(error, ModelError) and error.fallback)):
                self._end(outcome)
                raise
        return self._end(replace(outcome, approved=self._approved))

    async def refuse(self, mistake: str) -> ActionOutcome:
        """Account for something that the model sent and that is no action."""
        self._begin("An action that cannot be done", "", "", ())
        await self._computer.note_failure("an action of the model", mistake, self._details)
        return self._end(ActionOutcome("failed", mistake))

    async def review(self, preview: Preview) -> tuple[Preview, str]:
        if not self._observer:
            return preview, ""
        controller, frame = await self._computer.connect(), preview.scene.frame
        reading = await self._computer.read(preview.scene)
        pointer = await asyncio.to_thread(controller.scene_capture.pointer)
        preview = action_labels.in_words(preview, reading)
        harm = risk.warning_about(
            preview, reading, self._proposal.reason, pointer and frame.to_image(pointer)
        )
        return preview, "" if self._harm else harm

    async def answer(self, question: Question) -> Answer:
        self._proposal, self._approved = replace(question, number=self.count), False
        if self._observer is None:
            raise NeedsApproval(f"{question.warning} Pass approve= to run(), so that a person is asked.")
        answer = await self._observer.answer(self._proposal)
        if isinstance(answer, Skip) and answer.scope == "run":
            raise Stopped
        self._approved = isinstance(answer, Approve)
        return answer

    def doing(self, preview: Preview) -> None:
        self._proposal = replace(self._proposal, words=summaries.proposal(preview), preview=preview)
        if self._observer:
            self._observer.began(self._proposal)

    def _begin(self, words: str, reason: str, warning: str, turn: Sequence[CLA]) -> None:
        self.count += 1
        self._proposal = Proposal("approve", words, None, warning, reason, self.count)
        self._approved, typed = False, SecretMasker()
        for action in turn:  # a reason may quote a password before the step that shows it to be one
            typed.add(action_kinds.typed_by(action))
        self._details = {"task": self.task_id, "number": self.count, "reason": typed.masked(reason)[:2000]}

    def _end(self, outcome: ActionOutcome) -> ActionOutcome:
        if self._observer:
            self._observer.finished(self._proposal, outcome)
        return outcome

    async def _call(self, action: CLA) -> ActionOutcome:
        """A wait, a look that has to be asked about, or one of the environment's own tools."""
        is_tool, stop_token = self._toolbox.takes(action), (await self._computer.connect()).stop_token
        if is_tool and isinstance(action, CustomAction):
            self._proposal = replace(self._proposal, words=f"Call {action.action}")
        if self._proposal.warning or (is_tool and self.ask_every_step and self._observer):
            answer = await stop_token.guard(self.answer(self._proposal))
            if not isinstance(answer, Approve):
                self._computer.forget()  # the person may have done it by hand
                await self._computer.note_failure(self._proposal.words, "It was skipped.", self._details)
                return _skipped(answer.note if isinstance(answer, Skip) else answer.line)
        if self._observer:
            self._observer.began(self._proposal)
        if is_tool:
            self._computer.forget()
            return await stop_token.guard(self._toolbox.perform(action))
        return await self._computer.perform(action, self._details)

    async def _send(self, action: CLA) -> ActionOutcome:
        computer, asks = self._computer, bool(self._observer and self.ask_every_step)
        await computer.connect()
        self._runner = self._runner or StepRunner(computer.services, Policy(computer.origin), self)
        self._runner.policy = Policy(computer.origin, "before input" if asks else "when warned")
        # A model that has seen the change and still points there means a target that never stands still.
        insists = action == self._overtaken and bool(points_of(action)) and not asks
        self._harm = risk.warning_about_call(action, self._proposal.reason) if self._observer else ""
        options = StepOptions(
            number=self.count,
            details=self._details,
            scene=await computer.latest(),
            locator=self._grounder,
            rechecks=not insists,
            warning=self._proposal.warning or self._harm,
            reason=self._proposal.reason,
        )
        result = await computer.run(action, options, self._runner)
        self._overtaken = action if isinstance(result.error, ScreenChanged) else None
        if result.preview and not result.is_done and result.preview.status != "found":
            self._proposal = replace(
                self._proposal, words=summaries.proposal(result.preview), preview=result.preview
            )
        return self._outcome_of(action, for_a_model(result).or_raise())

    def _outcome_of(self, action: CLA, result: StepResult) -> ActionOutcome:
        if result.skip:
            return _skipped(result.skip.note)
        self._proposal = replace(self._proposal, words=result.summary)
        if result.replaced:
            self._approved = False  # what the model proposed was not
            return ActionOutcome("declined", f"Not done. The person did this instead: {result.summary}.")
        if result.preview and any(each.source == PERSON for each in result.preview.results):
            return ActionOutcome("done", f"Done, at a point that the person chose: {result.summary}.")
        return done_with(action, result)


def _skipped(note: str) -> ActionOutcome:
    return ActionOutcome(
        "declined", "Not done: the person skipped this step." + (f" They say: {note}" if note else "")
    )
