"""Checkboxes, radio buttons, switches, sliders and scroll bars."""

import numpy as np

from pointsay.perception.boxes import (
    Pixels,
    crop,
    inside,
    neighbours,
    shared,
    sizes,
    smallest_around,
    stack,
    unstack,
)
from pointsay.perception.colours import NEUTRALS, name
from pointsay.perception.elements import Element, Role, State
from pointsay.perception.layout import Layout, around, is_level, likeness, within
from pointsay.perception.pixels.filled_regions import FilledRegion
from pointsay.perception.pixels.glyphs import Glyph, chance
from pointsay.screen.geometry import Box

_CHECKED = frozenset({State.CHECKED})


def find_toggles(layout: Layout, frames: list[Glyph]) -> None:
    unit = layout.unit
    small = [face for face in layout.drawing.faces if max(face.box.width, face.box.height) <= 2.8 * unit]
    _find_switches(layout, frames, small)
    _find_boxes(layout, small)
    _find_sliders(layout, small)
    _find_faint_switches(layout, small)
    _find_faint_boxes(layout, small)
    _find_progress_bars(layout)
    _find_scroll_bars(layout)


def _is_taken(layout: Layout, box: Box) -> bool:
    return any(
        box.share_inside(c.box) > 0.5
        and c.box.height < 5 * layout.unit
        and c.role not in (Role.ITEM, Role.CELL)
        for c in layout.controls
    )


def _find_switches(layout: Layout, frames: list[Glyph], knobs: list[FilledRegion]) -> None:
    icons = [Glyph(e.box, e.icon) for e in layout.loose if e.role is Role.ICON and e.icon is not None]
    for glyph in frames + icons:
        box = glyph.box
        if not (1.45 <= box.width / box.height <= 2.6 and 0.9 <= box.height / layout.unit <= 3):
            continue
        round_ends = [
            knob.box
            for knob in knobs
            if knob.round
            and knob.box.share_inside(box) > 0.9
            and knob.box.height >= 0.5 * box.height
            and knob.box.width < 1.25 * knob.box.height
            and abs(knob.box.centre.x - box.centre.x) > 0.12 * box.width
        ]
        on, off = chance(glyph, "switch on"), chance(glyph, "switch off")
        has_number = not round_ends and any(
            e.text.isdecimal() and len(e.text) > 1 for e in within(layout.loose, box)
        )
        if on + off > (0.1 if round_ends else 0.6) and not has_number and not _is_taken(layout, box):
            switch = layout.add(Role.SWITCH, box, within(layout.loose, box))
            switch.icon, switch.text = glyph.icon, ""
            if round_ends[0].centre.x > box.centre.x if round_ends else on > off:
                switch.states = _CHECKED


def _find_faint_switches(layout: Layout, faces: list[FilledRegion]) -> None:
    """A disc that fills one end of a short pill, however faint both are."""
    for face in faces:
        knob = face.box
        disc = face.round and face.solid and abs(knob.width - knob.height) <= 2
        if not disc or knob.height < 0.75 * layout.unit:
            continue
        track = _track_from(layout, knob, 1) or _track_from(layout, knob, -1)
        if track and not _is_taken(layout, knob):
            switch = layout.add(Role.SWITCH, track, within(layout.loose, track.grown(2)))
            switch.text, switch.words = "", ()
            switch.states = _CHECKED if knob.centre.x > track.centre.x else frozenset()


