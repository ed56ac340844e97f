"""A flow and its values, checked as a whole before anything is done."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pointsay.actions.cla import MAX_TEXT
from pointsay.control.secrets import SecretMasker, names_a_secret
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow
from pointsay.flows.instructions import Section, descriptions, parts_of, pieces, variables
from pointsay.flows.logic.conditions import IfValue
from pointsay.flows.logic.program import Operation, reachable
from pointsay.flows.logic.statements import Repeat, times_in
from pointsay.flows.sheets import Sheet, read_sheet
from pointsay.flows.values.cells import UNKNOWN, Unshown
from pointsay.flows.values.quantities import conventions_of, is_doubtful_number, with_conventions
from pointsay.flows.values.region import region
from pointsay.flows.variables import (
    TODAY,
    Values,
    filled,
    filled_description,
    key_of,
    name_in,
    names_in,
    today,
)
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
    problem: str = ""  # why it cannot be entered, in a flow that goes on after a failed row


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
    for number, problem in flow.problems.items():
        raise BadInput(f"{flow.place_of(number)}: {problem}")


def sheet_for(flow: Flow, path: Path) -> Sheet:
    return read_sheet(path, flow.inputs, decimal=flow.decimal, dates=flow.dates, encoding=flow.encoding)


def unanswered(flow: Flow, sheet: Sheet | None, given: Values) -> list[str]:
    """The keys of the variables that have no value yet."""
    return [
        key
        for key in flow.inputs
        if key not in (*given, TODAY) and (not sheet or sheet.column_of(key) is None)
    ]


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
    fixed = {
        key: with_conventions(given[key], flow.decimal, flow.dates) for key in flow.inputs if key in given
    }
    own = {TODAY: today(flow.dates)} if TODAY in flow.inputs else {}
    if sheet is None:
        _check_values(flow, own | fixed, "", ("before", "rows", "after", "recovery"))
        shown = {
            flow.inputs[key][0]: str(value) for key, value in fixed.items() if key not in flow.secret_keys
        }
        return Plan(flow, None, tuple(shown), (Record(0, tuple(shown.values()), own | fixed),), flow.notes)
    places = {key: at for key in flow.inputs if key not in fixed and (at := sheet.column_of(key)) is not None}
    conventions = {key: _conventions(flow, sheet, places[key]) for key in _quantities(flow) & places.keys()}
    hidden, records = masked_columns(flow, sheet.columns), []
    for row in sheet.rows:
        values = own | {key: row.cells[at] for key, at in places.items()} | fixed
        values |= {key: with_conventions(values[key], *marks) for key, marks in conventions.items()}
        cells = (
            MASK if at in hidden else "" if isinstance(cell, Unshown) else cell
            for at, cell in enumerate(row.cells[: len(sheet.columns)])
        )
        if not places or any(values[key] for key in places):
            problem = _problem_of(flow, values, f"{sheet.path.name}, row {row.number}: ")
            records.append(Record(row.number, tuple(cells), values, problem))
    if not records:
        raise BadInput(f"In {sheet.path.name}, the columns that the flow uses are empty. Fill them in.")
    if all(record.problem for record in records):
        raise BadInput(records[0].problem)
    _check_once_only(flow, records)
    notes = [*flow.notes, *sheet.notes, *_notes(flow, sheet, fixed, places, len(sheet.rows) - len(records))]
    if bad := [record for record in records if record.problem]:
        notes.append(f"{len(bad)} of the rows cannot be entered, and will count as failed. {bad[0].problem}")
    for text in [
        each.values[key] for key in conventions for each in records if is_doubtful_number(each.values[key])
    ][:1]:
        notes.append(
            f'As a number, {text} is read with "{region().decimal}" as its decimal mark. '
            'If that is wrong, give the flow a line such as decimal: ",".'
        )
    return Plan(flow, sheet.path, sheet.columns, tuple(records), tuple(notes))


def common_values(plan: Plan) -> Values:
    """For the steps before and after the rows, which use only what all the rows share."""
    return next(record for record in plan.records if not record.problem).values


def _quantities(flow: Flow) -> set[str]:
    """The keys of the variables that may be taken as numbers or dates."""
    return {
        key_of(name_in(piece))
        for _, step in flow.enabled()
        for part in step.parts
        for piece in pieces(part)
        if (isinstance(part, IfValue) and not part.is_text) or name_in(piece) != piece
    }


def _conventions(flow: Flow, sheet: Sheet, at: int) -> tuple[str, str]:
    """What the flow says, or else what the column's other cells give away."""
    decimal, dates = conventions_of(dict.fromkeys(row.cells[at] for row in sheet.rows))
    return flow.decimal or decimal, flow.dates or dates


