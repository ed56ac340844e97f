"""Previews in plain words, the same for every front end."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pointsay.actions import (
    CLA,
    ClickAction,
    CustomAction,
    DragAction,
    HoldKeyAction,
    KeyDownAction,
    KeyUpAction,
    MouseDownAction,
    MouseUpAction,
    MoveAction,
    PressAction,
    ScrollAction,
    TypeAction,
    WaitAction,
)
from pointsay.actions.cla import PIXELS_PER_NOTCH, points_of
from pointsay.control.preview import Preview
from pointsay.grounding.result import DOUBT, OBSTACLE, Candidate, Result
from pointsay.grounding.result import name_of as name_of
from pointsay.grounding.result import shortened as shortened
from pointsay.language.kinds import understood
from pointsay.language.step import MASK, Step
from pointsay.perception.elements import TOGGLES, Role
from pointsay.screen.frame import Frame

_PAST = {
    "choose": "chose",
    "click": "clicked",
    "drag": "dragged",
    "hold": "held",
    "hover": "hovered",
    "let": "let",
    "look": "looked",
    "move": "moved",
    "press": "pressed",
    "run": "ran",
    "scroll": "scrolled",
    "type": "typed",
    "wait": "waited",
}


def chord_words(keys: Sequence[str]) -> str:
    return "+".join(shortened(key).capitalize() for key in keys)


def about(candidate: Candidate) -> str:
    """`"Delete" (button, in the row of 1043)`"""
    facts = [str(fact) for fact in (candidate.label and candidate.role, candidate.reason) if fact]
    return f"{name_of(candidate)} ({shortened(', '.join(facts), 90)})" if facts else name_of(candidate)


def told_apart(rivals: Sequence[Candidate]) -> list[str]:
    """Words for each of several choices, without what all of them share."""
    if len({each.role for each in rivals}) > 1 or len(rivals) < 2:
        return [about(each) for each in rivals]
    if len({each.label for each in rivals if each.label}) == len(rivals):
        return [name_of(each) for each in rivals]
    if len({each.label for each in rivals}) == 1 and all(each.reason for each in rivals):
        return [shortened(each.reason[0].upper() + each.reason[1:], 90) for each in rivals]
    return [about(replace(each, role=None) if each.label else each) for each in rivals]


def placed(candidate: Candidate, frame: Frame) -> str:
    x, y = frame.to_desktop(candidate.point)
    return f"{about(candidate)} at {x}, {y}"


def numbered(candidates: Sequence[Candidate], frame: Frame) -> list[str]:
    return [f"  {number}. {placed(each, frame)}" for number, each in enumerate(candidates, 1)]


def in_quotes(description: str) -> str:
    """In one pair of quotes, also if it came with its own."""
    bare = re.sub(r'\A"([^"]+)"\Z', r"\1", description)
    return f'"{shortened(bare)}"'


def doubt(description: str, result: Result) -> str:
    """Why a look has no single answer."""
    wanted = shortened(re.sub(r'\A"([^"]+)"\Z', r"\1", description), 80)
    if result.status == "ambiguous" and len(result.choices) == 1:
        return f'Is this "{wanted}"?'
    if result.status == "ambiguous":
        return f'{len(result.choices)} things fit "{wanted}". Which one?'
    if result.details.get(OBSTACLE):
        return result.note
    if result.details.get(DOUBT):  # its note names the closest
        return f'"{wanted}" is not on the screen.'
    if script := result.details.get("unread_script"):
        return f'"{wanted}" could not be looked for: {script} text cannot be read on this screen.'
    closest = [name_of(each) for each in result.candidates[:3] if each.label]
    return f'"{wanted}" is not on the screen.' + (f" Closest: {', '.join(closest)}." if closest else "")


def explained(preview: Preview) -> str:
    """`proposal`, with the note of the look that it ends on."""
    words, note = proposal(preview), preview.results[preview.open_end].note if preview.results else ""
    return words if note in words else f"{words} {note}"


def proposal(preview: Preview) -> str:
    """What would be done, or why nothing can be: `Click "Save" (button, toolbar)`."""
    if preview.status != "found":
        return doubt(preview.descriptions[preview.open_end], preview.results[preview.open_end])
    words = _command(preview, [about(target) for target in preview.targets])
    if preview.openers:
        path = " > ".join(name_of(opener.targets[0]) for opener in preview.openers)
        words = f"open {path} again, then {words}"
    return words[0].upper() + words[1:]


def report(preview: Preview, *, done: bool) -> str:
    """A line for the log: `Clicked "Save"` when done, else `Click "Save"`."""
    names = [name_of(target) for target in preview.targets]
    if isinstance(preview.step, Step) and preview.status != "found":
        names = [shortened(words) for words in preview.step.descriptions]
    first, _, rest = _command(preview, names).partition(" ")
    if done:
        kind, dash, verb = first.rpartition("-")
        first = kind + dash + _PAST.get(verb.lower(), verb)
    return f"{first.capitalize()} {rest}"


def _command(preview: Preview, names: list[str]) -> str:
    step = preview.step
    window = f" in {shortened(preview.window.title, 40)}" if preview.window and preview.window.title else ""
    text = MASK if preview.masks_text else f'"{shortened(preview.typed)}"'
    if not isinstance(step, Step):
        return _ready_command(preview.actions()[0], text, window)
    holding = f" with {chord_words(step.keys)} held" if step.keys else ""
    match step.verb:
        case "type":
            return f"type {text} into {names[0]}" if names else f"type {text}{window}"
        case "press":
            return f"press {chord_words(step.keys)}{_times(step.count)}{window}"
        case "scroll":
            return f"scroll {step.direction} {step.count}" + (f" in {names[0]}" if step.target else window)
        case "drag":
            return f"drag {names[0]} to {names[1]}{holding}"
        case "hover":
            return f"hover over {names[0]}"
        case "wait":
            return f"wait {step.seconds:g} s"
        case "select" if not step.values:
            role = preview.targets[0].role if preview.targets else None
            return f"{'choose' if role is Role.RADIO else 'tick' if role in TOGGLES else 'click'} {names[0]}"
        case verb if verb.endswith("click"):
            return f"{verb} {names[0] if names else 'at the pointer'}{holding}"
        case _:
            named = dict(zip(("target", "destination"), names, strict=False)) if step.descriptions else {}
            named = {"target": preview.subject} if preview.subject else named if step.target else {}
            words = understood(replace(step, secret=preview.masks_text, **named))  # type: ignore[arg-type]
            return words[0].lower() + words[1:]


def _ready_command(action: CLA, text: str, window: str) -> str:
    places = [f"({point.x}, {point.y})" for point in points_of(action)] or ["the pointer"]
    held = getattr(action, "hold_keys", None)
    holding = f" with {chord_words(held)} held" if held else ""
    match action:
        case ClickAction():
            kind = {1: "double-", 2: "triple-"}.get(len(action.pattern or []), "")
            return (
                f"{kind}{'' if action.button == 'left' else f'{action.button}-'}click at {places[0]}{holding}"
            )
        case TypeAction():
            return f"type {text}{' and Enter' if action.enter_after else ''}{window}"
        case PressAction():
            return f"press {chord_words(action.keys)}{_times(action.repeat or 1)}{window}"
        case KeyDownAction() | HoldKeyAction():
            return f"hold {chord_words(action.keys)}{window}"
        case KeyUpAction():
            return f"let go of {chord_words(action.keys)}"
        case MouseDownAction():
            return f"hold the {action.button} button"
        case MouseUpAction():
            return f"let go of the {action.button} button"
        case ScrollAction(scroll=amount):
            x, y = (amount.x, amount.y) if amount else (0, 0)
            way = ("down" if y > 0 else "up") if abs(y) >= abs(x) else ("right" if x > 0 else "left")
            return f"scroll {way} {max(abs(x), abs(y)) / PIXELS_PER_NOTCH:g} at {places[0]}{holding}"
        case MoveAction(offset=offset, point=None) if offset:
            return f"move the pointer by ({offset.x}, {offset.y}){holding}"
        case MoveAction():
            return f"move the pointer to {places[0]}{holding}"
        case DragAction():
            return f"drag from {places[0]} to {places[-1]}{holding}"
        case WaitAction():
            return f"wait {action.time / 1000:g} s"
        case CustomAction():
            return f'run "{shortened(action.action)}"'
        case _:
            return "look at the screen"


def _times(count: int) -> str:
    return f" {count} times" if count > 1 else ""
