"""Where Pointsay keeps its files, and how they are written without risk to what was there."""

import contextlib
import csv
import errno
import io
import json
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import platformdirs

from pointsay.errors import DamagedFile, NewerFile, PointsayError, StorageError

MAX_JSON_BYTES = 64 * 2**20
_FOLDERS = platformdirs.PlatformDirs("pointsay", appauthor=False)


def _home_or(default: Path) -> Path:
    home = os.environ.get("POINTSAY_HOME")
    return Path(home).expanduser() if home else default


def config_dir() -> Path:
    return _home_or(_FOLDERS.user_config_path)


def data_dir() -> Path:
    return _home_or(_FOLDERS.user_data_path)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the operating system's refusal to write `path` into a `StorageError`."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full" if full else (error.strerror or str(error)).lower()
        remedy = "Free some space" if full else "Check the folder and its permissions"
        raise StorageError(f"Could not write {path}: {cause}. {remedy}, then try again.") from error


def database_fault(path: Path, error: sqlite3.Error) -> PointsayError:
    """SQLite's refusal, by its real cause."""
    name = error.sqlite_errorname
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
        return damaged(path, str(error))
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        cause = "it or its folder is read-only. Check their permissions"
    elif name.startswith("SQLITE_FULL"):
        cause = "the disk is full. Free some space"
    elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        cause = "another program has it locked. Close that program"
    else:
        cause = f"{error}. Check that there is disk space left"
    return StorageError(f"Could not write {path}: {cause}, then try again.")


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` whole or not at all. Only its owner can read it: it may show their screen."""
    with writing(path):
        if path.exists() and not path.is_file():  # /dev/stdout or a pipe must not be replaced
            path.write_bytes(data)
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that a spreadsheet opens as UTF-8, with a ' before any text that it would run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if _is_formula(cell) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.match(r"(?![-+]?[\d.,]+\Z)(?:[\t\r]|\s*[-+=@])", cell))


def write_versioned(path: Path, version: int, content: Mapping[str, Any]) -> None:
    text = json.dumps({"version": version, **content}, indent=2)
    write_atomic(path, f"{text}\n".encode())


def read_versioned(path: Path, version: int) -> dict[str, Any] | None:
    """The JSON object in `path`, with its `version` key, or None when there is no such file."""
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise damaged(path, f"it is larger than {MAX_JSON_BYTES // 2**20} MB")
        content = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except DamagedFile:
        raise
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from error
    if not isinstance(content, dict) or not isinstance(content.get("version"), int):
        raise damaged(path, "it has no format version")
    if content["version"] > version:
        raise NewerFile(f"{path} was written by a newer Pointsay. Update Pointsay to use it.")
    return content


def damaged(path: Path, cause: str) -> DamagedFile:
    return DamagedFile(f"{path} is damaged ({cause}). Mend it, or move it away to start afresh.")


def set_aside(path: Path) -> Path:
    """Rename a damaged file so that a fresh one can take its place, and return its new name."""
    kept, number = path.with_name(f"{path.name}.damaged"), 1
    while kept.exists():
        number += 1
        kept = path.with_name(f"{path.name}.damaged-{number}")
    with writing(kept):
        return path.rename(kept)
