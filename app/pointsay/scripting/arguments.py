"""A program's arguments, checked before anything is done. No message quotes a value, which may be a password."""

import datetime
import decimal
import math
import os
from collections.abc import Sequence
from typing import TypeVar

from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description

Value = str | int | float | decimal.Decimal | datetime.date | datetime.time | os.PathLike[str]
T = TypeVar("T")


def words(description: str) -> str:
    if not isinstance(description, str):
        raise BadInput(f'A description is text, such as "the Save button", not {type(description).__name__}.')
    return checked_description(description)


def text_of(value: Value) -> str:
    """Dates and times are written as in ISO 8601."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and math.isnan(value):
        raise BadInput('A value is missing (NaN). Pass "" to leave a field empty.')
    if not isinstance(value, str | int | float | decimal.Decimal | datetime.date | datetime.time):
        raise BadInput(f"A value is text, a number, a date or a path, not {type(value).__name__}.")
    return str(value)


def one_of(value: T, allowed: Sequence[T]) -> T:
    if value not in allowed:
        raise BadInput(f"{value!r:.40} is not one of {', '.join(map(repr, allowed))}.")
    return value
