"""The controls that the network marked, where neither the tree nor their shapes had shown them."""

import numpy as np

from pointsay.perception.boxes import crop, stack
from pointsay.perception.elements import INPUTS, Element, Role, State
from pointsay.perception.layout import Layout, around, is_guess, is_level, likeness, within
from pointsay.perception.pixels.control_model import Detection
from pointsay.perception.pixels.edges import FAINT
from pointsay.perception.shapes.controls import make_control
from pointsay.perception.toggle_marks import mark_in, state_of
from pointsay.screen.geometry import Box

_SURE = 0.6  # the least chance at which a control is added
_SURER = 0.7  # at which one is given another role
_SUREST = 0.9  # and at which a glyph becomes a checkbox or a radio button, since many icons are like them
_HOLDERS = (Role.CELL, Role.ITEM, Role.TEXT_AREA, Role.IMAGE)
_MISTAKEN = (*INPUTS, Role.BUTTON, Role.CELL, Role.HEADER, Role.ITEM)


def add_detected_controls(layout: Layout, detections: list[Detection]) -> None:
    """Switches are left to their shapes: the network has seen few, and does not tell their states."""
    for found in detections:
        if found.role in (Role.CHECKBOX, Role.RADIO) and found.chance >= _SUREST:
            _add_mark(layout, found)
        elif found.role in (*INPUTS, Role.BUTTON) and found.chance >= _SURE:
            _add_face(layout, found)


def _overlapping(layout: Layout, box: Box) -> list[Element]:
    """The controls that lie in `box` or that it lies in, but for those that only hold it."""
    return [
        each
        for each in within(layout.controls, box, 0.001)
        if max(each.box.share_inside(box), box.share_inside(each.box)) > 0.5
        if not (each.role in _HOLDERS and each.box.area > 3 * box.area and not each.words)
    ]


def _add_face(layout: Layout, found: Detection) -> None:
    box, known = found.box, _overlapping(layout, found.box)
    parts = [e for e in known if e.box.width < 0.4 * box.width and not e.words]
    if not (all(map(is_guess, known)) and _has_ends(layout, box)):
        return
    if others := [each for each in known if each not in parts]:
        is_same = len(others) == 1 and likeness(others[0].box, box) > 0.5 and others[0].role in _MISTAKEN
        is_same &= not (found.role is Role.FIELD and _is_filled_evenly(others[0], layout.unit))
        if is_same and found.chance * found.role_chance >= _SURER and found.role is not Role.TEXT_AREA:
            others[0].role, others[0].states = found.role, frozenset()
        return
    layout.split_texts(stack([box]))
    pieces = [each for each in within(layout.loose, box.grown(2), 0.6) if not each.parent]
    if found.role is Role.BUTTON and not any(each.words for each in pieces):
        return
    control = make_control(layout, found.role, box, pieces)
    for part in parts:
        part.parent = part.parent or control


def _is_filled_evenly(control: Element, unit: int) -> bool:
    """As a button is by its caption. The network takes a small, pale one for a field."""
    if not control.words:
        return False
    before, after = (
        control.words[0].box.left - control.box.left,
        control.box.right - control.words[-1].box.right,
    )
    return abs(before - after) <= 0.3 * unit and before <= 2 * unit


def _has_ends(layout: Layout, box: Box) -> bool:
    """Between two rules, far from their ends, the network cannot tell a field from a bar or a table's row."""
    reach, quarter = layout.unit // 2, box.height // 4
    for x in (box.left, box.right):
        end = crop(layout.pixels, Box(x - reach, box.top + quarter, x + reach, box.bottom - quarter))
        steps = np.abs(np.diff(end.astype(int), axis=1)).max(axis=2)
        if not steps.size or (steps.max(axis=1) < FAINT).any():
            return False
    return True


def _add_mark(layout: Layout, found: Detection) -> None:
    """Only where its outline can be made out, since its state is told from that."""
    if any(e.role not in (Role.CELL, Role.ITEM) or not is_guess(e) for e in _overlapping(layout, found.box)):
        return
    box = mark_in(layout.pixels, found.box.grown(layout.unit // 3), layout.box, layout.unit, rightmost=False)
    if box is None or likeness(box, found.box) < 0.4 or box.width > 1.3 * box.height:
        return
    layout.split_texts(stack([box]))
    marks = within(layout.loose, box.grown(2), 0.6)
    after = [
        e
        for e in layout.loose
        if e.role is Role.TEXT and e not in marks and is_level(e.box, box)
        if -box.width <= e.box.left - box.right <= 1.6 * layout.unit
    ]
    label = sorted(after, key=lambda each: each.box.left)[:1]
    layout.remove(marks)
    control = layout.add(found.role, box.union(around(label)) if label else box, label)
    if state_of(layout.pixels, box) == "on":
        control.states = frozenset({State.CHECKED})
