"""Small parts that every tab is built from. Labels here never read their text as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)
LayoutItem = QWidget | QLayout | None
"""Something to lay out; None is empty space that stretches."""


def styled(widget: W, kind: str) -> W:
    """Give `widget` one of the looks in `assets/style.qss`."""
    if (widget.property("kind") or "") != kind:
        widget.setProperty("kind", kind)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """Kinds: title, heading, sample, muted, good, warning, danger."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("kind", kind)
    return made


def button(
    text: str, clicked: Callable[[], object] | None = None, kind: str = "", tip: str = ""
) -> QPushButton:
    """Kinds: primary, danger, quiet."""
    made = QPushButton(text)
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setToolTip(tooltip(tip))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def tooltip(text: str) -> str:
    """Tooltips have no plain-text mode."""
    return text and f"<qt>{html.escape(text)}</qt>"


def named(widget: W, name: str) -> W:
    """Give a control with no text of its own a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def row(*parts: LayoutItem, stretch: LayoutItem = None, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, stretch, margin, spacing)


def column(*parts: LayoutItem, stretch: LayoutItem = None, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, stretch, margin, spacing)


def add_row(form: QFormLayout, title: str, field: QWidget | QLayout) -> None:
    """With the title level with the field's text. A form's own sits higher than our padded fields' text."""
    caption = label(title)
    caption.setMinimumHeight(field.sizeHint().height())
    form.addRow(caption, field)


def framed(layout: QLayout, kind: str = "") -> QFrame:
    """Kinds: card, guide, header, notice, floating."""
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def _filled(layout: L, parts: tuple[LayoutItem, ...], stretch: LayoutItem, margin: int, spacing: int) -> L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is stretch))
        else:
            layout.addWidget(part, int(part is stretch))
    return layout
