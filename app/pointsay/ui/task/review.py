"""A running task, as its tab shows it: the proposed step on the picture, with the model's reason."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from pointsay.agents.supervision import Proposal, TaskObserver
from pointsay.runner import Answer, Question
from pointsay.tools.observation import ActionOutcome
from pointsay.ui.preview.confirm_panel import ConfirmPanel
from pointsay.ui.widgets import label

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_LONGEST_REASON = 4000
_REASON_LINES = 3


class Review(TaskObserver):
    """`controls` are the tab's own buttons, which share the bar."""

    def __init__(self, context: "AppContext", on_progress: Callable[[], None], *controls: QWidget) -> None:
        self.view = ConfirmPanel(context, "Task", "task", *controls)
        self.reason = label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reason_box = QScrollArea(widgetResizable=True)
        self.reason_box.setWidget(self.reason)
        self.reason_box.setFixedHeight(_REASON_LINES * self.reason.fontMetrics().lineSpacing())
        self._context = context
        self._on_progress = on_progress

    def show_reason(self, lead: str, text: str) -> None:
        self.reason.setText(text and f"{lead}: {text[:_LONGEST_REASON]}")

    def thinking(self) -> None:
        self.view.show_live("The model is working out the next step…", self._stop_hint(), busy=True)
        self.show_reason("", "")
        self._on_progress()

    def holding(self) -> None:
        self.view.show_live("Paused.", "Nothing happens until you press Resume.")

    def began(self, proposal: Proposal) -> None:
        if proposal.preview:
            self.view.show_preview(proposal.preview, self._stop_hint(), proposal.warning)
        else:
            self.view.show_live(proposal.words, self._stop_hint())
        self.show_reason("Why", proposal.reason)
        self._on_progress()

    def finished(self, proposal: Proposal, outcome: ActionOutcome) -> None:
        self.view.show_live("Looking…", self._stop_hint(), busy=True)
        self._on_progress()

    async def answer(self, question: Question) -> Answer:
        self.show_reason("Why", question.reason)
        self._on_progress()
        return await self.view.ask(question, ["correct"])

    def _stop_hint(self) -> str:
        return f"{self._context.key_words('stop')} stops at once."
