"""One person's dialogue with the Controller, which the window and the quick bar both show."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Literal, Protocol

from pointsay.control.controller import Controller
from pointsay.control.corrections import Correction
from pointsay.control.menus import OpenedMenu, looks_closed, menu_opened_by, with_openers
from pointsay.control.preview import Preview
from pointsay.errors import BadInput, PointsayError, ScreenChanged, Stopped
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Result
from pointsay.language.parser import parse_sentence, split_steps
from pointsay.language.step import Step
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus
from pointsay.settings.models import Connection

Phase = Literal["idle", "looking", "preview", "acting"]
Tone = Literal["", "good", "warning", "danger"]


class Finders(Protocol):
    """The parts of the services that change with the settings."""

    @property
    def offline(self) -> OfflineLocator: ...

    @property
    def connection(self) -> Connection | None: ...


class Session:
    """Methods return at once; `listeners` are called, on the event loop, whenever there is news to show."""

    def __init__(self, finders: Finders, controller: Controller) -> None:
        self.controller = controller
        self.origin = "window"
        self.phase: Phase = "idle"
        self.line = ""
        self.message = ""
        self.tone: Tone = ""
        self.correction: Correction | None = None
        self.hints: tuple[Result, ...] = ()  # the best guesses so far, while the person types
        self.menu: OpenedMenu | None = None
        self.menu_has_keys = False  # one is open now, so Enter would go to it and not to us
        self.listeners: list[Callable[[], None]] = []
        self.done_listeners: list[Callable[[Preview], object]] = []
        self._finders = finders
        self._task: asyncio.Task[None] | None = None
        self._hinting: asyncio.Task[None] | None = None
        self.hint_scene: Scene | None = None
        self._unanswered: tuple[Step, Scene] | None = None  # what a model is being asked about

    @property
    def preview(self) -> Preview | None:
        return self.correction.preview if self.correction else None

    @property
    def is_ready(self) -> bool:
        return self.phase == "preview" and self.preview is not None and self.preview.status == "found"

    def edit(self, line: str) -> None:
        """The words changed, so whatever was previewed no longer stands."""
        if self.phase == "acting":
            return
        self._abandon()
        self.line, self.menu_has_keys = line, False
        self._show("idle")
        if not self._hinting or self._hinting.done():
            self._hinting = asyncio.ensure_future(self._hint())

    def enter(self) -> None:
        """Do what is previewed; otherwise look. A press during a look does nothing: nothing was seen yet."""
        if self.phase in ("looking", "acting"):
            return
        self.controller.resume()
        if self.is_ready:
            self._start("acting", self._act)
        else:
            self._start("looking", self._look)

    def cancel(self) -> None:
        if self.phase == "looking" and self._unanswered:
            asked = self._unanswered
            self._start("looking", lambda: self._offer_offline(*asked, "The model was not waited for."))
        else:
            self.reset("Stopped." if self.phase == "acting" else "")

    def reset(self, message: str = "") -> None:
        self._abandon()
        self._show("idle", message, "warning")

    def correct(self, change: Callable[[Correction], None]) -> None:
        if self.phase == "preview" and self.correction:
            change(self.correction)
            self.correction.preview = with_openers(self.correction.preview, self.menu)
            self._show("preview")

    def mark_secret(self, secret: bool) -> None:
        if self.correction:
            self.correction.preview = replace(self.correction.preview, secret=secret)
            self._show(self.phase)

    async def free_keyboard(self) -> bool:
        """Close the menu that our last step opened, so that the next can be typed. False if one stays open."""
        for _ in range(len(self.menu.openers) if self.menu else 0):
            if not await self._menu_is_open():
                break
            await self.controller.run(Step("press", keys=("esc",)), origin=self.origin)
        return not await self._menu_is_open()

    async def close(self) -> None:
        tasks = [task for task in (self._task, self._hinting) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _menu_is_open(self) -> bool:
        return bool(open_menus(await asyncio.to_thread(self.controller.scene_capture.windows)))

    def _abandon(self) -> None:
        if self._task:
            self._task.cancel()
        self.correction = self._unanswered = None

    def _start(self, phase: Phase, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def reporting(previous: asyncio.Task[None] | None) -> None:
            if previous:  # it may still be bringing our windows back
                previous.cancel()
                await asyncio.wait([previous])
            try:
                await work()
            except Exception as error:
                self.correction = None
                tone: Tone = "warning" if isinstance(error, Stopped | BadInput) else "danger"
                self._show("idle", str(error), tone)
                if not isinstance(error, PointsayError):
                    raise

        self._task = asyncio.ensure_future(reporting(self._task))
        self._show(phase)

    def _show(self, phase: Phase, message: str = "", tone: Tone = "") -> None:
        self.phase, self.message, self.tone = phase, message, tone
        if phase != "idle" or not self.line:
            self.hints = ()
        for listener in list(self.listeners):
            listener()

    async def _look(self, message: str = "") -> None:
        self.correction = None
        step, *_ = [parse_sentence(sentence) for sentence in split_steps(self.line)]
        if self.menu and not self.menu.is_recent:
            self.menu = None
        scene = None
        if (menu := self.menu) and menu.area:
            scene = await self.controller.look()
            if not await asyncio.to_thread(looks_closed, menu.openers, menu.scene.frame, scene.frame):
                self.menu = None
        if self.menu and step.descriptions and not await self._menu_is_open():
            remembered = await self.controller.preview(step, self.menu.scene, locator=self._finders.offline)
            best = remembered.results[0].candidates[:1]
            if remembered.status != "not_found" and self.menu.holds(remembered.scene, best[0].point):
                return await self._offer(remembered, message)
        scene = scene or await self.controller.look()
        asks_model = self._finders.connection is not None
        self._unanswered = (step, scene) if asks_model else None
        try:
            preview = await self.controller.preview(step, scene)
        except PointsayError as error:
            if isinstance(error, Stopped) or not asks_model:
                raise
            return await self._offer_offline(step, scene, str(error))
        return await self._offer(preview, message)

    async def _offer_offline(self, step: Step, scene: Scene, why: str) -> None:
        self._unanswered = None
        preview = await self.controller.preview(step, scene, locator=self._finders.offline)
        await self._offer(preview, f"{why} This is the offline answer.")

    async def _offer(self, preview: Preview, message: str) -> None:
        self._unanswered = None
        self.menu_has_keys = await self._menu_is_open()
        self.correction = correction = Correction(with_openers(preview, self.menu))
        self._show("preview", message, "warning")
        if preview.status == "not_found":
            await self.controller.note(preview, origin=self.origin)
        if preview.results:
            correction.reading = await asyncio.to_thread(self._finders.offline.read, preview.scene)

    async def _act(self) -> None:
        preview, scene_capture = self.preview, self.controller.scene_capture
        assert preview
        try:
            entry = await self.controller.act(preview, origin=self.origin)
        except ScreenChanged as change:
            self.menu = None
            self._show("looking")
            return await self._look(f"{change} Nothing was done. Check this new preview.")
        by_pixels = not self.controller.desktop.places_windows
        self.menu = await asyncio.to_thread(
            menu_opened_by, preview, scene_capture.latest, by_pixels=by_pixels
        )
        self.menu_has_keys = self.menu is not None and not by_pixels
        self.line = ", then ".join(split_steps(self.line)[1:])
        self.correction = self.hint_scene = None
        for listener in list(self.done_listeners):
            listener(preview)
        if self.line:
            self._show("looking")
            return await self._look()
        return self._show("idle", f"{entry.summary}.", "good")

    async def _hint(self) -> None:
        """Read the screen while the person types, so that the look itself has little left to read."""
        hinted = None
        while self.phase == "idle" and self.line and self.line != hinted:
            hinted = self.line
            hints: tuple[Result, ...] = ()
            with contextlib.suppress(PointsayError):  # half a sentence; Enter will say what is wrong
                hints = await asyncio.to_thread(self._guess, hinted)
            if self.phase == "idle" and self.line:
                self.hints = hints
                self._show("idle", self.message, self.tone)

    def _guess(self, line: str) -> tuple[Result, ...]:
        menu = self.menu.scene if self.menu and self.menu.is_recent else None
        self.hint_scene = scene = menu or self.controller.scene_capture.likely_scene(self.hint_scene)
        self._finders.offline.read(scene)
        words = parse_sentence(split_steps(line)[0]).descriptions
        results = (self._finders.offline.find(each, scene) for each in words)
        return tuple(result for result in results if result.status != "not_found")
