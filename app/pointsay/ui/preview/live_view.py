"""The live picture of the screen, taken off the UI thread and only while someone can see it."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from pointsay.errors import PointsayError
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Monitor
from pointsay.screen.stacking import front_program

if TYPE_CHECKING:
    from pointsay.control.scene_capture import SceneCapture

_BRISK_SECONDS = 0.1
_IDLE_SECONDS = 0.3
_IDLE_SHARE = 0.02  # of a core, at most, on looks that find nothing new
_MONITOR_SECONDS = 2.0
_MARGIN = 24


class LiveView(QObject):
    changed = Signal()
    monitors_changed = Signal()

    def __init__(self, scene_capture: "SceneCapture") -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.covered: list[Box] = []
        self.front: Box | None = None  # where in `frame` the program in front is
        self.problem = ""
        self.monitors: list[Monitor] = []
        self.monitor = ""  # the name of the one to look at; "" for all
        self.viewers: list[Callable[[], bool]] = []  # each says whether it is showing the live picture
        self._scene_capture = scene_capture
        self._woken = asyncio.Event()
        self._monitors_due = 0.0

    def wake(self) -> None:
        """Call when a viewer may have come into view."""
        self._woken.set()

    def choose_monitor(self, name: str) -> None:
        self.monitor = name
        self._scene_capture.area = next((each.box for each in self.monitors if each.name == name), None)
        self.wake()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            if not any(viewing() for viewing in self.viewers):
                await self._woken.wait()
                continue
            start = time.monotonic()
            is_new = not self._scene_capture.are_own_windows_hidden and await self._refresh()
            cost = time.monotonic() - start
            pause = (
                max(_BRISK_SECONDS, 2 * cost) if is_new else min(max(_IDLE_SECONDS, cost / _IDLE_SHARE), 1.5)
            )
            alarm = asyncio.get_running_loop().call_later(pause, self.wake)
            await self._woken.wait()
            alarm.cancel()

    async def _refresh(self) -> bool:
        before = (self.frame, self.covered, self.front, self.problem)
        try:
            await self._follow_monitors()
            frame, parts = await asyncio.to_thread(self._scene_capture.glance)
            self.frame, self.problem = frame, ""
            self.covered = [frame.box_to_image(part) for part in parts] if frame else []
            window = front_program(await asyncio.to_thread(self._scene_capture.windows)) if frame else None
            self.front = (
                frame.box_to_image(window.box).grown(_MARGIN).intersection(frame.box)
                if frame and window and window.box.area
                else None
            )
        except PointsayError as error:
            self.frame, self.problem, self._monitors_due = None, str(error), 0
        is_new = before != (self.frame, self.covered, self.front, self.problem)
        if is_new:
            self.changed.emit()
        return is_new

    async def _follow_monitors(self) -> None:
        if time.monotonic() < self._monitors_due or not self._scene_capture.desktop.places_windows:
            return
        self._monitors_due = time.monotonic() + _MONITOR_SECONDS
        monitors = await asyncio.to_thread(self._scene_capture.desktop.capture.monitors)
        if monitors != self.monitors:
            self.monitors = monitors
            self.choose_monitor(self.monitor)
            self.monitors_changed.emit()
