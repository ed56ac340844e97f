"""Which text says what a control is for."""

import re
from itertools import pairwise, permutations

from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role
from pointsay.perception.layout import Layout, is_guess, is_level, rows_of, within
from pointsay.perception.pixels.glyphs import chance

_LABELLED = (*INPUTS, *TOGGLES, Role.SLIDER)
_DOTS = frozenset("•●·*∙ ")
_SECRET = re.compile(r"(?i)\b(pass(word|phrase|code|wort)|PIN)$|密码")
_SENTENCE = re.compile(r".{15,}[^.][.。]")
_ARROWS = ("chevron down", "chevron right", "triangle down")
_COLONS = (":", "：")
_MISTAKEN = (Role.BUTTON, Role.CELL, Role.HEADER, Role.TAB, Role.LINK)  # what a label in a frame is taken for
_STATES = ("on", "off")  # what a switch says of itself


def attach_labels(layout: Layout) -> None:
    """Give each input and toggle the nearest fitting text. No text labels two controls."""
    texts = [e for e in layout.loose if e.role in (Role.TEXT, Role.ITEM) and any(map(str.isalpha, e.text))]
    texts += [e for e in layout.leaves if e.role in _MISTAKEN and is_guess(e) and e.text.endswith(_COLONS)]
    texts = [t for t in texts if t.text.lower() not in _STATES and not (t.parent and t.parent.role in INPUTS)]
    texts = [t for t in texts if not (t.parent and t.parent.role is Role.TITLE_BAR)]
    controls = [control for control in layout.controls if control.role in _LABELLED]
    obstacles = texts + controls
    offers, paired = [], _in_two_columns(controls, texts, layout.unit)
    for control in controls:
        if control.role in TOGGLES and control.text:
            control.label = control.text
            continue
        if control.caption:
            continue
        in_form = _is_in_form(control, controls)
        costs = [
            (cost, text)
            for text in texts
            if (cost := _cost(control, text, in_form, (control, text) in paired, layout.unit)) is not None
        ]
        for cost, text in sorted(costs, key=lambda pair: pair[0])[:3]:
            if text.window is control.window and not _is_screened(control, text, obstacles):
                if text.box.bottom <= control.box.top and _SENTENCE.fullmatch(text.text):
                    offers.append((cost, control, _title_over_hint(text, obstacles, layout.unit)))
                else:
                    offers.append((cost, control, _title_over(text, control, texts, layout.unit)))
    used: set[Element] = set()
    for _, control, text in sorted(offers, key=lambda offer: offer[0]):
        if control not in used and text not in used:
            used |= {control, text}
            control.label, control.caption = _bare(text), text
    _label_by_controls(layout)
    for control in controls:
        hidden = len(control.text) > 3 and _DOTS.issuperset(control.text)
        if control.role is Role.FIELD and is_guess(control) and (hidden or _SECRET.search(control.label)):
            control.role = Role.PASSWORD
    _caption_icons(layout)
    _mark_searches(layout)


def _bare(label: Element) -> str:
    return label.text.rstrip(":：* ").lstrip("* ")


def _in_two_columns(controls: list[Element], texts: list[Element], unit: int) -> set[tuple[Element, Element]]:
    """Each input with the text before it, where another pair lies just as they do: the rows of a form."""
    pairs = []
    for control in (each for each in controls if each.role in INPUTS):
        before = [t for t in texts if t.box.right <= control.box.left and is_level(t.box, control.box)]
        if text := max(before, key=lambda each: each.box.right, default=None):
            pairs.append((control, text))
    return {
        (control, text)
        for (control, text), (other, its) in permutations(pairs, 2)
        if abs(control.box.left - other.box.left) <= 2 and its is not text
        if min(abs(text.box.left - its.box.left), abs(text.box.right - its.box.right)) <= 2
        if abs(text.box.top - control.box.top - its.box.top + other.box.top) <= 0.25 * unit
    }


def _label_by_controls(layout: Layout) -> None:
    """An input may go on from an option that ends in a colon, or from a plate that is built onto its start."""
    worded = [each for each in layout.controls if each.words and each.role in (*TOGGLES, Role.BUTTON)]
    for control in (each for each in layout.controls if each.role in INPUTS and not each.label):
        for other in (each for each in worded if is_level(each.box, control.box)):
            gap = (control.box.left - other.box.right) / layout.unit
            is_plate = is_guess(other) and gap <= 0.25 and control.role is Role.FIELD
            if gap >= -0.3 and (
                is_plate if other.role is Role.BUTTON else gap < 7 and other.text.endswith(_COLONS)
            ):
                control.label = _bare(other)


