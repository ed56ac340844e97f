"""Taking a target's fingerprint, and finding the target again. Both are pure functions of a screen."""

import math

from pointsay.grounding.memory.fingerprint import Fingerprint, Neighbour
from pointsay.grounding.memory.lookalikes import Lookalike, identity, is_as_flat, lookalikes, same_text
from pointsay.grounding.memory.placement import placement
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import INPUTS, Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.images import png_base64

_IN_ROW, _NEARBY = 6, 8  # how many neighbours of each kind are kept
_LARGEST_LOOK = (240, 96)
_LONGEST_TEXT = 80


def fingerprint(target: Candidate, frame: Frame, reading: Reading) -> Fingerprint | None:
    """None when it could not be found again: nothing tells it from its lookalikes or from bare background."""
    element = reading.at(target.point)
    box = element.box if element else Box.around(target.point, round(1.2 * reading.text_height))
    box = box.intersection(frame.box) or frame.box
    look = frame.image.crop(box)
    look.thumbnail(_LARGEST_LOOK)
    if element and element.role in INPUTS:  # what is typed in it is not part of it, and may be private
        look.paste(
            look.getpixel((look.width - 4, look.height // 2)) or 0, (2, 2, look.width - 2, look.height - 2)
        )
    draft = Fingerprint(
        role=element.role if element else "",
        text=identity(element) if element else "",
        look=png_base64(look),
        size=(box.width, box.height),
        point=(
            round((target.point.x - box.left) / box.width, 3),
            round((target.point.y - box.top) / box.height, 3),
        ),
        line_height=reading.text_height,
    )
    me = Lookalike(box, element)
    twins = [each for each in lookalikes(draft, frame, reading) if not each.box.contains(box.centre)]
    neighbours = _neighbours(me, reading)
    if twins:
        telling = [
            each
            for each in neighbours
            if _pointed_at(each, [me, *twins], reading, reading.text_height) == [me]
        ]
        # Rows get sorted and scrolled, so what is in the row outranks what is above or below it.
        telling = [each for each in telling if each.in_row] or telling
        neighbours = [each.model_copy(update={"telling": each in telling}) for each in neighbours]
        if not telling:
            return None
    taken = draft.model_copy(update={"neighbours": tuple(neighbours)})
    again = recognise(taken, frame, reading)
    return taken if again and box.contains(again.point) else None


def recognise(target: Fingerprint, frame: Frame, reading: Reading) -> Candidate | None:
    """The one place that matches `target` and has its neighbours, if there is exactly one."""
    # The usual height of text wavers with what is on screen, so only a large change counts as a new scale.
    line = (
        reading.text_height if abs(reading.text_height / target.line_height - 1) > 0.2 else target.line_height
    )
    places = lookalikes(target, frame, reading) or _flat_places(target, frame, reading)
    votes = {each: _pointed_at(each, places, reading, line) for each in target.neighbours}
    fitting = [place for place in places if _has_its_neighbours(place, votes, reading, line)]
    if len(fitting) != 1:
        return None
    box, element = fitting[0].box, fitting[0].element
    point = ImagePoint(
        box.left + round(target.point[0] * box.width), box.top + round(target.point[1] * box.height)
    )
    row = next(
        (f", in the row of {each.text}" for each in target.neighbours if each.telling and each.in_row), ""
    )
    return Candidate(point, box, target.text, 0.99, element.role if element else None, f"remembered{row}")


def _texts(place: Lookalike | None, reading: Reading) -> list[Element]:
    """The fixed texts that share a window with `place`."""
    window = place.element.window if place and place.element else None
    return [
        each
        for each in reading.elements
        if each.text and not each.role.is_container and each.role not in INPUTS and each.role is not Role.ICON
        if window is None or each.window is window
        if place is None or not place.box.contains(each.box.centre)
    ]


def _on_line(box: Box, other: Box) -> bool:
    return abs(box.centre.y - other.centre.y) < max(min(box.height, 3 * other.height), other.height) / 2


def _neighbours(place: Lookalike, reading: Reading) -> list[Neighbour]:
    centre, line = place.box.centre, reading.text_height
    texts = [each for each in _texts(place, reading) if len(each.text) <= _LONGEST_TEXT]
    texts.sort(key=lambda each: math.dist(each.box.centre, centre))
    in_row = [each for each in texts if _on_line(place.box, each.box)]
    row = place.element and place.element.row
    in_row = [each for each in in_row if row and row.box.contains(each.box.centre)] or in_row
    first = sorted(in_row, key=lambda each: each.box.left)[:1]  # a row's name is usually in its first cell
    kept = [
        *dict.fromkeys([*first, *in_row[: _IN_ROW - 1]]),
        *[e for e in texts if e not in in_row][:_NEARBY],
    ]
    return [
        Neighbour(
            text=each.text,
            dx=round((centre.x - each.box.centre.x) / line, 2),
            dy=round((centre.y - each.box.centre.y) / line, 2),
            in_row=each in in_row,
        )
        for each in kept
    ]


def _pointed_at(
    neighbour: Neighbour, places: list[Lookalike], reading: Reading, line: float
) -> list[Lookalike]:
    """For each text like `neighbour`, the place that lies to it most as the target did."""
    chosen = []
    for anchor in _texts(None, reading):
        if not same_text(anchor.text, neighbour.text):
            continue
        x, y = anchor.box.centre
        possible = [
            place
            for place in places
            if not neighbour.in_row
            or (_on_line(place.box, anchor.box) and (place.box.centre.x - x) * neighbour.dx >= 0)
            if not place.element or place.element.window is anchor.window
        ]
        expected = (x + neighbour.dx * line, y + neighbour.dy * line)
        chosen += sorted(possible, key=lambda place: math.dist(place.box.centre, expected))[:1]
    return list(dict.fromkeys(chosen))


def _has_its_neighbours(
    place: Lookalike, votes: dict[Neighbour, list[Lookalike]], reading: Reading, line: float
) -> bool:
    telling = [place in places for each, places in votes.items() if each.telling]
    if telling:
        return telling[0] and 2 * sum(telling) >= len(telling)
    if any(
        each.in_row and place not in places and _is_replaced(each, place, votes, reading)
        for each, places in votes.items()
    ):
        return False
    return 3 * sum(place in places for places in votes.values()) >= len(votes)


def _is_replaced(
    lost: Neighbour, place: Lookalike, votes: dict[Neighbour, list[Lookalike]], reading: Reading
) -> bool:
    """Whether strange text stands on the side where `lost` was: then this is a lookalike in another row."""
    return any(
        _on_line(place.box, each.box)
        and (place.box.centre.x - each.box.centre.x) * lost.dx > 0
        and not any(same_text(each.text, known.text) for known in votes)
        for each in _texts(place, reading)
    )


def _flat_places(target: Fingerprint, frame: Frame, reading: Reading) -> list[Lookalike]:
    """A target with neither words nor shape is where most of its neighbours agree that it is."""
    if target.text:
        return []
    place = placement(target, _texts(None, reading), reading.text_height, same_text, 1 / 3)
    if place is None or place.votes < max(2, len(target.neighbours) * 2 // 3):
        return []
    x, y = round(place.x), round(place.y)
    width, height = (round(side * place.line / target.line_height) for side in target.size)
    box = Box(0, 0, width, height).moved(x - width // 2, y - height // 2)
    element = reading.at(box.centre)
    if target.role in INPUTS and element and element.role in INPUTS:
        return [Lookalike(element.box, element)]
    return [Lookalike(box)] if box.share_inside(frame.box) == 1 and is_as_flat(target, frame, box) else []
