"""The chosen spreadsheet, as Pointsay reads it, with each row's outcome."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QTableView, QWidget

from pointsay.control.summaries import shortened
from pointsay.flows.flow import Flow
from pointsay.flows.journal import Progress
from pointsay.flows.plan import masked_columns
from pointsay.flows.run_report import TONES, outcome_of
from pointsay.flows.sheets import Sheet
from pointsay.flows.values.cells import Unshown
from pointsay.flows.variables import key_of
from pointsay.language.step import MASK
from pointsay.ui import theme
from pointsay.ui.flows.encoding_box import EncodingBox
from pointsay.ui.widgets import button, column, label, named, row, styled

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_WITHOUT = (
    "Without a spreadsheet the flow runs once. With one it runs for every row, and {name} is the column Name."
)
_WIDEST_COLUMN = 220


class RowsModel(QAbstractTableModel):
    """The outcome, the sheet's columns, then what the flow reads. Unused columns are faint."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.progress: dict[int, Progress] = {}  # by row number
        self.current = 0  # the number of the row that is being done
        self._flow = Flow("")
        self._masked: set[int] = set()

    def show(self, flow: Flow, sheet: Sheet | None, progress: dict[int, Progress]) -> None:
        self.beginResetModel()
        self._flow, self.sheet, self.progress = flow, sheet, progress
        self._masked = masked_columns(flow, sheet.columns) if sheet else set()
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.sheet.rows) if self.sheet and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.sheet.columns) + len(self._flow.outputs) if self.sheet else 0

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole or not self.sheet:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.sheet.rows[section].number)
        read = (f"{name} (read)" for name in self._flow.outputs.values())
        return shortened(["Outcome", *self.sheet.columns, *read][section], 40)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole):
            return None
        text, tone = self._cell(index.row(), index.column() - 1)
        return (
            shortened(text, 200)
            if role == Qt.ItemDataRole.DisplayRole
            else QColor(getattr(theme.colours(), tone))
        )

    def _cell(self, position: int, at: int) -> tuple[str, str]:
        assert self.sheet
        line, columns = self.sheet.rows[position], self.sheet.columns
        progress = self.progress.get(line.number, Progress())
        if at < 0 and line.number == self.current:
            return "under way", "accent"
        if at < 0:
            return outcome_of(progress), TONES.get(progress.state, "warning")
        if at >= len(columns):
            return progress.read.get(list(self._flow.outputs)[at - len(columns)], ""), "accent"
        if isinstance(line.cells[at], Unshown):
            return "?", "danger"
        tone = "text" if key_of(columns[at]) in self._flow.inputs else "muted"
        return MASK if at in self._masked else line.cells[at], tone


class RowsPanel(QWidget):
    def __init__(self, choose: Callable[[], object], remove: Callable[[], object]) -> None:
        super().__init__()
        self.model = RowsModel()
        self.table = named(QTableView(), "Rows of the spreadsheet")
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setShowGrid(False)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.setCornerButtonEnabled(False)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setResizeContentsPrecision(50)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.file = label(kind="muted")
        self.file.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.note = label(wrap=True)
        self.choose = button("", choose)
        self.remove = button("Remove", remove, "quiet", "Run once, without a spreadsheet")
        heading = row(label("Rows", "heading"), self.file, self.remove, self.choose, stretch=self.file)
        self.encoding = EncodingBox()
        self.setLayout(column(heading, self.table, self.note, self.encoding, stretch=self.table))
        self.show_rows(Flow(""), None, {})

    def show_rows(self, flow: Flow, sheet: Sheet | None, progress: dict[int, Progress]) -> None:
        self.model.show(flow, sheet, progress)
        self.encoding.show_for(flow, sheet)
        self.table.setVisible(sheet is not None)
        self.remove.setVisible(sheet is not None)
        self.choose.setText("Change…" if sheet else "Choose a spreadsheet…")
        count = self.model.rowCount()
        self.file.setText(
            f"{shortened(sheet.path.name)}, {count:,} {'row' if count == 1 else 'rows'}" if sheet else ""
        )
        self.tell("" if sheet else _WITHOUT)
        for at in range(self.model.columnCount()):
            self._fit(at)

    def _fit(self, at: int) -> None:
        self.table.resizeColumnToContents(at)
        self.table.setColumnWidth(at, min(self.table.columnWidth(at) + 12, _WIDEST_COLUMN))

    def tell(self, text: str, tone: str = "muted") -> None:
        styled(self.note, tone).setText(text)
        self.note.setVisible(bool(text))

    def show_progress(self, number: int, progress: Progress) -> None:
        self.model.progress[number], self.model.current = progress, 0
        for at in range(
            1 + len(self.model.sheet.columns) if self.model.sheet else 0, self.model.columnCount()
        ):
            self._fit(at)
        self.table.viewport().update()

    def point_out(self, number: int) -> None:
        rows = self.model.sheet.rows if self.model.sheet else ()
        for position in (at for at, each in enumerate(rows) if each.number == number):
            self.table.selectRow(position)
