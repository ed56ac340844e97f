"""The number or date that a text stands for. What could be read in two ways is never guessed from one text."""

import contextlib
import datetime
import re
from collections.abc import Iterable
from decimal import Decimal

from pointsay.errors import BadInput
from pointsay.flows.values.cells import Quantity, Unknown
from pointsay.flows.values.formats import MONTHS, shown
from pointsay.flows.values.region import Region, region

DATE_FORMAT = r"(?i:(?:[dmyhs]|am/pm)(?:[dmyhs ,./:-]|am/pm)*)"
NUMBER_FORMAT = r"[0#](?:[0#.,' -]*[0#])?"

_LONGEST = 60
_UNIT = r"(?:[A-Z]{0,2}[$€£¥₹₽₩₺¢%]|[A-Z]{3}|kr\.?|zł|Kč|Fr\.)?"
_AMOUNT = re.compile(rf"(\()?([-−+]?) ?{_UNIT} ?([-−]?)([\d.,'’ ]*\d) ?{_UNIT}(-?)(?(1)\))")
_TIME = r"(?:(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?)?"
_DAY_OR_MONTH = r"(\d+|[a-z]+)(?:st|nd|rd|th)?[-./, ]+"
_DATE = re.compile(rf"(?:[a-z]{{3}}(?:[a-z]*day)?, )?{_DAY_OR_MONTH * 2}(\d+)\.?{_TIME}")


def number_of(text: str) -> Decimal | None:
    """`1,500` goes by the decimal mark that the text carries, or else by this computer's."""
    if isinstance(text, Quantity) and text.exact is not None:
        return text.exact if isinstance(text.exact, Decimal) else None
    numbers = _numbers(text)
    mark = getattr(text, "decimal", "") or region().decimal
    return numbers.get(mark, next(iter(numbers.values()), None))


def date_of(text: str) -> datetime.datetime | None:
    if isinstance(text, Quantity) and text.exact is not None:
        return text.exact if isinstance(text.exact, datetime.datetime) else None
    dates = _dates(text)
    order = "".join(dict.fromkeys(re.findall("[dmy]", getattr(text, "dates", "").lower())))
    if order in dates or len(set(dates.values())) < 2:
        return dates.get(order, next(iter(dates.values()), None))
    one, other, *_ = (shown(each, "d mmmm yyyy", Region()) for each in dict.fromkeys(dates.values()))
    raise BadInput(
        f'"{text}" may be {one} or {other}. Write it as yyyy-mm-dd, '
        'or give the flow a line such as "dates: dd/mm/yyyy".'
    )


def is_quantity(text: str) -> bool:
    return bool(_numbers(text) or _dates(text))


def is_doubtful_number(text: str) -> bool:
    is_settled = isinstance(text, Quantity) and (text.exact is not None or text.decimal)
    return not is_settled and len(set(_numbers(text).values())) > 1


def conventions_of(texts: Iterable[str]) -> tuple[str, str]:
    """The one decimal mark, and the one order of dates, that fit a whole column. Each may be empty."""
    marks, orders = {".", ","}, {"dmy", "mdy"}
    for text in texts:
        marks &= _numbers(text).keys() or marks
        orders &= (_dates(text).keys() & {"dmy", "mdy"}) or orders
    return "".join(marks) if len(marks) == 1 else "", "".join(orders) if len(orders) == 1 else ""


def with_conventions(text: str, decimal: str, dates: str) -> str:
    return text if type(text) is not str else Quantity(text, None, decimal, dates)


def formatted(text: str, form: str) -> str:
    """A number's format is written as it should look: `0.00`, `#,##0.00` or `#.##0,00`. Nothing stays nothing."""
    if isinstance(text, Unknown) or not text.strip():
        return text
    is_date = bool(re.fullmatch(DATE_FORMAT, form))
    value = date_of(text) if is_date else number_of(text)
    if value is None:
        raise not_a("date" if is_date else "number", text)
    if is_date:
        return str(shown(value, form, Region()))
    point = re.search(r"(?<=0)([.,])[0#]+$", form) or re.search(r"(\.)[0#]+$", form.replace("#.##0", ""))
    whole, part = (form[: form.rindex(point[1])], point[0][1:]) if point else (form, "")
    grouping = re.search(r"#([.,' ])#", whole)
    code = (whole.replace(grouping[1], ",") if grouping else whole) + (part and f".{part}")
    marks = Region(point[1] if point else ".", grouping[1] if grouping else "")
    return str(shown(value, code, marks)).rstrip(".,")


def not_a(kind: str, text: str) -> BadInput:
    example = "2027-03-05" if kind == "date" else "1500.00"
    return BadInput(f'"{text[:_LONGEST]}" is not a {kind}, such as {example}.')


def _numbers(text: str) -> dict[str, Decimal]:
    """By each decimal mark with which it is a number."""
    found = _AMOUNT.fullmatch(" ".join(text.split())) if len(text) <= _LONGEST else None
    if not found:
        return {}
    sign = "-" if found[1] or found[2].strip("+") or found[3] or found[5] else ""
    numbers = {}
    for mark, other in (".,", ",."):
        grouped = rf"[1-9]\d{{0,2}}(?:[{other}'’ ]\d\d)*(?:[{other}'’ ]\d{{3}})+"
        if parts := re.fullmatch(rf"(\d*|{grouped})(?:[{mark}](\d+))?", found[4].strip()):
            numbers[mark] = Decimal(sign + (re.sub(r"\D", "", parts[1]) or "0") + f".{parts[2] or 0}")
    return numbers


def _dates(text: str) -> dict[str, datetime.datetime]:
    """By each order in which it is a date. One that needs no order is under an empty key."""
    found = _DATE.fullmatch(" ".join(text.lower().split())) if len(text) <= _LONGEST else None
    if not found:
        return {}
    hour = int(found[4] or 0)
    time = (hour % 12 + 12 * (found[7] == "pm") if found[7] else hour, int(found[5] or 0), int(found[6] or 0))
    is_worded, dates = not (found[1] + found[2]).isdigit(), {}
    for order in ("ymd",) if len(found[1]) == 4 and found[1].isdigit() else ("dmy", "mdy"):
        day, month, year = (found[order.index(letter) + 1] for letter in "dmy")
        names = [at for at, name in enumerate(MONTHS, 1) if len(month) > 2 and name.lower().startswith(month)]
        with contextlib.suppress(ValueError, OverflowError):
            full_year = datetime.datetime.strptime(year, "%y" if len(year) == 2 else "%Y").year
            when = datetime.datetime(full_year, names[0] if names else int(month), int(day), *time)
            dates["" if is_worded else order] = when
    return dates
