"""Text that carries more than its letters."""

import datetime
from decimal import Decimal
from typing import Self


class Unshown(str):
    """In place of a cell whose text cannot be known: the reason, and what to do about it."""


class Unknown(str):
    """In place of a value that only a real run has."""


class Quantity(str):
    """Text with the number or date that it stands for or else, if known, its decimal mark and order of dates."""

    __slots__ = ("dates", "decimal", "exact")
    exact: Decimal | datetime.datetime | None
    decimal: str
    dates: str

    def __new__(
        cls, text: str, exact: Decimal | datetime.datetime | None = None, decimal: str = "", dates: str = ""
    ) -> Self:
        made = super().__new__(cls, text)
        made.exact, made.decimal, made.dates = exact, decimal, dates
        return made


UNKNOWN = Unknown("…")
