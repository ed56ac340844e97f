"""The screen in words, for a model that cannot see it or would rather read."""

from pointsay.control.summaries import shortened
from pointsay.perception.elements import INPUTS, Element, Reading, Role, State

MAX_LISTED = 300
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
