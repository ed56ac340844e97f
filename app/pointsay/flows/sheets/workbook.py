"""A workbook of any format: the sheet that has the flow's columns, as it shows."""

import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pointsay.errors import BadInput
from pointsay.flows.sheets.table import (
    MAX_COLUMNS,
    Row,
    Sheet,
    filled_rows,
    header_index,
    hits,
    sheet_of,
    too_large,
)
from pointsay.flows.values.cells import Unshown

MAX_UNPACKED_MEGABYTES = 100
UNCALCULATED = Unshown(
    "is a formula with no stored value. Open the file in a spreadsheet program and save it."
)


@dataclass
class Page:
    """One of the sheets that are not hidden. Rows and columns count from 1."""

    title: str
    is_active: bool = False
    texts: dict[int, dict[int, str]] = field(default_factory=dict)  # by row and column, without empty cells
    merged: list[tuple[int, range]] = field(default_factory=list)  # a column, and the rows that share a cell
    hidden: set[int] = field(default_factory=set)

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self.texts.setdefault(row, {})[column] = text


def error_cell(code: str) -> Unshown:
    return Unshown(f"shows the error {code}. Mend it in the sheet.")


def unpacked(archive: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    """The parts that are not pictures. Refuses what would take minutes to open."""
    members = [
        each for each in archive.infolist() if not each.filename.startswith(("xl/media/", "Pictures/"))
    ]
    if sum(each.file_size for each in members) > MAX_UNPACKED_MEGABYTES * 2**20:
        raise BadInput(f"{name} unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Save the rows as CSV.")
    return members


def has_password(name: str) -> BadInput:
    return BadInput(f"{name} has a password. Save a copy without one.")


def read_workbook(path: Path, read_pages: Callable[[], Iterable[Page]], wanted: Collection[str]) -> Sheet:
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that would not be written back
            pages = {page.title: page for page in read_pages()}
    except BadInput:
        raise
    except Exception as error:  # zipfile, the XML parsers and each format's library have their own
        raise BadInput(f"{path.name} is damaged, or is not a workbook. Save it as .xlsx or CSV.") from error
    grids = {title: rows for title, page in pages.items() if (rows := _rows(page, path.name))}
    if not grids:
        return sheet_of(path, [], wanted)
    title = _chosen(path, grids, wanted, next((page.title for page in pages.values() if page.is_active), ""))
    notes = [f'The rows are those of the sheet "{title}".'] if len(grids) > 1 else []
    rows = [row for row in grids[title] if row.number not in pages[title].hidden]
    if count := len(grids[title]) - len(rows):
        notes.append(f"{count} hidden or filtered {'row is' if count == 1 else 'rows are'} left out.")
    return sheet_of(path, rows, wanted, notes)


def _rows(page: Page, name: str) -> list[Row]:
    texts = page.texts
    if any(max(cells) > MAX_COLUMNS for cells in texts.values()):
        raise too_large(name)
    last = max(texts, default=0)
    for column, rows in page.merged:  # a cell merged downwards belongs to each row beside it
        if text := texts.get(rows.start, {}).get(column):
            for row in range(rows.start + 1, min(rows.stop, last + 1)):
                if row in texts:
                    texts[row][column] = text
    grid = (
        (row, [cells.get(at, "") for at in range(1, max(cells) + 1)]) for row, cells in sorted(texts.items())
    )
    return filled_rows(grid, name)


def _chosen(path: Path, grids: dict[str, list[Row]], wanted: Collection[str], active: str) -> str:
    scores = {title: hits(rows[header_index(rows, wanted)], wanted) for title, rows in grids.items()}
    best = [title for title, score in scores.items() if score == max(scores.values())]
    if active in best:
        return active
    if len(best) > 1 and scores[best[0]]:
        raise BadInput(
            f'In {path.name}, the sheets "{best[0]}" and "{best[1]}" both have the flow\'s columns. '
            "Save the workbook with the right one showing."
        )
    return best[0]
