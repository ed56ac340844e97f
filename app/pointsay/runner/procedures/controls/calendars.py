"""Calendars. What each arrow does is learnt by trying it, since every toolkit has them in another order."""

import datetime
import re
from typing import NamedTuple

import numpy as np

from pointsay.grounding.result import Candidate
from pointsay.perception.boxes import crop
from pointsay.perception.elements import Role, Word
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.procedures.controls.date_formats import formats_of, month_named
from pointsay.runner.step_result import Done
from pointsay.screen.geometry import Box

_MOST_TURNS = 60
_LEAST_DAYS = 20
_MARKED = 40  # levels of colour, between the chosen day's paper and that of the rest


class Month(NamedTuple):
    number: int  # of months since the year 0
    box: Box  # of its name


def month_in(control: Control, area: Box) -> Month | None:
    """The month that a calendar in `area` is open at, in the latest view."""
    words = _words(control, area)
    if sum(word.text.isdecimal() for word in words) < _LEAST_DAYS:
        return None
    for word in words:
        name = re.match(r"[^\W\d]+", word.text)
        level = " ".join(
            each.text for each in words if abs(each.box.centre.y - word.box.centre.y) < control.unit / 2
        )
        year = re.search(r"(?<!\d)\d{4}(?!\d)", level)
        if name and year and (month := month_named(name[0])):
            return Month(12 * int(year[0]) + month - 1, word.box)
    return None


def area_of(control: Control) -> Box | None:
    """Of the calendar that the target is, or is the heading of."""
    box = control.target.box
    area = box if box.height > 6 * control.unit else box._replace(bottom=box.top + box.width)
    month = month_in(control, area)
    is_field = any(
        formats_of(each.text) for each in control.view.reading.elements if box.contains(each.box.centre)
    )
    is_heading = month and box.contains(month.box.centre) and (area == box or not is_field)
    return area.intersection(control.window_box) if is_heading else None


async def choose_day(control: Control, area: Box, day: datetime.date) -> Done | None:
    """In a calendar that always shows. None if that day was chosen already."""

    def is_marked(_: object = None) -> bool:
        month, cell = month_in(control, area), _cell(control, area, day.day)
        return bool(month and cell and month.number == _count(day) and _stands_out(control, area, cell))

    if is_marked() and day != datetime.date.today():  # today has a mark of its own
        return None
    await click_day(control, area, day)
    if is_marked(await control.comes_to(control.look, is_marked)):
        return Done(checked=True)
    raise control.not_as_said(
        f"{control.subject} does not show {day.isoformat()} as chosen.", day.isoformat()
    )


async def click_day(control: Control, area: Box, day: datetime.date) -> None:
    month, turns = month_in(control, area), 0
    assert month
    moves: dict[Box, int | None] = dict.fromkeys(_arrows(control, area, month))
    while month and (ahead := _count(day) - month.number) and turns < _MOST_TURNS:
        near = month.box.centre.x
        helping = [box for box, move in moves.items() if move and abs(ahead - move) < abs(ahead)]
        untried = [box for box, move in moves.items() if move is None]
        untried.sort(key=lambda box: ((box.left > near) != (ahead > 0), abs(box.centre.x - near)))
        may_leap = abs(ahead) > 12 and untried and (untried[0].left > near) == (ahead > 0)
        helping.sort(key=lambda box: abs(ahead - (moves[box] or 0)))
        if not (arrows := untried if may_leap or not helping else helping):
            break
        await control.click(Candidate(arrows[0].centre, arrows[0], "", 1.0, Role.ICON))
        was, turns = month, turns + 1
        await control.look()
        if (month := month_in(control, area)) in (was, None):
            await control.look()
            month = month_in(control, area)
        moves[arrows[0]] = month.number - was.number if month else 0
    cell = _cell(control, area, day.day) if month and month.number == _count(day) else None
    if cell is None:
        raise control.not_as_said(
            f"{control.subject} could not be turned to {day.isoformat()}.", day.isoformat()
        )
    await control.click(Candidate(cell.centre, cell, str(day.day), 1.0, Role.CELL))


def _count(day: datetime.date) -> int:
    return 12 * day.year + day.month - 1


def _words(control: Control, area: Box) -> list[Word]:
    words = {word for each in control.view.reading.elements for word in each.words}
    return sorted(
        (word for word in words if area.contains(word.box.centre)), key=lambda word: word.box[1::-1]
    )


def _arrows(control: Control, area: Box, month: Month) -> list[Box]:
    return [
        each.box
        for each in control.view.reading.elements
        if each.role in (Role.ICON, Role.BUTTON, Role.TEXT) and sum(map(str.isalnum, each.text)) < 2
        if area.contains(each.box.centre) and abs(each.box.centre.y - month.box.centre.y) < control.unit
        if each.box.height > 0.5 * control.unit
    ]


def _cell(control: Control, area: Box, number: int) -> Box | None:
    """By its place in the grid, which the days in the middle of the month give: they show only once."""
    numbers = [(int(each.text), each.box.centre) for each in _words(control, area) if each.text.isdecimal()]
    middle = {
        day: place
        for day, place in numbers
        if 15 <= day <= 22  # and is no week's number, over which stands the week before
        if any(abs(other - day) == 7 and abs(there.x - place.x) < control.unit for other, there in numbers)
    }
    start = next((n for n in middle if n - 1 in middle and middle[n].x < middle[n - 1].x), None)
    if start is None:
        return None
    first, last = middle[start], middle[start - 1]
    (row, column), across, down = divmod(number - start, 7), (last.x - first.x) / 6, first.y - last.y
    centre = first.x + round(column * across), first.y + row * down
    cell = Box.around(centre, round(0.4 * min(across, down, 2.4 * control.unit)))
    return cell if all(day == number for day, place in numbers if cell.contains(place)) else None


def _stands_out(control: Control, area: Box, cell: Box) -> bool:
    pixels = control.view.scene.frame.pixels
    ours, usual = (np.median(crop(pixels, box).reshape(-1, 3), axis=0) for box in (cell, area))
    return bool(np.abs(ours - usual).max() > _MARKED)
