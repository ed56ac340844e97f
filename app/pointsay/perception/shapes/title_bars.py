"""A window's title, and the buttons that close it and change its size."""

from dataclasses import replace

import numpy as np

from pointsay.perception.boxes import crop
from pointsay.perception.elements import Element, Role
from pointsay.perception.layout import Layout, around, is_guess, is_level, rows_of, runs_of, within
from pointsay.perception.pixels.glyphs import chance, is_cross
from pointsay.screen.geometry import Box

_NAMES = (
    "Close",
    "Maximize",
    "Minimize",
)  # from the corner inwards; a Mac has the last two the other way round


def window_buttons(layout: Layout, frame: Box) -> list[Element]:
    """The buttons at the top right, or the three lights at the top left, starting with the one that closes."""
    unit = layout.unit
    band = within(layout.leaves, frame._replace(bottom=frame.top + 4 * unit).grown(2), 0.6)
    icons = [e for e in band if e.icon is not None and not e.words and e.box.height <= 4 * unit]
    lights = sorted((e for e in icons if e.box.left < frame.left + 8 * unit), key=lambda e: e.box.left)
    for row in rows_of(lights)[:1]:
        if len(row) >= 3 and _are_even(row[:3]) and all(chance(e, "circle", "dot") > 0.3 for e in row[:3]):
            return [row[0], row[2], row[1]] if row[0].box.left - frame.left <= 2.5 * unit else []
    corner = [
        e for e in icons if frame.right - e.box.right <= 2.6 * unit and e.box.top - frame.top <= 2.4 * unit
    ]
    if not corner:
        return []
    close = min(corner, key=lambda e: e.box.top - e.box.right)
    beside = sorted(
        (e for e in icons if is_level(e.box.grown(unit // 3), close.box) and e.box.left <= close.box.left),
        key=lambda e: e.box.left,
    )
    run = runs_of(beside, 3.8 * unit)[-1][::-1][:3]
    if len(run) == 3 and not _are_even(run):
        run.pop()
    # The crosses of some themes are too small to recognise, but only a title bar has buttons so far in a corner.
    snug = max(frame.right - close.box.right, close.box.top - frame.top) <= unit
    several = len(run) > 1 or close.box.width > 1.8 * close.box.height
    return run if is_cross(close) or (snug and several) else []


def dress_windows(layout: Layout) -> None:
    """Name each window after its title and its buttons after what they do."""
    for window in layout.stacking:
        if window.role not in (Role.WINDOW, Role.DIALOG):
            continue
        buttons = _own(layout, window, window.box)
        if not buttons and window.box.top >= layout.unit and not is_guess(window):
            # Qt leaves the title bar out of a window's box.
            taller = window.box._replace(top=max(window.box.top - 2 * layout.unit, 0))
            if buttons := [e for e in window_buttons(layout, taller) if e.box.bottom <= window.box.top + 2]:
                window.box = taller
        if buttons:
            _make_title_bar(layout, window, _complete(layout, buttons))


def _own(layout: Layout, window: Element, frame: Box) -> list[Element]:
    return [button for button in window_buttons(layout, frame) if layout.window_at(button.box) is window]


def _complete(layout: Layout, buttons: list[Element]) -> list[Element]:
    """Small buttons run into each other or into the bar's edge, but they are evenly spaced."""
    close = buttons[0]
    if is_guess(close) and close.box.width > 1.8 * close.box.height and close in layout.loose:
        side = close.box.height
        second = replace(close, box=close.box._replace(right=close.box.left + side))
        close.box = close.box._replace(left=close.box.right - side)
        layout.loose.append(second)
        buttons = [close, second, *buttons[1:2]]
    if len(buttons) == 2 and (step := buttons[1].box.centre.x - close.box.centre.x) > -2 * layout.unit:
        place = Box.around(buttons[1].box.centre, -step // 2 - 2).moved(step, 0)
        patch = crop(layout.pixels, place)
        if (
            patch.size
            and np.ptp(patch[..., 1], axis=1).max() > 60
            and not any(e.words for e in within(layout.leaves, place, 0.01))
        ):
            layout.remove(within(layout.loose, place, 0.3))
            buttons.append(layout.add(Role.BUTTON, place))
    return buttons


def _make_title_bar(layout: Layout, window: Element, buttons: list[Element]) -> None:
    for button, name in zip(buttons, _NAMES if len(buttons) == 3 else _NAMES[:1], strict=False):
        if is_guess(button):
            button.role, button.name, button.text, button.confidence = Role.BUTTON, name, "", 1.0
    line, frame = around(buttons), window.box
    bar = frame._replace(bottom=line.bottom + max(line.top - frame.top, 2))
    texts = [e for e in within(layout.loose, bar, 0.6) if e.role is Role.TEXT]
    if texts and not window.name:
        window.name = max(texts, key=lambda text: text.box.width).text
    if not any(other.role is Role.TITLE_BAR and other.box.intersection(bar) for other in layout.containers):
        layout.add(Role.TITLE_BAR, bar)


def _are_even(icons: list[Element]) -> bool:
    a, b, c = (icon.box.centre.x for icon in icons)
    return abs(a + c - 2 * b) <= 3 + abs(a - b) // 8
