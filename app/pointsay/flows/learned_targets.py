"""What earlier runs of a flow have learned. Deleting it loses nothing but time and some caution."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import DamagedFile
from pointsay.grounding.memory.store import Memory

FORMAT_VERSION = 1
_DELAYS_KEPT = 2
_DELAYS = TypeAdapter(dict[str, list[float | None]])


class LearnedTargets:
    """Calls block."""

    def __init__(self, folder: Path) -> None:
        self.modelled = Memory(folder / "targets.json")  # what a model had to find
        self.exact: set[str] = set()  # descriptions that have matched a label word for word
        self.delays: dict[str, list[float | None]] = {}  # how long the screen took to answer each step
        self._path = folder / "labels.json"
        self._delays_path = folder / "delays.json"

    def load(self) -> None:
        for path, read in (
            (self.modelled.path, self.modelled.all),
            (self._path, self._load_exact),
            (self._delays_path, self._load_delays),
        ):
            try:
                read()
            except DamagedFile:
                storage.set_aside(path)

    def note_exact(self, description: str) -> None:
        if description not in self.exact:
            self.exact.add(description)
            storage.write_versioned(self._path, FORMAT_VERSION, {"exact": sorted(self.exact)})

    def note_delay(self, key: str, seconds: float | None) -> None:
        """None if the screen did not answer. Only a step's first few times are kept, and its first answer."""
        delays = self.delays.get(key, [])
        if len(delays) < _DELAYS_KEPT or (seconds is not None and delays == [None] * len(delays)):
            self.delays[key] = [*delays[: _DELAYS_KEPT - 1], seconds and round(seconds, 2)]
            storage.write_versioned(self._delays_path, FORMAT_VERSION, {"delays": self.delays})

    def is_silent(self, key: str) -> bool:
        """Whether the step has been seen often enough to say that it changes nothing."""
        return self.delays.get(key) == [None] * _DELAYS_KEPT

    def _load_delays(self) -> None:
        content = storage.read_versioned(self._delays_path, FORMAT_VERSION) or {}
        try:
            self.delays = _DELAYS.validate_python(content.get("delays", {}))
        except ValidationError:
            raise storage.damaged(self._delays_path, "it holds no delays") from None

    def _load_exact(self) -> None:
        exact = (storage.read_versioned(self._path, FORMAT_VERSION) or {}).get("exact", [])
        if not isinstance(exact, list):
            raise storage.damaged(self._path, "it holds no list")
        self.exact = set(map(str, exact))
