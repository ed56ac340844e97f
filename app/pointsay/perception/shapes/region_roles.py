"""What a face is, going by its size and by what is on it."""

from itertools import pairwise

from pointsay.perception.boxes import (
    inside,
)
from pointsay.perception.colours import NEUTRALS, name
from pointsay.perception.elements import Element, Role
from pointsay.perception.layout import (
    Layout,
    around,
    rows_of,
)
from pointsay.perception.pixels.filled_regions import FilledRegion
from pointsay.perception.pixels.glyphs import chance, is_cross, points_down
from pointsay.perception.shapes.surfaces import is_faint, is_inset, is_paler, lined_sides
from pointsay.screen.geometry import Box


def role_of_face(layout: Layout, face: FilledRegion, pieces: list[Element]) -> Role | None:
    texts = [piece for piece in pieces if piece.role is Role.TEXT]
    icons = sorted((piece for piece in pieces if piece.role is Role.ICON), key=lambda icon: icon.box.left)
    # Noise leaves crumbs at the rim.
    icons = [
        icon
        for icon in icons
        if icon.box.share_inside(face.box.grown(-2)) == 1 or icon.box.height > 0.7 * layout.unit
    ]
    if role := _role_with_inner_label(layout, face, texts, icons):
        return role
    if _are_entries(texts, layout.unit) and face.box.height <= max(7, 3 * len(texts)) * layout.unit:
        return None
    line = max([layout.unit, *(text.box.height for text in texts)])
    return (_role_of_line if face.box.height <= 4.2 * line else _role_of_block)(layout, face, texts, icons)


def is_low(face: FilledRegion, unit: int) -> bool:
    """Whether it is like a classic Windows field: white, long, and hardly higher than its text."""
    return face.box.height >= 1.1 * unit and face.box.width >= 6 * unit and min(face.colour) >= 250


def _are_entries(texts: list[Element], unit: int) -> bool:
    """Whether lines start together and lie further apart than those of one caption, as in a short menu."""
    boxes = sorted((text.box for text in texts), key=lambda box: box.top)
    return len(boxes) > 1 and all(
        abs(a.left - b.left) <= 2 and b.top - a.top >= 1.65 * max(a.height, b.height, unit)
        for a, b in pairwise(boxes)
    )


def _role_with_inner_label(
    layout: Layout, face: FilledRegion, texts: list[Element], icons: list[Element]
) -> Role | None:
    """A field with room for two lines, whose faint label moves to the upper one when it is filled in."""
    unit, box = layout.unit, face.box
    if not (2.8 * unit <= box.height <= 5.4 * unit and box.width >= 2.5 * box.height and 0 < len(texts) <= 2):
        return None
    rows = rows_of(texts)
    flush = len(rows) == len(texts) and all(0 < text.box.left - box.left <= 2 * unit for text in texts)
    if (
        not flush
        or box.right - around(texts).right < 3 * unit
        or len(icons) > 1
        or name(face.colour) not in NEUTRALS
    ):
        return None
    lined = lined_sides(layout, face)
    if lined == {"bottom"} or (len(lined) >= 3 and (len(rows) == 1 or is_faint(layout, rows[0][0], 0.75))):
        return Role.DROPDOWN if icons and points_down(icons[0]) else Role.FIELD
    return None


