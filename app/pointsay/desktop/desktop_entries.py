"""Programs on Linux, from the desktop entries that the applications menu is made of.

An entry's command is split and started here, because xdg-open is a shell script and gio starts one.
"""

import configparser
import contextlib
import os
import re
import shlex
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from pointsay.desktop.programs import Program, distinct, not_installed, web_address
from pointsay.errors import DesktopError, Unsupported

Entry = Mapping[str, str]

_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_FIELD_CODE = re.compile("%(.)")
_WRAPPERS = {"env", "sh", "bash", "flatpak", "snap", "python", "python3", "java", "wine", "pkexec"}
# Qt and Chromium list their controls only if this is so when they start.
_LISTING_CONTROLS = {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "ACCESSIBILITY_ENABLED": "1"}


class DesktopEntries:
    def installed(self) -> list[Program]:
        return [_program(name, entry) for name, entry in _entries().items() if _is_in_menu(entry)]

    def launch(self, program: Program) -> None:
        entry = _entries().get(program.id)
        if entry is None or not _is_in_menu(entry):
            raise not_installed(program)
        _start(entry, _command(entry, None))

    def open_address(self, address: str) -> None:
        address = web_address(address)
        entries, kind = _entries(), f"x-scheme-handler/{address.partition(':')[0]}"
        able = [name for name, entry in entries.items() if kind in _items(entry.get("MimeType"))]
        for name in (*_preferred(kind), *able):
            if name in entries and address in (command := _command(entries[name], address)):
                _start(entries[name], command)
                return
        raise Unsupported(
            "No web browser is installed. Install one, and make it the default in the settings."
        )


def data_folders() -> list[Path]:
    return _folders("DATA", ".local/share", "/usr/local/share:/usr/share")


def _folders(kind: str, in_home: str, usual: str) -> list[Path]:
    own = os.environ.get(f"XDG_{kind}_HOME") or Path.home() / in_home
    others = (os.environ.get(f"XDG_{kind}_DIRS") or usual).split(":")
    return [folder for folder in map(Path, (own, *others)) if folder.is_absolute()]


def _section(path: Path, name: str) -> Entry:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=("=",))
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    with contextlib.suppress(OSError, configparser.Error):  # one program's broken file hides no other
        parser.read_string(path.read_text(encoding="utf-8-sig", errors="replace"))
    return dict(parser.items(name, raw=True)) if name in parser else {}


def _entries() -> dict[str, Entry]:
    """Those that can be started, by name. The person's own take the place of the system's."""
    paths: dict[str, Path] = {}
    for folder in (each / "applications" for each in data_folders()):
        for path in sorted(folder.rglob("*.desktop")):
            paths.setdefault("-".join(path.relative_to(folder).parts), path)
    entries = {name: _section(path, "Desktop Entry") for name, path in paths.items()}
    return {name: entry for name, entry in entries.items() if _can_start(entry)}


def _can_start(entry: Entry) -> bool:
    if entry.get("Type") != "Application" or "true" in (entry.get("Hidden"), entry.get("Terminal")):
        return False
    command = _command(entry, None)
    return bool(entry.get("Name") and command and shutil.which(entry.get("TryExec") or command[0]))


def _is_in_menu(entry: Entry) -> bool:
    here, only = set(_desktops()), _items(entry.get("OnlyShowIn"))
    elsewhere = (only and here.isdisjoint(only)) or here.intersection(_items(entry.get("NotShowIn")))
    return entry.get("NoDisplay") != "true" and not elsewhere


def _desktops() -> list[str]:
    return list(distinct(os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")))


def _items(listed: str | None) -> tuple[str, ...]:
    return distinct((listed or "").split(";"))


def _program(file_name: str, entry: Entry) -> Program:
    name, stem = _translated(entry, "Name"), file_name.removesuffix(".desktop")
    executable = Path(_command(entry, None)[0]).name
    others = (entry["Name"], entry.get("StartupWMClass"), stem, executable not in _WRAPPERS and executable)
    kinds = (_translated(entry, "GenericName"), entry.get("GenericName"))
    return Program(file_name, name, distinct(others, besides=name), distinct(kinds))


def _translated(entry: Entry, key: str) -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    regional = re.split("[.@]", locale)[0]
    keys = (f"{key}[{regional}]", f"{key}[{regional.partition('_')[0]}]", key)
    return next(filter(None, map(entry.get, keys)), "")


def _command(entry: Entry, address: str | None) -> list[str]:
    """`address` only ever becomes a whole argument, so it cannot join a script that the entry quotes."""
    line = re.sub(r"\\([sntr\\])", lambda found: _ESCAPES[found[1]], entry.get("Exec", ""))
    try:
        words = shlex.split(line)
    except ValueError:
        return []
    codes, command = {"%": "%", "c": entry.get("Name", "")}, []
    for word in words:
        if word in ("%u", "%U") and address:
            command.append(address)
        elif filled := _FIELD_CODE.sub(lambda found: codes.get(found[1], ""), word):
            command.append(re.sub(r"\\([$`])", r"\1", filled))  # shlex leaves these two escapes in
    return command


def _preferred(kind: str) -> Iterator[str]:
    folders = [
        *_folders("CONFIG", ".config", "/etc/xdg"),
        *(each / "applications" for each in data_folders()),
    ]
    names = [*(f"{desktop.lower()}-mimeapps.list" for desktop in _desktops()), "mimeapps.list"]
    for folder in folders:
        for name in names:
            yield from _items(_section(folder / name, "Default Applications").get(kind))


def _start(entry: Entry, command: list[str]) -> None:
    """In a session of its own, so that it outlives Pointsay and its terminal."""
    try:
        process = subprocess.Popen(
            command,
            cwd=entry.get("Path") or Path.home(),
            env=_LISTING_CONTROLS | dict(os.environ),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise DesktopError(
            f"{entry['Name']!r} could not be started ({error.strerror}). Try it from the applications menu."
        ) from error
    threading.Thread(target=process.wait, name="pointsay-launched", daemon=True).start()
