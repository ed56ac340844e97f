"""Fields that show by nothing but the line under them, as those of Material, Fluent and mail programs do."""

from typing import NamedTuple

import numpy as np

from pointsay.perception.boxes import shared, sizes, unstack
from pointsay.perception.elements import Element, Role
from pointsay.perception.layout import Layout, within
from pointsay.perception.pixels.glyphs import points_down
from pointsay.perception.shapes.surfaces import is_faint
from pointsay.screen.geometry import Box

_BOLD = 70  # in grey levels. A field's line must be seen, so it is bolder than most dividers
_MAX_LINES = 150


class _Blank(NamedTuple):
    """The room for one line of writing over a rule, and what is in and around it."""

    box: Box
    value: Element | None
    before: Element | None  # the text or button to its left
    above: Element | None  # the text over its start
    boldness: int  # of the rule. The edge of a surface has none


def find_underlined_fields(layout: Layout) -> None:
    lines = layout.drawing.level_lines
    lines = lines[np.lexsort(lines.T[:2])]
    long = unstack(lines[sizes(lines)[0] >= 8 * layout.unit][:_MAX_LINES])
    blanks = [blank for line in long if (blank := _blank_over(layout, line))]
    for blank in blanks:
        is_field = _is_hinted(layout, blank) or _is_headed(layout, blank) or _is_led(layout, blank, blanks)
        if is_field and not within(layout.controls, blank.box, 0.3):
            _add_field(layout, blank)


def _blank_over(layout: Layout, line: Box) -> _Blank | None:
    """None if more lies on the line than a value at its start and a few tools at its end."""
    unit = layout.unit
    box = line._replace(top=line.top - round(2.2 * unit), bottom=line.top)
    near = within(
        layout.leaves, Box(box.left - 12 * unit, box.top - 3 * unit, box.right, box.bottom + 1), 0.01
    )
    own = [e for e in near if e.box.right > box.left]
    held = [e for e in own if e.box.bottom > box.bottom - 1.4 * unit and e.box.left < box.centre.x]
    value = held[0] if held else None
    if value and (len(held) > 1 or not _starts(value, box, unit) or value.box.bottom >= line.top):
        return None
    if value:
        box = box._replace(top=2 * value.box.centre.y - line.top)
    over = [e for e in own if e is not value and e.box.left < box.centre.x]
    above = max(over, key=lambda e: e.box.bottom, default=None)
    if above and above.box.bottom > box.top + 0.6 * unit and not _starts(above, box, unit):
        return None
    level = [e for e in near if e not in own and box.top <= e.box.centre.y <= box.bottom - 0.55 * unit]
    before = max(level, key=lambda e: e.box.right, default=None)
    is_close = above and above.box.bottom >= box.top - unit and _starts(above, box, unit)
    return _Blank(box, value, before, above if is_close else None, _boldness(layout, line))


def _starts(text: Element, box: Box, unit: int) -> bool:
    is_free = text.role is Role.TEXT and not text.parent
    return is_free and -2 <= text.box.left - box.left <= 1.4 * unit and 1.5 * text.box.width <= box.width


def _boldness(layout: Layout, line: Box) -> int:
    """All the ink across a rule, so that blurring does not change it. 0 for the side of a box."""
    ends = (Box.around((x, line.top), layout.unit // 2) for x in (line.left, line.right))
    if line.top < 2 or any(shared(layout.drawing.upright_lines, np.array(end)).any() for end in ends):
        return 0
    rows = layout.pixels[line.top - 2 : line.top + 3 + layout.unit // 4, line.centre.x : line.right]
    colours = np.median(rows[:, :: max(line.width // 16, 1)], axis=1)
    ink = np.abs(colours - colours[0]).max(axis=1)
    return int(ink.sum()) if ink[-1] <= 6 and ink.max() > 12 else 0


def _is_hinted(layout: Layout, blank: _Blank) -> bool:
    """A faint hint, or a value under a faint label."""
    value, above = blank.value, blank.above
    if not value or blank.box.width < 10 * layout.unit:
        return False
    if not above or above.box.bottom < blank.box.top - 0.7 * layout.unit:
        return is_faint(layout, value)
    is_flush = abs(above.box.left - value.box.left) <= 2
    return is_flush and is_faint(layout, above) and not is_faint(layout, value, 0.75)


def _is_headed(layout: Layout, blank: _Blank) -> bool:
    """A short label over a bold rule, with room to write between them."""
    unit, label = layout.unit, blank.above
    if not label or len(label.words) > 4 or blank.boldness < _BOLD or blank.box.width > 50 * unit:
        return False
    if label.box.height > 1.4 * unit or blank.box.bottom - label.box.bottom < 1.8 * unit:
        return False
    if blank.value and blank.value.box.top - label.box.bottom > 1.2 * unit:
        return False
    room = blank.box._replace(top=label.box.top - round(0.7 * unit), right=blank.box.centre.x)
    return {*within(layout.leaves, room, 0.01)} <= {label, blank.value}  # else it ends a list or a paragraph


def _is_led(layout: Layout, blank: _Blank, blanks: list[_Blank]) -> bool:
    """A rule that starts after its label. Alone, that may be chance, unless the label ends with a colon."""
    if not (label := _label_before(layout, blank)):
        return False
    twins = (
        other
        for other in blanks
        if abs(other.box.left - blank.box.left) <= 2
        and 1.5 * layout.unit <= abs(other.box.bottom - blank.box.bottom) <= 6 * layout.unit
    )
    return label.text.endswith((":", "：")) or any(_label_before(layout, other) for other in twins)


def _label_before(layout: Layout, blank: _Blank) -> Element | None:
    label, unit = blank.before, layout.unit
    if not (
        label and blank.boldness and label.role in (Role.TEXT, Role.BUTTON) and 0 < len(label.words) <= 4
    ):
        return None
    words = label.words[0].box
    between = Box(label.box.right + 3, words.top, blank.box.left + 1, words.bottom)
    walls = layout.drawing.walls
    is_parted = (between.left <= walls[:, 0]) & (walls[:, 0] < between.right)
    is_parted &= (walls[:, 1] < words.top) & (walls[:, 2] > words.bottom)
    is_level = not blank.value or abs(blank.value.box.centre.y - words.centre.y) <= 0.4 * unit
    is_named = sum(map(str.isalpha, label.text)) > 1
    return label if is_named and is_level and between.width <= 8 * unit and not is_parted.any() else None


def _add_field(layout: Layout, blank: _Blank) -> None:
    box, value = blank.box, blank.value
    if value and value not in layout.loose:
        return
    tools = within(layout.loose, box._replace(left=box.centre.x, top=box.top - layout.unit))
    has_arrow = bool(value) and any(map(points_down, tools)) and not any(tool.words for tool in tools)
    field = layout.add(Role.DROPDOWN if has_arrow else Role.FIELD, box, [value] if value else [])
    field.confidence = 0.6
    if (label := _label_before(layout, blank)) and label.role is Role.BUTTON:
        field.label = label.text
