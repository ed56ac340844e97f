"""How far a run has come with each row. Every change is on the disk before the next input is sent."""

import contextlib
import hashlib
import itertools
import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import BadInput, NewerFile
from pointsay.flows.flow import Flow
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.logic.program import index_of
from pointsay.flows.plan import Plan, masked_columns
from pointsay.flows.variables import key_of

FORMAT_VERSION = 2
_MOST_TRIES = 32  # at which of the masked columns an earlier run left unmasked
_FILE = "journal.sqlite"

RowState = Literal[
    "waiting", "started", "done", "unneeded", "halted", "failed", "stopped", "skipped", "changed"
]
"""`started` outlives a run only after a crash. `changed` may be a finished row that was edited since.

The flow itself skipped an `unneeded` row, and went on after a `failed` one.
"""
Once = Literal["before", "after"]
ONCE: tuple[Once, Once] = ("before", "after")


@dataclass(frozen=True)
class Progress:
    state: RowState = "waiting"
    step: int = 0  # the one that it came to
    touched: bool = False  # some input has been sent for it
    resumable: bool = False  # all before its place is done, and nothing has been sent from there on
    message: str = ""
    read: dict[str, str] = field(default_factory=dict)
    time: float = 0.0
    part: int = 0  # with `step` and `passes`, its place: see `Cursor`
    passes: dict[str, int] = field(default_factory=dict)
    in_doubt: bool = False  # all before its place is done, and what is at it may be
    way: str = ""  # a digest of the steps that led there

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "unneeded")

    @property
    def is_half_done(self) -> bool:
        return self.touched and not self.is_finished

    @property
    def without_place(self) -> "Progress":
        """For a row whose form is no longer on the screen, or whose steps have changed."""
        return replace(self, resumable=False, in_doubt=False)


@dataclass(frozen=True)
class _Header:
    data: str
    columns: tuple[str, ...]  # the keys of those by which a row is known, wherever it has been sorted to
    steps: tuple[str, ...]


_PROGRESS, _HEADER = TypeAdapter(Progress), TypeAdapter(_Header)


