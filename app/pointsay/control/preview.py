"""A step that has been looked for and not yet done: what is shown to the person, and later sent."""

import sys
from dataclasses import dataclass, replace
from typing import NamedTuple

from pointsay.actions import (
    CLA,
    Button,
    ClickAction,
    DragAction,
    MoveAction,
    Point,
    PressAction,
    ScrollAction,
    TypeAction,
    WaitAction,
)
from pointsay.actions.cla import PIXELS_PER_NOTCH, points_of
from pointsay.control.secrets import names_a_secret
from pointsay.grounding.result import Candidate, Result, Status
from pointsay.language.step import Step
from pointsay.perception.elements import Role
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Node, Scene, Window
from pointsay.tables.table import Table

PERSON = "you"
"""The source of a result that a person picked or pointed at."""
GIVEN = "given"
"""The source of a point that came as coordinates."""

_SELECT_ALL = ["command" if sys.platform == "darwin" else "ctrl", "a"]
_BUTTONS: dict[str, Button] = {"right-click": "right", "middle-click": "middle"}
_PATTERNS = {"double-click": [60], "triple-click": [60, 60]}
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_MARGIN = 24
_CLICKS = ("click", "double-click", "triple-click", "right-click", "middle-click")


class Landmark(NamedTuple):
    """Something near a target that helped to identify it, and so must be unchanged when input is sent."""

    box: Box
    is_named: bool  # by the description


@dataclass(frozen=True)
class Preview:
    """`step` is words, or a ready CLA in desktop coordinates. `results` has an entry for each end."""

    step: Step | CLA
    scene: Scene
    results: tuple[Result, ...] = ()
    window: Window | None = None  # the one that would get the keys
    ms: float = 0.0
    secret: bool = False  # known to be so from something other than the step and its target
    openers: tuple["Preview", ...] = ()  # clicks to repeat first, which open the menu that holds the target
    landmarks: tuple[Landmark, ...] | None = None  # None until they have been worked out
    replaces: bool = (
        False  # typing takes the place of what the target holds, even if that is no one-line field
    )
    carefully: bool = False  # typing is being tried again, slowly
    offers_scrolling: bool = False  # to approve it, though it is not found, is to have it looked for
    subject: str = ""  # the window or program that the step's words were taken to name
    table: Table | None = None  # the rows that show of a table that is to be saved

    @property
    def status(self) -> Status:
        return self.results[self.open_end].status if self.results else "found"

    @property
    def open_end(self) -> int:
        """The index of the first result that is not found, else of the last one."""
        doubtful = (index for index, result in enumerate(self.results) if not result.target)
        return next(doubtful, len(self.results) - 1)

    @property
    def descriptions(self) -> tuple[str, ...]:
        """The words for each result. Coordinates have none."""
        return self.step.descriptions if isinstance(self.step, Step) else ()

    @property
    def targets(self) -> list[Candidate]:
        return [result.target for result in self.results if result.target]

    @property
    def typed(self) -> str:
        is_text = (
            self.step.verb in ("type", "set") if isinstance(self.step, Step) else self.step.type == "type"
        )
        return getattr(self.step, "text", "") if is_text else ""

    @property
    def masks_text(self) -> bool:
        if self.secret or any(is_password(self.scene, target) for target in self.targets):
            return True
        return isinstance(self.step, Step) and (self.step.secret or names_a_secret(self.step.target))

    def corrections(self) -> list[tuple[str, Candidate]]:
        """Each description for which the person chose the target, with that target."""
        described = zip(self.descriptions, self.results, strict=False)
        return [
            (words, result.target) for words, result in described if result.source == PERSON and result.target
        ]

    def picked(self, end: int, candidate: Candidate) -> "Preview":
        """This preview with the person's choice in place of result `end`."""
        chosen = Result("found", (candidate,), PERSON, details=self.results[end].details)
        return replace(
            self, results=(*self.results[:end], chosen, *self.results[end + 1 :]), landmarks=None, table=None
        )

    def actions(self) -> list[CLA]:
        """What will be sent. Every target must have been found."""
        places = [self.scene.frame.to_desktop(target.point) for target in self.targets]
        points = [Point(x=x, y=y) for x, y in places]
        if isinstance(self.step, Step):
            return self._actions_for(self.step, points)
        if isinstance(self.step, DragAction) and points:
            return [self.step.model_copy(update={"path": [points[0], *self.step.path[1:-1], points[-1]]})]
        return [self.step.model_copy(update={"point": points[0]}) if points else self.step]

    def _actions_for(self, step: Step, points: list[Point]) -> list[CLA]:
        point, held = points[0] if points else None, list(step.keys) or None
        match step.verb:
            case "type" if point:
                clear: list[CLA] = []
                if self.replaces or is_one_line_field(self.scene, self.targets[0]):
                    clear = [
                        PressAction(keys=_SELECT_ALL),
                        *([] if step.text else [PressAction(keys=["delete"])]),
                    ]
                if clear and self.carefully and self.targets[0].role is not Role.TEXT_AREA:
                    # In Tk, Ctrl+A only moves the caret.
                    return [
                        ClickAction(point=point, pattern=_PATTERNS["triple-click"]),
                        *clear[1:],
                        TypeAction(text=step.text),
                    ]
                return [ClickAction(point=point), *clear, TypeAction(text=step.text)]
            case "type":
                return [TypeAction(text=step.text)]
            case "press":
                return [PressAction(keys=list(step.keys), repeat=step.count)]
            case "scroll":
                x, y = (way * step.count * PIXELS_PER_NOTCH for way in _WAYS[step.direction])
                return [ScrollAction(point=point, scroll=Point(x=x, y=y), hold_keys=held)]
            case "drag":
                return [DragAction(path=points, hold_keys=held)]
            case "hover":
                return [MoveAction(point=point, hold_keys=held)]
            case "menu":
                return [ClickAction(point=point, button="right" if step.target else "left")]
            case "wait":
                return [WaitAction(time=round(step.seconds * 1000))]
            case verb if verb in _CLICKS:
                button = _BUTTONS.get(verb, "left")
                return [ClickAction(point=point, button=button, pattern=_PATTERNS.get(verb), hold_keys=held)]
            case _:  # its procedure works out the input as it goes
                return []


