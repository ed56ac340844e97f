"""The gallery in Qt."""

from PySide6 import QtWidgets as W
from PySide6.QtCore import QDate, QLocale, QSocketNotifier, Qt, QTime
from reporting import FORM, Gallery

app = W.QApplication(["qt-gallery"])
QLocale.setDefault(QLocale("en_GB"))
gallery, window = Gallery(), W.QWidget(windowTitle="Customer form")
columns, left, right = (
    W.QHBoxLayout(window),
    W.QFormLayout(verticalSpacing=12),
    W.QFormLayout(verticalSpacing=12),
)
columns.addLayout(left)
columns.addSpacing(40)
columns.addLayout(right)


def add(column, label, widget, read):
    column.addRow(label, widget)
    gallery.readers[label] = read


def row(*widgets):
    holder = W.QWidget()
    layout = W.QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


for label, is_on in (FORM["boxes"] | FORM["switches"]).items():
    box = W.QCheckBox(label, checked=is_on)
    left.addRow(box)
    gallery.readers[label] = box.isChecked
for label, options in FORM["radios"].items():
    radios = [W.QRadioButton(option, checked=option == options[0]) for option in options]
    add(left, label, row(*radios), lambda radios=radios: next(r.text() for r in radios if r.isChecked()))
for label, options in (FORM["dropdowns"] | {"City": FORM["cities"]}).items():
    combo = W.QComboBox(editable=label == "City")
    combo.addItems(options)
    add(left, label, combo, combo.currentText)
name, quantity = W.QLineEdit("Ada"), W.QSpinBox(maximum=50, value=1)
add(left, "Name", name, name.text)
add(left, "Quantity", quantity, quantity.value)
volume, shown = W.QSlider(Qt.Horizontal, maximum=100, value=20), W.QLabel("20", minimumWidth=30)
volume.valueChanged.connect(shown.setNum)
add(left, "Volume", row(volume, shown), volume.value)
due, start = (
    W.QDateEdit(QDate(2026, 1, 2), displayFormat="dd/MM/yyyy"),
    W.QTimeEdit(QTime(9, 0), displayFormat="HH:mm"),
)
add(left, "Due date", due, lambda: due.date().toString(Qt.ISODate))
add(left, "Start time", start, lambda: start.time().toString("HH:mm"))

toppings = W.QListWidget(selectionMode=W.QListWidget.ExtendedSelection, maximumHeight=100)
toppings.addItems(FORM["toppings"])
add(right, "Toppings", toppings, lambda: sorted(item.text() for item in toppings.selectedItems()))
colour = W.QListWidget(maximumHeight=130)
colour.addItems(FORM["colours"])
colour.setCurrentRow(0)
add(right, "Colour", colour, lambda: colour.selectedItems()[0].text())
calendar = W.QCalendarWidget(selectedDate=QDate(2027, 1, 12))
add(right, "Delivery", calendar, lambda: calendar.selectedDate().toString(Qt.ISODate))

window.resize(860, 560)
window.show()
notifier = QSocketNotifier(gallery.line.fileno(), QSocketNotifier.Read)
notifier.activated.connect(lambda: gallery.answer())
app.exec()
