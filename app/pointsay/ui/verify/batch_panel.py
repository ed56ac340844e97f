"""Running the whole set: start, progress, cancel and resume."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from pointsay.evaluation.batch import Batch, Reuse, journal_for
from pointsay.ui.verify.current_set import CurrentSet
from pointsay.ui.verify.grounder_picker import GrounderPicker
from pointsay.ui.widgets import button, column, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_REFRESH_MS = 700


class BatchPanel(QWidget):
    started = Signal()
    ended = Signal()

    def __init__(self, context: "AppContext", current: CurrentSet, chooser: GrounderPicker) -> None:
        super().__init__()
        self.batch: Batch | None = None
        self.run = button("Run the set", lambda: self._start("all"), "primary")
        self.again = button("Ask all again", lambda: self._start("none"), tip="Reuse no saved answer")
        self.cancel = button("Cancel", self._cancel, tip="Keep the answers so far, and those under way")
        self.progress = named(QProgressBar(), "Progress of the run")
        self.status = label(kind="muted", wrap=True)
        self._context, self._current, self._chooser = context, current, chooser
        self._work: asyncio.Task[None] | None = None
        self._shown = -1
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._show_progress)
        self.setLayout(column(self.status, self.progress, row(self.run, self.again, self.cancel), spacing=6))
        current.replaced.connect(self._forget)
        current.cases_changed.connect(self._show)
        chooser.changed.connect(self._show)
        self._show()

    @property
    def is_running(self) -> bool:
        return self._work is not None

    def stop(self) -> None:
        """At once, dropping the answers under way."""
        if self._work and self.batch:
            self.batch.cancel()
            self._work.cancel()

    def _start(self, reuse: Reuse) -> None:
        chooser = self._chooser
        self.batch = Batch(
            self._current.set, chooser.chosen, jobs=chooser.jobs, elements=chooser.uses_elements, reuse=reuse
        )
        self._work = self._context.spawn(self.batch.run())
        self._work.add_done_callback(self._on_done)
        self._current.show_standings(self.batch.standings)
        self._timer.start()
        self._show()
        self.started.emit()

    def _cancel(self) -> None:
        if self.batch:
            self.batch.cancel()
            self._show()

    def _forget(self) -> None:
        self.stop()
        self.batch = None
        self._show()

    def _on_done(self, work: asyncio.Task[None]) -> None:
        self._work = None
        self._timer.stop()
        self._current.answers_changed.emit()
        self._show()
        self.ended.emit()
        if self.batch:
            news = [f"{name} was given up on: {why}" for name, why in self.batch.given_up.items()]
            if news := news + self.batch.standings.notes[:1]:
                self._context.tell(" ".join(news), "warning")

    def _show_progress(self) -> None:
        if self.batch and self.batch.done != self._shown:
            self._shown = self.batch.done
            self._current.answers_changed.emit()
            self._show()

    def _show(self) -> None:
        batch, running, cases = self.batch, self.is_running, self._current.set
        can_resume = any(journal_for(cases, each).path.exists() for each in self._chooser.chosen)
        is_unfinished = batch is not None and (batch.done < batch.total or batch.faults > 0)
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        if had_focus:
            self.setFocus()  # hiding or disabling the focused button would send the focus elsewhere
        self.run.setText("Resume" if is_unfinished else "Run the set")
        self.run.setToolTip("Ask only what has not been answered before" if can_resume else "")
        self.run.setVisible(not running)
        self.again.setVisible(can_resume and not running)
        self.cancel.setVisible(running)
        self.cancel.setEnabled(bool(batch and not batch.is_cancelled))
        self.progress.setVisible(running)
        for each in (self.run, self.again):
            each.setEnabled(bool(cases.cases))
        if had_focus:
            (self.cancel if running else self.run).setFocus()
        self.status.setVisible(batch is not None)
        if batch:
            self.progress.setRange(0, batch.total if batch.done else 0)
            self.progress.setValue(batch.done)
            self.status.setText(self._words(batch))

    def _words(self, batch: Batch) -> str:
        if self.is_running and batch.is_cancelled:
            return "Waiting for the answers under way. Stop drops them."
        count = f"{batch.done:,} of {batch.total:,}"
        if not self.is_running:
            count = "Finished" if batch.done == batch.total else f"Stopped at {count}"
        counts = (("Saved answers reused", batch.reused), ("Faults", batch.faults))
        return " ".join([f"{count}.", *(f"{what}: {number:,}." for what, number in counts if number)])
