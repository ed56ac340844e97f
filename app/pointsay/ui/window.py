"""The main window. It imports little, so that it is on the screen while the rest loads."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QTabBar, QWidget

from pointsay.ui.control.tab import ControlTab
from pointsay.ui.notice import Notice
from pointsay.ui.widgets import button, column, framed, named, row
from pointsay.ui.window_state import load_habits

_COMPACT = (380, 640)
_EDGE = 8
_HEADER_HEIGHT = 42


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
        self.shape = button("", lambda: self.set_compact(not self.window_state.compact), "quiet")
        self.stop = button("Stop", kind="danger")
        self._pages = QStackedWidget()
        self.closes_to_tray = False  # a flow is scheduled, so the frame's Close button only hides the window
        self._makers: dict[str, Callable[[], QWidget]] = {}
        self._made: dict[str, QWidget] = {}
        header = row(
            self.tabs,
            None,
            self.monitor,
            self.mode,
            self.shape,
            self.help,
            self.settings,
            self.stop,
            spacing=6,
        )
        header.setContentsMargins(12, 0, 12, 0)
        header.addStrut(_HEADER_HEIGHT)
        self.setLayout(
            column(framed(header, "header"), self.notice, self._pages, stretch=self._pages, spacing=0)
        )
        self.tabs.currentChanged.connect(lambda index: self.open_tab(self.tabs.tabText(index)))
        self.add_tab("Control", lambda: self.control)
        QShortcut(QKeySequence.StandardKey.Quit, self, self.close)
        QShortcut(QKeySequence("Ctrl+,"), self, self.settings.click)
        QShortcut(QKeySequence(Qt.Key.Key_F1), self, self.help.click)
        self._arrange()
        room = self.screen().availableSize()
        self._full_size = (min(1120, room.width() - 60), min(720, room.height() - 80))
        self.resize(*self._full_size)
        # Qt brings a window back onto the screens if its monitor has gone.
        self._restore(self.window_state.geometry)
        self.control.setFocus()

    @property
    def pages(self) -> list[QWidget]:
        """The tabs that have been opened."""
        return list(self._made.values())

    def add_tab(self, title: str, make: Callable[[], QWidget]) -> None:
        """The page is made when it is first opened."""
        self._makers[title] = make
        QShortcut(QKeySequence(f"Ctrl+{self.tabs.addTab(title) + 1}"), self, lambda: self.open_tab(title))

    def geometry_text(self) -> str:
        return bytes(self.saveGeometry().toBase64().data()).decode()

    def set_compact(self, compact: bool) -> None:
        """The compact shape is the Control tab alone, in a narrow window at the screen's edge."""
        state = self.window_state
        if compact == state.compact:
            return
        if compact:
            self.open_tab("Control")
        wanted, state.other_geometry, state.compact = state.other_geometry, self.geometry_text(), compact
        self._arrange()
        self.setWindowState(Qt.WindowState.WindowNoState)
        if not self._restore(wanted):
            room = self.screen().availableGeometry()
            self.resize(
                *((_COMPACT[0], min(_COMPACT[1], room.height() - 80)) if compact else self._full_size)
            )
            self.move(room.right() - self.frameGeometry().width() - _EDGE, room.top() + _EDGE)
        self.control.setFocus()

    def open_tab(self, title: str) -> QWidget:
        if title != "Control":
            self.set_compact(False)
        if title not in self._made:
            self._made[title] = self._makers[title]()
            self._pages.addWidget(self._made[title])
        self.tabs.setCurrentIndex(list(self._makers).index(title))
        self._pages.setCurrentWidget(self._made[title])
        if not self.tabs.hasFocus():
            self._made[title].setFocus()
        self.view_changed.emit()
        return self._made[title]

    def _restore(self, geometry: str) -> bool:
        return self.restoreGeometry(QByteArray.fromBase64(geometry.encode(errors="ignore")))

    def _arrange(self) -> None:
        compact = self.window_state.compact
        for part in (self.tabs, self.mode, self.settings, self.control.side_panel):
            part.setVisible(not compact)
        self.shape.setText("Full window" if compact else "Compact")
        self.shape.setToolTip(
            "Show the tabs and the log" if compact else "A narrow window that sits beside your work"
        )
        # The widest tab would otherwise set the least width of all.
        policy = QSizePolicy.Policy.Ignored if compact else QSizePolicy.Policy.Preferred
        self._pages.setSizePolicy(policy, policy)
        self.setMinimumSize(*((_COMPACT[0] - 20, 380) if compact else (0, 0)))
        if layout := self.layout():
            layout.activate()

    def showEvent(self, event: QShowEvent) -> None:
        self.view_changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.view_changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.closes_to_tray and event.spontaneous()):
            self.closed.emit()
