"""The target form in Qt."""

from answering import ROWS, Answers
from PySide6 import QtWidgets as W
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QSocketNotifier, Qt
from PySide6.QtGui import QDrag, QKeySequence, QShortcut, QWindow

BUTTONS = {1: "left", 2: "right", 4: "middle", 8: "back", 16: "forward"}
MODIFIERS = {
    "alt": Qt.AltModifier,
    "ctrl": Qt.ControlModifier,
    "shift": Qt.ShiftModifier,
    "win": Qt.MetaModifier,
}


class Parcel(W.QLabel):
    def mousePressEvent(self, event):
        self.start = event.position()

    def mouseMoveEvent(self, event):
        if (event.position() - self.start).manhattanLength() > 8:
            form.note("drag", "drag")
            drag, data = QDrag(self), QMimeData()
            data.setText("parcel")
            drag.setMimeData(data)
            drag.exec()
            form.note("drag_end", "drag")


class DropZone(W.QLabel):
    def dragEnterEvent(self, event):
        event.acceptProposedAction()

    def dropEvent(self, event):
        form.note("drop", "drop")


class Listener(QObject):
    count = 0

    def eventFilter(self, receiver, event):
        if isinstance(receiver, QWindow) and event.isInputEvent():
            self.hear(event, sorted(name for name, flag in MODIFIERS.items() if event.modifiers() & flag))
        return False

    def hear(self, event, modifiers):
        kind = event.type()
        if kind == QEvent.KeyPress:
            key = QKeySequence(event.key()).toString().lower()
            form.note("key", form.name_of(app.focusWidget()), key=key, modifiers=modifiers)
        elif kind == QEvent.Wheel:
            turn = event.angleDelta() / -120
            form.note("wheel", form.name_at(event), right=turn.x(), down=turn.y(), modifiers=modifiers)
        elif kind == QEvent.MouseButtonDblClick:
            form.events()[-1]["count"] = 2  # a window gets this after the second press
        elif kind in (QEvent.MouseButtonPress, QEvent.MouseButtonRelease):
            x, y = form.to_pixels(event.globalPosition())
            facts = {
                "button": BUTTONS[event.button().value],
                "x": round(x),
                "y": round(y),
                "modifiers": modifiers,
            }
            if kind == QEvent.MouseButtonPress:
                form.note("down", form.name_at(event), count=1, **facts)
            else:
                form.note("up", form.name_at(event), **facts)


class Window(W.QMainWindow):
    def closeEvent(self, event):
        form.note("close", "form")
        event.setAccepted(not form.refuses_to_close)


