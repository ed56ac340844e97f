"""The procedures themselves. Each has its control confirmed once, and then works it as its kind needs."""

from collections.abc import Sequence
from dataclasses import replace

from pointsay.control.preview import is_password
from pointsay.errors import BadInput
from pointsay.grounding.result import shortened
from pointsay.language.step import MASK, Step, quoted
from pointsay.perception.control_outlines import is_field_face
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Role
from pointsay.perception.list_rows import lines_in
from pointsay.runner.attempt import Attempt
from pointsay.runner.finder import Purpose
from pointsay.runner.procedures import typing
from pointsay.runner.procedures.controls import calendars, dates, dropdowns, lists, sliders, toggles
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.procedures.controls.date_formats import day_in, is_date, time_in
from pointsay.runner.procedures.controls.options import ITEM_ROLES, OptionList, is_named
from pointsay.runner.procedures.controls.sliders import number_in
from pointsay.runner.read_back import FieldReader
from pointsay.runner.restyling import Likeness, plain
from pointsay.runner.step_result import Done, Halt

_YES = ("yes", "y", "true", "on", "1", "x", "ticked", "checked", "enabled")
_LAYOUT = {"filler", "panel"}  # all that the tree has of a program's own kind of control
_NO = ("no", "n", "false", "off", "0", "", "unticked", "unchecked", "disabled")


async def tick(attempt: Attempt, step: Step) -> Done:
    return await _tick(await _confirmed(attempt, step, "tick"), is_on=step.verb == "tick")


async def select(attempt: Attempt, step: Step) -> Done:
    """And `choose`. With no control named, what the words find decides."""
    if step.target and step.values:
        control = await _confirmed(attempt, step, "set")
        names = " and ".join(f'"{shortened(each, 40)}"' for each in step.values)
        done = await _reach(control, step.values, may_type=False)
        return _summed_up(
            done, f"Chose {names} in {control.name}", f"{control.subject} already showed {names}"
        )
    dones = [await _pick(attempt, words) for words in map(quoted, step.values)] or [
        await _pick(attempt, step.target)
    ]
    notes = tuple(note for done in dones for note in done.notes)
    return Done(". ".join(done.summary for done in dones), all(done.checked for done in dones), notes=notes)


async def set_value(attempt: Attempt, step: Step) -> Done:
    control = await _confirmed(attempt, step, "set")
    if control.preview.masks_text or is_password(control.scene, control.target):
        return replace(await _fill(control, step.text), summary=f"Set {control.name} to {MASK}")
    value, done = f'"{shortened(step.text)}"', await _reach(control, (step.text,), may_type=True)
    return _summed_up(done, f"Set {control.name} to {value}", f"{control.subject} was already {value}")


async def _confirmed(attempt: Attempt, step: Step, purpose: Purpose) -> Control:
    preview = await attempt.target(step, purpose)
    return Control(attempt, preview, await attempt.read(preview.scene))


def _summed_up(done: Done | None, did: str, was: str) -> Done:
    return replace(done, summary=did) if done else Done(was, checked=True)


async def _tick(control: Control, *, is_on: bool) -> Done:
    done = await toggles.switch(control, control.target, "on" if is_on else "off", control.name)
    verb = "Chose" if control.target.role is Role.RADIO else "Ticked" if is_on else "Unticked"
    return replace(done, summary=done.summary or f"{verb} {control.name}")


async def _pick(attempt: Attempt, description: str) -> Done:
    control = await _confirmed(attempt, Step("select", description), "pick")
    target, element = control.target, control.element
    if toggles.is_toggle(target, control.view):
        return await _tick(control, is_on=True)
    if (
        element
        and target.role is Role.DROPDOWN
        and is_named(description.strip('"'), element.text, is_exact=False)
        and element.label
    ):
        return Done(f'"{shortened(element.label)}" already showed "{shortened(element.text)}"', checked=True)
    await attempt.send(replace(control.preview, step=Step("click", description)))
    return Done(f"Clicked {control.name}")


