"""Chooses the encoding of a CSV file that is not Unicode."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from pointsay.flows.flow import Flow
from pointsay.flows.sheets import Sheet
from pointsay.flows.text_files import ENCODINGS
from pointsay.ui.widgets import label, named, row


class EncodingBox(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.box = named(QComboBox(), "Encoding")
        self.box.activated.connect(lambda: self.chosen.emit(self.box.currentData()))
        self.setLayout(row(label("Encoding"), self.box, None))

    def show_for(self, flow: Flow, sheet: Sheet | None) -> None:
        """Also where the flow's encoding cannot read the file, so that it can be taken back."""
        self.box.clear()
        self.box.addItem("Guess", "")
        for name, script in ENCODINGS.items():
            self.box.addItem(f"{script} ({name})", name)
        if self.box.findData(flow.encoding) < 0:
            self.box.addItem(flow.encoding, flow.encoding)
        self.box.setCurrentIndex(self.box.findData(flow.encoding))
        self.setVisible(bool(flow.encoding or (sheet and sheet.encoding)))
