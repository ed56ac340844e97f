"""Pointsay's name with the portal, under which the desktop keeps its consent and its keys.

The portal takes only a name that an installed desktop entry has, and GNOME binds keys only for a dotted one.
"""

import contextlib
import sys
from pathlib import Path

from pointsay.desktop import APP_ID
from pointsay.desktop.desktop_entries import data_folders
from pointsay.desktop.protocols import APP_CLASS
from pointsay.errors import StorageError
from pointsay.storage import write_atomic

_MARK = "X-Pointsay-Generated=true"


def provide_entry() -> bool:
    """Give a Pointsay that no installer has put in the menu an entry that does not show. False if it cannot."""
    own, *system = _places()
    if any(path.exists() for path in system) or (own.exists() and not _is_generated(own)):
        return False
    try:
        write_atomic(own, _entry().encode())
    except StorageError:
        return False
    return True


def withdraw_entry() -> None:
    """Once Pointsay is installed, ours would hide the real entry from the menu."""
    own, *system = _places()
    if any(path.exists() for path in system) and _is_generated(own):
        with contextlib.suppress(OSError):
            own.unlink()


def _places() -> list[Path]:
    return [folder / "applications" / f"{APP_ID}.desktop" for folder in data_folders()]


def _is_generated(entry: Path) -> bool:
    with contextlib.suppress(OSError):
        return _MARK.encode() in entry.read_bytes()
    return False


def _entry() -> str:
    """An entry counts only while the program that it names exists."""
    program = sys.executable.replace("%", "%%")
    command = f'"{program}"' if getattr(sys, "frozen", False) else f'"{program}" -m pointsay'
    return f"[Desktop Entry]\nType=Application\nName={APP_CLASS}\nExec={command}\nNoDisplay=true\n{_MARK}\n"
