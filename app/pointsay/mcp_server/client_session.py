"""What the tools share: the desktop, one call at a time, and the client's view of it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import CallToolResult

from pointsay.bootstrap import Services
from pointsay.errors import NotAsSaid, PointsayError, Stopped, TargetError
from pointsay.mcp_server import answers
from pointsay.mcp_server.view import View
from pointsay.runner import StepResult
from pointsay.tools.local import LocalComputer, for_a_model
from pointsay.tools.window_scope import NamedWindow, WindowScope


class ClientSession:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.scope = WindowScope(services)
        self.computer = LocalComputer("MCP client", services, self.scope)
        self.view = View()
        self._one_at_a_time = asyncio.Lock()
        self._is_connected = False

    @contextlib.asynccontextmanager
    async def desktop(
        self, window: str = "", *, acts: bool = False, seconds: float = 0
    ) -> AsyncIterator[NamedWindow | None]:
        """Connecting late lets a missing display reach the client as a message, not as a dead server."""
        async with self._one_at_a_time:
            try:
                if not self._is_connected:
                    controller, self._is_connected = await self.computer.connect(), True
                    controller.hotkey_listeners.append(self._on_hotkey)
                    controller.scene_capture.may_be_empty = True
                if self.services.controller.stop_token.is_stopped:
                    raise Stopped
                named = NamedWindow(window) if window.strip() else None
                async with self.scope.limited(named, seconds, raises=acts):
                    yield named
            except Stopped:
                key = self.services.key_words("confirm")
                raise ToolError(f"The person pressed Stop. Nothing works until they use {key}.") from None
            except PointsayError as error:
                raise ToolError(str(error)) from None

    def report(self, results: Sequence[StepResult]) -> CallToolResult:
        """How the steps of one call ended. The last may have failed."""
        *earlier, last = results
        if isinstance(last.error, Stopped):
            raise last.error
        if isinstance(error := last.error, TargetError):
            last = replace(last, error=type(error)(str(error), [*map(self.view.candidate, error.candidates)]))
        words = " ".join(
            each.report + (f" The whole value: {each.value}" if isinstance(each.value, str) else "")
            for each in (*earlier, for_a_model(last))
        )
        facts: dict[str, Any] = {"outcome": last.outcome, "checked": all(each.checked for each in results)}
        if isinstance(error, NotAsSaid):
            facts |= {"wanted": error.wanted, "found": error.found}
        if earlier:
            facts["steps"] = [{"outcome": each.outcome, "checked": each.checked} for each in results]
        if last.rest:
            facts["not_tried"] = last.rest
        return answers.outcome(words, facts, is_error=not last.is_done)

    def _on_hotkey(self, name: str) -> None:
        if name == "confirm":
            self.computer.resume()
