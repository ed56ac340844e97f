"""This machine's desktop as tools and agents use it: in the pixels of its screenshots."""

import asyncio
import contextlib
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pointsay.actions import (
    CLA,
    CustomAction,
    DragAction,
    MoveAction,
    Point,
    PositionFetch,
    ResponseAction,
    ScreenshotFetch,
    ZoomAction,
)
from pointsay.actions.cla import points_of
from pointsay.adapters.base import check_on_screen
from pointsay.bootstrap import Services
from pointsay.control import log, summaries
from pointsay.control.controller import Controller
from pointsay.control.log import Entry
from pointsay.control.preview import Preview
from pointsay.control.repaint import await_stillness
from pointsay.errors import (
    BadInput,
    BlankCapture,
    DesktopError,
    PointsayError,
    ScreenChanged,
    Stopped,
    TargetAmbiguous,
    TargetNotFound,
    Unsupported,
)
from pointsay.grounding.result import Locator
from pointsay.language.step import Step
from pointsay.llm.errors import ModelError
from pointsay.perception.elements import Reading
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.images import png_base64
from pointsay.screen.scene import Scene
from pointsay.tools import described, listing
from pointsay.tools.observation import ActionOutcome, Observation

MISTAKES = (BadInput, TargetNotFound, TargetAmbiguous, ScreenChanged, Unsupported)
"""Faults that a model can mend by trying something else. Any other is for the person."""

PLATFORM = {"win32": "windows", "darwin": "mac"}.get(sys.platform, "linux")


