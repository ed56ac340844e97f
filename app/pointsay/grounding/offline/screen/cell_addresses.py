"""Cells of a spreadsheet by their address, such as B4. Most are empty, so no element stands for them."""

import re
from collections.abc import Callable

import numpy as np

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import Description
from pointsay.grounding.offline.parsing.grammar import LIGHT
from pointsay.grounding.offline.screen.index import Scores, ScreenIndex
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import Role
from pointsay.screen.geometry import Box

_ADDRESS = re.compile(r"([a-z])([1-9]\d{0,5})")
_LEAST_HEADINGS = 4
_SURE = 0.95


def cell_at_address(description: Description, index: ScreenIndex) -> Candidate | None:
    target = description.target
    words = [term.word for term in target.named if term.word not in LIGHT | {"cell", "empty", "blank"}]
    address = _ADDRESS.fullmatch(words[0]) if len(words) == 1 else None
    if (
        not address
        or target.noun not in (None, nouns.CELL)
        or not all(link.is_loose for link in description.links)
    ):
        return None
    letter, number = address.groups()
    across = _headings(index, lambda text: ord(text) if re.fullmatch("[A-Z]", text) else 0, index.y, index.x)
    down = _headings(
        index, lambda text: int(text) if re.fullmatch("[0-9]{1,6}", text) else 0, index.x, index.y
    )
    x, y = _span(across, ord(letter.upper())), _span(down, int(number))
    if not x or not y:
        return None
    box = Box(*(round(edge * index.unit) for edge in (x[0], y[0], x[1], y[1])))
    reason = f"in column {letter.upper()}, row {number}"
    return Candidate(box.centre, box, words[0].upper(), _SURE, Role.CELL, reason)


def _headings(
    index: ScreenIndex, value_of: Callable[[str], int], level: Scores, along: Scores
) -> dict[int, float]:
    """The longest line of letters or numbers that count upwards, and where each is along it."""
    values = np.array([value_of(each.text) for each in index.elements])
    marked = np.flatnonzero(values)
    best: dict[int, float] = {}
    for line in np.unique(np.round(level[marked])):
        members = marked[np.abs(level[marked] - line) <= 1]
        members = members[np.argsort(along[members])]
        counts = np.diff(values[members]) == 1
        counting = members[np.append(counts, False) | np.insert(counts, 0, False)]
        if len(counting) > len(best):
            best = {int(values[each]): float(along[each]) for each in counting}
    return best if len(best) >= _LEAST_HEADINGS else {}


def _span(headings: dict[int, float], value: int) -> tuple[float, float] | None:
    """From where to where a column or row runs. A heading that was not read is placed by its neighbours."""
    values = sorted(headings)
    if not values or not values[0] - 2 <= value <= values[-1]:
        return None
    places = [headings[each] for each in values]
    pitch = float(np.median(np.diff(places) / np.diff(values)))
    middle = float(np.interp(value, values, places)) - max(values[0] - value, 0) * pitch
    return (middle - pitch / 2, middle + pitch / 2) if pitch > 0 and value >= 1 else None
