"""The tools of an environment, by name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, TypeAdapter, validate_call

from pointsay.actions import CLA, CustomAction
from pointsay.errors import BadInput, Stopped
from pointsay.tools import described
from pointsay.tools.computer import ComputerTool
from pointsay.tools.observation import ActionOutcome
from pointsay.tools.tool_results import ToolResult, blocks_from, text_block, text_of

Tool = Callable[..., Any]
_ANY_TYPES = ConfigDict(arbitrary_types_allowed=True)


@dataclass(frozen=True)
class ToolSpec:
    """A tool as a model is told of it."""

    name: str
    description: str
    parameters: dict[str, Any]


class Toolbox:
    def __init__(self) -> None:
        self.tools: dict[str, Tool] = {}
        self.hidden: set[str] = set()  # they set a task up or score it, so the model must not call them

    def add(self, tool: Tool, name: str | None = None) -> None:
        name = name or getattr(tool, "name", None) or getattr(tool, "__name__", None)
        if inspect.isclass(tool) or not callable(tool) or not isinstance(name, str):
            raise BadInput("A tool is a function, or a callable object with a name, such as ComputerTool().")
        self.tools[name] = tool

    def specs(self) -> list[ToolSpec]:
        """The tools to offer a model beside the computer."""
        return [
            ToolSpec(name, _described(tool), TypeAdapter(_function(tool), config=_ANY_TYPES).json_schema())
            for name, tool in self.tools.items()
            if self._is_offered(name)
        ]

    async def call(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """A fault in the tool comes back as `isError`. Only Stop, and an unknown name, raise."""
        if name not in self.tools:
            known = ", ".join(self.tools) or "none; add one with add_tool"
            raise BadInput(f"There is no tool called {name!r:.60}. This environment has: {known}.")
        tool = self.tools[name]
        try:
            # The computer checks its own input, with errors that never quote what is typed.
            checked = (
                tool if isinstance(tool, ComputerTool) else validate_call(config=_ANY_TYPES)(_function(tool))
            )
            value = checked(**arguments)
            value = await value if inspect.isawaitable(value) else value
            return value if isinstance(value, ToolResult) else ToolResult(blocks_from(value))
        except Stopped:
            raise
        except Exception as error:
            return ToolResult([text_block(str(error) or type(error).__name__)], isError=True)

    def takes(self, action: CLA) -> bool:
        return isinstance(action, CustomAction) and self._is_offered(action.action)

    async def perform(self, action: CLA) -> ActionOutcome:
        assert isinstance(action, CustomAction)
        result = await self.call(action.action, action.args or {})
        image = next((block.data for block in result.content if block.type == "image"), None)
        return ActionOutcome("failed" if result.isError else "done", text_of(result.content), image)

    def check_local(self) -> None:
        """Agents use this machine's desktop, which must not stand in unnoticed for another computer."""
        if not isinstance(self.tools.get(described.NAME, ComputerTool()), ComputerTool):
            raise BadInput(
                "Agents act on this machine's desktop, not through a computer tool of your own. "
                "Add ComputerTool() instead, or call agent.predict and carry out its actions yourself."
            )

    def _is_offered(self, name: str) -> bool:
        return name in self.tools.keys() - self.hidden and not isinstance(self.tools[name], ComputerTool)


def _function(tool: Any) -> Any:
    return tool if inspect.isroutine(tool) else tool.__call__


def _described(tool: Tool) -> str:
    return str(getattr(tool, "description", None) or inspect.getdoc(tool) or "")
