"""Programs on macOS: the app bundles in the Applications folders."""

import plistlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.desktop.programs import Program, distinct, not_installed, web_address
from pointsay.errors import DesktopError

PLACES = (
    "~/Applications",
    "/Applications",
    "/System/Applications",
    "/System/Library/CoreServices/Finder.app",
)
_FOLDER_DEPTH = 2  # as in /Applications/Adobe Photoshop/Adobe Photoshop.app
_NAMES = ("CFBundleDisplayName", "CFBundleName", "CFBundleExecutable")


class Applications:
    def __init__(self, mac: Frameworks) -> None:
        self._mac, self._quartz = mac, mac.quartz

    def installed(self) -> list[Program]:
        bundles = (bundle for place in PLACES for bundle in _bundles(Path(place).expanduser(), _FOLDER_DEPTH))
        with self._mac.pool():
            return [self._program(bundle) for bundle in bundles]

    def launch(self, program: Program) -> None:
        if program.id not in {each.id for each in self.installed()}:
            raise not_installed(program)
        with self._mac.pool():
            self._open(self._quartz.NSURL.fileURLWithPath_(program.id), repr(program.name))

    def open_address(self, address: str) -> None:
        with self._mac.pool():
            self._open(self._quartz.NSURL.URLWithString_(web_address(address)), "That address")

    def _program(self, bundle: Path) -> Program:
        shown = self._quartz.NSFileManager.defaultManager().displayNameAtPath_(str(bundle))
        name, facts = str(shown).removesuffix(".app"), _facts(bundle)
        return Program(str(bundle), name, distinct((bundle.stem, *map(facts.get, _NAMES)), besides=name))

    def _open(self, url: Any, name: str) -> None:
        if url is None or not self._quartz.NSWorkspace.sharedWorkspace().openURL_(url):
            raise DesktopError(f"{name} could not be opened. Open it by hand to see why.")


def _bundles(path: Path, depth: int) -> Iterator[Path]:
    if path.suffix == ".app":
        if path.is_dir() and not path.stem.lower().startswith("uninstall"):
            yield path
    elif depth:
        for inner in sorted(path.glob("[!.]*")):
            yield from _bundles(inner, depth - 1)


def _facts(bundle: Path) -> dict[str, object]:
    try:
        facts = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
    except (OSError, ValueError, ExpatError):
        return {}
    return facts if isinstance(facts, dict) else {}