class Journal:
    """`progress` has an entry for each record of the plan, and `once` for the steps round them. Calls block."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder = folder
        self.progress: list[Progress] = []
        self.once = dict.fromkeys(ONCE, Progress())
        self._plan = plan
        self._mended: dict[str, Progress | None] = {}  # failed rows as they are now, and as they were
        self._keys: list[str] = []
        self._db: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    @classmethod
    def begin(cls, plan: Plan) -> "Journal":
        parent, stamp = runs_folder(plan.flow), time.strftime("%Y-%m-%d_%H%M%S")
        serial = max(map(_serial, _folders(plan)), default=0) + 1
        journal = cls(parent / f"{serial}_{stamp}", plan)
        columns = tuple(key for key in plan.flow.inputs if key in map(key_of, plan.columns))
        journal._keys, journal.progress = _keys(plan, columns), [Progress()] * len(plan.records)
        with storage.writing(journal.folder):
            journal.folder.mkdir(mode=0o700, parents=True)
        with journal._open() as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute("CREATE TABLE run (header TEXT)")
            db.execute("CREATE TABLE rows (key TEXT PRIMARY KEY, progress TEXT, picture BLOB)")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            db.execute("INSERT INTO run VALUES (?)", (_HEADER.dump_json(_header(plan, columns)),))
            db.executemany("INSERT INTO rows VALUES (?, '{}', NULL)", ((key,) for key in journal._keys))
        return journal

    @classmethod
    def latest(cls, plan: Plan) -> "Journal | None":
        """Of the last run of this flow on these rows, even if their file has been moved or edited since."""
        untouched = None  # such a run must not hide the one before it, whose rows would be entered again
        for folder in sorted(_folders(plan), key=_serial, reverse=True):
            with contextlib.closing(cls(folder, plan)) as journal:
                try:
                    if not ((folder / _FILE).exists() and journal._load()):
                        continue
                except RowsUnknown:
                    if untouched:
                        break
                    raise
                if journal._has_begun:
                    return journal
                untouched = untouched or journal
        return untouched

    @property
    def done(self) -> int:
        return sum(each.is_finished for each in self.progress)

    @property
    def failed(self) -> int:
        return sum(each.state == "failed" for each in self.progress)

    @property
    def is_under_way(self) -> bool:
        """Starting afresh would repeat something, and something is left to do."""
        is_open = bool(self._plan.flow.programs["after"]) and not self.once["after"].is_finished
        return (self.done < len(self.progress) or is_open) and self._has_begun

    @property
    def _has_begun(self) -> bool:
        return any(each.touched or each.is_finished for each in self.progress)

    def put(self, index: int | Once, progress: Progress, picture: bytes | None = None) -> None:
        steps = [
            (step.depth, step.disabled, step.sentence) for step in self._plan.flow.steps[: progress.step]
        ]
        progress = replace(progress, time=time.time(), way=_way(steps, progress))
        with self._open() as db:
            for key, mended in self._mended.items():
                db.execute("DELETE FROM rows WHERE key = ?", (key,))
                if mended:
                    db.execute("INSERT INTO rows VALUES (?, ?, NULL)", (key, _PROGRESS.dump_json(mended)))
            row = (self._key(index), _PROGRESS.dump_json(progress), picture)
            db.execute("INSERT OR REPLACE INTO rows VALUES (?, ?, ?)", row)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self._mended = {}
        if isinstance(index, int):
            self.progress[index] = progress
        else:
            self.once[index] = progress

    def get(self, index: int | Once) -> Progress:
        return self.progress[index] if isinstance(index, int) else self.once[index]

    def _key(self, index: int | Once) -> str:
        return self._keys[index] if isinstance(index, int) else index

    def picture(self, index: int | Once) -> bytes | None:
        with self._open() as db:
            row = db.execute("SELECT picture FROM rows WHERE key = ?", (self._key(index),)).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _load(self) -> bool:
        path, plan = self.folder / _FILE, self._plan
        with self._open() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise NewerFile(f"{path} was written by a newer Pointsay. Update Pointsay to use it.")
            if version == 0:  # its run was killed before it began
                return False
            try:
                header = _HEADER.validate_json((db.execute("SELECT header FROM run").fetchone() or ("",))[0])
                known = {
                    key: _PROGRESS.validate_json(text)
                    for key, text in db.execute("SELECT key, progress FROM rows")
                }
            except ValidationError:
                raise storage.damaged(path, "an entry cannot be read") from None
        now = _header(plan, header.columns)
        known = {key: _placed(each, plan.flow, header.steps) for key, each in known.items()}
        self.once = {name: known.pop(name, Progress()) for name in ONCE}
        if lost := [key for key in header.columns if key not in map(key_of, plan.columns)]:
            if now.data and now.data == header.data and any(each.touched for each in known.values()):
                raise RowsUnknown(
                    f'The last run knew its rows by the column "{lost[0]}", which is gone. '
                    "Put it back to resume, or take out the finished rows and start afresh."
                )
            return False
        self._keys = _keys_like(plan, header.columns, known.keys())
        is_same_file = bool(now.data) and now.data == header.data
        if not is_same_file and (bool(now.data) != bool(header.data) or not known.keys() <= set(self._keys)):
            return False
        present = set(self._keys)
        if present.isdisjoint(known):  # today's export, saved over yesterday's
            return False
        vanished = {key: each for key, each in known.items() if key not in present}
        if any(each.touched and each.state != "failed" for each in vanished.values()):
            unknown = Progress("changed", touched=True)
        elif failed := [key for key, each in vanished.items() if each.state == "failed"]:
            touched = any(vanished[key].touched for key in failed)
            unknown = Progress("failed", touched=touched, message="Changed since it failed.")
            self._mended = dict.fromkeys(failed) | dict.fromkeys(present - known.keys(), unknown)
        else:
            unknown = Progress()
        self.progress = [known.get(key, unknown) for key in self._keys]
        return True

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / _FILE
        try:
            with self._lock:
                if not self._db:
                    self._db = sqlite3.connect(path, timeout=20, check_same_thread=False)
                    self._db.execute("PRAGMA journal_mode = WAL")
                    self._db.execute("PRAGMA synchronous = FULL")
                with self._db:
                    yield self._db
        except sqlite3.Error as error:
            raise storage.database_fault(path, error) from error


class RowsUnknown(BadInput):
    """An earlier run cannot be resumed, as its rows cannot be told apart any more."""


def _folders(plan: Plan) -> list[Path]:
    return [path for path in runs_folder(plan.flow).glob("*_*") if path.name.partition("_")[0].isdecimal()]


def _serial(folder: Path) -> int:
    return int(folder.name.partition("_")[0])


def _header(plan: Plan, columns: tuple[str, ...]) -> _Header:
    data = ascii(str(plan.data.resolve()))[1:-1] if plan.data else ""
    return _Header(data, columns, tuple(step.sentence for step in plan.flow.steps))


def _way(steps: Sequence[tuple[object, ...]], progress: Progress) -> str:
    """A step that has sent nothing may be reworded, so only its depth counts."""
    *before, last = steps or [()]
    is_begun = progress.part or progress.in_doubt
    return hashlib.sha256(json.dumps([before, last if is_begun else last[:1]]).encode()).hexdigest()[:16]


def _placed(progress: Progress, flow: Flow, sentences: tuple[str, ...]) -> Progress:
    """Without its place, if the steps that led there have changed. Version 1 has only the run's `sentences`."""
    if not (progress.resumable or progress.in_doubt):
        return progress
    steps = [(step.depth, step.disabled, step.sentence) for step in flow.steps[: progress.step]]
    is_same = (
        progress.way == _way(steps, progress)
        if progress.way
        else sentences[: progress.step - 1] == tuple(step[2] for step in steps[:-1])
    )
    program = flow.programs[flow.section_of(progress.step)]
    is_there = index_of(program, progress.step, progress.part) is not None
    return progress if is_same and is_there else progress.without_place


def _keys_like(plan: Plan, columns: Sequence[str], known: Set[str]) -> list[str]:
    """A row is known by its masked cells, and more columns may be masked now than when the run began."""
    usual, names = _keys(plan, columns), [*map(key_of, plan.columns)]
    masked = [key for key in columns if names.index(key) in masked_columns(plan.flow, plan.columns)]
    choices = (each for size in range(1, len(masked) + 1) for each in itertools.combinations(masked, size))
    others = (_keys(plan, columns, plain) for plain in itertools.islice(choices, _MOST_TRIES))
    return next((keys for keys in itertools.chain([usual], others) if not known.isdisjoint(keys)), usual)


def _keys(plan: Plan, columns: Sequence[str], unmasked: Sequence[str] = ()) -> list[str]:
    """Rows with the same values are told apart by their order."""
    places = {key: [*map(key_of, plan.columns)].index(key) for key in columns}
    seen: Counter[str] = Counter()
    keys = []
    for record in plan.records:
        cells = [
            record.values.get(key) if key in unmasked else record.cells[at] for key, at in places.items()
        ]
        digest = hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys
