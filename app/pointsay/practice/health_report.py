"""The doctor's results as a file that is safe to send.

A check's own words may quote a path, a program, a window's title or the screen. So they are given only for
the checks that speak of the system alone, and even then without paths and names.
"""

import contextlib
import getpass
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from pointsay import diagnostics, storage
from pointsay.desktop.checks import Check
from pointsay.practice.health import TrialCheck

FORMAT_VERSION = 1
FILE_NAME = "pointsay-doctor.txt"
_ABOUT_THE_SYSTEM = {
    *("Display", "Monitors", "Capture", "Input", "Keyboard", "Hotkeys", "Window manager"),
    *("Screen sharing", "Video", "Starting programs", "Recording", "Schedules"),
}
# Where a path with spaces in it ends cannot be told, so the rest of the line goes too.
_FROM_A_PATH_ON = re.compile(r"\S*[/\\].*", re.DOTALL)


def line(check: Check, words: str) -> str:
    verdict = "ok" if check.ok else "FAILED" if check.required else "note"
    return f"{verdict:7}{check.name}{': ' * bool(words)}{words}"


def save(checks: Sequence[Check], path: Path | None = None) -> Path:
    """Raises `StorageError`."""
    path = path or storage.data_dir() / "diagnostics" / FILE_NAME
    lines = [f"Pointsay doctor, format {FORMAT_VERSION}", *diagnostics.versions(), ""]
    lines += (line(check, _safe_words(check)) for check in checks)
    storage.write_atomic(path, "\n".join([*lines, ""]).encode(errors="replace"))
    return path


def _safe_words(check: Check) -> str:
    if isinstance(check, TrialCheck):
        return check.facts
    if check.name not in _ABOUT_THE_SYSTEM:
        return ""
    words, names = _FROM_A_PATH_ON.sub("[path]", check.detail), [platform.node()]
    with contextlib.suppress(KeyError, OSError, ImportError):  # an account with no name
        names.append(getpass.getuser())
    for name in filter(None, names):
        words = re.sub(rf"\b{re.escape(name)}\b", "[name]", words, flags=re.IGNORECASE)
    return words
