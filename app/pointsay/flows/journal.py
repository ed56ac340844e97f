"""How far a run has come with each row. Every change is on the disk before the next input is sent."""

import contextlib
import hashlib
import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import BadInput, NewerFile, StorageError
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.plan import Plan
from pointsay.flows.variables import key_of

FORMAT_VERSION = 1
_FILE = "journal.sqlite"

RowState = Literal["waiting", "started", "done", "halted", "stopped", "skipped", "changed"]
"""`started` outlives a run only after a crash. `changed` may be a finished row that was edited since."""


@dataclass(frozen=True)
class Progress:
    state: RowState = "waiting"
    step: int = 0  # the one that it came to
    touched: bool = False  # some input has been sent for it
    resumable: bool = False  # none of that input was for `step`
    message: str = ""
    read: dict[str, str] = field(default_factory=dict)
    time: float = 0.0

    @property
    def is_half_done(self) -> bool:
        return self.touched and self.state != "done"


@dataclass(frozen=True)
class _Header:
    data: str
    columns: tuple[str, ...]  # the keys of those by which a row is known, wherever it has been sorted to
    steps: tuple[str, ...]


_PROGRESS, _HEADER = TypeAdapter(Progress), TypeAdapter(_Header)


class Journal:
    """`progress` has an entry for each record of the plan. Calls block."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder = folder
        self.progress: list[Progress] = []
        self._plan = plan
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
        for folder in sorted(_folders(plan), key=_serial, reverse=True):
            with contextlib.closing(cls(folder, plan)) as journal:
                if (folder / _FILE).exists() and journal._load():
                    return journal
        return None

    @property
    def done(self) -> int:
        return sum(each.state == "done" for each in self.progress)

    @property
    def is_under_way(self) -> bool:
        """Starting afresh would repeat something, and something is left to do."""
        return self.done < len(self.progress) and any(
            each.touched or each.state == "done" for each in self.progress
        )

    def put(self, index: int, progress: Progress, picture: bytes | None = None) -> None:
        progress = replace(progress, time=time.time())
        with self._open() as db:
            row = (self._keys[index], _PROGRESS.dump_json(progress), picture)
            db.execute("INSERT OR REPLACE INTO rows VALUES (?, ?, ?)", row)
        self.progress[index] = progress

    def picture(self, index: int) -> bytes | None:
        with self._open() as db:
            row = db.execute("SELECT picture FROM rows WHERE key = ?", (self._keys[index],)).fetchone()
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
        if lost := [key for key in header.columns if key not in map(key_of, plan.columns)]:
            if now.data and now.data == header.data and any(each.touched for each in known.values()):
                raise RowsUnknown(
                    f'The last run knew its rows by the column "{lost[0]}", which is gone. '
                    "Put it back to resume, or take out the finished rows and start afresh."
                )
            return False
        self._keys = _keys(plan, header.columns)
        is_same_file = bool(now.data) and now.data == header.data
        if not is_same_file and (bool(now.data) != bool(header.data) or not known.keys() <= set(self._keys)):
            return False
        present = set(self._keys)
        if present.isdisjoint(known):  # today's export, saved over yesterday's
            return False
        vanished = any(each.touched for key, each in known.items() if key not in present)
        unknown = Progress("changed", touched=True) if vanished else Progress()
        self.progress = [known.get(key, unknown) for key in self._keys]
        if now.steps != header.steps:
            self.progress = [replace(each, resumable=False) for each in self.progress]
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
            if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise storage.damaged(path, str(error)) from error
            raise StorageError(
                f"Could not write the journal {path}: {error}. Free some disk space, then resume the run."
            ) from error


class RowsUnknown(BadInput):
    """An earlier run cannot be resumed, as its rows cannot be told apart any more."""


def _folders(plan: Plan) -> list[Path]:
    return [path for path in runs_folder(plan.flow).glob("*_*") if path.name.partition("_")[0].isdecimal()]


def _serial(folder: Path) -> int:
    return int(folder.name.partition("_")[0])


def _header(plan: Plan, columns: tuple[str, ...]) -> _Header:
    data = ascii(str(plan.data.resolve()))[1:-1] if plan.data else ""
    return _Header(data, columns, tuple(step.sentence for step in plan.flow.steps))


def _keys(plan: Plan, columns: Sequence[str]) -> list[str]:
    """Rows with the same values are told apart by their order."""
    places = [[*map(key_of, plan.columns)].index(key) for key in columns]
    seen: Counter[str] = Counter()
    keys = []
    for record in plan.records:
        digest = hashlib.sha256(json.dumps([record.cells[at] for at in places]).encode()).hexdigest()[:32]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys
