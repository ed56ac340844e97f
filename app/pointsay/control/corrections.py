"""A person's changes to a preview: picking a rival, pointing, nudging."""

import math
from dataclasses import replace

from pointsay.control.preview import Preview, spot
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import Reading
from pointsay.screen.geometry import ImagePoint


class Correction:
    """`preview` is the present state. Give it a `reading`, and a new point takes its element's name and role."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.reading: Reading | None = None
        self._original = preview
        self._end = preview.open_end

    @property
    def rivals(self) -> tuple[Candidate, ...]:
        """What the digits pick from. They stay on offer after a pick, for a change of mind."""
        result = self._original.results[self._doubtful_end()] if self._original.results else None
        return result.offered if result and not result.target else ()

    def pick(self, number: int) -> None:
        if 1 <= number <= len(self.rivals):
            self._end = self._doubtful_end()
            self.preview = self.preview.picked(self._end, self.rivals[number - 1])

    def point_at(self, point: ImagePoint) -> None:
        """Of a drag's two ends, this moves the one in doubt, else the nearer."""
        if self.preview.status != "found":
            self._place(self.preview.open_end, point)
        elif targets := self.preview.targets:
            self._place(min(range(len(targets)), key=lambda end: math.dist(targets[end].point, point)), point)

    def nudge(self, dx: int, dy: int) -> None:
        target = self.preview.results[self._end].target if self.preview.results else None
        if target and self.preview.scene.frame.box.contains((target.point.x + dx, target.point.y + dy)):
            self._place(self._end, ImagePoint(target.point.x + dx, target.point.y + dy))

    def _doubtful_end(self) -> int:
        return self._end if self.preview.status == "found" else self.preview.open_end

    def _place(self, end: int, point: ImagePoint) -> None:
        self._end, target = end, self.preview.results[end].target
        element = self.reading and self.reading.at(point)
        if (
            target
            and target.label
            and target.box.contains(point)
            and not (element and element.box.area < target.box.area)
        ):
            candidate = replace(target, point=point)
        elif element:
            candidate = Candidate(
                point, element.box, element.label or element.text or element.name, 1.0, element.role
            )
        else:
            candidate = spot(point)
        self.preview = self.preview.picked(end, candidate)
