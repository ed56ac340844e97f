"""The `computer` tool by description: a grounder finds the points, and an environment's tool acts."""

import asyncio
from dataclasses import replace
from typing import Any, Protocol

from mcp import MCPError
from mcp_types import INVALID_PARAMS, ErrorData

from pointsay.control import summaries
from pointsay.errors import (
    BadInput,
    PointsayError,
    ScreenChanged,
    TargetAmbiguous,
    TargetError,
    TargetNotFound,
)
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Result
from pointsay.language.step import Step
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.images import decode_image
from pointsay.screen.scene import Scene
from pointsay.tools import described
from pointsay.tools.computer import ComputerTool
from pointsay.tools.environment import Environment
from pointsay.tools.tool_results import text_of

_AT_ONE_POINT = ("click", "double_click", "move", "scroll")
_NOTHING = Result("not_found")


class McpError(MCPError, PointsayError):
    """A call was refused. It is the MCP SDK's own error, with the code for invalid parameters."""


class _NoTarget(McpError):
    """`candidates` are in the screenshot's pixels, and `data` holds them as JSON for a model or a client."""

    def __init__(self, message: str, result: Result = _NOTHING) -> None:
        # The SDK's __init__ hands three arguments to the next base, which takes other ones.
        Exception.__init__(self, message)
        data = replace(result, candidates=result.choices).to_json()
        self.error = ErrorData(code=INVALID_PARAMS, message=message, data=data)
        self.candidates = result.choices


class McpTargetNotFound(_NoTarget, TargetNotFound):
    """The described target is not in the screenshot."""


class McpTargetAmbiguous(_NoTarget, TargetAmbiguous):
    """Several things in the screenshot fit the description."""


class ClickPredictor(Protocol):
    async def predict_click(self, *, image_b64: str, instruction: str) -> tuple[int, int] | None: ...


class ToolCaller(Protocol):
    async def call_tool(self, call: tuple[str, dict[str, Any]], /) -> Any: ...


class GroundedComputerTool:
    """`grounder` is a `Grounder` or an `OfflineLocator`. `ctx` is an `Environment` with a computer tool."""

    def __init__(
        self, *, grounder: ClickPredictor, ctx: ToolCaller, computer_tool_name: str = described.NAME
    ) -> None:
        self._grounder = grounder
        self._ctx = ctx
        self._tool_name = computer_tool_name

    def get_openai_tool_schema(self) -> dict[str, Any]:
        return described.function_schema()

    async def __call__(
        self,
        action: str,
        screenshot_b64: str | None = None,
        element_description: str | None = None,
        start_element_description: str | None = None,
        end_element_description: str | None = None,
        text: str | None = None,
        keys: list[str] | None = None,
        button: str | None = None,
        scroll_x: int | None = None,
        scroll_y: int | None = None,
        **kwargs: Any,
    ) -> list[Any]:
        """Find the targets in `screenshot_b64`, act, and return the tool's content."""

        async def find(field: str, description: str | None) -> tuple[int, int]:
            if not description or not description.strip():
                raise _invalid(f'{action} needs {field}, such as "the Save button".')
            if not screenshot_b64:
                raise _invalid(f"{action} needs screenshot_b64: the picture to find its target in.")
            point = await self._point(description, screenshot_b64)
            step = Step("hover" if action in ("move", "scroll") else "click", description)
            return await self._on_screen(step, point, screenshot_b64)

        fields: dict[str, Any] = {"keys": keys}
        if action in _AT_ONE_POINT:
            x, y = await find("element_description", element_description)
            fields |= {"x": x, "y": y, "button": button, "scroll_x": scroll_x, "scroll_y": scroll_y}
        elif action == "drag":
            start = await find("start_element_description", start_element_description)
            end = await find("end_element_description", end_element_description)
            fields |= {"path": [start, end], "button": button}
        elif action not in described.ACTIONS:
            raise _invalid(f"There is no action called {action!r:.40}. Use {', '.join(described.ACTIONS)}.")
        else:
            fields["text"] = text
        if action == "type" and element_description:
            if not isinstance(text, str):
                raise _invalid("type needs text.")
            x, y = await find("element_description", element_description)
            await self._send({"action": "click", "x": x, "y": y})
        given = {name: value for name, value in fields.items() if value is not None}
        return await self._send({"action": action, **kwargs, **given})

    async def _point(self, description: str, screenshot: str) -> tuple[int, int]:
        try:
            point = await self._grounder.predict_click(image_b64=screenshot, instruction=description)
        except BadInput as error:
            raise _invalid(str(error)) from error
        if point is None:
            raise await self._why_no_point(description, screenshot)
        return point[0], point[1]

    async def _on_screen(self, step: Step, point: tuple[int, int], screenshot: str) -> tuple[int, int]:
        """On this machine's desktop, the point is scaled and checked. Another computer's tool gets it as it is."""
        tool = self._ctx.toolbox.tools.get(self._tool_name) if isinstance(self._ctx, Environment) else None
        if not isinstance(tool, ComputerTool):
            return point
        try:
            return await tool.computer.aim(
                step, await asyncio.to_thread(decode_image, screenshot), ImagePoint(*point)
            )
        except TargetError as error:
            raise McpTargetNotFound(str(error), Result("not_found", error.candidates)) from None
        except (BadInput, ScreenChanged) as error:
            raise _invalid(str(error)) from None

    async def _why_no_point(self, description: str, screenshot: str) -> McpError:
        """A model gives no point only for what it does not see. The offline locator can say more."""
        result = _NOTHING
        if isinstance(self._grounder, OfflineLocator):
            scene = Scene(Frame(await asyncio.to_thread(decode_image, screenshot)))
            result = await self._grounder.locate_unwatched(description, scene)
        seen = "; ".join(f"{summaries.about(each)} at {tuple(each.point)}" for each in result.choices)
        failed = f'Could not locate "{description[:80]}"'
        if result.status == "ambiguous":
            cause = "several things fit" if len(result.choices) > 1 else "what fits best is doubtful"
            return McpTargetAmbiguous(
                f"{failed}: {cause}: {seen}. Add its place or what is beside it.", result
            )
        return McpTargetNotFound(
            f"{failed}: it was not found.{f' Closest: {seen}.' if seen else ''} "
            "Take a new screenshot, or describe it by its text and place.",
            replace(result, status="not_found"),
        )

    async def _send(self, arguments: dict[str, Any]) -> list[Any]:
        result = await self._ctx.call_tool((self._tool_name, arguments))
        if any(getattr(result, flag, False) is True for flag in ("isError", "is_error")):
            raise _invalid(text_of(result.content) or f"The {self._tool_name} tool reported an error.")
        content: list[Any] = result.content
        return content


def _invalid(message: str) -> McpError:
    return McpError(INVALID_PARAMS, message)
