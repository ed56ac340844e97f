"""What the doctor adds to the practice window: a control for each kind of step, and a second window."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHeaderView,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from pointsay.practice.contents import COUNTRIES, NOTES_TITLE, ORDERS, TOPICS
from pointsay.ui.widgets import column, framed, label, named, row


class MoreControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.notes = framed(column(label("A second window, to switch to and to close."), margin=20))
        self.notes.setWindowTitle(NOTES_TITLE)
        self.notes.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.notes.installEventFilter(self)
        self._country = named(QComboBox(), "Country")
        self._country.addItems(COUNTRIES)
        self._country.currentTextChanged.connect(self.changed)
        self._invoice = QCheckBox("Pays by invoice")
        self._topics = [QCheckBox(topic) for topic in TOPICS]
        for box in (self._invoice, *self._topics):
            box.toggled.connect(self.changed)
        topics = QScrollArea(widgetResizable=True)
        topics.setWidget(framed(column(*self._topics, margin=12), "card"))
        country = row(label("Country"), self._country, stretch=self._country, spacing=14)
        orders = (label("Orders", "heading"), _orders())
        self.setLayout(column(country, self._invoice, *orders, label("Interests", "heading"), topics))

    def state(self) -> dict[str, object]:
        notes = self.notes
        return {
            "country": self._country.currentText(),
            "invoice": self._invoice.isChecked(),
            "topics": [box.text() for box in self._topics if box.isChecked()],
            "notes": "closed" if notes.isHidden() else "active" if notes.isActiveWindow() else "open",
        }

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ActivationChange, QEvent.Type.Close):
            QTimer.singleShot(0, self.changed.emit)  # once the event has had its effect
        return False


def _orders() -> QTableWidget:
    headings, *rows = ORDERS
    table = named(QTableWidget(len(rows), len(headings)), "Orders")
    table.setHorizontalHeaderLabels(headings)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.verticalHeader().hide()
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    for down, cells in enumerate(rows):
        for across, text in enumerate(cells):
            table.setItem(down, across, QTableWidgetItem(text))
    table.setFixedHeight(table.rowHeight(0) * (len(ORDERS) + 1))
    return table
