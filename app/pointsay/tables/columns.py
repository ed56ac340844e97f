"""From the rows of one page to a table: its columns, its headings, and what is not part of it."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from pointsay.tables.fragments import Fragment, ReadRow, written
from pointsay.tables.table import Cell, Doubt, Table

_SMALL_L = re.compile(r"(?<!\S)l(?=[a-z])")  # many fonts draw it just like a capital I
_TICKS = dict.fromkeys("✓✔√☑", "yes") | dict.fromkeys("✗✘✕✖×xX☐", "no")
_BOXES = {"yes": "☑", "no": "☐"}


@dataclass(eq=False)
class _Column:
    left: int
    right: int
    cells: dict[int, list[Fragment]] = field(default_factory=dict)  # by the row's index
    heading: list[Fragment] = field(default_factory=list)

    def take(self, other: "_Column") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.heading += other.heading
        for row, fragments in other.cells.items():
            self.cells.setdefault(row, []).extend(fragments)

    def overlap(self, fragment: Fragment) -> int:
        return min(self.right, fragment.box.right) - max(self.left, fragment.box.left)


def tabulate(rows: Sequence[ReadRow], above: ReadRow | None, unit: int) -> Table:
    """`above` is the row over those that line up, which may hold headings that are set differently."""
    rows = [row for row in rows if row.fragments]
    if len(rows) > 1 and len(rows[1].walls) >= 2 and is_sheet(rows[:1]):
        above, rows = rows[0], rows[1:]
    in_sheet, notes = bool(above and is_sheet([above])), []
    rows, jumps = _without_row_numbers(rows, above, in_sheet)
    if not in_sheet:  # a sheet's rows may be filtered
        notes += [f"The row numbers jump from {a} to {b}." for a, b in jumps[:1]]
    rows = [row for row in rows if any(each.kind != "picture" or each.text for each in row.fragments)]
    if not rows:
        return Table((), ())
    heading = None
    if len(rows) > 1 and _is_heading(rows[0], rows[1:], in_sheet):
        heading, rows = rows[0], rows[1:]
        if len(rows) > 1 and len(rows[0].fragments) > 2 and len({f.text for f in rows[0].fragments}) == 1:
            rows = rows[1:] if rows[0].fragments[0].text.lower().startswith(("filter", "search")) else rows
    walls = _walls(rows, unit)
    columns = _columns(rows, heading or above, walls, unit)
    if not heading and above and not in_sheet and _heads(above, columns, unit):
        heading = above
    if heading:
        _place_headings(heading, columns, walls, unit)
    columns = [each for each in _merged(columns, walls, unit, bool(heading)) if _is_data(each, bool(heading))]
    columns = [_settled(each, len(rows)) for each in columns]
    body = zip(*([_cell(each, at) for at in range(len(rows))] for each in columns), strict=True)
    headings = (
        tuple(_joined([f for f in each.heading if f.kind == "text"]) for each in columns) if heading else ()
    )
    return Table(headings, tuple(row for row in body if any(map(any, row))), tuple(notes))


def is_sheet(rows: Sequence[ReadRow]) -> bool:
    """Whether one of them is a spreadsheet's row of letters."""
    for row in rows:
        texts = [each.text.upper() for each in row.fragments]
        steps = [ord(b[-1]) - ord(a[-1]) for a, b in pairwise(texts) if a.isalpha() and b.isalpha()]
        if sum(len(text) <= 2 for text in texts) >= 0.9 * len(texts) and steps.count(1) >= max(
            2, len(texts) / 3
        ):
            return True
    return False


def _without_row_numbers(
    rows: list[ReadRow], above: ReadRow | None, in_sheet: bool
) -> tuple[list[ReadRow], list[tuple[int, int]]]:
    """Those that a grid draws down its side, in a strip with no heading; and where they skip some."""
    edges = [next((x for x in row.walls if x >= row.fragments[0].box.right - 1), 0) for row in rows]
    edge = int(median(edges)) if edges else 0
    sides = [[each for each in row.fragments if each.box.centre.x < edge] for row in rows]
    texts = ["".join(each.text for each in side) for side in sides]
    steps = [(int(a), int(b)) for a, b in pairwise(texts) if a.isdecimal() and b.isdecimal()]
    jumps = [(a, b) for a, b in steps if b != a + 1]
    is_in_order = len(steps) - len(jumps) >= max(1, 0.7 * (len(rows) - 2))
    has_heading = bool(sides and sides[0])
    if has_heading and texts[0].isdecimal() and above:
        has_heading = any(each.box.centre.x < edge for each in above.fragments)
    if not in_sheet and (has_heading or not is_in_order):
        return rows, []
    return [
        row._replace(fragments=[f for f in row.fragments if f not in side])
        for row, side in zip(rows, sides, strict=True)
    ], jumps


