"""Where the tables and lists of a picture are, from how things line up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from pointsay.perception.boxes import enclose, unstack
from pointsay.perception.elements import INPUTS, Reading, Role, State
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.tables.rows import Drawn, DrawnRow, rows_in
from pointsay.tables.shift import measure, outline

_MEMORY = 12  # the rows above that a new one is compared with
_PANES = (Role.WINDOW, Role.DIALOG, Role.PANEL, Role.SIDEBAR)
_WINDOWS = (Role.WINDOW, Role.DIALOG, Role.MENU)
_BARS = (Role.MENU_BAR, Role.TITLE_BAR, Role.STATUS_BAR)


@dataclass(frozen=True, eq=False)
class Found:
    """A run of rows that line up."""

    area: Box  # as wide as the table may be, and as high as its window
    rows: list[DrawnRow]
    above: DrawnRow | None  # which may hold its headings, set differently from the cells
    unit: int
    is_behind: bool = False

    @cached_property
    def box(self) -> Box:
        return enclose(row.box for row in self.rows)

    @cached_property
    def pitch(self) -> float:
        return median(b.middle - a.middle for a, b in pairwise(self.rows))

    def lines_under(self, pointer: ImagePoint) -> range:
        """Those of the row that the pointer may light up."""
        return range(pointer.y - round(self.pitch), pointer.y + round(self.pitch))

    @property
    def is_list(self) -> bool:
        return median(map(_count_of_texts, self.rows)) < 2 and len(self.rows[0].walls) < 3

    @property
    def is_ruled(self) -> bool:
        return sum(row.is_under_rule for row in self.rows[1:]) >= 0.75 * (len(self.rows) - 1)

    @cached_property
    def weight(self) -> float:
        """About the number of its cells. Lines between the rows show where a table really ends."""
        cells = sum(max(_count_of_texts(row) - 0.7, 0) + 0.05 * len(row.pieces) for row in self.rows)
        if not self.is_ruled:  # the entries of a sidebar fall between the rows, or a little off them
            cells -= 2 * sum(_count_off_level(row, self.unit) for row in self.rows)
            steps = np.diff([row.middle for row in self.rows])
            cells *= float(np.mean(steps >= 0.85 * np.percentile(steps, 70)))
        is_ruled_across = self.is_ruled and median(row.ruled for row in self.rows[1:]) >= 0.97
        return cells * (1 + 0.2 * self.is_ruled + is_ruled_across) * (0.3 if self.is_behind else 1)


def find_tables(scene: Scene, reading: Reading, *, may_be_short: bool = False) -> list[Found]:
    """The fullest first. The last page of a table `may_be_short`: its headings and one row."""
    drawn = Drawn.of(scene, round(reading.text_height), reading.box)
    bars = [element.box for element in reading.elements if element.role in _BARS]
    found = [
        replace(run, is_behind=is_behind)
        for area, is_behind in _areas(drawn, reading).items()
        for run in _runs(drawn, area, may_be_short=may_be_short)
        if not any(run.box.share_inside(bar) > 0.5 for bar in bars) and not _crosses_panes(run, drawn)
    ]
    kept: list[Found] = []
    for run in sorted(found, key=lambda each: (-round(each.weight, 3), -each.area.width)):
        if not any(run.box.intersection(other.box) for other in kept):
            kept.append(run)
    return kept


def scrolled_up(
    table: Found, before: Scene, after: Scene, pointer: ImagePoint
) -> tuple[int | None, Found | None]:
    """How far its rows have moved down, if that can be told, and the table as it is now, if it still shows."""
    unit, area = table.unit, table.area
    old, new = (outline(scene.frame.pixels, area, unit) for scene in (before, after))
    shift = (
        measure(new, old, unit, range(len(old), 0), table.lines_under(pointer), None)
        if len(old) == len(new)
        else None
    )
    if not shift or not shift.pixels:
        return shift and 0, None
    first = table.rows[min(2, len(table.rows) - 1)].middle + shift.pixels  # under any headings that stay put
    for run in _runs(Drawn.of(after, unit, after.frame.box), area):
        if run.box.top <= first and run.box.bottom >= min(first, area.bottom - 2 * table.pitch) - table.pitch:
            return shift.pixels, run
    return shift.pixels, None


def wheel_point(table: Found, reading: Reading) -> ImagePoint:
    """Between two columns, where no tooltip opens, and clear of controls whose value the wheel would change."""
    box = table.box
    places = np.arange(box.left, box.right)
    pieces = np.concatenate([row.boxes for row in table.rows])
    room = np.maximum(pieces[:, :1] - places, places - pieces[:, 2:3]).min(axis=0)
    for control in reading.elements:
        if control.role in (*INPUTS, Role.SLIDER) and control.box.intersection(box):
            room[(places >= control.box.left - 2) & (places < control.box.right + 2)] = -box.width
    return ImagePoint(int(places[room.argmax()]), round(table.rows[len(table.rows) // 2].middle))


def _runs(drawn: Drawn, area: Box, *, may_be_short: bool = False) -> Iterator[Found]:
    rows, start = rows_in(drawn, area), 0
    while start < len(rows):
        end = start + 1 + count_following([rows[start]], rows[start + 1 :], drawn.unit)
        run = Found(area, rows[start:end], rows[start - 1] if start else None, drawn.unit)
        if _is_table(run) or (may_be_short and end - start == 2 and not run.is_list):
            yield run
            start = end
        else:
            start += 1


def count_following(known: list[DrawnRow], rows: list[DrawnRow], unit: int) -> int:
    """How many of `rows` go on with the table that `known` begins. One odd row, such as a group's name, may."""
    known, count = known[-_MEMORY:], 0
    while count < len(rows):
        row, after = rows[count], rows[count + 1 : count + 3]
        if not _is_near(known, row, unit):
            break
        if not _fits(known, row, unit):
            goes_on = len(known) > 1 and after and _is_near([*known, row], after[0], unit)
            if not (goes_on and len(row.pieces) <= 2 < len(after[0].pieces) and _fits(known, after[0], unit)):
                break
        known, count = [*known[1 - _MEMORY :], row], count + 1
    return count


