"""The scores of a run, in all, by kind and by program, and saving them."""

import asyncio
import time
import webbrowser
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.evaluation import score_tables
from pointsay.evaluation.answers import colour_of, time_words
from pointsay.evaluation.leaderboard import GROUPINGS, Leaderboard
from pointsay.evaluation.report import html_report
from pointsay.evaluation.scoring import Score, Share
from pointsay.storage import write_atomic
from pointsay.ui import dialogs, theme
from pointsay.ui.log.rows import Index
from pointsay.ui.verify.badges import badge_icon
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.widgets import button, column, label, named, row, tooltip

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_HEADINGS = ("", "", "Cases", "Right", "", "Wrong clicks", "Refusals", "Faults", "Median", "p95")
_BAR = 4
_SHARE = Qt.ItemDataRole.UserRole
_KEY = "Ranges are 95% intervals. A refusal is a miss with no click. Faults count in no share."

Groups = Mapping[str, Mapping[str, Score]]


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (data := index.data(_SHARE)):
            return
        share, colours = Share(data[0], data[1]), theme.colours()
        track = QRectF(option.rect.left() + 4, option.rect.center().y() - 4, option.rect.width() - 12, 10)
        low, high = (track.left() + track.width() * end for end in share.interval)
        colour = QColor(colour_of(data[2]))
        colour.setAlpha(190)
        painter.save()
        painter.fillRect(track, QColor(colours.sunken))
        painter.fillRect(
            QRectF(track.topLeft(), track.size()).adjusted(0, 0, (share.value - 1) * track.width(), 0), colour
        )
        painter.setPen(QPen(QColor(colours.text), 1))
        painter.drawLine(QLineF(low, track.center().y(), high, track.center().y()))
        painter.drawLines([QLineF(x, track.top() + 2, x, track.bottom() - 2) for x in (low, high)])
        painter.restore()


class ScoresPanel(QWidget):
    def __init__(self, context: "AppContext", current: CurrentSet) -> None:
        super().__init__()
        self.table = named(QTreeWidget(), "Scores")
        self.report = button("Save report…", lambda: context.spawn(self._save_report()), tip="One HTML file")
        self.answers = button(
            "Answers as CSV…", lambda: context.spawn(self._save_csv("answers", score_tables.answers_csv))
        )
        self.totals = button(
            "Scores as CSV…", lambda: context.spawn(self._save_csv("scores", score_tables.scores_csv))
        )
        self.used_elements = True
        self._context, self._current, self._bars = context, current, _Bars()
        self._counting: asyncio.Task[None] | None = None
        self._is_stale = False
        self.table.setHeaderLabels(_HEADINGS)
        self.table.setRootIsDecorated(False)
        self.table.setIndentation(0)
        self.table.setStyleSheet("QTreeView::item { padding: 1px 4px; }")
        self.table.setIconSize(QSize(20, 20))
        self.table.setItemDelegateForColumn(_BAR, self._bars)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(28)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_BAR, QHeaderView.ResizeMode.Stretch)
        saving = row(self.report, self.answers, self.totals, None)
        self.setLayout(column(self.table, label(_KEY, "muted", wrap=True), saving, stretch=self.table))
        for signal in (current.replaced, current.cases_changed, current.answers_changed):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._is_stale = True
        if self.isVisible() and (not self._counting or self._counting.done()):
            self._counting = self._context.spawn(self._count())

    async def _count(self) -> None:
        while self._is_stale:
            self._is_stale, standings = False, self._current.standings
            started = time.monotonic()
            self._fill(await asyncio.to_thread(_sections, standings))
            for each in (self.report, self.answers, self.totals):
                each.setEnabled(bool(standings.answers))
            await asyncio.sleep(4 * (time.monotonic() - started))  # counting must not slow the run it times

    def _fill(self, sections: Mapping[str, Groups]) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        for title, groups in sections.items():
            heading = QTreeWidgetItem(self.table, [title])
            font = QFont(self.font())
            font.setBold(True)
            heading.setFont(0, font)
            heading.setSizeHint(1, QSize(0, self.fontMetrics().height() + 16))
            for group, scores in groups.items():
                for index, (name, score) in enumerate(scores.items()):
                    words = name if not group else "" if index else group
                    self._add_row(shortened(words, 20), f"{group} {name}".strip(), index, score)
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scrolled)

    def _add_row(self, words: str, whole_name: str, index: int, score: Score) -> None:
        right, wrong, refusals, _ = score.shares.values()
        times = (time_words(ms) if score.cases else "-" for ms in (score.median_ms, score.p95_ms))
        cells = [
            words,
            "",
            str(score.cases),
            _figure(right),
            "",
            _figure(wrong),
            _figure(refusals),
            str(score.faults),
        ]
        item = QTreeWidgetItem(self.table, [*cells, *times])
        item.setIcon(1, badge_icon(index))
        item.setToolTip(0, tooltip(whole_name))
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, whole_name)
        for place, share in ((3, right), (5, wrong), (6, refusals)):
            item.setToolTip(place, f"{share.count} of {share.of}")
        if right.of:
            item.setData(_BAR, _SHARE, [right.count, right.of, index])

    async def _save_report(self) -> None:
        name, elements = self._current.set.name, self.used_elements
        await self._save(
            f"{name} report.html", "HTML (*.html)", lambda s: html_report(s, name, elements=elements)
        )

    async def _save_csv(self, what: str, make: Callable[[Leaderboard], bytes]) -> None:
        await self._save(f"{self._current.set.name} {what}.csv", "CSV (*.csv)", make)

    async def _save(self, name: str, filters: str, make: Callable[[Leaderboard], bytes]) -> None:
        standings = self._current.standings
        if not (path := await dialogs.choose_file(self, "Save", filters, save_as=name)):
            return
        if path.exists() and any(file.exists() and path.samefile(file) for file in self._current.set.files):
            raise BadInput(f"{path} holds the cases. Choose another name.")
        self._context.tell(f"Writing {path.name}…")
        await asyncio.to_thread(lambda: write_atomic(path, make(standings)))
        opening = ("Open", lambda: self._context.spawn(asyncio.to_thread(webbrowser.open, path.as_uri())))
        self._context.tell(f"Saved {path}.", "", opening if path.suffix == ".html" else None)


def _sections(standings: Leaderboard) -> dict[str, Groups]:
    if not standings.answers:
        return {}
    totals = {"": {name: standings.score(name) for name in standings.names}}
    return {"All cases": totals} | {f"By {each}": standings.scores_by(each) for each in GROUPINGS}


def _figure(share: Share) -> str:
    return f"{share.value:.0%} ({share.range_words.removesuffix('%')})" if share.of else "-"
