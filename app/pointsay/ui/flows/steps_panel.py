"""The list of steps with the controls that change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.flows import authoring
from pointsay.flows.editor import Editor
from pointsay.flows.flow import FlowStep
from pointsay.flows.flow_file import MAX_TIMEOUT
from pointsay.flows.instructions import MAX_SENTENCE
from pointsay.flows.sheets import Sheet
from pointsay.flows.variables import filled, key_of
from pointsay.ui import dialogs
from pointsay.ui.flows.step_list import StepList
from pointsay.ui.widgets import button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

# What to select, and so type over, is between the bars.
_KINDS = {
    "Click something": "click |the Save button|",
    "Type a value from the sheet": 'type "{|name|}" into the Name field',
    "Press keys": "press |ctrl+s|",
    "Wait for something": "wait for |Saved|",
    "Wait until something is gone": "wait until |Loading| is gone",
    "Check that something shows": "expect |Thank you|",
    "Check what something says": 'expect |the Total| to say "{total}"',
    "Only if something shows": "if |Accept cookies| shows, click Accept",
    "Only for some rows": 'if {|newsletter|} is "yes", click Subscribe',
    "Scroll until something shows": "scroll down until |Submit| shows",
    "Read text into the results": "read |the Order number| into {order}",
}


class StepsPanel(QWidget):
    tried = Signal(int)  # an index

    def __init__(self, context: "AppContext", editor: Editor, sheet: Callable[[], Sheet | None]) -> None:
        super().__init__()
        self.editor = editor
        self.values: dict[
            str, str
        ] = {}  # by key, the text that each variable replaced, to offer when it is asked for
        self.list = StepList()
        self.box = named(
            QLineEdit(placeholderText="Add a step, like: click Save", maxLength=2 * MAX_SENTENCE), "New step"
        )
        self.problem = label(kind="danger", wrap=True)
        self.undo = button("Undo", lambda: self.editor.undo(), "quiet", "Ctrl+Z")
        self.redo = button("Redo", lambda: self.editor.redo(), "quiet", "Ctrl+Shift+Z")
        self.up = named(button("↑", lambda: self._move(-1), tip="Move the step up (Alt+Up)"), "Move up")
        self.down = named(
            button("↓", lambda: self._move(1), tip="Move the step down (Alt+Down)"), "Move down"
        )
        self.attempt = button(
            "Try", lambda: self.tried.emit(self._at), tip="Show this step, and do it if you agree"
        )
        self.variable = button("Make variable…", lambda: context.spawn(self._make_variable()))
        self.variable.setToolTip("Take the typed text from a column of the sheet")
        self.edit = button("Edit")
        self._context, self._sheet, self._locked = context, sheet, False
        self._kinds = button("Kinds…", tip="The kinds of step there are")
        self._add = button("Add", self._add_step)
        self._lay_out()
        self.box.returnPressed.connect(self._add_step)
        self.box.textEdited.connect(self.problem.hide)
        self.list.currentRowChanged.connect(self._enable)
        self.list.edited.connect(self._reword)
        self.list.switched.connect(
            lambda index, is_on: self._amend(index, replace(self._step(index), disabled=not is_on))
        )
        self.list.moved.connect(lambda index, to: self.editor.move(index, to))

    def refresh(self) -> None:
        self.list.show_steps(self.editor.flow.steps)
        self.problem.hide()
        self._enable()

    def lock(self, locked: bool) -> None:
        self._locked = locked
        self.list.lock(locked)
        self._enable()

    @property
    def _at(self) -> int:
        return self.list.currentRow()

    def _step(self, index: int) -> FlowStep:
        return self.editor.flow.steps[index]

    def _lay_out(self) -> None:
        kinds, editing = QMenu(self), QMenu(self)
        for title, form in _KINDS.items():
            kinds.addAction(f"{title}\t{form.replace('|', '')}", partial(self._offer, form))
        editing.addAction("Change the words\tF2", lambda: self.list.editItem(self.list.currentItem()))
        editing.addAction("Turn on or off\tSpace", self._toggle)
        editing.addAction("Time limit…", lambda: self._context.spawn(self._set_limit()))
        editing.addAction("Duplicate", lambda: self.editor.splice(self._at, self._at, self._step(self._at)))
        editing.addAction("Delete\tDel", self._delete)
        self._kinds.setMenu(kinds)
        self.edit.setMenu(editing)
        heading = row(label("1  Steps", "heading"), None, self.undo, self.redo, spacing=0)
        tools = row(self.up, self.down, self.edit, self.attempt, None, self.variable, spacing=6)
        adding = row(self.box, self._add, self._kinds, stretch=self.box, spacing=6)
        self.setLayout(column(heading, self.list, tools, self.problem, adding, stretch=self.list))
        self.setFocusProxy(self.box)
        for keys, action in (
            (QKeySequence(QKeySequence.StandardKey.Undo), self.undo.click),
            (QKeySequence("Ctrl+Shift+Z"), self.redo.click),
            (QKeySequence("Ctrl+Y"), self.redo.click),
            (QKeySequence("Alt+Up"), self.up.click),
            (QKeySequence("Alt+Down"), self.down.click),
            (QKeySequence(Qt.Key.Key_Delete), self._delete),
        ):
            QShortcut(keys, self, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _enable(self) -> None:
        free, steps = not self._locked, self.editor.flow.steps
        step = steps[self._at] if free and 0 <= self._at < len(steps) else None
        for control, enabled in (
            *((each, free) for each in (self.box, self._add, self._kinds)),
            (self.undo, free and self.editor.undos),
            (self.redo, free and self.editor.redos),
            (self.up, step and self._at > 0),
            (self.down, step and self._at < len(steps) - 1),
            (self.edit, step),
            (self.attempt, step and not step.problem),
            (self.variable, step and authoring.fixed_typing(step)),
        ):
            control.setEnabled(bool(enabled))

    def _offer(self, form: str) -> None:
        before, middle, after = form.split("|")
        self.box.setText(before + middle + after)
        self.box.setFocus()
        self.box.setSelection(len(before), len(middle))

    def _checked(self, typed: str) -> str | None:
        try:
            sentence, secrets = authoring.checked_sentence(typed)
        except BadInput as error:
            self.problem.setText(str(error))
            self.problem.show()
            return None
        for name, value in secrets.items():
            self.values[key_of(name)] = value
            self._context.tell(
                f"A secret is never kept in a flow. {{{name}}} stands for it, and is asked for at the start."
            )
        return sentence

    def _add_step(self) -> None:
        """Under the selected step."""
        if sentence := self._checked(self.box.text()):
            at = self._at + 1 if self._at >= 0 else self.list.count()
            self.editor.splice(at, at, FlowStep(sentence))
            self.list.setCurrentRow(at)
            self.box.clear()

    def _reword(self, index: int, typed: str) -> None:
        self.refresh()
        if sentence := self._checked(typed):
            self._amend(index, replace(self._step(index), sentence=sentence))
        else:
            self.list.reopen(index, typed)

    def _amend(self, index: int, step: FlowStep) -> None:
        self.editor.splice(index, index + 1, step)

    def _toggle(self) -> None:
        self._amend(self._at, replace(self._step(self._at), disabled=not self._step(self._at).disabled))

    def _delete(self) -> None:
        if self.edit.isEnabled():
            self.editor.splice(self._at, self._at + 1)

    def _move(self, by: int) -> None:
        to = self._at + by
        self.editor.move(self._at, to)
        self.list.setCurrentRow(to)

    async def _set_limit(self) -> None:
        index, step = self._at, self._step(self._at)
        text = "How many seconds may this step wait before the flow halts? Leave it empty for the usual."
        while (
            typed := await dialogs.ask_text(self, "Time limit", text, f"{step.timeout or ''}")
        ) is not None:
            typed = typed.strip()
            if not typed or (typed.isdecimal() and len(typed) < 9 and 0 < int(typed) <= MAX_TIMEOUT):
                return self._amend(index, replace(step, timeout=int(typed) if typed else None))
            text = f"Give a whole number of seconds, from 1 to {MAX_TIMEOUT}."
        return None

    async def _make_variable(self) -> None:
        index, step, sheet = self._at, self._step(self._at), self._sheet()
        typing = authoring.fixed_typing(step)
        assert typing
        text = f'What should stand in place of "{shortened(typing.text)}"? Give the name of a column of your sheet'
        text += (
            f": {shortened(', '.join(filter(None, sheet.columns)), 300)}."
            if sheet
            else ", or any name to be asked for it."
        )
        name: str | None = authoring.suggested_name(typing, sheet)
        while (name := await dialogs.ask_text(self, "Make a variable", text, name or "")) is not None:
            try:
                self._amend(index, authoring.with_variable(step, name))
            except BadInput as error:
                text = str(error)
            else:
                self.values[key_of(name.strip(" {}"))] = filled(typing.text, {})
                return
