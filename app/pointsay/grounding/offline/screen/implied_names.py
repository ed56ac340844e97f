"""Names that nobody writes on the screen, because a control's place or value says what it is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pointsay.perception.elements import INPUTS, Element, Reading, Role
from pointsay.perception.icons import vocabulary

Named = Iterator[tuple[Element, tuple[str, ...]]]

_MAX_LABELS = 40
_CLOSE, _MAXIMISE, _MINIMISE = ("close", "x"), ("maximize",), ("minimize",)
_FONTS = "sans|serif|mono|arial|calibri|helvetica|times new|aptos|segoe|roboto|verdana|georgia|cambria"
_ADDRESS = r"^(\w+://|www\.|~?/\w+/|[a-z]:\\|[\w.-]+\.[a-z]{2,}/)"
_EMAIL = r"^\S+@\S+\.\w+$"
_PERCENT = r"^\d{2,3} ?%$"
_DATE = r"^(\d{1,4}[/-]\d\d?[/-]\d{1,4}|(dd|mm|yyyy) ?[/-].*)$"
_BY_VALUE = {
    rf"{_ADDRESS}|^[\w.-]+\.(com|org|net|io|gov|edu)$": ("address bar", "folder path"),
    _EMAIL: ("email address",),
    r"^\d+(\.\d)? ?pt$": ("font size",),
    rf"\b({_FONTS})\b": ("font name",),
    _PERCENT: ("zoom level",),
    r"^(?-i:[A-Z]{1,2})\d{1,4}$": ("name box", "cell reference"),
    r"^=": ("formula bar",),
    _DATE: ("date",),
    r"^[•●*·]{4,}$": ("password",),
}
_BY_TEXT = {
    r"^[$€£¥] ?\d[\d.,]*$|^\d[\d.,]* ?[$€£]$": ("price",),
    _PERCENT: ("zoom level",),
    _EMAIL: ("email address",),
    _ADDRESS: ("web address",),
    _DATE: ("date",),
    r"^(\w{3} ){0,2}(\d\d? (\w{3} )?)?\d\d?:\d\d\b": ("time", "clock"),
}
_PATTERNS = {
    is_input: [(re.compile(pattern, re.IGNORECASE), names) for pattern, names in table.items()]
    for is_input, table in ((True, _BY_VALUE), (False, _BY_TEXT))
}


def implied_names(reading: Reading, elements: Sequence[Element]) -> dict[Element, list[str]]:
    implied: dict[Element, list[str]] = defaultdict(list)
    unit = reading.text_height
    for found in (_by_value(elements), _window_buttons(reading, elements), _by_glyph_beside(elements, unit)):
        for element, names in found:
            implied[element] += names
    return implied


def role_of(element: Element) -> Role:
    """Web pages often make a switch of a button, and say so only in its name."""
    is_switch = element.role is Role.BUTTON and element.name.lower().endswith((" switch", " toggle"))
    return Role.SWITCH if is_switch and not element.text else element.role


def menu_openers(reading: Reading, elements: Sequence[Element]) -> dict[Element, str]:
    """An open menu goes by the name of the item that it hangs from."""
    unit = reading.text_height
    return {
        menu: each.text
        for menu in reading.elements
        if menu.role is Role.MENU
        for each in elements
        if abs(each.box.bottom - menu.box.top) < unit and abs(each.box.left - menu.box.left) < 1.5 * unit
    }


def values_after_colons(elements: Sequence[Element], unit: float) -> dict[Element, Element]:
    """Each "Label:" that no control has claimed, with what follows it: probably one whose edges were missed."""
    claimed = {each.caption for each in elements}
    labels = [
        e for e in elements if e.role is Role.TEXT and e.text.endswith((":", "：")) and e not in claimed
    ]
    values = {}
    for label in labels[:_MAX_LABELS]:
        _, top, right, bottom = label.box
        level = (e for e in elements if e.box.left >= right and e.box.top < (top + bottom) / 2 < e.box.bottom)
        value = min(level, key=lambda each: each.box.left, default=None)
        if value and value.box.left - right < 12 * unit and not value.label and value not in labels:
            values[label] = value
    return values


def _by_value(elements: Sequence[Element]) -> Named:
    for element in elements:
        if element.label and (element.role is Role.PASSWORD or "@" in element.text):
            continue  # "Repeat password" and "Username" are what they say, whatever they hold
        if element.role is Role.PASSWORD:
            yield element, ("password",)
        for pattern, names in _PATTERNS[element.role in INPUTS]:
            if pattern.search((element.text or element.placeholder)[:100]):
                yield element, names


def _window_buttons(reading: Reading, elements: Sequence[Element]) -> Named:
    """The cross in a window's top right corner and its neighbours, or the three dots of macOS."""
    unit = reading.text_height
    small = [e for e in elements if e.role in (Role.ICON, Role.BUTTON) and len(e.text) < 2]
    frames = {e.box for e in reading.elements if e.role in (Role.WINDOW, Role.DIALOG, Role.TITLE_BAR)}
    for frame in frames | {reading.box}:
        high = [e for e in small if frame.contains(e.box.centre) and e.box.centre.y < frame.top + 2.3 * unit]
        high.sort(key=lambda each: -each.box.centre.x)
        for green, yellow, red in zip(high, high[1:], high[2:], strict=False):
            if _shows(red, "red") and _shows(yellow, "yellow", "orange") and _shows(green, "green"):
                yield from ((red, _CLOSE), (yellow, _MINIMISE), (green, (*_MAXIMISE, "full screen")))
        if not high or high[0].box.centre.x < frame.right - 2.5 * unit or not _may_be(high[0], "cross"):
            continue
        yield high[0], _CLOSE
        steps = [a.box.centre.x - b.box.centre.x for a, b in pairwise(high[:3])]
        if len(steps) == 2 and max(steps) < 4.5 * unit and abs(steps[0] - steps[1]) < 0.4 * unit:
            yield from ((high[1], _MAXIMISE), (high[2], _MINIMISE))


def _shows(element: Element, *colours: str) -> bool:
    return not {element.fill, *element.ink}.isdisjoint(colours)


def _may_be(element: Element, glyph: str) -> bool:
    """The marks on a title bar are often too small to tell, so only a clear other look rules one out."""
    if (
        element.icon is None
        or min(element.box.width, element.box.height) < 10
        or element.box.height < 18 > element.box.width
    ):
        return element.icon is None or element.icon.max() < 0.9 or glyph in vocabulary().label(element.icon)
    return glyph in vocabulary().label(element.icon) or element.icon.max() < 0.5


def _by_glyph_beside(elements: Sequence[Element], unit: float) -> Named:
    """A field with a magnifying glass is for searching, and one after "fx" for formulas."""
    fields = [each for each in elements if each.role in (Role.FIELD, Role.DROPDOWN)]
    for element in elements:
        look = vocabulary().label(element.icon) if element.icon is not None else ""
        is_formula = look in ("fx", "equals sign") or element.text in ("fx", "=")
        if look != "magnifying glass" and not is_formula:
            continue
        x, y = element.box.centre
        level = [each for each in fields if each.box.top < y < each.box.bottom]
        for field in level:
            reach = 0 if re.search(_ADDRESS, field.text) else 2.5 * unit  # a path's neighbour is another tool
            if is_formula and 0 < field.box.left - x < 6 * unit:
                yield field, ("formula bar",)
            elif not is_formula and field.box.left - unit < x < field.box.right + reach:
                yield field, ("search",)
