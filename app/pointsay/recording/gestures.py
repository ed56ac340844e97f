"""From single presses to clicks, drags, runs of typing and shortcuts."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pointsay.desktop.protocols import UserInput
from pointsay.recording.recorder import Moment
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_at

UNKNOWN = "\ufffd"  # in typed text, for keys that only the program could make out
_SAME_PLACE = 8  # pixels
_DOUBLE_CLICK_SECONDS = 0.45


@dataclass(frozen=True)
class Gesture:
    kind: Literal["click", "drag", "type", "press", "switch"]
    first: UserInput
    before: Scene
    after: Scene  # from just before the next, or before the wheel was turned
    count: int = 1  # of clicks, or of presses
    end: DesktopPoint | None = None  # of a drag
    text: str = ""  # what was typed, or the name of the program to switch to

    @property
    def is_in_popup(self) -> bool:
        under = window_at(self.before.windows, self.first.point)
        return self.first.kind != "key" and under is not None and under.popup


def gestures_in(moments: Sequence[Moment], last: Scene, ignored: Collection[frozenset[str]]) -> list[Gesture]:
    """`ignored` are Pointsay's own chords."""
    found: list[Gesture] = []
    is_open = False  # the last gesture may go on, and what it led to has yet to be seen
    for moment in moments:
        heard = moment.input
        if frozenset((*heard.held, heard.name)) in ignored:
            continue
        if is_open and (longer := _continued(found[-1], heard)):
            found[-1] = longer
        elif heard.kind != "up":
            if is_open:
                found[-1] = replace(found[-1], after=moment.before)
            if is_open := heard.kind != "wheel":  # steps scroll to their targets by themselves
                found.append(_begun(moment, last))
    return found


def _begun(moment: Moment, last: Scene) -> Gesture:
    heard = moment.input
    if heard.kind == "key" and len(heard.name) <= 1 and not heard.held:
        return Gesture("type", heard, moment.before, last, text=_text(heard))
    return Gesture("press" if heard.kind == "key" else "click", heard, moment.before, last)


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
