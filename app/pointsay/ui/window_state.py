"""What the window keeps between runs. It is apart from the settings, which load after the window shows."""

import contextlib
from dataclasses import asdict, dataclass
from pathlib import Path

from pointsay import storage
from pointsay.errors import DamagedFile, NewerFile, PointsayError

FORMAT_VERSION = 1


@dataclass
class WindowState:
    geometry: str = ""  # Qt's own record of the size and place, in base64
    monitor: str = ""  # the name of the one to look at; "" for all
    welcomed: bool = False
    other_geometry: str = ""  # of the shape that is not in use
    compact: bool = False


def habits_path() -> Path:
    return storage.config_dir() / "window.json"


def load_habits() -> WindowState:
    """Never a reason not to start: what cannot be read is left at its default."""
    try:
        content = storage.read_versioned(habits_path(), FORMAT_VERSION) or {}
    except (DamagedFile, NewerFile):
        return WindowState(welcomed=True)
    defaults = asdict(WindowState())
    fitting = (name for name in defaults if isinstance(content.get(name), type(defaults[name])))
    return WindowState(**{name: content[name] for name in fitting})


def save_habits(window_state: WindowState) -> None:
    """Never a reason not to close: a newer release's file, or a full disk, leaves things as they were."""
    with contextlib.suppress(PointsayError):
        try:
            storage.read_versioned(habits_path(), FORMAT_VERSION)
        except DamagedFile:
            storage.set_aside(habits_path())
        storage.write_versioned(habits_path(), FORMAT_VERSION, asdict(window_state))
