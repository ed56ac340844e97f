"""The practice window, for the flows that run on it."""

import asyncio
import time
from collections.abc import Callable

from pointsay.control.scene_capture import SceneCapture
from pointsay.errors import DesktopError
from pointsay.practice.contents import TITLE
from pointsay.practice.window import PracticeWindow
from pointsay.screen.scene import Window

_MAPPING_SECONDS = 10.0


async def practice_window(scene_capture: SceneCapture, start: Callable[[], PracticeWindow]) -> Window | None:
    """The one that is open, or else one from `start`. None where the desktop does not list its windows."""

    def find() -> Window | None:
        return next((window for window in reversed(scene_capture.windows()) if window.title == TITLE), None)

    if not await asyncio.to_thread(find):
        await start().opened()
    deadline = time.monotonic() + _MAPPING_SECONDS
    while not (window := await asyncio.to_thread(find)) and scene_capture.desktop.places_windows:
        if time.monotonic() > deadline:
            raise DesktopError("The practice window is not showing. Bring it up, then try again.")
        await asyncio.sleep(0.05)
    return window
