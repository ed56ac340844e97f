"""Reads a table view by view as it is scrolled, so that each row is taken once, and only when it shows whole."""

from dataclasses import replace
from statistics import median_high

from pointsay.errors import TargetNotFound
from pointsay.perception.elements import Reading, Role, State
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.tables.columns import is_sheet, tabulate
from pointsay.tables.finding import Found, count_following
from pointsay.tables.fragments import FragmentReader, ReadRow, has_switches
from pointsay.tables.rows import Drawn, DrawnRow, popups_of, rows_in
from pointsay.tables.shift import Shift, measure, outline, sideways
from pointsay.tables.table import Doubt, Table

_COVERED = "A menu or another window covers part of the table, so cells may be missing."
_EMPTY_ROWS = 20  # after which a spreadsheet, which scrolls for ever, has ended


class Collector:
    """Give it each view with `add`, until `has_ended` or nothing moves; then `finish`. Its calls block."""

    def __init__(self, reader: FragmentReader, scene: Scene, reading: Reading, found: Found) -> None:
        self.has_ended = False  # something that is no part of the table has shown under it
        self.notes = [_COVERED] if _is_covered(found.box, reading) else []
        self._reader, self._scene, self._found = reader, scene, found
        self._has_switches = has_switches(reading, found.box)
        self._outline = outline(scene.frame.pixels, found.area, found.unit)
        self._waiting = found.rows  # of the latest view, and not yet read
        self._known: list[DrawnRow] = []
        self._rows: list[ReadRow] = []
        self._filled = self._across = 0
        self._above = self._read([found.above])[0] if found.above else None
        self._top, self._bottom = found.area.top, found.area.bottom  # of the part that scrolls
        self._bottoms: list[int] = []  # as each move showed it
        self._unsure: list[tuple[int, bool]] = []

    @property
    def count(self) -> int:
        return len(self._rows)

    @property
    def count_seen(self) -> int:
        """With the rows of the latest view, but not the empty ones of a spreadsheet."""
        return sum(len(row.pieces) > 1 for row in self._waiting) + self._filled

    @property
    def view_height(self) -> int:
        """Of the part that scrolls, without headings that may stay put."""
        return self._bottom - self._top - round(2 * self._found.pitch)

    def within_view(self, point: ImagePoint) -> ImagePoint:
        """Well clear of the foot of the view, where the rows are that tell how far it scrolls next."""
        return point._replace(y=min(point.y, (self._top + self._bottom) // 2))

    @property
    def may_go_on(self) -> bool:
        """Whether rows reach the foot of the window."""
        last = self._waiting[-1:]
        return any(
            len(row.pieces) > 1 and self._bottom - row.box.bottom < 5 * self._found.pitch for row in last
        )

    @property
    def sheet_goes_on(self) -> tuple[bool, bool] | None:
        """To the left and to the right, by its letters and its last whole column. None if it is no spreadsheet."""
        letters = next((row for row in (self._above, *self._rows[:1]) if row and is_sheet([row])), None)
        if letters is None:
            return None
        rows, edge = self._rows[is_sheet(self._rows[:1]) :], self._found.area.right - self._found.unit
        starts_at_a = any(
            each.text.upper() == name for each, name in zip(letters.fragments, "AB", strict=False)
        )
        return not starts_at_a, any(
            each.box.left > min(sorted(x for x in row.walls if x < edge)[-2:], default=edge)
            for row in rows
            for each in row.fragments
            if each.kind == "text" and each.box.right < max(row.walls, default=edge)
        )

    def shift_to(self, scene: Scene, pointer: ImagePoint, expected: int | None) -> Shift | None:
        """From the latest view. None if a row could be missed between the two."""
        found, pixels = self._found, self._scene.frame.pixels
        if scene.frame.box != self._scene.frame.box:
            return None
        if shift := self._measure(scene, self._across, pointer, expected):
            return shift
        rows = found.box._replace(top=self._top, bottom=self._bottom)
        across = sideways(pixels, scene.frame.pixels, rows, abs(self._across) + 3 * found.unit)
        return None if across == self._across else self._measure(scene, across, pointer, expected)

    def _measure(self, scene: Scene, across: int, pointer: ImagePoint, expected: int | None) -> Shift | None:
        found, seen = self._found, [*self._known, *self._waiting]
        after = outline(_moved_left(scene, across).frame.pixels, found.area, found.unit)
        rows = [row for row in seen if row.box.top >= self._top][2:-1]
        body = range(rows[0].box.top, rows[-1].box.bottom) if rows else range(len(after), 0)
        end = seen[-1].box.bottom + found.unit
        if across == self._across:
            shift = measure(self._outline, after, found.unit, body, found.lines_under(pointer), expected, end)
            return shift and shift._replace(across=across)
        before, top, bottom = self._outline.copy(), self._top, self._bottom
        for each in (before, after):  # the bars around the table have not moved aside with it
            each[:top] = each[bottom:] = 0
        shift = measure(before, after, found.unit, body, found.lines_under(pointer), expected, end)
        return shift._replace(top=top, bottom=bottom, across=across) if shift and shift.pixels else None

    def add(self, scene: Scene, shift: Shift) -> bool:
        """False, and nothing is changed, if the first row that is still wanted has scrolled out of view."""
        unit, area = self._found.unit, self._found.area
        scene = _moved_left(scene, shift.across)
        if not shift.pixels:
            if self._known:  # rows may have loaded meanwhile
                self._look(scene, self._known[-1].box.bottom)
            return True
        bottom = min(median_high([*self._bottoms[-4:], shift.bottom]), area.bottom)
        seen = [row for row in self._waiting if row.box.bottom < bottom]
        whole = seen[:-1] if seen and bottom - seen[-1].box.bottom < 2 * self._found.pitch else seen
        last = (self._known + whole)[-1:]
        start = (last[0].box.bottom if last else self._found.box.top - 2) - shift.pixels
        if start + unit < shift.top:
            return False
        self._take(whole)
        self._top, self._bottom = shift.top, bottom
        self._bottoms.append(shift.bottom)
        # Only the last move can fall short of what the wheel asked for.
        self._unsure = [(count, False) for count, is_as_expected in self._unsure if not is_as_expected]
        self._unsure += [] if shift.is_sure else [(self.count, shift.is_as_expected)]
        self._known = [row.moved(-shift.pixels) for row in self._known]
        self._across = shift.across
        self._look(scene, start)
        return True

    def _look(self, scene: Scene, start: int) -> None:
        unit, area, bottom = self._found.unit, self._found.area, self._bottom
        self._scene, self._outline = scene, outline(scene.frame.pixels, area, unit)
        part = Box(area.left, max(start - 3 * unit, area.top), area.right, area.bottom)
        drawn = Drawn.of(scene, unit, part.grown(unit).intersection(scene.frame.box) or part)
        rows = rows_in(drawn, part._replace(top=start))
        rows = [row for row in rows if row.middle < bottom or len(row.pieces) > 1]  # not a status bar's text
        count = count_following(self._known, rows, unit) if self._known else len(rows)
        self._waiting = rows[:count]
        self._judge_end(rows[count:])
        boxes = [row.box for row in self._waiting]
        if (
            any(popup.intersection(box) for popup in popups_of(scene) for box in boxes)
            and _COVERED not in self.notes
        ):
            self.notes.append(_COVERED)

    def finish(self) -> Table:
        rows = self._waiting
        if len(rows) > 1 and self._is_cut_off(rows[-1]):
            self.notes.append("The last row shows only in part, and is left out.")
            rows = rows[:-1]
        self._take(rows)
        self._waiting = []
        for count, _ in self._unsure[:1]:
            self.notes.append(f"So many rows near row {count} are alike that their number may be wrong.")
        if self._cut_at_the_side():
            self.notes.append(
                "The table reaches the side of its window, so further columns may be out of view."
            )
        table = tabulate(self._rows, self._above, self._found.unit)
        if not table.width:
            raise TargetNotFound("The table is empty, or none of it can be read.")
        return replace(table, notes=(*self.notes, *table.notes))

    def _judge_end(self, rest: list[DrawnRow]) -> None:
        """A row at the very bottom may only seem odd, being cut off."""
        self.has_ended = bool(rest) and rest[0].box.bottom < self._bottom - 2 * self._found.pitch
        recent = [*self._known, *self._waiting][-_EMPTY_ROWS:]
        if self._is_sheet and len(recent) == _EMPTY_ROWS and all(len(row.pieces) == 1 for row in recent):
            self.has_ended = all(row.box.right <= recent[0].box.right + self._found.unit for row in recent)

    @property
    def _is_sheet(self) -> bool:
        return is_sheet([row for row in (self._above, *self._rows[:1]) if row])

    def _cut_at_the_side(self) -> bool:
        """Flags the texts that run into it. A spreadsheet's last column in view is seldom whole."""
        edge, letters, count = self._found.area.right, is_sheet(self._rows[:1]), 0
        is_in_sheet, margin = self._is_sheet, 3 * self._found.unit
        for row in self._rows[letters:]:
            limit = (
                max((x for x in row.walls if x < edge - margin), default=edge) if is_in_sheet else edge - 3
            )
            for at, each in enumerate(row.fragments):
                if each.kind == "text" and each.box.right > limit + 1:
                    row.fragments[at] = each._replace(doubt=Doubt.CUT_SHORT)
                    count += 1
        return count > 0

    def _is_cut_off(self, row: DrawnRow) -> bool:
        """Its letters end on a rule or at the edge, or are clearly lower than those of the rows above."""
        others = [*self._known, *self._waiting[:-1]][-8:]
        usual = min(each.text_height for each in others)
        is_at_edge = any(abs(row.box.bottom - edge) <= 1 for edge in (self._bottom, self._found.area.bottom))
        return (
            is_at_edge
            or row.is_on_rule > any(each.is_on_rule for each in others)
            or row.text_height < 0.75 * usual
        )

    def _take(self, rows: list[DrawnRow]) -> None:
        self._rows += self._read(rows)
        self._filled += sum(len(row.pieces) > 1 for row in rows)
        self._known = [*self._known, *rows][-_EMPTY_ROWS:]

    def _read(self, rows: list[DrawnRow]) -> list[ReadRow]:
        return self._reader.read(self._scene, rows, self._found.unit, has_switches=self._has_switches)


def _moved_left(scene: Scene, pixels: int) -> Scene:
    if not pixels:
        return scene
    frame = scene.frame
    origin = frame.origin._replace(x=frame.origin.x + round(pixels / frame.scale))
    nodes = tuple(replace(node, box=node.box.moved(-pixels, 0)) for node in scene.nodes)
    return Scene(
        replace(frame, image=frame.image.crop(frame.box.moved(pixels, 0)), origin=origin),
        nodes,
        scene.windows,
    )


def _is_covered(table: Box, reading: Reading) -> bool:
    windows = [each for each in reading.elements if each.role in (Role.MENU, Role.DIALOG, Role.WINDOW)]
    in_front = (each for each in windows if State.BEHIND not in each.states)
    return any(0.01 < table.share_inside(each.box) < 0.9 for each in in_front)