def _caption_icons(layout: Layout) -> None:
    """An icon just before some words stands for the same thing as they do."""
    for row in rows_of(leaf for leaf in layout.loose if not leaf.parent or leaf.parent.role.is_container):
        for icon, text in pairwise(row):
            close = text.box.left - icon.box.right <= 1.4 * layout.unit and icon.parent is text.parent
            if icon.role is Role.ICON and text.words and close and chance(icon, *_ARROWS, "cross") < 0.4:
                icon.caption = icon.parent = text


def _mark_searches(layout: Layout) -> None:
    """A magnifying glass just before a field is its label."""
    for field in (c for c in layout.controls if c.role is Role.FIELD and not c.label):
        before = field.box._replace(left=field.box.left - 3 * layout.unit, right=field.box.left)
        for icon in within(layout.loose, before):
            if icon.role is Role.ICON and chance(icon, "magnifying glass") > 0.5:
                icon.parent = field


def _is_in_form(control: Element, controls: list[Element]) -> bool:
    """Whether it lines up with other controls, so that its label may be in a column of labels far away."""
    box = control.box
    others = (other.box for other in controls if other is not control and other.parent is not control)
    return bool(control.row) or any(
        min(abs(o.left - box.left), abs(o.right - box.right)) <= 2 for o in others
    )


def _cost(control: Element, text: Element, in_form: bool, is_paired: bool, unit: int) -> float | None:
    """How unlikely the text is as the label, in about lines of distance. None rules it out."""
    box, words = control.box, text.box
    bonus = 0.7 * text.text.endswith(_COLONS) + 2 * (text.text.rstrip(":") == control.name)
    if control.words and control.words[0].box.left == box.left and box.height < 1.6 * unit and bonus <= 0:
        return None  # it has no frame, so the words before it are just the next tool
    line = box._replace(bottom=min(box.bottom, box.top + 3 * unit))
    if control.role is Role.TEXT_AREA and abs(words.centre.y - box.centre.y) <= unit:
        line = box
    ruled_together = (
        control.parent is text.parent and control.parent is not None and control.parent.role is Role.ROW
    )
    if is_level(line.grown(unit // 3), words) or ruled_together:
        before, after = (box.left - words.right) / unit, (words.left - box.right) / unit
        if before >= (-1 if bonus else -0.3):
            near = before <= 2.5 and words.height <= 1.5 * unit
            # A switch sits at the far end of its row, but a checkbox has its text after it.
            far = before < (15 if control.role is Role.TEXT_AREA else 70) and bool(
                bonus
                or is_paired
                or control.role is Role.SWITCH
                or (in_form and text.parent is control.parent)
            )
            far |= (
                before <= 9
                and control.role in INPUTS
                and text.parent is control.parent
                and len(text.words) <= 4
            )
            return 1 + min(before, 3) * 0.3 + before * 0.04 - bonus if near or far else None
        if -0.3 <= after <= 2.5 and control.role in TOGGLES:
            return 0.3 * after - bonus
    above, offset = (box.top - words.bottom) / unit, abs(words.left - box.left) / unit
    if words.top < box.top < words.bottom - 2 and offset <= 4 and control.role not in TOGGLES:
        return 0.0  # it is set into the border
    if -0.6 <= above <= 2.2 and offset <= 1.5 and control.role not in TOGGLES:
        return 0.9 + max(above, 0) * 0.7 + offset * 0.4 - bonus * 0.7
    if 0 <= above <= 1.7 and abs(words.centre.x - box.centre.x) <= 0.5 * unit and control.role in INPUTS:
        return 2 + above * 0.7 - bonus * 0.7
    return None


def _is_screened(control: Element, text: Element, obstacles: list[Element]) -> bool:
    """Whether other writing or another control stands between a control and a text to its left."""
    return any(
        text.box.right <= e.box.left and e.box.right <= control.box.left and is_level(e.box, text.box)
        for e in obstacles
    )


def _title_over(text: Element, control: Element, texts: list[Element], unit: int) -> Element:
    """A setting often has a title over an explanation, with its control halfway between them."""
    if text.box.centre.y - control.box.centre.y < 0.3 * unit:
        return text
    flush = (t for t in texts if abs(t.box.left - text.box.left) <= 3 and t is not text)
    return next((t for t in flush if 0 <= text.box.top - t.box.bottom <= unit), text)


def _title_over_hint(hint: Element, others: list[Element], unit: int) -> Element:
    """A sentence or two of help may come between a label and its field."""
    flush = [e for e in others if abs(e.box.left - hint.box.left) <= unit and e.box.bottom <= hint.box.top]
    top = hint.box.top
    for line in sorted(flush, key=lambda e: -e.box.top)[:3]:
        if line.role in _LABELLED or top - line.box.bottom > 2 * unit:
            break
        if len(line.words) <= 6 and line.box.width < 25 * unit and not _SENTENCE.fullmatch(line.text):
            return line
        top = line.box.top
    return hint
