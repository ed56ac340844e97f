"""The tray icon, which keeps Stop in reach while the window is out of the way."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from pointsay.ui import theme

if TYPE_CHECKING:
    from pointsay.ui.app_context import Workbench


class Tray(QSystemTrayIcon):
    """Closing the window still ends Pointsay. Only this menu leaves it running with no window."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(theme.app_icon(), bench.window)
        self.setToolTip("Pointsay")
        self.menu = QMenu(bench.window)
        self.menu.addAction("Show the window", bench.bring_forward)
        self.menu.addAction("Hide the window", lambda: bench.stage.set_showing(bench.window, False))
        self.menu.addAction("Quick bar", lambda: bench.hotkey.emit("quick_bar"))
        self.menu.addAction("Stop", bench.stop)
        self.menu.addSeparator()
        self.menu.addAction("Quit", bench.window.closed.emit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._on_activated)
        self._bench = bench

    def _on_activated(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how == self.ActivationReason.Trigger:
            self._bench.bring_forward()
