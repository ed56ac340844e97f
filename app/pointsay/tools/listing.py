"""The screen in words, for a model that cannot see it or would rather read."""

import itertools
import re
from collections.abc import Callable, Sequence

from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.perception.elements import INPUTS, Element, Reading, Role, State
from pointsay.screen.geometry import ImagePoint

MAX_LISTED = 300
PAGE_TOKENS = 2200
_MOST_IN_A_LINE = 20
# Tokenizers cut at words, at marks and within numbers, and take other scripts about letter by letter.
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,2}|[^ ]")
_PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


def called(element: Element) -> str:
    """What a person would call it. A field goes by its label, since its text is only its value."""
    if element.role in INPUTS:
        return element.label or element.name or element.placeholder
    return element.text or element.name or element.label or element.description


def value_of(element: Element) -> str:
    return element.text if element.role in INPUTS and element.role is not Role.PASSWORD else ""


def worth_listing(reading: Reading) -> list[Element]:
    """The controls and text that can be described, those of the front window first."""
    captions = {element.caption for element in reading.elements}
    named = [
        element
        for element in reading.elements
        if not element.role.is_container
        and element not in captions
        and (called(element) or element.role not in (Role.ICON, Role.IMAGE, Role.TEXT))
    ]
    return sorted(named, key=lambda element: bool(element.states & {State.BEHIND, State.BLOCKED}))


def as_lines(reading: Reading) -> str:
    """One line for each element, under the name of its window."""
    elements = worth_listing(reading)
    windows: dict[Element | None, list[str]] = {}
    for element in elements[:MAX_LISTED]:
        windows.setdefault(element.window, []).append(_line(element, reading))
    lines = []
    for window, inside in windows.items():
        lines += [
            f'In the {window.role} "{shortened(window.name)}":' if window else "On the screen:",
            *inside,
        ]
    if len(elements) > MAX_LISTED:
        lines.append(f"There are {len(elements) - MAX_LISTED} more, not listed.")
    return "\n".join(lines) or "Nothing can be read on the screen."


def _line(element: Element, reading: Reading) -> str:
    x, y = element.box.centre
    row, column = (
        min(max(3 * at // side, 0), 2) for at, side in ((y, reading.box.height), (x, reading.box.width))
    )
    name = f' "{shortened(called(element), 200)}"' if called(element) else ""
    value = f' holding "{shortened(value_of(element), 400)}"' if value_of(element) else ""
    return f"- {element.role}{name}{value} ({', '.join([_PLACES[row][column], *sorted(element.states)])})"


def filtered(elements: Sequence[Element], words: str, roles: str) -> list[Element]:
    """`roles` is a list with commas. A name also stands for those that end in it, as "field" for "password field"."""
    names = [name.strip().casefold() for name in roles.split(",") if name.strip()]
    known = [role for role in Role if not role.is_container]
    kinds = {name: {role for role in known if name in (role, f"{role}s", role.split()[-1])} for name in names}
    for name in (name for name in names if not kinds[name]):
        raise BadInput(f'There is no role called "{shortened(name)}". Use: {", ".join(known)}.')
    return [
        each
        for each in elements
        if (not names or any(each.role in kind for kind in kinds.values()))
        and words.casefold() in f"{each.role} {called(each)} {value_of(each)} {_title(each)}".casefold()
    ]


def compact_lines(
    elements: Sequence[Element], point_of: Callable[[Element], ImagePoint] | None = None
) -> list[tuple[str, str]]:
    """A line for each row of the screen, with its window's heading. Neighbours of one kind name it once."""
    windows: dict[Element | None, list[Element]] = {}
    for each in elements:
        if each.role is not Role.CELL or each.text or State.FOCUSED in each.states:
            windows.setdefault(each.window, []).append(each)
    lines = []
    for window, inside in windows.items():
        shared = frozenset.intersection(*(each.states & {State.BEHIND, State.BLOCKED} for each in inside))
        heading = f'# {window.role} "{shortened(window.name)}"' if window else "# screen"
        for row in _rows(inside):
            runs = (
                f"{role}: " + "; ".join(_brief(each, shared, point_of) for each in run)
                for role, run in itertools.groupby(row, lambda each: each.role)
            )
            lines.append((heading + "".join(f" [{state}]" for state in sorted(shared)), " | ".join(runs)))
    return lines


def page_of(lines: Sequence[tuple[str, str]], page: int) -> tuple[str, str]:
    """The text of one page of (heading, line), from 1, and a sentence on the others if there are any."""
    pages: list[list[str]] = [[]]
    size, last = 0, None
    for heading, line in lines:
        cost = len(_TOKEN.findall(line)) + 1
        if size and size + cost > PAGE_TOKENS:
            pages.append([])
            size, last = 0, None
        if heading != last:
            pages[-1].append(heading)
            size += len(_TOKEN.findall(heading))
        pages[-1].append(line)
        size, last = size + cost, heading
    if page > len(pages):
        raise BadInput(f"There is no page {page}: the last is {len(pages)}.")
    return "\n".join(pages[page - 1]), f"Page {page} of {len(pages)}." if len(pages) > 1 else ""


def _title(element: Element) -> str:
    return element.window.name if element.window else ""


def _rows(elements: Sequence[Element]) -> list[list[Element]]:
    """Those whose middles are level, from left to right."""
    rows: list[list[Element]] = []
    for each in sorted(elements, key=lambda each: each.box.centre.y):
        first = rows[-1][0].box if rows else None
        if first and each.box.centre.y - first.centre.y <= min(first.height, each.box.height) / 2:
            rows[-1].append(each)
        else:
            rows.append([each])
    ordered = (sorted(row, key=lambda each: each.box.left) for row in rows)
    return [row[at : at + _MOST_IN_A_LINE] for row in ordered for at in range(0, len(row), _MOST_IN_A_LINE)]


def _brief(
    element: Element, shared: frozenset[State], point_of: Callable[[Element], ImagePoint] | None
) -> str:
    name, value = shortened(called(element), 200), shortened(value_of(element), 400)
    states = sorted(element.states - shared)
    parts = (
        f'"{name}"' if {";", "|"} & set(name) else name or "?",
        f'= "{value}"' if value else "",
        f"[{', '.join(states)}]" if states else "",
        "@{},{}".format(*point_of(element)) if point_of else "",
    )
    return " ".join(filter(None, parts))
