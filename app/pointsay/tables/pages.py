"""The pages of one table, joined."""

from rapidfuzz import fuzz

from pointsay.errors import NotAsSaid
from pointsay.tables.table import Cell, Cells, Table


class Pages:
    def __init__(self, first: Table) -> None:
        self.count = 1
        self._first = self._last = first
        self._rows, self._notes = list(first.rows), list(first.notes)
        self._seen = {first.lines}

    def has(self, page: Table) -> bool:
        return page.lines in self._seen

    def add(self, page: Table) -> None:
        """Raises `NotAsSaid` if it has other columns."""
        first, earlier = self._first, self._last.lines
        if page.lines[: len(earlier)] == earlier:  # "Load more" keeps the rows that were there
            rows = page.lines[len(earlier) :]
        elif page.width == first.width and (_is_like(page.lines[0], first.lines[0]) or not page.headings):
            rows = page.lines[bool(first.headings) and _is_like(page.lines[0], first.headings) :]
        elif page.width == first.width and not first.headings:
            rows = page.lines
        else:
            rows = self._rearranged(page)
        self.count, self._last = self.count + 1, page
        self._seen.add(page.lines)
        self._rows += rows
        self._notes += (f"Page {self.count}: {note}" for note in page.notes)

    def joined(self) -> Table:
        return Table(self._first.headings, tuple(self._rows), tuple(self._notes))

    def _rearranged(self, page: Table) -> tuple[Cells, ...]:
        """A column with no heading shows only on the pages where it holds something."""
        headings = self._first.headings
        places = [
            next((at for at, own in enumerate(page.headings) if _is_like((own,), (each,))), None)
            for each in headings
        ]
        if not page.headings or len(set(places) - {None}) < page.width:
            raise NotAsSaid(f"Page {self.count + 1} has other columns than the first. Nothing was saved.")
        return tuple(tuple(Cell() if at is None else row[at] for at in places) for row in page.rows)


def _is_like(line: Cells, other: Cells) -> bool:
    one, two = ("|".join(cell.text for cell in each).casefold() for each in (line, other))
    return fuzz.ratio(one, two) >= 85
