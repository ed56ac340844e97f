"""The controls under the picture: the question, and the verdicts with what is known of the case."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from pointsay.evaluation.case import Case
from pointsay.ui.widgets import button, column, label, named, row, styled

DRAWING = "Click the right thing, drag round it, or use the arrow keys."
_KINDS = ("other", "text", "icon", "field", "relation", "position", "intent")


class QuestionBar(QWidget):
    kind_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.words = named(QLineEdit(placeholderText="Describe something in it"), "Description")
        self.ask = button("Ask", kind="primary")
        self.kinds = named(QComboBox(), "Kind of case")
        styled(self.words, "prompt").setAcceptDrops(False)
        self.kinds.addItems(_KINDS)
        self.kinds.setMinimumWidth(self.fontMetrics().horizontalAdvance("ambiguous") + 50)
        self.kinds.setToolTip("What sort of case this is. Scores are given for each kind.")
        self.kinds.activated.connect(self._on_kind)
        self.setLayout(row(self.words, self.ask, label("  Kind", "muted"), self.kinds, stretch=self.words))

    @property
    def kind(self) -> str:
        index = self.kinds.currentIndex()
        return _KINDS[index if index < len(_KINDS) else 0]

    def show_kind(self, kind: str = _KINDS[0]) -> None:
        """One that is not on offer is listed last, for as long as it is shown."""
        self.kinds.removeItem(len(_KINDS))
        if kind not in _KINDS:
            self.kinds.addItem(kind[:20])
        self.kinds.setCurrentIndex(_KINDS.index(kind) if kind in _KINDS else len(_KINDS))

    def _on_kind(self, index: int) -> None:
        if index < len(_KINDS):
            self.kind_chosen.emit(self.kind)


class VerdictBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.right = button("Right (R)", tip="The chosen answer is right. 1 to 9 choose another.")
        self.wrong = button("Wrong (W)", tip="The chosen answer is wrong. Then show the right place.")
        self.absent = button("Not on screen (N)")
        self.ambiguous = button("Ambiguous (A)", tip="Several things fit. Then click each of them.")
        self.box = button("Box (B)", tip=f"{DRAWING} Shift+click adds another.")
        self.undo = button("Undo (U)", kind="quiet")
        self.next = button("Next (Space)")
        self.status = label(kind="muted")
        self.by_key = {"R": self.right, "W": self.wrong, "N": self.absent, "A": self.ambiguous, "B": self.box}
        self.box.setCheckable(True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(row(*self.by_key.values(), None, self.undo, self.next, spacing=6), self.status))


def label_words(case: Case) -> str:
    """What the set says of a case."""
    if case.lacks_box:
        return f"It needs its box. {DRAWING}"
    if case.expected == "not_found":
        return "It is not on screen."
    if case.expected == "ambiguous":
        return (
            f"It is ambiguous. {'Each green box fits' if case.rivals[1:] else 'Click each thing that fits'}."
        )
    return "Each green box is right." if case.boxes[1:] else "The green box is the right place."
