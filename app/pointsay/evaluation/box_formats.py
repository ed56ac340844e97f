"""What the four numbers of a `bbox` mean in one file: corners or a size, in pixels or fractions."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pointsay.errors import BadInput

Corners = tuple[float, float, float, float]
Size = tuple[int, int]
BoxLayout = Literal["corners", "xywh"]
_FEW = 2  # backward boxes that are taken for slips, whatever the size of the file
_OVERHANG = 1.01  # public sets have boxes that end a little past the edge


class EitherLayout(BadInput):
    """The file does not show which layout it has. `example` is one of its boxes."""

    def __init__(self, file: str, example: Corners) -> None:
        self.example = f"[{', '.join(f'{number:g}' for number in example)}]"
        super().__init__(
            f"The boxes in {file}, such as {self.example}, could be [x1, y1, x2, y2] or [x, y, width, height]. "
            "Say which with --boxes corners or --boxes xywh."
        )


class Written(NamedTuple):
    """A box as the file has it. `size` gives its picture's, or None; it may have to open the file."""

    box: Corners
    size: Callable[[], Size | None]


def are_fractions(boxes: Sequence[Corners]) -> bool:
    """Whether most are: one stray box changes nothing."""
    within = sum(max(box) <= _OVERHANG and any(number % 1 for number in box) for box in boxes)
    return 2 * within > len(boxes)


def settle(file: str, written: Sequence[Written], *, stated: bool, usual: BoxLayout | None) -> BoxLayout:
    """`stated` is whether the file's format prescribes corners; `usual`, what its makers publish.

    Otherwise a layout is ruled out only when most boxes are impossible in it.
    """
    backward = [box for box, _ in written if box[2] < box[0] or box[3] < box[1]]
    if stated or not written:
        if 2 * len(backward) > len(written) and len(backward) > _FEW:
            raise EitherLayout(file, backward[0])
        return "corners"
    if 2 * len(backward) > len(written):
        return "xywh"
    fractions = are_fractions([each.box for each in written])
    if 2 * sum(_overhangs(box, (1, 1) if fractions else size()) for box, size in written) > len(written):
        return "corners"
    if usual:
        return usual
    raise EitherLayout(file, written[0].box)


def in_pixels(box: Corners, layout: BoxLayout, scale: Size = (1, 1)) -> Corners:
    left, top, right, bottom = box
    if layout == "xywh":
        right, bottom = left + right, top + bottom
    if scale == (1, 1):
        return left, top, right, bottom
    across, down = scale
    return round(left * across, 2), round(top * down, 2), round(right * across, 2), round(bottom * down, 2)


def _overhangs(box: Corners, size: Size | None) -> bool:
    _, _, right, bottom = in_pixels(box, "xywh")
    return size is not None and (right > size[0] * _OVERHANG or bottom > size[1] * _OVERHANG)
