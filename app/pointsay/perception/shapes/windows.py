"""Windows, dialogs, open menus and panels, for pictures in which nothing else says where they are."""

import re
from itertools import pairwise

import numpy as np

from pointsay.perception.boxes import enclose, inside, neighbours, stack, unstack
from pointsay.perception.colours import DIMMED
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role
from pointsay.perception.layout import Layout, around, is_guess, likeness, rows_of, within
from pointsay.perception.pixels.glyphs import chance
from pointsay.perception.shapes.panels import piles
from pointsay.perception.shapes.title_bars import window_buttons
from pointsay.screen.geometry import Box

_SHORTCUT = re.compile(
    r"(?i)((ctrl|alt|shift|cmd|super|meta|strg|win)\s?\+.*|F\d{1,2}|del(ete)?|esc|[⌘⇧⌥⌃^].{1,4})"
)
_MAX_OUTLINES = 200


def find_windows(layout: Layout) -> None:
    """Add the windows and menus that the tree and the window system did not tell of."""
    leaves = layout.leaves
    boxes = stack(leaf.box for leaf in leaves)
    guessed = np.array([is_guess(leaf) and leaf.role is not Role.CELL for leaf in leaves])
    told = list(layout.stacking)
    found: list[Element] = []
    if not told and window_buttons(layout, layout.box):
        found.append(layout.add(Role.WINDOW, layout.box))
    for box in _outlines(layout):
        held = inside(boxes, box.grown(1))
        if not len(held) or guessed[held].mean() < (0.7 if told else 0.1):
            continue
        if any(likeness(box, other.box) > 0.7 for other in told + found):
            continue
        if any(other.role is Role.MENU and box.share_inside(other.box) > 0.9 for other in found):
            continue
        content = [leaves[index] for index in held.tolist()]
        # The face of a short menu looks like that of a text area.
        twins = [
            e for e in content if e.role is Role.TEXT_AREA and is_guess(e) and e.box.area > 0.7 * box.area
        ]
        hosts = [other.box for other in told + found if box.share_inside(other.box) > 0.9]
        if _is_menu(layout, box, [e for e in content if e not in twins]):
            layout.remove(twins)
            found.append(layout.add(Role.MENU, box))
        elif role := _window_role(layout, box, content, hosts):
            found.append(layout.add(role, box))
    layout.stacking += sorted(found, key=lambda window: (window.role is Role.MENU, -window.box.area))


