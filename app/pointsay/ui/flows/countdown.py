"""The warning before a scheduled flow takes the mouse and keyboard."""

import asyncio
import contextlib

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from pointsay.control.summaries import shortened
from pointsay.flows.scheduling.scheduler import CountdownEnd
from pointsay.ui.own_windows import show_window
from pointsay.ui.widgets import button, column, label, row

SECONDS = 15


class Countdown(QFrame):
    """It never takes the keyboard, so the flow starts in the program that was in front."""

    def __init__(self, name: str, stop_key: str) -> None:
        kind = Qt.WindowType
        super().__init__(
            None,
            kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus,
        )
        self.setWindowTitle("Pointsay is about to run a flow")
        self.setProperty("kind", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.words = label(kind="title", wrap=True)
        self.cancel = button("Cancel", lambda: self.end("cancelled"), "danger")
        self.start = button("Start now", lambda: self.end("start now"))
        hint = label(f"It will use the mouse and keyboard. {stop_key} cancels it too.", "muted", wrap=True)
        self.setLayout(column(self.words, hint, row(None, self.cancel, self.start), margin=18, spacing=12))
        self.setFixedWidth(480)
        self._name = shortened(name, 40)
        self._ended: asyncio.Future[CountdownEnd] = asyncio.get_running_loop().create_future()

    def end(self, how: CountdownEnd) -> None:
        if not self._ended.done():
            self._ended.set_result(how)

    async def run(self) -> CountdownEnd:
        try:
            for left in range(SECONDS, 0, -1):
                self.words.setText(f'"{self._name}" starts in {left} s')
                if not self.isVisible():
                    self.adjustSize()
                    self.move(self.screen().availableGeometry().center() - self.rect().center())
                    show_window(self, activate=False)
                with contextlib.suppress(TimeoutError):
                    return await asyncio.wait_for(asyncio.shield(self._ended), 1)
            return "over"
        finally:
            self.hide()
            self.deleteLater()
