"""Boxes, crosshairs and numbers, drawn the same in the pane and on the real screen."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from pointsay.grounding.result import STATUS_COLOURS, Result
from pointsay.screen.geometry import Box, ImagePoint

BADGE_RADIUS = 10
_ARM = 9
_SMALL_BOX = 100  # pixels high, as drawn


@dataclass(frozen=True)
class Marker:
    """In image pixels. It has a box, a crosshair and a badge, or any of them."""

    box: Box | None = None
    point: ImagePoint | None = None
    badge: str = ""
    colour: str = STATUS_COLOURS["found"]
    faint: bool = False


def marks_for(results: Iterable[Result], *, faint: bool = False) -> list[Marker]:
    """A crosshair on each target, and numbers on the rivals of the first result that has none."""
    marks: list[Marker] = []
    for result in results:
        if not result.target:
            colour = STATUS_COLOURS[result.status]
            rivals = enumerate(result.offered, 1)
            return marks + [
                Marker(each.box, None, "" if faint else str(n), colour, faint) for n, each in rivals
            ]
        marks.append(Marker(result.target.box, None if faint else result.target.point, faint=faint))
    return marks


def rect_of(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


def paint_mark(painter: QPainter, mark: Marker, scale: float, offset: QPointF) -> None:
    """Draw `mark` where a picture is shown at `scale` with its corner at `offset`. Lines keep their width."""
    rect = None
    if mark.box:
        rect = QRectF(rect_of(mark.box).topLeft() * scale + offset, rect_of(mark.box).size() * scale)
        rect.adjust(-3, -3, 3, 3)
    centre = mark.point and QPointF(mark.point.x + 0.5, mark.point.y + 0.5) * scale + offset
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (("white", 4), (mark.colour, 2)):  # the white edge keeps it visible on any colour
        dashed = mark.faint and colour != "white"
        painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        if rect:
            painter.drawRoundedRect(rect, 4, 4)
        if centre:
            painter.drawLines(_crosshair(centre, rect))
            painter.drawEllipse(centre, 1, 1)
    corner = rect.topLeft() if rect else centre and centre - QPointF(10, 10)
    if mark.badge and corner is not None:
        _paint_badge(painter, mark, corner)


def _crosshair(centre: QPointF, rect: QRectF | None) -> list[QLineF]:
    """Its arms keep outside a small box, so that the label in it can be read."""
    (x, y), gap = (centre.x(), centre.y()), 6
    if not (rect and rect.contains(centre) and rect.height() < _SMALL_BOX):
        rect = QRectF(x - gap, y - gap, 2 * gap, 2 * gap)
    return [
        QLineF(rect.left(), y, rect.left() - _ARM, y),
        QLineF(rect.right(), y, rect.right() + _ARM, y),
        QLineF(x, rect.top(), x, rect.top() - _ARM),
        QLineF(x, rect.bottom(), x, rect.bottom() + _ARM),
    ]


def _paint_badge(painter: QPainter, mark: Marker, corner: QPointF) -> None:
    font = QFont(painter.font())
    font.setPixelSize(12)
    font.setBold(True)
    painter.setFont(font)
    height = 2 * BADGE_RADIUS
    width = max(height, painter.fontMetrics().horizontalAdvance(mark.badge) + 10)
    badge = QRectF(max(corner.x() - width + 4, 0), max(corner.y() - height + 8, 0), width, height)
    painter.setPen(QPen(QColor("white"), 1.5))
    painter.setBrush(QColor(mark.colour))
    painter.drawRoundedRect(badge, BADGE_RADIUS, BADGE_RADIUS)
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, mark.badge)
