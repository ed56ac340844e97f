"""Remembered targets: list, rename, delete."""

import asyncio
import base64
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from pointsay.grounding.result import checked_description
from pointsay.settings import Settings
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_ICON = QSize(120, 36)
_ID = Qt.ItemDataRole.UserRole


class MemoryPage(SettingsPage):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self._memory = context.services.memory
        self._before = {each.id: each.words for each in self._memory.all()}
        self.list = named(QListWidget(), "Remembered targets")
        self.list.setIconSize(_ICON)
        self.list.setSpacing(3)
        for each in self._memory.all():
            item = QListWidgetItem(_icon(each.target.look), each.words, self.list)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setData(_ID, each.id)
        self.rename = button("Rename", lambda: self.list.editItem(self.list.currentItem()))
        self.delete = button("Delete", lambda: self.list.takeItem(self.list.currentRow()))
        self.list.currentRowChanged.connect(self._enable)
        self._enable(-1)
        note = (
            "When you correct a point, or pick one of several, Pointsay remembers it under your words. "
            "It is used only while the thing and its neighbours look as they did."
        )
        empty = [] if self._before else [label("Nothing is remembered yet.", "heading")]
        self.setLayout(
            column(
                label(note, "muted", wrap=True),
                *empty,
                self.list,
                row(self.rename, self.delete, None),
                margin=20,
            )
        )

    def fill(self, settings: Settings) -> None:
        for words in self._now().values():
            checked_description(words)

    async def commit(self) -> None:
        now = self._now()
        if now != self._before:
            await asyncio.to_thread(self._memory.change, {key: now.get(key) for key in self._before})

    def _now(self) -> dict[str, str]:
        return {item.data(_ID): item.text() for item in map(self.list.item, range(self.list.count()))}

    def _enable(self, current: int) -> None:
        self.rename.setEnabled(current >= 0)
        self.delete.setEnabled(current >= 0)


def _icon(look: str) -> QIcon:
    picture, canvas = QPixmap(), QPixmap(_ICON)
    picture.loadFromData(base64.b64decode(look))
    if picture.width() > _ICON.width() or picture.height() > _ICON.height():
        picture = picture.scaled(
            _ICON, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    canvas.fill(Qt.GlobalColor.transparent)
    with QPainter(canvas) as painter:
        painter.drawPixmap(canvas.rect().center() - picture.rect().center(), picture)
    return QIcon(canvas)
