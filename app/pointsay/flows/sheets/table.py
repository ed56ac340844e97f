"""From a grid of text to a header and its rows."""

import contextlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pointsay.errors import BadInput
from pointsay.flows.values.cells import Quantity, Unshown
from pointsay.flows.variables import key_of

MAX_ROWS = 100_000
MAX_COLUMNS = 2000
HEADER_REACH = 50  # rows that are not empty

_TOTAL = re.compile(
    r"(?:grand |sub[ -]?|sous-|zwischen)?(?:totals?|totale|totaal|sum|summe|suma|summa|gesamt|gesamtsumme"
    r"|razem|celkem|итого|всего|合計|合计|小計|小计|합계) ?:?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\D{0,4}\d[\d.,'\s]*\D{0,4}")
_UNIT = re.compile(r"[(\[]\D{1,12}[)\]]|[^\d\s]{1,4}")


class Row(NamedTuple):
    number: int  # as a spreadsheet program shows it
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    path: Path
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()  # what was guessed or left out, for the person to know before the run
    encoding: str = ""  # of a text file that is not Unicode

    def column_of(self, key: str) -> int | None:
        fitting = [index for index, name in enumerate(self.columns) if name and key_of(name) == key]
        if len(fitting) > 1:
            first, second = (f'"{self.columns[index]}" (column {index + 1})' for index in fitting[:2])
            raise BadInput(f"{self.path.name} has both {first} and {second}. Rename one.")
        return fitting[0] if fitting else None


def filled_rows(grid: Iterable[tuple[int, Sequence[str]]], name: str) -> list[Row]:
    """Without empty rows, spaces round cells, and empty cells at the ends of rows."""
    rows = []
    for number, given in grid:
        cells = [cell if isinstance(cell, Unshown) else _plain(cell) for cell in given]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, tuple(cells)))
        if len(rows) > MAX_ROWS + HEADER_REACH or len(cells) > MAX_COLUMNS:
            raise too_large(name)
    return rows


def _plain(cell: str) -> str:
    """A no-break space comes with text copied from the web. It looks like a space, and no key types it."""
    text = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\u202f", " ").strip()
    return Quantity(text, cell.exact) if isinstance(cell, Quantity) else text


def too_large(name: str) -> BadInput:
    return BadInput(f"{name} has more than {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns. Split it.")


def hits(row: Row, wanted: Collection[str]) -> int:
    return len({key_of(cell) for cell in row.cells if len(cell) < 200} & set(wanted))


def header_index(rows: Sequence[Row], wanted: Collection[str]) -> int:
    """The first row that names the most variables; of those, the first that is wider than a title."""
    top = rows[:HEADER_REACH]
    widths = [_width(row) for row in top]
    usual = sorted(widths)[len(widths) // 2]
    return max(range(len(top)), key=lambda at: (hits(top[at], wanted), widths[at] >= usual, -at))


def sheet_of(path: Path, rows: Sequence[Row], wanted: Collection[str], notes: Sequence[str] = ()) -> Sheet:
    if not rows:
        raise BadInput(f"{path.name} is empty. It needs a header row, and a row for each time the flow runs.")
    at = header_index(rows, wanted)
    columns = tuple(" ".join(cell.split()) for cell in rows[at].cells)
    # Files that were joined, and printed reports, repeat their header.
    body = [row for row in rows[at + 1 :] if len(columns) == 1 or not _repeats(row, rows[at])]
    body, trimmed = _without_trimmings(body)
    if not body:
        raise BadInput(f"{path.name} has no rows under its header, which is row {rows[at].number}.")
    padded = (Row(row.number, row.cells + ("",) * (len(columns) - len(row.cells))) for row in body)
    above = [f"The header is row {rows[at].number}; what is above it is left out."] if at else []
    return Sheet(path, columns, tuple(padded), (*notes, *above, *trimmed))


def _without_trimmings(body: list[Row]) -> tuple[list[Row], list[str]]:
    """Without totals or a line of units under the header, and with word of that."""
    body, notes = _without_totals(body)
    if len(body) > 2 and _is_units(body[0], body[1:]):
        notes.append(f"Row {body[0].number} holds only units, and is left out.")
        body = body[1:]
    if len(body) > 2 and _width(body[-1]) == 1 and min(map(_width, body[:-1])) > 2:
        notes.append(
            f"Row {body[-1].number} has only one cell. If it is a footer, delete it: it counts as a row."
        )
    return body, notes


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def _without_totals(body: list[Row]) -> tuple[list[Row], list[str]]:
    """A customer may be called Total, but then has cells like the others, which are not their sum."""
    kept: list[Row] = []
    totals, doubtful = [], []
    widest, group, whole = 0, _Sums(), _Sums()
    has_any = any(map(_is_called_total, body))
    for row in body if has_any else ():
        if kept and _is_called_total(row):
            if _width(row) < widest or group.match(row) or whole.match(row):
                totals.append(row.number)
                group = _Sums()
                continue
            doubtful.append(row.number)
        kept.append(row)
        widest = max(widest, _width(row))
        group.add(row)
        whole.add(row)
    notes = [f"Row {number} is a total, and is left out." for number in totals]
    if len(totals) > 2:
        notes = [f"{len(totals)} rows from row {totals[0]} on are totals, and are left out."]
    for number in doubtful[:1]:
        notes.append(
            f"Row {number} is not the sum of those above, so it counts. If it is a total, delete it."
        )
    return kept if has_any else body, notes


def _is_called_total(row: Row) -> bool:
    word, *rest = filter(None, row.cells)
    return bool(rest and _TOTAL.fullmatch(word)) and all(map(_NUMBER.fullmatch, rest))


class _Sums(Counter[tuple[int, str]]):
    """Of each column, in millionths, with either mark taken as the decimal one."""

    def add(self, row: Row) -> None:
        self.update(self._amounts(row))

    def match(self, row: Row) -> bool:
        # A cent either way, as a sum is rounded after adding and its parts before.
        return any(
            key in self and abs(self[key] - each) <= 10_000 for key, each in self._amounts(row).items()
        )

    @staticmethod
    def _amounts(row: Row) -> dict[tuple[int, str], int]:
        amounts = {}
        for at, cell in enumerate(row.cells):
            for mark in ".," if len(cell) < 40 and _NUMBER.fullmatch(cell) else "":
                with contextlib.suppress(ValueError):
                    size = round(float(re.sub(rf"[^\d{mark}]", "", cell).replace(mark, ".")) * 1e6)
                    amounts[at, mark] = -size if re.match(r"\D*[-−(]", cell) else size
        return amounts


def _is_units(row: Row, others: Sequence[Row]) -> bool:
    filled = [at for at, cell in enumerate(row.cells) if cell]
    under = (
        cell for other in others[:HEADER_REACH] for at in filled for cell in other.cells[at : at + 1] if cell
    )
    is_sparse = _width(row) < min(map(_width, others))
    return (
        is_sparse
        and all(_UNIT.fullmatch(row.cells[at]) for at in filled)
        and all(map(_NUMBER.fullmatch, under))
    )


def _repeats(row: Row, header: Row) -> bool:
    return row.cells[1:] == header.cells[1:] and row.cells[0].lstrip("\ufeff") == header.cells[0]
