"""The last checks before input goes out."""

import asyncio
import time
from collections.abc import Sequence

from pointsay.actions import (
    CLA,
    ClickAction,
    HoldKeyAction,
    KeyDownAction,
    MouseDownAction,
    MoveAction,
    PressAction,
    ScrollAction,
    TypeAction,
)
from pointsay.control import summaries
from pointsay.control.preview import GIVEN, PERSON, Preview, given_points
from pointsay.control.scene_capture import SceneCapture
from pointsay.errors import DesktopError, ScreenChanged
from pointsay.language.step import Step
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.stacking import front_program, open_menus, window_at

_SETTLE_SECONDS = 1.0  # for a fade to end, or a menu to open
_RELEASE_SECONDS = 3.0


class Safeguards:
    def __init__(self, scene_capture: SceneCapture) -> None:
        self._scene_capture = scene_capture
        self._desktop = scene_capture.desktop

    def await_free_keyboard(self) -> None:
        if not self._desktop.hotkeys.wait_for_release(_RELEASE_SECONDS):
            raise DesktopError("A key is being held down, and would change the step. Let go, then try again.")

    async def recheck(self, preview: Preview) -> None:
        """Raise `ScreenChanged` unless the targets and the window in front are those of the preview."""
        deadline = time.monotonic() + _SETTLE_SECONDS
        while True:
            try:
                in_changed_rows = await asyncio.to_thread(self._compare, preview)
                break
            except ScreenChanged:
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.1)
        for end in in_changed_rows:
            if not await self._is_still_meant(preview, end):
                raise ScreenChanged(f"What is beside {summaries.name_of(preview.targets[end])} has changed.")
        if in_changed_rows:  # looking again took time
            await asyncio.to_thread(self._compare, preview)

    async def recheck_opener(self, opener: Preview) -> None:
        """A menu's title may keep the highlight and underline that closing it by key gave it."""
        try:
            await asyncio.to_thread(self._compare, opener)
        except ScreenChanged:
            await asyncio.sleep(0.2)
            if not await self._is_still_meant(opener, 0):
                await self.recheck(opener)

    def types_into_password(self, preview: Preview) -> bool:
        """Only once a program has the keyboard does it say which of its fields has."""
        if not preview.typed or preview.targets or preview.masks_text:
            return False
        self.give_focus(TypeAction(text=""), preview)
        nodes = self._desktop.accessibility.nodes(preview.scene.frame, self._scene_capture.windows())
        return any(node.role == "password text" and "focused" in node.states for node in nodes)

    def refuse_own_windows(self, actions: Sequence[CLA]) -> None:
        windows = self._scene_capture.windows()
        for action in actions:
            places = [DesktopPoint(point.x, point.y) for point in given_points(action)]
            if not places and isinstance(action, ClickAction | MouseDownAction | ScrollAction):
                places = [self._desktop.input.position()]
            covering = (window_at(windows, place) for place in places)
            if not isinstance(action, MoveAction) and any(window and window.own for window in covering):
                raise DesktopError(
                    "One of Pointsay's own windows covers that point. Move it, then try again."
                )

    def give_focus(self, action: CLA, preview: Preview) -> None:
        """Before keys are sent, make sure that they go to the window that was previewed."""
        if not isinstance(action, TypeAction | PressAction | KeyDownAction | HoldKeyAction):
            return
        windows = self._scene_capture.windows()
        if open_menus(windows):  # it holds the keyboard, and a change of focus would close it
            return
        wanted, focused = preview.window, self._scene_capture.focused()
        if preview.targets:
            wanted = window_at(windows, preview.scene.frame.to_desktop(preview.targets[0].point))
        if wanted and not wanted.own and (focused is None or focused.id != wanted.id):
            self._desktop.windows.activate(wanted)
            focused = self._scene_capture.focused()
        if focused and focused.own:
            raise DesktopError("No other program has the keyboard. Click where the keys should go first.")

    def _compare(self, preview: Preview) -> list[int]:
        """Raise if a target changed; else return the ends whose surroundings did."""
        from pointsay.control.recheck import row_is_unchanged, target_is_unchanged

        scene, windows = preview.scene, self._scene_capture.windows()
        front = self._scene_capture.receiver(windows)
        if front and front.furniture and not (preview.window and preview.window.furniture):
            front = front_program(windows)  # the taskbar may get the keyboard when our window hides
        if (front and front.id) != (preview.window and preview.window.id):
            raise ScreenChanged("Another window has come to the front.")
        if not preview.targets:
            return []
        now = self._scene_capture.grab(windows, scene.frame.box_to_desktop(scene.frame.box))
        for target in preview.targets:
            place = scene.frame.to_desktop(target.point)
            before, after = window_at(scene.windows, place), window_at(windows, place)
            # A menu that is opened again may be a new window, so for menus the place has to do.
            was, is_now = (each and (each.box, each.popup or each.id) for each in (before, after))
            if was != is_now or not target_is_unchanged(scene, now, target):
                name = summaries.name_of(target)
                raise ScreenChanged(f"{name[0].upper()}{name[1:]} has moved or changed.")
        return [end for end, target in enumerate(preview.targets) if not row_is_unchanged(scene, now, target)]

    async def _is_still_meant(self, preview: Preview, end: int) -> bool:
        source = preview.results[end].source
        if source == PERSON:
            return False
        if source == GIVEN or not (isinstance(preview.step, Step) and preview.locator):
            return True
        result = await preview.locator.locate(
            preview.step.descriptions[end], await self._scene_capture.look()
        )
        return bool(result.target and result.target.box.contains(preview.targets[end].point))
