"""The last checks before input goes out."""

import asyncio
import functools
import time
from collections.abc import Sequence
from dataclasses import replace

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
from pointsay.control.preview import Landmark, Preview, given_points
from pointsay.control.recheck import landmark_is_unchanged, target_area, target_is_unchanged
from pointsay.control.scene_capture import SceneCapture
from pointsay.errors import DesktopError, KeyboardLost, ScreenChanged
from pointsay.grounding.result import Candidate
from pointsay.screen.comparing import has_same_shapes
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopPoint
from pointsay.screen.stacking import front_program, open_menus, window_at

_SETTLE_SECONDS = 1.2  # for a fade to end, a menu to open, or a clock to tick
_RELEASE_SECONDS = 3.0


class Safeguards:
    def __init__(self, scene_capture: SceneCapture) -> None:
        self._scene_capture = scene_capture
        self._desktop = scene_capture.desktop

    def await_free_keyboard(self) -> None:
        if not self._desktop.hotkeys.wait_for_release(_RELEASE_SECONDS):
            raise DesktopError("A key is being held down, and would change the step. Let go, then try again.")

    async def recheck(self, preview: Preview, *, may_gain: bool = False) -> tuple[Preview, Frame]:
        """Raise `ScreenChanged` unless the targets, their landmarks and the window in front are as previewed.

        A landmark that keeps changing is a clock or a progress bar, unless the description names it. The
        preview comes back without those, and with the picture that was compared.
        """
        deadline, earlier = time.monotonic() + _SETTLE_SECONDS, None
        while True:
            try:
                now, changed = await asyncio.to_thread(self._compare, preview, may_gain)
            except ScreenChanged:
                if time.monotonic() > deadline:
                    raise
            else:
                if not changed:
                    return preview, now
                if any(each.is_named for each in changed) or time.monotonic() > deadline:
                    raise ScreenChanged(
                        f"What is beside {summaries.name_of(preview.targets[0])} has changed."
                    )
                earlier = earlier or now
                live = [each for each in changed if not has_same_shapes(earlier, now, each.box, lines=1)]
                preview = replace(preview, landmarks=tuple(set(preview.landmarks or ()) - set(live)))
            await asyncio.sleep(0.1)

    def last_check(self, preview: Preview) -> None:
        """With the pointer in place and nothing left to wait for. Hover may have added to the picture."""
        frame, marks = preview.scene.frame, preview.landmarks or ()
        boxes = [*map(target_area, preview.targets), *(each.box for each in marks)]
        if not boxes:
            return
        area = functools.reduce(Box.union, boxes).grown(2).intersection(frame.box) or frame.box
        now = self._desktop.capture.grab(frame.box_to_desktop(area if frame.scale == 1 else frame.box))
        if not (
            all(target_is_unchanged(preview.scene, now, each, may_gain=True) for each in preview.targets)
            and all(landmark_is_unchanged(frame, now, each, may_gain=True) for each in marks)
        ):
            raise _moved(preview.targets[0])

    def grab(self, preview: Preview) -> Frame:
        """What the preview's picture shows, as it is now."""
        frame = preview.scene.frame
        return self._scene_capture.grab(self._scene_capture.windows(), frame.box_to_desktop(frame.box))

    def with_secrecy(self, preview: Preview) -> Preview:
        """Only once a program has the keyboard does it say whether that is in a password field."""
        if not preview.typed or preview.targets or preview.masks_text:
            return preview
        self.give_focus(TypeAction(text=""), preview)
        nodes = self._desktop.accessibility.nodes(preview.scene.frame, self._scene_capture.windows())
        is_password = any(node.role == "password text" and "focused" in node.states for node in nodes)
        return replace(preview, secret=is_password)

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

    def give_focus(self, action: CLA, preview: Preview, *, may_activate: bool = True) -> None:
        """Before keys are sent, make sure that they go to the window that was previewed.

        Unless it `may_activate`, a click has gone before them, and a window that it opened ends the step.
        """
        if not isinstance(action, TypeAction | PressAction | KeyDownAction | HoldKeyAction):
            return
        windows = self._scene_capture.windows()
        if open_menus(windows):  # it holds the keyboard, and a change of focus would close it
            return
        wanted, focused = preview.window, self._scene_capture.focused()
        if not may_activate and focused and focused.id not in {each.id for each in preview.scene.windows}:
            raise KeyboardLost(
                f'"{summaries.shortened(focused.title, 40)}" took the keyboard, so nothing was typed.'
            )
        if preview.targets:
            wanted = window_at(windows, preview.scene.frame.to_desktop(preview.targets[0].point))
        if wanted and not wanted.own and (focused is None or focused.id != wanted.id):
            self._desktop.windows.activate(wanted)
            focused = self._scene_capture.focused()
        if focused and focused.own:
            raise DesktopError("No other program has the keyboard. Click where the keys should go first.")

    def _compare(self, preview: Preview, may_gain: bool) -> tuple[Frame, list[Landmark]]:
        """Raise if a target changed; else return the screen, and the landmarks that did."""
        scene, windows = preview.scene, self._scene_capture.windows()
        front = self._scene_capture.receiver(windows)
        if front and front.furniture and not (preview.window and preview.window.furniture):
            front = front_program(windows)  # the taskbar may get the keyboard when our window hides
        if (front and front.id) != (preview.window and preview.window.id):
            raise ScreenChanged("Another window has come to the front.")
        now = self._scene_capture.grab(windows, scene.frame.box_to_desktop(scene.frame.box))
        for target in preview.targets:
            place = scene.frame.to_desktop(target.point)
            before, after = window_at(scene.windows, place), window_at(windows, place)
            # A menu that is opened again may be a new window, so for menus the place has to do.
            was, is_now = (each and (each.box, each.popup or each.id) for each in (before, after))
            if was != is_now or not target_is_unchanged(scene, now, target, may_gain=may_gain):
                raise _moved(target)
        marks = preview.landmarks or ()
        return now, [each for each in marks if not landmark_is_unchanged(scene.frame, now, each)]


def _moved(target: Candidate) -> ScreenChanged:
    name = summaries.name_of(target)
    return ScreenChanged(f"{name[0].upper()}{name[1:]} has moved or changed.")
