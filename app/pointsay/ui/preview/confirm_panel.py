"""The picture of a proposed step and the buttons that answer it, for the tabs that run steps of their own."""

import asyncio
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Literal

from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from pointsay.control.corrections import Correction
from pointsay.control.preview import Preview, area_of
from pointsay.control.summaries import about, shortened
from pointsay.errors import BadInput
from pointsay.language.parser import parse_line
from pointsay.language.step import Step
from pointsay.perception.cancelling import read_in_thread
from pointsay.runner import Answer, Approve, Correct, Question, Skip
from pointsay.ui import dialogs
from pointsay.ui.preview.markers import marks_for
from pointsay.ui.preview.pane import ScreenPane, arrow_step
from pointsay.ui.preview.preview_bar import PreviewBar
from pointsay.ui.widgets import button, column, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

Offer = Literal["correct", "rest", "skip row", "end"]
"""The answers that only some runs have."""

_CUT_SHORT = "Part of the text was typed. Going on types all of it again, so look at the field first."
_HOW_TO_CORRECT = 'Say what to do instead, such as: click Cancel, type "Hello" into Name, or press ctrl+s.'


class ConfirmPanel(QWidget):
    """Shows the live screen, or a preview that the person can correct.

    It is on the tab called `tab`, for a run that is called `subject`. With `controls`, those and its own
    `buttons` go in its bar; without, the owner lays the buttons out. They show only while a question is open.
    """

    def __init__(self, context: "AppContext", tab: str, subject: str, *controls: QWidget) -> None:
        super().__init__()
        self.question: Question | None = None
        self.wants_the_rest = False  # without any more asking
        self.accept = button("", self._accept, "primary")
        self.go_on = button("", lambda: self._give(Approve()))
        self.correct = button("Correct…", self._ask_for_correction, tip="Do another step in its place")
        self.rest = button(
            "Do the rest", self._accept_all, tip="Do this step and all the others without asking"
        )
        self.skip_step = button("Skip step", lambda: self._give(Skip()), tip="Leave it, and go on")
        self.skip_row = button(
            "Skip row", lambda: self._give(Skip(scope="row")), tip="Leave this row, and do the next"
        )
        self.end = button("End the run", lambda: self._give(Skip(scope="run")))
        self.buttons = (
            self.end,
            self.skip_row,
            self.skip_step,
            self.correct,
            self.rest,
            self.go_on,
            self.accept,
        )
        self.pane = ScreenPane("The screen shows here.")
        self.bar = PreviewBar(*((*self.buttons[::-1], *controls) if controls else ()))
        self._context = context
        self._tab = tab
        self._subject = subject
        self._correction: Correction | None = None
        self._words = ("", "")
        self._answer: asyncio.Future[Answer] | None = None
        self._correcting: asyncio.Task[None] | None = None
        self.setLayout(column(self.pane, self.bar, stretch=self.pane, spacing=10))
        self.pane.pointed.connect(lambda point: self._correct(lambda each: each.point_at(point)))
        self.pane.nudged.connect(lambda dx, dy: self._correct(lambda each: each.nudge(dx, dy)))
        self.bar.picked.connect(lambda number: self._correct(lambda each: each.pick(number)))
        context.live.viewers.append(lambda: self._correction is None and context.can_see(self))
        context.live.changed.connect(self._refresh)
        context.hotkey.connect(self._on_hotkey)
        self._show_buttons()

    @property
    def preview(self) -> Preview | None:
        """What is on show, with the person's corrections."""
        return self._correction.preview if self._correction else None

    @property
    def usual(self) -> QPushButton:
        """What Enter presses."""
        return self.go_on if self.accept.isHidden() else self.accept

    async def ask(self, question: Question, offers: Collection[Offer]) -> Answer:
        self.question, self._answer = question, asyncio.get_running_loop().create_future()
        is_step = question.kind == "approve"
        self.accept.setText("Do it" if is_step else "Use this and go on")
        self.go_on.setText("Go on" if question.kind == "pause" else "Look again")
        styled(self.go_on, "" if question.can_point else "primary")
        showing = {
            self.accept: is_step or question.can_point,
            self.go_on: not is_step,
            self.correct: is_step and "correct" in offers,
            self.rest: is_step and "rest" in offers,
            self.skip_step: True,
            self.skip_row: not is_step and "skip row" in offers,
            self.end: "end" in offers,
        }
        self._show_buttons(*(each for each, shows in showing.items() if shows))
        self._show_question(question)
        self._get_attention()
        try:
            return await self._answer
        finally:
            self.question = self._answer = None
            self._show_buttons()
            if self._correcting:
                self._correcting.cancel()

    def show_preview(self, preview: Preview, hint: str, warning: str = "") -> None:
        self._correction, self._words = Correction(preview), (hint, warning)
        self._refresh()
        self.pane.follow(area_of(preview), self.pane.marks)
        if preview.results:
            self._context.spawn(self._read(self._correction))

    def show_live(self, headline: str, detail: str = "", tone: str = "", *, busy: bool = False) -> None:
        self._correction = None
        self.bar.show_words(headline, detail, tone, busy=busy)
        self._refresh()
        self._context.live.wake()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        digit, step = event.text(), arrow_step(event)
        if digit.isdecimal():
            self._correct(lambda each: each.pick(int(digit)))
        elif step:
            self._correct(lambda each: each.nudge(*step))
        else:
            super().keyPressEvent(event)

    def _show_question(self, question: Question) -> None:
        preview, key = question.preview, self._context.key_words("confirm")
        hint = f"Enter or {key} does it."
        if question.menu_is_open:
            hint = f"Press {key} to do it: a click here would close the open menu."
        elif preview and preview.targets:
            hint += " Click in the picture to move the point."
        if preview:
            self.show_preview(preview, hint, question.warning)
        elif question.kind == "approve":
            self.show_live(question.words, f"{question.warning} {hint}".strip())
        else:
            detail = f"{question.words} {_CUT_SHORT * question.cut_short}".strip()
            self.show_live(_title(question), detail, "warning" if question.kind == "pause" else "danger")

    async def _read(self, correction: Correction) -> None:
        correction.reading = await read_in_thread(
            self._context.services.offline.read, correction.preview.scene
        )

    def _correct(self, change: Callable[[Correction], None]) -> None:
        if self._correction:
            change(self._correction)
            self._refresh()

    def _refresh(self) -> None:
        preview, question = self.preview, self.question
        is_step = bool(question and question.kind == "approve")
        is_settled = is_step or bool(preview and preview.corrections())
        self.accept.setEnabled(is_settled and (preview is None or preview.status == "found"))
        if preview and self._correction:
            self.pane.show_frame(preview.scene.frame)
            self.pane.show_marks(marks_for(preview.results), pointing=bool(preview.results))
            self.bar.show_preview(self._correction, *self._words)
            if question and not is_step:
                headline, detail = self._halt_words(question, preview)
                self.bar.headline.setText(headline)
                self.bar.detail.setText(detail)
        elif self.isVisible():
            self.pane.show_frame(self._context.live.frame, self._context.live.covered)
            self.pane.follow(self._context.live.front)
            self.pane.show_marks(())

    def _halt_words(self, question: Question, preview: Preview) -> tuple[str, str]:
        if question.can_point and preview.status == "found" and preview.corrections():
            words, target = preview.corrections()[-1]
            return f"Use {about(target)}", f'The {self._subject} will keep it as "{shortened(words)}".'
        advice = " Click the right thing in the picture, or mend the screen and look again."
        return _title(question), question.words + advice * question.can_point

    def _get_attention(self) -> None:
        """Never by turning to this tab: an Enter that was meant for another would answer."""
        window = self._context.window
        if self.isVisible():
            self.setFocus()
        else:
            offer = ("Show", lambda: window.open_tab(self._tab))
            self._context.tell(f"The {self._subject} is waiting for you.", offer=offer)
        if not window.isActiveWindow():
            QApplication.alert(window)

    def _show_buttons(self, *showing: QPushButton) -> None:
        for each in self.buttons:
            each.setVisible(each in showing)

    def _give(self, answer: Answer) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def _accept(self) -> None:
        self._give(Approve(self.preview))

    def _accept_all(self) -> None:
        self.wants_the_rest = True
        self._accept()

    def _on_hotkey(self, name: str) -> None:
        context = self._context
        if name == "confirm" and context.can_see(self.usual) and context.own_windows.leader is context.window:
            self.usual.click()

    def _ask_for_correction(self) -> None:
        self._correcting = self._context.spawn(self._take_correction())

    async def _take_correction(self) -> None:
        preview = self.question and self.question.preview
        proposed = preview.step if preview and not preview.masks_text else None
        line, explanation = proposed.sentence() if isinstance(proposed, Step) else "", _HOW_TO_CORRECT
        while (typed := await dialogs.ask_text(self, "Correct the step", explanation, line)) is not None:
            try:
                parse_line(typed)
            except BadInput as error:
                explanation, line = str(error), typed
            else:
                return self._give(Correct(typed))
        return None


def _title(question: Question) -> str:
    return f"{'Paused' if question.kind == 'pause' else 'Halted'} at {question.place}."
