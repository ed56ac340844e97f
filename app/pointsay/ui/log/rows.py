"""Log entries as rows: a thumbnail, what was done, and when and how it went."""

import datetime
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pointsay.ui import theme
from pointsay.ui.widgets import tooltip

if TYPE_CHECKING:
    from pointsay.control.log import Entry

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_THUMBNAIL = QSize(72, 45)
OUTCOMES = {
    "started": "Not finished",
    "done": "Done",
    "not_as_said": "Not as said",
    "failed": "Failed",
    "stopped": "Stopped",
    "skipped": "Skipped",
    "not_found": "Not found",
    "ambiguous": "Several fit",
}


def facts_of(entry: "Entry") -> str:
    when = datetime.datetime.fromtimestamp(entry.time)
    clock = when.strftime("%H:%M" if when.date() == datetime.date.today() else "%d %b %H:%M")
    found_by = {"you": "your pick", "given": "", "": ""}.get(
        entry.source,
        f"{entry.source} " + (f"{entry.ms:.0f} ms" if entry.ms < 1000 else f"{entry.ms / 1000:.1f} s"),
    )
    return " · ".join(filter(None, (clock, found_by)))


class EntryModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def show(self, entries: list["Entry"]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return f"{entry.summary}. {OUTCOMES[entry.outcome]}, {facts_of(entry)}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{entry.summary}. {entry.message}")
        return None


class EntryDelegate(QStyledItemDelegate):
    def __init__(self, model: EntryModel) -> None:
        super().__init__()
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, max(_THUMBNAIL.height(), 2 * option.fontMetrics.height()) + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours, metrics = self._model.entries[index.row()], theme.colours(), option.fontMetrics
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(option.rect.adjusted(3, 2, -3, -2), 6, 6)
        inner = option.rect.adjusted(8, 8, -8, -8)
        _paint_thumbnail(painter, entry, QRect(inner.topLeft(), _THUMBNAIL))
        left, middle = inner.left() + _THUMBNAIL.width() + 10, inner.center().y()
        tone = {"done": colours.good, "failed": colours.danger, "not_as_said": colours.danger}.get(
            entry.outcome, colours.warning
        )
        outcome = f"{OUTCOMES[entry.outcome]}  "
        for text, colour, x, y in (
            (entry.summary, colours.text, left, middle - metrics.descent() - 1),
            (outcome, tone, left, middle + metrics.ascent() + 2),
            (
                facts_of(entry),
                colours.muted,
                left + metrics.horizontalAdvance(outcome),
                middle + metrics.ascent() + 2,
            ),
        ):
            painter.setPen(QColor(colour))
            painter.drawText(x, y, metrics.elidedText(text, Qt.TextElideMode.ElideRight, inner.right() - x))
        painter.restore()


def _paint_thumbnail(painter: QPainter, entry: "Entry", rect: QRect) -> None:
    key, picture, outline = f"log {entry.id} {entry.time}", QPixmap(), QPainterPath()
    if not QPixmapCache.find(key, picture) and picture.loadFromData(entry.thumbnail):
        size = rect.size() * painter.device().devicePixelRatioF()
        covering = picture.scaled(
            size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        )
        picture = covering.copy(0, 0, size.width(), size.height())
        QPixmapCache.insert(key, picture)
    outline.addRoundedRect(rect, 4, 4)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawPixmap(rect, picture)
    painter.restore()
    painter.strokePath(outline, QColor(theme.colours().border))
