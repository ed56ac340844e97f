"""What a workbook leaves to the computer that shows it: the decimal mark and the short date."""

import contextlib
import datetime
import functools
import locale
import re
from typing import NamedTuple


class Region(NamedTuple):
    decimal: str = "."
    grouping: str = ","
    dates: str = "yyyy-mm-dd"


def region(decimal: str = "", dates: str = "") -> Region:
    """This computer's, but for what is given."""
    own = _of_this_computer()
    if decimal and decimal != own.decimal:
        own = own._replace(decimal=decimal, grouping="." if decimal == "," else ",")
    return own._replace(dates=dates or own.dates)


@functools.cache
def _of_this_computer() -> Region:
    with contextlib.ExitStack() as restoring:
        for category in (locale.LC_NUMERIC, locale.LC_TIME):
            restoring.callback(locale.setlocale, category, locale.setlocale(category))
            with contextlib.suppress(locale.Error):
                locale.setlocale(category, "")
        if locale.setlocale(locale.LC_TIME).partition(".")[0] in ("C", "POSIX"):
            return Region()
        marks, sample = locale.localeconv(), datetime.date(2033, 4, 5).strftime("%x")
    codes = {"2033": "yyyy", "33": "yyyy", "04": "mm", "4": "m", "05": "dd", "5": "d"}
    dates = re.sub(r"\d+", lambda digits: codes.get(digits[0], "?"), sample)
    decimal = str(marks["decimal_point"])
    grouping = str(marks["thousands_sep"]) or ("." if decimal == "," else ",")
    return Region(decimal, grouping, dates if re.fullmatch(r"[dmy\-./ ]+", dates) else Region().dates)
