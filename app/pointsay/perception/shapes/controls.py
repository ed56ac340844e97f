"""Buttons, fields, dropdowns and cells, made from faces and the text and icons on them."""

from collections import defaultdict

import numpy as np

from pointsay.perception.boxes import (
    areas,
    smallest_around,
    stack,
)
from pointsay.perception.colours import NEUTRALS, name
from pointsay.perception.elements import INPUTS, Element, Role, Source, State
from pointsay.perception.layout import Layout, is_guess, likeness, reading_order, rows_of, within
from pointsay.perception.pixels.filled_regions import FilledRegion
from pointsay.perception.pixels.glyphs import Glyph, chance, clarity, iconness, is_cross, points_down
from pointsay.perception.pixels.grids import Company, company_of
from pointsay.perception.shapes.inputs import complete_inputs
from pointsay.perception.shapes.region_roles import is_low, role_of_face
from pointsay.perception.shapes.surfaces import is_faint
from pointsay.screen.geometry import Box

_MAX_EMPTY_CELLS = 400


def prefer_whole_icons(layout: Layout, frames: list[Glyph]) -> None:
    """A page or a folder has a face like a button's. It is one icon if it makes more sense that way."""
    for frame in frames:
        parts = within(layout.loose, frame.box)
        x, y = frame.box.centre
        coloured = name(tuple(layout.pixels[y, x].tolist())) not in NEUTRALS
        if (frame.box.width > 1.6 * frame.box.height and (parts or not coloured)) or any(
            part.words for part in parts
        ):
            continue
        clearest = max(map(clarity, parts), default=0.0)
        plain = chance(frame, "square", "circle", "ticked box", "radio on")
        if not parts or ((len(parts) > 1 or clearest < 0.25) and iconness(frame) - plain > 0.5):
            layout.remove(parts)
            layout.loose.append(
                Element(frame.box, Role.ICON, icon=frame.icon, sources=frozenset({Source.SHAPE}))
            )


def find_controls(layout: Layout) -> None:
    unit = layout.unit
    faces = [
        face
        for face in layout.drawing.faces
        if min(face.box.width, face.box.height) >= 1.2 * unit or is_low(face, unit)
    ]
    boxes = stack(face.box for face in faces)
    # A face inside an icon, or one that the tree has explained, is nothing new.
    known = [
        e for e in layout.leaves if e.box.height <= 12 * unit and e.role not in (Role.TEXT_AREA, Role.IMAGE)
    ]
    hosts = smallest_around(boxes, stack(e.box.grown(3) for e in known), 0.7).tolist()
    held = defaultdict(list)
    leaves = layout.leaves
    for leaf, index in zip(
        leaves, smallest_around(stack(e.box for e in leaves), boxes, 0.75).tolist(), strict=True
    ):
        held[index].append(leaf)
    company = company_of(boxes, unit)
    loose = set(layout.loose)
    made: list[Element] = []
    empty_cells = []
    for index in np.argsort(areas(boxes), kind="stable").tolist():
        face, pieces = faces[index], held[index]
        lone_icon = len(pieces) == 1 and pieces[0].icon is not None
        host = known[hosts[index]] if hosts[index] >= 0 else None
        if host and not (host.role in INPUTS and lone_icon) and not _is_padded(host, face.box, unit):
            continue
        if not loose.issuperset(pieces):
            _widen_to_face(pieces, face, unit)
        elif company.in_grid[index] and not pieces:
            empty_cells.append(face.box)
        elif company.in_grid[index] and len(pieces) <= 3:
            layout.add(Role.CELL, face.box, pieces)
        else:
            inner = [control for control in made if control.box.share_inside(face.box) > 0.9]
            role = _role_among(role_of_face(layout, face, pieces), pieces, company, index)
            if inner and not (
                role in (Role.FIELD, Role.DROPDOWN)
                and len(inner) <= 2
                and all(c.role is Role.BUTTON for c in inner)
            ):
                continue
            if role and not any(likeness(face.box, c.box) > 0.5 for c in layout.controls if not is_guess(c)):
                made.append(make_control(layout, role, face.box, pieces))
                made[-1].parent = host if host and host.role in INPUTS else None
    for box in sorted(empty_cells, key=lambda box: box.left + 3 * box.top)[:_MAX_EMPTY_CELLS]:
        layout.add(Role.CELL, box).confidence = 0.5
    complete_inputs(layout, made)


def _is_padded(text: Element, box: Box, unit: int) -> bool:
    """Whether a face has room on every side of some writing, unlike a selection or the hollow of a letter."""
    return (
        text.role is Role.TEXT
        and text.box.grown(1).share_inside(box) == 1
        and box.width >= text.box.width + 0.6 * unit
    )


def _role_among(role: Role | None, pieces: list[Element], company: Company, index: int) -> Role | None:
    """Fields stand apart. Faces like them that share borders are headings, or the lines of a list or menu."""
    written = any(piece.words for piece in pieces)
    across, down = company.across[index], company.down[index]
    if role in (Role.FIELD, Role.DROPDOWN, Role.TEXT_AREA) and down > 1:
        return None
    if role is Role.FIELD and written and across > 1 and down == 1 and any(map(is_cross, pieces)):
        return Role.TAB
    heads = across > 3 or (across > 1 and company.on_pane[index])
    return Role.HEADER if role is Role.FIELD and written and heads else role


def _widen_to_face(pieces: list[Element], face: FilledRegion, unit: int) -> None:
    """GTK reports only the label of a tab, and browsers only the editing area of an address bar."""
    reported = [piece for piece in pieces if not is_guess(piece)]
    if (
        len(reported) == 1
        and reported[0].role in (Role.TAB, *INPUTS)
        and face.box.height < reported[0].box.height + 1.5 * unit
        and face.box.width < reported[0].box.width + 8 * unit
    ):
        reported[0].box = reported[0].box.union(face.box)
        for piece in pieces:
            if piece is not reported[0]:
                piece.parent = reported[0]


def make_control(layout: Layout, role: Role, box: Box, pieces: list[Element]) -> Element:
    pieces = sorted(pieces, key=lambda piece: piece.box.left)
    texts = [piece for piece in pieces if piece.role is Role.TEXT]
    icons = [piece for piece in pieces if piece.role is Role.ICON]
    if role is Role.BUTTON:
        trailing = [
            i
            for i in icons[-1:]
            if len(pieces) > 1 and i.box.left > pieces[0].box.left and (points_down(i) or is_cross(i))
        ]
        own = [piece for piece in pieces if piece not in trailing]
    else:
        own = (
            []
            if role is Role.TEXT_AREA and not (len(texts) == 1 and is_faint(layout, texts[0], 0.7))
            else texts
        )
    rows = rows_of(own)
    inner_label = rows[0][0] if role in (Role.FIELD, Role.DROPDOWN) and len(rows) == len(own) == 2 else None
    if role is Role.TEXT_AREA and len(texts) > 1:
        first, second = reading_order(texts)[:2]
        inner_label = first if is_faint(layout, first, 0.75) and not is_faint(layout, second, 0.75) else None
    own = [piece for piece in own if piece is not inner_label]
    control = layout.add(role, box, own)
    if inner_label:
        control.label, control.caption = inner_label.text, inner_label
    for piece in pieces:
        if piece not in own:
            piece.parent = control
    if role is Role.ITEM:
        control.states = frozenset({State.SELECTED})
    return control
