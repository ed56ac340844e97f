"""The sheets of an .ods workbook. It stores each cell's text as it showed when it was saved."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal

from odfdo import Document, Element

from pointsay.flows.sheets.table import HEADER_REACH, MAX_COLUMNS, MAX_ROWS, too_large
from pointsay.flows.sheets.workbook import UNCALCULATED, Page, error_cell, has_password, unpacked
from pointsay.flows.values.formats import shown, standing_for
from pointsay.flows.values.region import region

_MOST_CELLS = 5_000_000  # a few bytes can say that a cell is repeated a billion times
_ROWS = ".//table:table-row[not(ancestor::table:table-cell)]"
_HIDDEN_STYLES = "//style:style[style:table-properties/@table:display='false']/@style:name"
_ACTIVE = "//config:config-item[@config:name='ActiveTable']/text()"


def ods_pages(data: bytes, name: str, decimal: str, dates: str) -> Iterator[Page]:
    """`decimal` and `dates` are empty unless the flow asks for them."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        has_settings = "settings.xml" in (each.filename for each in unpacked(archive, name))
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise has_password(name)
    document = Document(io.BytesIO(data))
    if document.get_type() not in ("spreadsheet", "spreadsheet-template"):
        raise ValueError("another kind of document")
    active = document.get_part("settings.xml").xpath(_ACTIVE) if has_settings else []  # type: ignore[union-attr]
    hidden = document.content.xpath(_HIDDEN_STYLES)
    for table in document.body.get_elements("table:table"):
        if table.get_attribute_string("table:style-name") not in hidden:
            title = table.get_attribute_string("table:name") or ""
            yield _page(Page(title, is_active=title in active), table, name, decimal, dates)


def _page(page: Page, table: Element, name: str, decimal: str, dates: str) -> Page:
    number, count = 1, 0
    for row in table.get_elements(_ROWS):
        cells: dict[int, str] = {}
        column = 1
        for cell in row.children:
            width = _count(cell, "columns-repeated")
            if cell.tag == "table:table-cell" and (text := _text(cell, decimal, dates)):
                if column + width - 1 > MAX_COLUMNS:
                    raise too_large(name)
                cells |= dict.fromkeys(range(column, column + width), text)
                if (height := _count(cell, "rows-spanned")) > 1:
                    page.merged.append((column, range(number, number + height)))
            column += width
        numbers = range(number, number := number + _count(row, "rows-repeated"))
        if cells:
            count += len(cells) * len(numbers)
            if count > _MOST_CELLS or len(page.texts) + len(numbers) > MAX_ROWS + HEADER_REACH:
                raise too_large(name)
            page.texts |= {each: dict(cells) for each in numbers}
            if row.get_attribute_string("table:visibility") in ("collapse", "filter"):
                page.hidden.update(numbers)
    return page


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get_attribute_string(f"table:number-{what}") or 1))


def _text(cell: Element, decimal: str, dates: str) -> str:
    text = "\n".join(each.inner_text for each in cell.children if each.tag == "text:p")
    kind = cell.get_attribute_string("office:value-type")
    if cell.get_attribute_string("table:formula"):
        if re.fullmatch(r"#[A-Z/0]+[!?]?|Err:\d+", text):
            return error_cell(text)
        if not kind and not cell.children:
            return UNCALCULATED
    if kind == "date":
        when = datetime.datetime.fromisoformat(cell.get_attribute_string("office:date-value") or "")
        if not cell.children or (dates and re.fullmatch(r"\d+(\W ?)\d+\1\d+\.?", text)):
            return shown(when, "mm-dd-yy", region(decimal, dates))
        return standing_for(when, text)
    if kind in ("float", "percentage", "currency"):
        value = float(cell.get_attribute_string("office:value") or 0)
        if not cell.children:  # programs other than spreadsheets may leave the text out
            return shown(value, "General", region(decimal))
        if decimal and _decimal_mark(text, value * (100 if kind == "percentage" else 1)) not in ("", decimal):
            text = re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "." if mark[0] == "," else ",", text)
        return standing_for(value, text)
    return text or cell.get_attribute_string("office:string-value") or ""


def _decimal_mark(text: str, value: float) -> str:
    """The one with which `text` reads as `value`. Empty if the text has no marks."""
    found = re.search(r"\d[\d\s']*[.,][\d.,\s']*", text)
    if not found:
        return ""
    readings = {mark: re.sub(rf"[^\d{mark}]", "", found[0]).replace(mark, ".") for mark in ".,"}
    misses = {
        mark: abs(Decimal(digits) - Decimal(abs(value)))
        for mark, digits in readings.items()
        if digits.count(".") < 2
    }
    return min(misses, key=misses.__getitem__, default="")
