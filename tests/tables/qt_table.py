"""Shows the rows of a JSON file in a QTableWidget. "yes" and "no" are check boxes."""

import json
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QTableWidget, QTableWidgetItem

app = QApplication([])
headings, *rows = json.loads(Path(sys.argv[1]).read_text())
table = QTableWidget(len(rows), len(headings), alternatingRowColors=True)
table.setHorizontalHeaderLabels(headings)
for top, row in enumerate(rows):
    for left, text in enumerate(row):
        item = QTableWidgetItem("" if text in ("yes", "no") else text)
        if text in ("yes", "no"):
            item.setCheckState(Qt.CheckState.Checked if text == "yes" else Qt.CheckState.Unchecked)
        table.setItem(top, left, item)
table.setColumnWidth(1, 160)
table.selectRow(2)
window = QMainWindow(windowTitle="Orders")
window.setCentralWidget(table)
window.menuBar().addMenu("File")
window.menuBar().addMenu("Edit")
window.statusBar().showMessage(f"{len(rows)} orders")
window.resize(900, 520)
window.show()
app.exec()
