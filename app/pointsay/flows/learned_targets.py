"""What earlier runs of a flow have learned. Deleting it loses nothing but time and some caution."""

from pathlib import Path

from pointsay import storage
from pointsay.errors import DamagedFile
from pointsay.grounding.memory.store import Memory

FORMAT_VERSION = 1


class LearnedTargets:
    """Calls block."""

    def __init__(self, folder: Path) -> None:
        self.modelled = Memory(folder / "targets.json")  # what a model had to find
        self.exact: set[str] = set()  # descriptions that have matched a label word for word
        self._path = folder / "labels.json"

    def load(self) -> None:
        for path, read in ((self.modelled.path, self.modelled.all), (self._path, self._load_exact)):
            try:
                read()
            except DamagedFile:
                storage.set_aside(path)

    def note_exact(self, description: str) -> None:
        if description not in self.exact:
            self.exact.add(description)
            storage.write_versioned(self._path, FORMAT_VERSION, {"exact": sorted(self.exact)})

    def _load_exact(self) -> None:
        exact = (storage.read_versioned(self._path, FORMAT_VERSION) or {}).get("exact", [])
        if not isinstance(exact, list):
            raise storage.damaged(self._path, "it holds no list")
        self.exact = set(map(str, exact))
