"""One description of one picture, with its right answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pointsay.errors import BadInput
from pointsay.evaluation.box_formats import Corners, Size
from pointsay.evaluation.dataset_formats import Fields
from pointsay.grounding.result import Status

FORMAT_VERSION = 1
PLAIN_KINDS: dict[Status, str] = {"found": "other", "not_found": "absent", "ambiguous": "ambiguous"}
NO_BOX_YET = "An answer was judged wrong, but the right box is not drawn yet. Draw it in the Verify tab."

CaseId = str | int


@dataclass(frozen=True)
class Case:
    """`boxes` are the right places to click. There are none unless the `expected` answer is "found"."""

    id: CaseId
    picture: Path
    instruction: str
    expected: Status
    boxes: tuple[Corners, ...] = ()
    rivals: tuple[Corners, ...] = ()  # what an ambiguous description may mean
    kind: str = "other"
    application: str = ""
    outline: tuple[tuple[float, float], ...] = ()  # a polygon inside the first box, which is what counts
    size: Size | None = None  # of the picture, as the set gives it
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)  # fields that mean nothing to us

    @property
    def lacks_box(self) -> bool:
        return self.expected == "found" and not self.boxes

    def is_hit_by(self, point: tuple[float, float]) -> bool:
        x, y = point
        if self.outline and _encloses(self.outline, x, y):
            return True
        boxes = self.boxes[1:] if self.outline else self.boxes
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)

    def check(self, size: Size) -> None:
        """Raise `BadInput` unless it can be scored on a picture of this size."""
        if self.lacks_box:
            raise BadInput(NO_BOX_YET)
        width, height = size
        if any(left > width or top > height or min(far) < 0 for left, top, *far in self.boxes):
            raise BadInput(
                f"Its box lies outside the picture, which is {width}x{height}. Give it in its pixels."
            )

    def to_json(self, folder: Path) -> Fields:
        """Its line in a set whose pictures are in `folder`."""
        optional = {
            "also": [_plain(box) for box in self.boxes[1:]],
            "polygon": _plain(sum(self.outline, ())),
            "candidates": [_plain(box) for box in self.rivals],
            "needs_box": self.lacks_box,
            "application": self.application,
            "img_size": self.size and list(self.size),
        }
        return {
            "id": self.id,
            "img_filename": self.picture.relative_to(folder).as_posix(),
            "instruction": self.instruction,
            "kind": self.kind,
            "bbox": _plain(self.boxes[0]) if self.boxes else None,
            **{name: value for name, value in optional.items() if value},
            **self.extra,
            "version": FORMAT_VERSION,
        }


@dataclass(frozen=True)
class Problem:
    """Why a case could not be scored. `place` is "line 3" or "case login-02"."""

    place: str
    message: str


def _encloses(outline: tuple[tuple[float, float], ...], x: float, y: float) -> bool:
    edges = zip(outline, (*outline[1:], outline[0]), strict=True)
    crossed = sum(
        (y1 > y) != (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1) for (x1, y1), (x2, y2) in edges
    )
    return crossed % 2 == 1


def _plain(numbers: tuple[float, ...]) -> list[float]:
    return [round(number, 4) if number % 1 else int(number) for number in numbers]
