"""The locator's job in reverse: words that find one element, and would after a move or a change of theme.

So they go by labels, kinds, rows, groups and order, and never by a colour, a corner or what a field holds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pointsay.grounding.cascade import SURE
from pointsay.grounding.offline import OfflineLocator, words_of
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Reading, Role, State
from pointsay.perception.icons import vocabulary
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene

_MAX_TRIES = 40
_LONGEST_NAME = 8  # words
_EXCERPT = 4  # words that stand for a longer text
_REACH = 30  # lines of text between a thing and a neighbour that it may go by
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_KINDS = {Role.PASSWORD: "field", Role.TEXT_AREA: "field", Role.IMAGE: "picture"}
_AREAS = (Role.DIALOG, Role.MENU, Role.MENU_BAR, Role.TOOLBAR, Role.SIDEBAR, Role.STATUS_BAR, Role.TITLE_BAR)
_PLAIN_NAME = re.compile(r"[^\W\d_]+( [^\W_]{4,}){0,2}|\d+")  # no small word that could be read as grammar


def describe(target: ImagePoint | Element, scene: Scene, offline: OfflineLocator) -> str | None:
    """The shortest description for which `offline` finds `target` and nothing else, if there is one.

    An element must be one of `offline.read(scene)`. A control's label stands for the control. This blocks.
    """
    reading = offline.read(scene)
    element = target if isinstance(target, Element) else reading.at(target)
    if element is None or element.role.is_container:
        return None
    element = meant_by(element, reading)
    point = element.box.centre if isinstance(target, Element) else target
    unsure: tuple[float, str | None] = (0.0, None)
    for description in islice(_Wordings(element, point, reading), _MAX_TRIES):
        found = offline.find(description, scene).target
        if found and is_answer_for(found, element):
            if found.confidence >= SURE:
                return description
            unsure = max(unsure, (found.confidence, description), key=lambda each: each[0])
    return unsure[1]


def is_answer_for(found: Candidate, element: Element) -> bool:
    """Whether a click on `found` is a click on `element`."""
    same_thing = (element, element.caption) if element.role in (*TOGGLES, Role.ICON) else (element,)
    return any(
        each and each.box.contains(found.point) and found.box.share_inside(each.box) > 0.5
        for each in same_thing
    )


def meant_by(element: Element, reading: Reading) -> Element:
    labelled = (each for each in reading.elements if each.caption is element and each.role is not Role.ICON)
    return next(labelled, element)


def _names_of(element: Element) -> list[str]:
    written: tuple[str, ...] = (element.label, element.placeholder, element.name, element.description)
    if element.role not in INPUTS:
        is_glyph = len(element.text) < 2 and element.icon is not None and not element.text.isdigit()
        written = (*(() if is_glyph else (element.text,)), *written)
    names = (" ".join(re.sub(r'["“”]', " ", each).split()).rstrip(":：*.… ") for each in written)
    return list(dict.fromkeys(name for name in names if words_of(name)))


def _spoken(name: str) -> str:
    words = name.split()
    name = " ".join(words[:_EXCERPT]) if len(words) > _LONGEST_NAME else name
    return name if _PLAIN_NAME.fullmatch(name) and not name.islower() else f'"{name}"'


def _look_of(element: Element) -> str:
    return (
        vocabulary().label(element.icon) if element.icon is not None and element.role not in TOGGLES else ""
    )


def _kind_of(element: Element) -> str:
    if element.role is Role.MENU_ITEM and element.parent and element.parent.role is Role.MENU_BAR:
        return "menu"
    return _KINDS.get(element.role, element.role.value)


class _Wordings:
    """Ways to say which element is meant: by its name, then with its surroundings, and last by its order."""

    def __init__(self, element: Element, point: ImagePoint, reading: Reading) -> None:
        self._element, self._point, self._unit = element, point, reading.text_height
        hidden = {State.BLOCKED, State.BEHIND} - element.states
        self._names = {
            each: _names_of(each)
            for each in reading.elements
            if not each.role.is_container and not each.states & hidden
        }
        uses = Counter(words_of(names[0]) for names in self._names.values() if names)
        # A neighbour to go by is the only thing with its name.
        self._landmarks = [
            each
            for each, names in self._names.items()
            if names
            and uses[words_of(names[0])] == 1
            and each.window is element.window
            and each not in (element, element.caption)
            and len(names[0]) > 1
        ]

    def __iter__(self) -> Iterator[str]:
        element, kind = self._element, _kind_of(self._element)
        things = list(self._by_name())
        alike = [each for each in self._names if self._is_alike(each)]
        if len(alike) < 2:
            yield from things or [f"the {kind}"]
        places = list(dict.fromkeys(self._places()))
        if element.role is Role.CELL and element.column and element.column.name:
            yield from (f"the {_spoken(element.column.name)} cell {place}" for place in places[:1])
        yield from (f"{thing} {place}" for thing in things[:1] for place in places)
        yield from (f"the {kind} {place}" for place in places if not things)
        yield from self._by_order(things[0] if things else f"the {kind}", alike)
        yield from (f"the {kind} {place}" for place in places if things)
        yield from (f"{thing} {place}" for thing in things[1:] for place in places[:2])
        peers = [each for each in self._names if _kind_of(each) == kind]
        yield from self._by_order(f"the {kind}", peers)

    def _by_name(self) -> Iterator[str]:
        element, kind = self._element, _kind_of(self._element)
        if len(element.words) > _LONGEST_NAME and element.role not in INPUTS:
            yield f"the text {self._excerpt()}"
        for name in self._names[element]:
            # From pixels alone, "text" only means that no control was made out.
            if element.role in (Role.TEXT, Role.ITEM, Role.CELL):
                yield _spoken(name)
            yield f"the {_spoken(name)} {kind}"
            if _spoken(name) == name:
                yield f'the "{name}" {kind}'
        if look := _look_of(element):
            yield f"the {look} icon"

    def _excerpt(self) -> str:
        words, (x, y) = self._element.words, self._point
        at = min(
            range(len(words)),
            key=lambda i: abs(words[i].box.centre.x - x) + 9 * abs(words[i].box.centre.y - y),
        )
        start = min(max(at - _EXCERPT // 2, 0), len(words) - _EXCERPT)
        return '"{}"'.format(" ".join(word.text.strip('"“”') for word in words[start : start + _EXCERPT]))

    def _is_alike(self, other: Element) -> bool:
        element = self._element
        if _kind_of(other) != _kind_of(element):
            return False
        if names := self._names[element]:
            return words_of(names[0]) in map(words_of, self._names[other][:1])
        return not _look_of(element) or _look_of(other) == _look_of(element)

    def _places(self) -> Iterator[str]:
        element, box = self._element, self._element.box
        row = next((each.row for each in (element, *element.ancestors) if each.row), None)
        keys = [each for each in self._landmarks if row and each.row is row and each.role not in INPUTS]
        for key in sorted(keys, key=lambda each: each.box.left)[:2]:
            yield f"in the row of {self._called(key)}"
        if element.parent in self._landmarks:
            yield f"on {self._called(element.parent)}"
        for holder in element.ancestors:
            if holder.role in _AREAS:
                yield f"in the {holder.role.value}"
            elif holder.name and holder.role is Role.PANEL:
                yield f"in {_spoken(holder.name)}"
        near = sorted(self._landmarks, key=self._distance)
        near = [each for each in near if self._distance(each) < _REACH * self._unit]
        level = [each for each in near if box.top < each.box.centre.y < box.bottom]
        over = [each for each in near if each.box.left < box.right and each not in level]
        headings = [each for each in over if each.role is Role.TEXT and not self._is_label(each)]
        for relation, sides in (
            ("right of", [each for each in level if each.box.centre.x < box.left]),
            ("under", [each for each in headings if each.box.centre.y < box.top]),
            ("left of", [each for each in level if each.box.centre.x > box.right]),
            ("under", [each for each in over if each.box.centre.y < box.top]),
            ("above", [each for each in over if each.box.centre.y > box.bottom]),
        ):
            yield from (f"{relation} {self._called(each)}" for each in sides[:1])
        if (window := element.window) and window.name:
            yield f"in the {_spoken(window.name)} window"

    def _by_order(self, thing: str, alike: list[Element]) -> Iterator[str]:
        element, box = self._element, self._element.box
        area = next((each for each in element.ancestors if each.role in _AREAS), None)
        groups = [("", alike)]
        if area:
            groups.append((f" in the {area.role.value}", [each for each in alike if area in each.ancestors]))
        for place, members in groups:
            before = sum(
                each.box.centre.y < box.top or (each.box.centre.y < box.bottom and each.box.left < box.left)
                for each in members
            )
            if len(members) > 1 and (before < len(_ORDINALS) or before == len(members) - 1):
                ordinal = _ORDINALS[before] if before < len(_ORDINALS) else "last"
                yield f"the {ordinal} {thing.removeprefix('the ')}{place}"

    def _called(self, landmark: Element) -> str:
        return _spoken(self._names[landmark][0])

    def _is_label(self, text: Element) -> bool:
        return any(each.caption is text for each in self._names)

    def _distance(self, other: Element) -> float:
        a, b = self._element.box, other.box
        return max(a.left - b.right, b.left - a.right, 0) + max(a.top - b.bottom, b.top - a.bottom, 0)
