"""The numbered disc by which a grounder is known, on the picture and in the lists."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen, QPixmap

from pointsay.evaluation.answers import colour_of


def paint_badge(painter: QPainter, index: int, centre: QPointF, radius: float = 9) -> None:
    painter.save()
    font = QFont(painter.font())
    font.setPixelSize(12)
    font.setBold(True)
    painter.setFont(font)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor("white"), 1.2))
    painter.setBrush(QColor(colour_of(index)))
    disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    painter.drawEllipse(disc)
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(index + 1))
    painter.restore()


def badge_icon(index: int) -> QIcon:
    picture, icon = QPixmap(60, 60), QIcon()
    picture.setDevicePixelRatio(3)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        paint_badge(painter, index, QPointF(10, 10))
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        icon.addPixmap(picture, mode)
    return icon