def _is_near(known: list[DrawnRow], row: DrawnRow, unit: int) -> bool:
    gaps = [b.box.top - a.box.bottom for a, b in pairwise(known)]
    gap = row.box.top - known[-1].box.bottom
    if len(known) > 1 and row.is_under_rule and known[-1].is_under_rule:  # rows may differ in height
        return gap <= 3 * max(gaps) + 4 * unit
    return gap <= (1.5 * max(gaps) + 1.2 * unit if gaps else 7 * unit)


def _fits(known: list[DrawnRow], row: DrawnRow, unit: int) -> bool:
    walls = min((each.walls for each in known[-3:]), key=len)
    if len(walls) >= 3:
        shared = int((np.abs(walls[:, None] - row.walls) <= 0.4 * unit).any(axis=1).sum())
        if shared >= max(3, 0.7 * max(len(walls), len(row.walls))) and row.is_under_rule:
            return True
        if shared < 0.4 * len(walls) and len(known) > 2:
            return False
    edges, own = (np.concatenate([each.boxes for each in some])[:, ::2] for some in (known, [row]))
    apart = np.abs(edges[:, None] - own)
    middles = np.abs(edges.sum(axis=1)[:, None] - own.sum(axis=1)) / 2
    aligned = int((np.minimum(apart.min(axis=2), middles) <= 0.3 * unit).any(axis=0).sum())
    usual = median(len(each.pieces) for each in known)
    if len(row.pieces) == 1 or aligned == 1:  # a footer often starts where the first column does
        steps = [b.middle - a.middle for a, b in pairwise(known)]
        is_in_step = not steps or abs(row.middle - known[-1].middle - median(steps)) <= 0.3 * unit
        is_narrow = usual < 2 or not _spans_columns(known[-1], row)
        return (
            aligned == 1
            and len(row.pieces) <= 2
            and is_in_step
            and is_narrow
            and (usual <= 2 or len(steps) > 1 or row.is_under_rule)
        )
    return aligned >= (0.5 if len(known) > 2 else 0.6) * len(row.pieces) and aligned >= 0.25 * usual