def _is_heading(first: ReadRow, rest: Sequence[ReadRow], in_sheet: bool) -> bool:
    """By its style, or by having words where the others have numbers or tick marks."""
    texts, sample = [each for each in first.fragments if each.kind == "text"], rest[:20]
    if first.is_named_heading:
        return True
    if not texts or sum(map(_has_digits, texts)) > 0.5 * len(texts) + 0.5 * len(texts) * _is_bold(
        first, sample
    ):
        return False
    for text in (each for each in texts if not _has_digits(each)):
        under = [
            f
            for row in sample
            for f in row.fragments
            if f.box.left < text.box.right and f.box.right > text.box.left
        ]
        if len(under) >= 0.5 * len(sample) and all(f.kind == "mark" or _has_digits(f) for f in under):
            return True
    is_shaded = all(
        max(abs(a - b) for a, b in zip(first.paper, row.paper, strict=True)) > 2 for row in sample[:4]
    )
    is_capitals = all(each.text.isupper() for each in texts) and not all(
        each.text.isupper() for each in rest[0].fragments if each.kind == "text"
    )
    return in_sheet or _is_bold(first, sample) or (len(texts) > 1 and (is_shaded or is_capitals))


def _is_bold(row: ReadRow, others: Sequence[ReadRow]) -> bool:
    return row.weight > 1.2 * median(each.weight for each in others)


def _has_digits(fragment: Fragment) -> bool:
    return any(map(str.isdigit, fragment.text))


def _heads(above: ReadRow, columns: list[_Column], unit: int) -> bool:
    texts = _heading_texts(above, columns, unit)
    worded = [each for each in columns if _has_text(each)]
    nearest = {max(columns, key=lambda column: column.overlap(each)) for each in texts} if columns else set()
    is_wordy = sum(map(_has_digits, texts)) <= 0.3 * len(texts)
    return above.is_named_heading or (
        is_wordy and len(nearest) >= max(2, 0.7 * len(worded), 0.7 * len(texts))
    )


def _has_text(column: _Column) -> bool:
    return any(each.kind == "text" for cell in column.cells.values() for each in cell)


def _walls(rows: Sequence[ReadRow], unit: int) -> list[int]:
    """The upright lines that cross most rows."""
    counts = Counter(x for row in rows for x in row.walls)
    walls: list[int] = []
    for x, _ in counts.most_common():
        crossed = sum(counts[near] for near in range(x - 2, x + 3))
        if crossed >= 0.5 * len(rows) and all(abs(x - other) > 0.4 * unit for other in walls):
            walls.append(x)
    return sorted(walls)


