"""This machine's desktop as tools and agents use it: in the pixels of its screenshots."""

import asyncio
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PIL.Image import Image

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
from pointsay.control import summaries
from pointsay.control.controller import Controller
from pointsay.control.step_record import StepRecord
from pointsay.errors import (
    BadInput,
    BlankCapture,
    NotAsSaid,
    ScreenChanged,
    TargetAmbiguous,
    TargetNotFound,
    Unsupported,
)
from pointsay.language.step import Step
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import Reading
from pointsay.runner import Guard, Policy, StepOptions, StepResult, StepRunner
from pointsay.runner.step_result import doubt_in
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.images import png_base64
from pointsay.screen.scene import Scene
from pointsay.tools import described, listing
from pointsay.tools.observation import ActionOutcome, Observation
from pointsay.tools.screenshot_points import InScreenshot

MISTAKES = (BadInput, TargetNotFound, TargetAmbiguous, ScreenChanged, Unsupported, NotAsSaid)
"""Faults that a model can mend by trying something else. Any other is for the person."""

PLATFORM = {"win32": "windows", "darwin": "mac"}.get(sys.platform, "linux")


class LocalComputer:
    """Connects on first use. `origin` says in the log who asked."""

    def __init__(self, origin: str, services: Services | None = None, guard: Guard | None = None) -> None:
        self.origin = origin
        self._services = services
        self._guard = guard
        self._controller: Controller | None = None
        self._connecting = asyncio.Lock()
        self._was_stopped = False
        self._has_seen = False
        self._scene: Scene | None = None  # the latest look, until input makes it old
        self._aimed: Scene | None = None  # the look that the next action's points were checked against
        self._unasked: StepRunner | None = None
        self._runner: StepRunner | None = None  # the one that sent the last input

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

    async def runner(self) -> StepRunner:
        """For steps that no person sees."""
        await self.connect()
        self._unasked = self._unasked or StepRunner(self.services, Policy(self.origin), guard=self._guard)
        return self._unasked

    async def close(self) -> None:
        """Let go of the desktop. A Stop outlasts this, or a loop over tasks would carry on after one."""
        if controller := self._controller:
            self._controller, self._scene, self._was_stopped = None, None, controller.stop_token.is_stopped
            self._unasked = self._runner = self._aimed = None
            await asyncio.to_thread(self.services.close)

    def resume(self) -> None:
        self._was_stopped = False
        if self._controller:
            self._controller.resume()

    async def look(self) -> Scene:
        """The screen once it has answered the last input."""
        controller = await self.connect()
        try:
            self._scene = await (self._runner or await self.runner()).settled_scene()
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
        return await read_in_thread(lambda: self.services.offline.read(scene))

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

    async def run(
        self, action: CLA | Step, options: StepOptions, runner: StepRunner | None = None
    ) -> StepResult:
        """`action` has descriptions, or has its points in the pixels of `options.scene`."""
        try:
            step = _as_step(action, options.scene)
        except MISTAKES as mistake:
            await self.note_failure(getattr(action, "type", "a step"), mistake, options.details)
            raise
        self._runner = runner or await self.runner()
        self.forget()
        return await self._runner.run(step, options)

    async def run_line(self, line: str) -> list[StepResult]:
        self._runner = await self.runner()
        self.forget()
        return await self._runner.run_line(line)

    async def perform(self, action: CLA, details: Mapping[str, Any] | None = None) -> ActionOutcome:
        """Carry out one action on the screen as it is now, without asking."""
        aimed, self._aimed = self._aimed, None
        try:
            if outcome := await self.answer(action):
                return outcome
        except MISTAKES as mistake:
            await self.note_failure(action.type, mistake, details)
            raise
        is_described = isinstance(action, CustomAction)
        scene = None if is_described else aimed or await self.look()
        options = StepOptions(details=details or {}, scene=scene, rechecks=is_described or aimed is not None)
        return done_with(action, for_a_model(await self.run(action, options)).or_raise())

    async def aim(self, step: Step, picture: Image, point: ImagePoint) -> ImagePoint:
        """Where on the screen a `point` of an earlier screenshot is, if its target is still there and fits `step`.

        The next action is rechecked against the look that this takes.
        """
        scene = self._aimed or await self.look()
        locator = InScreenshot(picture, point, self.services.offline)
        preview = await (await self.runner()).preview(step, StepOptions(scene=scene, locator=locator))
        if preview.status != "found":
            self._aimed = None
            raise doubt_in(preview).error
        self._aimed = scene
        return preview.targets[0].point

    async def note_failure(self, what: str, cause: object, details: Mapping[str, Any] | None = None) -> None:
        """Log an action that came to nothing before it could be previewed."""
        record = StepRecord(self.services.log, self.services.secrets, self.origin, details or {})
        await asyncio.to_thread(record.refuse, what, str(cause))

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


def _as_step(action: CLA | Step, scene: Scene | None) -> CLA | Step:
    if isinstance(action, CustomAction):
        if action.action != described.NAME:
            raise Unsupported(f"There is no tool or action called {action.action[:40]!r}.")
        return described.Call.read(action.args or {}).step()
    return _on_desktop(action, scene.frame) if scene and not isinstance(action, Step) else action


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


def done_with(action: CLA, result: StepResult) -> ActionOutcome:
    """Words only for a described call: text beside a vendor's tool results makes its model end its turn."""
    return ActionOutcome(
        "done", described.said_of(result) * isinstance(action, CustomAction), checked=result.checked
    )


def for_a_model(result: StepResult) -> StepResult:
    """A person sees numbered marks on the picture. A model has to be told where the rivals are."""
    if not isinstance(error := result.error, TargetAmbiguous):
        return result
    listed = "; ".join(
        f"{summaries.about(each)} at ({each.point.x}, {each.point.y})" for each in error.candidates
    )
    words = f"{error} {listed}. Describe it again with its place or what is beside it."
    return replace(result, summary=words, error=TargetAmbiguous(words, error.candidates))
