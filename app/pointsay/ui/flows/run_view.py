"""The picture of a run, and the buttons that answer it."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QPushButton

from pointsay.control.preview import Preview
from pointsay.control.summaries import about, shortened
from pointsay.flows.observer import Answer, Question
from pointsay.flows.run_report import area_of
from pointsay.screen.stacking import open_menus
from pointsay.ui.preview.confirm_view import ConfirmView
from pointsay.ui.widgets import button, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_LAYOUT_DEPTH = 3
_CUT_SHORT = "Part of the text was typed. Going on types all of it again, so look at the field first."


def _title(question: Question) -> str:
    return f"{'Paused' if question.kind == 'pause' else 'Halted'} at {question.place}."


class RunView(ConfirmView):
    """The owner lays out `buttons`, which show only while a question is open."""

    def __init__(self, context: "AppContext") -> None:
        super().__init__(context)
        self.question: Question | None = None
        self.wants_the_rest = False  # without any more asking
        self.accept = button("", self._accept, "primary")
        self.go_on = button("", lambda: self._give("go on"))
        self.rest = button(
            "Do the rest", self._accept_all, tip="Do this step and all the others without asking"
        )
        self.skip_step = button("Skip step", lambda: self._give("skip step"))
        self.skip_row = button(
            "Skip row", lambda: self._give("skip row"), tip="Leave this row, and do the next"
        )
        self.end = button("End the run", lambda: self._give("end"))
        self.buttons = (self.end, self.skip_row, self.skip_step, self.rest, self.go_on, self.accept)
        self._workbench = context
        self._answer: asyncio.Future[Answer] | None = None
        self.on_corrected = lambda _: self._allow()
        self.words_for = self._halt_words
        context.hotkey.connect(self._on_hotkey)
        self._show_buttons()

    @property
    def usual(self) -> QPushButton:
        """What Enter presses."""
        return self.go_on if self.accept.isHidden() else self.accept

    async def ask(self, question: Question, *, has_rows: bool) -> Answer:
        self.question, self._answer = question, asyncio.get_running_loop().create_future()
        is_step = question.kind == "approve"
        self.accept.setText("Do it" if is_step else "Use this and go on")
        self.go_on.setText("Go on" if question.kind == "pause" else "Look again")
        styled(self.go_on, "" if question.can_point else "primary")
        self._show_buttons(
            self.end,
            self.skip_step,
            *([self.accept] if question.can_point else []),
            *([] if is_step else [self.go_on]),
            *([self.rest if is_step else self.skip_row] if has_rows else []),
        )
        self._show(question)
        self._allow()
        self._get_attention()
        try:
            return await self._answer
        finally:
            self.question = self._answer = None
            self._show_buttons()
            self.pane.fit()

    def _show(self, question: Question) -> None:
        preview, key = question.preview, self._workbench.key_words("confirm")
        if preview is None:
            detail = f"{question.reason} {_CUT_SHORT if question.cut_short else ''}".strip()
            self.show_live(_title(question), detail, "warning" if question.kind == "pause" else "danger")
            return
        in_menu = f"Press {key} to do it: a click here would close the open menu."
        self.show_preview(
            preview, in_menu if open_menus(preview.scene.windows) else f"Enter or {key} does it."
        )
        for _ in range(_LAYOUT_DEPTH):  # the pane's size is needed now
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.pane.show_area(area_of(preview))

    def _halt_words(self, preview: Preview) -> tuple[str, str] | None:
        question = self.question
        if not question or question.kind == "approve":
            return None
        if question.can_point and preview.status == "found" and preview.corrections():
            words, target = preview.corrections()[-1]
            return f"Use {about(target)}", f'The flow will keep it as "{shortened(words)}".'
        advice = " Click the right thing in the picture, or mend the screen and look again."
        return _title(question), question.reason + (advice if question.can_point else "")

    def _allow(self) -> None:
        preview, question = self.preview, self.question
        is_settled = bool(preview and question and (question.kind == "approve" or preview.corrections()))
        self.accept.setEnabled(is_settled and preview is not None and preview.status == "found")

    def _get_attention(self) -> None:
        """Never by turning to this tab: an Enter that was meant for another would answer."""
        window = self._workbench.window
        if self.isVisible():
            self.setFocus()
        else:
            self._workbench.tell(
                "The flow is waiting for you.", offer=("Show", lambda: window.open_tab("Flows"))
            )
        if not window.isActiveWindow():
            QApplication.alert(window)

    def _show_buttons(self, *showing: QPushButton) -> None:
        for each in self.buttons:
            each.setVisible(each in showing)

    def _give(self, answer: Answer) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def _accept(self) -> None:
        if self.preview:
            self._give(self.preview)

    def _accept_all(self) -> None:
        self.wants_the_rest = True
        self._accept()

    def _on_hotkey(self, name: str) -> None:
        context = self._workbench
        if name == "confirm" and context.can_see(self.usual) and context.own_windows.leader is context.window:
            self.usual.click()
