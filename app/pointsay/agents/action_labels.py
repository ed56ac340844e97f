"""Words for an action that came as coordinates, so that a person can judge it and the log can repeat it."""

from dataclasses import replace

from pointsay.actions import ClickAction, PressAction, TypeAction
from pointsay.control.preview import Preview
from pointsay.grounding.result import MAX_DESCRIPTION, Candidate
from pointsay.language.step import Step, Verb
from pointsay.perception.elements import Reading, Role
from pointsay.tools.listing import called

_VERBS: dict[tuple[str, int], Verb] = {
    ("left", 0): "click",
    ("left", 1): "double-click",
    ("left", 2): "triple-click",
    ("right", 0): "right-click",
    ("middle", 0): "middle-click",
}


def in_words(preview: Preview, reading: Reading) -> Preview:
    """A preview that sends the same input, as a `Step` wherever one says exactly that."""
    action = preview.step
    if isinstance(action, Step):
        return preview
    results = [replace(each, candidates=(_named(each.candidates[0], reading),)) for each in preview.results]
    preview = replace(preview, results=tuple(results))
    match action:
        case TypeAction(enter_after=False):
            return replace(preview, step=Step("type", text=action.text))
        case PressAction():
            return replace(preview, step=Step("press", keys=tuple(action.keys), count=action.repeat or 1))
        case ClickAction() if preview.targets and preview.targets[0].label:
            if verb := _VERBS.get((action.button, len(action.pattern or []))):
                target = _description(preview.targets[0])
                return replace(preview, step=Step(verb, target, keys=tuple(action.hold_keys or ())))
    return preview


def _named(given: Candidate, reading: Reading) -> Candidate:
    element = reading.at(given.point)
    if element is None:
        return given
    return replace(given, box=element.box, label=called(element), role=element.role)


def _description(target: Candidate) -> str:
    label = " ".join(target.label.split())[: MAX_DESCRIPTION // 10]
    return label if target.role in (Role.TEXT, None) else f"the {label} {target.role}"
