"""The cases of the set, with filters. A row needs no picture, so a large set costs little."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from pointsay.control.summaries import shortened
from pointsay.evaluation.answers import TONES
from pointsay.evaluation.case import Case
from pointsay.evaluation.leaderboard import FILTERS
from pointsay.ui import theme
from pointsay.ui.log.rows import Index
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.widgets import column, label, named, row, tooltip

_ROOT = QModelIndex()
_SIGNS = {"right": "✓", "wrong click": "✕", "refusal": "?", "fault": "!"}


def _about(case: Case) -> str:
    return " · ".join(filter(None, ("needs a box" if case.lacks_box else case.kind, case.application)))


class _Rows(QAbstractListModel):
    def __init__(self, current: CurrentSet) -> None:
        super().__init__()
        self.cases: list[Case] = []
        self._current = current

    def show(self, cases: list[Case]) -> None:
        if [each.id for each in cases] == [each.id for each in self.cases]:
            self.cases = cases
        else:
            self.beginResetModel()
            self.cases = cases
            self.endResetModel()

    def verdicts(self, case: Case) -> dict[str, Any]:
        return {name: each.verdict(case) for name, each in self._current.standings.answers_to(case).items()}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.cases)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        case = self.cases[index.row()]
        verdicts = "".join(f" {name}: {verdict}." for name, verdict in self.verdicts(case).items())
        text = f"{case.instruction} ({_about(case)}).{verdicts}"
        return tooltip(f"{case.id}: {text}") if role == Qt.ItemDataRole.ToolTipRole else text


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__()
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        case, colours, metrics = self._rows.cases[index.row()], theme.colours(), option.fontMetrics
        inner = option.rect.adjusted(10, 6, -8, -6)
        first, right = inner.top() + metrics.ascent(), inner.right()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(option.rect.adjusted(3, 2, -3, -2), 6, 6)
        for verdict in reversed(self._rows.verdicts(case).values()):
            right -= metrics.height()
            painter.setPen(QColor(getattr(colours, TONES[verdict])))
            painter.drawText(right + 4, first + metrics.height(), _SIGNS[verdict])
        for text, colour, y, end in (
            (case.instruction, colours.text, first, inner.right()),
            (
                _about(case),
                colours.warning if case.lacks_box else colours.muted,
                first + metrics.height(),
                right,
            ),
        ):
            painter.setPen(QColor(colour))
            fitting = metrics.elidedText(
                shortened(text, 200), Qt.TextElideMode.ElideRight, end - inner.left()
            )
            painter.drawText(inner.left(), y, fitting)
        painter.restore()


class CaseList(QWidget):
    chosen = Signal(object)  # a Case

    def __init__(self, current: CurrentSet) -> None:
        super().__init__()
        self.rows = _Rows(current)
        self.view = named(QListView(uniformItemSizes=True), "Cases")
        self.filter = named(QComboBox(), "Cases to show")
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the cases")
        self.count = label(kind="muted")
        self._current, self._painter = current, _Painter(self.rows)
        self._on_view: Case | None = None
        self._is_following = False
        self.view.setModel(self.rows)
        self.view.setItemDelegate(self._painter)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search.setAcceptDrops(False)
        self.filter.addItems(["All cases", *(name.capitalize() for name in FILTERS)])
        self._empty = label(kind="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.view.viewport().setLayout(column(self._empty, margin=20))
        self.setLayout(column(row(self.filter, self.search, stretch=self.search, spacing=6), self.view))
        self.view.selectionModel().selectionChanged.connect(self._on_selected)
        self.filter.currentIndexChanged.connect(lambda: self._refresh(keeping=False))
        self.search.textChanged.connect(lambda: self._refresh(keeping=False))
        current.replaced.connect(self._start_over)
        current.cases_changed.connect(self._refresh)
        current.answers_changed.connect(self._refresh)

    def follow(self, case: Case | None) -> None:
        """Mark the case that is on view, without choosing it anew."""
        self._on_view = case
        if (index := self._mark()).isValid():
            self.view.scrollTo(index)

    def go_to(self, position: int) -> bool:
        if 0 <= position < len(self.rows.cases):
            self.chosen.emit(self.rows.cases[position])
        return 0 <= position < len(self.rows.cases)

    def step(self, by: int) -> bool:
        """False when there is no case that way."""
        selected = self.view.selectionModel().selectedIndexes()
        if not selected:
            return by < 0 and self.go_to(len(self.rows.cases) - 1)
        return self.go_to(selected[0].row() + by)

    def _start_over(self) -> None:
        self._on_view = None
        self.filter.setCurrentIndex(0)
        self.search.clear()
        self._refresh()

    def _refresh(self, *, keeping: bool = True) -> None:
        """When `keeping`, the case on view stays listed though a verdict has taken it out of the filter."""
        standings, words = self._current.standings, self.search.text().casefold().split()
        test = FILTERS.get(self.filter.currentText().lower())
        kept = self._on_view.id if keeping and self._on_view else None

        def is_shown(case: Case) -> bool:
            text = f"{case.instruction} {case.id} {_about(case)}".casefold() if words else ""
            return all(word in text for word in words) and (not test or test(standings, case))

        everything, scrolled = self._current.editor.cases, self.view.verticalScrollBar().value()
        shown = (
            [case for case in everything if case.id == kept or is_shown(case)]
            if test or words
            else everything
        )
        self.rows.show(list(shown))
        self._mark()
        self.view.verticalScrollBar().setValue(scrolled)
        self.view.viewport().update()
        total = f"{len(everything):,} case{'' if len(everything) == 1 else 's'}"
        self.count.setText(total if len(shown) == len(everything) else f"{len(shown):,} of {total}")
        hint = "Run the set first." if test and not standings.answers else "No case fits."
        self._empty.setText(
            "" if shown else hint if everything else "Each case that you judge is saved here."
        )

    def _mark(self) -> QModelIndex:
        name = self._on_view.id if self._on_view else None
        position = next((at for at, case in enumerate(self.rows.cases) if case.id == name), -1)
        index, selection = self.rows.index(position), self.view.selectionModel()
        self._is_following = True
        self.view.setAutoScroll(False)
        selection.setCurrentIndex(index, selection.SelectionFlag.ClearAndSelect)
        self.view.setAutoScroll(True)
        self._is_following = False
        return index

    def _on_selected(self) -> None:
        selected = self.view.selectionModel().selectedIndexes()
        if selected and not self._is_following:
            self.chosen.emit(self.rows.cases[selected[0].row()])
