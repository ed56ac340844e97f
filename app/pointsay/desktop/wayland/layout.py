"""Where monitors are, for desktops that share them without saying: KDE Plasma up to 6.5."""

import contextlib
from collections.abc import Sequence

from pointsay.desktop.wayland.wire import New, Wire
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box

Size = tuple[int, int]


def place(sizes: Sequence[Size], outputs: Sequence[Box]) -> list[Box]:
    """A box for each shared monitor, of which no two overlap.

    The pointer is moved within a named monitor, so a click lands rightly even where this is a guess.
    """
    free, boxes = list(outputs), []
    for size in sizes:
        if box := next((each for each in free if (each.width, each.height) == size), None):
            free = [each for each in free if not each.intersection(box)]  # mirrors
            boxes.append(box)
    if len(boxes) == len(sizes):
        return boxes
    lefts = [sum(width for width, _ in sizes[:number]) for number in range(len(sizes))]
    return [Box(0, 0, *size).moved(left, 0) for left, size in zip(lefts, sizes, strict=True)]


def compositor_outputs() -> list[Box]:
    """In the order in which the portal lists them too. Empty if the compositor does not say."""
    with contextlib.suppress(DesktopError), contextlib.closing(Wire()) as wire:
        manager = wire.bind("zxdg_output_manager_v1", 1)
        described = [_describe(wire, manager, output) for output in wire.bind_each("wl_output", 1)]
        wire.settle()
        return [Box(0, 0, *size[-2:]).moved(*corner[-2:]) for corner, size in described if corner and size]
    return []


def _describe(wire: Wire, manager: int, output: int) -> tuple[list[int], list[int]]:
    corner, size = list[int](), list[int]()
    events = {0: ("ii", lambda *xy: corner.extend(xy)), 1: ("ii", lambda *xy: size.extend(xy))}
    wire.send(manager, 1, New(events), output)  # get_xdg_output
    return corner, size