def fill_menus(layout: Layout) -> None:
    """Make each line of an open menu one item, as wide as the menu, with its shortcut set apart."""
    for menu in layout.stacking:
        if menu.role is not Role.MENU:
            continue
        own = [e for e in within(layout.leaves, menu.box) if is_guess(e) and not e.parent]
        for row in rows_of(own):
            texts = [piece for piece in row if piece.words]
            if not texts or sum(piece.role is Role.ICON for piece in row) > 1 + (
                row[0].role is Role.ICON and texts[0].box.left - menu.box.left < 5 * layout.unit
            ):
                continue
            line = around(row).grown(layout.unit // 4)
            item = layout.add(Role.MENU_ITEM, line._replace(left=menu.box.left, right=menu.box.right))
            words = [word for piece in texts for word in piece.words]
            cuts = [
                at + 1
                for at, (a, b) in enumerate(pairwise(word.box for word in words))
                if b.left - a.right > layout.unit and b.left > menu.box.centre.x - layout.unit
            ]
            item.words = tuple(words[: max(cuts, default=None)])
            item.text = " ".join(word.text for word in item.words)
            item.shortcut = " ".join(word.text for word in words[len(item.words) :])
            item.icon = row[0].icon if row[0].box.left <= texts[0].box.left else None
            for piece in row:
                item.sources, item.states = item.sources | piece.sources, item.states | piece.states
            layout.remove(row)


def _outlines(layout: Layout) -> list[Box]:
    """Rectangles that are drawn whole, the largest first."""
    unit, level = layout.unit, layout.drawing.level_lines
    upright = layout.drawing.upright_lines
    first, second = neighbours(
        upright, -1, unit
    )  # a side is broken where it crosses something of its own colour
    upright = np.concatenate([upright, np.hstack([upright[first, :2], upright[second, 2:]])])
    upright = upright[np.argsort(upright[:, 1] - upright[:, 3])[:_MAX_OUTLINES]]
    upright = upright[upright[:, 3] - upright[:, 1] >= 3 * unit]
    a, b = upright[:, None], upright[None, :]
    paired = (b[..., 0] - a[..., 0] >= 5 * unit) & (np.abs(a - b)[..., 1] <= 3 * unit)
    first, second = np.nonzero(paired)
    wholes = [enclose(pile) for pile in piles(layout)] + [face.box for face in layout.drawing.faces]
    found = {box for box in wholes if box.width >= 5 * unit and box.height >= 3 * unit}
    for left, right in list(zip(unstack(upright[first]), unstack(upright[second]), strict=True))[:2000]:
        # Its top and bottom end where it does; a line that runs on belongs to a table or a larger frame.
        fits = (np.abs(level[:, 0] - left.left) <= 1.3 * unit) | (
            np.abs(level[:, 2] - right.right) <= 1.3 * unit
        )
        spans = level[
            fits & (level[:, 0] <= left.left + 1.3 * unit) & (level[:, 2] >= right.right - 1.3 * unit), 1
        ]
        tops = spans[np.abs(spans - min(left.top, right.top)) <= 1.3 * unit]
        bottoms = spans[np.abs(spans - max(left.bottom, right.bottom)) <= 1.3 * unit]
        # One side may be cut short by another window.
        if (len(tops) and len(bottoms)) or (
            (len(tops) or len(bottoms)) and abs(left.bottom - right.bottom) <= 3 * unit
        ):
            top = int(tops.min()) if len(tops) else max(left.top, right.top)
            bottom = int(bottoms.max()) if len(bottoms) else min(left.bottom, right.bottom)
            found.add(Box(left.left, top, right.right - 1, bottom))
    return sorted(found, key=lambda box: (-box.area, box))[:_MAX_OUTLINES]


def _is_menu(layout: Layout, box: Box, content: list[Element]) -> bool:
    """A narrow box filled with short entries, and some sign that it floats over the rest."""
    unit = layout.unit
    if (
        box.width > 45 * unit
        or any(e.role is Role.TEXT_AREA for e in content)
        or box.height > 0.97 * layout.box.height
    ):
        return False
    rows = [texts for row in rows_of(content) if (texts := [e for e in row if e.words])]
    if _are_labels(layout, box, [row[0] for row in rows]):
        return False
    shortcuts = sum(len(row) > 1 and bool(_SHORTCUT.fullmatch(row[-1].text)) for row in rows)
    ellipses = sum(
        row[0].text.endswith(("..", "…"))
        and row[0].role is Role.TEXT
        and row[0].box.right < box.right - 2 * unit
        for row in rows
    )
    if (
        shortcuts + ellipses >= max(3, 0.3 * len(rows))
        and box.width <= 35 * unit
        and box.height <= 5 * unit * len(rows)
    ):
        return True
    if (
        len(rows) < 2
        or any(len(row) > 2 for row in rows)
        or sum(e.role in INPUTS or (e.role is Role.BUTTON and bool(e.words)) for e in content) > 1
        or _is_column(layout, box)
    ):
        return False
    starts = [row[0].words[0].box for row in rows]
    middles = [box.top, *(start.centre.y for start in starts), box.bottom]
    margin = sorted(start.left for start in starts)[len(starts) // 2]
    flush = sum(abs(start.left - margin) <= 0.3 * unit for start in starts)
    if (
        flush < 0.8 * len(rows)
        or max(b - a for a, b in pairwise(middles)) > 4.6 * unit
        or margin - box.left > 6 * unit
    ):
        return False
    if (
        max(middles[1] - box.top, box.bottom - middles[-2]) > 2.6 * unit
        or np.median(np.diff(middles[1:-1])) < 1.45 * unit
    ):
        return False
    signs = shortcuts + ellipses
    signs += (
        sum(
            chance(e, "play triangle", "chevron right") > 0.5 and e.box.left > box.right - 3 * unit
            for e in content
        )
        > 0
    )
    return signs + _has_shadow(layout, box) + _interrupts(layout, box) + _hangs(layout, box) >= 2


def _are_labels(layout: Layout, box: Box, entries: list[Element]) -> bool:
    """The sides of a form's fields make a box round its labels. Each is level with a field that starts there."""
    fields = [e.box for e in layout.controls if e.role in INPUTS and abs(e.box.left - box.right) <= 4]
    level = (
        any(abs(e.box.centre.y - each.centre.y) <= 0.3 * layout.unit for each in fields) for e in entries
    )
    return (
        sum(level) >= max(2, len(entries) / 2)
        or sum(e.text.endswith(":") for e in entries) > len(entries) / 2
    )


def _is_column(layout: Layout, box: Box) -> bool:
    """Whether another face of its height adjoins it, as in a table with upright rules."""
    faces = stack(face.box for face in layout.drawing.faces)
    apart = np.abs(faces - np.array([box.right, box.top, box.left, box.bottom]))
    return bool(((np.minimum(apart[:, 0], apart[:, 2]) <= 3) & (apart[:, 3] <= 3)).any())


def _has_shadow(layout: Layout, box: Box) -> bool:
    below = layout.pixels[box.bottom + 2 : box.bottom + 3 + layout.unit, box.centre.x, 1].astype(int)
    steps = np.diff(below)
    rising = steps[: np.argmax(np.append(steps, -1) < 0)]  # until something else is drawn
    return int((rising > 0).sum()) >= 3


def _interrupts(layout: Layout, box: Box) -> bool:
    """Whether lines or writing outside run up to its sides and stop there."""
    others = np.concatenate([layout.drawing.level_lines, layout.drawing.marks])
    level = others[(others[:, 1] > box.top + 2) & (others[:, 3] < box.bottom - 2)]
    return bool(((np.abs(level[:, 2] - box.left) <= 2) | (np.abs(level[:, 0] - box.right) <= 2)).any())


def _hangs(layout: Layout, box: Box) -> int:
    """1 if it opens from something just above its corner, and 2 if that is a button flush with its side."""
    unit = layout.unit
    for opener in (e.box for e in layout.controls if e.role in (Role.BUTTON, Role.DROPDOWN)):
        flush = min(abs(opener.left - box.left), abs(opener.right - box.right)) <= 2
        if flush and 0 <= box.top - opener.bottom <= 0.5 * unit and opener.width < box.width - unit:
            return 2
    corner = Box(box.left - unit, box.top - round(1.3 * unit), box.left + 3 * unit, box.top)
    return any(e.box.intersection(corner) and e.box.bottom <= box.top + 3 for e in layout.leaves)


def _window_role(layout: Layout, box: Box, content: list[Element], hosts: list[Box]) -> Role | None:
    """`hosts` are the windows that it lies in."""
    unit = layout.unit
    # What shares two sides with its window is a pane of it.
    if (
        box.width < 12 * unit
        or box.height < 6 * unit
        or any((np.abs(np.subtract(box, host)) <= unit / 2).sum() > 1 for host in hosts)
    ):
        return None
    buttons = window_buttons(layout, box)
    last = rows_of(content)[-1]
    answers = [e for e in last if e.role is Role.BUTTON and e.words and box.bottom - e.box.bottom <= 3 * unit]
    asks = 0 < len(answers) <= 5 and len(last) <= 6 and not _is_keypad(content)
    asks &= all(e.role in (Role.BUTTON, Role.TEXT, *TOGGLES) for e in last)
    if not buttons and not asks:
        return None
    floats = _interrupts(layout, box) + _has_shadow(layout, box)
    if len(buttons) > 1 and (floats or not hosts or len(buttons) == 3 or asks):
        return Role.DIALOG if asks else Role.WINDOW
    page = min(hosts, key=lambda host: host.area, default=layout.box)
    centred = any(abs(box.centre.x - each.centre.x) <= 2 * unit for each in (page, layout.box))
    # A browser dims only its page, and by a mere tenth unless the page asks for more.
    lower = page.grown(-unit)._replace(top=box.top).intersection(layout.box)
    is_amid = centred and abs(box.centre.y - page.centre.y) <= 6 * unit
    dimmed = _light_around(layout, box, layout.box) < 0.85 or bool(
        is_amid and lower and _light_around(layout, box, lower) < DIMMED
    )
    # A card in a page may have buttons and a shadow too, but it covers nothing.
    signs = 1.5 * bool(buttons) + asks + 1.5 * dimmed + 0.5 * centred + 0.7 * floats
    return Role.DIALOG if signs >= 2.4 else None


def _is_keypad(content: list[Element]) -> bool:
    return sum(e.role is Role.BUTTON and len(e.text) <= 3 for e in content) > 0.4 * len(content) > 4


def _light_around(layout: Layout, box: Box, area: Box) -> float:
    """How bright the rest of `area` is at its brightest, as a share of the paper in `box`."""
    sample = np.maximum.reduce([layout.pixels[::8, ::8, channel] for channel in range(3)])
    inner, outer = (
        np.s_[b.top // 8 : b.bottom // 8 + 1, b.left // 8 : b.right // 8 + 1] for b in (box, area)
    )
    lit = float(np.median(sample[inner]))
    sample[inner] = 0
    return float(np.percentile(sample[outer], 99.5)) / lit if lit else 1.0
