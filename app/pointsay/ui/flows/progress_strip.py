"""One line that says where a run is, while the main window is out of its way."""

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


class ProgressStrip(QFrame):
    def __init__(self, hint: str) -> None:
        kind = Qt.WindowType
        passive = (
            kind.WindowTransparentForInput | kind.WindowDoesNotAcceptFocus | kind.X11BypassWindowManagerHint
        )
        super().__init__(None, kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint | passive)
        self.setWindowTitle("Pointsay is running a flow")
        self.setProperty("kind", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.words, self._hint = label(), label(hint, "muted")
        self.setLayout(row(self.words, self._hint, stretch=self.words))
        self.setContentsMargins(10, 1, 10, 1)
        self.setFixedSize(_WIDTH, self.fontMetrics().height() + 6)

    def say(self, text: str) -> None:
        room = _WIDTH - self._hint.sizeHint().width() - 32
        self.words.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))

    def show_beside(self, windows: Sequence[Window], screen: QScreen) -> None:
        """Where no window is. If one fills the screen, over the middle of its title bar."""
        room, whole, pixels = screen.availableGeometry(), screen.geometry(), screen_box(screen)
        across = (room.center().x() - _WIDTH // 2, room.right() - _WIDTH + 1, room.left())
        places = [
            QRect(x, y, _WIDTH, self.height())
            for y in (room.top(), room.bottom() - self.height() + 1)
            for x in across
        ]

        def is_free(place: QRect) -> bool:
            box = Box(0, 0, place.width(), place.height()).moved(place.x() - whole.x(), place.y() - whole.y())
            box = box.scaled(pixels.width / whole.width()).moved(pixels.left, pixels.top)
            return not any(box.intersection(each.box) for each in windows if not (each.own or each.furniture))

        self.setGeometry(next(filter(is_free, places), places[0]))
        show_window(self, activate=False)
