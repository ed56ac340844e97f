"""Dropdowns, native or drawn by a page. An option is only ever clicked: keys would choose others on the way."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from pointsay.grounding.result import shortened
from pointsay.perception.elements import Role
from pointsay.perception.layout import likeness
from pointsay.perception.list_rows import opened_at
from pointsay.runner.attempt import Attempt
from pointsay.runner.procedures.controls import calendars
from pointsay.runner.procedures.controls.control import ANSWER_SECONDS, Control, Shown
from pointsay.runner.procedures.controls.date_formats import is_date
from pointsay.runner.procedures.controls.options import OptionList, is_named, spelling
from pointsay.runner.restyling import plain
from pointsay.runner.step_result import UNCHECKED, Done, Halt
from pointsay.screen.comparing import changed_content
from pointsay.screen.geometry import DesktopBox, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus

_BRIEF_SECONDS = 1.2  # for a list that may never come
_SUGGESTION_SECONDS = 0.6  # a browser ignores a click on its suggestions for half a second
_LETTER_WIDTH = 0.62  # of the height of a line
_LEAST_SHOWN = 5  # letters of a value that is cut short


@dataclass(frozen=True)
class Chosen:
    """A form may fill a dropdown afresh when another changes, as it does the regions for a country."""

    control: Control
    value: str
    shown: Shown

    @property
    def box(self) -> DesktopBox:
        return self.control.preview.scene.frame.box_to_desktop(self.control.target.box.grown(-2))

    async def check(self, attempt: Attempt) -> None:
        if self._is_kept(await self.control.shown()) or self.control.preview.corrections():
            return
        again = await attempt.look(self.control.preview.step, "set")  # the form may only have moved
        if again.status != "found" or again.targets[0].role is not self.control.target.role:
            return
        control = Control(attempt, again, await attempt.read(again.scene))
        if not self._is_kept(now := await control.comes_to_show(self._is_kept)):
            there = f'shows "{shortened(now.text)}"' if now.text else "shows nothing"
            words = (
                f'{control.subject} has changed since it was set, and {there}, not "{shortened(self.value)}".'
            )
            raise control.not_as_said(words, self.value, now.text)

    def _is_kept(self, seen: Shown) -> bool:
        is_misread = not seen.is_exact and _is_misread(seen.text, self.shown.text, [])
        return seen.text == self.shown.text or is_misread or _shows(seen, [self.value])


async def choose(control: Control, values: Sequence[str], opened: OptionList | None = None) -> Done | None:
    """None if it showed them already."""
    before = await control.shown()
    if _shows(before, values) and not opened:
        _note_chosen(control, values, before)
        return None
    options = opened or await _open(control)
    try:
        if options and is_date(before.text) and await is_calendar(control, options):
            raise control.refusal(f"{control.subject} opens a calendar. Give it a day, such as 2027-03-05.")
        options = await _with_all(control, options, values)
    except Halt:
        await _leave(control, before)
        raise
    held = [text for text in options.seen if _holds(before, text)]
    wanted = [each for each in values if (len(values) == 1 and len(held) < 2) or not _holds(before, each)]
    unwanted = [text for text in held if not any(is_named(each, text, is_exact=False) for each in values)]
    takes_several = False
    for value in [*wanted, *unwanted]:
        shown = await control.shown()
        if value in unwanted and wanted and not (shown != before and _holds(shown, value)):
            continue  # the new value has taken its place
        if control.target.role is Role.FIELD:
            await asyncio.sleep(_SUGGESTION_SECONDS)
        await options.click(value)
        if not (takes_several := not await _closes(control, options, unless_it_changes=shown)):
            break
    if takes_several:
        await control.press("esc")
        await _closes(control, options)
    return await _checked(control, values, before, list(options.seen), takes_several)


async def list_opened(control: Control, before: Scene, seconds: float = _BRIEF_SECONDS) -> OptionList | None:
    """What has come up at the control since `before`."""
    deadline, older = time.monotonic() + seconds, {each.box for each in open_menus(before.windows)}
    elements, earlier = (
        control.view.reading.elements if control.view.scene is control.preview.scene else (),
        None,
    )
    neighbours = [each for each in elements if not each.role.is_container]
    while True:
        is_late, scene = time.monotonic() > deadline, await control.glance()
        frame, box = scene.frame, control.target.box
        popups = (frame.box_to_image(each.box) for each in open_menus(scene.windows) if each.box not in older)
        near = [each.intersection(frame.box) for each in popups if each.intersection(box.grown(box.height))]
        area = (
            near[-1]
            if near
            else await asyncio.to_thread(
                opened_at, before.frame.pixels, frame.pixels, box, control.window_box, control.unit
            )
        )
        if area and not near and any(likeness(each.box, area) > 0.7 for each in neighbours):
            area = None  # it has only lost the focus
        options = area and OptionList(control, area, is_popup=bool(near))
        # A window shows before it is painted, and a page's panel may pause as it unfolds.
        if is_late or (options and (near or area == earlier) and await options.read()):
            return options
        earlier = area


async def is_calendar(control: Control, options: OptionList) -> bool:
    """The wheel would turn its months without end, and change the day."""
    await control.look()
    return calendars.month_in(control, options.area) is not None


async def _open(control: Control) -> OptionList | None:
    """By a click or else, where that only puts a caret in it, by the key that every toolkit has for this."""
    before, is_sure = control.scene, control.target.role is Role.DROPDOWN
    await control.click(control.target)
    is_editable = any("editable" in each.states for each in control.nodes)
    if options := await list_opened(
        control, before, ANSWER_SECONDS if is_sure and not is_editable else _BRIEF_SECONDS
    ):
        return options
    if not is_sure and any(each.role in ("spin button", "slider") for each in control.nodes):
        return None
    box = control.target.box
    arrow = next(
        (
            e
            for e in control.view.reading.elements
            if e.parent is control.element and e.box.left >= box.right - 2
        ),
        None,
    )
    if arrow and control.element:
        await control.click(replace(control.target, point=ImagePoint(arrow.box.centre.x, box.centre.y)))
    else:
        await control.press("alt", "down")
    return await list_opened(control, before, ANSWER_SECONDS if is_sure else _BRIEF_SECONDS)


async def _with_all(control: Control, options: OptionList | None, values: Sequence[str]) -> OptionList:
    """An open list that has every value, so that no choice is begun which cannot be finished."""
    for value in reversed(values):
        if options and await options.find(value):
            continue
        searched = await _search(control, options, value) if len(values) == 1 else None
        if searched:
            return searched
        if options and options.seen:
            raise options.missing(value)
        raise control.refusal(f'{control.subject} opens no list with "{shortened(value)}" in it.')
    assert options
    return options


async def _search(control: Control, options: OptionList | None, value: str) -> OptionList | None:
    """Some lists have nothing in them, or only a first few, until a part of the value is typed."""
    node = await control.node_at(control.target.point)
    takes_text = "editable" in node.states if node else control.target.role is not Role.DROPDOWN
    is_full = options is not None and len(options.seen) > 2
    if not takes_text or (is_full and not (node and options and options.may_scroll and not options.is_popup)):
        return None
    await control.overtype(value)
    deadline = time.monotonic() + ANSWER_SECONDS
    while time.monotonic() < deadline:
        found = await list_opened(control, control.preview.scene)
        if found and await found.read(value) and found.named(value):
            return found
    return None


async def _closes(control: Control, options: OptionList, *, unless_it_changes: Shown | None = None) -> bool:
    """A list that takes several values stays open after the control has begun to show the new one."""
    deadline, area, open_frame = time.monotonic() + ANSWER_SECONDS, options.area, control.scene.frame
    texts, first = {each.text for each in options.showing}, control.preview.scene.frame
    while True:
        is_late, scene = time.monotonic() > deadline, await control.glance()
        if options.is_popup and not open_menus(scene.windows):
            return True
        if changed_content(first, scene.frame, area, [control.target.box]) is None:
            return True
        has_changed = changed_content(open_frame, scene.frame, area) is not None
        if has_changed and 2 * len(texts & {each.text for each in await options.read()}) <= len(texts):
            return True
        if is_late:
            return False
        if unless_it_changes and await control.shown() != unless_it_changes:
            deadline = min(deadline, time.monotonic() + _BRIEF_SECONDS)


async def _leave(control: Control, before: Shown) -> None:
    """As it was. Esc goes only to a list that is open, since it would close a dialog."""
    if options := await list_opened(control, control.preview.scene, 0):
        await options.read()
        await control.press("esc")
        await _closes(control, options)
    has_typed = any(each["type"] == "type" for each in control.attempt.record.sent)
    if has_typed and plain((await control.shown()).text) != plain(before.text):
        await control.overtype(before.text)
        await control.press("tab")
    now = await control.comes_to_show(lambda seen: is_named(before.text, seen.text, is_exact=seen.is_exact))
    if (now.is_exact or has_typed) and not is_named(before.text, now.text, is_exact=now.is_exact):
        words = f'The option is not there, and {control.name} now shows "{shortened(now.text)}".'
        raise control.not_as_said(words, before.text, now.text)


async def _checked(
    control: Control, values: Sequence[str], before: Shown, others: list[str], has_tags: bool
) -> Done:
    def is_right(seen: Shown) -> bool:
        is_new = len(values) == 1 and not (has_tags or seen.is_exact) and seen.text != before.text
        is_alike = is_new and (
            _is_cut_short(control, seen.text, values[0]) or _is_misread(seen.text, values[0], others)
        )
        return is_alike or _shows(seen, values, has_tags=has_tags)

    now = await control.comes_to_show(is_right)
    if is_right(now):
        _note_chosen(control, values, now)
        return Done(checked=True)
    if (
        not now.is_exact and not control.preview.corrections()
    ):  # the choice may have moved the form, or the box
        again = await control.attempt.look(control.preview.step, "set")
        if again.status == "found" and again.targets[0].role is not Role.TEXT:
            now = await Control(control.attempt, again, await control.attempt.read(again.scene)).shown()
            if is_right(now):
                return Done(checked=True)
    if is_named(control.target.label, before.text, is_exact=False) and now.text == before.text:
        return Done(notes=(f"{UNCHECKED} it is a menu, which does not show what was chosen.",))
    wanted = ", ".join(values)
    there = f'shows "{shortened(now.text)}"' if now.text else "shows nothing"
    raise control.not_as_said(f'{control.subject} {there}, not "{shortened(wanted)}".', wanted, now.text)


def _note_chosen(control: Control, values: Sequence[str], shown: Shown) -> None:
    if len(values) == 1:
        control.attempt.state.note_filled(Chosen(control, values[0], shown))


def _shows(seen: Shown, values: Sequence[str], *, has_tags: bool = False) -> bool:
    if len(values) == 1 and is_named(values[0], seen.text, is_exact=seen.is_exact):
        return True
    if not (has_tags or len(values) > 1):
        return False
    rest = spelling(seen.text, is_exact=False)
    for value in sorted((spelling(each, is_exact=False) for each in values), key=len, reverse=True):
        if value not in rest:
            return False
        rest = rest.replace(value, " ", 1)
    return not re.search(r"[^\Wx]", rest)  # each tag has a cross


def _holds(seen: Shown, text: str) -> bool:
    parts = re.split(r"[,;×✕]|(?<=\w) ?[xX](?: |$)", seen.text)
    return any(is_named(text, part, is_exact=False) for part in [seen.text, *parts])


def _is_cut_short(control: Control, text: str, value: str) -> bool:
    room, start = control.target.box.width / control.unit - 3, spelling(text, is_exact=False)[:-1]
    fills_box = text.endswith(("…", "..")) or _LETTER_WIDTH * len(value) > room
    return fills_box and len(start) >= _LEAST_SHOWN and spelling(value, is_exact=False).startswith(start)


def _is_misread(text: str, value: str, options: list[str]) -> bool:
    """One letter is off, as at the edge of a highlight, and no other option comes as near."""
    seen, wanted = (spelling(each, is_exact=False) for each in (text, value))
    rivals = {spelling(each, is_exact=False) for each in options} - {wanted}
    is_near = len(wanted) >= _LEAST_SHOWN and Levenshtein.distance(seen, wanted) <= 1
    has_digits = any(map(str.isdigit, value))
    return is_near and not has_digits and all(Levenshtein.distance(seen, each) > 1 for each in rivals)
