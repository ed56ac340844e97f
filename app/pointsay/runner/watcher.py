"""Looking at the screen for a step: once it has answered the last input, and again whenever it changes."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from pointsay.actions import CLA
from pointsay.bootstrap import Services
from pointsay.control.menus import MenuTracker
from pointsay.control.preview import GIVEN, Preview, given_points, spot
from pointsay.control.recheck import target_is_unchanged
from pointsay.grounding.result import Locator, Result
from pointsay.language.step import Step
from pointsay.runner.collaborators import Guard, TargetStore
from pointsay.runner.effects import LastInput
from pointsay.screen.comparing import looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import top_window

POLL_SECONDS = 0.04
_QUIET_SECONDS = 0.2  # of stillness after input, before the program counts as having answered
_RESTLESS_SECONDS = 1.5  # a window with an animation in it is never still
_RELOOK_SECONDS = 1.0  # a program's list of controls may follow its pixels late


class Watcher:
    """One for each runner. `last` is the last input that it sent."""

    def __init__(self, services: Services, guard: Guard, store: TargetStore) -> None:
        self.last: LastInput | None = None
        self._controller = services.controller
        self._capture = services.controller.scene_capture
        self.menus = MenuTracker(by_pixels=not self._capture.desktop.places_windows)
        self._guard = guard
        self._store = store

    def sent(self, preview: Preview, before: Frame, key: str) -> None:
        earlier = self.last
        lit = () if earlier is None else earlier.lit[-1:]
        if earlier and earlier.preview.targets:
            lit = (*lit, earlier.preview.scene.frame.box_to_desktop(earlier.preview.targets[-1].box))
        self.last = LastInput(preview, before, key, lit)
        self.menus.sent(preview)

    async def scene(self) -> Scene:
        scene = await self._controller.look()
        await asyncio.to_thread(self.menus.saw, scene)
        return scene

    async def preview(self, step: Step | CLA, locator: Locator, scene: Scene | None = None) -> Preview:
        """Find the step's targets in `scene`, or on the screen as it is now."""
        start = time.perf_counter()
        if not isinstance(step, Step):
            await asyncio.to_thread(self._controller.performer.check, step)
        scene = scene or await self.scene()
        window = await asyncio.to_thread(self._capture.receiver, scene.windows)
        if isinstance(step, Step):
            results = [await locator.locate(words, scene) for words in step.descriptions]
            if step.verb == "scroll" and not results:
                results = await asyncio.to_thread(self._scroll_place, scene, window)
        else:
            points = [scene.frame.to_image(DesktopPoint(p.x, p.y)) for p in given_points(step)]
            results = [Result("found", (spot(point),), GIVEN) for point in points]
        focused = (node for node in scene.nodes if "focused" in node.states)
        in_password = self._controller.is_in_password_field or any(n.role == "password text" for n in focused)
        ms = (time.perf_counter() - start) * 1000
        return Preview(step, scene, tuple(results), window, ms, secret=in_password and not results)

    async def await_effect(self, description: str = "", *, waiting: bool = False) -> None:
        """Until the last input has changed something, or has had its time."""
        last = self.last
        if last is None or last.is_answered:
            return
        patience = last.patience if not last.key or self._store.shows_effect(last.key) else 0
        has_effect = False
        while last.patience:
            is_late = time.monotonic() - last.time >= patience
            await asyncio.to_thread(self._guard.check, description, waiting=waiting)
            has_effect = await asyncio.to_thread(last.has_effect, self._capture)
            if has_effect or is_late:
                break
            await asyncio.sleep(POLL_SECONDS / 2)
        last.is_answered = True
        if last.key and last.patience and (has_effect or patience):
            delay = time.monotonic() - last.time if has_effect else None
            await asyncio.to_thread(self._store.note_effect, last.key, delay)

    async def settle(
        self,
        description: str = "",
        *,
        waiting: bool = False,
        shortcut: Callable[[], Preview | None] = lambda: None,
    ) -> Preview | None:
        """Wait for the last input's effect and then for stillness, which ends early if `shortcut` has a preview."""
        await self.await_effect(description, waiting=waiting)
        start = changed = time.monotonic()
        seen: Frame | None = None
        while not (known := await asyncio.to_thread(shortcut)) and self.last and not self.last.is_settled:
            await asyncio.to_thread(self._guard.check, description, waiting=waiting)
            taken, now = time.monotonic(), await asyncio.to_thread(self.glimpse)
            if seen is None or not looks_same(seen, now):
                seen, changed = now, taken
            is_long_ago = taken - self.last.time > self.last.patience + _RESTLESS_SECONDS
            if taken - changed >= _QUIET_SECONDS or taken - start >= _RESTLESS_SECONDS or is_long_ago:
                self.last.is_settled = True
            else:
                await asyncio.sleep(POLL_SECONDS)
        return known

    async def until(
        self,
        step: Step | CLA,
        locator: Locator,
        is_so: Callable[[Preview], Awaitable[bool]],
        deadline: Callable[[Preview | None], float],
        *,
        waiting: bool = False,
    ) -> tuple[Preview, bool]:
        """Look whenever there is something new to see. The last look begins after the `deadline` for the one before."""
        description, pause = step.target if isinstance(step, Step) else "", 0.0
        while True:
            began = time.monotonic()
            await asyncio.to_thread(self._guard.check, description, waiting=waiting)
            preview = await self.preview(step, locator)
            if await is_so(preview):
                return preview, True
            if began >= deadline(preview):
                await asyncio.to_thread(self._guard.check, description)
                return preview, False
            if any(result.details.get("requests") for result in preview.results):
                pause = 2 * pause + 1  # each look at a changed screen costs a model's answer
            ended = time.monotonic()
            while (now := time.monotonic()) < min(ended + max(_RELOOK_SECONDS, pause), deadline(preview)):
                await asyncio.sleep(2 * POLL_SECONDS)
                await asyncio.to_thread(self._guard.check, description, waiting=waiting)
                if now - ended >= pause and await asyncio.to_thread(self._has_changed, preview.scene):
                    break

    async def poll(self, is_so: Callable[[], Awaitable[bool]], seconds: float) -> bool:
        """Whether something that is cheap to ask became so in time."""
        deadline = time.monotonic() + seconds
        while True:
            is_late = time.monotonic() >= deadline
            if (holds := await is_so()) or is_late:
                return holds
            await asyncio.to_thread(self._guard.check, waiting=True)
            await asyncio.sleep(POLL_SECONDS)

    def glimpse(self) -> Frame:
        """The window on top. This blocks."""
        windows = self._capture.windows()
        top = top_window(windows)
        return self._capture.grab(windows, top.box if top and top.box.area else self._capture.area)

    def is_still(self, preview: Preview) -> bool:
        """Whether the targets are not on the move. This blocks."""
        frame = preview.scene.frame
        if all(each.source == GIVEN for each in preview.results):  # coordinates do not move
            return True
        time.sleep(max(0, min(frame.time + POLL_SECONDS - time.time(), POLL_SECONDS)))
        windows = self._capture.windows()
        now = self._capture.grab(windows, frame.box_to_desktop(frame.box))
        # What our own window covers again is left to the last check, for which it is hidden.
        return all(
            any(each.own and each.box.contains(frame.to_desktop(target.point)) for each in windows)
            or target_is_unchanged(preview.scene, now, target)
            for target in preview.targets
        )

    def _has_changed(self, scene: Scene) -> bool:
        now, frame = self.glimpse(), scene.frame
        area = frame.box_to_image(now.box_to_desktop(now.box))
        return area.intersection(frame.box) != area or not looks_same(Frame(frame.image.crop(area)), now)

    def _scroll_place(self, scene: Scene, window: Window | None) -> list[Result]:
        """Under the pointer if that is in the window in front, else in the middle of that window."""
        if (pointer := self._capture.pointer()) is None:
            main = max(self._capture.desktop.capture.monitors(), key=lambda monitor: monitor.primary)
            pointer = DesktopPoint(*main.box.centre)
        box = window and scene.frame.box_to_image(window.box).intersection(scene.frame.box)
        point = scene.frame.to_image(pointer)
        return [Result("found", (spot(box.centre if box and not box.contains(point) else point),), GIVEN)]
