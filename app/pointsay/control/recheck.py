"""What identifies a previewed target, and whether it still looks as it did."""

from collections.abc import Iterator

from pointsay.control.preview import Landmark, Preview
from pointsay.grounding.offline import parse_description, words_of
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import element_of
from pointsay.perception.elements import INPUTS, Element, Reading, Role
from pointsay.screen.comparing import has_same_shapes, has_same_writing
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_at

_REACH = (240, 60)  # of a large target, only this much round the point matters
_NO_CARET = {Role.BUTTON, Role.ICON, Role.LINK, Role.MENU_ITEM, Role.TAB, Role.CHECKBOX, Role.RADIO}
_WRITTEN = {Role.TEXT, Role.ITEM, Role.CELL, Role.LINK}
_MOST_NAMED, _MOST_ABOVE, _MOST_IN_DIALOG = 4, 3, 12
_ABOVE_LINES, _BESIDE_LINES = 20, 25  # of text: how far off a heading may be


def target_area(target: Candidate) -> Box:
    """The part of a target that says what it is: without the ring that the focus draws round it."""
    x, y = target.point
    near = target.box.intersection(Box(x - _REACH[0], y - _REACH[1], x + _REACH[0], y + _REACH[1]))
    box = near or Box.around(target.point, 12)
    return box.grown(-_focus_ring(box)) if min(box.height, box.width) > 24 else box


def target_is_unchanged(scene: Scene, now: Frame, target: Candidate, *, may_gain: bool = False) -> bool:
    # Besides a caret, the ring of a box with a button of its own has a side within it.
    lines = 0 if target.role in _NO_CARET else 2 if target.role in (Role.DROPDOWN, Role.FIELD) else 1
    area, is_number = target_area(target), target.role in _WRITTEN and any(map(str.isdigit, target.label))
    if is_number and not has_same_writing(scene.frame, now, area, may_gain=may_gain):
        return False
    return has_same_shapes(scene.frame, now, area, lines=lines, may_gain=may_gain)


def landmark_is_unchanged(before: Frame, now: Frame, mark: Landmark, *, may_gain: bool = False) -> bool:
    if mark.is_named and not has_same_writing(before, now, mark.box):
        return False
    return has_same_shapes(before, now, mark.box, lines=1, may_gain=may_gain)


def landmarks_of(preview: Preview, reading: Reading | None) -> tuple[Landmark, ...]:
    """What tells the targets from their like: their rows, what their descriptions name, and their headings.

    A list that moves by one row puts an identical Delete button in the same place.
    """
    found: dict[Box, bool] = {}
    for end, target in enumerate(preview.targets):
        if reading is None:
            found[_row_band(preview.scene, target)] = False
            continue
        for element, is_named in _around(target, "".join(preview.descriptions[end : end + 1]), reading):
            box = _writing(element)
            found[box] = found.get(box, False) or is_named
    return tuple(Landmark(box, is_named) for box, is_named in found.items())


def _around(target: Candidate, description: str, reading: Reading) -> Iterator[tuple[Element, bool]]:
    said, terms = set(words_of(description)), parse_description(description).terms if description else ()
    names = {term.word for term in terms if term.weight} - set(words_of(target.label))
    own, (x, y), line = element_of(target, reading), target.point, reading.text_height
    window = own.window if own else None
    texts = [
        each
        for each in reading.elements
        if each.text and not each.role.is_container and not each.box.intersection(target.box)
        if window is None or each.window is window
    ]
    texts.sort(key=lambda each: abs(each.box.centre.x - x) + 4 * abs(each.box.centre.y - y))
    # The same button in the other rows tells nothing, and would crowd out the name of this one.
    others = (each for each in texts if not (own and each.text == own.text))
    named = [each for each in others if (words := set(words_of(each.text))) and _is_said(words, said)]
    yield from ((each, True) for each in named[:_MOST_NAMED])
    for each in (each for each in texts if each.box.top <= y < each.box.bottom):
        yield each, not names.isdisjoint(words_of(each.text))
    plain = [each for each in texts if each.role is Role.TEXT and not _is_in_input(each)]
    if window and window.role is Role.DIALOG:
        yield from ((each, False) for each in plain[:_MOST_IN_DIALOG])
    above = [
        each
        for each in plain
        if 0 <= target.box.top - each.box.bottom < _ABOVE_LINES * line
        and max(each.box.left - x, x - each.box.right) < _BESIDE_LINES * line
    ]
    tallest = max(above, key=lambda each: each.box.height, default=None)
    yield from ((each, False) for each in [*above[:_MOST_ABOVE], *([tallest] if tallest else [])])


def _is_said(words: set[str], said: set[str]) -> bool:
    """All of a text is in the description, or one of its numbers is."""
    return words <= said or any(word[0].isdigit() and len(word) > 1 for word in words & said)


def _is_in_input(element: Element) -> bool:
    return any(each.role in INPUTS for each in element.ancestors)


def _writing(element: Element) -> Box:
    boxes = [word.box for word in element.words]
    if not boxes:
        return element.box.grown(-_focus_ring(element.box)) if element.box.height > 24 else element.box
    return Box(
        *(pick(edges) for pick, edges in zip((min, min, max, max), zip(*boxes, strict=True), strict=True))
    )


def _row_band(scene: Scene, target: Candidate) -> Box:
    window = window_at(scene.windows, scene.frame.to_desktop(target.point))
    across = scene.frame.box_to_image(window.box).grown(-8) if window else scene.frame.box
    y, half = target.point.y, min(max(target.box.height // 2 - _focus_ring(target.box), 6), 24)
    return Box(across.left, y - half, across.right, y + half)


def _focus_ring(box: Box) -> int:
    """How thick one may be. It grows with the screen's scale, as controls do."""
    return min(max(min(box.height, box.width) // 9, 3), 8)
