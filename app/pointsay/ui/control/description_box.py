"""The box that a description is typed into, in the window and in the quick bar."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from pointsay.ui import theme
from pointsay.ui.preview.pane import arrow_step

if TYPE_CHECKING:
    from pointsay.session import Session

_PADDING = 8
_LONGEST = 200_000  # above what a sentence may be, so that a long paste is refused and not cut


class DescriptionBox(QLineEdit):
    """Enter previews, Enter again acts, Esc cancels, digits pick, arrows move the point or recall a line.

    Tab takes the faint ending that completes a label.
    """

    def __init__(self) -> None:
        super().__init__()
        self.history: list[str] = []  # newest first
        self._session: Session | None = None
        self._recalled = -1
        self._draft = ""
        self.setProperty("kind", "prompt")
        self.setMaxLength(_LONGEST)
        self.setAccessibleName("What to do")
        self.setPlaceholderText("Say what to do, like: click the Save button")

    def attach(self, session: "Session") -> None:
        self._session = session
        self.textChanged.connect(self._on_text)
        session.listeners.append(self._follow)
        self._on_text(self.text())

    def _on_text(self, text: str) -> None:
        if self._session and text != self._session.line:
            self._session.edit(text)

    def _follow(self) -> None:
        assert self._session
        self.setReadOnly(self._session.phase == "acting")
        if self.text() != self._session.line:
            self._recalled = -1
            self.setText(self._session.line)
        self.update()

    @property
    def ending(self) -> str:
        is_at_end = self.cursorPosition() == len(self.text()) and not self.hasSelectedText()
        return self._session.ending if self._session and is_at_end else ""

    def event(self, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        is_typing = self._session and self._session.phase == "idle" and self.text()
        # With nothing to complete, it must not take the rest of the sentence to another control.
        if is_key and cast(QKeyEvent, event).key() == Qt.Key.Key_Tab and is_typing:
            if self.ending:
                self.insert(self.ending)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.ending:
            caret = self.cursorRect()
            room = QRect(caret.center().x() + 1, 0, self.width() - caret.right() - _PADDING, self.height())
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, self.ending)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, key, step = self._session, event.key(), arrow_step(event)
        correction = session.correction if session and session.phase == "preview" else None
        digit = event.text() if event.text().isdecimal() else ""
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.isAutoRepeat():  # holding Enter must not confirm what nobody has seen
                self.returnPressed.emit()
        elif session and correction and digit and 1 <= int(digit) <= len(correction.rivals):
            session.correct(lambda each: each.pick(int(digit)))
        elif session and correction and step and correction.preview.targets:
            session.correct(lambda each: each.nudge(*step))
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._recall(1 if key == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def _recall(self, older: int) -> None:
        if self._recalled < 0:
            self._draft = self.text()
        self._recalled = min(max(self._recalled + older, -1), len(self.history) - 1)
        self.setText(self.history[self._recalled] if self._recalled >= 0 else self._draft)
