"""The rows of a table that is about to be saved, as they were read."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from pointsay.ui import theme
from pointsay.ui.widgets import column, label, named, styled, tooltip

if TYPE_CHECKING:
    from pointsay.tables.table import Table

_WIDEST_COLUMN = 260


class TablePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid = named(QTableWidget(), "The table as it was read")
        self.grid.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.grid.setTabKeyNavigation(False)
        self.grid.setWordWrap(False)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.note = label(wrap=True)
        self.setLayout(column(self.grid, self.note, stretch=self.grid, spacing=4))
        self._table: Table | None = None
        self.hide()

    def show_table(self, table: "Table | None") -> None:
        self.setVisible(table is not None)
        if table is self._table:
            return
        self._table = table
        self.grid.setRowCount(0)
        if table is None:
            return
        self.grid.setRowCount(len(table.rows))
        self.grid.setColumnCount(table.width)
        self.grid.setHorizontalHeaderLabels([table.column_name(at) for at in range(table.width)])
        for top, row in enumerate(table.rows):
            for left, cell in enumerate(row):
                item = QTableWidgetItem(f"⚠ {cell.text}" if cell.doubt else cell.text)
                if cell.doubt:
                    item.setForeground(QColor(theme.colours().warning))
                    item.setToolTip(tooltip(cell.doubt.capitalize()))
                self.grid.setItem(top, left, item)
        self.grid.resizeColumnsToContents()
        for at in range(table.width):
            self.grid.setColumnWidth(at, min(self.grid.columnWidth(at) + 12, _WIDEST_COLUMN))
        warnings = table.warnings()
        words = [f"In view: {table.size()}. Pointsay will scroll for the rest.", *warnings]
        styled(self.note, "warning" if warnings else "muted").setText(" ".join(words))
