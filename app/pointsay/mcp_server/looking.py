"""The tools that send no input. Their docstrings are what the model reads."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any

from mcp_types import CallToolResult, TextContent
from pydantic import Field

from pointsay.errors import TargetNotFound
from pointsay.grounding.result import checked_description, shortened
from pointsay.language.step import Step
from pointsay.mcp_server import answers
from pointsay.mcp_server.client_session import ClientSession
from pointsay.mcp_server.view import View
from pointsay.perception.elements import Element
from pointsay.runner import StepOptions
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene, Window
from pointsay.tools import listing
from pointsay.tools.window_scope import NamedWindow

Page = Annotated[int, Field(ge=1)]
_Structured = Annotated[CallToolResult, dict[str, Any]]


class LookingTools:
    def __init__(self, session: ClientSession) -> None:
        self._session = session
        self._computer = session.computer

    async def screenshot(self, window: str = "", max_size: Annotated[int, Field(ge=0)] = 0) -> CallToolResult:
        """A picture of all monitors, or of the `window` with that title, shrunk so that no side is over `max_size`.

        Until the next one, every point in the other tools is in this picture's pixels.
        """
        async with self._session.desktop(window) as named:
            scene = await self._computer.look()
            shown, area = _place_of(named, scene)
            longest = max(area.width, area.height)
            view = View(ImagePoint(area.left, area.top), min(max_size or longest, longest) / longest, shown)
            picture = await asyncio.to_thread(view.picture, scene.frame.image, area)
            self._session.view = view
            texts = ["{}x{}".format(*picture.size), *_covering(named, scene)]
            image = await asyncio.to_thread(answers.picture, picture)
            return CallToolResult(content=[image, *(TextContent(text=each) for each in texts)])

    async def read_screen(
        self, window: str = "", containing: str = "", role: str = "", points: bool = False, page: Page = 1
    ) -> CallToolResult:
        """The controls and text on the screen as short lines, by window and kind, in pages of about 2,000 tokens.

        Filter by `window` title, by `containing` words, or by `role`, such as "button, field". `points` adds x,y.
        """
        async with self._session.desktop(window) as named:
            scene = await self._computer.look()
            elements, view = await self._elements(scene, named, containing, role), self._session.view
            lines = listing.compact_lines(
                elements, (lambda each: view.point(each.box.centre)) if points else None
            )
            body, footer = listing.page_of(lines, page)
            parts = (body or "Nothing fits, or nothing can be read.", footer, *_covering(named, scene))
            return answers.text("\n".join(filter(None, parts)))

    async def list_elements(
        self, containing: str = "", window: str = "", role: str = "", page: Page = 1
    ) -> _Structured:
        """As `read_screen`, but as JSON with boxes, 300 to a page. It costs several times the tokens."""
        async with self._session.desktop(window) as named:
            elements = await self._elements(await self._computer.look(), named, containing, role)
        view, end = self._session.view, page * listing.MAX_LISTED
        rows = (
            {
                "role": str(element.role),
                "label": listing.called(element),
                "value": listing.value_of(element),
                "window": element.window.name if element.window else "",
                "states": sorted(element.states),
                "point": list(view.point(element.box.centre)),
                "box": list(view.box(element.box)),
            }
            for element in elements[end - listing.MAX_LISTED : end]
        )
        listed = [{name: value for name, value in row.items() if value} for row in rows]
        more = {"next_page": page + 1} if end < len(elements) else {}
        return answers.structured({"elements": listed, "total": len(elements), **more})

    async def list_windows(self) -> CallToolResult:
        """The open windows, the one in front first. A title, or words of it, is another tool's `window`."""
        async with self._session.desktop():
            windows = await asyncio.to_thread(self._session.scope.windows)
        rows = [
            {"title": each.title, "app": each.app}
            | {name: True for name in ("dialog", "hidden") if getattr(each, name)}
            for each in reversed(windows)
        ]
        return answers.structured({"windows": rows})

    async def locate(self, description: str, window: str = "") -> _Structured:
        """Find something on the screen by description, such as "the Save button", without touching it.

        `status` is found, ambiguous (see `candidates`, and say which) or not_found (with the closest seen).
        """
        async with self._session.desktop(window):
            step, scene = Step("hover", checked_description(description)), await self._computer.look()
            runner = await self._computer.runner()
            (result,) = (await runner.preview(step, StepOptions(scene=scene))).results
        worth = (result.target,) if result.target else result.choices
        result = replace(result, candidates=tuple(map(self._session.view.candidate, worth)))
        return answers.structured(result.to_json() | ({"note": result.note} if result.note else {}))

    async def read(self, description: str, window: str = "") -> CallToolResult:
        """The text or value of one thing, such as "the Total" or "the Name field"."""
        async with self._session.desktop(window):
            result = await self._computer.run(
                Step("read", checked_description(description)), StepOptions(only_looks=True)
            )
            return answers.text(result.value) if result.is_done else self._session.report([result])

    async def read_table(
        self, description: str = "the table", window: str = "", page: Page = 1
    ) -> CallToolResult:
        """The rows of a table or list that are in view, as CSV."""
        async with self._session.desktop(window):
            scene, tables = await self._computer.look(), self._session.services.tables
            words, allows = checked_description(description), self._session.scope.allows
            found = await asyncio.to_thread(tables.find, words, scene, allows)
            collector = await asyncio.to_thread(tables.collector, scene, found)
            more = ["More rows may be out of view."] if collector.may_go_on else []
            table = await asyncio.to_thread(collector.finish)
            return answers.table(table.texts(), [*more, *table.warnings()], page)

    async def wait_for(
        self,
        description: str,
        gone: bool = False,
        seconds: Annotated[float, Field(ge=0, le=3600)] = 30,
        window: str = "",
    ) -> CallToolResult:
        """Wait until something shows, or is `gone`. It is an error if that takes more than `seconds`."""
        async with self._session.desktop(window, seconds=0 if gone else seconds):
            step = Step("expect", checked_description(description), gone=gone)
            return self._session.report(
                [await self._computer.run(step, StepOptions(seconds, only_looks=True))]
            )

    async def _elements(
        self, scene: Scene, named: NamedWindow | None, words: str, roles: str
    ) -> list[Element]:
        listed = listing.worth_listing(await self._computer.read(scene))
        inside = [each for each in listed if named is None or named.shows(scene, each.box.centre)]
        return listing.filtered(inside, words, roles)


def _place_of(named: NamedWindow | None, scene: Scene) -> tuple[Window | None, Box]:
    """With the menus and dialogs that reach beyond it."""
    frame = scene.frame
    if named is None or named.window is None:
        return None, frame.box
    window = next((each for each in scene.windows if each.id == named.window.id), None)
    area = frame.box_to_image(window.box).intersection(frame.box) if window else None
    if area is None:
        raise TargetNotFound(
            f'"{shortened(named.name)}" is hidden, or its place is not known. Leave out window.'
        )
    for each in filter(named.holds, scene.windows):
        area = area.union(frame.box_to_image(each.box).intersection(frame.box) or area)
    return window, area


def _covering(named: NamedWindow | None, scene: Scene) -> list[str]:
    above = named.covered_by(scene.windows) if named else []
    return [f'"{shortened(each.title or each.app)}" covers some of this window.' for each in above]
