"""The list of steps with the controls that change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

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
from pointsay.ui.flows.variable_dialog import ask_variable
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
    "Choose from a list": 'choose "{|country|}" in Country',
    "Tick a box": "tick |Newsletter|",
    "Scroll until something shows": "scroll down until |Submit| shows",
    "Read text into the results": "read |the Order number| into {order}",
    "Type a date in a format": 'type "{|today|:dd/mm/yyyy}" into the Date field',
}
_LOGIC = {
    "Only if something shows": "if |Accept cookies| shows, click Accept",
    "Only for some rows": 'if {|newsletter|} is "yes", click Subscribe',
    "One or the other": "if {|total|} is more than 1000, click Approve, otherwise click Save",
    "Unless a box is ticked": "click Activate unless |Active| is ticked",
    "Several times": "repeat |3| times: press down",
    "Skip a row": 'if "|already exists|" shows, skip this row',
}
_BLOCKS = {
    "If": "if |Approve| shows:",
    "Otherwise": "|otherwise|:",
    "Repeat": "repeat |3| times:",
    "Repeat until": "repeat until |No results| shows:",
    "Once, at the start": "|before the rows|:",
    "Once, at the end": "|after the rows|:",
    "To recover": "|after a failed row|:",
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
        self.outdent = named(
            button("←", lambda: self._indent(-1), tip="Take the step out of its block (Alt+Left)"),
            "Out of the block",
        )
        self.indent = named(
            button("→", lambda: self._indent(1), tip="Put the step in the block above (Alt+Right)"),
            "Into the block",
        )
        self.delete = button(
            "Delete",
            lambda: self.editor.delete(self._at),
            tip="Delete the step, and any block under it (Del)",
        )
        self.hint = label(kind="muted", wrap=True)
        self.attempt = button(
            "Try", lambda: self.tried.emit(self._at), tip="Show this step, and do it if you agree"
        )
        self.variable = button("Make variable…", lambda: context.spawn(self._make_variable()))
        self.variable.setToolTip("Take a value of the step from a column of the sheet")
        self.edit = button("Edit")
        self._context, self._sheet, self._locked = context, sheet, False
        self._advice = ""  # about the sentence that was checked last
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
        self.list.moved.connect(self._drop)

    def refresh(self) -> None:
        self.list.show_steps(self.editor.flow)
        self.problem.hide()
        self.hint.hide()
        self._enable()

    def advise(self, text: str) -> None:
        """Until the next change."""
        self.hint.setText(text)
        self.hint.show()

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
        for heading, forms in (
            ("", _KINDS),
            ("Conditions and repeats", _LOGIC),
            ("Blocks of steps", _BLOCKS),
        ):
            menu = kinds.addMenu(heading) if heading else kinds
            for title, form in forms.items():
                menu.addAction(f"{title}\t{form.replace('|', '')}", partial(self._offer, form))
        editing.addAction("Change the words\tF2", lambda: self.list.editItem(self.list.currentItem()))
        editing.addAction("Turn on or off\tSpace", self._toggle)
        editing.addAction("Read typed text back, or not", self._toggle_check)
        editing.addAction("Time limit…", lambda: self._context.spawn(self._set_limit()))
        editing.addAction("Duplicate", lambda: self.editor.duplicate(self._at))
        self._kinds.setMenu(kinds)
        self.edit.setMenu(editing)
        top = row(label("Steps", "heading"), None, self.undo, self.redo, spacing=0)
        moves = row(self.up, self.down, self.outdent, self.indent, None, self.delete, spacing=6)
        tools = row(self.edit, self.attempt, None, self.variable, spacing=6)
        adding = row(self.box, self._add, self._kinds, stretch=self.box, spacing=6)
        self.setLayout(
            column(top, self.list, moves, tools, self.hint, self.problem, adding, stretch=self.list)
        )
        self.setFocusProxy(self.box)
        for keys, action in (
            (QKeySequence(QKeySequence.StandardKey.Undo), self.undo.click),
            (QKeySequence("Ctrl+Shift+Z"), self.redo.click),
            (QKeySequence("Ctrl+Y"), self.redo.click),
            (QKeySequence("Alt+Up"), self.up.click),
            (QKeySequence("Alt+Down"), self.down.click),
            (QKeySequence("Alt+Left"), self.outdent.click),
            (QKeySequence("Alt+Right"), self.indent.click),
            (QKeySequence(Qt.Key.Key_Delete), self.delete.click),
        ):
            QShortcut(keys, self, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _enable(self) -> None:
        free, steps = not self._locked, self.editor.flow.steps
        step = steps[self._at] if free and 0 <= self._at < len(steps) else None
        above = steps[self._at - 1] if step and self._at else None
        for each in (self.outdent, self.indent):
            each.setVisible(any(other.opens_block for other in steps))
        for control, enabled in (
            *((each, free) for each in (self.box, self._add, self._kinds)),
            (self.undo, free and self.editor.undos),
            (self.redo, free and self.editor.redos),
            (self.up, step and self._at > 0),
            (self.down, step and self.editor.flow.end_of(self._at) < len(steps)),
            (self.outdent, step and step.depth),
            (self.indent, step and above and step.depth < above.depth + above.opens_block),
            (self.delete, step),
            (self.edit, step),
            (self.attempt, step and not (step.problem or step.opens_block or step.instruction.is_otherwise)),
            (self.variable, step and authoring.fixed_values(step)),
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
        self.values |= {key_of(name): value for name, value in secrets.items()}
        self._advice = "".join(
            f"A secret is never kept in a flow. {{{name}}} stands for it, and is asked for at the start. "
            for name in secrets
        )
        return sentence

    def _add_step(self) -> None:
        """Under the selected step."""
        if sentence := self._checked(self.box.text()):
            step = FlowStep(sentence)
            self.list.setCurrentRow(
                self.editor.add(self._at if self._at >= 0 else self.list.count() - 1, step)
            )
            self.box.clear()
            if self._advice or step.opens_block:
                self.advise(self._advice or "The steps that you add next go in this block. ← takes one out.")

    def _reword(self, index: int, typed: str) -> None:
        self.refresh()
        if sentence := self._checked(typed):
            self._amend(index, self._step(index).reworded(sentence))
            if self._advice:
                self.advise(self._advice)
        else:
            self.list.reopen(index, typed)

    def _amend(self, index: int, step: FlowStep) -> None:
        self.editor.splice(index, index + 1, step)

    def _toggle(self) -> None:
        self._amend(self._at, replace(self._step(self._at), disabled=not self._step(self._at).disabled))

    def _toggle_check(self) -> None:
        self._amend(self._at, replace(self._step(self._at), checks=not self._step(self._at).checks))

    def _move(self, by: int) -> None:
        self.list.setCurrentRow(self.editor.move(self._at, self._at + by))

    def _indent(self, by: int) -> None:
        self.list.setCurrentRow(self.editor.indent(self._at, by))

    def _drop(self, index: int, to: int) -> None:
        """The list has moved one line, and its block has to follow."""
        inside = self.editor.flow.end_of(index) - index - 1
        at = self.editor.move(index, to if to < index else max(to - inside, index))
        self.refresh()
        self.list.setCurrentRow(at)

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
        if made := await ask_variable(self, step, sheet):
            changed, name, value = made
            self._amend(index, changed)
            self.values[key_of(name.strip(" {}"))] = filled(value, {})
