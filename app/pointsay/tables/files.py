"""A table as a CSV or .xlsx file. What the screen said stays text, and is never a formula."""

import io
import re
from pathlib import Path

from pointsay.errors import BadInput
from pointsay.storage import csv_bytes, write_atomic
from pointsay.tables.table import Cells, Table

CHECK_HEADING = "Check"
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,10})(?:\.(\d{1,2}|\d{4}))?")  # 1.234 may be a thousand
_CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST = 60
_OTHER_FORMATS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".pdf", ".json", ".docx", ".tsv")


def check_name(path: Path) -> None:
    """For before the work, so that it is not done in vain."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise BadInput(f"Pointsay cannot write {path.suffix} files. End the name in .csv or .xlsx.")
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give a file's name, such as {path / 'table.csv'}.")


def write_table(table: Table, path: Path, *, overwrite: bool = False) -> None:
    """A table with doubtful cells gets a last column that names them."""
    check_name(path)
    data = _workbook(table) if path.suffix.lower() == ".xlsx" else csv_of(table)
    if path.is_file() and not overwrite:
        raise BadInput(f"{path} exists, and was left as it is. Give another name.")
    write_atomic(path, data)


def csv_of(table: Table) -> bytes:
    return csv_bytes(_lines(table))


def _lines(table: Table) -> list[list[str]]:
    lines = table.texts()
    if any(table.doubts()):
        for line, cells in zip(lines, table.lines, strict=True):
            line.append(_to_check(table, cells))
        if table.headings:
            lines[0][-1] = CHECK_HEADING
    return lines


def _to_check(table: Table, cells: Cells) -> str:
    return "; ".join(f"{table.column_name(at)}: {cell.doubt}" for at, cell in enumerate(cells) if cell.doubt)


def _workbook(table: Table) -> bytes:
    import openpyxl
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    book, lines = openpyxl.Workbook(), _lines(table)
    sheet = book.worksheets[0]
    for column, texts in enumerate(zip(*lines, strict=True), 1):
        # One code such as 007 makes the whole column text.
        is_numeric = all(_PLAIN_NUMBER.fullmatch(text) for text in texts[bool(table.headings) :] if text)
        for row, text in enumerate(texts, 1):
            if is_numeric and (number := _PLAIN_NUMBER.fullmatch(text)):
                decimals = "." + "0" * len(number[1]) if number[1] else ""
                sheet.cell(row, column, float(text)).number_format = f"0{decimals}"
            elif text:
                cell = sheet.cell(row, column, _CONTROL_CODES.sub("", text))
                cell.data_type, cell.number_format = "s", "@"  # openpyxl takes "=…" for a formula
        sheet.column_dimensions[get_column_letter(column)].width = min(max(map(len, texts)) + 2, _WIDEST)
    for row, at, _ in table.doubts():
        sheet.cell(row, at + 1).fill = PatternFill("solid", fgColor="FFF2A8")
    if table.headings:
        sheet.freeze_panes = "A2"
        for column in range(1, len(lines[0]) + 1):
            sheet.cell(1, column).font = Font(bold=True)
    book.save(data := io.BytesIO())
    return data.getvalue()
