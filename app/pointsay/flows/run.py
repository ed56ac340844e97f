"""A flow over its rows, with a journal and results."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import filelock

from pointsay import storage
from pointsay.bootstrap import Services
from pointsay.errors import Busy, PointsayError, Stopped, StorageError
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.journal import Journal, Progress, RowState
from pointsay.flows.observer import FlowObserver, RunPosition
from pointsay.flows.plan import Plan
from pointsay.flows.row_runner import Abandoned, RowRunner
from pointsay.flows.run_report import HALT_PICTURE, halt_picture, write_results
from pointsay.language.step import MASK

_RESULTS_SHARE = 0.03  # of a run's time, at most, goes to keeping its results up to date


@dataclass(frozen=True)
class RunEnding:
    """Why a run ended early."""

    error: PointsayError
    place: RunPosition | None = None
    has_picture: bool = False


class Run:
    """With `resume`, it goes on from the last run of this flow on these rows, if there was one."""

    def __init__(
        self, services: Services, plan: Plan, observer: FlowObserver, *, resume: bool = False
    ) -> None:
        self.plan = plan
        self.row_runner = RowRunner(services, plan.flow, observer)
        self.journal: Journal | None = None
        self.ending: RunEnding | None = None
        self._controller = services.controller
        self._observer = observer
        self._resume = resume
        self._place: RunPosition | None = None
        self._results_due = 0.0

    async def run(self) -> RunEnding | None:
        """None when every row is done or was skipped. A fault before the journal is open raises."""
        with self._alone():
            earlier = await asyncio.to_thread(Journal.latest, self.plan) if self._resume else None
            journal = self.journal = earlier or await asyncio.to_thread(Journal.begin, self.plan)
            try:
                await self._controller.stop_token.guard(self._rows(journal))
            except PointsayError as error:
                self.ending = self.ending or RunEnding(error, self._place)
            finally:
                with contextlib.closing(journal):
                    await asyncio.to_thread(write_results, self.plan, journal)
        return self.ending

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        folder = runs_folder(self.plan.flow)
        lock = filelock.FileLock(folder / "lock", thread_local=False)
        with storage.writing(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                raise Busy("This flow is running already. Let it finish, or press the stop key.") from None
        try:
            yield
        finally:
            lock.release()

    async def _rows(self, journal: Journal) -> None:
        firsts = await self._first_steps(journal)
        if not firsts:
            return
        async with self.row_runner.running():
            for index, first in firsts.items():
                await self._row(journal, index, first)
                if self.ending:
                    return

    def _write_interim(self, journal: Journal) -> None:
        """For a run that is killed. On Windows it fails while the results are open in a spreadsheet."""
        start = time.monotonic()
        with contextlib.suppress(StorageError):
            write_results(self.plan, journal)
        self._results_due = start + (time.monotonic() - start) / _RESULTS_SHARE

    async def _first_steps(self, journal: Journal) -> dict[int, int]:
        """Where to begin each row that is left. Every question is asked before anything is done."""
        firsts, settled = {}, {}
        for index, progress in enumerate(journal.progress):
            choice = await self._observer.half_done(index, progress) if progress.is_half_done else "again"
            if progress.state == "done":
                continue
            if choice == "done":
                settled[index] = replace(progress, state="done", message="Marked as done by you.")
            elif choice == "skip":
                settled[index] = replace(progress, state="skipped", resumable=False)
            else:
                firsts[index] = progress.step if choice == "continue" and progress.resumable else 1
                if progress.resumable and firsts[index] == 1:  # other rows may use the form before it
                    settled[index] = replace(progress, resumable=False)
        for index, progress in settled.items():
            await asyncio.to_thread(
                journal.put, index, progress, await asyncio.to_thread(journal.picture, index)
            )
        return dict(sorted(firsts.items(), key=lambda pair: pair[1] == 1))  # its form is still on the screen

    async def _row(self, journal: Journal, index: int, first: int) -> None:
        flow, record, earlier = self.plan.flow, self.plan.records[index], journal.progress[index]
        values = dict.fromkeys(flow.outputs, "") | dict(record.values) | (earlier.read if first > 1 else {})
        touched, sent_for, picture = earlier.touched, 0, None
        place = RunPosition(index, record.number, first, "")

        def progress() -> Progress:
            read = {key: MASK if key in flow.secret_keys else values[key] for key in flow.outputs}
            is_known = sent_for != place.step and (bool(sent_for) or first > 1)
            resumable = is_known and not flow.secret_keys & flow.outputs.keys()
            return Progress("started", place.step, touched, resumable, read=read)

        async def before_input() -> None:
            nonlocal touched, sent_for
            is_first, touched, sent_for = not sent_for, True, place.step
            await asyncio.to_thread(journal.put, index, progress())
            if is_first and time.monotonic() >= self._results_due:
                await asyncio.to_thread(self._write_interim, journal)

        ended: Progress | None = None
        try:
            for number, step in flow.enabled():
                if number >= first:
                    place = self._place = RunPosition(index, record.number, number, step.sentence)
                    self._observer.reached(place)
                    self._observer.step_ended(place, await self.row_runner.take(place, values, before_input))
            ended = replace(progress(), state="done")
        except Abandoned as abandoned:
            error, preview = abandoned.error, abandoned.preview
            ended = replace(progress(), state="skipped", resumable=False, message=str(error))
            picture = halt_picture(preview) if preview else None
            if not abandoned.skip:
                state: RowState = "stopped" if isinstance(error, Stopped) else "halted"
                ended = replace(progress(), state=state, message=str(error))
                self.ending = RunEnding(error, place, bool(picture))
        finally:
            # Not on a thread: Stop must not get between the last step and this note of it.
            journal.put(index, ended or replace(progress(), state="stopped", message="Stopped."), picture)
            self._observer.row_ended(index, journal.progress[index])
        if picture:
            storage.write_atomic(journal.folder / HALT_PICTURE, picture)
