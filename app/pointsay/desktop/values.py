"""What counts as a control's value, whichever platform reports it."""

import math

from pointsay.screen.scene import MAX_VALUE_LENGTH

FIELDS = frozenset({"text", "entry", "password text", "combo box", "spin button", "slider"})
CONTROLS = FIELDS | {"check box", "radio button", "toggle button", "switch"}
"""The roles that `Accessibility.node_at` looks for, besides any node that has a value."""

ITEMS = frozenset({"list item", "table cell", "tree item", "menu item"})
"""Qt calls a list's current item focused even while the keyboard is elsewhere."""

_MASKS = "•●"
_LINE_ENDS = str.maketrans(dict.fromkeys("\r\u2028\u2029", "\n"))


def text_value(text: str | None) -> str | None:
    """A row of dots is a password in a field that does not say that it holds one."""
    if text is None or len(text) > MAX_VALUE_LENGTH or (text and not text.strip(_MASKS)):
        return None
    return text.replace("\r\n", "\n").translate(_LINE_ENDS)


def number_value(number: float | None) -> str | None:
    """Browsers count in single precision, where 0.1 is 0.10000000149."""
    if number is None or not math.isfinite(number):
        return None
    return str(int(number)) if number == int(number) else f"{number:.7g}"


def number_range(least: float | None, most: float | None) -> tuple[float, float] | None:
    """Controls without limits give equal ones."""
    low, high = number_value(least), number_value(most)
    return (float(low), float(high)) if low and high and float(low) < float(high) else None
