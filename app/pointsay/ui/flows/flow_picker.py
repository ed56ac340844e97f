"""Which flow is open, and what can be done with its file."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFile, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from pointsay import storage
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput
from pointsay.flows import flow_store, stored_secrets
from pointsay.flows.editor import Editor
from pointsay.flows.flow import Flow
from pointsay.flows.flow_file import load_flow, save_flow
from pointsay.flows.scheduling.schedules import schedule_of, set_schedule
from pointsay.ui import dialogs
from pointsay.ui.widgets import button, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

UNNAMED = "My flow"
_FILES = "Flows (*.yaml *.yml);;All files (*)"


def open_outside(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class FlowPicker(QWidget):
    def __init__(
        self, context: "AppContext", editor: Callable[[], Editor], show: Callable[[Flow], None]
    ) -> None:
        super().__init__()
        self.flows = named(QComboBox(), "Flow")
        self.flows.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.new = button("New…", lambda: context.spawn(self._new()))
        self.record = button("Record…", tip="Do the job once, and get its steps")
        self.menu = QMenu(self)
        self._context, self._editor, self._show = context, editor, show
        self._listing = asyncio.Lock()
        more = button("More…")
        more.setMenu(self.menu)
        self._add("Open a file…", self._open_file)
        self._add("Save a copy…", self._save_copy)
        self._add("Rename…", self._rename)
        self._delete_action = self._add("Delete…", self._delete)
        self.menu.addSeparator()
        self._runs_action = self.menu.addAction("Show past runs", lambda: open_outside(self._runs()))
        self._forget_action = self.menu.addAction(
            "Forget what was pointed at", lambda: self._change(targets=())
        )
        self._secrets_action = self._add("Forget its secrets", self._forget_secrets)
        self._practice_action = self.menu.addAction("Run on the practice window")
        self._practice_action.setCheckable(True)
        self._practice_action.triggered.connect(lambda on: self._change(practice=on))
        self.menu.aboutToShow.connect(self._enable)
        self.flows.activated.connect(lambda: context.spawn(self._open_chosen()))
        self.setLayout(row(self.flows, self.record, self.new, more, stretch=self.flows, spacing=6))

    async def relist(self) -> None:
        async with self._listing:
            listed, editor = await asyncio.to_thread(_listed), self._editor()
            current = str(editor.path or "")
            name = (
                listed.get(current, "") if flow_store.is_example(editor.path) else shortened(editor.flow.name)
            )
            self.flows.clear()
            for path, title in ({current: name} | listed | {current: name}).items():
                self.flows.addItem(title, path)

    async def open(self, path: Path) -> None:
        try:
            self._show(await asyncio.to_thread(load_flow, path))
        finally:
            await self.relist()

    def _add(self, title: str, work: Callable[[], Coroutine[Any, Any, None]]) -> Any:
        return self.menu.addAction(title, lambda: self._context.spawn(work()))

    def _change(self, **changes: Any) -> None:
        self._editor().change(replace(self._editor().flow, **changes))

    def _runs(self) -> Path:
        return flow_store.runs_folder(replace(self._editor().flow, path=self._editor().path))

    def _enable(self) -> None:
        flow, path = self._editor().flow, self._editor().path
        self._delete_action.setEnabled(bool(path and not flow_store.is_example(path)))
        self._runs_action.setEnabled(self._runs().exists())
        self._forget_action.setEnabled(bool(flow.targets))
        self._secrets_action.setEnabled(bool(flow.secret_keys))
        self._practice_action.setChecked(flow.practice)

    async def _open_chosen(self) -> None:
        if self.flows.currentData() != str(self._editor().path or ""):
            await self.open(Path(self.flows.currentData()))

    async def _new(self) -> None:
        name = await dialogs.ask_text(self, "New flow", "What does it do? For example: Add a customer")
        if name is not None:
            self._show(Flow(name.strip() or UNNAMED))

    async def _open_file(self) -> None:
        if path := await dialogs.choose_file(self, "Open a flow", _FILES):
            await self.open(path)

    async def _save_copy(self) -> None:
        flow = self._editor().flow
        if path := await dialogs.choose_file(
            self, "Save a copy", _FILES, save_as=flow_store.file_name(flow.name)
        ):
            await asyncio.to_thread(save_flow, flow, path)
            self._context.tell(f"A copy was written to {path}.")

    async def _rename(self) -> None:
        name = await dialogs.ask_text(self, "Rename the flow", "Its new name:", self._editor().flow.name)
        if name and name.strip():
            self._change(name=name.strip())

    async def _delete(self) -> None:
        flow, path = self._editor().flow, self._editor().path
        assert path
        text = f"The file {path} is removed. The results of its runs are kept."
        if await dialogs.ask(self, f'Delete "{shortened(flow.name)}"?', text, yes="Delete", danger=True):
            await asyncio.to_thread(_discard, path)
            self._show(Flow(UNNAMED))

    async def _forget_secrets(self) -> None:
        await asyncio.to_thread(stored_secrets.forget_secrets, self._editor().flow)
        self._context.tell("The keyring holds no secret of this flow any more.")


def _discard(path: Path) -> None:
    if schedule_of(path.resolve()):
        set_schedule(path.resolve(), None)
    QFile.moveToTrash(str(path))
    with storage.writing(path):  # not every disk has a bin
        path.unlink(missing_ok=True)


def _listed() -> dict[str, str]:
    """Titles by path. A damaged flow goes by its file's name, and says what is wrong when it is chosen."""
    titles = {}
    for path in (*flow_store.saved_flows(), *flow_store.examples()):
        titles[str(path)] = path.name
        with contextlib.suppress(BadInput):
            titles[str(path)] = ("Example: " if flow_store.is_example(path) else "") + shortened(
                load_flow(path).name
            )
    return titles
