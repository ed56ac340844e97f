"""The `computer` tool: mouse, keyboard and screenshots by coordinates."""

from typing import Any

from pointsay.actions import CLA, CustomAction, parse_action
from pointsay.actions.cla import PIXELS_PER_NOTCH
from pointsay.adapters import ClaudeAdapter, OperatorAdapter
from pointsay.errors import BadInput
from pointsay.language.step import DEFAULT_NOTCHES
from pointsay.tools import described
from pointsay.tools.local import LocalComputer
from pointsay.tools.tool_results import Block, png_block, text_block

_FIELDS = {"x", "y", "button", "scroll_x", "scroll_y", "path", "text", "keys", "ms"}
_ANTHROPIC_FIELDS = {"coordinate", "scroll_direction", "scroll_amount", "duration"}


class ComputerTool:
    """Does each action of `GroundedComputerTool`, given in the pixels of its own screenshots."""

    def __init__(self, *, name: str = described.NAME) -> None:
        self.name = name
        self.computer = LocalComputer("library")  # an `Environment` puts its own here

    async def __call__(self, action: str, *, reason: str | None = None, **arguments: Any) -> list[Block]:
        """A screenshot or an answer. After input, a word and then a screenshot. `reason` goes in the log."""
        given = {name: value for name, value in arguments.items() if value is not None}
        outcome = await self.computer.perform(
            self._as_cla(action, given), {"reason": reason} if reason else None
        )
        if outcome.image:
            return [png_block(outcome.image)]
        if outcome.message:
            return [text_block(outcome.message)]
        after = await self.computer.observe(None)
        return [text_block("Done."), png_block(after.screenshot or "")]

    def _as_cla(self, action: str, arguments: dict[str, Any]) -> CLA:
        if action not in described.ACTIONS:
            raise BadInput(f"There is no action called {action!r:.40}. Use {', '.join(described.ACTIONS)}.")
        if unknown := sorted(arguments.keys() - _FIELDS):
            raise BadInput(
                f"{action} takes no {unknown[0][:40]}. The fields are {', '.join(sorted(_FIELDS))}."
            )
        if action in described.QUESTIONS:
            return CustomAction(action=described.NAME, args={"action": action})
        fields = arguments | {"type": action, "keys": described.keys_from(arguments.get("keys"))}
        if action == "scroll":
            return _scroll(fields)
        if action == "drag" and fields.get("button", "left") != "left":
            raise BadInput("A drag uses the left button. Leave button out.")
        return OperatorAdapter().convert(fields)


class AnthropicComputerTool(ComputerTool):
    """A `ComputerTool` that also takes Claude's actions, such as `left_click` with a `coordinate`."""

    def _as_cla(self, action: str, arguments: dict[str, Any]) -> CLA:
        if action in described.ACTIONS and not arguments.keys() & _ANTHROPIC_FIELDS:
            return super()._as_cla(action, arguments)
        return ClaudeAdapter().convert(arguments | {"action": action})


def _scroll(fields: dict[str, Any]) -> CLA:
    """With no point it happens at the pointer, and with no distance it goes a little way down."""
    distance = {"x": fields.get("scroll_x", 0), "y": fields.get("scroll_y", 0)}
    if not fields.keys() & {"scroll_x", "scroll_y"}:
        distance["y"] = DEFAULT_NOTCHES * PIXELS_PER_NOTCH
    point = {axis: fields[axis] for axis in "xy" if axis in fields} or None
    return parse_action(
        {"type": "scroll", "point": point, "scroll": distance, "hold_keys": fields["keys"] or None}
    )
