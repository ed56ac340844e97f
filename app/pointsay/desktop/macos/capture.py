"""Pictures of each display, with all of its pixels."""

import threading
from concurrent.futures import Future
from typing import Any

from PIL import Image

from pointsay.desktop.macos.frameworks import Frameworks, box_of
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.native.screens import everywhere, join, numbered
from pointsay.errors import DesktopError
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Monitor

_MAX_DISPLAYS = 32
_QUARTZ_SECONDS = 5.0
_ONE_AT_A_TIME = threading.Lock()


class MacCapture:
    def __init__(self, mac: Frameworks, permission: MacPermission) -> None:
        self._mac, self._quartz, self._permission = mac, mac.quartz, permission

    def monitors(self) -> list[Monitor]:
        quartz = self._quartz
        _, displays, _ = quartz.CGGetActiveDisplayList(_MAX_DISPLAYS, None, None)
        bounds = {display: quartz.CGDisplayBounds(display) for display in displays or ()}
        return numbered(
            (box_of(*origin, *size), bool(quartz.CGDisplayIsMain(display)))
            for display, (origin, size) in bounds.items()
        )

    def grab(self, area: DesktopBox | None = None) -> Frame:
        self._permission.require_sight()
        with self._mac.pool():
            return join(self.monitors(), area, lambda part: self._in_time(part) or _by_capture_kit(part))

    def changes(self) -> list[DesktopBox]:
        return everywhere(self.monitors())

    def _in_time(self, part: Box) -> Image.Image | None:
        """Two calls at once can block each other for 30 seconds (python-mss issue 436)."""
        picture: Future[Image.Image | None] = Future()

        def take() -> None:
            try:
                with self._mac.pool():
                    picture.set_result(self._by_quartz(part))
            except Exception as error:
                picture.set_exception(error)
            finally:
                _ONE_AT_A_TIME.release()

        if not _ONE_AT_A_TIME.acquire(timeout=_QUARTZ_SECONDS):
            return None
        threading.Thread(target=take, name="pointsay-capture", daemon=True).start()
        try:
            return picture.result(_QUARTZ_SECONDS)
        except TimeoutError:
            return None

    def _by_quartz(self, part: Box) -> Image.Image | None:
        """The quick way, which Apple has been withdrawing since macOS 15."""
        quartz = self._quartz
        create = getattr(quartz, "CGWindowListCreateImage", None)
        image = create and create(
            ((part.left, part.top), (part.width, part.height)),
            quartz.kCGWindowListOptionOnScreenOnly,
            quartz.kCGNullWindowID,
            quartz.kCGWindowImageBestResolution,
        )
        if image is None or not self._is_bgra(image):
            return None
        size = quartz.CGImageGetWidth(image), quartz.CGImageGetHeight(image)
        data = bytes(quartz.CGDataProviderCopyData(quartz.CGImageGetDataProvider(image)))
        return Image.frombytes("RGB", size, data, "raw", "BGRX", quartz.CGImageGetBytesPerRow(image))

    def _is_bgra(self, image: Any) -> bool:
        quartz = self._quartz
        order = quartz.CGImageGetBitmapInfo(image) & quartz.kCGImageByteOrderMask
        return bool(
            order == quartz.kCGImageByteOrder32Little and quartz.CGImageGetBitsPerComponent(image) == 8
        )


def _by_capture_kit(part: Box) -> Image.Image:
    import xa11y

    try:
        shot = xa11y.screenshot(region=(part.left, part.top, part.width, part.height))
    except xa11y.XA11yError as cause:
        raise DesktopError(
            f"macOS would not show Pointsay the screen ({cause}). Unlock it, then run `pointsay doctor`."
        ) from cause
    return Image.frombytes("RGB", (shot.width, shot.height), shot.pixels, "raw", "RGBX")
