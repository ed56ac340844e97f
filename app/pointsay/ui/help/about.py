"""The version, where the person's files are, and the licences."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit, QWidget
from shiboken6 import isValid

from pointsay import __version__, storage
from pointsay.ui import theme
from pointsay.ui.faults import show_folder
from pointsay.ui.widgets import button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class AboutPage(QWidget):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.notices = named(QPlainTextEdit(readOnly=True, placeholderText="Reading…"), "Licences")
        icon = label()
        icon.setPixmap(theme.app_icon().pixmap(56))
        words = column(
            label(f"Version {__version__}", "heading"),
            label("Free software under the MIT licence. No account, and no telemetry.", "muted", wrap=True),
            spacing=2,
        )
        folder = storage.data_dir()
        files = button("Show my files", lambda: show_folder(folder), tip=str(folder))
        self.setLayout(
            column(
                row(icon, words, files, stretch=words, spacing=14),
                label("Pointsay is built on these programs and models", "heading"),
                self.notices,
                stretch=self.notices,
                spacing=12,
            )
        )
        context.spawn(self._load())

    async def _load(self) -> None:
        from pointsay.licences import notices

        text = await asyncio.to_thread(notices)
        if isValid(self):
            self.notices.setPlainText(text)
