"""Marks: the strokes of text and icons, parted from the lines and frames around them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import (
    Boxes,
    Flags,
    Indices,
    Pixels,
    areas,
    crop,
    gaps,
    inside,
    neighbours,
    sizes,
    stack,
    unstack,
)
from pointsay.perception.pixels.edges import (
    INK,
    Edges,
    Parts,
    find_parts,
    not_less,
    spread,
    straight_runs,
)
from pointsay.perception.pixels.filled_regions import FilledRegion
from pointsay.screen.geometry import Box

# Sizes are in units, the height of a line of text.
_LINE = 2.4  # a straight edge this long is no part of a letter or of a small icon
_FRAME = 2.0  # an outline this large, around a face, is a control and not a glyph
_BOLD = 100  # a step, in grey levels
LARGEST = 11.0  # of an icon or a letter


@dataclass(frozen=True)
class Drawing:
    """What is drawn on a picture, before any of it is read."""

    unit: int
    marks: Boxes
    clutter: Boxes  # strokes with no plain background: photographs, patterns and whatever lies on them
    faces: list[FilledRegion]
    frames: list[Box]  # outlines around faces: small controls, and icons that look like them
    sliders: list[Box]
    level_lines: Boxes
    upright_lines: Boxes

    @cached_property
    def walls(self) -> Indices:
        """What a line of text cannot cross, as rows of x, top and bottom, from left to right."""
        faces = stack(face.box for face in self.faces)
        faces = faces[(sizes(faces)[1] >= 1.3 * self.unit) & (sizes(faces)[0] >= 1.3 * self.unit)]
        walls = np.concatenate([faces[:, [0, 1, 3]], faces[:, [2, 1, 3]], self.upright_lines[:, [0, 1, 3]]])
        return walls[np.argsort(walls[:, 0])]


class Marks(NamedTuple):
    plain: Boxes
    clutter: Boxes
    frames: Boxes
    level: Pixels  # the masks of the straight lines
    upright: Pixels


def find_marks(edges: Edges, outlines: Parts, faces: Boxes, ringed: list[Box], unit: int) -> Marks:
    """`outlines` are the parts of the strokes, and `faces` the solid ones. The labels of `outlines` are used up."""
    level = straight_runs(edges.down, edges.across, round(_LINE * unit), upright=False)
    upright = straight_runs(edges.across, edges.down, round(_LINE * unit), upright=True)
    _add_short_sides(upright, level, edges.across, unit)
    # Each direction loses only its own lines, so a letter that touches a line keeps its shape.
    half = edges.step >> 1
    ink = edges.strokes & ~((not_less(half, edges.across) | upright) & (not_less(half, edges.down) | level))
    frames = _sort_outlines(outlines, faces, unit, ink, (level, upright))
    for field in ringed:
        within = crop(ink, field.grown(-2)).copy()
        crop(ink, field.grown(_ring_width(unit)))[:] = 0
        crop(ink, field.grown(-2))[:] = within
    drawn = np.flatnonzero(ink.view(bool))
    wholes = areas(outlines.boxes)[
        outlines.labels.ravel()[drawn] - 1
    ]  # of the outline that each pixel was in
    parts = find_parts(ink, labels=outlines.labels)
    kept = ~_crumbs(parts, drawn, wholes, edges.step, (level, upright), unit) & (parts.counts >= 3)
    boxes = parts.boxes[kept]
    width, height = sizes(boxes)
    rough = _rough(boxes, edges, ink, level | upright) | (height > LARGEST * unit)
    rough |= (height > 4 * unit) & (width > LARGEST * unit)
    boxes[:, 2:] = np.maximum(boxes[:, 2:] - 1, boxes[:, :2] + 1)
    return Marks(boxes[~rough], boxes[rough], stack(frames), level, upright)


def _add_short_sides(upright: Pixels, level: Pixels, across: Pixels, unit: int) -> None:
    """The ends of a low field are too short to pass for lines, and would be read with its first letter."""
    rules = find_rules(level)
    first, second = neighbours(rules, 0, _LINE * unit)
    upper, lower = rules[first], rules[second]
    is_low = (lower[:, 1] - upper[:, 3] >= unit) & (lower[:, 3] - upper[:, 1] <= _LINE * unit + 4)
    for end, reach in ((0, np.arange(-3, 3)), (2, np.arange(-2, 4))):
        is_pair = is_low & (np.abs(upper[:, end] - lower[:, end]) <= 2)
        for over, under in zip(upper[is_pair].tolist(), lower[is_pair].tolist(), strict=True):
            columns = np.clip(over[end] + reach, 0, across.shape[1] - 1)
            rows = slice(over[3], under[1])
            closed = (across[rows, columns] >= INK).all(axis=0)
            upright[rows, columns[closed]] = 255


def _sort_outlines(
    outlines: Parts, faces: Boxes, unit: int, ink: Pixels, lines: tuple[Pixels, ...]
) -> list[Box]:
    """Rub the frames of small controls out of `ink`, and put back the straight sides of icons and large letters."""
    width, height = sizes(outlines.boxes)
    sized = (np.maximum(width, height) > _FRAME * unit) & (np.maximum(width, height) <= LARGEST * unit)
    frames = []
    chosen = np.flatnonzero(sized & (width >= 4) & (width <= 2.6 * height))
    for index, box in zip(chosen.tolist(), unstack(outlines.boxes[chosen]), strict=True):
        area = np.s_[box.top : box.bottom, box.left : box.right]
        own = outlines.labels[area] == index + 1
        held = faces[inside(faces, box.grown(1))]
        short = min(box.width, box.height)
        held = held[np.minimum(*sizes(held)) >= min(0.4 * short, 1.2 * unit)]
        faced = areas(held).sum() >= 0.72 * box.area or _is_rim(outlines, own, box, unit)
        if short <= _FRAME * unit * 0.75 or not faced or _is_hollow(outlines, box):
            if short > 0.5 * unit or own.mean() > 0.3:
                ink[area][own] = 255
                for mask in lines:
                    mask[area][spread(own.view(np.uint8), 5, 5) > 0] = 0
            continue
        for face in unstack(held):  # what is written on a face stays, even where it touches the frame
            inner = face.grown(-max(2, min(face.width, face.height) // 6)).moved(-box.left, -box.top)
            own[max(inner.top, 0) : inner.bottom, max(inner.left, 0) : inner.right] = False
        ink[area][own] = 0
        frames.append(box._replace(right=box.right - 1, bottom=box.bottom - 1))
    return frames


def ringed_fields(faces: Boxes, across: Pixels, unit: int) -> list[Box]:
    """The ends of a low field are too short to be lines. A thick focus ring would run into its first word."""
    width, height = sizes(faces)
    reach, found = _ring_width(unit), []
    for box in unstack(faces[(width >= 8 * unit) & (height >= 1.3 * unit) & (height < _LINE * unit)]):
        ends = slice(max(box.left - reach, 0), box.left + 2), slice(box.right - 1, box.right + reach + 1)
        bold = (across[box.top : box.bottom, end] >= _BOLD for end in ends)
        # A ring has an outer and an inner edge at each end.
        if all(np.count_nonzero(end.sum(axis=0) / box.height >= 0.7) > 1 for end in bold):
            found.append(box)
    return found


def _ring_width(unit: int) -> int:
    return max(4, unit // 4)


def _is_rim(outlines: Parts, own: Flags, box: Box, unit: int) -> bool:
    """Whether it runs along all four sides of its box, around something else. Noise can spoil a face."""
    if min(own.shape) < 2 * unit:
        return False
    sides = (own[:3].any(axis=0), own[-3:].any(axis=0), own[:, :3].any(axis=1), own[:, -3:].any(axis=1))
    within = np.count_nonzero(crop(outlines.labels, box)[4:-4, 4:-4])
    return all(side.mean() > 0.75 for side in sides) and own[4:-4, 4:-4].sum() < 0.5 * within


def _is_hollow(outlines: Parts, box: Box) -> bool:
    """Whether a squarish outline holds nothing but its own inner edge, like a large O or a plain shape."""
    others = outlines.boxes[inside(outlines.boxes, box.grown(-1), 1)]
    middle = crop(outlines.labels, box.grown(-min(box.width, box.height) // 3))
    return (
        box.width <= 1.5 * box.height
        and not middle.any()
        and bool((sizes(others)[1] >= 0.6 * box.height).all())
    )


def find_sliders(outlines: Parts, unit: int) -> list[Box]:
    """Long thin outlines with one knob, which stands out on both sides."""
    width, height = sizes(outlines.boxes)
    chosen = np.flatnonzero(
        (height >= 0.7 * unit) & (height <= 2.8 * unit) & (width >= np.maximum(4 * unit, 3.5 * height))
    )
    found = []
    for index, box in zip(chosen.tolist(), unstack(outlines.boxes[chosen]), strict=True):
        own = crop(outlines.labels, box) == index + 1
        margin = max(box.height // 6, 2)
        above, below = np.flatnonzero(own[:margin].any(axis=0)), np.flatnonzero(own[-margin:].any(axis=0))
        knob = max(above[-1], below[-1]) - min(above[0], below[0])
        if knob <= 1.4 * box.height and own.any(axis=0).all() and own.sum(axis=1).max() >= 0.5 * box.width:
            found.append(box)
    return found


def _crumbs(
    parts: Parts, drawn: Indices, wholes: Indices, step: Pixels, lines: tuple[Pixels, Pixels], unit: int
) -> Flags:
    """What is left of a frame without its straight lines: rounded corners and short sides."""
    level, upright = lines
    part = parts.labels.ravel()[drawn] - 1
    whole = np.zeros(len(parts.boxes), np.int64)
    whole[part] = wholes

    def strongest(steps: Pixels) -> Indices:
        found = np.zeros(len(parts.boxes), np.uint8)
        np.maximum.at(found, part, steps.ravel()[drawn])
        return found.astype(np.int64)

    def touching(mask: Pixels) -> Flags:
        """A letter far bolder than the line that it touches is no part of that line."""
        line = strongest(spread(step & mask, 3, 3))
        return (line > 0) & (own <= 3 * line + 30)

    own = strongest(step)
    ends = (level & spread(~level, 3, 1)) | (upright & spread(~upright, 1, 3))
    width, height = sizes(parts.boxes)
    thin = np.minimum(width, height) <= max(3, unit // 5)
    single_stroke = parts.counts <= max(3.2, unit / 5) * (width + height)
    divider = thin & (height > 1.35 * unit) & (width <= 2 + unit // 20)
    letters = parts.boxes[~thin & (height >= 0.85 * unit)]
    for index in np.flatnonzero(divider & (height < 4 * unit))[:2000].tolist():
        divider[index] = not _is_stem(parts.boxes[index], letters)
    # Feet in a row can pass for a line, so what is most of a letter-sized outline, and bold, is a letter.
    letter = (
        (whole <= 4 * width * height)
        & (np.minimum(width, height) >= 0.6 * unit)
        & (parts.counts >= 2 * (width + height))
    )
    crumbs = (touching(ends) & single_stroke & ~letter) | (touching(level | upright) & thin)
    is_letter = ~crumbs & (height >= 0.5 * unit) & (height <= 2 * unit)
    letters, boldness = parts.boxes[is_letter], own[is_letter]
    for index in np.flatnonzero(crumbs & (height >= 0.6 * unit) & (height <= 1.35 * unit))[:2000].tolist():
        alike = letters[boldness <= 1.6 * own[index]]  # a piece of a grid is fainter than the writing
        crumbs[index] = not _is_underlined(Box(*parts.boxes[index].tolist()), alike, lines, unit)
    return crumbs | divider


def _is_underlined(stroke: Box, letters: Boxes, lines: tuple[Pixels, Pixels], unit: int) -> bool:
    """A letter that runs into its underline has a neighbour, and unlike the end of a frame no line at its top."""
    level, upright = lines
    around = stroke.grown(2)
    if crop(upright, around).any() or crop(level, around._replace(bottom=stroke.centre.y)).any():
        return False
    across, down = gaps(letters, np.array(stroke))
    return bool(((across <= 0.2 * unit) & (-down >= 0.45 * unit)).any())


def _is_stem(stroke: Indices, letters: Boxes) -> bool:
    """In a heading, an I or an l is as thin and tall as a divider, but it is spaced and aligned as a letter."""
    tall, heights, gap = stroke[3] - stroke[1], sizes(letters)[1], gaps(letters, stroke)[0]
    beside = (np.abs(letters[:, 3] - stroke[3]) <= 1) & (gap >= 0.07 * tall) & (gap <= 0.22 * tall)
    return bool((beside & (heights >= 0.65 * tall) & (heights <= tall + 2)).any())


def _rough(boxes: Boxes, edges: Edges, ink: Pixels, lines: Pixels) -> Flags:
    """Whether the space between and around the strokes changes nearly as fast as the strokes do."""
    paper = ~(spread(ink | lines, 3, 3) | edges.strokes)
    height, width = ink.shape
    left, top = np.maximum(boxes[:, :2] - 4, 0).T
    right, bottom = np.minimum(boxes[:, 2:] + 4, (width, height)).T
    sums = np.empty((height + 1, width + 1), np.int32)

    def totals(values: np.ndarray) -> np.ndarray:
        table = cv2.integral(values, sums).view(np.uint32)  # it may wrap around, which the differences undo
        return np.asarray(table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left])

    grain = totals(edges.step & paper) / np.maximum(totals(paper & 1), 1)
    contrast = totals(edges.step & ink) / np.maximum(totals(ink & 1), 1)
    return np.asarray(grain > np.where(contrast < 35, 0.12, 0.25) * contrast)


def find_rules(mask: Pixels) -> Boxes:
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = np.array([cv2.boundingRect(contour) for contour in contours], np.int64).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes
