"""The file that an unexpected fault leaves for a bug report.

It holds versions, error types and places in the code. An error's message is left out: it can quote a key,
typed text or words from the screen, and no filter would catch them all.
"""

import os
import platform
import sys
import traceback
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePath

from pointsay import __version__, storage

FORMAT_VERSION = 1
KEPT_FILES = 20
_MOST_ERRORS = 10
_MOST_FRAMES = 60
_LIBRARIES = ("PySide6-Essentials", "onnxruntime", "numpy", "pillow", "openai", "anthropic")


def is_developing() -> bool:
    """Whether faults should show in full. A frozen Python ignores the variable, so it is read here too."""
    return bool(sys.flags.dev_mode or os.environ.get("PYTHONDEVMODE"))


def save(error: BaseException) -> Path:
    """Write a report on `error`, and drop the oldest past `KEPT_FILES`. Raises `StorageError`."""
    folder = storage.data_dir() / "diagnostics"
    path = folder / f"fault-{datetime.now():%Y%m%d-%H%M%S-%f}.txt"
    storage.write_atomic(path, report(error).encode(errors="replace"))
    with storage.writing(folder):
        for old in sorted(folder.glob("fault-*.txt"))[:-KEPT_FILES]:
            old.unlink(missing_ok=True)
    return path


def report(error: BaseException) -> str:
    lines = [f"Pointsay diagnostics, format {FORMAT_VERSION}", *versions()]
    for each in _with_causes(error):
        code = f" (errno {each.errno})" if isinstance(each, OSError) and isinstance(each.errno, int) else ""
        lines += ["", f"{type(each).__module__}.{type(each).__qualname__}{code}"]
        lines += (f"  {place}" for place in _places(each)[-_MOST_FRAMES:])
    return "\n".join(lines) + "\n"


def origin_of(error: BaseException) -> str:
    """Its type, and where it was raised."""
    return " at ".join([type(error).__qualname__, *_places(error)[-1:]])


def versions() -> list[str]:
    desktop = (os.environ.get(name, "") for name in ("XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"))
    return [
        f"Pointsay {__version__}{' (installed build)' if getattr(sys, 'frozen', False) else ''}",
        " ".join([platform.platform(), *desktop]).strip(),
        f"Python {platform.python_version()}",
        *_library_versions(),
    ]


def _places(error: BaseException) -> list[str]:
    """By the module's name, since its path would give away the user's."""
    return [
        f"{frame.f_globals.get('__name__') or PurePath(frame.f_code.co_filename).name}, "
        f"line {number}, in {frame.f_code.co_qualname}"
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]


def _library_versions() -> Iterator[str]:
    from importlib import metadata

    for name in _LIBRARIES:
        try:
            yield f"{name} {metadata.version(name)}"
        except metadata.PackageNotFoundError:
            continue


def _with_causes(error: BaseException) -> list[BaseException]:
    found = [error]
    for each in found:
        related = [each.__cause__ or each.__context__]
        related += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        found += [other for other in related if other and other not in found][: _MOST_ERRORS - len(found)]
    return found
