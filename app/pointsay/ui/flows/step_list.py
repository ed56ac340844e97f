"""The numbered steps, each with a tick, its kind, and a line about how it was understood or how it went."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from pointsay.control.summaries import shortened
from pointsay.flows.flow import Flow, FlowStep
from pointsay.ui import theme
from pointsay.ui.widgets import column, label, named

Index = QModelIndex | QPersistentModelIndex
_NOTE = Qt.ItemDataRole.UserRole
_LOOK = Qt.ItemDataRole.UserRole + 1  # its kind, its depth, whether it is enabled and whether it is faulty
_TEXT_LEFT, _PAD, _INDENT = 56, 7, 16
_WRAP = Qt.TextFlag.TextWordWrap
_LONGEST_SHOWN = 300


class StepList(QListWidget):
    edited = Signal(int, str)
    switched = Signal(int, bool)
    moved = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        named(self, "Steps of the flow")
        self.marked = -1  # the step that a run is at
        self._steps: Sequence[FlowStep] = ()
        self._empty = label(
            "No steps yet.\n\nPress Record and do the job once. Or type the first step below.",
            "muted",
            wrap=True,
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self._empty, margin=28))
        self.setItemDelegate(_StepDelegate(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.itemChanged.connect(self._on_change)
        self.model().rowsMoved.connect(self._on_move)

    def show_steps(self, flow: Flow) -> None:
        current, scrolled = self.currentRow(), self.verticalScrollBar().value()
        steps, enabled = flow.steps, dict(flow.enabled())
        self._steps, self.marked = steps, -1
        self.clear()
        for number, step in enumerate(steps, 1):
            item, problem = QListWidgetItem(step.sentence), flow.problems.get(number, step.problem)
            kind, note = "Cannot be done" if problem else step.instruction.kind, problem or _remarks(step)
            item.setCheckState(Qt.CheckState.Unchecked if step.disabled else Qt.CheckState.Checked)
            item.setData(_NOTE, [note, "danger" if problem else "warning" if step.to_check else "muted"])
            item.setData(_LOOK, [kind, step.depth, number in enabled, bool(problem)])
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{kind}. {note}")
            self.addItem(item)
        self.lock(False)
        self.setCurrentRow(min(current, len(steps) - 1))
        self.verticalScrollBar().setValue(scrolled)
        self._empty.setVisible(not steps)

    def lock(self, locked: bool) -> None:
        flag = Qt.ItemFlag
        changing = flag.ItemIsEditable | flag.ItemIsUserCheckable | flag.ItemIsDragEnabled
        for index in range(self.count()):
            item = self.item(index)
            flags = item.flags() & ~changing if locked else item.flags() | changing
            if flags != item.flags():  # any change to an item resets what is being typed into it
                item.setFlags(flags)

    def reopen(self, index: int, typed: str) -> None:
        """Go on editing a step, with words that were not accepted."""
        self.editItem(self.item(index))
        if isinstance(field := self.indexWidget(self.model().index(index, 0)), QLineEdit):
            field.setText(typed)

    def mark(self, index: int) -> None:
        self.marked = index
        if index >= 0:
            self.scrollToItem(self.item(index))
        self.viewport().update()

    def note(self, index: int, text: str, tone: str = "muted") -> None:
        self.item(index).setData(_NOTE, [text, tone])
        self.item(index).setData(Qt.ItemDataRole.AccessibleDescriptionRole, text)
        self.scheduleDelayedItemsLayout()

    def note_at(self, index: int) -> str:
        return str(self.item(index).data(_NOTE)[0])

    def kind_at(self, index: int) -> str:
        return str(self.item(index).data(_LOOK)[0])

    def _on_change(self, item: QListWidgetItem) -> None:
        """Later, as the answer rebuilds the list that is still handling the event."""
        index, text, is_on = self.row(item), item.text(), item.checkState() == Qt.CheckState.Checked
        if text != self._steps[index].sentence:
            QTimer.singleShot(0, self, lambda: self.edited.emit(index, text))
        elif is_on == self._steps[index].disabled:
            QTimer.singleShot(0, self, lambda: self.switched.emit(index, is_on))

    def _on_move(self, _: QModelIndex, start: int, end: int, __: QModelIndex, before: int) -> None:
        QTimer.singleShot(0, self, lambda: self.moved.emit(start, before - (before > start)))


def _remarks(step: FlowStep) -> str:
    """What was understood, unless that is what the step says."""
    words = step.instruction.understood
    is_same = words.casefold().replace(":", "") == step.sentence.casefold().replace(":", "")
    limit = f"Waits up to {step.timeout:g} s" if step.timeout else ""
    remarks = (
        step.to_check.rstrip("."),
        "" if is_same else shortened(words, _LONGEST_SHOWN),
        limit,
        "" if step.checks else "Not read back",
    )
    return ". ".join(filter(None, remarks))


class _StepDelegate(QStyledItemDelegate):
    def __init__(self, view: StepList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = self._view.viewport().width()
        return QSize(width, sum(self._heights(option.fontMetrics, index, width)) + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect, view = theme.colours(), option.rect, self._view
        is_marked = index.row() == view.marked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_marked or (option.state & QStyle.StateFlag.State_Selected and view.marked < 0):
            painter.setPen(QColor(colours.accent if is_marked else colours.tint))
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(rect.adjusted(2, 1, -2, -1), 6, 6)
        tick = QStyleOptionViewItem(option)
        self.initStyleOption(tick, index)
        is_on = tick.checkState == Qt.CheckState.Checked
        tick.rect = view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemCheckIndicator, tick, view)
        tick.state = QStyle.StateFlag.State_Enabled | (
            QStyle.StateFlag.State_On if is_on else QStyle.StateFlag.State_Off
        )
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, tick, painter, view)
        (note, tone), (upper, lower) = (
            index.data(_NOTE),
            self._heights(option.fontMetrics, index, rect.width()),
        )
        kind, depth, is_on, is_faulty = index.data(_LOOK)
        left = rect.left() + _TEXT_LEFT + depth * _INDENT
        text = QRect(left, rect.top() + _PAD, rect.right() - left - _PAD, upper)
        for level in range(depth):
            bar = QRect(rect.left() + _TEXT_LEFT + level * _INDENT + 2, rect.top(), 2, rect.height())
            painter.fillRect(bar, QColor(colours.border))
        painter.setPen(QColor(colours.danger if is_faulty else colours.accent if is_on else colours.muted))
        painter.drawText(text, Qt.AlignmentFlag.AlignRight, kind)
        painter.setPen(QColor(colours.accent if is_marked else colours.muted))
        number = QRect(rect.left(), text.top(), _TEXT_LEFT - 10, upper)
        painter.drawText(number, Qt.AlignmentFlag.AlignRight, str(index.row() + 1))
        painter.setPen(QColor(getattr(colours, tone)))
        painter.drawText(text.adjusted(0, upper, 0, lower), _WRAP, note)
        font = QFont(option.font)
        font.setStrikeOut(tick.checkState != Qt.CheckState.Checked)
        painter.setFont(font)
        painter.setPen(QColor(colours.text if is_on else colours.muted))
        text.setWidth(text.width() - option.fontMetrics.horizontalAdvance(kind) - 2 * _PAD)
        painter.drawText(text, _WRAP, shortened(index.data(), _LONGEST_SHOWN))
        painter.restore()

    def _heights(self, metrics: QFontMetrics, index: Index, width: int) -> list[int]:
        kind, depth, *_ = index.data(_LOOK)
        room = width - _TEXT_LEFT - depth * _INDENT - _PAD - 1
        texts = (
            (
                shortened(index.data(), _LONGEST_SHOWN) or " ",
                room - metrics.horizontalAdvance(kind) - 2 * _PAD,
            ),
            (index.data(_NOTE)[0], room),
        )
        return [
            metrics.boundingRect(QRect(0, 0, wide, 10_000), _WRAP, text).height() if text else 0
            for text, wide in texts
        ]
