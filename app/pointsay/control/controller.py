"""The one way to the mouse and keyboard: ground, preview, confirm, recheck, act, log."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from pointsay.actions import CLA, ClickAction, PressAction, TypeAction, WaitAction
from pointsay.control import summaries
from pointsay.control.input_lock import input_lock
from pointsay.control.log import ActionLog, Entry, LogOutcome
from pointsay.control.log_entries import entry_for
from pointsay.control.menus import looks_closed
from pointsay.control.preview import GIVEN, Preview, given_points, is_password, spot
from pointsay.control.safeguards import Safeguards
from pointsay.control.scene_capture import SceneCapture
from pointsay.control.stop_token import StopToken
from pointsay.desktop import signals
from pointsay.desktop.performer import Performer
from pointsay.desktop.protocols import Backend
from pointsay.errors import (
    PointsayError,
    ScreenChanged,
    Stopped,
    StorageError,
    TargetAmbiguous,
    TargetNotFound,
)
from pointsay.grounding.result import Locator, Result
from pointsay.language.step import Step
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import open_menus
from pointsay.settings.hotkeys import HotkeySettings

Confirm = Callable[[Preview], Awaitable[Preview | None]]
"""Shows a preview, and returns it (corrected, perhaps) to go ahead or None to leave it."""

_MOST_LOOKS = 3
_WAIT_POLL_SECONDS = 0.25


class Controller:
    """Coroutines here never block the event loop, and raise `Stopped` from `stop()` until `resume()`."""

    def __init__(self, desktop: Backend, locator: Locator, log: ActionLog) -> None:
        self.desktop = desktop
        self.locator = locator
        self.log = log
        self.scene_capture = SceneCapture(desktop)
        self.scene_capture.obtain_permission = lambda: self._obtain_permission(control=self.will_act)
        self.stop_token = StopToken()
        self.hotkey_listeners: list[Callable[[str], None]] = []  # called on the watcher's thread
        self.explain: Callable[[str], Awaitable[None]] = _say_nothing  # what the desktop is about to ask
        self.will_act: bool = True  # if not, the desktop is asked only to let us look
        self._performer = Performer(desktop)
        self._safeguards = Safeguards(self.scene_capture)
        self._unwatch: Callable[[], None] | None = None
        self._unlisten = signals.listen(self._on_hotkey)
        self._secrets: set[str] = set()
        self._in_password_field = False

    def watch_hotkeys(self, hotkeys: HotkeySettings) -> None:
        """Obey the stop key from now on, and pass every hotkey to `hotkey_listeners`."""
        previous, self._unwatch = self._unwatch, self.desktop.hotkeys.watch(hotkeys.chords(), self._on_hotkey)
        if previous:
            previous()

    def stop(self) -> None:
        """Halt at once, from any thread, and release every key and button."""
        self.stop_token.stop()
        self._performer.release_all()

    def release_held(self) -> None:
        """Let go of every key and button that steps have left down."""
        self._performer.release_all()

    def resume(self) -> None:
        """Allow work again. For when a person starts something new."""
        self.stop_token.release()

    def close(self) -> None:
        self.stop()
        if self._unwatch:
            self._unwatch()
            self._unwatch = None
        self._unlisten()
        self.desktop.close()

    async def look(self) -> Scene:
        return await self.stop_token.guard(self.scene_capture.look())

    async def preview(
        self, step: Step | CLA, scene: Scene | None = None, *, locator: Locator | None = None
    ) -> Preview:
        """Find the step's targets in `scene`, or on the screen as it is now. Nothing is sent."""
        return await self.stop_token.guard(self._preview(step, scene, locator or self.locator))

    async def act(
        self,
        preview: Preview,
        *,
        origin: str,
        recheck: bool = True,
        details: Mapping[str, Any] | None = None,
        linger: bool = True,
    ) -> Entry:
        """Do what was previewed, and log it with `details`. `ScreenChanged` means that it was not done.

        A caller that stays aside and looks for itself has no need to `linger` for the outcome.
        """
        if preview.status != "found":
            await self.note(preview, origin=origin, details=details)
            error = TargetAmbiguous if preview.status == "ambiguous" else TargetNotFound
            raise error(summaries.proposal(preview))
        return await self.stop_token.guard(self._act(preview, origin, recheck, details, linger))

    async def run(
        self, step: Step | CLA, *, origin: str, confirm: Confirm | None = None, locator: Locator | None = None
    ) -> Entry | None:
        """Preview, confirm and act, looking again if the screen changes meanwhile. None if declined."""
        looks = 0
        while True:
            looks += 1
            preview = await self.preview(step, locator=locator)
            confirmed = await self.stop_token.guard(_awaited(confirm(preview))) if confirm else preview
            if confirmed is None:
                return None
            try:
                return await self.act(
                    confirmed, origin=origin, recheck=bool(confirm) or isinstance(step, Step)
                )
            except ScreenChanged:
                if looks == _MOST_LOOKS:
                    raise

    async def note(
        self,
        preview: Preview,
        outcome: LogOutcome | None = None,
        *,
        origin: str,
        details: Mapping[str, Any] | None = None,
    ) -> Entry:
        """Log a step that was not done: by default, as the doubt that its look ended in."""
        outcome = outcome or ("skipped" if preview.status == "found" else preview.status)
        return await asyncio.to_thread(self._record, preview, outcome, origin, details)

    def _on_hotkey(self, name: str) -> None:
        if name == "stop":
            self.stop()
        for listener in list(self.hotkey_listeners):
            listener(name)

    async def _preview(self, step: Step | CLA, scene: Scene | None, locator: Locator) -> Preview:
        start = time.perf_counter()
        if not isinstance(step, Step):
            await asyncio.to_thread(self._performer.check, step)
        scene = scene or await self.scene_capture.look()
        window = await asyncio.to_thread(self.scene_capture.receiver, scene.windows)
        if isinstance(step, Step):
            results = [await locator.locate(words, scene) for words in step.descriptions]
            if step.verb == "scroll" and not results:
                results = await asyncio.to_thread(self._scroll_place, scene, window)
        else:
            points = [scene.frame.to_image(DesktopPoint(p.x, p.y)) for p in given_points(step)]
            results = [Result("found", (spot(point),), GIVEN) for point in points]
        focused = [node for node in scene.nodes if "focused" in node.states]
        in_password = self._in_password_field or any(node.role == "password text" for node in focused)
        ms = (time.perf_counter() - start) * 1000
        return Preview(step, scene, tuple(results), window, ms, locator, secret=in_password and not results)

    def _scroll_place(self, scene: Scene, window: Window | None) -> list[Result]:
        """Under the pointer if that is in the window in front, else in the middle of that window."""
        if (pointer := self.scene_capture.pointer()) is None:
            main = max(self.desktop.capture.monitors(), key=lambda monitor: monitor.primary)
            pointer = DesktopPoint(*main.box.centre)
        box = window and scene.frame.box_to_image(window.box).intersection(scene.frame.box)
        point = scene.frame.to_image(pointer)
        return [Result("found", (spot(box.centre if box and not box.contains(point) else point),), GIVEN)]

    async def _act(
        self, preview: Preview, origin: str, recheck: bool, details: Mapping[str, Any] | None, linger: bool
    ) -> Entry:
        actions = preview.actions()
        if all(isinstance(action, WaitAction) for action in actions):
            return await self._logged(preview, origin, details, lambda: self._wait(preview))
        for action in actions:
            await asyncio.to_thread(self._performer.check, action)
        await self._obtain_permission(control=True)
        await asyncio.to_thread(self._safeguards.await_free_keyboard)
        async with input_lock(), self.scene_capture.own_windows_hidden("act"):
            await self._open_menus(preview)
            if recheck:
                await self._safeguards.recheck(preview)
            await asyncio.to_thread(self._safeguards.refuse_own_windows, actions)
            if await asyncio.to_thread(self._safeguards.types_into_password, preview):
                preview = replace(preview, secret=True)
            async with self.scene_capture.watching_outcome() if linger else contextlib.nullcontext():
                return await self._logged(preview, origin, details, lambda: self._send(preview))

    async def _open_menus(self, preview: Preview) -> None:
        if not preview.openers:
            return
        if await asyncio.to_thread(self._menu_has_closed, preview):
            for opener in preview.openers:
                await self._safeguards.recheck_opener(opener)
                await self._send(opener)

    def _menu_has_closed(self, preview: Preview) -> bool:
        if self.desktop.places_windows:
            return not open_menus(self.scene_capture.windows())
        now = self.desktop.capture.grab(self.scene_capture.area)
        return looks_closed(preview.openers, preview.scene.frame, now)

    async def _obtain_permission(self, *, control: bool) -> None:
        """Where the desktop asks the person first, have that over with before anything is looked at."""
        if permission := self.desktop.permission:
            if explanation := await asyncio.to_thread(permission.explanation, control=control):
                await self.explain(explanation)
            await self.stop_token.in_thread(lambda stop: permission.obtain(control=control, stop=stop))

    async def _logged(
        self,
        preview: Preview,
        origin: str,
        details: Mapping[str, Any] | None,
        work: Callable[[], Awaitable[None]],
    ) -> Entry:
        """The entry comes first: what cannot be logged is not done."""
        if preview.masks_text and preview.typed:
            self._secrets.add(preview.typed)
        entry = await asyncio.to_thread(self._record, preview, "started", origin, details)
        ended = replace(entry, outcome="stopped")
        try:
            await work()
            ended = replace(entry, outcome="done", summary=summaries.report(preview, done=True))
        except Stopped:
            raise
        except PointsayError as error:
            outcome: LogOutcome = "not_found" if isinstance(error, TargetNotFound) else "failed"
            ended = replace(entry, outcome=outcome, message=str(error))
            raise
        finally:
            # The input has gone out; reporting a failure now would invite doing it twice.
            with contextlib.suppress(StorageError):
                await asyncio.to_thread(self.log.put, ended)
        return ended

    def _record(
        self, preview: Preview, outcome: LogOutcome, origin: str, details: Mapping[str, Any] | None
    ) -> Entry:
        entry = entry_for(preview, outcome, origin=origin, secrets=tuple(self._secrets), details=details)
        return self.log.put(entry)

    async def _send(self, preview: Preview) -> None:
        def send(stop: threading.Event) -> None:
            for action in preview.actions():
                self._safeguards.give_focus(action, preview)
                secret = isinstance(action, TypeAction) and preview.masks_text
                self._performer.perform(action, stop=stop, secret=secret)
                if isinstance(action, ClickAction):
                    self._in_password_field = any(
                        is_password(preview.scene, each) for each in preview.targets
                    )
                elif isinstance(action, PressAction) and {"tab", "enter"} & set(action.keys):
                    self._in_password_field = False

        await self.stop_token.in_thread(send)

    async def _wait(self, preview: Preview) -> None:
        step = preview.step
        if not (isinstance(step, Step) and step.verb == "wait for"):
            return await self._send(preview)
        deadline, locator = time.monotonic() + step.seconds, preview.locator or self.locator
        async with self.scene_capture.own_windows_hidden("act"):
            while True:
                result = await locator.locate(step.target, await self.scene_capture.look())
                if result.status != "not_found":
                    return None
                if time.monotonic() > deadline:
                    raise TargetNotFound(f"After {step.seconds:g} s, {summaries.doubt(step.target, result)}")
                await asyncio.sleep(_WAIT_POLL_SECONDS)


async def _say_nothing(explanation: str) -> None:
    pass


async def _awaited(answer: Awaitable[Preview | None]) -> Preview | None:
    return await answer
