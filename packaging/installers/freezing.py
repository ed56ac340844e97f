"""From the checkout to a folder that runs without Python: pinned libraries and PyInstaller."""

import functools
import sys
import venv
from collections.abc import Callable
from pathlib import Path

from installers.project import BUILD, HERE, ROOT, BuildError, run

PINNED = HERE / "requirements.txt"
PYTHON_VERSION = "3.11"
SELF_CHECK = ("-m", "self_check")


def freeze(target: str) -> Path:
    """Freeze for the system that this runs on. Returns the folder that PyInstaller wrote to."""
    if sys.platform != {"linux": "linux", "windows": "win32", "macos": "darwin"}[target]:
        raise BuildError(f"Build for {target} on {target}, or let the Release workflow do it.")
    environment = BUILD / target / "environment"
    if not environment.exists():
        venv.create(environment, symlinks=sys.platform != "win32")
    python = _program(environment, "python")
    install("--python", python)
    return run_pyinstaller(target, lambda *words: run(python, *words, cwd=ROOT))


def install(*where: str | Path) -> None:
    """Make the environment that uv's options `where` name hold the pinned libraries and Pointsay alone."""
    uv = _tool("uv")
    # A missing wheel must not turn into hours of compiling. pyautogui has none, and is plain Python.
    run(uv, "pip", "sync", "--quiet", "--only-binary", ":all:", "--no-binary", "pyautogui", *where, PINNED)
    run(uv, "pip", "install", "--quiet", "--no-deps", "--reinstall", *where, ROOT)


def run_pyinstaller(target: str, python: Callable[..., None]) -> Path:
    """`python` runs the environment's Python in the checkout."""
    folders = ("--workpath", f"build/{target}/work", "--distpath", f"build/{target}/frozen")
    python("-P", "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, "packaging/pointsay.spec")
    return BUILD / target / "frozen"


def pin(*, upgrade: bool) -> None:
    options = ["--quiet", "--universal", "--no-annotate", f"--python-version={PYTHON_VERSION}"]
    options += [
        "--custom-compile-command=python3 packaging/build.py pin",
        *(["--upgrade"] if upgrade else []),
    ]
    files = ("--excludes", HERE / "unwanted.txt", "--output-file", PINNED)
    run(_tool("uv"), "pip", "compile", *options, *files, ROOT / "pyproject.toml", HERE / "requirements.in")


def _tool(name: str) -> Path:
    return _program(_tools(), name)


@functools.cache
def _tools() -> Path:
    folder = BUILD / "tools"
    if not _program(folder, "pip").exists():
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
    pip = (_program(folder, "python"), "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "install", "--no-compile", "--constraint", PINNED, "uv")
    return folder


def _program(environment: Path, name: str) -> Path:
    return environment / (f"Scripts/{name}.exe" if sys.platform == "win32" else f"bin/{name}")
