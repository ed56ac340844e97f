"""The front of this package: find a table, and start to read it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pointsay.errors import TargetNotFound
from pointsay.perception.elements import Reading
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene, Window
from pointsay.tables.choosing import choose_table, same_table
from pointsay.tables.collector import Collector
from pointsay.tables.finding import Found, find_tables
from pointsay.tables.fragments import FragmentReader
from pointsay.tables.shift import has_moved, outline


class TableReader:
    """Its calls block. It holds text and icon models of its own from the first table on."""

    def __init__(self, read_scene: Callable[[Scene], Reading]) -> None:
        self._read_scene = read_scene

    @cached_property
    def _fragments(self) -> FragmentReader:
        return FragmentReader(self._read_scene)

    def find(
        self, description: str, scene: Scene, allows: Callable[[Window, str], bool] | None = None
    ) -> Found:
        """In a window that `allows` agrees to. Raises `TargetNotFound` or `TargetAmbiguous`."""
        return choose_table(description, scene, self._read_scene(scene), allows)

    def at(self, point: ImagePoint, scene: Scene) -> Found:
        for table in find_tables(scene, self._read_scene(scene)):
            if table.box.grown(2 * table.unit).contains(point):
                return table
        raise TargetNotFound("There is no table or list at that point.")

    def find_again(self, table: Found, seen_in: Scene, scene: Scene) -> Found:
        """In a later look, or on another of its pages. Raises `TargetNotFound`."""
        return same_table(table, self._read_scene(seen_in), scene, self._read_scene(scene))

    @staticmethod
    def has_changed(table: Found, before: Scene, after: Scene, clicked: Box) -> bool:
        """Also above and below it, as a new page may begin elsewhere, but not beside what was `clicked`."""
        old, new = (outline(scene.frame.pixels, table.area, table.unit) for scene in (before, after))
        lines = np.s_[max(clicked.top - table.unit, 0) : clicked.bottom + table.unit]
        return old.shape != new.shape or bool(np.delete(old != new, lines, axis=0).any())

    @staticmethod
    def has_scrolled(table: Found, before: Scene, after: Scene) -> bool:
        old, new = (outline(scene.frame.pixels, table.area, table.unit) for scene in (before, after))
        return has_moved(old, new, table.unit)

    def collector(self, scene: Scene, found: Found) -> Collector:
        """Its `finish` gives the rows that show, unless it is first given further views."""
        return Collector(self._fragments, scene, self._read_scene(scene), found)
