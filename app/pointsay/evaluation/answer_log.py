"""What a grounder has answered on a set, kept line by line so that a run can be resumed."""

import contextlib
import hashlib
import json
import os
import threading
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import NewerFile, StorageError
from pointsay.evaluation.json_records import fields_of

FORMAT_VERSION = 1
T = TypeVar("T")


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


class AnswerLog:
    """Calls block. A line that a kill tore is skipped, and costs only its own answer.

    When its answers are not `paid` for, they are not worth waiting for the disk, or failing over.
    """

    def __init__(self, set_path: Path, grounder: str, *, paid: bool) -> None:
        self.path = storage.data_dir() / "batches" / f"{key_of(set_path.resolve(), grounder)}.jsonl"
        self._paid = paid
        self._earlier: dict[str, Any] = {}
        self._lock = threading.Lock()

    def load(self) -> bool:
        """Make the stored answers those that `get` gives. True if the run that stored them was unfinished."""
        try:
            lines = self.path.read_bytes().splitlines()
        except OSError:
            return False
        entries = [entry for entry in map(fields_of, lines) if entry]
        if entries and isinstance(version := entries[0].get("version"), int) and version > FORMAT_VERSION:
            raise NewerFile(f"{self.path} was written by a newer Pointsay. Update Pointsay to use it.")
        self._earlier = {str(entry["key"]): entry.get("value") for entry in entries if "key" in entry}
        return bool(self._earlier) and not entries[-1].get("finished")

    def begin(self, *, afresh: bool) -> None:
        """Fails now, before anything is paid for, if nothing can be stored."""
        if afresh:
            self._earlier = {}
        if self._earlier:
            self._add({"finished": False})
            return
        with self._writing():
            storage.write_atomic(self.path, json.dumps({"version": FORMAT_VERSION}).encode())

    def get(self, key: str, shape: TypeAdapter[T]) -> T | None:
        """What an earlier run stored. This does not block."""
        if key in self._earlier:
            with contextlib.suppress(ValidationError):
                return shape.validate_python(self._earlier[key])
        return None

    def put(self, key: str, value: T, shape: TypeAdapter[T]) -> None:
        self._add({"key": key, "value": shape.dump_python(value)})

    def finish(self) -> None:
        self._add({"finished": True})

    def _add(self, entry: dict[str, Any]) -> None:
        line = json.dumps(entry, default=lambda number: number.item())  # NumPy's own numbers
        with self._lock, self._writing(), storage.writing(self.path), self.path.open("ab") as file:
            file.write(f"\n{line}".encode())
            if self._paid:
                file.flush()
                os.fsync(file.fileno())

    def _writing(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext() if self._paid else contextlib.suppress(StorageError)
