"""A row for each grounder's answer: who, the verdict, what it found, how sure and how fast, and its reply."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from pointsay.control import summaries
from pointsay.evaluation.answers import TONES, GrounderAnswer
from pointsay.evaluation.case import Case
from pointsay.ui.verify.badges import badge_icon
from pointsay.ui.widgets import label, tooltip

_ROW_HEIGHT = 26
_MOST_ROWS = 4
_NAME, _WORDS, _FACTS, _VERDICT = range(4)


class AnswerList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Answers")
        self.setToolTip("Double-click an answer, or press I, for the whole reply")
        self.setColumnCount(4)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setStyleSheet("QTreeView::item { padding: 0 5px; }")
        self.setIconSize(QSize(20, 20))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(_WORDS, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(_VERDICT, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(_VERDICT, self.fontMetrics().horizontalAdvance("wrong click") + 22)

    def show_answers(
        self, answers: Mapping[str, GrounderAnswer | str], case: Case | None, chosen: int
    ) -> None:
        """Words stand in for an answer that is not there yet."""
        height = max(_ROW_HEIGHT, self.fontMetrics().height() + 6)
        self.blockSignals(True)
        while self.topLevelItemCount() > len(answers):
            self.takeTopLevelItem(len(answers))
        for index, (name, answer) in enumerate(answers.items()):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            words, facts, verdict, tone = answer if isinstance(answer, str) else "", "", "", "muted"
            if isinstance(answer, GrounderAnswer):
                reply = f" · Reply: {' '.join(answer.reply.split())}" if answer.reply else ""
                words, facts = answer.words + reply, answer.facts
                if answer.fault or (case and not case.lacks_box):
                    verdict = "fault" if case is None else answer.verdict(case)
                    tone = TONES[verdict]
            item.setText(_NAME, summaries.shortened(name, 26))
            item.setText(_WORDS, summaries.shortened(words, 300))
            item.setText(_FACTS, facts)
            item.setData(_VERDICT, Qt.ItemDataRole.AccessibleTextRole, verdict)
            self.setItemWidget(item, _VERDICT, label(verdict, tone))  # a selected row would lose the colour
            item.setIcon(_NAME, badge_icon(index))
            item.setSizeHint(_WORDS, QSize(0, height))
            item.setToolTip(_NAME, tooltip(name))
            item.setTextAlignment(_FACTS, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if index == chosen:
                self.setCurrentItem(item)
        self.blockSignals(False)
        self.setFixedHeight(min(len(answers), _MOST_ROWS) * height + 2 * self.frameWidth())


def account_of(answer: GrounderAnswer) -> str:
    """Everything that is known of an answer, as plain text."""
    parts, result = [f"{answer.words}\n{answer.facts}".strip()], answer.result
    if result:
        listed = (
            f"{number}. {summaries.about(each)} at {each.point.x}, {each.point.y}: {each.confidence:.0%}"
            for number, each in enumerate(result.candidates, 1)
        )
        parts += [result.note, "\n".join(listed) if answer.confidence is not None else ""]
    return "\n\n".join(filter(None, [*parts, answer.reply and f"The model's reply:\n{answer.reply}"]))
