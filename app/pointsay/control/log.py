"""The action log: an SQLite file that every Pointsay process of a user adds to."""

import contextlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import NewerFile
from pointsay.language.step import Step

FORMAT_VERSION = 1
MAX_ENTRIES = 2000
MAX_BYTES = 32 * 2**20

LogOutcome = Literal[
    "started", "done", "not_as_said", "failed", "stopped", "skipped", "not_found", "ambiguous"
]
"""An entry is written before input is sent, so one that stays `started` was cut off by a crash."""


@dataclass(frozen=True)
class Entry:
    time: float
    summary: str
    outcome: LogOutcome
    message: str = ""
    origin: str = ""  # who asked: window, quick bar, command line, an agent
    source: str = ""  # who found the target: offline, a model, you
    ms: float = 0.0
    step: Step | None = None  # None for an action that came as coordinates
    details: Mapping[str, Any] = field(default_factory=dict)
    thumbnail: bytes = b""  # JPEG
    id: int = 0


_ENTRY = TypeAdapter(Entry)


def entry_json(entry: Entry) -> dict[str, Any]:
    content: dict[str, Any] = _ENTRY.dump_python(entry, exclude={"thumbnail", "id"})
    return content


class ActionLog:
    """Calls block on the disk. Listeners are told of each change, on the thread that made it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or storage.data_dir() / "log.sqlite"
        self.listeners: list[Callable[[], None]] = []

    def put(self, entry: Entry) -> Entry:
        """Add `entry`, or replace the one with its id. The oldest make room."""
        text = json.dumps(entry_json(entry), default=str)
        with self._open() as db:
            row = db.execute(
                "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)",
                (entry.id or None, len(text) + len(entry.thumbnail), text, entry.thumbnail),
            )
            db.execute(
                """DELETE FROM entries WHERE id IN (SELECT id FROM (
                     SELECT id, COUNT(*) OVER newer AS place, SUM(size) OVER newer AS total
                     FROM entries WINDOW newer AS (ORDER BY id DESC)) WHERE place > ? OR total > ?)""",
                (MAX_ENTRIES, MAX_BYTES),
            )
        self._tell()
        return replace(entry, id=row.lastrowid or 0)

    def entries(self, since: int = 0) -> list[Entry]:
        """Those with an id of at least `since`, newest first."""
        with self._open() as db:
            query = "SELECT id, entry, thumbnail FROM entries WHERE id >= ? ORDER BY id DESC"
            rows = db.execute(query, (since,)).fetchall()
        try:
            return [
                _ENTRY.validate_python({**json.loads(text), "id": number, "thumbnail": thumbnail})
                for number, text, thumbnail in rows
            ]
        except (ValidationError, ValueError, TypeError) as error:
            raise storage.damaged(self.path, "an entry cannot be read") from error

    def oldest_id(self) -> int | None:
        with self._open() as db:
            oldest: int | None = db.execute("SELECT MIN(id) FROM entries").fetchone()[0]
        return oldest

    def clear(self) -> None:
        with self._open() as db:
            db.execute("DELETE FROM entries")
        self._tell()

    def _tell(self) -> None:
        for listener in list(self.listeners):
            listener()

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            with storage.writing(self.path):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
        try:
            with contextlib.closing(sqlite3.connect(self.path, timeout=20)) as db, db:
                db.execute("PRAGMA secure_delete = ON")
                self._prepare(db)
                yield db
        except sqlite3.Error as error:
            raise storage.database_fault(self.path, error) from error

    def _prepare(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise NewerFile(f"{self.path} was written by a newer Pointsay. Update Pointsay to use it.")
        if version == 0:
            db.executescript(
                f"""PRAGMA auto_vacuum = FULL;
                    BEGIN IMMEDIATE;
                    CREATE TABLE IF NOT EXISTS entries
                      (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER, entry TEXT, thumbnail BLOB);
                    PRAGMA user_version = {FORMAT_VERSION};
                    COMMIT;"""
            )
