"""Getting our windows out of the way of a look or a click, and back."""

import warnings
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from pointsay.desktop.macos.own import join_every_space
from pointsay.desktop.native.own import keep_out_of_pictures

if TYPE_CHECKING:
    from pointsay.control.scene_capture import HidingReason


class QtOwnWindows:
    """`leader` is the window that the person is using. The main window stays put while the quick bar leads."""

    def __init__(self, leader: QWidget) -> None:
        self.leader = leader
        self.followers: list[QWidget] = []
        self._aside_for: set[str] = set()  # "us", "others" or both
        self._hidden: dict[QWidget, QByteArray] = {}
        self._keeper = _KeyKeeper()

    @property
    def are_own_windows_hidden(self) -> bool:
        return bool(self._aside_for)

    def make_way(self, wanted: bool) -> None:
        """Hide while another Pointsay process looks or acts, or return when none does."""
        if wanted:
            self._hide_for("others")
        else:
            self._show_after("others", take_focus=False)

    def is_dock_click(self, state: Qt.ApplicationState) -> bool:
        """macOS only activates an app whose Dock icon is clicked, and leaves it to show its window."""
        showing = any(each.isVisible() for each in QApplication.topLevelWidgets())
        is_mac = QGuiApplication.platformName() == "cocoa"
        return is_mac and state == Qt.ApplicationState.ApplicationActive and not (showing or self._aside_for)

    def movable(self) -> list[str]:
        return [widget.windowTitle() for widget in self._showing()]

    def hide_windows(self, purpose: "HidingReason") -> None:
        if purpose == "look" and self.leader.isActiveWindow():
            self._keeper.keep_for(self.leader.focusWidget())
        self._hide_for("us")

    def show_windows(self, *, take_focus: bool) -> str | None:
        self._show_after("us", take_focus=take_focus)
        self._keeper.let_go()
        front = QApplication.activeModalWidget() or self.leader
        showing = front.isVisible() and not front.isMinimized()
        return front.windowTitle() if take_focus and showing else None

    def set_showing(self, widget: QWidget, showing: bool) -> None:
        """Show or hide a window, now or, while we are aside, when we come back."""
        if not showing:
            self._hidden.pop(widget, None)
            widget.hide()
        elif self.are_own_windows_hidden:
            self._hidden[widget] = widget.saveGeometry()
        elif not widget.isVisible():
            show_window(widget, activate=False)

    def _hide_for(self, whom: str) -> None:
        self._aside_for.add(whom)
        for widget in self._showing():
            self._hidden[widget] = widget.saveGeometry()
            widget.hide()

    def _show_after(self, whom: str, *, take_focus: bool) -> None:
        self._aside_for.discard(whom)
        if not self._aside_for:
            for widget, geometry in self._hidden.items():
                widget.restoreGeometry(geometry)
                show_window(widget, activate=take_focus and widget is self.leader)
            self._hidden.clear()

    def _dialogs(self) -> list[QDialog]:
        return self.leader.findChildren(QDialog)

    def _showing(self) -> list[QWidget]:
        # Wayland does not say where a window is, so any of ours could be in the way.
        anywhere = QGuiApplication.platformName().startswith("wayland")
        windows = (
            QApplication.topLevelWidgets() if anywhere else [self.leader, *self._dialogs(), *self.followers]
        )
        return [each for each in dict.fromkeys(windows) if each.isVisible() and not each.isMinimized()]


def show_window(widget: QWidget, *, activate: bool) -> None:
    widget.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not activate)
    keep_out_of_pictures(int(widget.winId()))
    # Qt passes the attribute on to the native window only when it first makes that.
    widget.windowHandle().setProperty("_q_showWithoutActivating", not activate)
    is_mac = QGuiApplication.platformName() == "cocoa"
    if is_mac and widget.windowFlags() & Qt.WindowType.WindowStaysOnTopHint:
        join_every_space(int(widget.winId()))
    widget.show()
    if activate or not is_mac:  # there Qt activates the whole app, which takes the keyboard and closes menus
        widget.raise_()
    if activate:
        widget.activateWindow()
        # On X11, Qt misses that a window hidden for under 0.1 s lost the keyboard, and so that it regains it.
        # The window would have no caret and no shortcuts.
        if QGuiApplication.focusWindow() is widget.windowHandle() and not widget.isActiveWindow():
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                QApplication.setActiveWindow(widget)


class _KeyKeeper(QWidget):
    """Holds the keyboard during a look: a hasty second Enter must not reach the program underneath."""

    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.X11BypassWindowManagerHint | Qt.WindowType.FramelessWindowHint)
        self.setGeometry(-32000, -32000, 1, 1)
        self._reader: QWidget | None = None

    def keep_for(self, reader: QWidget | None) -> None:
        if QGuiApplication.platformName() == "xcb":
            self._reader = reader
            self.show()
            self.grabKeyboard()

    def let_go(self) -> None:
        self.releaseKeyboard()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._reader:
            self._reader.event(event)
        event.accept()
