"""The main window. It imports little, so that it is on the screen while the rest loads."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from pointsay.ui.control.tab import ControlTab
from pointsay.ui.notice import Notice
from pointsay.ui.widgets import button, column, framed, named, row
from pointsay.ui.window_state import load_habits


class MainWindow(QWidget):
    closed = Signal()
    view_changed = Signal()  # shown, minimised, or turned to another tab

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Pointsay")
        self.window_state = load_habits()
        self.control = ControlTab()
        self.notice = Notice()
        self.tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "Tabs")
        self.monitor = named(QComboBox(), "Monitor to look at")
        self.monitor.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.monitor.hide()
        self.mode = button("Offline", kind="quiet", tip="Who finds things. Click to choose a model.")
        self.help = button("Help", kind="quiet")
        self.settings = button("Settings", kind="quiet")
        self.stop = button("Stop", kind="danger")
        self._pages = QStackedWidget()
        self._makers: dict[str, Callable[[], QWidget]] = {}
        self._made: dict[str, QWidget] = {}
        header = row(self.tabs, None, self.monitor, self.mode, self.help, self.settings, self.stop, spacing=6)
        header.setContentsMargins(12, 0, 12, 0)
        self.setLayout(
            column(framed(header, "header"), self.notice, self._pages, stretch=self._pages, spacing=0)
        )
        self.tabs.currentChanged.connect(lambda index: self.open_tab(self.tabs.tabText(index)))
        self.add_tab("Control", lambda: self.control)
        QShortcut(QKeySequence.StandardKey.Quit, self, self.close)
        QShortcut(QKeySequence("Ctrl+,"), self, self.settings.click)
        QShortcut(QKeySequence(Qt.Key.Key_F1), self, self.help.click)
        room = self.screen().availableSize()
        self.resize(min(1120, room.width() - 60), min(720, room.height() - 80))
        # Qt brings a window back onto the screens if its monitor has gone.
        self.restoreGeometry(QByteArray.fromBase64(self.window_state.geometry.encode(errors="ignore")))
        self.control.setFocus()

    def add_tab(self, title: str, make: Callable[[], QWidget]) -> None:
        """The page is made when it is first opened."""
        self._makers[title] = make
        QShortcut(QKeySequence(f"Ctrl+{self.tabs.addTab(title) + 1}"), self, lambda: self.open_tab(title))

    def open_tab(self, title: str) -> QWidget:
        if title not in self._made:
            self._made[title] = self._makers[title]()
            self._pages.addWidget(self._made[title])
        self.tabs.setCurrentIndex(list(self._makers).index(title))
        self._pages.setCurrentWidget(self._made[title])
        if not self.tabs.hasFocus():
            self._made[title].setFocus()
        self.view_changed.emit()
        return self._made[title]

    def showEvent(self, event: QShowEvent) -> None:
        self.view_changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.view_changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
