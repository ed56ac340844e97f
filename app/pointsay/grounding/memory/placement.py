"""Where a target's neighbours agree that it is, on a screen that may have another scale."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from pointsay.grounding.memory.fingerprint import Fingerprint, Neighbour
from pointsay.perception.elements import Element

_WAVER = 1.4  # the most that a screen's usual height of text misleads about its scale
_FEWEST_TO_SCALE = 3  # some scale fits any two neighbours


class Placement(NamedTuple):
    votes: int
    x: float
    y: float
    line: float  # the target's line of text, in pixels of this screen


def placement(
    target: Fingerprint,
    texts: Sequence[Element],
    text_height: float,
    is_same: Callable[[str, str], bool],
    tolerance: float,
) -> Placement | None:
    """The point that most neighbours lead to, to within `tolerance` lines. None if none of them is in `texts`."""
    anchors = {
        each: [text.box.centre for text in texts if is_same(text.text, each.text)]
        for each in target.neighbours
    }
    usual = (text_height, target.line_height)
    alone = [(each, places[0]) for each, places in anchors.items() if len(places) == 1]
    measured = {
        round(math.dist(here, there) / apart, 1)
        for (one, here), (other, there) in combinations(alone, 2)
        if (apart := _lines_between(one, other))
    }
    best: tuple[tuple[int, float], Placement] | None = None
    for line in (*usual, *sorted(each for each in measured if 1 / _WAVER < each / text_height < _WAVER)):
        guesses = [(x + each.dx * line, y + each.dy * line) for each in anchors for x, y in anchors[each]]
        for guess in guesses:
            near = [away for other in guesses if (away := math.dist(guess, other) / line) < tolerance]
            merit = len(near), -sum(near)
            if (line in usual or len(near) >= _FEWEST_TO_SCALE) and (best is None or merit > best[0]):
                best = merit, Placement(len(near), *guess, line)
    return best[1] if best else None


def _lines_between(one: Neighbour, other: Neighbour) -> float:
    return math.dist((one.dx, one.dy), (other.dx, other.dy))
