"""What the pixels at a face's edge and in its writing say about it."""

import numpy as np

from pointsay.perception.boxes import crop
from pointsay.perception.colours import FAINT_HINT, NEUTRALS, tint
from pointsay.perception.elements import Element
from pointsay.perception.layout import Layout
from pointsay.perception.pixels.filled_regions import FilledRegion


def is_faint(layout: Layout, text: Element, limit: float = FAINT_HINT) -> bool:
    colours = tint(crop(layout.pixels, text.box.grown(1)), text=True)
    return colours.strength < limit and set(colours.ink) <= set(NEUTRALS)


def lined_sides(layout: Layout, face: FilledRegion) -> set[str]:
    """The sides that have a line of their own, unlike both the face and what lies beyond."""
    lined = set()
    for side, strip in _surroundings(layout, face).items():
        inner, outer = strip - face.colour, strip - strip[-1]
        is_blend = (inner * outer).max() <= 0
        if not is_blend and np.minimum(np.abs(inner).max(axis=1), np.abs(outer).max(axis=1)).max() >= 7:
            lined.add(side)
    return lined


def is_inset(layout: Layout, face: FilledRegion, bordered: bool) -> bool:
    """Whether it is set into something, as a field is, and not a band that runs from edge to edge."""
    beyond = [strip[-1] for strip in _surroundings(layout, face).values()]
    return len(beyond) >= 3 and (bordered or (len(beyond) == 4 and np.ptp(beyond, axis=0).max() <= 8))


def is_paler(layout: Layout, face: FilledRegion) -> bool:
    """Than what lies beyond each of its sides."""
    return all(strip[-1].max() <= max(face.colour) - 6 for strip in _surroundings(layout, face).values())


def _surroundings(layout: Layout, face: FilledRegion) -> dict[str, np.ndarray]:
    """The colours met on going out from the middle of each side, as far as the picture allows."""
    box, pixels, far = face.box, layout.pixels, max(4, layout.unit // 3)
    x, y = box.centre
    strips = {
        "top": pixels[max(box.top - far, 0) : box.top + 1, x][::-1],
        "bottom": pixels[box.bottom : box.bottom + far + 1, x],
        "left": pixels[y, max(box.left - far, 0) : box.left + 1][::-1],
        "right": pixels[y, box.right : box.right + far + 1],
    }
    return {side: strip.astype(int) for side, strip in strips.items() if len(strip) > 2}
