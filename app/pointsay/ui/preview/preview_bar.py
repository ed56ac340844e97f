"""The strip that says what would be done, and offers the choices."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from pointsay.grounding.result import Candidate
from pointsay.ui.widgets import column, label, named, row, styled, tooltip

if TYPE_CHECKING:
    from pointsay.control.corrections import Correction

_COLUMNS = 3
_NARROW = 480  # under this width, the buttons go below the words and the choices have two columns


class _Choice(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self._words = ""
        self.setStyleSheet("text-align: left")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_words(self, words: str) -> None:
        self._words = words
        self.setAccessibleName(words)
        self.setToolTip(tooltip(words))
        fitting = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, self.width() - 32)
        self.setText(fitting.replace("&", "&&"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_words(self._words)


class PreviewBar(QFrame):
    """`controls` are the owner's buttons, shown on the right."""

    picked = Signal(int)

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.has_picture = True  # beside it, to click in
        self.headline = label(kind="heading", wrap=True)
        self.detail = label(kind="muted", wrap=True)
        self.choices = [_Choice() for _ in range(9)]
        self._progress = named(QProgressBar(minimum=0, maximum=0), "Working")
        self._progress.setFixedWidth(90)
        self._choice_grid = QWidget()
        self._grid = QGridLayout(self._choice_grid)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for number, choice in enumerate(self.choices, 1):
            choice.clicked.connect(lambda _=False, number=number: self.picked.emit(number))
        words = column(self.headline, self.detail, spacing=2)
        self._top = row(words, row(None, self._progress, *controls), stretch=words)
        self.setLayout(column(self._top, self._choice_grid, margin=12))
        self._is_narrow = False
        self._arrange()
        self.show_words("")

    def show_words(self, headline: str, detail: str = "", tone: str = "", *, busy: bool = False) -> None:
        """`tone` colours the headline: good, warning or danger."""
        styled(self.headline, tone or "heading").setText(headline)
        styled(self.detail, "muted").setText(detail)
        self._progress.setVisible(busy)
        self._show_choices(())

    def show_preview(self, correction: "Correction", hint: str, warning: str = "") -> None:
        """`hint` says how to confirm, and is shown once there is something to confirm."""
        from pointsay.control import summaries

        preview, pointing = correction.preview, ", or click it in the picture" * self.has_picture
        if preview.status == "ambiguous":
            hint = f"Press its number{pointing}."
        elif preview.status == "not_found" and preview.offers_scrolling:
            hint = f"Enter looks for it by scrolling. Or try other words{pointing}."
        elif preview.status == "not_found":
            hint = f"Try other words, or open the menu that holds it{pointing}."
        notes = dict.fromkeys(filter(None, (warning, *(result.note for result in preview.results))))
        self.show_words(summaries.proposal(preview), " ".join([*notes, hint]))
        styled(self.detail, "warning" if warning else "muted")
        self._show_choices(correction.rivals)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_narrow != (self.width() < _NARROW):
            self._is_narrow = not self._is_narrow
            self._arrange()

    def _arrange(self) -> None:
        ways = QBoxLayout.Direction
        self._top.setDirection(ways.TopToBottom if self._is_narrow else ways.LeftToRight)
        for index, choice in enumerate(self.choices):
            self._grid.removeWidget(choice)
            self._grid.addWidget(choice, *divmod(index, _COLUMNS - self._is_narrow))

    def _show_choices(self, rivals: Sequence[Candidate]) -> None:
        self._choice_grid.setVisible(bool(rivals))
        if not rivals:
            return
        from pointsay.control import summaries

        names = summaries.told_apart(rivals)
        for number, choice in enumerate(self.choices, 1):
            choice.setVisible(number <= len(rivals))
            if number <= len(rivals):
                choice.show_words(f"{number}   {names[number - 1]}")
