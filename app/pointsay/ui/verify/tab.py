"""The Verify tab: its parts laid out, and its keys."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QWidget

from pointsay.errors import BadInput
from pointsay.evaluation import dataset_store
from pointsay.evaluation.case import Case
from pointsay.screen.scene import Scene
from pointsay.ui import dialogs
from pointsay.ui.verify.batch_panel import BatchPanel
from pointsay.ui.verify.case_list import CaseList
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.verify.grounder_picker import GrounderPicker
from pointsay.ui.verify.judge import Judge
from pointsay.ui.verify.picture_sources import PictureSources, is_usable
from pointsay.ui.verify.scores import ScoresPanel
from pointsay.ui.verify.set_menu import SetMenu, open_asking
from pointsay.ui.widgets import button, column, framed, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class VerifyTab(QWidget):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.current = current = CurrentSet()
        self.sources = PictureSources(context)
        self.chooser = GrounderPicker(context)
        self.judge = Judge(context, current, self.chooser)
        self.scores = ScoresPanel(context, current)
        self.sets = SetMenu(context, current, self.show_set)
        self.cases = CaseList(current)
        self.problems = button("", lambda: context.spawn(self._list_problems()), "quiet")
        self.runner = BatchPanel(context, current, self.chooser)
        self.show_scores = button("Scores", tip="The scores of the last run (S)")
        self._context, self._pages = context, QStackedWidget()
        self._opening = asyncio.Lock()
        self._lay_out()
        self._connect()
        self._bind_keys()
        self._show_counts()
        self.ready = context.spawn(self._open_latest())

    async def show_set(self, source: dataset_store.DatasetSource, *, last: bool = False) -> None:
        """Open it, at its first case or its `last`."""
        async with self._opening:
            if await open_asking(self, self.current, source):
                self.show_scores.setChecked(False)
                if self.cases.go_to(len(self.current.set.cases) - 1 if last else 0):
                    self.judge.pane.setFocus()

    async def _open_latest(self) -> None:
        self.setEnabled(False)  # a verdict must not go to a set that is about to be replaced
        try:
            async with self._opening:
                try:
                    await self.current.open((await asyncio.to_thread(dataset_store.known_sets))[0])
                except BadInput as error:
                    self._context.tell(str(error), "warning")
                    await self.current.open(dataset_store.shelved(dataset_store.FIRST_SET))
        finally:
            self.setEnabled(True)
        if self.isVisible() and not self._context.window.tabs.hasFocus():
            self.sources.freeze.setFocus()

    def _lay_out(self) -> None:
        self.show_scores.setCheckable(True)
        self._pages.addWidget(self.judge)
        self._pages.addWidget(self.scores)
        tools = row(self.sources, None, self.chooser, self.show_scores, spacing=6)
        side = column(
            row(self.sets, None, self.cases.count), self.cases, self.problems, self.runner, stretch=self.cases
        )
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(framed(column(tools, self._pages, stretch=self._pages)))
        splitter.addWidget(framed(side))
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([800, 284])
        self.setLayout(column(splitter, margin=12))
        self.setAcceptDrops(True)
        self.setFocusProxy(self.judge.pane)

    def _connect(self) -> None:
        judge, current = self.judge, self.current
        self.sources.taken.connect(self._show_picture)
        self.sources.set_given.connect(
            lambda path: self._context.spawn(self.show_set(dataset_store.DatasetSource(path=path)))
        )
        self.cases.chosen.connect(self._show_case)
        self.cases.view.clicked.connect(lambda: self.show_scores.setChecked(False))
        self.show_scores.toggled.connect(lambda on: self._pages.setCurrentIndex(int(on)))
        self.runner.started.connect(self._on_started)
        self.runner.ended.connect(self._on_ended)
        judge.case_changed.connect(lambda: self.cases.follow(judge.case))
        judge.bar.next.clicked.connect(self._next)
        judge.words.installEventFilter(self)
        current.replaced.connect(self._show_counts)
        current.answers_changed.connect(self._show_counts)
        self._context.hotkey.connect(self._on_hotkey)

    def _bind_keys(self) -> None:
        """A text field keeps the keys that it can type."""
        judge, pane, cases = self.judge, self.judge.pane, self.cases.view

        def bind(key: str | QKeySequence.StandardKey, action: Callable[[], object], *where: QWidget) -> None:
            def act() -> None:
                if self in where or judge.isVisible():
                    action()

            for widget in where:
                shortcut = QShortcut(QKeySequence(key), widget, autoRepeat=False)
                shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                shortcut.activated.connect(act)

        for key, verdict in (*judge.bar.by_key.items(), ("U", judge.bar.undo)):
            bind(key, verdict.click, judge, cases)
        for number in range(1, 10):
            bind(str(number), partial(judge.choose, number - 1), judge, cases)
        bind(QKeySequence.StandardKey.Undo, judge.undo, judge, cases)
        bind("I", judge.show_reply, judge, cases)
        bind("D", judge.edit_words, judge, cases)
        bind("Space", judge.bar.next.click, pane, judge.answers, cases)
        bind("Shift+Space", partial(self.cases.step, -1), pane, judge.answers, cases)
        bind("Return", judge.ask, pane, cases)
        bind("Escape", pane.setFocus, judge.words)
        bind("Delete", self._delete, cases)
        bind("F", self.sources.freeze.click, self)
        bind("S", self.show_scores.click, self)
        bind(QKeySequence.StandardKey.Paste, self.sources.paste.click, self)

    def _next(self) -> None:
        if not self.cases.step(1):
            self.judge.start_another()

    def _delete(self) -> None:
        position = self.cases.view.currentIndex().row()

        async def delete() -> None:
            if await self.judge.delete():
                if not self.cases.go_to(min(position, len(self.cases.rows.cases) - 1)):
                    self.judge.start_another()
                self.judge.say("Deleted. U brings it back.")

        self._context.spawn(delete())

    def _show_picture(self, scene: Scene) -> None:
        self.show_scores.setChecked(False)
        self.judge.take_picture(scene)

    def _show_case(self, case: Case) -> None:
        self.show_scores.setChecked(False)
        self.judge.show_case(case)

    def _on_started(self) -> None:
        self.scores.used_elements = self.chooser.uses_elements
        self._show_counts()
        self.show_scores.setChecked(True)

    def _on_ended(self) -> None:
        """The case behind the scores gets its answers. One that is being judged is left alone."""
        if self.show_scores.isChecked() and self.judge.case and self.judge.is_saved:
            self.judge.show_case(self.judge.case)

    def _on_hotkey(self, name: str) -> None:
        if name == "stop":
            self.runner.stop()
            self.judge.trial.stop()

    def _show_counts(self) -> None:
        standings = self.current.standings
        self.problems.setText(f"⚠ {len(standings.problems):,} cannot be scored. Why?")
        self.problems.setVisible(bool(standings.problems))
        self.show_scores.setEnabled(bool(standings.names))

    async def _list_problems(self) -> None:
        lines = (f"{each.place}: {each.message}" for each in self.current.standings.problems)
        await dialogs.show_text(
            self, "Cases that cannot be scored", "\n\n".join([str(self.current.set.path), *lines])
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A picture pasted into the description is meant for the pane."""
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            data = QApplication.clipboard().mimeData()
            if is_usable(data):
                self.sources.take(data)
                return True
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if is_usable(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the file
        event.accept()
        self.sources.take(event.mimeData())
