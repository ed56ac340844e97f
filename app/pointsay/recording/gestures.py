"""From single presses to clicks, drags, runs of typing and shortcuts."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from pointsay.desktop.protocols import UserInput
from pointsay.recording.recorder import Moment
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene

UNKNOWN = "\ufffd"  # in typed text, for keys that only the program could make out
_SAME_PLACE = 8  # pixels
_DOUBLE_CLICK_SECONDS = 0.45


@dataclass(frozen=True)
class Gesture:
    kind: Literal["click", "drag", "type", "press"]
    first: UserInput
    before: Scene
    after: Scene  # from just before the next
    count: int = 1  # of clicks, or of presses
    end: DesktopPoint | None = None  # of a drag
    text: str = ""


def gestures_in(moments: Sequence[Moment], last: Scene, ignored: Collection[frozenset[str]]) -> list[Gesture]:
    """`ignored` are Pointsay's own chords."""
    found: list[Gesture] = []
    for moment in moments:
        heard, previous = moment.input, found[-1] if found else None
        if frozenset((*heard.held, heard.name)) in ignored:
            continue
        if previous and (longer := _continued(previous, heard)):
            found[-1] = longer
        elif heard.kind != "up":
            is_text = heard.kind == "key" and len(heard.name) <= 1 and not heard.held
            kind: Literal["click", "type", "press"] = (
                "type" if is_text else "press" if heard.kind == "key" else "click"
            )
            found.append(Gesture(kind, heard, moment.before, last, text=_text(heard) * is_text))
    return [replace(each, after=after.before) for each, after in pairwise(found)] + found[-1:]


def _text(heard: UserInput) -> str:
    return heard.name or UNKNOWN


def _continued(gesture: Gesture, heard: UserInput) -> Gesture | None:
    first = gesture.first
    is_there = math.dist(first.point, heard.point) <= _SAME_PLACE
    if gesture.kind == "click" and heard.kind == "up":
        return gesture if is_there or heard.name != "left" else replace(gesture, kind="drag", end=heard.point)
    if gesture.kind == "click" and heard.kind == "down" and heard.name == first.name == "left" and is_there:
        is_soon = heard.time - first.time < _DOUBLE_CLICK_SECONDS * gesture.count
        return replace(gesture, count=gesture.count + 1) if is_soon and gesture.count < 3 else None
    if gesture.kind == "type" and heard.kind == "key" and not heard.held:
        if heard.name == "backspace" and gesture.text:
            return replace(gesture, text=gesture.text[:-1])
        return replace(gesture, text=gesture.text + _text(heard)) if len(heard.name) <= 1 else None
    if gesture.kind == "press" and (heard.kind, heard.name, heard.held) == ("key", first.name, first.held):
        return replace(gesture, count=gesture.count + 1)
    return None
