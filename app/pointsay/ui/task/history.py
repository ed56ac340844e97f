"""The steps of the task so far, as the action log has them."""

import asyncio
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView, QWidget

from pointsay.control.log import ActionLog, Entry
from pointsay.ui.log.rows import EntryDelegate, EntryModel
from pointsay.ui.widgets import column, label, named, row


class HistoryPanel(QWidget):
    def __init__(self, log: ActionLog) -> None:
        super().__init__()
        self.model = EntryModel()
        self.tally = label(kind="muted")
        self.note = label(kind="muted", wrap=True)
        self._log = log
        self._loading = asyncio.Lock()
        self._list = named(QListView(uniformItemSizes=True), "Steps of the task")
        self._list.setModel(self.model)
        self._list.setItemDelegate(EntryDelegate(self.model))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._empty = label("Each step is listed here once it is over.", "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._list.setLayout(column(self._empty, margin=20))
        heading = row(label("Steps", "heading"), None, self.tally)
        self.setLayout(column(heading, self._list, self.note, stretch=self._list))

    def show_entries(self, entries: list[Entry]) -> None:
        self.model.show(entries)
        self._empty.setVisible(not entries)
        self._list.scrollToBottom()

    async def load(self, task_id: str, since: int) -> None:
        """Show the entries of this task. None of them has an id below `since`."""
        async with self._loading:
            entries = await asyncio.to_thread(self._log.entries, since)
            ours = [each for each in reversed(entries) if each.details.get("task") == task_id]
            self.show_entries(
                [replace(each, message=f"{each.message} {each.details['reason']}") for each in ours]
            )