class LocalComputer:
    """Connects on first use. `origin` says in the log who asked."""

    def __init__(self, origin: str, services: Services | None = None) -> None:
        self.origin = origin
        self._services = services
        self._controller: Controller | None = None
        self._connecting = asyncio.Lock()
        self._was_stopped = False
        self._has_seen = False
        self._scene: Scene | None = None  # the latest look, until input makes it old

    @property
    def services(self) -> Services:
        if self._services is None:
            self._services = Services()
        return self._services

    async def connect(self) -> Controller:
        async with self._connecting:
            if self._controller is None:
                self._controller = await asyncio.to_thread(lambda: self.services.controller)
                if self._was_stopped:
                    self._controller.stop()
            return self._controller

    async def close(self) -> None:
        """Let go of the desktop. A Stop outlasts this, or a loop over tasks would carry on after one."""
        if controller := self._controller:
            self._controller, self._scene, self._was_stopped = None, None, controller.stop_token.is_stopped
            await asyncio.to_thread(self.services.close)

    def resume(self) -> None:
        self._was_stopped = False
        if self._controller:
            self._controller.resume()

    async def look(self) -> Scene:
        controller = await self.connect()
        try:
            self._scene = await controller.look()
        except BlankCapture:
            if not self._has_seen:
                raise
            # Capture is known to work, so the last window has closed.
            self._scene = Scene(
                await asyncio.to_thread(controller.scene_capture.grab, (), controller.scene_capture.area)
            )
        self._has_seen = True
        return self._scene

    async def latest(self) -> Scene:
        """The screen as it was last seen, if no input has been sent since."""
        return self._scene or await self.look()

    def forget(self) -> None:
        """Time has passed, so the latest look will not do any more."""
        self._scene = None

    async def read(self, scene: Scene) -> Reading:
        return await asyncio.to_thread(lambda: self.services.offline.read(scene))

    async def observe(self, text: str | None, outcomes: Sequence[ActionOutcome] | None = None) -> Observation:
        scene = await self.latest()

        async def list_elements() -> str:
            return listing.as_lines(await self.read(scene))

        return Observation(
            await asyncio.to_thread(png_base64, scene.frame.image), text, outcomes, list_elements
        )

    async def answer(self, action: CLA) -> ActionOutcome | None:
        """The outcome of an action that only asks something. None for one that has to be carried out."""
        match action:
            case ResponseAction():
                return ActionOutcome("done")
            case ScreenshotFetch() | ZoomAction():
                picture = (await self.look()).frame.image
                check_on_screen(action, picture.size)
                if isinstance(action, ZoomAction):
                    left, top, right, bottom = action.region
                    picture = picture.crop((left, top, right, bottom))
                return ActionOutcome("done", image=await asyncio.to_thread(png_base64, picture))
            case PositionFetch():
                frame, controller = (await self.latest()).frame, await self.connect()
                pointer = frame.to_image(await asyncio.to_thread(controller.desktop.input.position))
                return ActionOutcome("done", f"X={pointer.x},Y={pointer.y}", pointer=pointer)
            case CustomAction(action=described.NAME):
                return await self._answer_call(described.Call.read(action.args or {}).action)
        return None

    async def preview(self, action: CLA | Step, scene: Scene, locator: Locator | None = None) -> Preview:
        """`action` has its points in the pixels of `scene`, or has descriptions."""
        if isinstance(action, CustomAction):
            if action.action != described.NAME:
                raise Unsupported(f"There is no tool or action called {action.action[:40]!r}.")
            action = described.Call.read(action.args or {}).step()
        step = action if isinstance(action, Step) else _on_desktop(action, scene.frame)
        controller = await self.connect()
        try:
            return await controller.preview(step, scene, locator=locator)
        except ModelError as fault:
            if fault.fallback is None:
                raise
            note = f"{fault} This is the offline answer."
        preview = await controller.preview(step, scene, locator=self.services.offline)
        return replace(preview, results=tuple(replace(result, note=note) for result in preview.results))

    async def act(
        self, preview: Preview, *, recheck: bool, details: Mapping[str, Any] | None = None
    ) -> Entry:
        """Do what was previewed, and give the screen time to answer."""
        controller, self._scene = await self.connect(), None
        entry = await self._act_or_log(controller, preview, recheck, details or {})
        seen, capture = controller.scene_capture.latest, controller.desktop.capture
        if seen and seen.frame.time > entry.time:  # it has looked, before our window came back
            self._scene = seen
        else:
            # The input has gone out; reporting a failure now would invite doing it twice.
            with contextlib.suppress(DesktopError):
                await asyncio.to_thread(
                    await_stillness, capture, preview.scene.frame, quiet=0.2, patience=0.5
                )
        return entry

    async def perform(self, action: CLA, details: Mapping[str, Any] | None = None) -> ActionOutcome:
        """Carry out one action on the screen as it is now, without asking."""
        try:
            if outcome := await self.answer(action):
                return outcome
            preview = await self.preview(action, await self.look())
        except MISTAKES as mistake:
            await self.note_failure(action.type, mistake, details)
            raise
        await self.act(preview, recheck=isinstance(preview.step, Step), details=details)
        return ActionOutcome("done")

    async def note(
        self, preview: Preview, outcome: log.LogOutcome, details: Mapping[str, Any], cause: object = ""
    ) -> None:
        """Log a step that was previewed and not done."""
        facts = {**details, "cause": str(cause)} if cause else details
        await (await self.connect()).note(preview, outcome, origin=self.origin, details=facts)

    async def note_failure(self, what: str, cause: object, details: Mapping[str, Any] | None = None) -> None:
        """Log an action that came to nothing before it could be previewed."""
        entry = Entry(
            time.time(), f"Refused: {what}", "failed", str(cause), self.origin, details=details or {}
        )
        await asyncio.to_thread(self.services.log.put, entry)

    async def _act_or_log(
        self, controller: Controller, preview: Preview, recheck: bool, details: Mapping[str, Any]
    ) -> Entry:
        """The Controller logs what it begins. What it refuses to begin is logged here."""
        logged = threading.Event()
        controller.log.listeners.append(logged.set)
        try:
            return await controller.act(preview, origin=self.origin, recheck=recheck, details=details)
        except PointsayError as error:
            if preview.status != "found":
                raise type(error)(_doubt_for_a_model(preview)) from None
            if not logged.is_set():
                await self.note(
                    preview, "stopped" if isinstance(error, Stopped) else "failed", details, error
                )
            raise
        finally:
            with contextlib.suppress(ValueError):  # a closing window clears them
                controller.log.listeners.remove(logged.set)

    async def _answer_call(self, action: str) -> ActionOutcome | None:
        match action:
            case "screenshot":
                return await self.answer(ScreenshotFetch())
            case "get_dimensions":
                return ActionOutcome("done", "{}x{}".format(*(await self.look()).frame.image.size))
            case "get_environment":
                return ActionOutcome("done", PLATFORM)
            case "get_current_url":
                raise Unsupported("A desktop has no URL. Read the browser's address bar instead.")
        return None


def _on_desktop(action: CLA, frame: Frame) -> CLA:
    check_on_screen(action, frame.image.size)
    places = [frame.to_desktop(ImagePoint(point.x, point.y)) for point in points_of(action)]
    points = [Point(x=x, y=y) for x, y in places]
    if isinstance(action, DragAction):
        return action.model_copy(update={"path": points})
    if isinstance(action, MoveAction) and action.offset and not points:
        offset = Point(x=round(action.offset.x / frame.scale), y=round(action.offset.y / frame.scale))
        return action.model_copy(update={"offset": offset})
    return action.model_copy(update={"point": points[0]}) if points else action


def _doubt_for_a_model(preview: Preview) -> str:
    """A person sees numbered marks on the picture. A model has to be told where the rivals are."""
    result, words = preview.results[preview.open_end], summaries.proposal(preview)
    if result.status == "ambiguous":
        listed = "; ".join(
            f"{summaries.about(each)} at ({each.point.x}, {each.point.y})" for each in result.choices
        )
        words += f" {listed}. Describe it again with its place or what is beside it."
    return f"{words} {result.note}".strip()
