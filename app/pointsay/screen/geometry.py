"""Points and boxes. Image pixels and desktop coordinates are different types, so mypy keeps them apart."""

from typing import NamedTuple, NewType

_new = tuple.__new__  # twice as quick as a named tuple's own, and a read makes many thousands


class ImagePoint(NamedTuple):
    """A pixel of a picture, counted from its top left corner."""

    x: int
    y: int


class DesktopPoint(NamedTuple):
    """A place that the pointer can be sent to. It is negative left of and above the first monitor."""

    x: int
    y: int


class Box(NamedTuple):
    """A rectangle in image pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, point: tuple[int, int], radius: int) -> "Box":
        x, y = point
        return cls(x - radius, y - radius, x + radius + 1, y + radius + 1)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if left < right and top < bottom else 0

    @property
    def centre(self) -> ImagePoint:
        left, top, right, bottom = self
        return _new(ImagePoint, ((left + right) // 2, (top + bottom) // 2))

    def contains(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def intersection(self, other: "Box") -> "Box | None":
        if self[0] >= other[2] or self[1] >= other[3] or self[2] <= other[0] or self[3] <= other[1]:
            return None
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, right, bottom) if left < right and top < bottom else None

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def share_inside(self, other: "Box") -> float:
        """How much of this box lies in `other`, from 0 to 1."""
        common = self.intersection(other)
        return common.area / self.area if common else 0.0

    def grown(self, margin: int) -> "Box":
        left, top, right, bottom = self
        return _new(Box, (left - margin, top - margin, right + margin, bottom + margin))

    def moved(self, dx: int, dy: int) -> "Box":
        left, top, right, bottom = self
        return _new(Box, (left + dx, top + dy, right + dx, bottom + dy))

    def scaled(self, factor: float) -> "Box":
        return Box(*(round(edge * factor) for edge in self))


DesktopBox = NewType("DesktopBox", Box)
"""A rectangle in desktop coordinates."""
