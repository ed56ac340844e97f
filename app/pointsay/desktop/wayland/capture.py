"""Pictures from the ScreenCast portal's streams or, where those cannot be had, from the Screenshot portal."""

import contextlib
import functools
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlparse

from dbus_fast import Variant
from PIL import Image

from pointsay.desktop.wayland.pipewire import NoVideo, Picture, Video
from pointsay.desktop.wayland.portal import Portal, Refused
from pointsay.desktop.wayland.sharing import PortalSession, Sharing
from pointsay.errors import BadInput, DesktopError
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.screen.images import load_image
from pointsay.screen.scene import Monitor

View = tuple[DesktopBox, Image.Image]

_EVERYWHERE = DesktopBox(Box(-(2**15), -(2**15), 2**15, 2**15))
_WAITS = ((0.5, 1.5), (2.0, 3.0), (4.0, 6.0), (10.0,))  # seconds, for each connection in turn
_log = logging.getLogger(__name__)


class PortalCapture:
    def __init__(self, portal: Portal, sharing: Sharing) -> None:
        self._portal, self._sharing = portal, sharing
        self._taking = threading.Lock()
        self._has_video: bool | None = None  # None until the session has been tried
        self._session: PortalSession | None = None
        self._video: Video | None = None
        self._sizes: dict[DesktopBox, tuple[int, int]] = {}  # in pixels
        sharing.on_ended.append(self.close)

    def monitors(self) -> list[Monitor]:
        session = self._sharing.to_see()
        boxes = [stream.box for stream in session.streams] if session else [self._screenshot(None)[0]]
        main = next((box for box in boxes if box.contains((0, 0))), boxes[0])
        return [Monitor(f"Monitor {number}", box, box is main) for number, box in enumerate(boxes, 1)]

    def grab(self, area: DesktopBox | None = None) -> Frame:
        session = self._sharing.to_see()
        if streamed := self._streamed(session):
            return compose([(box, picture.image) for box, picture in streamed], area)
        return compose([self._screenshot(session)], area)

    def changes(self) -> list[DesktopBox]:
        return [_EVERYWHERE]

    def is_unscaled(self, box: DesktopBox) -> bool:
        """Whether the monitor at `box` is known to have one pixel to a desktop unit."""
        session = self._sharing.to_see()
        if session is not self._session or self._has_video is None:
            self._streamed(session)
        return self._sizes.get(box) == (box.width, box.height)

    def close(self) -> None:
        video, self._video = self._video, None
        if video:
            video.close()

    def _streamed(self, session: PortalSession | None) -> list[tuple[DesktopBox, Picture]]:
        """Empty where the session never gave a picture. One that stops giving them is an error."""
        with self._taking:
            if session is not self._session:
                self.close()
                self._session, self._has_video, self._sizes = session, None, {}
            if session is None or self._has_video is False:
                return []
            try:
                pictures = self._take(session)
            except NoVideo:
                self._sharing.to_see()  # says so if the cause is that sharing has ended
                if self._has_video:
                    raise
                self._has_video = False
                return []
            streamed = list(zip((stream.box for stream in session.streams), pictures, strict=True))
            self._has_video, self._sizes = True, {box: picture.size for box, picture in streamed}
            return streamed

    def _take(self, session: PortalSession) -> list[Picture]:
        """A stream that fails or falls silent is replaced: screenshots would bring a dialog of their own."""
        for waits in _WAITS:
            try:
                return (self._video or self._connect(session)).take(waits)
            except NoVideo as error:
                _log.info("%s", fault := error)
                self.close()
        raise fault

    def _connect(self, session: PortalSession) -> Video:
        try:
            reply = self._portal.call("ScreenCast.OpenPipeWireRemote", "oa{sv}", session.handle, {})
        except DesktopError as error:
            raise NoVideo(str(error)) from error
        video = Video(reply.unix_fds[reply.body[0]], [stream.node for stream in session.streams])
        self._video = video
        return video

    def _screenshot(self, session: PortalSession | None) -> View:
        if session and len(session.streams) > 1 and not all(stream.is_placed for stream in session.streams):
            raise DesktopError(
                "The desktop sends no video, and does not say which monitor is where in a screenshot. "
                "Install pipewire and log in again, or use one monitor."
            )
        image = self._screenshot_image()
        if session is None:
            return DesktopBox(Box(0, 0, *image.size)), image
        box = _extent([stream.box for stream in session.streams])
        if abs(image.height * box.width / image.width - box.height) > 2:
            raise DesktopError("The screenshot does not match the shared monitors. Share all of them.")
        return box, image

    def _screenshot_image(self) -> Image.Image:
        try:
            results = self._portal.request(
                "Screenshot.Screenshot", "s", "", stop=threading.Event(), interactive=Variant("b", False)
            )
        except Refused as error:
            raise Refused(f"Pointsay may not take screenshots. {error} Try again, and allow it.") from error
        path = Path(unquote(urlparse(results["uri"]).path, errors="surrogateescape"))
        try:
            return load_image(path)
        except BadInput as error:
            raise DesktopError(
                "The desktop's screenshot could not be read. Run `pointsay doctor`."
            ) from error
        finally:
            with contextlib.suppress(OSError):
                path.unlink()  # the portal saves it among the person's pictures


def compose(views: Sequence[View], area: DesktopBox | None) -> Frame:
    """One frame of `area`, as sharp as the sharpest monitor in it."""
    whole = _extent([box for box, _ in views])
    wanted = whole.intersection(area or whole)
    if wanted is None:
        raise BadInput("That area is not on a shared monitor. Choose another, or share that monitor too.")
    parts = [(part, box, image) for box, image in views if (part := box.intersection(wanted))]
    scale = max((image.width / box.width for _, box, image in parts), default=1.0)
    canvas = Image.new("RGB", (round(wanted.width * scale), round(wanted.height * scale)))
    for part, box, image in parts:
        piece = image.crop(part.moved(-box.left, -box.top).scaled(image.width / box.width))
        place = part.moved(-wanted.left, -wanted.top).scaled(scale)
        if max(abs(piece.width - place.width), abs(piece.height - place.height)) > 1:
            piece = piece.resize((place.width, place.height), Image.Resampling.BICUBIC)
        canvas.paste(piece, place[:2])
    return Frame(canvas, DesktopPoint(wanted.left, wanted.top), scale)


def _extent(boxes: Sequence[Box]) -> DesktopBox:
    return DesktopBox(functools.reduce(Box.union, boxes))
