"""The practice window: a small customer form in which nothing can go wrong."""

import json
import os
import signal
import threading

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QIcon, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QListWidget, QMainWindow

from pointsay.practice.contents import TITLE
from pointsay.ui import theme
from pointsay.ui.app import create_application
from pointsay.ui.practice.more_controls import MoreControls
from pointsay.ui.widgets import button, column, framed, label, named, row


class PracticeForm(QMainWindow):
    """With `report`, each change prints its whole state as a line of JSON."""

    def __init__(self, *, report: bool, more: MoreControls | None = None) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self._report = report
        self._more = more
        self._ready = False
        self._clicked = ""
        self._name, self._email = QLineEdit(), QLineEdit()
        self._newsletter = QCheckBox("Send the newsletter")
        self._status = label(kind="good")
        self._customers = named(QListWidget(), "Customers")
        bin_button = named(button("", self._empty, tip="Delete all"), "Delete all")
        bin_button.setIcon(QIcon(str(theme.ASSETS / "bin.svg")))
        bin_button.setIconSize(QSize(20, 20))
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        form.addRow("Name", self._name)
        form.addRow("Email", self._email)
        form.addRow("", self._newsletter)
        top = row(label("Address book", "title"), None, button("New customer", self._new), bin_button)
        bottom = row(self._status, None, button("Save", self._save, "primary"))
        basics = column(top, form, bottom, self._customers, spacing=16)
        self.setCentralWidget(framed(row(basics, *filter(None, [more]), margin=20, spacing=32)))
        menu = self.menuBar().addMenu("File")
        menu.addAction("Start over", self._empty)
        menu.addAction("Quit", self.close)
        self.menuBar().setNativeMenuBar(False)
        for changed in (self._name.textChanged, self._email.textChanged, self._newsletter.toggled):
            changed.connect(self._edited)
        if more:
            more.changed.connect(self._tell)
        self.resize(*((860, 520) if more else (560, 440)))

    def _edited(self) -> None:
        self._status.clear()
        self._tell()

    def _new(self) -> None:
        self._name.clear()
        self._email.clear()
        self._newsletter.setChecked(False)
        self._status.clear()
        self._name.setFocus()
        self._tell("New customer")

    def _save(self) -> None:
        if name := self._name.text().strip():
            self._customers.addItem(f"{name}   {self._email.text()}".strip())
            self._customers.scrollToBottom()
        self._status.setText("Saved" if name else "You clicked it. Fill in the form to add someone.")
        self._tell("Save")

    def _empty(self) -> None:
        self._customers.clear()
        self._status.setText("The list is empty")
        self._tell("Delete all")

    def _tell(self, clicked: str = "") -> None:
        self._clicked = clicked or self._clicked
        state = {
            "ready": self._ready,
            "clicked": self._clicked,
            "name": self._name.text(),
            "email": self._email.text(),
            "newsletter": self._newsletter.isChecked(),
            "status": self._status.text(),
            "customers": [self._customers.item(index).text() for index in range(self._customers.count())],
            **(self._more.state() if self._more else {}),
        }
        if self._report:
            os.write(1, f"{json.dumps(state)}\n".encode())  # a windowed build has no sys.stdout

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._ready:
            self._ready = True
            QTimer.singleShot(100, self._tell)


def _end_with_parent() -> None:
    while os.read(0, 1024):
        pass
    os._exit(0)


def run_practice(*, report: bool, maximised: bool, extended: bool) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    app = create_application("Practice")  # not Pointsay's own window class: this one is a target
    more = MoreControls() if extended else None
    form = PracticeForm(report=report, more=more)
    if more and not maximised:
        more.notes.show()
    if maximised:
        form.showMaximized()
    else:
        form.show()
    if report:
        threading.Thread(target=_end_with_parent, daemon=True).start()
    return app.exec()
