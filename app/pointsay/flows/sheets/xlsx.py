"""The sheets of an .xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from pointsay.errors import BadInput
from pointsay.flows.sheets.workbook import UNCALCULATED, Page, error_cell, unpacked
from pointsay.flows.values.formats import shown
from pointsay.flows.values.region import Region

_MOST_SPANNED_CELLS = 1_000_000
_SPAN = re.compile(rb"(?:mergeCell|hyperlink)\s[^<>]*?ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_UNCALCULATED = re.compile(rb"(?:</f>|<f [^<>]*/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")


def xlsx_pages(data: bytes, name: str, region: Region) -> Iterator[Page]:
    has_formulas = _check_archive(data, name)
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    formulas = openpyxl.load_workbook(io.BytesIO(data), keep_links=False) if has_formulas else None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            page = Page(sheet.title, is_active=sheet is book.active)
            _fill(page, sheet, formulas and formulas[sheet.title], region)
            yield page


def _check_archive(data: bytes, name: str) -> bool:
    """Refuse what would take minutes to open, and say whether some formula may have no value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        spanned, uncalculated = 0, False
        for text in map(archive.read, unpacked(archive, name)):
            uncalculated = uncalculated or bool(_UNCALCULATED.search(text))
            for span in _SPAN.findall(text):
                left, top, right, bottom = (edge or 0 for edge in range_boundaries(span.decode()))
                spanned += abs((right - left + 1) * (bottom - top + 1))
    if spanned > _MOST_SPANNED_CELLS:
        raise BadInput(f"{name} merges more than {_MOST_SPANNED_CELLS:,} cells. Save the rows as CSV.")
    return uncalculated


def _fill(page: Page, sheet: Any, formulas: Any, region: Region) -> None:
    # iter_rows would make every cell up to the last one that has a colour, which may be row 1,048,576.
    for (row, column), cell in sheet._cells.items():
        if cell.data_type == "e":
            page.put(row, column, error_cell(cell.value))
        elif formulas and cell.value is None and cell.data_type == "n" and formulas.cell(row, column).value:
            page.put(row, column, UNCALCULATED)
        else:
            page.put(row, column, shown(cell.value, cell.number_format, region))
    page.merged = [
        (span.min_col, range(span.min_row, span.max_row + 1)) for span in sheet.merged_cells.ranges
    ]
    page.hidden = {number for number, look in sheet.row_dimensions.items() if look.hidden}
