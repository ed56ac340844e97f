"""The tools that exist only with --allow-input. Their docstrings are what the model reads."""

import asyncio
from typing import Annotated, Any, get_args

from mcp_types import CallToolResult
from pydantic import WithJsonSchema

from pointsay.actions import CLA
from pointsay.actions.cla import CLAAction, CustomAction, ResponseAction, ZoomAction, points_of
from pointsay.errors import ScreenChanged
from pointsay.language.building import checked_step
from pointsay.language.step import Step
from pointsay.mcp_server import answers
from pointsay.mcp_server.client_session import ClientSession
from pointsay.mcp_server.looking import Page
from pointsay.runner import StepOptions, StepResult
from pointsay.screen.images import decode_image


def _flat_schema() -> dict[str, Any]:
    """The union's own schema costs five times the tokens. A call is still checked against the union."""
    kinds: list[type[CLAAction]] = [
        each for each in get_args(get_args(CLA)[0]) if each not in (ResponseAction, CustomAction)
    ]
    common = {"type", *CLAAction.model_fields}
    lines = [
        f"{kind.model_fields['type'].default}({', '.join(name for name in kind.model_fields if name not in common)})"
        f": {kind.__doc__}"
        for kind in kinds
    ]
    point = {"type": "object", "properties": {"x": {"type": "integer"}, "y": {"type": "integer"}}}
    fields = {
        "type": {"type": "string", "description": "\n".join(lines)},
        **dict.fromkeys(("point", "offset", "scroll"), point),
        "path": {"type": "array", "items": point},
        "button": {"type": "string", "description": "left, right, middle, back or forward"},
        **{name: {"type": "array", "items": {"type": "string"}} for name in ("keys", "hold_keys")},
        **{name: {"type": "array", "items": {"type": "integer"}} for name in ("pattern", "region")},
        **{name: {"type": "integer"} for name in ("repeat", "time")},
        "text": {"type": "string"},
        "enter_after": {"type": "boolean"},
    }
    return {"type": "object", "properties": fields, "required": ["type"]}


_Action = Annotated[CLA, WithJsonSchema(_flat_schema())]


class ActingTools:
    def __init__(self, session: ClientSession) -> None:
        self._session = session
        self._computer = session.computer
        self._table: tuple[tuple[Step, str], StepResult] | None = None  # for its further pages

    async def act(self, sentence: str, window: str = "") -> CallToolResult:
        async with self._session.desktop(window, acts=True):
            return self._session.report(await self._computer.run_line(sentence))

    async def perform(self, action: _Action) -> CallToolResult:
        """Do one Common Language Action, such as {"type": "click", "point": {"x": 412, "y": 88}}."""
        async with self._session.desktop(acts=True):
            view = self._session.view
            if points_of(action) or isinstance(action, ZoomAction):
                await asyncio.to_thread(self._check_view)
            done = await self._computer.perform(view.on_screen(action))
            if done.image:
                picture = await asyncio.to_thread(
                    lambda data: answers.picture(decode_image(data)), done.image
                )
                return CallToolResult(content=[picture])
            if done.pointer:
                return answers.text("X={},Y={}".format(*view.point(done.pointer)))
            return answers.outcome(done.message or "Done.", {"outcome": "done", "checked": done.checked})

    async def read_whole_table(
        self, description: str = "", next_page: str = "", window: str = "", page: Page = 1
    ) -> CallToolResult:
        """As `read_table`, but it scrolls to the end, and clicks the control `next_page` for further pages.

        A `page` after the first comes from the same reading.
        """
        async with self._session.desktop(window, acts=True):
            step = checked_step(Step("save table", description.strip(), next_page=next_page.strip()))
            if page == 1 or self._table is None or self._table[0] != (step, window):
                self._table, result = None, await self._computer.run(step, StepOptions())
                if not result.is_done:
                    return self._session.report([result])
                self._table = (step, window), result
            return answers.table(self._table[1].value, self._table[1].notes, page)

    def _check_view(self) -> None:
        if window := self._session.view.window:
            now = self._session.services.controller.scene_capture.windows()
            if not any((each.id, each.box) == (window.id, window.box) for each in now):
                raise ScreenChanged(
                    "Nothing was done: the window of the last screenshot has moved or closed. Take a new one."
                )