def _problem_of(flow: Flow, values: Values, where: str) -> str:
    try:
        _check_values(flow, values, where, ("rows", "recovery"))
    except BadInput as error:
        if flow.on_error != "skip":
            raise
        return str(error)
    return ""


def _check_once_only(flow: Flow, records: list[Record]) -> None:
    sound = [record.values for record in records if not record.problem]
    for operation in (*flow.programs["before"], *flow.programs["after"]):
        for name in (name for part in parts_of(operation.statement) for name in variables(part)):
            if len({values.get(key_of(name)) for values in sound}) > 1:
                raise BadInput(
                    f"{flow.place_of(operation.step)}: this is done once, and {{{name}}} differs from row to row. "
                    "Move the step among the rows, or give the value with --var."
                )
    _check_values(flow, sound[0], "", ("before", "after"))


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


def _check_values(flow: Flow, inputs: Values, where: str, sections: tuple[Section, ...]) -> None:
    for key, value in inputs.items():
        name = f"{where}{{{flow.inputs[key][0]}}}"
        if isinstance(value, Unshown):
            raise BadInput(f"{name} {value}")
        if found := _UNTYPABLE.search(value):
            what = "a tab, which would move on to another field" if found[0] == "\t" else "a control code"
            raise BadInput(f"{name} holds {what} (character {found.start() + 1}). Take it out.")
    values = dict(inputs) | dict.fromkeys(flow.outputs, UNKNOWN)
    for section in sections:
        number = 0
        try:
            for operation in reachable(flow.programs[section], values, flow.decimal, flow.dates):
                number = operation.step
                _check_operation(operation, values, where)
        except _Worded:
            raise
        except BadInput as error:
            problem = _masked_problem(flow, values, error)
            raise BadInput(f"{where}{flow.place_of(number)}: {problem}") from None


class _Worded(BadInput):
    """It says where already."""


def _masked_problem(flow: Flow, values: Values, error: BadInput) -> str:
    """A value that is no number or date is quoted in the message."""
    masker = SecretMasker()
    for key in flow.secret_keys & values.keys():
        masker.add(values[key])
    return masker.masked(str(error))


def _check_operation(operation: Operation, values: Values, where: str) -> None:
    number = operation.step
    for part in parts_of(operation.statement):
        for words in (words for words in descriptions(part) if "{" in words):
            if empty := [name for name in names_in(words) if not values[key_of(name)].strip()]:
                raise _Worded(
                    f"{where}{{{empty[0]}}} is empty, and step {number} has to find it on the screen. "
                    f'Fill it in, or begin the step with "if {{{empty[0]}}} is not empty,".'
                )
            if len(filled_description(words, values)) > MAX_DESCRIPTION:
                raise _Worded(f"{where}Step {number} would look for over {MAX_DESCRIPTION:,} characters.")
        if isinstance(part, Repeat) and (times := filled(part.times, values)) != UNKNOWN:
            times_in(times)
        if isinstance(part, Step):
            for text in (part.expected or "", *part.values):
                filled(text, values)
            _check_text(part, values, f"{where}Step {number}")


def _check_text(step: Step, values: Values, who: str) -> None:
    if len(filled(step.text, values)) > MAX_TEXT:
        raise _Worded(f"{who} would type more than {MAX_TEXT:,} characters. Shorten the value.")
    if _UNTYPABLE.search(step.text.replace("\t", "")):
        raise _Worded(f"{who} types a control code, which no key has. Take it out.")
    if not step.target and (name := line_breaker(step, values)):
        raise _Worded(
            f"{who} would press Enter for the line break in {{{name}}}. "
            f'Take it out, or say where it goes, as in: type "{{{name}}}" into the Notes box'
        )


def line_breaker(step: Step, values: Values) -> str:
    """The first variable of the step's text whose value has several lines."""
    return next((name for name in names_in(step.text) if "\n" in values[key_of(name)]), "")
