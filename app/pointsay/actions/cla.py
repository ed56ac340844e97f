"""Common Language Actions: one vocabulary for everything that can be done to a desktop."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from pointsay.actions.keys import Key
from pointsay.errors import BadInput

PIXELS_PER_NOTCH = 100
MAX_TEXT = 100_000
MAX_MILLISECONDS = 3_600_000

Button = Literal["left", "right", "middle", "back", "forward"]
_AnyButton = Annotated[Button, BeforeValidator(lambda name: "middle" if name == "wheel" else name)]
Milliseconds = Annotated[int, Field(ge=0, le=MAX_MILLISECONDS)]
Chord = Annotated[list[Key], Field(min_length=1, max_length=16)]


class Point(BaseModel):
    x: int
    y: int


class CLAAction(BaseModel):
    """What every action has. An action without a point happens where the pointer is."""

    model_config = ConfigDict(extra="forbid", defer_build=True)  # a command uses few of them

    reasoning: str | None = None
    logs: Any = None


class ClickAction(CLAAction):
    """Click. `pattern` holds the gaps in ms before further clicks: [100] is a double click."""

    type: Literal["click"] = "click"
    point: Point | None = None
    button: _AnyButton = "left"
    pattern: Annotated[list[Milliseconds], Field(max_length=100)] | None = None
    hold_keys: list[Key] | None = None


class MouseDownAction(CLAAction):
    """Press a mouse button and keep it down."""

    type: Literal["mouse_down"] = "mouse_down"
    button: _AnyButton = "left"


class MouseUpAction(CLAAction):
    """Let a mouse button go."""

    type: Literal["mouse_up"] = "mouse_up"
    button: _AnyButton = "left"


class PressAction(CLAAction):
    """Press one chord, `repeat` times."""

    type: Literal["press"] = "press"
    keys: Chord
    repeat: Annotated[int, Field(ge=1, le=100)] | None = None


class KeyDownAction(CLAAction):
    """Press keys and keep them down."""

    type: Literal["keydown"] = "keydown"
    keys: Chord


class KeyUpAction(CLAAction):
    """Let keys go."""

    type: Literal["keyup"] = "keyup"
    keys: Chord


class HoldKeyAction(CLAAction):
    """Hold keys for `time` ms."""

    type: Literal["hold_key"] = "hold_key"
    keys: Chord
    time: Milliseconds


class TypeAction(CLAAction):
    """Type text at the caret."""

    type: Literal["type"] = "type"
    text: Annotated[str, Field(max_length=MAX_TEXT)]
    enter_after: bool | None = False


class ScrollAction(CLAAction):
    """Scroll by `scroll` pixels, 100 to a notch; positive is right and down."""

    type: Literal["scroll"] = "scroll"
    point: Point | None = None
    scroll: Point | None = None
    hold_keys: list[Key] | None = None


class MoveAction(CLAAction):
    """Move the pointer to `point`, or by `offset`."""

    type: Literal["move"] = "move"
    point: Point | None = None
    offset: Point | None = None
    hold_keys: list[Key] | None = None


class DragAction(CLAAction):
    """Drag along `path`. `pattern` holds the ms that each leg takes."""

    type: Literal["drag"] = "drag"
    path: Annotated[list[Point], Field(min_length=2, max_length=1000)]
    pattern: list[Milliseconds] | None = None
    hold_keys: list[Key] | None = None


class WaitAction(CLAAction):
    """Wait for `time` ms."""

    type: Literal["wait"] = "wait"
    time: Milliseconds


class ResponseAction(CLAAction):
    """An agent's answer. It sends no input."""

    type: Literal["response"] = "response"
    text: str


class ScreenshotFetch(CLAAction):
    """Ask for a picture of the screen."""

    type: Literal["screenshot"] = "screenshot"


class ZoomAction(CLAAction):
    """Ask for a picture of `region`: x0, y0, x1, y1."""

    type: Literal["zoom"] = "zoom"
    region: Annotated[list[int], Field(min_length=4, max_length=4)]


class PositionFetch(CLAAction):
    """Ask where the pointer is."""

    type: Literal["position"] = "position"


class CustomAction(CLAAction):
    """An action that only its environment knows. The local desktop refuses it."""

    type: Literal["custom"] = "custom"
    action: str
    args: dict[str, Any] | None = None


CLA = Annotated[
    ClickAction
    | MouseDownAction
    | MouseUpAction
    | PressAction
    | KeyDownAction
    | KeyUpAction
    | HoldKeyAction
    | TypeAction
    | ScrollAction
    | MoveAction
    | DragAction
    | WaitAction
    | ResponseAction
    | ScreenshotFetch
    | ZoomAction
    | PositionFetch
    | CustomAction,
    Field(discriminator="type"),
]

_CLA: TypeAdapter[CLA] = TypeAdapter(CLA, config=ConfigDict(defer_build=True))


def parse_action(raw: object) -> CLA:
    """Validate a dict as a CLA. The error never quotes a value, which may be a password."""
    try:
        return _CLA.validate_python(raw)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "action"
        cause = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"Not a valid action ({place}): {cause}") from None


def points_of(action: CLA) -> list[Point]:
    """The places that an action names, in order."""
    if isinstance(action, DragAction):
        return action.path
    if isinstance(action, ClickAction | ScrollAction | MoveAction) and action.point:
        return [action.point]
    return []
