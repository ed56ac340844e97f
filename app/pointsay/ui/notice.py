"""A strip under the header for news that belongs to no single step."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from pointsay.ui.widgets import button, label, row, styled

NoticeAction = tuple[str, Callable[[], object]]
"""The words on a button, and what it does."""


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.action = button("", self._take_offer)
        self._offer: NoticeAction | None = None
        self.setLayout(row(self.text, self.action, button("Dismiss", self.hide, "quiet"), stretch=self.text))
        self.setContentsMargins(16, 6, 12, 6)
        self.hide()

    def tell(self, text: str, tone: str = "", offer: NoticeAction | None = None) -> None:
        styled(self.text, tone).setText(text)
        self._offer = offer
        self.action.setText(offer[0] if offer else "")
        self.action.setVisible(offer is not None)
        self.setVisible(bool(text))

    def _take_offer(self) -> None:
        self.hide()
        if self._offer:
            self._offer[1]()
