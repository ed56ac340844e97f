"""The proposed step on the picture, with the model's reason and the buttons that answer it."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from pointsay.agents.supervision import Approve, Correct, Decision, Proposal, Skip, TaskObserver
from pointsay.control.preview import Preview
from pointsay.errors import BadInput
from pointsay.language.parser import parse_sentence
from pointsay.language.step import Step
from pointsay.tools.observation import ActionOutcome
from pointsay.ui import dialogs
from pointsay.ui.preview.confirm_view import ConfirmView
from pointsay.ui.widgets import button, label

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_HOW_TO_CORRECT = 'Say what to do instead, such as: click Cancel, type "Hello" into Name, or press ctrl+s.'
_LONGEST_REASON = 4000
_REASON_LINES = 3


class Review(TaskObserver):
    """`controls` are the tab's own buttons, which share the bar."""

    def __init__(self, context: "AppContext", *controls: QWidget) -> None:
        self.approve = button("Approve", self._approve, "primary")
        self.correct = button("Correct…", self._ask_for_correction, tip="Do another step in its place")
        self.skip = button("Skip", lambda: self._answer(Skip()), tip="Leave it, and let the model go on")
        self.view = ConfirmView(context, self.approve, self.correct, self.skip, *controls)
        self.reason = label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reason_box = QScrollArea(widgetResizable=True)
        self.reason_box.setWidget(self.reason)
        self.reason_box.setFixedHeight(_REASON_LINES * self.reason.fontMetrics().lineSpacing())
        self.on_progress: Callable[[], None] = lambda: None
        self.proposal: Proposal | None = None  # the one that awaits an answer
        self._context = context
        self._decision: asyncio.Future[Decision] | None = None
        self._correcting: asyncio.Task[None] | None = None
        self.view.on_corrected = self._allow
        context.hotkey.connect(self._on_hotkey)
        self._show_buttons(False)

    def show_reason(self, lead: str, text: str) -> None:
        self.reason.setText(text and f"{lead}: {text[:_LONGEST_REASON]}")

    def thinking(self) -> None:
        self.view.show_live("The model is working out the next step…", self._stop_hint(), busy=True)
        self.show_reason("", "")
        self.on_progress()

    def holding(self) -> None:
        self.view.show_live("Paused.", "Nothing happens until you press Resume.")

    def doing(self, proposal: Proposal) -> None:
        self._show(proposal, self._stop_hint())

    def ended(self, proposal: Proposal, outcome: ActionOutcome) -> None:
        self.view.show_live("Looking…", self._stop_hint(), busy=True)
        self.on_progress()

    async def decide(self, proposal: Proposal) -> Decision:
        self.proposal, self._decision = proposal, asyncio.get_running_loop().create_future()
        self._show(proposal, self._how_to_answer(proposal))
        self._show_buttons(True)
        keyed = proposal.menu_is_open
        self.approve.setText(f"Approve ({self._context.key_words('confirm')})" if keyed else "Approve")
        self._allow(proposal.preview)
        self._get_attention()
        try:
            return await self._decision
        finally:
            self.proposal = self._decision = None
            self._show_buttons(False)
            if self._correcting:
                self._correcting.cancel()

    def _show(self, proposal: Proposal, hint: str) -> None:
        if proposal.preview:
            self.view.show_preview(proposal.preview, hint, proposal.warning)
        else:
            self.view.show_live(proposal.words, f"{proposal.warning} {hint}".strip())
        self.show_reason("Why", proposal.reason)
        self.on_progress()

    def _how_to_answer(self, proposal: Proposal) -> str:
        key = self._context.key_words("confirm")
        if proposal.menu_is_open:
            return f"Press {key} to approve: a click here would close the open menu."
        has_point = proposal.preview and proposal.preview.targets
        return f"Enter or {key} approves." + (" Click in the picture to move the point." if has_point else "")

    def _get_attention(self) -> None:
        """Never by turning to this tab: an Enter that was meant for another would approve the step."""
        window = self._context.window
        if self.view.isVisible():
            self.view.setFocus()
        else:
            self._context.tell(
                "The task is waiting for you.", offer=("Show", lambda: window.open_tab("Task"))
            )
        if not window.isActiveWindow():
            QApplication.alert(window)

    def _stop_hint(self) -> str:
        return f"{self._context.key_words('stop')} stops at once."

    def _show_buttons(self, showing: bool) -> None:
        for control in (self.approve, self.correct, self.skip):
            control.setVisible(showing)

    def _allow(self, preview: Preview | None) -> None:
        self.approve.setEnabled(preview is None or preview.status == "found")

    def _answer(self, decision: Decision) -> None:
        if self._decision and not self._decision.done():
            self._decision.set_result(decision)

    def _approve(self) -> None:
        self._answer(Approve(self.view.preview))

    def _on_hotkey(self, name: str) -> None:
        if (
            name == "confirm"
            and self._context.can_see(self.approve)
            and self._context.own_windows.leader is self._context.window
        ):
            self.approve.click()

    def _ask_for_correction(self) -> None:
        self._correcting = self._context.spawn(self._take_correction())

    async def _take_correction(self) -> None:
        preview = self.proposal and self.proposal.preview
        proposed = preview.step if preview and not preview.masks_text else None
        line = proposed.sentence() if isinstance(proposed, Step) else ""
        explanation = _HOW_TO_CORRECT
        while (typed := await dialogs.ask_text(self.view, "Correct the step", explanation, line)) is not None:
            try:
                step = parse_sentence(typed)
            except BadInput as error:
                explanation, line = str(error), typed
            else:
                return self._answer(Correct(step))
        return None
