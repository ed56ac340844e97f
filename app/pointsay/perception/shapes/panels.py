"""Panels, sidebars, ruled rows and pictures."""

from collections import defaultdict

import numpy as np

from pointsay.perception.boxes import enclose, inside, link, neighbours, sizes, stack, unite, unstack
from pointsay.perception.elements import Role
from pointsay.perception.layout import Layout, likeness, rows_of, within
from pointsay.perception.pixels.glyphs import clarity
from pointsay.screen.geometry import Box

_MAX_DRAWINGS = 12  # more large glyphs of nothing in particular than this are the pattern of a wallpaper


def piles(layout: Layout, gap: int = 4) -> list[list[Box]]:
    """Wide faces of one width that lie on top of each other: a surface divided by rules."""
    open_ends: dict[tuple[int, int], list[list[Box]]] = defaultdict(list)
    wide = (face.box for face in layout.drawing.faces if face.box.width >= 6 * layout.unit)
    found: list[list[Box]] = []
    for box in sorted(wide, key=lambda box: box.top):
        left, right = box.left // 4, box.right // 4
        near = (open_ends.get((left + a, right + b), ()) for a in (0, -1, 1) for b in (0, -1, 1))
        pile = next(
            (pile for some in near for pile in some[-3:] if -1 <= box.top - pile[-1].bottom <= gap), None
        )
        if pile is None:
            found.append(pile := [])
            open_ends[left, right].append(pile)
        pile.append(box)
    return found


def find_panels(layout: Layout) -> None:
    """Large faces that hold things: cards, panes and sidebars, and the rows that they are ruled into."""
    unit = layout.unit
    leaves = [leaf for leaf in layout.leaves if leaf.confidence > 0.5]
    boxes = stack(leaf.box for leaf in leaves)
    taken = [e.box for e in layout.containers + layout.controls if e.box.height > 4 * unit]
    surfaces = piles(layout, gap=unit // 2)
    columns = _ruled_columns([enclose(pile) for pile in surfaces], unit)
    for pile in surfaces:
        box = enclose(pile)
        if box in columns:
            continue
        content = [leaves[index] for index in inside(boxes, box).tolist()]
        if len(content) < 2 or all(leaf.role in (Role.CELL, Role.MENU_ITEM) for leaf in content):
            continue
        rows = [row for row in pile if row.height <= 8 * unit and row.width >= 4 * row.height]
        rows = [
            row
            for row in rows
            if len(held := within(content, row)) > 1
            and len(rows_of(e for e in held if e.words)) <= 3
            and any(e.words for e in held)
        ]
        for row in rows if len(rows) > 1 else ():
            if not any(
                bar.box.height <= 8 * unit and likeness(bar.box, row) > 0.1 for bar in layout.containers
            ):
                layout.add(Role.ROW, row)
        if (
            box.height >= 5 * unit
            and box.area < 0.9 * layout.box.area
            and not any(likeness(box, other) > 0.85 for other in taken)
        ):
            layout.add(Role.PANEL, box)
    for panel in layout.containers:
        if panel.role is Role.PANEL and panel not in layout.stacking:
            frame = window.box if (window := layout.window_at(panel.box)) else layout.box
            at_side = min(panel.box.left - frame.left, frame.right - panel.box.right) <= 1.5 * unit
            if at_side and panel.box.width <= 0.33 * frame.width and panel.box.height >= 0.5 * frame.height:
                panel.role = Role.SIDEBAR


def _ruled_columns(surfaces: list[Box], unit: int) -> set[Box]:
    """Three or more surfaces of one height, side by side and mostly narrow, are one table."""
    boxes = stack(surfaces)
    first, second = neighbours(boxes, 3, 0)
    level = (np.abs(boxes[first] - boxes[second])[:, 1::2] <= 3).all(axis=1)
    group = link(len(boxes), first[level], second[level])
    narrow = np.bincount(group, sizes(boxes)[0] <= 16 * unit)
    return set(unstack(boxes[narrow[group] >= 3]))


def find_images(layout: Layout) -> None:
    """Patches of clutter that are large, but not so large as to be the wallpaper."""
    unit, clutter = layout.unit, layout.drawing.clutter
    group = link(len(clutter), *neighbours(clutter, unit // 2, unit // 2))
    patches = unite(clutter, group)
    width, height = sizes(patches)
    drawings = [e for e in layout.loose if not e.words and max(e.box.width, e.box.height) > 6 * unit]
    drawings = [drawing for drawing in drawings if clarity(drawing) < 0.3]
    if len(drawings) > _MAX_DRAWINGS:
        layout.remove(drawings)
    known = [control.box for control in layout.controls]
    for box in unstack(
        patches[(width >= 3 * unit) & (height >= 3 * unit) & (width * height < 0.4 * layout.box.area)]
    ):
        covered = sum(piece.box.area for piece in within(layout.leaves, box) if piece.words)
        if covered < 0.1 * box.area and not any(likeness(box, other) > 0.5 for other in known):
            layout.add(Role.IMAGE, box).confidence = 0.7
            layout.remove([e for e in within(layout.loose, box) if not e.words and clarity(e) < 0.5])
