"""The elements of the training screens. Reading is the slow part of a fit, so they can be kept in a folder."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path

from pointsay.evaluation.case_set import load_scene
from pointsay.perception.elements import Reading
from pointsay.perception.reader import Reader


def readings_of(pictures: Iterable[Path], kept: Path | None) -> Iterator[tuple[Path, bool, Reading]]:
    """Each picture with its tree and without. Empty the folder `kept` whenever perception changes."""
    reader = Reader()
    for picture in pictures:
        for tree in (True, False):
            file = kept / f"{picture.stem}.{'tree' if tree else 'pixels'}.pickle" if kept else None
            if file and file.exists():
                yield picture, tree, pickle.loads(file.read_bytes())
                continue
            reading = reader.read(load_scene(picture, elements=tree))
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(pickle.dumps(reading))
            yield picture, tree, reading
