"""Pictures of the screen through mss, and news of changes through the DAMAGE extension."""

import contextlib
import functools
import struct
from collections.abc import Iterator

import mss
from mss.exception import ScreenShotError
from PIL import Image
from Xlib import X

from pointsay.desktop.x11.connection import Server, X11Connection
from pointsay.errors import BadInput, DesktopError, Unsupported
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.screen.scene import Monitor

_QUERY_VERSION, _CREATE, _SUBTRACT = 0, 1, 3
_REPORT_NEW_RECTANGLES = 1
_AT_ONCE, _BAND = 1920 * 1200, 128  # in pixels, and in rows


class X11Capture:
    def __init__(self, connection: X11Connection) -> None:
        self._connection = connection
        self._watched: Server | None = None
        self._damage = 0

    def monitors(self) -> list[Monitor]:
        with self._camera() as camera:
            return _monitors(camera)

    def grab(self, area: DesktopBox | None = None) -> Frame:
        with self._camera() as camera:
            boxes: list[Box] = [monitor.box for monitor in _monitors(camera)]
            desktop = functools.reduce(Box.union, boxes)
            box = desktop if area is None else desktop.intersection(area)
            if box is None:
                raise BadInput(
                    f"The area {tuple(area or ())} is off the screen, which spans {tuple(desktop)}."
                )
            image = _in_bands(camera, box)
        return Frame(_without_gaps(image, box, boxes), DesktopPoint(box.left, box.top))

    def changes(self) -> list[DesktopBox]:
        with self._connection.use() as server:
            drawn = None
            with contextlib.suppress(Unsupported):
                drawn = self._drawn(server)
            if drawn is not None:
                return drawn
            root = server.root.get_geometry()
        return [DesktopBox(Box(0, 0, root.width, root.height))]

    def _drawn(self, server: Server) -> list[DesktopBox] | None:
        """None at first, and when the monitors have changed."""
        damage = server.extension("DAMAGE")
        fresh = server is not self._watched
        if fresh:
            self._watch(server, damage.major_opcode)
        server.tell(damage.major_opcode, _SUBTRACT, struct.pack("=3I", self._damage, 0, 0))
        events = server.events()
        if fresh or any(event[0] == X.ConfigureNotify for event in events):
            return None
        areas = (struct.unpack_from("=hhHH", event, 16) for event in events if event[0] == damage.first_event)
        return [DesktopBox(Box(x, y, x + width, y + height)) for x, y, width, height in areas]

    def _watch(self, server: Server, opcode: int) -> None:
        server.ask(opcode, _QUERY_VERSION, struct.pack("=II", 1, 1)).read()
        self._damage = server.display.display.allocate_resource_id()
        server.tell(
            opcode, _CREATE, struct.pack("=IIB", self._damage, server.root.id, _REPORT_NEW_RECTANGLES)
        )
        server.root.change_attributes(event_mask=X.StructureNotifyMask)
        self._watched = server

    @contextlib.contextmanager
    def _camera(self) -> Iterator[mss.MSS]:
        """A new one each time, because mss never reads the list of monitors twice."""
        try:
            with mss.MSS(display=self._connection.name) as camera:
                yield camera
        except ScreenShotError as cause:
            raise DesktopError(
                f"Could not capture the display {self._connection.name}: {cause}. "
                "`pointsay doctor` says what is missing."
            ) from cause


def _monitors(camera: mss.MSS) -> list[Monitor]:
    boxes = [Box(0, 0, m["width"], m["height"]).moved(m["left"], m["top"]) for m in camera.monitors]
    found: dict[Box, tuple[str, bool]] = {}  # mirrored monitors count once
    for facts, whole in zip(camera.monitors[1:], boxes[1:], strict=True):
        # X11 has no pixels outside its root window, whatever a monitor claims.
        if box := whole.intersection(boxes[0]):
            name, primary = found.get(box, (facts.get("name") or facts.get("output", ""), False))
            found[box] = (name, primary or bool(facts.get("is_primary")))
    ordered = sorted(found.items()) or [(boxes[0], ("", True))]
    return [
        Monitor(name or f"Monitor {number}", DesktopBox(box), primary)
        for number, (box, (name, primary)) in enumerate(ordered, 1)
    ]


def _in_bands(camera: mss.MSS, area: Box) -> Image.Image:
    """mss holds every thread while it copies a picture, which for all of a 4K screen takes over 50 ms."""

    def band(top: int, rows: int) -> Image.Image:
        shot = camera.grab((area.left, top, area.right, min(top + rows, area.bottom)))
        return Image.frombuffer("RGB", shot.size, shot.raw, "raw", "BGRX")

    if area.area <= _AT_ONCE:
        return band(area.top, area.height)
    image = Image.new("RGB", (area.width, area.height), None)
    for top in range(area.top, area.bottom, _BAND):
        image.paste(band(top, _BAND), (0, top - area.top))
    return image


def _without_gaps(image: Image.Image, area: Box, monitors: list[Box]) -> Image.Image:
    """Windows are drawn between monitors too, where nobody can see or click them."""
    if any(area.intersection(monitor) == area for monitor in monitors):
        return image
    shown = Image.new("RGB", image.size)
    for monitor in monitors:
        if part := area.intersection(monitor):
            part = part.moved(-area.left, -area.top)
            shown.paste(image.crop(part), part[:2])
    return shown
