"""The control that a step such as `tick` or `set` means, where a heading or a caption has the same words."""

from collections.abc import Collection
from dataclasses import replace

from pointsay.grounding.offline import words_of
from pointsay.grounding.result import OBSTACLE, Candidate, Result
from pointsay.grounding.screen_text import candidate_of, element_of
from pointsay.grounding.strictness import Wanted
from pointsay.grounding.strictness.obstacles import obstacle
from pointsay.perception.control_outlines import outline_around, outline_beside
from pointsay.perception.elements import TOGGLES, Element, Reading, Role, Source, State
from pointsay.perception.layout import likeness
from pointsay.perception.toggle_marks import mark_of
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene


def among_controls(
    wanted: Wanted, guess: Result, scene: Scene, reading: Reading, roles: Collection[Role]
) -> Result:
    """`guess`, with controls of these `roles` in place of their captions and before anything else."""
    if guess.source != "offline":
        return guess
    controls = [each for each in reading.elements if each.role in roles and not _is_part(each, roles)]
    choices = [guess.target] if guess.target else guess.choices if guess.status == "ambiguous" else ()
    found: dict[Element, float] = {}
    for choice in choices:
        element = element_of(choice, reading)
        if element and element.role is Role.RADIO and Role.RADIO not in roles and element.caption:
            found.setdefault(element.caption, choice.confidence)  # the heading of its group
        if element and element.role not in (*roles, *TOGGLES) and Source.TREE not in element.sources:
            caption = element.caption  # the highlight of the next option in a row looks like its field
            if caption and caption.words and mark_of(caption, scene.frame.pixels, reading):
                found.setdefault(caption, choice.confidence)
        for control in controls:
            if element and (element is control or element is control.caption or element.parent is control):
                found.setdefault(control, choice.confidence)
    if not found and not (wanted.parsed.links or wanted.parsed.target.ordinal):
        names = (tuple(wanted.names), words_of(wanted.description))
        found = {
            each: 1.0
            for each in controls
            if State.BEHIND not in each.states
            if any(label and words_of(label) in names for label in (each.label, each.name))
        }
        if not found and guess.status == "not_found" and wanted.parsed.target.noun:
            # In "the Volume slider", the reading may have the caption and not know the slider for one.
            captions = (e for e in reading.elements if e.role is Role.TEXT and words_of(e.text) in names)
            found = {each: 1.0 for each in captions if State.BEHIND not in each.states}
    if not found:
        return guess
    found = {_heading_of_group(each, reading) or each: share for each, share in found.items()}
    # A web kit's input may be a speck inside the control that is drawn.
    found = {
        each: share for each, share in found.items() if not any(_is_speck(each, other) for other in found)
    }
    reasons = {choice.box: choice.reason for choice in choices}
    total = sum(found.values()) / max(sum(choice.confidence for choice in choices), *found.values())
    candidates = tuple(
        replace(_named(each), confidence=min(share / total, 1.0), reason=reasons.get(each.box, ""))
        for each, share in found.items()
    )
    is_sole = len(candidates) == 1 and (guess.status != "ambiguous" or len(choices) != 1)
    return replace(guess, status="found" if is_sole else "ambiguous", candidates=candidates)


def past_caption(result: Result, scene: Scene, reading: Reading, roles: Collection[Role]) -> Result:
    """`result`, with the control that is drawn beside its target if that is a mere caption."""
    target, pixels, unit = result.target, scene.frame.pixels, reading.text_height
    caption = element_of(target, reading) if target and result.source == "offline" else None
    if not (target and caption):
        return result
    within = (caption.window.box.grown(-2) if caption.window else reading.box).intersection(reading.box)
    if editor := next(
        (n for n in scene.nodes if n.role == "date editor" and n.box.contains(target.point)), None
    ):
        label = editor.name or target.label  # of the whole, and not of its month or its hours
        return replace(
            result, candidates=(replace(target, box=editor.box, point=editor.box.centre, label=label),)
        )
    if caption.role is Role.DROPDOWN and target.box.width < 2 * unit:
        whole = outline_around(pixels, target.box, within or reading.box, unit)
        return replace(result, candidates=(replace(target, box=whole or target.box),))
    is_guessed = Source.TREE not in caption.sources and caption.role in (Role.CELL, Role.HEADER, Role.ITEM)
    if not (
        caption.role is Role.TEXT or is_guessed or (caption.role not in roles and caption.text.endswith(":"))
    ):
        return result
    is_for_toggle = set(roles) <= set(TOGGLES)
    if is_for_toggle and mark_of(caption, pixels, reading):
        return result
    texts = [word.box for each in reading.elements for word in each.words]
    box = outline_beside(pixels, caption.box, within or reading.box, texts, unit)
    is_toggle = (
        box
        and box.width < 5 * unit
        and box.height < 2.6 * unit
        and not any(t.share_inside(box) > 0.5 for t in texts)
    )
    if box is None or (is_for_toggle and not is_toggle) or (box.width < 2.2 * unit and not is_for_toggle):
        return result  # it may head a group of radio buttons
    if not is_for_toggle and any(
        e.role in TOGGLES and e.words and e.box.intersection(box) for e in reading.elements
    ):
        return result
    control = next((e for e in reading.elements if e.role in roles and likeness(e.box, box) > 0.5), None)
    if control and control.caption not in (None, caption) and likeness(control.box, box) < 0.8:
        control = None  # it was given other words, so the reading has mistaken it
    box, role = (control.box, control.role) if control else (box, Role.SWITCH if is_for_toggle else None)
    found = replace(target, point=box.centre, box=box, role=role, label=target.label.rstrip(":* "))
    if why := obstacle(found, scene, reading):
        return replace(result, status="not_found", note=why, details={**result.details, OBSTACLE: True})
    return replace(result, candidates=(found,))


def _named(control: Element) -> Candidate:
    """By what it is for, and not by the value that it is about to lose."""
    own = control.text if control.role in TOGGLES else ""
    return replace(candidate_of(control), label=own or control.label or control.name or control.text)


def _is_part(element: Element, roles: Collection[Role]) -> bool:
    return element.parent is not None and element.parent.role in roles


def _is_speck(one: Element, other: Element) -> bool:
    return one.role is other.role and one.box.area < other.box.area and one.box.share_inside(other.box) > 0.9


def _heading_of_group(control: Element, reading: Reading) -> Element | None:
    """The caption that a control in another column was given, if options begin right under that."""
    caption, unit = control.caption, reading.text_height
    if caption is None or control.role in TOGGLES or control.box.left - caption.box.right < 12 * unit:
        return None
    box = caption.box
    beneath = Box(box.left, box.bottom, box.left + round(unit), box.bottom + round(2.2 * unit))
    return (
        caption if any(e.role in TOGGLES and e.box.intersection(beneath) for e in reading.elements) else None
    )