def _spans_columns(full: DrawnRow, row: DrawnRow) -> bool:
    a, b = full.boxes[:, None], row.boxes[None]
    overlaps = np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0]) > 0
    return bool((overlaps.sum(axis=0) > 1).any())


def _count_of_texts(row: DrawnRow) -> int:
    """Of the pieces that are too long to be icons."""
    return int((row.boxes[:, 2] - row.boxes[:, 0] > 1.6 * (row.boxes[:, 3] - row.boxes[:, 1])).sum())


def _count_off_level(row: DrawnRow, unit: int) -> int:
    off = np.abs((row.boxes[:, 1] + row.boxes[:, 3]) / 2 - row.middle) > 0.35 * unit
    return (
        int((off & (row.boxes[:, 2] - row.boxes[:, 0] > 2 * unit)).sum())
        if row.box.height < 2.2 * unit
        else 0
    )


def _is_table(run: Found) -> bool:
    rows, unit = run.rows, run.unit
    if sum(map(bool, map(_count_of_texts, rows))) < 2:
        return False
    if not run.is_list:
        return len(rows) >= 3 or run.is_ruled
    words = median(sum(map(len, row.pieces)) for row in rows)
    gap = median(b.box.top - a.box.bottom for a, b in pairwise(rows))
    return len(rows) >= 3 and (run.is_ruled or words <= 6 or gap > 1.2 * unit)  # else it is a paragraph


def _crosses_panes(run: Found, drawn: Drawn) -> bool:
    """A line or two that run on far past the rows part panes, where many would part columns."""
    box, reach = run.box, 3 * run.unit
    inner = [wall for wall in unstack(drawn.walls) if box.left < wall.left and wall.right < box.right]
    inner = [wall for wall in inner if wall.top <= box.top and wall.bottom >= box.bottom]
    long = [wall for wall in inner if wall.top < box.top - reach and wall.bottom > box.bottom + reach]
    return bool(long) and len({wall.left // reach for wall in inner}) <= 2


def _areas(drawn: Drawn, reading: Reading) -> dict[Box, bool]:
    """The upright strips that a table may fill, and whether each is in a window behind."""
    unit = drawn.unit
    windows = [each for each in reading.elements if each.role in _WINDOWS]
    rules = [rule for rule in unstack(drawn.rules) if rule.width >= 10 * unit]
    rows = [each.box.grown(unit // 2) for each in reading.elements if each.role is Role.ROW]
    panes = [each.box for each in reading.elements if each.role in _PANES]
    walls = sorted(wall for wall in unstack(drawn.walls) if wall.height >= 20 * unit)
    for wall in walls if len(walls) <= 12 else ():  # more are a grid's
        beside = [other.left for other in walls if other.left > wall.right + unit and other.top < wall.bottom]
        panes.append(wall._replace(left=wall.right, right=min(beside, default=reading.box.right)))
    areas: dict[Box, bool] = {}
    for box in (*rules, *panes, *rows, *([] if windows else [reading.box])):
        around = [each for each in windows if box.share_inside(each.box.grown(2)) > 0.9]
        window = min(around, key=lambda each: (State.BEHIND in each.states, each.box.area), default=None)
        whole = window.box if window else reading.box
        area = Box(box.left, whole.top, box.right, whole.bottom).intersection(reading.box)
        if area and not any(max(abs(a - b) for a, b in zip(area, other, strict=True)) < 4 for other in areas):
            areas[area] = bool(window and State.BEHIND in window.states)
    return areas
