"""Fitting a box that a person draws to the elements of the picture."""

import math
from collections.abc import Iterable

from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.geometry import Box, ImagePoint

_ASIDE = 3  # a step across the way counts as this many along it
_PARTS = (Role.TEXT, Role.ICON)


def boxes_at(point: ImagePoint, reading: Reading | None, *, containers: bool = True) -> list[Box]:
    """The element under `point`, then those round it, then any part of it or word in it that is there."""
    under = sorted((e for e in _elements(reading) if e.box.contains(point)), key=lambda e: e.box.area)
    parts = [each.box for each in under if _is_part(each)]
    words = [word.box for each in under for word in each.words if word.box.contains(point)]
    whole = [each.box for each in under if not _is_part(each) and not each.role.is_container]
    around = [each.box for each in under if each.role.is_container and containers]
    return list(dict.fromkeys([*whole, *parts, *words, *around])) if whole or parts else []


def snapped(box: Box, reading: Reading | None, reach: float) -> Box:
    """Each edge of `box` moved to the like edge of an element that it overlaps, if one is within `reach`."""
    touched = [each.box for each in _elements(reading) if each.box.intersection(box)]
    edges = (_nearest(edge, (other[side] for other in touched), reach) for side, edge in enumerate(box))
    fitted = Box(*edges)
    return fitted if fitted.area else box


def neighbour(box: Box, way: tuple[int, int], reading: Reading | None) -> Box | None:
    """The next element from `box` in the direction `way`."""
    costs = {}
    for each in _elements(reading):
        dx, dy = each.box.centre.x - box.centre.x, each.box.centre.y - box.centre.y
        along = dx * way[0] + dy * way[1]
        if along > 0 and not each.role.is_container and not _is_part(each) and each.box != box:
            gap_x = max(each.box.left - box.right, box.left - each.box.right, 0)
            gap_y = max(each.box.top - box.bottom, box.top - each.box.bottom, 0)
            beyond, aside = (gap_x, gap_y) if way[0] else (gap_y, gap_x)
            if along > (box.width if way[0] else box.height) / 2:
                costs[each.box] = beyond + _ASIDE * aside + math.hypot(dx, dy) / 10
    return min(costs, key=costs.__getitem__, default=None)


def _elements(reading: Reading | None) -> tuple[Element, ...]:
    return reading.elements if reading else ()


def _is_part(element: Element) -> bool:
    """The words or glyph on a button: a click anywhere on the button is as good."""
    return element.role in _PARTS and element.parent is not None and element.parent.role is Role.BUTTON


def _nearest(edge: int, others: Iterable[int], reach: float) -> int:
    return min(
        (each for each in others if abs(each - edge) <= reach),
        key=lambda each: abs(each - edge),
        default=edge,
    )
