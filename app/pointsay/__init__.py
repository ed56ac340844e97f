"""Pointsay: describe something on the screen, see the point, and click it.

The names below, `pointsay.actions` and `pointsay.errors` are the public surface. Each is imported on first
use, so `import pointsay` is quick and needs no display.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pointsay import errors as errors

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pointsay import actions as actions
    from pointsay.adapters import Adapter as Adapter
    from pointsay.adapters import ClaudeAdapter as ClaudeAdapter
    from pointsay.adapters import OperatorAdapter as OperatorAdapter
    from pointsay.agents.base import Agent as Agent
    from pointsay.agents.claude import ClaudeAgent as ClaudeAgent
    from pointsay.agents.factory import create_agent as create_agent
    from pointsay.agents.operator import OperatorAgent as OperatorAgent
    from pointsay.agents.planner import GroundedOpenAIChatAgent as GroundedOpenAIChatAgent
    from pointsay.agents.trace import Trace as Trace
    from pointsay.errors import PointsayError as PointsayError
    from pointsay.grounding.offline import OfflineLocator as OfflineLocator
    from pointsay.grounding.result import Candidate as Candidate
    from pointsay.grounding.vision import Grounder as Grounder
    from pointsay.grounding.vision import GrounderConfig as GrounderConfig
    from pointsay.llm.errors import ModelError as ModelError
    from pointsay.runner import StepResult as StepResult
    from pointsay.screen.scene import Window as Window
    from pointsay.scripting.async_desktop import AsyncDesktop as AsyncDesktop
    from pointsay.scripting.blocking_desktop import Desktop as Desktop
    from pointsay.scripting.results import FlowResult as FlowResult
    from pointsay.scripting.results import Location as Location
    from pointsay.scripting.results import RowResult as RowResult
    from pointsay.scripting.testing import DesktopUnderTest as DesktopUnderTest
    from pointsay.tools.computer import AnthropicComputerTool as AnthropicComputerTool
    from pointsay.tools.computer import ComputerTool as ComputerTool
    from pointsay.tools.environment import Environment as Environment
    from pointsay.tools.environment import Task as Task
    from pointsay.tools.environment import eval as eval
    from pointsay.tools.grounded import GroundedComputerTool as GroundedComputerTool
    from pointsay.tools.grounded import McpError as McpError
    from pointsay.tools.observation import Observation as Observation

_HOMES = {
    "Adapter": "pointsay.adapters",
    "Agent": "pointsay.agents.base",
    "AnthropicComputerTool": "pointsay.tools.computer",
    "AsyncDesktop": "pointsay.scripting.async_desktop",
    "Candidate": "pointsay.grounding.result",
    "ClaudeAdapter": "pointsay.adapters",
    "ClaudeAgent": "pointsay.agents.claude",
    "ComputerTool": "pointsay.tools.computer",
    "Desktop": "pointsay.scripting.blocking_desktop",
    "DesktopUnderTest": "pointsay.scripting.testing",
    "Environment": "pointsay.tools.environment",
    "FlowResult": "pointsay.scripting.results",
    "GroundedComputerTool": "pointsay.tools.grounded",
    "GroundedOpenAIChatAgent": "pointsay.agents.planner",
    "Grounder": "pointsay.grounding.vision",
    "GrounderConfig": "pointsay.grounding.vision",
    "Location": "pointsay.scripting.results",
    "McpError": "pointsay.tools.grounded",
    "ModelError": "pointsay.llm.errors",
    "Observation": "pointsay.tools.observation",
    "OfflineLocator": "pointsay.grounding.offline",
    "OperatorAdapter": "pointsay.adapters",
    "OperatorAgent": "pointsay.agents.operator",
    "PointsayError": "pointsay.errors",
    "RowResult": "pointsay.scripting.results",
    "StepResult": "pointsay.runner",
    "Task": "pointsay.tools.environment",
    "Trace": "pointsay.agents.trace",
    "Window": "pointsay.screen.scene",
    "create_agent": "pointsay.agents.factory",
    "eval": "pointsay.tools.environment",
}
__all__ = [name for name in _HOMES if name != "eval"]  # a star import must not hide the built-in


def __getattr__(name: str) -> Any:
    if name == "actions":
        return importlib.import_module("pointsay.actions")
    if name not in _HOMES:
        raise AttributeError(f"module 'pointsay' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*_HOMES, "actions", "errors", "__version__"]