async def _reach(control: Control, values: Sequence[str], *, may_type: bool) -> Done | None:
    """None if nothing had to be sent."""
    role, box, text = control.target.role, control.target.box, values[0]
    node_roles = {each.role for each in control.nodes} - _LAYOUT
    if role in TOGGLES or toggles.node_of(control.target, control.scene):
        if len(values) > 1 or plain(text) not in (*_YES, *_NO):
            raise Halt(
                BadInput(
                    f'{control.subject} is on or off, so it cannot be "{shortened(text)}". Say yes or no.'
                )
            )
        done = await _tick(control, is_on=plain(text) in _YES)
        return done if control.attempt.record.sent else None
    is_heading = role is Role.TEXT or bool(role and role.is_container)
    if is_heading and (group := lists.group_at(control)):
        return await lists.choose_in_group(control, group, values)
    if role is Role.TEXT:
        problem = f"{control.subject} is only text, with no field or list beside it."
        raise Halt(control.refusal(problem, [control.target]).error, control.preview, can_point=True)
    day, time = (day_in(text), time_in(text)) if len(values) == 1 else (None, None)
    if day and (area := calendars.area_of(control)):
        return await calendars.choose_day(control, area, day)
    lines = lines_in(control.scene.frame.pixels, box.grown(-1), control.unit)
    is_bare_track = role is None and not node_roles and box.height < 2 * control.unit < box.width / 3
    is_bare_track = (
        is_bare_track and not is_field_face(control.scene.frame.pixels, box) and number_in(text) is not None
    )
    if role is Role.SLIDER or "slider" in node_roles or is_bare_track:
        return await sliders.slide(control, text)
    if role is not Role.DROPDOWN and len(lines) > 1 and await _is_list(control, text, may_type=may_type):
        return await lists.choose_in_list(control, values)
    is_editable = any("editable" in each.states for each in control.nodes)
    is_closed_list = role is Role.DROPDOWN or (role is Role.BUTTON and bool(node_roles))
    is_written = len(values) == 1 and is_date(text)
    if (day or is_written or time) and is_closed_list and not node_roles:
        await control.click(control.target)  # a date's steppers look like a dropdown's arrow
        opened = await dropdowns.list_opened(control, control.preview.scene)
        if opened and not await dropdowns.is_calendar(control, opened):
            return await dropdowns.choose(control, values, opened)
    takes_typing = is_editable or "date editor" in node_roles or not (is_closed_list and node_roles)
    takes_typing &= role in (*INPUTS, Role.BUTTON) if role else is_field_face(control.scene.frame.pixels, box)
    if day and takes_typing and len(lines) < 2:
        return await dates.set_day(control, day)
    if is_written and is_closed_list and takes_typing and len(lines) < 2:
        return await dates.set_as_written(control, text)
    if time and takes_typing and len(lines) < 2:
        return await dates.set_time(control, time)
    if is_closed_list or not (may_type or "spin button" in node_roles):
        return await dropdowns.choose(control, values)
    return await _set_text(control, text)


async def _is_list(control: Control, value: str, *, may_type: bool) -> bool:
    """From pixels, a list looks like a text area."""
    if roles := {each.role for each in control.nodes}:
        return not roles.isdisjoint(ITEM_ROLES)
    options = OptionList(control, control.target.box)
    is_lit = any(each.is_selected for each in await options.read(value))
    return not may_type or is_lit or options.named(value) is not None


async def _set_text(control: Control, text: str) -> Done | None:
    before, number = await control.shown(), number_in(text)
    is_hint = control.element and control.element.placeholder and not before.is_exact
    if before.text == text and not is_hint:
        return None
    if number is not None:
        sliders.check_range(control, number)
    if not control.nodes and number is None and (control.target.role is None or _has_button(control)):
        await control.click(control.target)  # it may be a dropdown
        opened = await dropdowns.list_opened(control, control.preview.scene, 0.2)
        if opened and (await opened.find(text) or (opened.is_popup and before.text in opened.seen)):
            return await dropdowns.choose(control, (text,), opened)
        control.preview = replace(control.preview, scene=control.scene, landmarks=())
    done = await _fill(control, text)
    if number is None or not done.checked:
        return done
    await control.press("tab")  # a spin box rounds or limits its number when it is left
    await control.glance()
    held = await FieldReader(control.attempt.services, control.preview, control.target).held(
        text, at_rest=True
    )
    if held.likeness is Likeness.DIFFERENT:
        raise control.not_as_said(
            f'{control.subject} holds "{shortened(held.text)}", not "{text}".', text, held.text
        )
    return done


def _has_button(control: Control) -> bool:
    """At its right end."""
    box, reach = control.target.box, round(2.5 * control.unit)
    end = box._replace(left=box.right - reach, right=box.right + reach)
    return any(
        e.role in (Role.ICON, Role.BUTTON) and end.contains(e.box.centre)
        for e in control.view.reading.elements
    )


async def _fill(control: Control, text: str) -> Done:
    step, attempt, role = control.preview.step, control.attempt, control.target.role
    assert isinstance(step, Step)
    if "\n" in text and role is not Role.TEXT_AREA:
        raise Halt(BadInput("The value has several lines, and Enter could send the form. Make it one."))
    looks_right = (
        role in TEXT_INPUTS if role else is_field_face(control.scene.frame.pixels, control.target.box)
    )
    if not (looks_right or any("editable" in each.states for each in control.nodes)):
        raise control.refusal(
            f"{control.subject} does not look like a field, a list or a slider.", [control.target]
        )
    typing_step = Step("type", step.target, text=text, secret=step.secret)
    return await typing.fill(attempt, replace(control.preview, step=typing_step, replaces=True), text)
