"""The `computer` function whose targets are descriptions: its schema, and a call to it as a `Step`."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError, field_validator

from pointsay.actions import Button
from pointsay.actions.cla import MAX_TEXT, PIXELS_PER_NOTCH
from pointsay.actions.keys import key_name, parse_chord
from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description
from pointsay.language.building import checked_step
from pointsay.language.parser import MAX_NOTCHES
from pointsay.language.step import DEFAULT_NOTCHES, Direction, Step, Verb
from pointsay.runner import StepResult

NAME = "computer"
Action = Literal[
    "click",
    "double_click",
    "move",
    "scroll",
    "drag",
    "type",
    "keypress",
    "wait",
    "screenshot",
    "get_current_url",
    "get_dimensions",
    "get_environment",
]
ACTIONS: tuple[str, ...] = get_args(Action)
PlannerAction = Literal[
    "choose",
    "tick",
    "untick",
    "set",
    "menu",
    "scroll_to",
    "switch_to",
    "launch",
    "go_to",
    "close_window",
    "wait_for",
    "wait_until_gone",
    "read",
    "read_table",
]
"""Steps that only the step runner can do. The grounded tool hands points to any computer, so it has none."""
PLANNER_ACTIONS: tuple[str, ...] = get_args(PlannerAction)
QUESTIONS = ("get_current_url", "get_dimensions", "get_environment")

_CLICKS: dict[tuple[str, str], Verb] = {
    ("click", "left"): "click",
    ("click", "right"): "right-click",
    ("click", "middle"): "middle-click",
    ("double_click", "left"): "double-click",
}
_ON_A_TARGET: dict[str, Verb] = {"tick": "tick", "untick": "untick", "scroll_to": "scroll to", "read": "read"}
_BY_NAME: dict[str, Verb] = {"switch_to": "switch to", "launch": "launch", "close_window": "close"}
_LONGEST_VALUE = 4000
_FARTHEST = MAX_NOTCHES * PIXELS_PER_NOTCH


def function_schema() -> dict[str, Any]:
    def field(kind: str, description: str, **more: Any) -> dict[str, Any]:
        return {"type": kind, "description": description, **more}

    properties = {
        "reason": field("string", "Why, in one short sentence for the person who is watching."),
        "action": field("string", "What to do.", enum=list(ACTIONS)),
        "element_description": field(
            "string",
            "For click, double_click, move and scroll: the element, by its visible text, its kind and, if "
            'several are alike, its place ("Delete button in the row of Anna"). For type: the field.',
        ),
        "start_element_description": field("string", "For drag: the element to pick up."),
        "end_element_description": field("string", "For drag: where to drop it."),
        "text": field("string", "For type: the text."),
        "keys": field(
            "array",
            'For keypress: one chord, such as ["ctrl", "s"]. With the mouse: keys to hold.',
            items={"type": "string"},
        ),
        "button": field("string", "For click. The default is left.", enum=["left", "right", "middle"]),
        "scroll_x": field("integer", "For scroll: pixels to the right, 100 to a notch; negative is left."),
        "scroll_y": field("integer", "For scroll: pixels down, 100 to a notch; negative is up."),
    }
    return {
        "type": "function",
        "function": {
            "name": NAME,
            "description": "Use the mouse and keyboard. Describe targets in words, never by coordinates.",
            "parameters": {"type": "object", "properties": properties, "required": ["action"]},
        },
    }


def planner_schema() -> dict[str, Any]:
    """The function itself, with the planner's further actions."""
    function: dict[str, Any] = function_schema()["function"]
    fields = function["parameters"]["properties"]
    fields["action"]["enum"] += PLANNER_ACTIONS
    fields["element_description"]["description"] += (
        " For choose, tick, untick, set, scroll_to, wait_for, wait_until_gone, read and read_table: the same."
    )
    fields["text"]["description"] += (
        ' For choose and set: the value (a date as 2027-03-05). For menu: the path, "File > Save As". For '
        "switch_to and close_window: the window. For launch: an installed program. For go_to: a web address."
    )
    return function


def said_of(result: StepResult) -> str:
    """For the model that asked: whether the screen showed the result. Nothing for a step that names none."""
    if result.value is not None:
        value = result.value if isinstance(result.value, str) else "\n".join(map(" | ".join, result.value))
        rest = f" ({len(value) - _LONGEST_VALUE:,} more characters are left out.)" * (
            len(value) > _LONGEST_VALUE
        )
        return " ".join(
            [f"It says: {value[:_LONGEST_VALUE]}{rest}" if value else "It is empty.", *result.notes]
        )
    if result.checked:
        return f"Done as said, and checked on the screen: {result.summary}."
    return " ".join(["Done.", *result.notes]) if result.notes else ""


