"""Options that are always there: list boxes, and groups of radio buttons or checkboxes."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from pointsay.errors import BadInput
from pointsay.grounding.result import shortened
from pointsay.grounding.screen_text import candidate_of
from pointsay.perception.elements import TOGGLES, Element, Role, Source
from pointsay.runner.procedures.controls import toggles
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.procedures.controls.options import Option, OptionList, is_named, not_among
from pointsay.runner.step_result import Done, Halt

_ADDING = ("command",) if sys.platform == "darwin" else ("ctrl",)
_LIST_ROLES = ("list", "list box", "table", "tree", "tree table")
_APART = 16  # lines of text, between neighbours in a row of options


async def choose_in_list(control: Control, values: Sequence[str]) -> Done | None:
    """None if just these were selected already."""
    options = OptionList(control, control.target.box)
    for value in reversed(values):
        if not await options.find(value):
            await options.scroll_back()
            raise options.missing(value)
    holders = [each for each in control.nodes if each.role in _LIST_ROLES]
    takes_one = any(each.role == "list box" and "multiselectable" not in each.states for each in holders)
    if takes_one and len(values) > 1:
        raise Halt(BadInput(f"{control.subject} takes only one value."))

    clicked: list[Option] = []
    known = {each.text for each in options.seen.values()}

    def is_wanted(option: Option) -> bool:
        # A highlight's frame may touch the letters, and change how the option that was clicked is read.
        is_misread = option.text not in known and any(_is_reread(option, each) for each in clicked)
        return is_misread or any(is_named(each, option.text, is_exact=option.is_exact) for each in values)

    def is_right(seen: Sequence[Option]) -> bool:
        return all(each.is_selected == is_wanted(each) for each in seen)

    async def showing() -> list[Option]:
        await control.glance()
        return await options.read()

    if is_right(list(options.seen.values())):
        if not takes_one:
            await options.find("")  # something may be selected out of view
        if is_right(list(options.seen.values())):
            return None
    for at, value in enumerate(values):
        option = await options.find(value)
        clicked += filter(None, [option])
        if not (at and option and option.is_selected):
            await options.click(value, held=_ADDING if at else ())
            await control.glance()
    for option in await options.read():  # in some lists each click turns one option on or off
        if (
            option.is_selected != is_wanted(option)
            and len(values) + sum(e.is_selected for e in options.showing) > 2
        ):
            await options.click(option.text, held=_ADDING)
            await control.glance()
    seen = await control.comes_to(showing, is_right)
    if len(values) > sum(map(is_wanted, seen)):
        await options.find("")
        seen = list(options.seen.values())
    if is_right(seen) and sum(map(is_wanted, seen)) >= len(values):
        return Done(checked=True)
    wanted, found = ", ".join(values), ", ".join(each.text for each in seen if each.is_selected)
    there = f'"{shortened(found)}"' if found else "nothing"
    raise control.not_as_said(
        f'{control.subject} has {there} selected, not "{shortened(wanted)}".', wanted, found
    )


def _is_reread(option: Option, was: Option) -> bool:
    """The same place, the same digits, and one letter of difference."""
    is_in_place = not option.is_exact and was.box.top <= option.box.centre.y < was.box.bottom
    has_digits = [*filter(str.isdigit, option.text)] == [*filter(str.isdigit, was.text)]
    return is_in_place and has_digits and Levenshtein.distance(option.text, was.text) <= 1


def group_at(control: Control) -> list[Element]:
    """The radio buttons or checkboxes that the target holds or heads."""
    view, head, unit = control.view, control.target.box, control.unit
    window = control.element and control.element.window
    things = [e for e in view.reading.elements if not e.role.is_container and e.window is window and e.words]
    marked = [
        e for e in things
        if e.box != head and (e.role in TOGGLES or (e.role is Role.TEXT and toggles.mark_for(candidate_of(e), view)))
    ]  # fmt: skip
    if control.target.role and control.target.role.is_container:
        return [each for each in marked if head.contains(each.box.centre)]

    def row_from(left: int, y: int) -> list[Element]:
        row: list[Element] = []
        for each in sorted(
            (e for e in things if abs(e.box.centre.y - y) < 0.7 * unit), key=lambda e: e.box.left
        ):
            if each.box.right > left and each.box != head:
                if each not in marked or each.box.left - (row[-1].box.right if row else left) > _APART * unit:
                    break
                row.append(each)
        return row

    group = row_from(head.right, head.centre.y)
    start, bottom = (
        group[0].box.left if group else head.left,
        max([head.bottom, *(e.box.bottom for e in group)]),
    )
    for each in sorted(things, key=lambda e: e.box[1::-1]):
        box = each.box
        if box.centre.y < bottom or box.right < head.left - 2 * unit or box.left > start + 4 * unit:
            continue
        beside = (e for e in things if abs(e.box.centre.y - box.centre.y) < 0.7 * unit and e not in marked)
        has_own_head = any(head.left - 8 * unit < e.box.right <= box.left for e in beside)
        if each not in marked or has_own_head or box.top - bottom > 2.6 * unit:
            break
        group += row_from(box.left, box.centre.y)
        bottom = box.bottom
    kinds = [each.role for each in group if each.role in TOGGLES]
    return [each for each in group if each.role not in TOGGLES or each.role is kinds[0]]


async def choose_in_group(control: Control, group: Sequence[Element], values: Sequence[str]) -> Done | None:
    """None if it was so already."""
    options = {each: Option(each.text or each.name, each.box, Source.TREE in each.sources) for each in group}
    chosen = []
    for value in values:
        named = [
            each for each, option in options.items() if is_named(value, option.text, is_exact=option.is_exact)
        ]
        if not named:
            raise not_among(control, value, list(options.values()))
        chosen.append(named[0])
    are_boxes = all(each.role is not Role.RADIO for each in group) and any(e.role in TOGGLES for e in group)
    if len(values) > 1 and any(each.role is Role.RADIO for each in group):
        raise Halt(BadInput(f"{control.subject} takes only one value."))
    outcome = None
    for each in group if are_boxes else chosen:
        target, wanted = candidate_of(each), each in chosen
        if toggles.state_in(control.view, target) != ("on" if wanted else "off"):
            if outcome:
                await control.look()
            done = await toggles.switch(
                control, target, "on" if wanted else "off", f'"{shortened(target.label)}"'
            )
            outcome = replace(done, summary="") if outcome is None or outcome.checked else outcome
    return outcome
