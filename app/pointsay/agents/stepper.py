"""One step of a task: preview it, ask if it has to be asked about, do it and log it."""

import asyncio
import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pointsay.actions import CLA, CustomAction
from pointsay.actions.cla import points_of
from pointsay.agents import action_kinds, action_labels, risk
from pointsay.agents.errors import NeedsApproval
from pointsay.agents.supervision import Approve, Correct, Decision, Proposal, Skip, TaskObserver
from pointsay.control import log, summaries
from pointsay.control.menus import menu_opened_by, with_openers
from pointsay.control.preview import PERSON, Preview
from pointsay.errors import PointsayError, ScreenChanged, Stopped, TargetNotFound
from pointsay.grounding.result import Locator
from pointsay.language.step import Step
from pointsay.screen.stacking import open_menus
from pointsay.tools.local import MISTAKES, LocalComputer
from pointsay.tools.observation import ActionOutcome
from pointsay.tools.toolbox import Toolbox

_MOST_LOOKS = 3
_SHORTEST_SECRET = 4
_CHANGED = "The screen changed, so this is a new look."


class Stepper:
    """With no supervisor it acts without asking, and refuses what a provider wants checked."""

    def __init__(
        self,
        computer: LocalComputer,
        toolbox: Toolbox,
        supervisor: TaskObserver | None,
        grounder: Locator | None,
    ) -> None:
        self.ask_every_step = True
        self.count = 0  # of the steps that were proposed; looking is not one
        self._computer = computer
        self._toolbox = toolbox
        self._supervisor = supervisor
        self._grounder = grounder
        self.task_id = uuid.uuid4().hex
        self._proposal = Proposal(0, "")
        self._details: dict[str, Any] = {}
        self._approved = False
        self._done: Preview | None = None  # the last step, which may have opened a menu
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
            if not isinstance(error, MISTAKES):
                self._end(outcome)
                raise
        return self._end(replace(outcome, approved=self._approved))

    async def refuse(self, mistake: str) -> ActionOutcome:
        """Account for something that the model sent and that is no action."""
        self._begin("An action that cannot be done", "", "", ())
        await self._computer.note_failure("an action of the model", mistake, self._details)
        return self._end(ActionOutcome("failed", mistake))

    def _begin(self, words: str, reason: str, warning: str, turn: Sequence[CLA]) -> None:
        self.count += 1
        self._proposal, self._approved = Proposal(self.count, words, reason, warning), False
        # A reason may quote a password before the step that shows it to be one.
        for typed in map(action_kinds.typed_by, turn):
            reason = reason.replace(typed.strip(), "…") if len(typed.strip()) >= _SHORTEST_SECRET else reason
        self._details = {"task": self.task_id, "number": self.count, "reason": reason[:2000]}

    def _end(self, outcome: ActionOutcome) -> ActionOutcome:
        if self._supervisor:
            self._supervisor.ended(self._proposal, outcome)
        return outcome

    async def _call(self, action: CLA) -> ActionOutcome:
        """A wait, a look that has to be asked about, or one of the environment's own tools."""
        is_tool = self._toolbox.takes(action)
        if is_tool and isinstance(action, CustomAction):
            self._proposal = replace(self._proposal, words=f"Call {action.action}")
        decision = await self._decide(must_ask=is_tool and self.ask_every_step)
        if not isinstance(decision, Approve):
            await self._computer.note_failure(self._proposal.words, "It was skipped.", self._details)
            return _skipped(decision.note if isinstance(decision, Skip) else decision.step.sentence())
        if self._supervisor:
            self._supervisor.doing(self._proposal)
        if is_tool:
            self._computer.forget()
            return await (await self._computer.connect()).stop_token.guard(self._toolbox.perform(action))
        return await self._computer.perform(action, self._details)

    async def _send(self, action: CLA) -> ActionOutcome:
        step: CLA | Step = action
        given, notice, looks = self._proposal.warning, "", 1
        while True:
            preview = await self._propose(step, given, notice)
            decision = await self._decide(must_ask=self.ask_every_step or step is not action or bool(notice))
            if isinstance(decision, Correct):
                await self._computer.note(preview, "skipped", self._details)
                step, notice = decision.step, ""
            elif isinstance(decision, Skip) and (preview.status == "found" or decision.note):
                await self._computer.note(preview, "skipped", self._details)
                return _skipped(decision.note)
            else:  # a doubt that the person left open raises here, and so goes back to the model
                chosen = (decision.preview if isinstance(decision, Approve) else None) or preview
                try:
                    await self._act(chosen, action)
                except ScreenChanged as change:
                    if not self._approved or looks == _MOST_LOOKS:
                        raise ScreenChanged(f"Nothing was done: the screen changed first. {change}") from None
                    notice, looks = _CHANGED, looks + 1
                else:
                    return self._outcome_of(chosen, replaced=step is not action)
            self._computer.forget()

    async def _propose(self, step: CLA | Step, given: str, notice: str) -> Preview:
        """Preview `step`, and make it the current proposal. `given` is the provider's warning."""
        computer, harm = self._computer, ""
        scene = await computer.latest()
        try:
            preview = await computer.preview(step, scene, self._grounder)
        except Stopped:
            raise
        except PointsayError as fault:
            await computer.note_failure(self._proposal.words, fault, self._details)
            raise
        if self._supervisor and preview.status == "found":
            controller = await computer.connect()
            reading = await controller.stop_token.guard(computer.read(scene))
            pointer = await asyncio.to_thread(controller.scene_capture.pointer)
            preview = action_labels.in_words(preview, reading)
            reason = "" if isinstance(step, Step) else self._proposal.reason
            harm = risk.warning_about(preview, reading, reason, pointer and scene.frame.to_image(pointer))
        warning = " ".join(filter(None, (given, notice, harm)))
        self._proposal = replace(
            self._proposal, words=summaries.proposal(preview), warning=warning, preview=preview
        )
        return preview

    async def _decide(self, *, must_ask: bool) -> Decision:
        proposal, self._approved = self._proposal, False
        if not (proposal.warning or (must_ask and self._supervisor)):
            return Approve()
        try:
            if self._supervisor is None:
                raise NeedsApproval(f"{proposal.warning} Pass approve= to run(), so that a person is asked.")
            decision = await (await self._computer.connect()).stop_token.guard(
                self._supervisor.decide(proposal)
            )
        except (Stopped, NeedsApproval) as error:
            if proposal.preview:
                outcome: log.LogOutcome = "stopped" if isinstance(error, Stopped) else "skipped"
                await self._computer.note(proposal.preview, outcome, self._details)
            raise
        self._approved = isinstance(decision, Approve)
        if not self._approved:
            self._computer.forget()  # the person may have done it by hand
        return decision

    async def _act(self, preview: Preview, action: CLA) -> None:
        # A model that has seen the change and still points there means a target that never stands still.
        insists = action == self._overtaken and bool(points_of(action)) and not self._approved
        self._overtaken = None
        if preview.status == "found":
            self._proposal = replace(self._proposal, words=summaries.proposal(preview), preview=preview)
            if self._supervisor:
                self._supervisor.doing(self._proposal)
        # Turning to Pointsay to approve a menu's item closes that menu.
        preview = with_openers(preview, menu_opened_by(self._done, preview.scene) if self._done else None)
        try:
            await self._check_windows(preview)
            entry = await self._computer.act(preview, recheck=not insists, details=self._details)
        except ScreenChanged:
            self._overtaken = action
            raise
        self._proposal = replace(self._proposal, words=entry.summary)
        self._done = preview

    async def _check_windows(self, preview: Preview) -> None:
        """Keys are meant for what the model saw, which the Controller does not know to be an older picture."""
        seen, scene_capture = preview.scene.windows, (await self._computer.connect()).scene_capture
        error: PointsayError
        if preview.window and preview.window.id not in {window.id for window in seen}:
            error = ScreenChanged("A new window has opened.")
        elif (
            not preview.results
            and open_menus(seen)
            and not open_menus(await asyncio.to_thread(scene_capture.windows))
        ):
            error = TargetNotFound("Nothing was done: the menu or pop-up that the keys were for has closed.")
        else:
            return
        self._computer.forget()
        await self._computer.note(preview, "failed", self._details, error)
        raise error

    def _outcome_of(self, preview: Preview, *, replaced: bool) -> ActionOutcome:
        if replaced:
            self._approved = False  # what the model proposed was not
            return ActionOutcome(
                "declined", f"Not done. The person did this instead: {self._proposal.words}."
            )
        if any(result.source == PERSON for result in preview.results):
            return ActionOutcome("done", f"Done, at a point that the person chose: {self._proposal.words}.")
        return ActionOutcome("done")


def _skipped(note: str) -> ActionOutcome:
    return ActionOutcome(
        "declined", "Not done: the person skipped this step." + (f" They say: {note}" if note else "")
    )
