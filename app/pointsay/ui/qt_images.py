"""Between Pillow and Qt."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QImage

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box

if TYPE_CHECKING:
    from PIL.Image import Image


def to_qimage(image: "Image") -> QImage:
    pixels = image.tobytes("raw", "RGBX")
    return QImage(pixels, *image.size, QImage.Format.Format_RGBX8888).convertedTo(QImage.Format.Format_RGB32)


def from_qimage(image: QImage) -> "Image":
    from PIL import Image

    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    return Image.frombytes(
        "RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine()
    )


def shoot_screens() -> dict[Box, QImage]:
    """Each screen by its place, where Qt can take it without asking. It needs nothing heavy loaded."""
    if QGuiApplication.platformName() not in ("xcb", "windows"):
        return {}
    shots = ((each.geometry().topLeft(), each.grabWindow(0).toImage()) for each in QGuiApplication.screens())
    return {
        Box(0, 0, image.width(), image.height()).moved(at.x(), at.y()): image
        for at, image in shots
        if not image.isNull()
    }


def joined(shots: dict[Box, QImage]) -> Frame | None:
    from pointsay.desktop.native.screens import join, numbered

    if not shots:
        return None
    return join(numbered((box, False) for box in shots), None, lambda box: from_qimage(shots[box]))
