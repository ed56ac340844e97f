"""Noticing that the person has taken over: the mouse has moved, or another program has come to the front."""

import asyncio
import contextlib
import itertools
import math
import time
from collections.abc import Callable, Hashable

import psutil

from pointsay.control.preview import Preview
from pointsay.control.scene_capture import SceneCapture
from pointsay.control.summaries import shortened
from pointsay.errors import DesktopError
from pointsay.grounding.offline import words_of
from pointsay.language.step import Step
from pointsay.runner import Guard, Interrupted
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Window
from pointsay.screen.stacking import same_program, window_at

IDLE_SECONDS = 5.0
_LONGEST_PAUSE = 120.0
_REST_SECONDS = 0.6
_JOLT_PIXELS = 8  # a knock on the desk is no takeover
_WINDOW_WORDS = frozenset({"window", "dialog", "program", "app"})
_SWITCHING_KEYS = (
    {"alt", "tab"},
    {"alt", "f2"},
    {"alt", "f4"},
    {"win"},
    {"command", "tab"},
    {"command", "space"},
)


class TakeoverDetector(Guard):
    """Calls block. `step` names the step at hand, which goes back to its program in every row."""

    def __init__(self, scene_capture: SceneCapture) -> None:
        self.step: Hashable = None
        self.only: Window | None = None  # the one program that may be touched
        self._scene_capture = scene_capture
        self._front: Window | None = None
        self._pointer: DesktopPoint | None = None
        self._homes: dict[Hashable, Window] = {}
        self._older: set[int] = set()  # the windows from before the last input
        self._aim: DesktopPoint | None = None  # where we are moving the pointer
        self._may_switch = False
        self._has_begun = False

    async def resume(self) -> None:
        """First the hand that pressed the button has to leave the mouse."""
        last, since = await asyncio.to_thread(self.pointer), time.monotonic()
        was_asked, self._has_begun = self._has_begun or self._scene_capture.own_windows, True
        while was_asked and time.monotonic() - since < _REST_SECONDS:
            await asyncio.sleep(0.05)
            if (now := await asyncio.to_thread(self.pointer)) != last:
                last, since = now, time.monotonic()
        await asyncio.to_thread(self._take_over)

    async def await_idleness(self, has_answer: Callable[[], bool] = lambda: False) -> bool:
        """For a pause with no one to ask: until its program is in front and the mouse rests. False if that never is."""
        start = since = time.monotonic()
        last = None
        while time.monotonic() - since < IDLE_SECONDS and not has_answer():
            now = await asyncio.to_thread(self.pointer)
            if now != last or not await asyncio.to_thread(self.is_back):
                last, since = now, time.monotonic()
            if since - start > _LONGEST_PAUSE:
                return False
            await asyncio.sleep(0.1)
        return True

    def pointer(self) -> DesktopPoint | None:
        return self._scene_capture.pointer()

    def front(self) -> Window | None:
        return self._scene_capture.receiver(self._scene_capture.windows())

    def is_back(self) -> bool:
        """Whether the flow's program is in front."""
        return self._belongs(self.front())

    def _take_over(self) -> None:
        """Start, or go on after the person has had the desktop: bring back the window that was in use."""
        windows, wanted = self._scene_capture.windows(), self._front if self._homes else self.only
        if wanted and not wanted.furniture and not (self._front and self.is_back()):
            for window in [each for each in windows if same_program(each, wanted) and not each.popup][-1:]:
                with contextlib.suppress(DesktopError):
                    self._scene_capture.desktop.windows.activate(window)
        if not (self._homes and self._front and any(same_program(each, self._front) for each in windows)):
            self._front = self.front()
        self._pointer, self._older = self.pointer(), {window.id for window in windows}

    def check(self, description: str = "", *, waiting: bool = False) -> None:
        """Raise `Interrupted`. A step that is only `waiting` may be waiting for a new program."""
        pointer = self.pointer()
        if pointer and pointer == self._aim:
            self._pointer = pointer
        if pointer and self._pointer and math.dist(pointer, self._pointer) > _JOLT_PIXELS:
            raise Interrupted("The mouse was moved.")
        front = self.front()
        if front is None or self._belongs(front):
            self._front = front or self._front
        elif self._may_switch or _is_named(front, description) or self._has_closed(front):
            self._front = front
        elif not (waiting and front.id not in self._older):
            raise Interrupted(
                f'Another program came to the front: "{shortened(front.title or front.app, 40)}".'
            )

    def allows(self, window: Window, description: str) -> bool:
        if window.popup and not window.pid:  # LibreOffice's menus do not say whose they are
            window = self.front() or window
        if self.only:
            return same_program(window, self.only)
        if home := self._homes.get(self.step):
            # Its program may have been started anew for this row.
            return _is_kin(window, home) or (window.app == home.app and not psutil.pid_exists(home.pid or 0))
        is_open = not self._homes and self._front and (self._front.furniture or _started_us(self._front))
        if is_open or window.furniture or window.id not in self._older or _is_named(window, description):
            return True
        return self._belongs(window) or any(_is_kin(window, home) for home in self._homes.values())

    def may_reach(self, window: Window) -> bool:
        return self.only is None or same_program(window, self.only)

    def saw(self, preview: Preview) -> None:
        """What a step waited for has shown. If that is in the program in front, the flow goes on there."""
        window = _window_for(preview)
        if preview.targets and window and preview.window and same_program(window, preview.window):
            self._front = self._homes[self.step] = preview.window

    def aimed(self, preview: Preview) -> None:
        self._aim = preview.scene.frame.to_desktop(preview.targets[0].point) if preview.targets else None

    def moved_to(self, window: Window | None) -> None:
        self._may_switch = window is None
        if window:
            self._front = self._homes[self.step] = window

    def acted(self, preview: Preview) -> None:
        step, window = preview.step, _window_for(preview)
        if window:
            self._front = self._homes[self.step] = window
        if preview.targets:
            self._pointer = preview.scene.frame.to_desktop(preview.targets[-1].point)
        self._older = {each.id for each in preview.scene.windows}
        is_launcher = bool(window and window.furniture)
        is_press = isinstance(step, Step) and step.verb == "press"
        is_switch = is_press and any(keys <= set(getattr(step, "keys", ())) for keys in _SWITCHING_KEYS)
        self._may_switch = is_launcher or is_switch or (self._may_switch and not preview.targets)

    def _belongs(self, window: Window | None) -> bool:
        return window is None or self._front is None or _is_kin(window, self._front)

    def _has_closed(self, front: Window) -> bool:
        """The flow closed its program, and one that it used before is in front again."""
        was = self._front
        is_known = any(same_program(front, home) for home in self._homes.values())
        return bool(
            was and is_known and not any(same_program(each, was) for each in self._scene_capture.windows())
        )


def _window_for(preview: Preview) -> Window | None:
    scene = preview.scene
    under = preview.targets and window_at(scene.windows, scene.frame.to_desktop(preview.targets[0].point))
    return under if under and not under.popup else preview.window


def _is_kin(window: Window, program: Window) -> bool:
    """A program's dialogs may come from a helper of its own, or from the desktop's portal."""
    if same_program(window, program) or "desktop-portal" in window.app.lower():
        return True
    with contextlib.suppress(psutil.Error):
        return bool(
            window.pid and program.pid in {parent.pid for parent in psutil.Process(window.pid).parents()}
        )
    return False


def _started_us(window: Window) -> bool:
    """Such as the terminal of a script: it is in front, and is not what the flow is for."""
    with contextlib.suppress(psutil.Error):
        return window.pid in {parent.pid for parent in psutil.Process().parents()}
    return False


def _is_named(window: Window, description: str) -> bool:
    """As in "Save in the Invoices window"."""
    words, own = words_of(description), {*words_of(window.title), *words_of(window.app)}
    return any(after in _WINDOW_WORDS and word in own - {"the"} for word, after in itertools.pairwise(words))
