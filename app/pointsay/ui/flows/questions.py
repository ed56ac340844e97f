"""What is asked before a run: missing values, the go-ahead, and what became of a half-done row."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Literal, TypeVar

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from pointsay.control.summaries import shortened
from pointsay.errors import Stopped
from pointsay.flows import stored_secrets
from pointsay.flows.flow import Flow
from pointsay.flows.journal import Journal, Progress
from pointsay.flows.observer import HalfDone, half_done_story
from pointsay.flows.plan import Plan, no_value, unanswered
from pointsay.flows.run_report import tally
from pointsay.flows.sheets import Sheet
from pointsay.flows.variables import key_of
from pointsay.ui import dialogs
from pointsay.ui.widgets import LayoutItem, button, column, label, named, row

T = TypeVar("T")
Beginning = Literal["resume", "start", "failed"]


async def _choose(
    parent: QWidget, title: str, text: str, choices: Mapping[str, T], *parts: LayoutItem, default: bool = True
) -> T:
    """The last of `choices` is the usual one. Cancel raises `Stopped`."""
    dialog, chosen = QDialog(parent.window()), list[T]()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(480)

    def take(words: str) -> None:
        chosen.append(choices[words])
        dialog.accept()

    buttons = [
        button("Cancel", dialog.reject),
        *(button(words, partial(take, words)) for words in choices),
    ]
    buttons[-1].setProperty("kind", "primary" if default else "")
    buttons[-1 if default else 0].setDefault(True)
    top = (label(title, "title", wrap=True), label(text, wrap=True))
    dialog.setLayout(column(*top, *parts, row(None, *buttons), margin=20, spacing=14))
    if not any(parts):
        buttons[-1 if default else 0].setFocus()
    if not await dialogs.shown(dialog):
        raise Stopped("Nothing was done.")
    return chosen[0]


async def ask_values(
    parent: QWidget, flow: Flow, sheet: Sheet | None, offered: dict[str, str], *, go: str, hint: str = ""
) -> dict[str, str] | None:
    """Whatever the sheet and the keyring do not have; None if that is nothing. `offered` is kept up to date."""
    keys = unanswered(flow, sheet, {})
    kept = await asyncio.to_thread(stored_secrets.kept_secrets, flow, keys)
    fields = {
        key: named(QLineEdit(offered.get(key, "")), flow.inputs[key][0]) for key in keys if key not in kept
    }
    if not fields:
        return None
    form, keep = QFormLayout(), QCheckBox("Keep secrets in this computer's keyring")
    for key, field in fields.items():
        field.setEchoMode(
            QLineEdit.EchoMode.Password if key in flow.secret_keys else QLineEdit.EchoMode.Normal
        )
        form.addRow(label(shortened(flow.inputs[key][0], 40)), field)
    hidden = [key for key in fields if key in flow.secret_keys]
    lacking = next((key for key in fields if key not in hidden), None)
    text = (
        f"{no_value(flow, sheet, lacking)} What you give here is used for every row."
        if sheet and lacking
        else hint
    )
    await _choose(
        parent,
        shortened(flow.name),
        text or "The flow needs these values.",
        {go: True},
        form,
        *([keep] if hidden else []),
    )
    values = {key: field.text() for key, field in fields.items()}
    offered |= {key: value for key, value in values.items() if key not in hidden}
    for key in hidden if keep.isChecked() else ():
        if not await asyncio.to_thread(stored_secrets.keep_secret, flow, key, values[key]):
            offered[key] = values[key]  # without a keyring it lasts until the window closes
    return values


async def confirm_run(parent: QWidget, plan: Plan, earlier: Journal | None, hint: str) -> Beginning:
    count, name = len(plan.records), shortened(plan.flow.name)
    rows = f" for {count:,} {'row' if count == 1 else 'rows'}" if plan.data else ""
    choices: dict[str, Beginning] = {"Run": "start"}
    if earlier and earlier.is_under_way:
        choices, left = {"Start over": "start"}, count - earlier.done
        if earlier.failed:
            choices[f"Only the {earlier.failed:,} that failed"] = "failed"
        if left > earlier.failed or not left:
            choices[f"Go on with the other {left:,}" if left else "Do the last steps"] = "resume"
        story = f"Last time: {tally(earlier.progress)}. Going on repeats no finished row."
        return await _choose(parent, f'Go on with "{name}"?', f"{story}\n\n{hint}", choices)
    is_repeat = bool(earlier and earlier.done)
    warning = ["Every one of these rows was done last time. This would do them again."] if is_repeat else []
    text = "\n\n".join([*warning, *plan.notes, hint])
    return await _choose(parent, f'Run "{name}"{rows}?', text, choices, default=not is_repeat)


async def ask_half_done(parent: QWidget, plan: Plan, index: int, progress: Progress) -> HalfDone:
    record = plan.records[index]
    cells = (
        cell
        for name, cell in zip(plan.columns, record.cells, strict=True)
        if key_of(name) in plan.flow.inputs and index >= 0
    )
    story = shortened(half_done_story(plan, index, progress), 400)
    text = (
        f"{shortened(', '.join(cells), 200)}\n\n{story}\n\nLook in the program to see whether it was entered."
    )
    choices: dict[str, HalfDone] = {"Leave it out": "skip", "It is done": "done", "Do it again": "again"}
    if progress.resumable:
        choices[f"Continue at step {progress.step}"] = "continue"
    elif progress.in_doubt:
        choices |= {f"Go on after step {progress.step}": "next", f"Go on with step {progress.step}": "retry"}
    title = f"Is row {record.number} done?" if index >= 0 else "Are those steps done?"
    return await _choose(parent, title, text.strip(), choices, default=False)
