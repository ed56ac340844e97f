"""The sign that shows for as long as clicks and keys are heard."""

import signal
import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QMouseEvent

from pointsay.desktop.native.own import claim_windows
from pointsay.screen.scene import Window
from pointsay.ui.app import create_application
from pointsay.ui.flows.strip import Strip
from pointsay.ui.widgets import button, label, row

_POLL_MILLISECONDS = 50


class RecordingSign(Strip):
    """It can be dragged out of the way."""

    def __init__(self, stop_key: str, stop: Callable[[], object]) -> None:
        super().__init__("Pointsay is recording", takes_clicks=True)
        self.setProperty("kind", "recording")
        self.stop = button("Stop", stop)
        self.setLayout(
            row(label("● Recording clicks and keys"), label(f"{stop_key} stops"), self.stop, spacing=14)
        )
        self.setContentsMargins(12, 3, 4, 3)
        self.ensurePolished()
        self.setFixedSize(self.sizeHint())
        self._grip = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.move(event.globalPosition().toPoint() - self._grip)


class LoneSign:
    """For a command, which has no window. Raises `NoDisplay` where Qt cannot start."""

    def __init__(self, stop_key: str, stop: Callable[[], object]) -> None:
        if sys.platform != "linux":
            claim_windows()
        self._app, self._stop = create_application(), stop
        self._sign = RecordingSign(stop_key, stop)

    def show_until(self, is_over: Callable[[], bool], windows: Sequence[Window]) -> None:
        timer = QTimer(interval=_POLL_MILLISECONDS)
        timer.timeout.connect(lambda: self._app.exit() if is_over() else None)
        timer.start()
        usual = signal.signal(signal.SIGINT, lambda *_: self._stop())  # Qt would swallow a KeyboardInterrupt
        try:
            self._sign.show_beside(windows, self._app.primaryScreen())
            self._app.exec()
        finally:
            signal.signal(signal.SIGINT, usual)
            self._sign.hide()
            self._app.processEvents()