def keys_from(keys: object) -> list[str]:
    """Models write a chord as ["ctrl", "s"], as "ctrl+s" and as ["ctrl+s"]."""
    names = [keys] if isinstance(keys, str) else keys or []
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise BadInput('keys must be a list of names, such as ["ctrl", "s"].')
    return [key for name in names if name for key in (parse_chord(name) if "+" in name else [key_name(name)])]


class Call(BaseModel):
    action: Literal[Action, PlannerAction]
    element_description: str = ""
    start_element_description: str = ""
    end_element_description: str = ""
    text: str | None = Field(default=None, max_length=MAX_TEXT, coerce_numbers_to_str=True)
    keys: tuple[str, ...] = ()
    button: Button = "left"
    scroll_x: int = Field(default=0, ge=-_FARTHEST, le=_FARTHEST)
    scroll_y: int = Field(default=0, ge=-_FARTHEST, le=_FARTHEST)

    @field_validator("keys", mode="before")
    @classmethod
    def _as_a_chord(cls, keys: object) -> list[str]:
        return keys_from(keys)

    @classmethod
    def read(cls, arguments: Mapping[str, Any]) -> "Call":
        try:
            return cls.model_validate({name: value for name, value in arguments.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise BadInput(f"Not a valid call ({first['loc'][0]}): {cause}") from None

    def step(self) -> Step:
        """For an action that sends input or waits."""
        if self.action in PLANNER_ACTIONS:
            return checked_step(self._planner_step())
        match self.action:
            case "move":
                return Step("hover", self._needed("element_description"), keys=self.keys)
            case "drag":
                ends = self._needed("start_element_description"), self._needed("end_element_description")
                return Step("drag", *ends, keys=self.keys)
            case "scroll":
                return self._scroll()
            case "type" if self.text is not None:
                return Step("type", self.element_description.strip(), text=self.text)
            case "keypress" if self.keys:
                return Step("press", keys=self.keys)
            case "type" | "keypress":
                raise BadInput(f"{self.action} needs {'text' if self.action == 'type' else 'keys'}.")
            case "wait":
                return Step("wait", seconds=1)
        if (self.action, self.button) not in _CLICKS:
            raise BadInput(f"{self.action} cannot use the {self.button} button here.")
        return Step(_CLICKS[self.action, self.button], self._needed("element_description"), keys=self.keys)

    def _planner_step(self) -> Step:
        target, text = self.element_description.strip(), (self.text or "").strip()
        if self.action in _ON_A_TARGET:
            return Step(_ON_A_TARGET[self.action], self._needed("element_description"))
        if self.action in ("wait_for", "wait_until_gone"):
            gone = self.action == "wait_until_gone"
            return Step(
                "wait for", text if text and not target else self._needed("element_description"), gone=gone
            )
        if self.action == "read_table":
            return Step("save table", target)
        if self.action == "set" and self.text is not None:
            return Step("set", self._needed("element_description"), text=self.text)
        if self.action == "choose" and text:
            return Step("choose", self._needed("element_description"), values=(text,))
        if self.action in ("set", "choose") or not (name := text or target):
            raise BadInput(f"{self.action} needs text.")
        if self.action == "menu":
            return Step("menu", values=tuple(item.strip() for item in name.split(">")))
        return Step("go to", text=name) if self.action == "go_to" else Step(_BY_NAME[self.action], name)

    def _needed(self, field: str) -> str:
        if not getattr(self, field).strip():
            raise BadInput(f'{self.action} needs {field}, such as "the Save button".')
        return checked_description(getattr(self, field))

    def _scroll(self) -> Step:
        x, y = self.scroll_x, self.scroll_y
        direction: Direction = (
            ("up" if y < 0 else "down") if abs(y) >= abs(x) else "left" if x < 0 else "right"
        )
        pixels = max(abs(x), abs(y))
        count = max(1, round(pixels / PIXELS_PER_NOTCH)) if pixels else DEFAULT_NOTCHES
        target = self.element_description.strip()
        return Step("scroll", target, keys=self.keys, direction=direction, count=count)
