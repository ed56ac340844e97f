"""Spreadsheets as people save them, read as the text that they show."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pointsay.errors import BadInput
from pointsay.flows.sheets.delimited import read_delimited
from pointsay.flows.sheets.table import Row, Sheet
from pointsay.flows.sheets.workbook import read_workbook
from pointsay.flows.text_files import decoded, read_limited
from pointsay.flows.values.region import region

__all__ = ["SUFFIXES", "Row", "Sheet", "read_sheet"]

MAX_MEGABYTES = 50
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
"""For a file chooser. A file is read by what it holds, whatever its name."""

_REMEDY = "If that is wrong, choose the encoding (--encoding NAME), or save the file as UTF-8."


def read_sheet(
    path: Path, wanted: Collection[str] = (), *, decimal: str = "", dates: str = "", encoding: str = ""
) -> Sheet:
    """`wanted` are the keys of the variables in use, by which the header is told from a title."""
    data = read_limited(path, MAX_MEGABYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        from pointsay.flows.sheets.xls import xls_pages

        return read_workbook(path, lambda: xls_pages(data, path.name, region(decimal, dates)), wanted)
    if data.startswith(b"PK\x03\x04") and b"META-INF/manifest.xml" in data and b"content.xml" in data:
        from pointsay.flows.sheets.ods import ods_pages

        return read_workbook(path, lambda: ods_pages(data, path.name, decimal, dates), wanted)
    if data.startswith(b"PK\x03\x04"):
        from pointsay.flows.sheets.xlsx import xlsx_pages

        return read_workbook(path, lambda: xlsx_pages(data, path.name, region(decimal, dates)), wanted)
    text, used, notes = decoded(data, path.name, _REMEDY, encoding)
    if text[:200].lstrip().lower().startswith(("<?xml", "<!doctype", "<html", "<table")):
        raise BadInput(
            f"{path.name} is a web page or XML. Open it in a spreadsheet program, and save it as .xlsx or CSV."
        )
    try:
        sheet = read_delimited(path, text, wanted)
    except BadInput as error:
        raise BadInput(" ".join([str(error), *notes])) from None
    return replace(sheet, encoding=used, notes=(*notes, *sheet.notes))
