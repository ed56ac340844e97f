"""Asks which value of a step is to become a variable, and which column it comes from."""

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from pointsay.errors import BadInput
from pointsay.flows import authoring
from pointsay.flows.flow import FlowStep
from pointsay.flows.sheets import Sheet
from pointsay.ui import dialogs
from pointsay.ui.widgets import button, column, label, named, row


async def ask_variable(
    parent: QWidget, step: FlowStep, sheet: Sheet | None
) -> tuple[FlowStep, str, str] | None:
    """The changed step, the variable's name, and the value that it replaced."""
    dialog, made = QDialog(parent.window()), list[tuple[FlowStep, str, str]]()
    value, name = (named(QComboBox(editable=True), title) for title in ("Value", "Column"))
    problem = label(kind="danger", wrap=True)
    name.addItems([each for each in sheet.columns if each] if sheet else [])
    value.currentTextChanged.connect(
        lambda text: name.setCurrentText(authoring.suggested_name(step, text, sheet))
    )
    value.addItems(authoring.fixed_values(step, sheet))

    def take() -> None:
        try:
            changed = authoring.with_variable(step, value.currentText(), name.currentText())
        except BadInput as error:
            problem.setText(str(error))
        else:
            made.append((changed, name.currentText(), value.currentText()))
            dialog.accept()

    form, accept = QFormLayout(), button("OK", take, "primary")
    for title, box in (("In place of", value), ("Use the column" if sheet else "Use the variable", name)):
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setCompleter(None)  # type: ignore[arg-type]
        form.addRow(label(title), box)
    accept.setDefault(True)
    note = label("A name that is no column of the sheet is asked for when the flow runs.", "muted", wrap=True)
    buttons = row(None, button("Cancel", dialog.reject), accept)
    dialog.setWindowTitle("Make a variable")
    dialog.setMinimumWidth(440)
    dialog.setLayout(
        column(label("Make a variable", "title"), form, note, problem, buttons, margin=20, spacing=14)
    )
    name.setFocus()
    return made[0] if await dialogs.shown(dialog) else None
