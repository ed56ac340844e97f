"""An icon and the words centred under it are one thing: a file, an app or a tool of a ribbon."""

from itertools import pairwise

import numpy as np

from pointsay.perception.boxes import stack
from pointsay.perception.elements import Element, Role, Word
from pointsay.perception.layout import Layout, around, is_guess, is_level, with_words, within
from pointsay.perception.pixels.glyphs import points_down
from pointsay.screen.geometry import Box

# Sizes are in units, the height of a line of text.
_CENTRED = 0.35
_ARROW = 0.8  # how far an arrow after a caption pushes it to the left
_GAP = 1.4  # between an icon and its caption
_TOOL, _ITEM = 1.5, 2.6  # the least size of a ribbon's large icon, and of one in an icon view


def join_captions(layout: Layout) -> None:
    unit = layout.unit
    icons = [leaf for leaf in layout.leaves if _is_picture(leaf, unit)]
    _part_captions(layout, [icon.box for icon in icons if icon.box.height >= _TOOL * unit])
    texts = [e for e in _free_texts(layout) if e.box.width <= 16 * unit]
    middles = np.array([text.box.centre.x for text in texts])
    captions: dict[Element, list[Element]] = {}
    for icon in icons:
        near = np.flatnonzero(np.abs(middles - icon.box.centre.x) <= _ARROW * unit).tolist()
        if lines := _lines_under(layout, icon.box, [texts[at] for at in near]):
            captions[icon] = lines
    for icon, lines in captions.items():
        row = [i.box for i, other in captions.items() if abs(other[0].box.top - lines[0].box.top) <= 3]
        column = [i.box for i in captions if abs(i.box.centre.x - icon.box.centre.x) <= 2]
        is_large = icon.box.height >= _ITEM * unit
        if (is_large or len({*row, *column}) >= 3) and all(line in layout.loose for line in lines):
            role = Role.ITEM if is_large and (len(column) > 1 or _is_even(row, unit)) else Role.BUTTON
            arrow = _arrow_after(layout, lines[-1].box)
            control = layout.add(role, around([icon, *lines]), lines)
            control.icon = icon.icon
            layout.remove([icon])
            if arrow:
                arrow.parent = control


def _is_picture(leaf: Element, unit: int) -> bool:
    drawn = leaf.role in (Role.ICON, Role.BUTTON) and leaf.icon is not None and not leaf.words
    return drawn and is_guess(leaf) and not leaf.parent and min(leaf.box.width, leaf.box.height) >= unit


def _free_texts(layout: Layout) -> list[Element]:
    return [e for e in layout.loose if e.role is Role.TEXT and not e.parent]


def _is_even(row: list[Box], unit: int) -> bool:
    """Whether they keep to a grid, as files do. Each tool of a ribbon is as wide as its own caption."""
    steps = np.diff(sorted(box.centre.x for box in row))
    if len(steps) < 2:
        return True
    cells = steps / max(steps.min(), 1)
    return bool((np.abs(cells - cells.round()) * steps.min() <= 0.5 * unit * cells).all())


def _part_captions(layout: Layout, icons: list[Box]) -> None:
    """The captions of neighbouring tools may be little more than a space apart, and so be read as one line."""
    unit, boxes = layout.unit, stack(icons)
    middles = (boxes[:, 0] + boxes[:, 2]) // 2
    for line in [e for e in _free_texts(layout) if len(e.words) > 1 and is_guess(e)]:
        below = line.box.top - boxes[:, 3]
        over = (
            (below >= -1)
            & (below <= 2 * _GAP * unit)
            & (line.box.left < middles)
            & (middles < line.box.right)
        )
        if over.sum() > 1 and (runs := _centred_runs(line.words, sorted(middles[over].tolist()), unit)):
            at = layout.loose.index(line)
            layout.loose[at : at + 1] = [with_words(line, run) for run in runs]


def _centred_runs(words: tuple[Word, ...], middles: list[int], unit: int) -> list[tuple[Word, ...]]:
    """All the words, as one run under each of `middles`. Empty if they do not lie so."""
    runs = []
    for middle in middles:
        shifts = [middle - (words[0].box.left + word.box.right) / 2 for word in words]
        end = min(range(len(words)), key=lambda at: abs(shifts[at]), default=None)
        if end is None or not -_CENTRED * unit <= shifts[end] <= _ARROW * unit:
            return []
        runs.append(words[: end + 1])
        words = words[end + 1 :]
    return [] if words else runs


def _lines_under(layout: Layout, icon: Box, near: list[Element]) -> list[Element]:
    unit = layout.unit
    lines: list[Element] = []
    bottom, reach = icon.bottom, max(_GAP * unit, 0.35 * icon.height)
    for text in sorted(near, key=lambda text: text.box.top):
        if (
            -1 <= text.box.top - bottom <= reach
            and len(lines) < 3
            and _is_centred(layout, text.box, icon, is_first=not lines)
        ):
            lines.append(text)
            bottom, reach = text.box.bottom, 0.75 * unit
    pitches = [lower.box.top - upper.box.top for upper, lower in pairwise(lines)]
    # The name of a ribbon's group is a little further down than another line would be.
    return lines[:2] if len(pitches) == 2 and pitches[1] - pitches[0] > 0.25 * unit else lines


def _is_centred(layout: Layout, line: Box, icon: Box, *, is_first: bool) -> bool:
    """Under a caption that has begun, the arrow that would explain a shift need not have been seen."""
    shift = icon.centre.x - line.centre.x
    return abs(shift) <= _CENTRED * layout.unit or (
        shift > 0 and not (is_first and _arrow_after(layout, line) is None)
    )


def _arrow_after(layout: Layout, line: Box) -> Element | None:
    after = line._replace(left=line.right, right=line.right + round(1.5 * layout.unit))
    small = (e for e in within(layout.loose, after, 0.5) if not e.parent and not e.words)
    # An arrow of three or four pixels is too small for the icon model.
    return next(
        (e for e in small if is_level(e.box, line) and (points_down(e) or e.box.height <= 0.4 * layout.unit)),
        None,
    )
