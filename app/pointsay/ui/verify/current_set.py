"""The set that is open, and how the grounders have done on it. Every part of the tab looks at this."""

import asyncio
import dataclasses
from concurrent.futures import Future

from PySide6.QtCore import QObject, Signal

from pointsay.evaluation import dataset_store
from pointsay.evaluation.case_set import CaseSet
from pointsay.evaluation.dataset_formats import OWN
from pointsay.evaluation.editing import SetEditor
from pointsay.evaluation.exporting import export_set
from pointsay.evaluation.leaderboard import Leaderboard


class CurrentSet(QObject):
    replaced = Signal()
    cases_changed = Signal()
    answers_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source = dataset_store.shelved(dataset_store.FIRST_SET)
        self._take(CaseSet(self.source.path, self.source.path.parent, [], []))

    @property
    def set(self) -> CaseSet:
        return self.editor.set

    async def open(self, source: dataset_store.DatasetSource) -> None:
        opened = await asyncio.to_thread(source.open)
        self.source = source.model_copy(update={"path": opened.path})
        self._take(opened)
        self.replaced.emit()
        await asyncio.to_thread(dataset_store.note_opened, self.source)

    async def open_copy(self) -> None:
        """Go on in an editable copy on the shelf, with the answers so far."""
        before = self.standings
        copy = await asyncio.to_thread(export_set, self.set, OWN, dataset_store.unused_folder(self.set.name))
        await self.open(dataset_store.DatasetSource(path=copy.file))
        self.show_standings(dataclasses.replace(before, cases=self.editor.cases))

    def show_standings(self, standings: Leaderboard) -> None:
        self.standings = standings
        self.answers_changed.emit()

    def changed(self, saving: Future[None]) -> asyncio.Future[None]:
        """Show a change of the editor's now. The result is its saving, which nothing can cancel."""
        self.cases_changed.emit()
        return asyncio.shield(asyncio.wrap_future(saving))

    def _take(self, opened: CaseSet) -> None:
        self.editor = SetEditor(opened)
        self.standings = Leaderboard(opened.cases, problems=list(opened.problems))
