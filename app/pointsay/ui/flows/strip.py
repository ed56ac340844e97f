"""One line on the screen, while the main window is out of the way."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QFrame

from pointsay.screen.geometry import Box
from pointsay.screen.scene import Window
from pointsay.ui.control.overlay import screen_box
from pointsay.ui.own_windows import show_window
from pointsay.ui.widgets import label, row

_WIDTH = 560


class Strip(QFrame):
    """It stays over other windows, and never takes the keyboard."""

    def __init__(self, title: str, *, takes_clicks: bool = False) -> None:
        kind = Qt.WindowType
        passive = kind.WindowDoesNotAcceptFocus | kind.X11BypassWindowManagerHint
        super().__init__(None, kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint | passive)
        self.setWindowFlag(kind.WindowTransparentForInput, not takes_clicks)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)

    def show_beside(self, windows: Sequence[Window], screen: QScreen) -> None:
        """Where no window is. If one fills the screen, over the middle of its title bar."""
        room, whole, pixels = screen.availableGeometry(), screen.geometry(), screen_box(screen)
        width, height = self.width(), self.height()
        across = (room.center().x() - width // 2, room.right() - width + 1, room.left())
        places = [
            QRect(x, y, width, height) for y in (room.top(), room.bottom() - height + 1) for x in across
        ]

        def is_free(place: QRect) -> bool:
            box = Box(0, 0, place.width(), place.height()).moved(place.x() - whole.x(), place.y() - whole.y())
            box = box.scaled(pixels.width / whole.width()).moved(pixels.left, pixels.top)
            return not any(box.intersection(each.box) for each in windows if not (each.own or each.furniture))

        self.setGeometry(next(filter(is_free, places), places[0]))
        show_window(self, activate=False)


class ProgressStrip(Strip):
    """Where a run is."""

    def __init__(self, hint: str) -> None:
        super().__init__("Pointsay is running a flow")
        self.setProperty("kind", "floating")
        self.words, self._hint = label(), label(hint, "muted")
        self.setLayout(row(self.words, self._hint, stretch=self.words))
        self.setContentsMargins(10, 1, 10, 1)
        self.setFixedSize(_WIDTH, self.fontMetrics().height() + 6)

    def say(self, text: str) -> None:
        room = _WIDTH - self._hint.sizeHint().width() - 32
        self.words.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
