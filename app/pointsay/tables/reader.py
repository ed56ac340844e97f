"""The front of this package: find a table, and start to read it."""

from collections.abc import Callable
from functools import cached_property

from pointsay.perception.elements import Reading
from pointsay.screen.scene import Scene
from pointsay.tables.choosing import choose_table
from pointsay.tables.collector import Collector
from pointsay.tables.finding import Found
from pointsay.tables.fragments import FragmentReader


class TableReader:
    """Its calls block. It holds text and icon models of its own from the first table on."""

    def __init__(self, read_scene: Callable[[Scene], Reading]) -> None:
        self._read_scene = read_scene

    @cached_property
    def _fragments(self) -> FragmentReader:
        return FragmentReader(self._read_scene)

    def find(self, description: str, scene: Scene) -> Found:
        """Raises `TargetNotFound` or `TargetAmbiguous`."""
        return choose_table(description, scene, self._read_scene(scene))

    def collector(self, scene: Scene, found: Found) -> Collector:
        """Its `finish` gives the rows that show, unless it is first given further views."""
        return Collector(self._fragments, scene, self._read_scene(scene), found)
