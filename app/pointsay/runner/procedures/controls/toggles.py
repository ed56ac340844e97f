"""Checkboxes, switches and radio buttons. One click at most is sent: a second would undo a slow first."""

from dataclasses import replace

from pointsay.control.recheck import target_is_unchanged
from pointsay.errors import BadInput, TargetNotFound
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import candidate_of, element_of
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role, Source, State
from pointsay.perception.toggle_marks import ToggleState, mark_of, state_of
from pointsay.runner.procedures.controls.control import Control, View
from pointsay.runner.step_result import UNCHECKED, Done, Halt
from pointsay.screen.comparing import has_same_shapes
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene
from pointsay.screen.stacking import window_of

_NODE_ROLES = ("check box", "radio button", "switch", "toggle button", "check menu item", "radio menu item")
_WORDS: dict[ToggleState, str] = {"on": "ticked", "off": "unticked", "mixed": "partly ticked"}


def node_of(target: Candidate, scene: Scene) -> Node | None:
    window = window_of(scene, target.point)
    under = (
        each
        for each in scene.nodes
        if each.role in _NODE_ROLES
        if each.box.contains(target.point)
        or (target.role in TOGGLES and target.box.contains(each.box.centre))
        if window is None or each.window in (None, window.id)
    )
    return min(under, key=lambda each: each.box.area, default=None)


def mark_for(target: Candidate, view: View) -> Box | None:
    element = element_of(target, view.reading)
    if target.role in TOGGLES and (element is None or element.role is not target.role):
        element = Element(target.box, target.role)  # it was found beside its caption
    # From pixels, the focus ring round a caption looks like a button.
    if (
        element is None
        or element.role in INPUTS
        or (element.role is Role.BUTTON and Source.TREE in element.sources)
    ):
        return None
    can_have_one = element.words or element.role in (*TOGGLES, Role.ICON)
    return mark_of(element, view.scene.frame.pixels, view.reading) if can_have_one else None


def state_in(view: View, target: Candidate) -> ToggleState | None:
    if node := node_of(target, view.scene):
        return _state_of_node(node)
    element = element_of(target, view.reading)
    if mark := mark_for(target, view):
        return state_of(view.scene.frame.pixels, mark)
    if element and element.role in TOGGLES and Source.TREE not in element.sources:
        return "on" if State.CHECKED in element.states else "off"
    return None


async def switch(control: Control, target: Candidate, wanted: ToggleState, name: str) -> Done:
    """Bring a toggle of the latest view into a state. The result has no summary if a click was needed."""
    view, subject = control.view, name[0].upper() + name[1:]
    if (state := state_in(view, target)) is None:
        problem = f"{subject} does not look like a checkbox or a switch. To click it, say: click {name}"
        raise Halt(TargetNotFound(problem, [target]), control.preview, can_point=True)
    if state == wanted:
        return Done(f"{subject} was already {_WORDS[wanted]}", checked=True)
    node, mark = node_of(target, view.scene), mark_for(target, view)
    if wanted == "off" and (node.role.startswith("radio") if node else target.role is Role.RADIO):
        raise Halt(
            BadInput(f"{subject} is one of several options, so it cannot be unticked. Choose another.")
        )
    await control.click(replace(target, point=mark.centre) if mark and not node else target)
    after = await _state_after(control, target, wanted, mark)
    if state == "mixed" and after not in (wanted, "mixed", None):  # from there a click may go either way
        await control.look()
        await control.click(target)
        after = await _state_after(control, target, wanted, mark)
    if after is None:
        return Done(notes=(f"{UNCHECKED} it no longer shows.",))
    if after != wanted:
        words = f"{subject} was clicked, and is {'still ' * (after == state)}{_WORDS[after]}."
        raise control.not_as_said(words, _WORDS[wanted], _WORDS[after])
    return Done(checked=True)


async def _state_after(
    control: Control, target: Candidate, wanted: ToggleState, mark: Box | None
) -> ToggleState | None:
    """None if the toggle has gone, as an item of a menu does, or a task that is done."""
    before = control.view
    node, element = node_of(target, before.scene), element_of(target, before.reading)
    caption = element and (element.caption or element)
    words = [word.box for word in caption.words] if caption else []

    async def in_place() -> ToggleState | None:
        if node:
            now = await control.node_at(node.box.centre)
            return _state_of_node(now) if now and (now.role, now.name) == (node.role, node.name) else None
        area = target.box.union(mark or target.box).union(caption.box if caption else target.box).grown(4)
        frame = await control.grab(area)
        if not (mark and all(has_same_shapes(before.scene.frame, frame, box) for box in words)):
            return None
        return state_of(frame.pixels, mark.moved(*frame.to_image(before.scene.frame.origin)))

    state = await control.comes_to(in_place, lambda seen: seen in (wanted, None))
    return state or await _found_again(control, target, before)


async def _found_again(control: Control, target: Candidate, before: View) -> ToggleState | None:
    """The form has moved, or something has opened over it."""
    view, was = await control.look(), element_of(target, before.reading)
    if target_is_unchanged(before.scene, view.scene.frame, target):
        return state_in(view, target)
    same = [
        replace(target, point=each.box.centre, box=each.box, role=each.role)
        for each in view.reading.elements
        if was and (was.label or was.text) and not each.role.is_container
        if (each.label or each.text) == (was.label or was.text)
    ]
    states = {state for each in same if (state := state_in(view, each))}
    now, earlier = (sum(e.role is Role.DIALOG for e in each.reading.elements) for each in (view, before))
    if not states and now > earlier:
        raise control.not_as_said(f"A dialog has opened over {control.name}, and may want an answer first.")
    return states.pop() if len(states) == 1 else None


def _state_of_node(node: Node) -> ToggleState:
    if "indeterminate" in node.states:
        return "mixed"
    is_pressed = node.role == "toggle button" and "pressed" in node.states
    return "on" if is_pressed or "checked" in node.states else "off"


def is_toggle(target: Candidate, view: View) -> bool:
    """When the step does not say so. Words after an icon are one only if that is just like a mark in line with it."""
    node = node_of(target, view.scene)
    if target.role in TOGGLES or node:
        return not (node and node.role == "toggle button" and node.name)  # that is a button, which is clicked
    if target.role is not Role.TEXT or (mark := mark_for(target, view)) is None:
        return False
    for each in view.reading.elements:
        other = mark_for(candidate_of(each), view) if each.role in (Role.TEXT, *TOGGLES) else None
        if other and other != mark and abs(other.width - mark.width) + abs(other.height - mark.height) <= 2:
            is_in_line = min(abs(other.left - mark.left), abs(other.top - mark.top)) <= 1
            if is_in_line and (each.role in TOGGLES or state_of(view.scene.frame.pixels, other) == "off"):
                return True
    return False
