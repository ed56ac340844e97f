"""The sets that Pointsay keeps itself, and the list of those opened lately."""

import re
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import DamagedFile
from pointsay.evaluation.box_formats import BoxLayout
from pointsay.evaluation.case_set import CaseSet, open_set
from pointsay.evaluation.dataset_formats import OWN

FORMAT_VERSION = 1
FIRST_SET = "My cases"
CORRECTIONS = "Corrections"
_MOST_RECENT = 8


class DatasetSource(BaseModel, frozen=True):
    """A set, with whatever the person had to say before it could be opened."""

    path: Path
    pictures: Path | None = None
    layout: BoxLayout | None = None

    def open(self) -> CaseSet:
        """A set on the shelf exists from its first case on, and is empty until then."""
        if self.path.parent.parent == _shelf() and not self.path.exists():
            return CaseSet(self.path, self.path.parent, [], [])
        return open_set(self.path, self.pictures, self.layout)


_SOURCES = TypeAdapter(list[DatasetSource])


def shelved(name: str) -> DatasetSource:
    return DatasetSource(path=_shelf() / name / OWN.file)


def unused_folder(name: str, parent: Path | None = None) -> Path:
    """A place for a new set, by default on the shelf, with as much of `name` as every system allows."""
    name = re.sub(r"[^\w +-]+", " ", name)[:60].strip() or "Set"
    folder, number = (parent or _shelf()) / name, 1
    while folder.exists():
        number += 1
        folder = folder.with_name(f"{name} {number}")
    return folder


def known_sets() -> list[DatasetSource]:
    """The latest first, then the rest of the shelf. There is always one."""
    known = {source.path: source for source in _recent() if source.path.exists()}
    for source in (
        shelved(FIRST_SET),
        *(DatasetSource(path=p) for p in sorted(_shelf().glob(f"*/{OWN.file}"))),
    ):
        known.setdefault(source.path, source)
    return list(known.values())


def note_opened(source: DatasetSource) -> None:
    recent = [source, *(each for each in _recent() if each.path != source.path)][:_MOST_RECENT]
    storage.write_versioned(
        _recent_path(), FORMAT_VERSION, {"sets": _SOURCES.dump_python(recent, mode="json")}
    )


def _shelf() -> Path:
    return storage.data_dir().absolute() / "sets"


def _recent_path() -> Path:
    return storage.data_dir() / "recent-sets.json"


def _recent() -> list[DatasetSource]:
    try:
        content = storage.read_versioned(_recent_path(), FORMAT_VERSION) or {"sets": []}
        return _SOURCES.validate_python(content.get("sets"))
    except (DamagedFile, ValidationError):
        storage.set_aside(_recent_path())
        return []