def _role_of_line(
    layout: Layout, face: FilledRegion, texts: list[Element], icons: list[Element]
) -> Role | None:
    """What a face with room for one line of text is."""
    unit, box = layout.unit, face.box
    if box.width > layout.box.width - 4 or len(rows_of(texts)) > 2 or (not texts and len(icons) > 3):
        return None
    bordered = len(lined_sides(layout, face)) >= 3
    if not texts and not icons:
        if (
            len(inside(layout.drawing.marks, Box.around(box.centre, unit // 2 + 1)))
            and box.width <= 3 * box.height
        ):
            return Role.BUTTON  # marked with something too small to make out, like a decimal point
        is_high = box.height >= 1.45 * unit or (is_low(face, unit) and is_paler(layout, face))
        roomy = box.width >= 1.5 * box.height and is_high and face.whole
        return (
            Role.FIELD
            if roomy and name(face.colour) in NEUTRALS and is_inset(layout, face, bordered)
            else None
        )
    content = around(texts + icons)
    left, right = content.left - box.left, box.right - content.right
    if abs(content.centre.y - box.centre.y) > 0.22 * box.height or len(texts) > 3 or len(icons) > 6:
        return None
    centred = abs(left - right) <= max(0.7 * unit, 0.2 * (left + right))
    spread = content.width - sum(piece.box.width for piece in texts + icons)
    if (
        len(rows_of(texts)) == 1
        and icons
        and points_down(icons[-1])
        and icons[-1].box.left >= texts[-1].box.right
        and len(texts) == 1
    ):
        # A search box may have a menu of options, and a spin box has an arrow for each way.
        if bordered and any(
            chance(icon, "magnifying glass", "chevron up", "triangle up") > 0.5 for icon in icons
        ):
            return Role.FIELD
        return Role.DROPDOWN if bordered or box.width < 30 * unit else None
    if (
        not texts
        and bordered
        and points_down(icons[-1])
        and right < 1.5 * unit
        and box.width > 3 * box.height
    ):
        return Role.DROPDOWN
    if centred and spread <= 2 * unit and len(icons) <= 2 - (not texts and not points_down(icons[-1])):
        if any(chance(icon, "magnifying glass") > 0.5 for icon in icons) and box.width > max(
            2 * content.width, 10 * unit
        ):
            return Role.FIELD
        return (
            Role.BUTTON
            if box.width
            <= content.width + (24 if name(face.colour) in NEUTRALS and not bordered else 50) * unit
            else None
        )
    if len(texts) == 1 and icons and is_cross(icons[-1]):
        amid = left > 5 * unit and icons[-1].box.left - texts[0].box.right > 3 * unit
        if amid or (not bordered and box.width < 25 * unit):
            return Role.TAB
    two_lines = len(rows_of(texts)) > 1 and (bool(icons) or box.width > 45 * unit)  # else a floating label
    if (
        box.width < 1.5 * box.height
        or len(texts) > 2
        or two_lines
        or (centred and len(icons) > 1 and spread < 6 * unit)
    ):
        return None
    highlight = not bordered or (bool(icons) and not _has_twin(layout, box))
    if highlight and texts and "://" not in texts[0].text and _is_in_list(layout, texts[0], box):
        return Role.ITEM
    if icons and chance(icons[0], "magnifying glass") > 0.5 and box.width < 60 * unit and face.whole:
        return Role.FIELD
    whole = face.whole or (
        bordered and len(texts) == 1 and left < 0.3 * unit
    )  # its text may touch the border
    plain = name(face.colour) in NEUTRALS or (bordered and (min(face.colour) > 170 or max(face.colour) < 110))
    return Role.FIELD if plain and whole and is_inset(layout, face, bordered) else None


def _role_of_block(
    layout: Layout, face: FilledRegion, texts: list[Element], icons: list[Element]
) -> Role | None:
    """What a face several lines high is."""
    unit, box = layout.unit, face.box
    pieces = texts + icons
    if pieces and len(pieces) <= 3 and max(box.width, box.height) <= 14 * unit:
        middle = around(pieces).centre
        if (
            abs(middle.x - box.centre.x) <= 0.1 * box.width
            and abs(middle.y - box.centre.y) <= 0.15 * box.height
        ):
            return Role.BUTTON
    if box.width < 6 * unit or name(face.colour) not in NEUTRALS:
        return None
    # A browser puts a grip for resizing in the corner.
    corner = Box(box.right - unit, box.bottom - unit, box.right + 1, box.bottom + 1)
    if any(icon.box.share_inside(corner) > 0.9 for icon in icons) and len(icons) == 1 and face.whole:
        return Role.TEXT_AREA
    if box.width < 10 * unit:
        return None
    lined = lined_sides(layout, face)
    bordered = len(lined) >= 3 or (lined == {"bottom"} and is_inset(layout, face, bordered=False))
    hints = [text for text in texts if text.icon is None]  # the B of Bold is a tool
    if (
        len(lined) >= 3 - (len(icons) > 2)
        and len(hints) == 1
        and hints[0].box.left - box.left <= 3 * unit
        and is_faint(layout, hints[0])
    ):
        return Role.TEXT_AREA
    rows = rows_of(texts)
    if len(icons) > 1 + len(texts) // 3 or sum(len(row) > 2 for row in rows) > 0.2 * len(rows):
        return None
    if not bordered or not face.whole:  # the page of an editor
        pale = name(face.colour) != "grey"
        return (
            Role.TEXT_AREA
            if pale and box.area >= 0.15 * layout.box.area and len(rows) >= 3 and len(icons) <= len(rows) // 4
            else None
        )
    flush = [row for row in rows if row[0].box.left - box.left <= 1.5 * unit and len(row) == 1]
    starts_at_top = not rows or rows[0][0].box.top - box.top <= 1.5 * unit
    return Role.TEXT_AREA if starts_at_top and len(flush) >= 0.6 * len(rows) else None


def _has_twin(layout: Layout, box: Box) -> bool:
    """Whether another face starts where this one does, as the fields of a form do."""
    faces = (face.box for face in layout.drawing.faces if face.box != box)
    return any(abs(other.left - box.left) <= 1 and abs(other.height - box.height) <= 2 for other in faces)


def _is_in_list(layout: Layout, text: Element, box: Box) -> bool:
    """Whether other entries line up with this one, at the spacing that its highlight suggests."""
    steps = [
        abs(other.box.centre.y - text.box.centre.y) / box.height
        for other in layout.loose
        if other.words and abs(other.box.left - text.box.left) <= 2
    ]
    return any(0.85 <= step <= 1.3 for step in steps) and any(1.7 <= step <= 2.6 for step in steps)
