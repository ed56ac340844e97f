"""Fields and dropdowns that show by what is beside them, and not by a face alone."""

from pointsay.perception.boxes import (
    crop,
)
from pointsay.perception.colours import NEUTRALS, tint
from pointsay.perception.elements import INPUTS, Element, Role
from pointsay.perception.layout import Layout, is_guess, is_level, within
from pointsay.perception.pixels.glyphs import chance, points_down
from pointsay.screen.geometry import Box


def complete_inputs(layout: Layout, made: list[Element]) -> None:
    """`made` are the controls that were just told by their faces."""
    _join_segments(layout, made)
    _join_arrows(layout, made)
    _find_short_fields(layout, made)


def find_bare_dropdowns(layout: Layout) -> None:
    """A few words with an arrow after them, as flat toolbars have."""
    unit = layout.unit
    texts = [e for e in layout.loose if e.role is Role.TEXT and not e.parent and e.icon is None]
    for arrow in [e for e in layout.loose if not e.parent and e.box.height <= unit and points_down(e)]:
        line = arrow.box.grown(unit)
        before = within(texts, line._replace(left=arrow.box.left - 2 * unit, right=arrow.box.left), 0.01)
        before = [text for text in before if is_level(text.box, arrow.box) and text in layout.loose]
        if len(before) == 1 and len(before[0].words) <= 3:
            box = before[0].box.union(arrow.box)
            # An arrow just before other words opens a branch of a tree.
            if len(within(layout.loose, box._replace(right=box.right + round(0.8 * unit)), 0.01)) == 2:
                lead = within(layout.loose, box._replace(left=box.left - unit, right=box.left), 0.01)
                tool = any(piece.role is Role.ICON for piece in lead)
                arrow.parent = layout.add(Role.BUTTON if tool else Role.DROPDOWN, box, before)


def _join_segments(layout: Layout, made: list[Element]) -> None:
    """Small buttons built onto the end of a field are its parts: an arrow, or the plus and minus of a number."""
    by_left = sorted(made, key=lambda control: control.box.left)
    for part in by_left:
        if part.role is not Role.BUTTON or part.words or part.box.width > 1.6 * part.box.height:
            continue
        touching = (
            c for c in layout.controls if abs(part.box.left - c.box.right) <= 3 and is_level(c.box, part.box)
        )
        if not (before := next(touching, None)):
            continue
        host = before.parent or before
        steps = chance(part, "plus", "minus") > 0.4 or part.text in ("+", "-")
        if host.role in INPUTS or (host.words and (points_down(part) or steps)):
            part.parent = host
            if is_guess(host) and (steps or points_down(part)):
                host.role = Role.FIELD if steps else Role.DROPDOWN


def _join_arrows(layout: Layout, made: list[Element]) -> None:
    """An arrow on a plate at the end of a field or a button, built on or coloured, makes that a dropdown."""
    arrows = [icon for icon in layout.loose if not icon.parent and points_down(icon)]
    for control in made:
        box = control.box
        if control.role is Role.FIELD or (control.role is Role.BUTTON and control.words):
            end = Box(box.right - 2 * box.height, box.top - 2, box.right + box.height, box.bottom + 2)
            for arrow in within(arrows, end)[:1]:
                plate = tint(crop(layout.pixels, Box.around(arrow.box.centre, box.height // 3)), text=False)
                built_on = abs(arrow.box.left - box.right) <= 3 and arrow.box.height >= 0.8 * box.height
                if built_on or plate.fill not in NEUTRALS:
                    control.role, arrow.parent = Role.DROPDOWN, control


def _find_short_fields(layout: Layout, made: list[Element]) -> None:
    """A value that fills its field looks like the caption of a button, but it has a label or a stepper."""
    for control in made:
        if control.role is Role.BUTTON and len(control.text) > 1 and any(map(str.isdigit, control.text)):
            box, reach = control.box, 2 * layout.unit
            before = within(layout.loose, box._replace(left=box.left - reach, right=box.left), 0.05)
            after = within(layout.loose, box._replace(left=box.right, right=box.right + reach), 0.5)
            if any(e.text.endswith((":", "：")) for e in before) or any(
                chance(e, "plus", "minus", "up and down chevrons") > 0.5 for e in after
            ):
                control.role = Role.FIELD
