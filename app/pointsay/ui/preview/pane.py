"""A picture of the screen, with zoom, pan, marks and a loupe."""

import asyncio
import functools
import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.ui import theme
from pointsay.ui.preview.markers import Marker, paint_mark, rect_of
from pointsay.ui.qt_images import to_qimage
from pointsay.ui.widgets import button, framed, named, row

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_ZOOM_STEP = 1.4
_LARGEST_SCALE = 8.0
_LEGIBLE = 0.6  # of true size
_ROUND_MARKS = 40
_LOUPE = QSizeF(260, 140)
_GAP = 10


def arrow_step(event: QKeyEvent) -> tuple[int, int] | None:
    """How far an arrow key moves a point: one pixel, or ten with Shift."""
    way = ARROWS.get(Qt.Key(event.key()))
    far = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    return way and (way[0] * far, way[1] * far)


class ScreenPane(QWidget):
    """While `pointing`, the left button and the arrow keys move a point; otherwise they pan."""

    pointed = Signal(object)  # an ImagePoint that was clicked or dragged over
    nudged = Signal(int, int)
    clicked = Signal(object)  # an ImagePoint, while not `pointing`

    def __init__(self, empty_text: str = "") -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.marks: Sequence[Marker] = ()
        self.empty_text = empty_text
        self.pointing = False
        self._covered: Sequence[Box] = ()
        self._zoom = 1.0
        self._zoomed_for_rivals = False
        self._followed: Box | None = None
        self._marked: Box | None = None
        self._is_steered = False  # the person has zoomed or panned since the followed area changed
        self._centre = QPointF()
        self._grip: QPointF | None = None
        self._pressed = QPointF()
        self._drawn: tuple[QImage, Box] | None = None
        self._drawing: asyncio.Task[None] | None = None
        self.setAccessibleName("Picture of the screen")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(320, 100)
        tools = (
            named(button("−", lambda: self.zoom_by(1 / _ZOOM_STEP), "quiet", "Zoom out"), "Zoom out"),
            button("Fit", self._show_whole, "quiet", "Show the whole picture"),
            named(button("+", lambda: self.zoom_by(_ZOOM_STEP), "quiet", "Zoom in"), "Zoom in"),
        )
        for tool in tools:
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the pane itself takes +, - and 0
        self._tools = framed(row(*tools, margin=1, spacing=0), "card")
        self._tools.setParent(self)
        self._tools.setCursor(Qt.CursorShape.ArrowCursor)
        self._tools.hide()

    def show_frame(self, frame: Frame | None, covered: Sequence[Box] = ()) -> None:
        """`covered` parts are shown as remembered, not live."""
        if frame is self.frame and covered == self._covered:
            return
        resized = not (frame and self.frame and frame.box == self.frame.box)
        self.frame, self._covered = frame, covered
        self._tools.setVisible(frame is not None)
        if resized:
            self._drawn, self._zoom, self._followed = None, 1.0, None
        self._redraw()

    def show_marks(self, marks: Sequence[Marker], *, pointing: bool = False) -> None:
        if marks != self.marks:
            self._frame_rivals([mark.box for mark in marks if mark.box and mark.badge] if pointing else [])
        self.marks, self.pointing = marks, pointing
        self.setCursor(Qt.CursorShape.CrossCursor if pointing else Qt.CursorShape.ArrowCursor)
        focus = self._focus()
        if focus and self.frame and not QRectF(self.rect()).contains(self.to_widget(focus)):
            self._centre = QPointF(*focus)
            self._redraw()
        self.update()

    def fit(self) -> None:
        self._zoom, self._zoomed_for_rivals = 1.0, False
        self._redraw()

    def follow(self, area: Box | None, marks: Sequence[Marker] = ()) -> None:
        """Keep `area` filling the pane or, where it could not be read then, its part round `marks`.

        The person's own zoom stands until either changes.
        """
        boxes = [mark.box for mark in marks if mark.box]
        marked = functools.reduce(Box.union, boxes).grown(_ROUND_MARKS) if boxes else None
        if (area, marked) != (self._followed, self._marked):
            self._followed, self._marked, self._is_steered = area, marked, False
            self._show_followed()

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        """Zoom so that what is under `anchor` stays there."""
        if not self.frame:
            return
        focus, self._is_steered = self._focus(), True
        anchor = anchor or (self.to_widget(focus) if focus else QRectF(self.rect()).center())
        held = (anchor - self.offset) / self.scale
        self._zoom = max(1.0, self._zoom * min(factor, _LARGEST_SCALE / self.scale))
        self._centre = held - (anchor - QRectF(self.rect()).center()) / self.scale
        self._redraw()

    @property
    def scale(self) -> float:
        if not self.frame:
            return 1.0
        return self._zoom * min(self.width() / self.frame.box.width, self.height() / self.frame.box.height, 2)

    @property
    def offset(self) -> QPointF:
        """Where the picture's corner is in the widget."""
        return QRectF(self.rect()).center() - self._centre * self.scale

    def to_widget(self, point: ImagePoint) -> QPointF:
        return QPointF(point.x + 0.5, point.y + 0.5) * self.scale + self.offset

    def to_image(self, position: QPointF) -> ImagePoint:
        """The nearest pixel of the picture."""
        assert self.frame
        place, box = (position - self.offset) / self.scale, self.frame.box
        return ImagePoint(
            min(max(int(place.x()), 0), box.right - 1), min(max(int(place.y()), 0), box.bottom - 1)
        )

    def _show_followed(self) -> None:
        self.fit()
        if not (self._followed and self.frame):
            return
        true_size = 1 / self.devicePixelRatioF()
        scale, centre = min(self._fitting(self._followed), true_size), self._followed.centre
        if self._marked and scale < (closer := min(self._fitting(self._marked), _LEGIBLE * true_size)):
            area, view, (x, y) = self._followed, QSizeF(self.size()) / closer, self._marked.centre
            scale, centre = (
                closer,
                ImagePoint(
                    area.left + round(_kept_inside(x - area.left, view.width(), area.width)),
                    area.top + round(_kept_inside(y - area.top, view.height(), area.height)),
                ),
            )
        self._zoom, self._centre = max(1.0, scale / self.scale), QPointF(*centre)
        self._redraw()

    def _fitting(self, area: Box) -> float:
        return min(self.width() / area.width, self.height() / area.height)

    def _show_whole(self) -> None:
        self._is_steered = True
        self.fit()

    def _frame_rivals(self, boxes: Sequence[Box]) -> None:
        """Zoom in on numbered rivals so that they can be told apart, and out again when they are gone."""
        if boxes and self.frame and not self._marked and (self._zoom == 1 or self._zoomed_for_rivals):
            around = functools.reduce(Box.union, boxes).grown(160)
            self._zoom *= min(self._fitting(around), 1) / self.scale
            self._zoom, self._centre = max(self._zoom, 1.0), QPointF(*around.centre)
            self._zoomed_for_rivals = True
            self._redraw()
        elif self._zoomed_for_rivals:
            self._show_followed()

    def _focus(self) -> ImagePoint | None:
        return next((mark.point for mark in reversed(self.marks) if mark.point), None)

    def _redraw(self) -> None:
        """Repaint at once from what was last drawn, and sharpen that on a worker thread."""
        if self.frame:
            view, box = QSizeF(self.size()) / self.scale, self.frame.box
            x = _kept_inside(self._centre.x(), view.width(), box.width)
            self._centre = QPointF(x, _kept_inside(self._centre.y(), view.height(), box.height))
            if not self._drawing or self._drawing.done():
                self._drawing = asyncio.ensure_future(self._draw())
        self.update()

    async def _draw(self) -> None:
        done = None
        while (
            self.frame
            and (wanted := (self.frame, self._visible(), self.scale * self.devicePixelRatioF())) != done
        ):
            image, done = await asyncio.to_thread(_resampled, *wanted), wanted
            if not isValid(self):
                return
            self._drawn = (image, wanted[1])
            self.update()

    def _visible(self) -> Box:
        first, last = self.to_image(QPointF()), self.to_image(QRectF(self.rect()).bottomRight())
        return Box(first.x, first.y, last.x + 1, last.y + 1)

    def _on_widget(self, box: Box) -> QRectF:
        return QRectF(rect_of(box).topLeft() * self.scale + self.offset, rect_of(box).size() * self.scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, outline = theme.colours(), QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(colours.sunken))
            painter.setClipPath(outline)
            if self.frame and self._drawn:
                painter.drawImage(self._on_widget(self._drawn[1]).toRect(), self._drawn[0])
                self._paint_covered(painter)
                for mark in self.marks:
                    paint_mark(painter, mark, self.scale, self.offset)
                self._paint_loupe(painter, self.frame)
            elif not self.frame:
                painter.setPen(QColor(colours.muted))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(40, 20, -40, -20), centred, self.empty_text)
            painter.setClipping(False)
            painter.strokePath(outline, QPen(QColor(colours.accent if self.hasFocus() else colours.border)))

    def _paint_covered(self, painter: QPainter) -> None:
        rects = [self._on_widget(box).intersected(QRectF(self.rect())) for box in self._covered]
        for rect in rects:
            painter.fillRect(rect, QColor(110, 112, 130, 40))
            painter.fillRect(rect, QBrush(QColor(110, 112, 130, 60), Qt.BrushStyle.BDiagPattern))
        text = "Behind Pointsay, as last seen"
        size = QSizeF(painter.fontMetrics().size(0, text)) + QSizeF(16, 6)
        largest = max(rects, key=lambda rect: rect.width() * rect.height(), default=QRectF())
        if largest.width() > size.width() + 12 and largest.height() > 2 * size.height():
            tag = QRectF(largest.bottomLeft() + QPointF(6, -6 - size.height()), size)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(20, 20, 30, 190))
            painter.drawRoundedRect(tag, 5, 5)
            painter.setPen(QColor("white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_loupe(self, painter: QPainter, frame: Frame) -> None:
        focus = self._focus()
        if not focus or self.scale >= 2 or self.height() < 1.6 * _LOUPE.height():
            return
        height = next((mark.box.height for mark in self.marks if mark.point == focus and mark.box), 0)
        if height > _LOUPE.height() or self.width() < 2 * _LOUPE.width():  # it would hide more than it shows
            return
        scale = 2 if height < 48 else 1
        # Screens have the least to show at their foot.
        rect = QRectF(QPointF(_GAP, self.height() - _LOUPE.height() - _GAP), _LOUPE)
        if rect.adjusted(-_GAP, -60, 100, _GAP).contains(self.to_widget(focus)):
            rect.moveTopRight(QPointF(self.width() - _GAP, _GAP))
        across, down = int(_LOUPE.width() / 2 / scale) + 1, int(_LOUPE.height() / 2 / scale) + 1
        area = Box(focus.x - across, focus.y - down, focus.x + across, focus.y + down).intersection(frame.box)
        offset, lens = rect.center() - QPointF(*focus) * scale, QPainterPath()
        lens.addRoundedRect(rect, 10, 10)
        painter.setClipPath(lens)
        painter.fillRect(rect, QColor(theme.colours().sunken))
        if area:
            place = QRectF(rect_of(area).topLeft() * scale + offset, rect_of(area).size() * scale)
            painter.drawImage(place, to_qimage(frame.image.crop(area)))
        for mark in self.marks:
            paint_mark(painter, Marker(mark.box, mark.point, colour=mark.colour), scale, offset)
        painter.setClipping(False)
        painter.strokePath(lens, QPen(QColor(theme.colours().accent), 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tools.adjustSize()
        self._tools.move(
            self.width() - self._tools.width() - _GAP, self.height() - self._tools.height() - _GAP
        )
        if self._followed and not self._is_steered:
            self._show_followed()
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        points = self.pointing and event.button() == Qt.MouseButton.LeftButton
        self._grip = None if points else event.position()
        self._pressed = event.position()
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_still = (event.position() - self._pressed).manhattanLength() < _GAP / 2
        is_left = event.button() == Qt.MouseButton.LeftButton
        if self.frame and is_left and is_still and not self.pointing:
            point = self.to_image(event.position())
            if self._on_widget(self.frame.box).contains(event.position()):
                self.clicked.emit(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.frame and self._grip is not None:
            self._centre -= (event.position() - self._grip) / self.scale
            self._grip = event.position()
            self._redraw()
        elif self.frame and self.pointing:
            self.pointed.emit(self.to_image(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = arrow_step(event)
        if step and self.pointing and self._focus():
            self.nudged.emit(*step)
        elif step:
            self._centre += QPointF(*step) * 40 / self.scale
            self._redraw()
        elif event.text() in ("+", "=", "-"):
            self.zoom_by(1 / _ZOOM_STEP if event.text() == "-" else _ZOOM_STEP)
        elif event.text() == "0":
            self._show_whole()
        else:
            super().keyPressEvent(event)


def _kept_inside(centre: float, view: float, whole: int) -> float:
    return whole / 2 if view >= whole else min(max(centre, view / 2), whole - view / 2)


def _resampled(frame: Frame, area: Box, scale: float) -> QImage:
    from PIL.Image import Resampling

    size = (math.ceil(area.width * scale), math.ceil(area.height * scale))
    way = Resampling.NEAREST if scale >= 2 else Resampling.HAMMING
    return to_qimage(frame.image.resize(size, way, area, reducing_gap=1.5))