def area_of(preview: Preview) -> Box:
    """The window in front, and whatever else is marked."""
    frame, window = preview.scene.frame, preview.window
    area = frame.box_to_image(window.box) if window and window.box.area else frame.box
    for result in preview.results:
        for candidate in [result.target] if result.target else result.choices:
            area = area.union(candidate.box)
    return area.grown(_MARGIN).intersection(frame.box) or frame.box


def spot(point: ImagePoint) -> Candidate:
    """A bare point as a candidate."""
    return Candidate(point, Box.around(point, 12), "", 1.0)


def given_points(action: CLA) -> list[Point]:
    """The ends of a ready action: its point, or the start and end of its path."""
    points = points_of(action)
    return [points[0], points[-1]] if len(points) > 1 else points


def is_password(scene: Scene, target: Candidate) -> bool:
    if target.role is Role.PASSWORD or names_a_secret(target.label):
        return True
    return any(node.role == "password text" for node in _nodes_at(scene, target.point))


def is_one_line_field(scene: Scene, target: Candidate) -> bool:
    if target.role in (Role.FIELD, Role.PASSWORD, Role.TEXT_AREA):
        return target.role is not Role.TEXT_AREA
    nodes = _nodes_at(scene, target.point)
    if target.role is Role.DROPDOWN and not any(node.role == "combo box" for node in nodes):
        return True  # pixels do not show whether it can be typed in, and if it can, that is on one line
    return any(
        "editable" in node.states and node.role in ("entry", "password text", "spin button", "combo box")
        for node in nodes
        if "multiline" not in node.states
    )


def _nodes_at(scene: Scene, point: ImagePoint) -> list[Node]:
    return [node for node in scene.nodes if node.box.contains(point)]
