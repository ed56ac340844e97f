"""Trying a description on a picture, and judging the answers. Every verdict is saved at once."""

import asyncio
import dataclasses
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pointsay.errors import BadInput, PointsayError
from pointsay.evaluation import verdicts
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.box_formats import Corners
from pointsay.evaluation.case import Case
from pointsay.evaluation.picture_folder import load_scene
from pointsay.grounding.result import Result, checked_description
from pointsay.screen.scene import Scene
from pointsay.ui import dialogs
from pointsay.ui.verify.answer_list import AnswerList, account_of
from pointsay.ui.verify.bars import DRAWING, QuestionBar, VerdictBar, label_words
from pointsay.ui.verify.box_pane import BoxPane
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.verify.grounder_picker import GrounderPicker
from pointsay.ui.verify.trial import Trial
from pointsay.ui.widgets import column, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_WELCOME = (
    "Freeze the screen, or open, drop or paste a picture.\n"
    "Describe something in it, and see where Pointsay and your models point.\n\nNothing here clicks or types."
)
_NOT_SAVED = "Not saved:"


class Judge(QWidget):
    """`case` is the one on view. It is in the set only from its first verdict on."""

    case_changed = Signal()

    def __init__(self, context: "AppContext", current: CurrentSet, chooser: GrounderPicker) -> None:
        super().__init__()
        self.case: Case | None = None
        self.trial = Trial(context)
        self.pane = BoxPane(_WELCOME)
        self.answers = AnswerList()
        self.question = QuestionBar()
        self.words = self.question.words
        self.bar = VerdictBar()
        self._context, self._current, self._chooser = context, current, chooser
        self._chosen = 0
        self._shows_box = False  # whether the loupe is on the box, and not on the chosen answer
        self.setLayout(column(self.pane, self.question, self.answers, self.bar, stretch=self.pane))
        self._connect()
        self._begin(None)

    def _connect(self) -> None:
        self.words.returnPressed.connect(self.ask)
        self.words.textEdited.connect(lambda: self._begin(None))
        self.question.kind_chosen.connect(self._set_kind)
        self.question.ask.clicked.connect(self.ask)
        self.bar.right.clicked.connect(self.right)
        self.bar.wrong.clicked.connect(self.wrong)
        self.bar.absent.clicked.connect(lambda: self._judge(verdicts.absent))
        self.bar.ambiguous.clicked.connect(self.ambiguous)
        self.bar.box.clicked.connect(self.toggle_box)
        self.bar.undo.clicked.connect(self.undo)
        self.answers.currentItemChanged.connect(lambda: self.choose(self.answers.currentIndex().row()))
        self.answers.itemActivated.connect(lambda: self.show_reply())
        self.pane.boxes_changed.connect(self._set_boxes)
        self.pane.hinted.connect(self.say)
        self.trial.picture_changed.connect(self._show_picture)
        self.trial.read.connect(lambda: self.pane.set_reading(self.trial.reading))
        self.trial.answered.connect(self._show)
        self._chooser.changed.connect(self._list_grounders)
        self._current.replaced.connect(self._leave_set)

    @property
    def is_saved(self) -> bool:
        return self.case is not None and self._current.editor.index_of(self.case.id) is not None

    def say(self, text: str, tone: str = "muted") -> None:
        styled(self.bar.status, tone).setText(text)

    def take_picture(self, scene: Scene) -> None:
        self.trial.load(lambda: scene)
        self.pane.set_reading(None)
        self._begin(None)
        self.edit_words()

    def edit_words(self) -> None:
        self.words.selectAll()
        self.words.setFocus()

    def show_case(self, case: Case) -> None:
        """With the answers of the last run, or else those that cost nothing to get."""
        if case.picture != self.trial.picture or self.trial.problem:
            self.trial.load(partial(load_scene, case.picture), case.picture)
            self.pane.set_reading(None)
        self.words.setText(case.instruction)
        self.words.setCursorPosition(0)
        self._begin(case)
        if given := self._current.standings.answers_to(case):
            self.trial.show_answers({name: given.get(name, "") for name in self._current.standings.names})
        else:
            free = [each for each in self._chooser.chosen if not each.connection]
            self.trial.ask(case.instruction, free, elements=self._chooser.uses_elements)

    def start_another(self) -> None:
        self.words.clear()
        self._begin(None)
        self.words.setFocus()

    def ask(self) -> None:
        if case := self._case_for_words():
            self._clear_answers()
            self.trial.ask(case.instruction, self._chooser.chosen, elements=self._chooser.uses_elements)
            self.pane.setFocus()

    def choose(self, index: int) -> None:
        if 0 <= index < len(self.trial.answers):
            self._chosen, self._shows_box = index, False
            self._show()

    def show_reply(self) -> None:
        name, answer = list(self.trial.answers.items())[self._chosen]
        if isinstance(answer, GrounderAnswer):
            self._context.spawn(dialogs.show_text(self, name, account_of(answer)))

    def right(self) -> None:
        if result := self._result_to_judge():
            self._judge(lambda case: verdicts.right(case, result, self.trial.reading))

    def wrong(self) -> None:
        if result := self._result_to_judge():
            self._judge(lambda case: verdicts.wrong(case, result))

    def ambiguous(self) -> None:
        self.pane.is_editing = True
        self._judge(lambda case: verdicts.ambiguous(case, self._result()))

    def toggle_box(self) -> None:
        self.pane.is_editing = not self.pane.is_editing
        self.say(DRAWING if self.pane.is_editing else self._standing())
        self.pane.setFocus()
        self._show()

    def undo(self) -> None:
        editor = self._current.editor
        if editor.history:
            before, after, _ = editor.history[-1]
            saving = self._current.changed(editor.undo())
            case = before or (after and verdicts.boxed(after, []))
            assert case
            if self.case and self.case.id == case.id:
                self.case = case
            else:
                self.show_case(case)
            self._await_saving(saving, "Undone.")

    async def delete(self) -> bool:
        """Take the case on view out of the set, and say whether that was done."""
        case = self.case
        if not (case and self.is_saved and (self._current.set.is_editable or await self._agrees_to_copy())):
            return False
        await self._current.changed(self._current.editor.delete(case))
        return True

    def _begin(self, case: Case | None) -> None:
        if self.case and not case:
            self.question.show_kind()
        self.case = case
        self.pane.is_editing = case is None or case.lacks_box
        self._clear_answers()
        self.say(self._standing())
        self.case_changed.emit()

    def _clear_answers(self) -> None:
        self._shows_box = False
        self.trial.show_answers(dict.fromkeys((each.name for each in self._chooser.chosen), ""))

    def _list_grounders(self) -> None:
        self.trial.show_answers({c.name: self.trial.answers.get(c.name, "") for c in self._chooser.chosen})
        self.trial.stop()

    def _leave_set(self) -> None:
        self.trial.picture = None  # the picture stays on view, and is copied if it is judged again
        self.words.clear()
        self._begin(None)

    def _case_for_words(self) -> Case | None:
        """The same words on the same picture are the same case."""
        shot, editor = self.trial.shot, self._current.editor
        if not shot:
            self.say("Freeze the screen or open a picture first.", "warning")
            return None
        if not self.case:
            try:
                words = checked_description(self.words.text())
            except BadInput as error:
                self.say(str(error), "warning")
                self.words.setFocus()
                return None
            new = shot.new_case(editor.set.pictures, words, self.trial.picture)
            program = next((c.application for c in editor.cases if c.picture == self.trial.picture), "")
            new = dataclasses.replace(new, kind=self.question.kind, application=program)
            self.case = editor.find(new.picture, words) or new
            self.pane.is_editing = self.case.lacks_box
            self.say(self._standing())
            self.case_changed.emit()
        return self.case

    def _result(self) -> Result | None:
        answer = list(self.trial.answers.values())[self._chosen]
        return answer.result if isinstance(answer, GrounderAnswer) else None

    def _result_to_judge(self) -> Result | None:
        if not (result := self._result()):
            self.say("That one has no answer to judge. Ask, or choose another with 1 to 9.", "warning")
        return result

    def _set_boxes(self, boxes: list[Corners], amends: bool) -> None:
        as_rivals = bool(boxes and self.case and self.case.expected == "ambiguous")
        self._judge(lambda case: verdicts.boxed(case, boxes, as_rivals=as_rivals), amends=amends)

    def _set_kind(self, kind: str) -> None:
        if self.is_saved:
            self._judge(lambda case: dataclasses.replace(case, kind=kind))
        elif self.case:
            self.case = dataclasses.replace(self.case, kind=kind)

    def _judge(self, verdict: Callable[[Case], Case], *, amends: bool = False) -> None:
        if not (before := self._case_for_words()) or not (shot := self.trial.shot):
            return
        try:
            case = verdict(before)
        except BadInput as error:
            self.say(str(error), "warning")
            return
        self.pane.setFocus()
        if case == before and self.is_saved:
            self._await_saving(self._current.changed(self._current.editor.save()), "Saved already.")
        elif self._current.set.is_editable:
            self._save(case if self.is_saved and not before.lacks_box else shot.with_program(case), amends)
        else:
            self._context.spawn(self._save_in_copy(case))

    def _save(self, case: Case, amends: bool = False) -> None:
        self.case, self._shows_box = case, True
        self.pane.is_editing = self.pane.is_editing or case.lacks_box
        saving = self._current.editor.put(case, self.trial.shot, amends=amends)
        self._await_saving(self._current.changed(saving), "Saved.")

    async def _save_in_copy(self, case: Case) -> None:
        name, answers = case.picture.relative_to(self._current.set.pictures), self.trial.answers
        if await self._agrees_to_copy():
            case = dataclasses.replace(case, picture=self._current.set.pictures / name)
            self.trial.picture = case.picture
            self.words.setText(case.instruction)
            self._save(case)
            self.trial.show_answers(answers)

    async def _agrees_to_copy(self) -> bool:
        text = (
            "This set is in another format, or in a folder that cannot be written to. Pointsay can copy it, "
            "with its pictures, and keep your verdicts in the copy."
        )
        if not await dialogs.ask(self, "Work on a copy?", text, yes="Make a copy"):
            return False
        self.say("Copying the set…")
        self.window().setEnabled(False)
        try:
            await self._current.open_copy()
        finally:
            self.window().setEnabled(True)
        self.pane.setFocus()
        return True

    def _await_saving(self, saving: asyncio.Future[None], done: str) -> None:
        async def report(case: Case | None) -> None:
            try:
                await saving
            except PointsayError as error:
                self.say("Not saved.", "danger")
                self._context.tell(f"{_NOT_SAVED} {error} Your next verdict tries again.", "danger")
            else:
                if self._context.window.notice.text.text().startswith(_NOT_SAVED):
                    self._context.tell("")
                if self.case is case:
                    self.say(f"{done} {self._standing()}", "warning" if case and case.lacks_box else "good")

        self.say("Saving…")
        self._show()
        self.case_changed.emit()
        self._context.spawn(report(self.case))

    def _standing(self) -> str:
        case = self.case
        if not case:
            return "Enter asks." if self.trial.shot else ""
        return label_words(case) if self.is_saved else "Judge the chosen answer, or click the right thing."

    def _show_picture(self) -> None:
        shot = self.trial.shot
        self.pane.empty_text = self.trial.problem or _WELCOME
        self.pane.show_frame(shot.scene.frame if shot else None)
        self.say(self._standing())
        if shot and self.case and not self.case.lacks_box:
            try:
                self.case.check(shot.scene.frame.image.size)
            except BadInput as error:
                self.say(str(error), "warning")
        self._show()

    def _show(self) -> None:
        answers, case, ready = self.trial.answers, self.case, self.trial.shot is not None
        self._chosen = max(min(self._chosen, len(answers) - 1), 0)
        self.answers.show_answers(answers, case, self._chosen)
        results = {
            index: each.result
            for index, each in enumerate(answers.values())
            if isinstance(each, GrounderAnswer) and each.result
        }
        chosen = None if self._shows_box and case and case.boxes + case.rivals else self._chosen
        self.pane.show_case(case if ready else None, results if ready else {}, chosen)
        for each in (*self.bar.by_key.values(), self.question.ask):
            each.setEnabled(ready)
        self.bar.box.setChecked(ready and self.pane.is_editing)
        self.bar.undo.setEnabled(bool(self._current.editor.history))
        self.question.kinds.setEnabled(not case or case.expected == "found")
        if case:
            self.question.show_kind(case.kind)