class Form(Answers):
    refuses_to_close = False

    def __init__(self):
        super().__init__()
        self.window = Window(windowTitle="Customer form")
        self.controls = {"form": self.window}
        self.window.menuBar().setNativeMenuBar(False)  # a Mac's own has no place that Qt could tell
        self.menu = self.window.menuBar().addMenu("File")
        self.controls["file"] = self.menu.menuAction()
        for name, text in (("open", "Open..."), ("save_as", "Save As...")):
            self.controls[name] = self.menu.addAction(text, lambda name=name: self.note("click", name))
        for keys in ("ctrl+s", "ctrl+1"):
            QShortcut(QKeySequence(keys), self.window, lambda keys=keys: self.note("shortcut", keys))
        self.window.setCentralWidget(W.QWidget())
        columns = W.QHBoxLayout(self.window.centralWidget())
        columns.addLayout(self.fields(), 1)
        columns.addLayout(self.orders(), 1)
        self.window.resize(700, 420)
        self.window.show()

    def add(self, name, widget):
        self.controls[name] = widget
        if isinstance(widget, W.QAbstractButton):
            widget.clicked.connect(lambda: self.note("click", name))
        return widget

    def fields(self):
        rows = W.QFormLayout()
        for name in ("name", "email", "password"):
            rows.addRow(name.title(), self.add(name, W.QLineEdit()))
        self.controls["password"].setEchoMode(W.QLineEdit.Password)
        rows.addRow("Notes", self.add("notes", W.QPlainTextEdit()))
        rows.addRow(self.add("subscribe", W.QCheckBox("Subscribe")))
        rows.addRow(row(self.add("save", W.QPushButton("Save")), self.add("cancel", W.QPushButton("Cancel"))))
        rows.addRow(self.add("status", W.QLabel("Ready")))
        return rows

    def orders(self):
        column = W.QVBoxLayout()
        for name in ("invoice", "receipt"):
            column.addLayout(row(W.QLabel(name.title()), self.add(f"delete_{name}", W.QPushButton("Delete"))))
        column.addWidget(self.add("list", W.QListWidget()))
        self.controls["list"].addItems(ROWS)
        look = {"frameShape": W.QFrame.Box, "alignment": Qt.AlignCenter, "minimumHeight": 60}
        drop = DropZone("Drop here", acceptDrops=True, **look)
        column.addLayout(row(self.add("drag", Parcel("Parcel", **look)), self.add("drop", drop)))
        return column

    def name_of(self, widget):
        names = {control: name for name, control in self.controls.items()}
        while widget is not None and widget not in names:
            widget = widget.parentWidget()
        return names.get(widget)

    def name_at(self, event):
        return self.name_of(app.widgetAt(event.globalPosition().toPoint()))

    def ratio(self):
        """A Mac's desktop is counted in points, as Qt's is."""
        return 1 if app.platformName() == "cocoa" else self.window.devicePixelRatio()

    def to_pixels(self, point):
        origin, ratio = self.window.screen().geometry().topLeft(), self.ratio()
        return origin.x() + (point.x() - origin.x()) * ratio, origin.y() + (point.y() - origin.y()) * ratio

    def box(self, name):
        control = self.controls[name]
        if isinstance(control, W.QWidget):
            owner, area = control, control.rect()
        else:
            owner = self.window.menuBar() if name == "file" else self.menu
            area = owner.actionGeometry(control)
        corners = (area.topLeft(), area.bottomRight() + QPoint(1, 1))
        return [edge for corner in corners for edge in self.to_pixels(owner.mapToGlobal(corner))]

    def value(self, name):
        control = self.controls[name]
        if name == "file":
            return self.menu.isVisible()
        if name == "list":
            return [control.horizontalScrollBar().value(), control.verticalScrollBar().value()]
        if name == "subscribe":
            return control.isChecked()
        return control.document().toRawText().replace("\u2029", "\n") if name == "notes" else control.text()

    def set_text(self, name, text):
        control = self.controls[name]
        (control.setPlainText if name == "notes" else control.setText)(text)
        self.painted()

    def set_visible(self, name, visible):
        control = self.controls[name]
        policy = control.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        control.setSizePolicy(policy)
        control.setVisible(visible)
        self.painted()

    def focus(self, name):
        self.controls[name].setFocus()

    def move(self, x, y):
        ratio = self.ratio()
        self.window.move(round(x / ratio), round(y / ratio))

    def fill_screen(self):
        self.window.showFullScreen()

    def fills_screen(self):
        return self.window.size() == self.window.screen().size()

    def minimise(self):
        self.window.showMinimized()

    def is_minimised(self):
        return self.window.isMinimized()

    def refuse_to_close(self):
        self.refuses_to_close = True

    def allow_slow_clicks(self):
        app.styleHints().setMouseDoubleClickInterval(600_000)

    def activate(self):
        self.window.raise_()
        self.window.activateWindow()

    def add_rows(self, count):
        self.controls["list"].setUniformItemSizes(True)
        self.controls["list"].addItems(["More"] * count)
        self.painted()

    def paint(self, name, colour):
        self.controls[name].setStyleSheet(f"background: {colour}")
        self.painted()

    def extend(self, code):
        exec(code, dict(globals()))
        self.painted()

    def clipboard(self):
        return app.clipboard().text()

    def set_clipboard(self, text):
        app.clipboard().setText(text)

    def is_active(self):
        return self.window.isActiveWindow() and self.window.windowHandle().isExposed()

    def painted(self):
        app.sendPostedEvents()
        self.window.repaint()
        app.sync()


def row(*widgets):
    layout = W.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


app = W.QApplication(["qt-form"])
app.setCursorFlashTime(0)
form, listener = Form(), Listener()
app.installEventFilter(listener)
app.clipboard().dataChanged.connect(lambda: form.note("clipboard", None, text=form.clipboard()))
notifier = QSocketNotifier(form.line.fileno(), QSocketNotifier.Read)
notifier.activated.connect(lambda: form.answer())
app.exec()
