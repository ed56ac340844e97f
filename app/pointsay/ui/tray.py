"""The tray icon, which keeps Stop in reach while the window is out of the way."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from pointsay.ui import theme

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class Tray(QSystemTrayIcon):
    """Closing the window ends Pointsay, unless a flow is scheduled. This menu leaves it running with no window."""

    def __init__(self, context: "AppContext") -> None:
        super().__init__(theme.app_icon(), context.window)
        self.setToolTip("Pointsay")
        self.menu = QMenu(context.window)
        self.menu.addAction("Show the window", context.bring_forward)
        self.menu.addAction("Hide the window", lambda: context.own_windows.set_showing(context.window, False))
        self.menu.addAction("Quick bar", lambda: context.hotkey.emit("quick_bar"))
        self.menu.addAction("Stop", context.stop)
        self.menu.addSeparator()
        self.menu.addAction("Quit", context.window.closed.emit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._on_activated)
        self._context = context

    def _on_activated(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how == self.ActivationReason.Trigger:
            self._context.bring_forward()
