"""The action log beside the pane: search, repeat, details, export and clear."""

import asyncio
import json
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QWidget

from pointsay.ui import dialogs
from pointsay.ui.log.rows import OUTCOMES, EntryDelegate, EntryModel
from pointsay.ui.widgets import button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.control.log import Entry
    from pointsay.ui.app_context import AppContext

_HISTORY = 200
_UNFINISHED = 5  # how many of the newest entries may still change their outcome


class LogPanel(QWidget):
    repeated = Signal(object)  # a Step
    history_changed = Signal(list)  # sentences, newest first
    _log_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.model = EntryModel()
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the log")
        self.list = named(QListView(uniformItemSizes=True), "Action log")
        self.list.setModel(self.model)
        self._delegate = EntryDelegate(self.model)
        self.list.setItemDelegate(self._delegate)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.empty = label(kind="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list.setLayout(column(self.empty, margin=20))
        self.repeat = button("Repeat", self._repeat, tip="Preview this step again")
        self.details = button("Details")
        self.keep = button(
            "Make a flow of these",
            tip="Keep the selected steps, to replay them. Shift+click selects several.",
        )
        self.menu = QMenu(self)
        more = button("More…")
        more.setMenu(self.menu)
        heading = row(label("Action log", "heading"), self.search, stretch=self.search, spacing=14)
        buttons = column(self.keep, row(self.repeat, self.details, None, more))
        self.setLayout(column(heading, self.list, buttons, spacing=10))
        self.setMinimumWidth(250)
        self.search.textChanged.connect(self._filter)
        self.list.selectionModel().selectionChanged.connect(self._enable)
        self._watcher = QFileSystemWatcher(self)  # other Pointsay processes write to the log too
        self._loading = asyncio.Lock()
        self._filter()

    def attach(self, context: "AppContext") -> None:
        self._context = context
        self.details.clicked.connect(lambda: context.spawn(self._show_details()))
        self.keep.clicked.connect(lambda: context.make_flow(self.selected()))
        self.list.activated.connect(self.details.click)
        self.menu.addAction("Export…", lambda: context.spawn(self._export()))
        self.menu.addAction("Clear the log…", lambda: context.spawn(self._clear()))
        self._log_changed.connect(self._reload)
        self._watcher.fileChanged.connect(self._reload)
        context.services.log.listeners.append(self._log_changed.emit)
        self._reload()

    def selected(self) -> list["Entry"]:
        """Oldest first."""
        rows = sorted((index.row() for index in self.list.selectedIndexes()), reverse=True)
        return [self.model.entries[number] for number in rows]

    def _reload(self) -> None:
        self._context.spawn(self._load())

    async def _load(self) -> None:
        log = self._context.services.log
        async with self._loading:
            known = self.entries[_UNFINISHED:]
            fresh = await asyncio.to_thread(log.entries, known[0].id + 1 if known else 0)
            oldest = await asyncio.to_thread(log.oldest_id)
            entries = fresh + [entry for entry in known if oldest and entry.id >= oldest]
        if not self._watcher.files():
            self._watcher.addPath(str(log.path))
        if entries != self.entries:
            self.entries = entries
            self._filter()
            steps = (entry.step for entry in entries[:_HISTORY] if entry.step and not entry.step.secret)
            self.history_changed.emit(list(dict.fromkeys(step.sentence() for step in steps)))

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        self.model.show(
            [entry for entry in self.entries if all(word in _searchable(entry) for word in words)]
        )
        self.empty.setText(
            "No step matches." if self.entries else "Nothing yet.\nEach step that is done shows here."
        )
        self.empty.setVisible(not self.model.entries)
        self._enable()

    def _enable(self) -> None:
        selected = self.selected()
        self.keep.setVisible(bool(selected))
        self.details.setEnabled(len(selected) == 1)
        self.repeat.setEnabled(len(selected) == 1 and selected[0].step is not None)

    def _repeat(self) -> None:
        self.repeated.emit(self.selected()[0].step)

    async def _show_details(self) -> None:
        from pointsay.control.log_export import entry_record

        entry = self.selected()[0]
        await dialogs.show_text(
            self, entry.summary, json.dumps(entry_record(entry), indent=2, ensure_ascii=False)
        )

    async def _export(self) -> None:
        from pointsay.control.log_export import export_entries

        kinds = "Spreadsheet (*.csv);;With all details (*.json)"
        if path := await dialogs.choose_file(self, "Export the log", kinds, save_as="pointsay-log.csv"):
            await asyncio.to_thread(export_entries, self.model.entries, path)
            self._context.tell(f"The log was written to {path}.")

    async def _clear(self) -> None:
        text = "Every entry and its picture is deleted. This cannot be undone."
        if await dialogs.ask(self, "Clear the log?", text, yes="Clear", danger=True):
            await asyncio.to_thread(self._context.services.log.clear)


def _searchable(entry: "Entry") -> str:
    asked = entry.step.sentence() if entry.step else ""
    return " ".join(
        (entry.summary, asked, entry.message, entry.source, entry.origin, OUTCOMES[entry.outcome])
    ).casefold()
