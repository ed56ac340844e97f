"""The sheets of an .xls workbook, as Excel wrote them until 2003."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from pointsay.flows.sheets.workbook import Page, error_cell, has_password
from pointsay.flows.values.formats import shown
from pointsay.flows.values.region import Region

_REGIONAL_DATES = (14, 22)  # built-in formats, which `shown` knows by openpyxl's spelling


def xls_pages(data: bytes, name: str, region: Region) -> Iterator[Page]:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        # An .xlsx file with a password is kept in the same kind of container as an .xls file.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise has_password(name) from error
        raise
    for sheet in book.sheets():
        if not sheet.visibility:
            page = Page(sheet.name, is_active=bool(sheet.sheet_visible))
            for row, cells in enumerate(map(sheet.row, range(sheet.nrows)), 1):
                for column, cell in enumerate(cells, 1):
                    page.put(row, column, _text(book, cell, region))
            page.merged = [(left + 1, range(top + 1, end + 1)) for top, end, left, _ in sheet.merged_cells]
            page.hidden = {row + 1 for row, look in sheet.rowinfo_map.items() if look.hidden}
            yield page


def _text(book: Any, cell: Any, region: Region) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_cell(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return shown(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, "", region)
    key = book.xf_list[cell.xf_index].format_key
    code = BUILTIN_FORMATS[key] if key in _REGIONAL_DATES else book.format_map[key].format_str
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return shown(cell.value, code or "General", region)
    code = code or BUILTIN_FORMATS[14]  # East Asian built-in dates have no code
    try:
        epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
        return shown(from_excel(cell.value, epoch, timedelta=is_timedelta_format(code)), code, region)
    except (OverflowError, ValueError):
        return error_cell("#VALUE!")
