"""Pictures of the screen through mss."""

import contextlib
import sys
from collections.abc import Iterator

import mss
from mss.exception import ScreenShotError
from PIL import Image

from pointsay.desktop.native.screens import everywhere, join, numbered
from pointsay.desktop.win32.api import Api
from pointsay.errors import DesktopError
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Monitor


class Win32Capture:
    def __init__(self, api: Api) -> None:
        self._api = api

    def monitors(self) -> list[Monitor]:
        with self._camera() as camera:
            return _monitors(camera)

    def grab(self, area: DesktopBox | None = None) -> Frame:
        with self._camera() as camera:
            return join(_monitors(camera), area, lambda part: _picture(camera, part))

    def changes(self) -> list[DesktopBox]:
        return everywhere(self.monitors())

    @contextlib.contextmanager
    def _camera(self) -> Iterator[mss.MSS]:
        """A new one each time: it keeps its first list of monitors, and belongs to one thread."""
        try:
            with self._api.real_pixels(), mss.MSS() as camera:
                _keep_the_pointer_steady()
                yield camera
        except ScreenShotError as cause:
            raise DesktopError(
                "Windows would not show Pointsay the screen. Unlock it, answer any permission prompt, and "
                "keep a Remote Desktop window from being minimised; then try again."
            ) from cause


def _keep_the_pointer_steady() -> None:
    """mss has no option to leave out CAPTUREBLT, which hides the pointer for each picture (its issue 179).

    The flag is for layered windows, which a composited desktop includes without it.
    """
    if gdi := sys.modules.get("mss.windows.gdi"):
        vars(gdi)["CAPTUREBLT"] = 0


def _monitors(camera: mss.MSS) -> list[Monitor]:
    return numbered(
        (Box(0, 0, each["width"], each["height"]).moved(each["left"], each["top"]), each["is_primary"])
        for each in camera.monitors[1:]
    )


def _picture(camera: mss.MSS, part: Box) -> Image.Image:
    shot = camera.grab({"left": part.left, "top": part.top, "width": part.width, "height": part.height})
    return Image.frombytes("RGB", shot.size, shot.raw, "raw", "BGRX")
