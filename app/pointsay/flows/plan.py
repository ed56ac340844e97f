"""A flow and its values, checked as a whole before anything is done."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pointsay.actions.cla import MAX_TEXT
from pointsay.control.secrets import names_a_secret
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow
from pointsay.flows.instructions import IfValue, descriptions
from pointsay.flows.sheets import Sheet, read_sheet
from pointsay.flows.sheets.table import Unshown
from pointsay.flows.variables import Values, filled, filled_description, key_of, names_in
from pointsay.grounding.result import MAX_DESCRIPTION
from pointsay.language.step import MASK, Step

_UNTYPABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_LISTED = 40


@dataclass(frozen=True)
class Record:
    """One time through the flow."""

    number: int  # of its row in the sheet; 0 without a sheet
    cells: tuple[str, ...]  # under `Plan.columns`, with secrets masked
    values: Values = field(repr=False)


@dataclass(frozen=True)
class Plan:
    flow: Flow
    data: Path | None
    columns: tuple[str, ...]
    records: tuple[Record, ...]
    notes: tuple[str, ...] = ()


def check_steps(flow: Flow) -> None:
    if not any(flow.enabled()):
        raise BadInput(f'The flow "{shortened(flow.name)}" has no steps to do. Add one, such as: click Save')
    for number, step in flow.enabled():
        if step.problem:
            raise BadInput(f"{flow.place_of(number)}: {step.problem}")
        for name in (name for part in step.parts for words in descriptions(part) for name in names_in(words)):
            if key_of(name) in flow.secret_keys:
                raise BadInput(f"{flow.place_of(number)}: {{{name}}} is a secret, so it can only be typed.")


def sheet_for(flow: Flow, path: Path) -> Sheet:
    return read_sheet(path, flow.inputs, decimal=flow.decimal, dates=flow.dates, encoding=flow.encoding)


def unanswered(flow: Flow, sheet: Sheet | None, given: Values) -> list[str]:
    """The keys of the variables that have no value yet."""
    return [key for key in flow.inputs if key not in given and (not sheet or sheet.column_of(key) is None)]


def no_value(flow: Flow, sheet: Sheet | None, key: str) -> str:
    name, number = flow.inputs[key]
    if not sheet or key in flow.secret_keys:
        return f"{flow.place_of(number)}: {{{name}}} has no value."
    names = [shortened(column, 40) for column in sheet.columns if column]
    listed = ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
    return (
        f"{flow.place_of(number)}: {{{name}}} is not a column of {sheet.path.name}. Its columns are: {listed}."
        + (
            f" It was read in the encoding {sheet.encoding}; --encoding names another."
            if sheet.encoding
            else ""
        )
    )


def masked_columns(flow: Flow, columns: tuple[str, ...]) -> set[int]:
    return {at for at, name in enumerate(columns) if key_of(name) in flow.secret_keys or names_a_secret(name)}


def make_plan(flow: Flow, sheet: Sheet | None, given: Values) -> Plan:
    """`given` values hold for every row, in place of any column of the same name."""
    check_steps(flow)
    for key in unanswered(flow, sheet, given):
        raise BadInput(no_value(flow, sheet, key))
    fixed = {key: given[key] for key in flow.inputs if key in given}
    if sheet is None:
        _check_values(flow, fixed, "")
        shown = {flow.inputs[key][0]: value for key, value in fixed.items() if key not in flow.secret_keys}
        return Plan(flow, None, tuple(shown), (Record(0, tuple(shown.values()), fixed),), flow.notes)
    places = {key: at for key in flow.inputs if key not in fixed and (at := sheet.column_of(key)) is not None}
    hidden, records = masked_columns(flow, sheet.columns), []
    for row in sheet.rows:
        values = {key: row.cells[at] for key, at in places.items()} | fixed
        _check_values(flow, values, f"{sheet.path.name}, row {row.number}: ")
        cells = (
            MASK if at in hidden else "" if isinstance(cell, Unshown) else cell
            for at, cell in enumerate(row.cells[: len(sheet.columns)])
        )
        if not places or any(values[key] for key in places):
            records.append(Record(row.number, tuple(cells), values))
    if not records:
        raise BadInput(f"In {sheet.path.name}, the columns that the flow uses are empty. Fill them in.")
    notes = [*flow.notes, *sheet.notes, *_notes(flow, sheet, fixed, places, len(sheet.rows) - len(records))]
    return Plan(flow, sheet.path, sheet.columns, tuple(records), tuple(notes))


def _notes(flow: Flow, sheet: Sheet, fixed: Values, places: Mapping[str, int], blank: int) -> list[str]:
    notes = [
        f"{{{flow.inputs[key][0]}}} has the value that was given, not that of its column."
        for key in fixed
        if key in map(key_of, sheet.columns)
    ]
    if not places:
        notes.append("The flow uses none of the columns, so it does the same for every row.")
    if blank:
        notes.append(f"Left out, as they hold nothing that the flow uses: {blank} of the rows.")
    return notes


def _check_values(flow: Flow, inputs: Values, where: str) -> None:
    for key, value in inputs.items():
        name = f"{where}{{{flow.inputs[key][0]}}}"
        if isinstance(value, Unshown):
            raise BadInput(f"{name} {value}")
        if found := _UNTYPABLE.search(value):
            what = "a tab, which would move on to another field" if found[0] == "\t" else "a control code"
            raise BadInput(f"{name} holds {what} (character {found.start() + 1}). Take it out.")
    values = dict.fromkeys(flow.outputs, "?") | dict(inputs)
    for number, step in flow.enabled():
        for part in step.parts:
            if (
                isinstance(part, IfValue)
                and key_of(part.variable) not in flow.outputs
                and not part.holds(values)
            ):
                break
            for words in descriptions(part):
                if empty := [name for name in names_in(words) if not values[key_of(name)].strip()]:
                    raise BadInput(
                        f"{where}{{{empty[0]}}} is empty, and step {number} has to find it on the screen. "
                        f'Fill it in, or begin the step with "if {{{empty[0]}}} is not empty,".'
                    )
                if len(filled_description(words, values)) > MAX_DESCRIPTION:
                    raise BadInput(
                        f"{where}Step {number} would look for over {MAX_DESCRIPTION:,} characters."
                    )
            if isinstance(part, Step):
                _check_text(part, values, f"{where}Step {number}")


def _check_text(step: Step, values: Values, who: str) -> None:
    if len(filled(step.text, values)) > MAX_TEXT:
        raise BadInput(f"{who} would type more than {MAX_TEXT:,} characters. Shorten the value.")
    if _UNTYPABLE.search(step.text.replace("\t", "")):
        raise BadInput(f"{who} types a control code, which no key has. Take it out.")
    if not step.target and (name := line_breaker(step, values)):
        raise BadInput(
            f"{who} would press Enter for the line break in {{{name}}}. "
            f'Take it out, or say where it goes, as in: type "{{{name}}}" into the Notes box'
        )


def line_breaker(step: Step, values: Values) -> str:
    """The first variable of the step's text whose value has several lines."""
    return next((name for name in names_in(step.text) if "\n" in values[key_of(name)]), "")
