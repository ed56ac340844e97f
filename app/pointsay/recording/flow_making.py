"""From a recording to a flow: its steps, its variables, and the message that ends a row."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from pointsay.errors import BadInput
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.sheets import Sheet
from pointsay.flows.variables import NAME, escaped
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.screen_text import is_typed
from pointsay.language.step import MASK, Step, quoted
from pointsay.perception.elements import Role
from pointsay.recording.gestures import Gesture, gestures_in
from pointsay.recording.recorder import Recorder
from pointsay.recording.wording import Worded, Wording

_OFFER = "This showed after the last step. Take it out if it does not show for every row."


def flow_from(
    recorder: Recorder,
    name: str,
    offline: OfflineLocator,
    ignored: Collection[frozenset[str]],
    sheet: Sheet | None,
) -> Flow:
    """A step's comment says what to check in it. This blocks."""
    gestures = gestures_in(recorder.moments, recorder.last, ignored)
    worded = Wording(gestures, offline).steps()
    if not worded:
        raise BadInput("Nothing was recorded. Start again, and do the job in its own program.")
    values = [value for each in worded for value in (each.step.text, *each.step.values) if value]
    if message := _message(gestures[-1], offline, values):
        worded.append(Worded(Step("wait for", quoted(message)), _OFFER))
    columns, secrets = _columns(values, sheet), list[str]()
    steps = [
        FlowStep(_sentence(each.step, columns, secrets), comments=(f"# {each.problem}",) * bool(each.problem))
        for each in worded
    ]
    return Flow(name).with_steps(steps)


def _columns(values: Sequence[str], sheet: Sheet | None) -> dict[str, str]:
    """For each value that is in the sheet's row most like the recording, its column."""
    if not (sheet and sheet.rows):
        return {}
    row = max(sheet.rows, key=lambda each: len(set(each.cells) & set(values)))
    named = [
        (cell, name) for name, cell in zip(sheet.columns, row.cells, strict=False) if re.fullmatch(NAME, name)
    ]
    return {cell: name for cell, name in reversed(named) if cell in values}


def _sentence(step: Step, columns: Mapping[str, str], secrets: list[str]) -> str:
    def bound(value: str) -> str:
        return f"{{{columns[value]}}}" if value in columns and step.verb != "menu" else escaped(value)

    step = replace(step, target=escaped(step.target), destination=escaped(step.destination))
    if not step.secret:
        return replace(step, text=bound(step.text), values=tuple(map(bound, step.values))).sentence()
    secrets += [step.text] * (step.text not in secrets)  # typed twice, it is asked for once
    number = secrets.index(step.text) + 1
    return step.sentence().replace(MASK, f"{{password{f' {number}' * (number > 1)}}}")


def _message(last: Gesture, offline: OfflineLocator, values: Sequence[str]) -> str:
    """Of the topmost text that the last gesture brought up, the longest part that is the same for every row."""
    if last.kind == "type":
        return ""
    old = {each.text for each in offline.read(last.before).elements}
    new = [
        e
        for e in offline.read(last.after).elements
        if e.role is Role.TEXT and e.text not in old and not is_typed(e)
    ]
    own = "|".join([*map(re.escape, sorted(values, key=len, reverse=True)), r"\S*\d\S*", r"[^\w\s']"])
    parts = [max((part.strip() for part in re.split(own, each.text)), key=len) for each in new]
    fresh = [
        part
        for part in parts
        if len(part) > 3 and not any(part.casefold() in text.casefold() for text in old)
    ]
    return next((part for part in fresh if " " in part), "".join(fresh[:1]))
