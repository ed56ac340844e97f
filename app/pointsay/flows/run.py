"""A flow over its rows, with a journal and results."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import filelock

from pointsay import storage
from pointsay.bootstrap import Services
from pointsay.errors import Busy, DesktopError, PointsayError, Stopped, StorageError
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.journal import ONCE, Journal, Once, Progress, RowState
from pointsay.flows.logic.position import Position
from pointsay.flows.logic.program import Cursor
from pointsay.flows.observer import FlowObserver, HalfDone, RunPosition
from pointsay.flows.plan import Plan, common_values
from pointsay.flows.row_runner import Abandoned, RowRunner, Walk
from pointsay.flows.run_report import HALT_PICTURE, halt_picture, write_results
from pointsay.flows.values.quantities import with_conventions
from pointsay.language.step import MASK

MOST_FAILURES = 3  # in a row; by then the fault is hardly that of the rows
_NOT_THE_ROWS = (Stopped, Busy, DesktopError, StorageError)  # faults that the next row would meet as well
_RESULTS_SHARE = 0.03  # of a run's time, at most, goes to keeping its results up to date


@dataclass(frozen=True)
class RunEnding:
    """Why a run ended early."""

    error: PointsayError
    place: RunPosition | None = None
    has_picture: bool = False


class Run:
    """With `resume`, it goes on from the last run of this flow on these rows, if there was one.

    With `only_failed` too, it does that run's failed rows again, and no others. With `reopens`, the steps before
    the rows are done even if that run had done them.
    """

    def __init__(
        self,
        services: Services,
        plan: Plan,
        observer: FlowObserver,
        *,
        resume: bool = False,
        only_failed: bool = False,
        reopens: bool = False,
    ) -> None:
        self.plan = plan
        self.row_runner = RowRunner(services, plan.flow, observer)
        self.journal: Journal | None = None
        self.ending: RunEnding | None = None
        self.has_begun = False  # there was something to do
        self._controller = services.controller
        self._observer = observer
        self._services = services
        self._resume, self._only_failed, self._reopens = resume, only_failed, reopens
        self._failures = 0  # in a row
        self._read_before: dict[str, str] = {}  # unmasked, as the journal's is not
        self._place: RunPosition | None = None
        self._results_due = 0.0

    async def run(self) -> RunEnding | None:
        """None when every row is done, was skipped or has failed. A fault before the journal is open raises."""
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
        starts = await self._starts(journal)
        self.has_begun = bool(starts)
        if not starts:
            return
        async with self.row_runner.running():
            for index, start in starts.items():
                try:
                    await self._row(journal, index, start)
                finally:
                    if isinstance(index, int):
                        self._observer.row_ended(index, journal.progress[index])
                if self.ending:
                    return

    def _write_interim(self, journal: Journal) -> None:
        """For a run that is killed. On Windows it fails while the results are open in a spreadsheet."""
        start = time.monotonic()
        with contextlib.suppress(StorageError):
            write_results(self.plan, journal)
        self._results_due = start + (time.monotonic() - start) / _RESULTS_SHARE

    async def _starts(self, journal: Journal) -> dict[int | Once, HalfDone]:
        """How to begin each part that is left, in order. Every question is asked before anything is done."""
        starts: dict[int | Once, HalfDone] = {}
        settled: dict[int | Once, Progress] = {}

        async def decide(index: int | Once, progress: Progress) -> None:
            is_asked = progress.is_half_done and not (self._only_failed and progress.state == "failed")
            asked = index if isinstance(index, int) else -1
            choice = await self._observer.half_done(asked, progress) if is_asked else "again"
            if choice == "done":
                settled[index] = replace(
                    progress.without_place, state="done", message="Marked as done by you."
                )
            elif choice == "skip":
                state: RowState = "failed" if progress.state == "failed" else "skipped"
                settled[index] = replace(progress.without_place, state=state)
            else:
                has_place = progress.resumable if choice == "continue" else progress.in_doubt
                starts[index] = choice if has_place else "again"
                if starts[index] == "again" and progress != progress.without_place:
                    settled[index] = progress.without_place  # other rows may use the form before it

        for index, progress in enumerate(journal.progress):
            if not progress.is_finished and (
                progress.state in ("failed", "changed") or not self._only_failed
            ):
                await decide(index, progress)
        rows = sorted(starts, key=lambda index: starts[index] == "again")  # its form is still on the screen
        before, after = (journal.once[name] for name in ONCE)
        if rows and (self._reopens or after.is_finished or after.touched or MASK in before.read.values()):
            before = after = settled["before"] = settled["after"] = Progress()
        if rows and not before.is_finished:
            await decide("before", before)
        if rows or (journal.once["before"].is_finished and not after.is_finished):
            await decide("after", after)
        for each, progress in settled.items():
            await asyncio.to_thread(
                journal.put, each, progress, await asyncio.to_thread(journal.picture, each)
            )
        order: list[int | Once] = ["before", *rows, "after"]
        return {each: starts[each] for each in order if each in starts}

    def _values(self, journal: Journal, index: int | Once, *, goes_on: bool) -> dict[str, str]:
        """What is read before the rows holds for each, and the steps after them have the last row's readings."""
        flow, read = self.plan.flow, dict(journal.once["before"].read)
        if index == "after":
            read |= next((each.read for each in reversed(journal.progress) if each.state == "done"), {})
        own = self.plan.records[index].values if isinstance(index, int) else common_values(self.plan)
        read = {key: text for key, text in read.items() if key not in own} | (
            journal.get(index).read if goes_on else {}
        )
        kept = {
            key: with_conventions(text, flow.decimal, flow.dates)
            for key, text in read.items()
            if text and text != MASK
        }
        return dict.fromkeys(flow.outputs, "") | dict(own) | kept | self._read_before

    async def _row(self, journal: Journal, index: int | Once, start: HalfDone) -> None:
        flow, earlier, masked = self.plan.flow, journal.get(index), self._services.secrets.masked
        at = index if isinstance(index, int) else -1
        record = self.plan.records[at] if at >= 0 else None
        if record and record.problem:
            await asyncio.to_thread(
                journal.put, at, Progress("failed", 0, earlier.touched, message=record.problem)
            )
            return
        program = flow.programs["rows" if isinstance(index, int) else index]
        position = Position(program, None if start == "again" else earlier, past=start == "next")
        values = self._values(journal, index, goes_on=start != "again")

        def progress() -> Progress:
            read = {
                key: MASK if key in flow.secret_keys and values[key] else masked(str(values[key]))
                for key in flow.outputs
            }
            now = replace(position.progress(), read=read)
            now = replace(now, touched=now.touched or earlier.touched)
            return now.without_place if any(MASK in text for text in read.values()) else now

        async def before_input() -> None:
            is_first = not position.has_sent
            position.begin_input()
            await asyncio.to_thread(journal.put, index, progress())
            if is_first and time.monotonic() >= self._results_due:
                await asyncio.to_thread(self._write_interim, journal)

        async def before_operation() -> None:
            self._place = walk.place
            if position.begin_operation():
                await asyncio.to_thread(journal.put, index, progress())

        place = RunPosition(at, record.number if record else 0, 0, "")
        walk = Walk(position.cursor, values, place, before_input, before_operation)
        ended, picture, fault = None, None, None
        try:
            await self.row_runner.walk(walk)
            ended = replace(progress().without_place, state="done")
            if walk.cursor.has_skipped_row:
                ended = replace(ended, state="unneeded", message="Skipped by the flow.")
            self._failures = 0
        except Abandoned as abandoned:
            fault, error = abandoned, abandoned.error
            ended = replace(
                progress(), state="stopped" if isinstance(error, Stopped) else "halted", message=str(error)
            )
            if abandoned.scope == "row" and record:
                ended, fault = replace(ended.without_place, state="skipped"), None
            if abandoned.preview:
                picture = halt_picture(abandoned.preview, self._services)
        finally:
            # Not on a thread: Stop must not get between the last step and this note of it.
            journal.put(index, ended or replace(progress(), state="stopped", message="Stopped."), picture)
            if fault:
                self.ending = RunEnding(fault.error, walk.place, bool(picture))
        if index == "before":
            self._read_before = {
                key: values[key] for key in flow.outputs if values[key] and key not in flow.inputs
            }
        if picture:
            storage.write_atomic(journal.folder / HALT_PICTURE, picture)
        is_its_own = fault and record and not (fault.scope or isinstance(fault.error, _NOT_THE_ROWS))
        if is_its_own and flow.on_error == "skip":
            await self._recover(journal, walk, picture)

    async def _recover(self, journal: Journal, failed: Walk, picture: bytes | None) -> None:
        """The row counts as halted until the recovery steps have made the program ready for the next."""
        index, ending = failed.place.index, self.ending
        assert ending
        self._failures += 1
        if self._failures >= MOST_FAILURES:
            error = PointsayError(
                f"{MOST_FAILURES} rows have failed one after another. The last: {ending.error}"
            )
            self.ending = replace(ending, error=error)
            return
        progress = journal.progress[index].without_place
        await asyncio.to_thread(journal.put, index, progress, picture)
        self.ending = None
        walk = Walk(Cursor(self.plan.flow.programs["recovery"]), failed.values, failed.place)
        try:
            await self.row_runner.walk(walk)
        except Abandoned as abandoned:
            kind = Stopped if isinstance(abandoned.error, Stopped) else PointsayError
            self.ending = RunEnding(
                kind(f"Could not recover from a failed row. {abandoned.error}"), walk.place, bool(picture)
            )
        else:
            journal.put(index, replace(progress, state="failed"), picture)
