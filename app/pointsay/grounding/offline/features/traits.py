"""What is true of each element whatever the description: its role, shape, place, colours and neighbours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pointsay.grounding.offline.screen.index import Mask, Numbers, Scores, ScreenIndex
from pointsay.perception import colours
from pointsay.perception.elements import Role, State

_CONTROLS = [role for role in Role if not role.is_container]
_AREAS = (Role.DIALOG, Role.MENU, Role.MENU_BAR, Role.TITLE_BAR, Role.TOOLBAR, Role.STATUS_BAR, Role.SIDEBAR)
_CHUNK = 128  # elements compared with all others at once
_FAR, _IN_A_RUN = 30.0, 5.0  # in lines of text


class Traits(NamedTuple):
    table: Scores  # elements x traits
    neighbours: Numbers  # the next element in line to the left, right, above and below: 4 x elements
    closeness: Scores  # of each of those, or 0 where there is none


def traits_of(index: ScreenIndex) -> Traits:
    i = index
    neighbours, gaps = _neighbours(index)
    closeness = (gaps < _FAR) / (1 + gaps / 4)
    places = []
    for left, top, right, bottom in (i.screen, i.frame):
        places += [(i.x - left) / np.maximum(right - left, 1), (i.y - top) / np.maximum(bottom - top, 1)]
        places += [
            1 / (1 + np.abs(gap) / 3)
            for gap in (i.left - left, i.top - top, right - i.right, bottom - i.bottom)
        ]
    sureness = np.zeros(i.count)
    sureness[i.pictured] = i.icons.max(axis=-1, initial=0)
    fill, ink = np.array([(each.fill, "".join(each.ink[:1])) for each in i.elements]).T
    rows = [
        *(i.has_role(role) for role in _CONTROLS),
        *(i.inside(role) for role in _AREAS),
        *(i.has_state(state) for state in State),
        *(i.colours[name] for name in colours.NAMES),
        *places,
        *(np.log1p(size) / 4 for size in (i.width, i.height, i.copies - 1, i.names.weight[i.names.first])),
        *(i.worded, i.labelled, i.lettered, i.numeric, i.from_tree, i.confidence, i.iconness, sureness),
        *(i.row >= 0, i.leads_row, i.captioned >= 0, i.control >= 0, np.full(i.count, i.tree_share)),
        *closeness,
        *(closeness * (i.roles[neighbours] == i.roles)),
        *(closeness * i.worded[neighbours]),
        *(closeness * (i.copies[neighbours] > 1)),
        *_places_in_runs(index, neighbours, gaps),
        # What is selected or is a link differs in colour from its neighbours.
        *((closeness > 0) & (fill[neighbours] != fill)),
        *((closeness > 0) & (ink[neighbours] != ink)),
        i.where(lambda each: each.text.endswith((":", "："))),
        i.where(lambda each: each.text.endswith(("…", "..."))),
        i.where(lambda each: each.text[:1].islower()),
        i.where(lambda each: each.text.endswith((".", "?", ","))),
    ]
    return Traits(np.array(rows, np.float32).T, neighbours, closeness.astype(np.float32))


def _places_in_runs(index: ScreenIndex, neighbours: Numbers, gaps: Scores) -> Iterator[Mask]:
    """Whether it has at least one, two, three and four of its like in a run on each side."""
    for nearest, gap in zip(neighbours, gaps, strict=True):
        # An item's own icon may stand between it and the next.
        skipped = index.worded & ~index.worded[nearest]
        following, apart = np.where(skipped, nearest[nearest], nearest), gap + skipped * gap[nearest]
        goes_on = (apart < _IN_A_RUN) & (index.worded[following] == index.worded)
        goes_on &= np.abs(np.log((index.height[following] + 0.1) / (index.height + 0.1))) < 0.5
        reached = goes_on
        for _ in range(4):
            yield reached
            reached = goes_on & reached[following]


def _neighbours(index: ScreenIndex) -> tuple[Numbers, Scores]:
    i = index
    nearest, gaps = np.zeros((4, i.count), np.intp), np.zeros((4, i.count), np.float32)
    for start in range(0, i.count, _CHUNK):
        these = slice(start, start + _CHUNK)
        left, top, right, bottom, y = (edge[these, None] for edge in (i.left, i.top, i.right, i.bottom, i.y))
        level = ((i.top < y) & (y < i.bottom)) | ((top < i.y) & (i.y < bottom))
        stacked = (i.left < right) & (left < i.right)
        sides = (
            (level, left - i.right),
            (level, i.left - right),
            (stacked, top - i.bottom),
            (stacked, i.top - bottom),
        )
        for side, (in_line, gap) in enumerate(sides):
            gap = np.where(in_line & (gap > -0.3), np.abs(gap), _FAR)
            nearest[side, these], gaps[side, these] = gap.argmin(axis=1), gap.min(axis=1)
    return nearest, gaps
