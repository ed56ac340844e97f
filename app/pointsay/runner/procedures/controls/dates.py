"""Fields for a day or a time, which are typed in the field's own order and format."""

import datetime
import re
from collections.abc import Callable

from pointsay.errors import BadInput
from pointsay.grounding.result import shortened
from pointsay.grounding.screen_text import candidate_of
from pointsay.runner.procedures.controls import calendars
from pointsay.runner.procedures.controls.control import Control, Shown
from pointsay.runner.procedures.controls.date_formats import (
    DateFormat,
    formats_of,
    is_same_date,
    shows_seconds,
    time_in,
)
from pointsay.runner.procedures.controls.dropdowns import list_opened
from pointsay.runner.step_result import Done, Halt

_TELLING_DAY = datetime.date(2026, 11, 28)  # it is no day at all with its parts in another order
_ACCEPTING = ("ok", "apply", "done")  # the button of a picker that waits for one


async def set_day(control: Control, day: datetime.date) -> Done | None:
    """None if it showed that day already."""
    before, element = await control.shown(carefully=True), control.element
    hints = (element.placeholder, element.text, element.label, element.description) if element else ()
    known = [found for text in (before.text, *hints) if (found := formats_of(text))]
    formats = min(known, key=len, default=[DateFormat()])
    formats = [each for each in formats if each.order == _order_in_tree(control)] or formats
    if all(each.is_shown(day, before.text) for each in formats):
        return None
    if len({each.written(day) for each in formats}) > 1:
        formats = [await _taken_format(control, formats, before, day)]

    def is_right(seen: Shown) -> bool:
        # A field that has restyled the day in words leaves no doubt of it.
        own = formats_of(seen.text)
        return (own[0] if len(own) == 1 else formats[0]).is_shown(day, seen.text)

    now = await _entered(control, formats[0].written(day), is_right)
    if not is_right(now) and now.text == before.text:  # it takes no typing, so it may have a calendar
        await control.glance()
        await control.click(control.target)
        picker = await list_opened(control, control.preview.scene)
        await control.look()
        if picker and calendars.month_in(control, picker.area):
            await calendars.click_day(control, picker.area, day)
            now = await control.comes_to_show(is_right)
    return _judged(control, now, is_right, formats[0].written(day))


async def set_as_written(control: Control, date: str) -> Done | None:
    """For a date that is given in the field's own format. None if it showed that already."""

    def is_right(seen: Shown) -> bool:
        return is_same_date(date, seen.text)

    if is_right(await control.shown(carefully=True)):
        return None
    return _judged(control, await _entered(control, date, is_right), is_right, date)


async def set_time(control: Control, time: datetime.time) -> Done | None:
    """None if it showed that time already."""

    def is_right(seen: Shown) -> bool:
        return time_in(seen.text) == time

    before = await control.shown(carefully=True)
    if is_right(before):
        return None
    segments = [each for each in control.nodes if each.role == "spin button"]
    has_seconds = time.second or shows_seconds(before.text)
    has_halves = re.search(r"(?i)[ap]\.?m", before.text) or len(segments) > 2 + bool(has_seconds)
    pattern = f"%{'I' if has_halves else 'H'}:%M{':%S' if has_seconds else ''}"
    half = ("AM", "PM")[time.hour >= 12]
    text = f"{time:{pattern}}{f' {half}' if has_halves else ''}"
    if len(segments) > 1 or not (before.is_exact or time_in(before.text)):
        # In a browser's segments a space opens the picker, and an empty one is all dashes, too thin to read.
        text = text.replace(" ", "")
    now = await _entered(control, text, is_right)
    if not (
        is_right(now) or now.is_exact or has_halves or time_in(before.text)
    ):  # those dashes hid a segment for AM or PM
        await control.glance()
        now = await _entered(control, f"{time:{pattern.replace('H', 'I')}}{half}", is_right)
    return _judged(control, now, is_right, text)


async def _entered(control: Control, text: str, is_right: Callable[[Shown], bool]) -> Shown:
    """Qt's editors take their sections one by one, without separators. From pixels only trying tells."""
    sections = [each for each in control.nodes if each.role == "spin button"]
    if len(sections) != 1:
        await control.overtype(text)
        now = await _left(control, is_right)
        if is_right(now) or control.nodes or not (formats_of(now.text) or time_in(now.text)):
            return now
    await control.overtype(re.sub(r"\W", "", text), selecting="double-click")
    return await _left(control, is_right)


async def _left(control: Control, is_right: Callable[[Shown], bool]) -> Shown:
    """A field takes or refuses a value when it is left. Enter would do too, but may send the form."""
    if picker := await list_opened(control, control.preview.scene, 0):
        inside = (
            each for each in (await control.look()).reading.elements if picker.area.contains(each.box.centre)
        )
        if button := next((each for each in inside if each.text.lower() in _ACCEPTING), None):
            await control.click(candidate_of(button))
            return await control.comes_to_show(is_right)
    await control.press("tab")
    if picker and await list_opened(control, control.preview.scene, 0):
        await control.press("esc")
    await control.glance()
    return await control.comes_to_show(is_right)


async def _taken_format(
    control: Control, formats: list[DateFormat], before: Shown, day: datetime.date
) -> DateFormat:
    """The one format in which the field takes a day that is valid in no other."""

    async def is_taken(one: DateFormat) -> bool:
        def is_right(seen: Shown) -> bool:
            return one.is_shown(_TELLING_DAY, seen.text)

        return is_right(await _entered(control, one.written(_TELLING_DAY), is_right))

    taken = [each for each in formats if await is_taken(each)]
    if len(taken) == 1:
        return taken[0]
    now = await _entered(control, before.text, lambda seen: seen.text == before.text)
    words = f"Nothing tells whether {control.name} has the day or the month first."
    if now.text != before.text:
        raise control.not_as_said(f'{words} It now shows "{shortened(now.text)}".', day.isoformat(), now.text)
    ways = " or ".join(f'"{each.written(day)}"' for each in formats)
    raise Halt(BadInput(f"{words} It is as it was. Write the day as it should show: {ways}."))


def _order_in_tree(control: Control) -> str:
    segments = sorted(
        (each for each in control.nodes if each.role == "spin button"), key=lambda each: each.box.left
    )
    names = (re.match(r"(?i)(day|month|year)\b", each.name) for each in segments)
    return "".join(name[0][0].lower() for name in names if name)


def _judged(control: Control, now: Shown, is_right: Callable[[Shown], bool], wanted: str) -> Done:
    if is_right(now):
        return Done(checked=True)
    there = f'shows "{shortened(now.text)}"' if now.text else "is empty"
    raise control.not_as_said(f'{control.subject} {there}, not "{wanted}".', wanted, now.text)
