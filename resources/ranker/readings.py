"""The elements of the training screens. Reading is the slow part of training, so they are kept in a folder."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pointsay.evaluation.case_set import Case, load_scene
from pointsay.perception.elements import Reading
from pointsay.perception.reader import Reader
from pointsay.screen.node_files import nodes_path

_reader = cache(Reader)


def by_picture(cases: Iterable[Case]) -> dict[Path, list[Case]]:
    grouped = defaultdict(list)
    for case in cases:
        grouped[case.picture].append(case)
    return grouped


def readings_of(picture: Path, kept: Path) -> Iterator[Reading]:
    """From pixels, and with its tree if it has one. Empty the folder `kept` whenever perception changes."""
    kept.mkdir(parents=True, exist_ok=True)
    for tree in (False, True) if nodes_path(picture).exists() else (False,):
        file = kept / f"{picture.stem}.{'tree' if tree else 'pixels'}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(_reader().read(load_scene(picture, elements=tree))))
        yield pickle.loads(file.read_bytes())
