"""CSV with commas, semicolons, tabs or bars."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from pointsay.errors import BadInput
from pointsay.flows.sheets.table import HEADER_REACH, Sheet, filled_rows, header_index, hits, sheet_of

_DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}


def read_delimited(path: Path, text: str, wanted: Collection[str]) -> Sheet:
    if fenced := re.fullmatch(r"```\w*(\r?\n.*)```\s*", text, re.DOTALL):  # as copied from a chat
        text = fenced[1]
    if declared := re.match(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each, wanted))
    sheet = sheet_of(path, filled_rows(_records(text, delimiter, path.name), path.name), wanted)
    for row in sheet.rows:
        if len(row.cells) > len(sheet.columns):
            mark = _DELIMITERS.get(delimiter, delimiter)
            raise BadInput(
                f"{path.name}, row {row.number}: There are {len(row.cells)} cells, and the header has "
                f"{len(sheet.columns)}. Put quotes round a value that holds a {mark}, or name the extra column."
            )
    return sheet


def _records(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for number in itertools.count(1):
        start = lines.tell()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if '"' in (written := text[start : lines.tell()]):
                cells = list(_with_own_quotes(cells, written, delimiter))
        except csv.Error:
            raise BadInput(
                f"{name}, row {number}: A quote is opened and not closed, or a cell is far too long. "
                'Close it, and write a quote inside a value twice ("").'
            ) from None
        yield (
            number,
            [re.sub(r'\A="([^"]*)"\Z', r"\1", cell) for cell in cells],
        )  # ="007" keeps zeros in Excel


def _with_own_quotes(cells: list[str], written: str, delimiter: str) -> Iterator[str]:
    """The csv module drops the quotes of `"Big" Al`, and takes no notice of one that is never closed."""
    mark = re.escape(delimiter)
    fields = re.finditer(rf' *("(?:[^"]|"")*+")?([^{mark}\r\n]*){mark}?', written)
    for cell, field in zip(cells, fields, strict=False):
        quoted, rest = field[1], field[2].rstrip()
        if quoted and rest:
            if rest.endswith('"') or re.search("[\r\n]", quoted):
                raise csv.Error
            yield quoted + rest
        elif rest.startswith('"'):
            raise csv.Error
        else:
            yield cell


def _fit(text: str, delimiter: str, wanted: Collection[str]) -> tuple[int, bool, bool, int]:
    records = []
    with contextlib.suppress(BadInput):
        for record in itertools.islice(_records(text[:1_000_000], delimiter, ""), 20 * HEADER_REACH):
            records.append(record)
    rows = filled_rows(((number, cells[:500]) for number, cells in records), "")
    if not rows:
        return 0, False, False, 0
    at = header_index(rows, wanted)
    width = len(rows[at].cells)
    fits = all(len(row.cells) <= width for row in rows[at:])
    return hits(rows[at], wanted), width > 1, fits, width