def _columns(rows: Sequence[ReadRow], heading: ReadRow | None, walls: list[int], unit: int) -> list[_Column]:
    """Parted where most rows have a gap. What reaches over one belongs to the column that it starts in."""
    gutters = [*_gutters(rows), *_narrow_gutters(rows, heading, unit)] if len(walls) < 3 else _gutters(rows)
    cuts = sorted({*walls, *gutters})
    columns: dict[int, _Column] = {}
    for number, row in enumerate(rows):
        for part in (
            part
            for each in row.fragments
            for part in _parted(each, gutters if len(walls) < 3 else row.walls, unit)
        ):
            # A letter may touch the line before its cell.
            at = bisect(cuts, part.box.left + (min(unit // 2, part.box.width // 2) if len(walls) >= 3 else 1))
            right = min(part.box.right, cuts[at]) if at < len(cuts) else part.box.right
            own = _Column(max(part.box.left, cuts[at - 1] if at else 0), right, {number: [part]})
            if at in columns:
                columns[at].take(own)
            else:
                columns[at] = own
    return [columns[at] for at in sorted(columns)]


def _gutters(rows: Sequence[ReadRow]) -> list[int]:
    """In each stretch that nothing covers, and in each valley that few things do, a place to cut."""
    boxes = [each.box for row in rows for each in row.fragments]
    cover = np.zeros(max(box.right for box in boxes) + 2, np.int64)
    for box in boxes:
        cover[box.left : box.right] += 1
    cuts, peak, low, at = [], 0, 0, 0
    for x, count in enumerate(cover.tolist()):
        if count <= low:
            low, at = count, x
        elif peak and (low == 0 or 4 * low <= min(peak, count)):
            cuts.append(at)
            peak = 0
        if count >= peak:
            peak = low = count
    return cuts


def _narrow_gutters(rows: Sequence[ReadRow], heading: ReadRow | None, unit: int) -> list[int]:
    """Those that no word reaches into, and that in some row are wider than a space."""
    lines = [sorted(blob for each in row.fragments for blob in each.blobs or [each.box]) for row in rows]
    is_covered = np.zeros(max(blob.right for line in lines for blob in line), bool)
    for blob in (blob for line in lines for blob in line):
        is_covered[blob.left : blob.right] = True
    inner = [b.left - a.right for row in rows for each in row.fragments for a, b in pairwise(each.blobs)]
    space = float(np.percentile([gap for gap in inner if gap >= 0.25 * unit] or [unit * 2 // 5], 30))
    lines += [sorted(blob for each in heading.fragments for blob in each.blobs)] if heading else []
    wide = [
        (a.right, b.left) for line in lines for a, b in pairwise(line) if b.left - a.right > 1.7 * space + 1
    ]
    edges = np.flatnonzero(np.diff(is_covered, prepend=True)).tolist()
    return [
        (start + end) // 2
        for start, end in zip(edges[::2], edges[1::2], strict=False)
        if end - start >= 0.25 * unit
        and len(rows) > 2
        and any(
            left < end and right > start and min(start - left, right - end) < unit for left, right in wide
        )
    ]


def _parted(fragment: Fragment, cuts: list[int], unit: int) -> list[Fragment]:
    """Two cells that nearly touch are read as one line."""
    blobs = fragment.blobs
    starts = [
        at
        for at, (a, b) in enumerate(pairwise(blobs), 1)
        if b.left - a.right >= 0.25 * unit and any(a.right <= cut <= b.left for cut in cuts)
    ]
    if not starts:
        return [fragment]
    places = [-np.inf, *((blobs[at - 1].right + blobs[at].left) / 2 for at in starts), np.inf]
    doubt = fragment.doubt if fragment.doubt is Doubt.HARD_TO_READ else None
    return [
        written(blobs[a:b], [letter for letter in fragment.letters if left <= letter.x < right], doubt)
        for (a, b), (left, right) in zip(pairwise([0, *starts, len(blobs)]), pairwise(places), strict=True)
    ]


def _heading_texts(heading: ReadRow, columns: list[_Column], unit: int) -> list[Fragment]:
    """Parted at the gap nearest to each gutter that they reach over."""
    texts, parts = [each for each in heading.fragments if each.kind == "text"], []
    for text in texts:
        gaps = [(a.right + b.left) // 2 for a, b in pairwise(text.blobs) if b.left - a.right >= 0.25 * unit]
        gutters = [
            (a.right + b.left) // 2 for a, b in pairwise(columns) if min(a.overlap(text), b.overlap(text)) > 0
        ]
        nearest = [(min(gaps, key=lambda gap: abs(gap - x)), x) for x in gutters if gaps]
        parts += _parted(text, [gap for gap, x in nearest if abs(gap - x) <= unit], unit)
    return parts


def _place_headings(heading: ReadRow, columns: list[_Column], walls: list[int], unit: int) -> None:
    """A heading over nothing goes to a column beside it that has none, or else heads an empty one."""
    texts = _heading_texts(heading, columns, unit)
    loose = []
    for text in texts:
        best = max(
            columns, key=lambda column: (column.overlap(text) > 0 and _has_text(column), column.overlap(text))
        )
        if best.overlap(text) > 0:
            best.heading.append(text)
        else:
            loose.append(text)
    dividers = sorted({*walls, *heading.walls})
    for text in loose:
        at = bisect([column.left for column in columns], text.box.left)
        beside = [
            column
            for column in columns[max(at - 1, 0) : at + 1]
            if not column.heading and bisect(dividers, column.left + 1) == bisect(dividers, text.box.centre.x)
        ]
        if beside:
            max(beside, key=lambda column: column.overlap(text)).heading.append(text)
        else:
            columns.insert(at, _Column(text.box.left, text.box.right, heading=[text]))


def _merged(columns: list[_Column], walls: list[int], unit: int, has_headings: bool) -> list[_Column]:
    """Joins the parts of one column: those in one cell of a grid, and those that a chance gap parts."""
    places = [bisect(walls, column.left + 1) for column in columns]
    is_grid = len(set(places)) >= max(2, 0.6 * len(columns))
    merged = columns[:1]
    for column, (before, place) in zip(columns[1:], pairwise(places), strict=True):
        last = merged[-1]
        both_headed = bool(last.heading and column.heading)
        is_text = _has_text(last) and _has_text(column)
        is_close = has_headings and is_text and column.left - last.right <= 1.2 * unit
        is_shared = last.heading and any(column.overlap(each) > 0 for each in last.heading)
        takes_turns = has_headings and is_text and not last.cells.keys() & column.cells.keys()
        is_icon = bool(last.cells) and all(f.kind == "picture" for cell in last.cells.values() for f in cell)
        is_icon &= column.left - last.right <= 2 * unit
        is_part = is_grid or is_close or is_shared or takes_turns or is_icon
        if before == place and is_part and not both_headed:
            last.take(column)
        else:
            merged.append(column)
    return merged


def _is_data(column: _Column, has_headings: bool) -> bool:
    """Not things to click, nor the boxes by which rows are selected."""
    fragments = [each for cell in column.cells.values() for each in cell]
    if column.heading:
        return True
    said = {each.text for each in fragments if each.kind != "picture"}
    if has_headings and len(fragments) > 2 and len(said) == 1:  # Edit, or a box that is never ticked
        return False
    return _has_text(column) or sum(each.kind == "mark" for each in fragments) > 0.5 * len(fragments)


def _settled(column: _Column, count: int) -> _Column:
    """What cannot be told by its shape alone is judged by the rest of its column."""
    kinds = Counter(cell[0].kind for cell in column.cells.values() if len(cell) == 1)
    looks = {tuple((each.box.width, each.box.height) for each in cell) for cell in column.cells.values()}
    alike = len(looks) == 1 and len(column.cells) == count and not kinds["mark"] and not _has_text(column)
    is_numeric = sum(
        bool(re.fullmatch(r"[\d.,]+", cell[0].text)) for cell in column.cells.values()
    ) > 0.7 * len(column.cells)
    words = [
        word
        for cell in column.cells.values()
        for each in cell
        for word in each.text.split()
        if word[0].isalpha()
    ]
    has_capitals = sum(word[0].isupper() for word in words) >= max(0.85 * len(words), 3)
    for cell in column.cells.values():
        first = cell[0]
        if alike:  # a button in each row
            cell.clear()
        elif len(cell) > 1:
            continue
        elif first.kind != "mark" and first.text in _TICKS and kinds["mark"]:
            cell[0] = Fragment(first.box, "mark", _TICKS[first.text])
        elif first.kind == "picture" and first.text and kinds["text"] > kinds["mark"] + kinds["picture"]:
            cell[0] = first._replace(kind="text", doubt=Doubt.HARD_TO_READ)
        elif first.kind == "text" and is_numeric and first.text == "I":
            cell[0] = first._replace(text="1", doubt=None)
        elif first.kind == "text" and is_numeric and re.fullmatch(r"[\d.,]*[OolIS][\d.,OolIS]*", first.text):
            cell[0] = first._replace(doubt=Doubt.HARD_TO_READ)
        elif first.kind == "text" and has_capitals and _SMALL_L.search(first.text):
            cell[0] = first._replace(
                text=_SMALL_L.sub("I", first.text), doubt=first.doubt or Doubt.HARD_TO_READ
            )
    return column


def _cell(column: _Column, row: int) -> Cell:
    fragments = column.cells.get(row, [])
    texts, marks = ([each for each in fragments if each.kind == kind] for kind in ("text", "mark"))
    if texts:
        cell = _joined(texts)
        has_boxes = len(marks) == 1 and marks[0].box.right <= texts[0].box.left
        return cell._replace(text=f"{_BOXES[marks[0].text]} {cell.text}") if has_boxes else cell
    if len(marks) == len(fragments) == 1:
        return Cell(marks[0].text, marks[0].doubt)
    return Cell("", Doubt.PICTURE if fragments else None)


def _joined(fragments: list[Fragment]) -> Cell:
    """Line by line. A word that was broken at its hyphen is whole again."""
    lines: list[list[Fragment]] = []
    for each in sorted(fragments, key=lambda each: each.box.centre.y):
        if lines and each.box.centre.y < lines[-1][0].box.bottom:
            lines[-1].append(each)
        else:
            lines.append([each])
    text = "\n".join(" ".join(each.text for each in sorted(line)) for line in lines)
    doubt = next((each.doubt for each in fragments if each.doubt), None)
    return Cell(re.sub(r"(?<=\w-)\n", "", text).replace("\n", " "), doubt)
