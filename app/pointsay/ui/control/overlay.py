"""The preview, marked on the real screen."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBitmap, QGuiApplication, QImage, QPainter, QPaintEvent, QRegion, QScreen
from PySide6.QtWidgets import QWidget

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.ui.preview.markers import Marker, paint_mark, rect_of
from pointsay.ui.qt_images import to_qimage

_MARGIN = 40


def screen_box(screen: QScreen) -> DesktopBox:
    """Qt scales a screen's size but not its origin. Only on macOS are desktop units its logical ones."""
    ratio = 1 if QGuiApplication.platformName() == "cocoa" else screen.devicePixelRatio()
    place = screen.geometry()
    return DesktopBox(Box(0, 0, place.width(), place.height()).scaled(ratio).moved(place.x(), place.y()))


class Overlay(QWidget):
    """One for each screen. It is cut to the shape of its marks, since translucency needs a compositor."""

    def __init__(self, screen: QScreen) -> None:
        kind = Qt.WindowType
        super().__init__(
            None,
            kind.Tool
            | kind.FramelessWindowHint
            | kind.WindowStaysOnTopHint
            | kind.X11BypassWindowManagerHint
            | kind.WindowTransparentForInput
            | kind.WindowDoesNotAcceptFocus,
        )
        self.setWindowTitle("Pointsay marks")
        self.setScreen(screen)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._home = screen
        self._picture = QImage()

    def draw(self, frame: Frame, marks: Sequence[Marker], ghosts: Sequence[Box] = ()) -> bool:
        """Draw `marks` over the `ghosts` parts of `frame`. False if none of it falls on this screen."""
        box, ratio = screen_box(self._home), self._home.devicePixelRatio()
        scale = self._home.geometry().width() / box.width / frame.scale
        corner = frame.to_image(DesktopPoint(box.left, box.top))
        offset = QPointF(*corner) * -scale
        bounds = QRect()
        for each in (*ghosts, *(mark.box for mark in marks if mark.box)):
            bounds |= _placed(each, scale, offset).toRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        bounds &= QRect(0, 0, self._home.geometry().width(), self._home.geometry().height())
        if bounds.isEmpty():
            return False
        self._picture = QImage(bounds.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(0)
        offset -= QPointF(bounds.topLeft())
        with QPainter(self._picture) as painter:
            for ghost in ghosts:
                painter.drawImage(_placed(ghost, scale, offset), to_qimage(frame.image.crop(ghost)))
            for mark in marks:
                paint_mark(painter, mark, scale, offset)
        self.setGeometry(bounds.translated(self._home.geometry().topLeft()))
        self.setMask(QRegion(QBitmap.fromImage(self._picture.scaled(bounds.size()).createAlphaMask())))
        self.update()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), "white")
            painter.drawImage(0, 0, self._picture)


def _placed(box: Box, scale: float, offset: QPointF) -> QRectF:
    return QRectF(rect_of(box).topLeft() * scale + offset, rect_of(box).size() * scale)