def _track_from(layout: Layout, knob: Box, way: int) -> Box | None:
    """The plain stretch of colour that leads off one side of a disc, if it has the size of a switch's track."""
    (x, y), side = knob.centre, knob.height
    start = x + way * (side // 2 + max(3, side // 6))
    if not (2 * side <= x < layout.box.right - 2 * side and side <= y < layout.box.bottom - side):
        return None
    colour = layout.pixels[y, start].astype(int)

    def reach(strip: Pixels) -> int:
        return int(np.argmax(np.append(np.abs(strip - colour).max(axis=1) > 9, True)))

    end = start + way * reach(layout.pixels[y, start::way][: 2 * side])
    column = layout.pixels[:, start + way * (side // 8)]
    up, down = reach(column[y::-1][:side]), reach(column[y:][:side])
    if (
        not (0.75 <= abs(end - x) / side - 0.25 <= 1.9 and 0.55 <= (up + down) / side <= 1.8)
        or abs(up - down) > 3
    ):
        return None
    track = knob.union(Box(min(x, end), y - up + 1, max(x, end), y + down))
    outside = layout.pixels[[max(y - up - 3, 0), min(y + down + 3, layout.box.bottom - 1)], start].astype(int)
    filled = np.abs(outside - colour).max(axis=1).min() > 9 and np.ptp(outside, axis=0).max() <= 12
    written = any(e.words and e.box.intersection(track) for e in layout.loose)
    return track if filled and not written and 1.4 <= track.width / track.height <= 2.6 else None


def _find_boxes(layout: Layout, faces: list[FilledRegion]) -> None:
    unit = layout.unit
    squares = [
        e
        for e in layout.loose
        if e.role is Role.ICON
        and 0.75 * unit <= e.box.height <= 3 * unit
        and abs(e.box.width - e.box.height) <= 2 + e.box.height // 14
    ]
    boxes = stack(face.box for face in faces)
    held = {e: [faces[at] for at in inside(boxes, e.box.grown(1)).tolist()] for e in squares}
    marks = [(e, *kind) for e in squares if (kind := _kind_of_mark(e, held[e], layout))]
    # Logos have that shape too, but a radio button is one of a group.
    rings = [e.box for e, role, _ in marks if role is Role.RADIO]
    known = {e for e, _, _ in marks}
    marks += [
        (e, Role.RADIO, True)
        for e in squares
        if e not in known and any(_in_line(e.box, ring) for ring in rings) and _is_bullseye(layout, e.box)
    ]
    texts = [e for e in layout.loose if e.role is Role.TEXT]
    for mark, role, checked in marks:
        box = mark.box
        after = [t for t in texts if is_level(t.box, box) and -1 <= t.box.left - box.right <= 1.6 * unit]
        if box.height > 2.2 * unit and not (after and box.height <= 1.6 * after[0].box.height):
            continue
        peers = sum(
            abs(e.box.left - box.left) <= 1 and abs(e.box.height - box.height) <= 2
            for e, kind, _ in marks
            if kind is role
        )
        near = [
            e
            for e in layout.loose
            if e is not mark and is_level(e.box, box) and e.box.intersection(box.grown(4 * unit))
        ]
        # A square among icons is Maximise or Stop, and a ring by itself is a status light.
        lone_box = role is Role.CHECKBOX and all(e.role is Role.TEXT for e in near) and box.top > 3 * unit
        if after or peers > 1 or lone_box:
            own = [mark, *(text for text in after[:1] if text in layout.loose)]
            control = layout.add(role, around(own), own)
            control.text = "" if len(own) == 1 else control.text
            control.parent = mark.parent
            control.states = _CHECKED if checked else frozenset()


def _kind_of_mark(icon: Element, faces: list[FilledRegion], layout: Layout) -> tuple[Role, bool] | None:
    """The role and the state of a small square glyph, if it is the mark of a checkbox or a radio button."""
    box = icon.box
    for face in faces:
        if face.whole and face.box.share_inside(box.grown(1)) > 0.9 and face.box.area >= 0.45 * box.area:
            middle = crop(layout.pixels, face.box.grown(-max(face.box.height // 4, 2)))
            if middle.size and int(np.ptp(middle[..., 1])) < 24 and name(face.colour) in NEUTRALS:
                outside = layout.pixels[box.centre.y, max(box.left - 2, 0)].astype(int)
                if (
                    np.abs(outside - face.colour).max() < 70 and chance(icon, "square", "circle") > 0.1
                ):  # a solid square or dot is something else
                    ring = chance(icon, "circle") > chance(icon, "square")
                    return Role.RADIO if ring else Role.CHECKBOX, False
    for label, role, checked in (
        ("ticked box", Role.CHECKBOX, True),
        ("radio on", Role.RADIO, True),
        ("square", Role.CHECKBOX, False),
        ("circle", Role.RADIO, False),
    ):
        if chance(icon, label) > (0.35 if label == "radio on" else 0.5):
            return role, checked
    return None


def _in_line(a: Box, b: Box) -> bool:
    return (
        abs(a.height - b.height) <= 3 and min(abs(a.centre.x - b.centre.x), abs(a.centre.y - b.centre.y)) <= 2
    )


def _is_bullseye(layout: Layout, box: Box) -> bool:
    """A coloured disc with a hole, or a dot in a ring. Either may be too fine for the icon model."""
    patch = crop(layout.pixels, box).astype(int)
    apart = np.abs(patch - patch[0, 0])
    ink = apart.max(axis=2) / max(apart.max(), 1)
    down, across = np.indices(ink.shape) + 0.5
    rings = (6 * np.hypot(2 * down / len(ink) - 1, 2 * across / ink.shape[1] - 1)).astype(int).ravel()
    profile = np.bincount(rings, ink.ravel(), 9) / np.maximum(np.bincount(rings, minlength=9), 1)
    is_round = np.abs(ink.ravel() - profile[rings]).mean() < 0.17 and profile[7] < 0.15
    middle, disc = patch[len(patch) // 2, patch.shape[1] // 2], patch.reshape(-1, 3)[rings == 4]
    holed = len(disc) and np.ptp(disc, axis=0).max() <= 40 and np.abs(middle - disc[0]).max() > 70
    ringed = profile[1] > 0.7 and profile[5] > profile[2:5].min() + 0.1
    return bool(
        is_round and profile[4:6].max() > 0.4 and (holed or ringed) and np.ptp(apart, axis=2).max() > 60
    )


def _find_faint_boxes(layout: Layout, faces: list[FilledRegion]) -> None:
    """In a dark theme an empty box may be too faint to be a glyph, and a ticked one shows only its tick."""
    unit = layout.unit
    marks = stack(e.box.grown(2) for e in layout.leaves)
    boxes = [f for f in faces if f.whole and f.solid and abs(f.box.width - f.box.height) <= 1]
    boxes = [f for f in boxes if 0.9 * unit <= f.box.height <= 1.8 * unit and name(f.colour) in NEUTRALS]
    for face in boxes:
        if not shared(marks, np.array(face.box.grown(-2))).any() and (text := _text_after(layout, face.box)):
            layout.add(Role.RADIO if face.round else Role.CHECKBOX, face.box.union(text.box), [text])
    lefts = [control.box.left for control in layout.controls if control.role is Role.CHECKBOX]
    for tick in [e for e in layout.loose if e.role is Role.ICON and chance(e, "tick") > 0.5]:
        in_line = any(0 <= tick.box.left - left <= 0.4 * unit for left in lefts)
        if in_line and (text := _text_after(layout, tick.box)):
            layout.add(Role.CHECKBOX, tick.box.union(text.box), [tick, text]).states = _CHECKED


def _text_after(layout: Layout, box: Box) -> Element | None:
    texts = (
        e for e in layout.loose if e.role is Role.TEXT and 0 <= e.box.left - box.right <= 1.2 * layout.unit
    )
    return next((text for text in texts if is_level(text.box, box)), None)


def _find_sliders(layout: Layout, faces: list[FilledRegion]) -> None:
    """Those that were traced whole, and round knobs on a track that is too faint for that."""
    unit, lines = layout.unit, layout.drawing.level_lines
    knobs = [
        f.box for f in faces if f.round and f.box.height >= 0.9 * unit and f.box.width <= 1.2 * f.box.height
    ]
    for knob in layout.drawing.sliders + knobs:
        level = lines[np.abs((lines[:, 1] + lines[:, 3]) / 2 - knob.centre.y - 0.5) <= 0.3 * knob.height]
        touching = level[(level[:, 2] >= knob.left - 4) & (level[:, 0] <= knob.right + 4)]
        ends = [knob.left, knob.right, *touching[:, [0, 2]].ravel().tolist()]
        track = knob._replace(left=min(ends), right=max(ends))
        traced = knob in layout.drawing.sliders
        if track.width >= 4 * unit and (traced or len(touching) > 1) and not _is_taken(layout, knob):
            on_it = [piece for piece in within(layout.loose, track.grown(2)) if not piece.words]
            if not any(leaf.words and leaf.box.intersection(track.grown(-3)) for leaf in layout.leaves):
                layout.add(Role.SLIDER, track, on_it).text = ""


def _find_progress_bars(layout: Layout) -> None:
    """A long, thin track without a knob, filled with a colour from its left end to some point."""
    unit, lines = layout.unit, layout.drawing.level_lines
    lines = lines[sizes(lines)[0] >= 10 * unit]
    first, second = neighbours(lines, -unit, 0.9 * unit)
    alike = (np.abs(lines[first] - lines[second])[:, ::2] <= 0.5 * unit).all(axis=1)
    for top, bottom in zip(unstack(lines[first[alike]]), unstack(lines[second[alike]]), strict=True):
        track, y = top.union(bottom), (top.bottom + bottom.top) // 2
        middle = layout.pixels[y, track.left + 3 : track.right - 3].astype(int)
        filled = np.abs(middle - middle[0]).max(axis=1) <= 30
        empty = np.abs(middle - middle[-1]).max(axis=1) <= 30
        parted = (filled ^ empty).mean() > 0.97 and np.count_nonzero(np.diff(filled)) == 1
        if parted and name(tuple(middle[0].tolist())) not in NEUTRALS and not _is_taken(layout, track):
            layout.add(Role.SLIDER, track)


def _find_scroll_bars(layout: Layout) -> None:
    """The thumb of an upright one: a long, narrow, grey bar with nothing on it."""
    unit = layout.unit
    bars = [
        face.box
        for face in layout.drawing.faces
        if face.box.width <= 1.4 * unit and face.box.height >= 4 * unit and name(face.colour) == "grey"
    ]
    holders = set(smallest_around(stack(e.box for e in layout.leaves), stack(bars)).tolist())
    for index, bar in enumerate(bars):
        beside = layout.pixels[bar.centre.y, [max(bar.left - 3, 0), min(bar.right + 2, layout.box.right - 1)]]
        apart = np.abs(beside.astype(int) - layout.pixels[bar.centre.y, bar.centre.x]).max(axis=1)
        known = any(c.role is Role.SCROLL_BAR and likeness(c.box, bar) > 0 for c in layout.controls)
        if index not in holders and apart.min() >= 20 and not known:
            layout.add(Role.SCROLL_BAR, bar)
