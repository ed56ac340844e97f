"""Putting a sheet's columns, and secret variables, in place of the values that were recorded."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from rapidfuzz import fuzz

from pointsay.errors import BadInput
from pointsay.flows.flow import TO_CHECK, FlowStep
from pointsay.flows.sheets import Sheet
from pointsay.flows.values.quantities import formatted, number_of
from pointsay.flows.variables import NAME, escaped, key_of
from pointsay.language.step import MASK, Step, quoted
from pointsay.recording.screens import Worded
from pointsay.runner.restyling import plain

Cells = dict[str, str]
"""A row, by the names of its columns."""

_SEARCHED_ROWS = 2000
_DATE_FORMS = [
    mark.join(order)
    for mark, day, month, year in product("/.-", ("dd", "d"), ("mm", "m"), ("yyyy", "yy"))
    if len(day) == len(month)
    for order in ((day, month, year), (month, day, year), (year, month, day))
]
_ON, _OFF = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0", "")
_TWO_ORDERS = "The day and the month of this date could be either way round. Look at its format."


def bound_steps(steps: Sequence[Worded], sheet: Sheet | None) -> list[FlowStep]:
    """The row that counts is the one most like the recording. A step's comment says what to check in it."""
    binder = _Binder(_row_like(steps, sheet) if sheet else {})
    return [binder.bound(each) for each in steps]


def _row_like(steps: Sequence[Worded], sheet: Sheet) -> Cells:
    said = {plain(text) for each in steps for text in (each.step.text, *each.step.values, each.label) if text}
    rows = sheet.rows[:_SEARCHED_ROWS]
    row = max(rows, key=lambda each: len(said.intersection(map(plain, each.cells))), default=None)
    pairs = zip(sheet.columns, row.cells if row else (), strict=False)
    return {name: cell for name, cell in pairs if re.fullmatch(NAME, name)}


class _Binder:
    def __init__(self, row: Cells) -> None:
        self._row = row
        self._used: set[str] = set()
        self._secrets: list[str] = []
        self._doubt = ""

    def bound(self, worded: Worded) -> FlowStep:
        step, self._doubt = worded.step, ""
        plain_step = replace(step, target=escaped(step.target), destination=escaped(step.destination))
        if step.secret:
            sentence = plain_step.sentence().replace(MASK, self._secret(worded))
        elif step.verb in ("type", "set", "choose"):
            values = tuple(self._value(each, worded) for each in step.values)
            sentence = replace(plain_step, text=self._value(step.text, worded), values=values).sentence()
        else:
            sentence = self._aimed(replace(plain_step, values=tuple(map(escaped, step.values))), worded)
        problem = worded.problem or self._doubt
        return FlowStep(sentence, comments=(TO_CHECK + problem,) * bool(problem))

    def _secret(self, worded: Worded) -> str:
        text = worded.step.text
        if column := self._column([name for name, cell in self._row.items() if cell == text], worded):
            return f"{{{column}}}"
        self._secrets += [text] * (text not in self._secrets)  # typed twice, it is asked for once
        number = self._secrets.index(text) + 1
        return f"{{password{f' {number}' * (number > 1)}}}"

    def _value(self, text: str, worded: Worded) -> str:
        cells, number = {name: cell for name, cell in self._row.items() if text and cell}, number_of(text)
        tests: tuple[Callable[[str], bool], ...] = (
            lambda cell: cell == text,
            lambda cell: plain(cell) == plain(text),
            lambda cell: number is not None and number_of(cell) == number,
            lambda cell: plain(cell).startswith(plain(text)) and _is_among(cell, worded.shown),  # completed
        )
        for fits in tests:
            if column := self._column([name for name, cell in cells.items() if fits(cell)], worded):
                return f"{{{column}}}"
        forms = {name: found for name, cell in cells.items() if (found := _date_forms(cell, text))}
        if column := self._column(list(forms), worded):
            self._doubt = _TWO_ORDERS * (len({each[0] for each in forms[column]}) > 1)
            return f"{{{column}:{forms[column][0]}}}"
        return escaped(text)

    def _aimed(self, step: Step, worded: Worded) -> str:
        """A box that a column says yes or no to, or a thing that is called by a cell's value."""
        label, answers = worded.label, _ON if step.verb == "tick" else _OFF
        for name, cell in self._row.items() if step.verb in ("tick", "untick") else ():
            if key_of(name) == key_of(label) and plain(cell) in answers:
                return Step("set", step.target, text=f"{{{name}}}").sentence()
        named = re.compile(rf'{re.escape(quoted(escaped(label)))}|(?<![\w"]){re.escape(label)}(?![\w"])')
        columns = [name for name, cell in self._row.items() if label and cell == label]
        if named.search(step.target) and (column := self._column(columns, worded)):
            step = replace(step, target=named.sub(lambda _: f'"{{{column}}}"', step.target, count=1))
        return step.sentence()

    def _column(self, names: Sequence[str], worded: Worded) -> str | None:
        """Of columns with the same value: the one that is called like the field, or else the first unused."""

        def fit(name: str) -> tuple[bool, bool]:
            is_alike = bool(worded.label) and fuzz.partial_ratio(key_of(name), key_of(worded.label)) >= 90
            return is_alike, name not in self._used

        if name := max(names, key=fit, default=None):
            self._used.add(name)
        return name


def _is_among(cell: str, shown: Sequence[str]) -> bool:
    return any(plain(cell) in plain(each) for each in shown)


def _date_forms(cell: str, text: str) -> list[str]:
    """Those in which the date in `cell` is written as `text`."""
    with contextlib.suppress(BadInput):
        return [form for form in _DATE_FORMS if formatted(cell, form) == text]
    return []
