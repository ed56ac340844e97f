"""A table that has been read."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

_MOST_NAMED = 5


class Doubt(StrEnum):
    CUT_SHORT = "cut short"
    HARD_TO_READ = "hard to read"
    PICTURE = "a picture"


class Cell(NamedTuple):
    text: str = ""  # "yes" or "no" for a tick mark
    doubt: Doubt | None = None


Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Table:
    """Every row is as long as `headings`, which is empty only where the table has none."""

    headings: Cells
    rows: tuple[Cells, ...]
    notes: tuple[str, ...] = ()  # why rows or columns may be missing

    @property
    def width(self) -> int:
        return len(self.headings or self.rows[0]) if self.headings or self.rows else 0

    @property
    def lines(self) -> tuple[Cells, ...]:
        return (self.headings, *self.rows) if self.headings else self.rows

    def texts(self) -> list[list[str]]:
        """Headings first."""
        return [[cell.text for cell in line] for line in self.lines]

    def column_name(self, at: int) -> str:
        return (self.headings and self.headings[at].text) or f"Column {at + 1}"

    def doubts(self) -> Iterator[tuple[int, int, Doubt]]:
        """With the row's number in the file, from 1, and the column's index."""
        for number, line in enumerate(self.lines, 1):
            yield from ((number, at, cell.doubt) for at, cell in enumerate(line) if cell.doubt)

    def size(self) -> str:
        rows, columns = len(self.rows), self.width
        return f"{rows:,} {'row' if rows == 1 else 'rows'} of {columns} {'column' if columns == 1 else 'columns'}"

    def warnings(self) -> list[str]:
        """What a person should know before relying on it."""
        doubts = list(self.doubts())
        named = "; ".join(
            f"row {row}, {self.column_name(at)}: {why}" for row, at, why in doubts[:_MOST_NAMED]
        )
        more = "; …" if len(doubts) > _MOST_NAMED else "."
        check = f"Check {len(doubts):,} {'cell' if len(doubts) == 1 else 'cells'}: {named}{more}"
        return [*self.notes, *([check] if doubts else [])]
