"""A reading, arranged as arrays with one entry an element, so that a search is a few array operations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from pointsay.grounding.offline.screen.implied_names import (
    implied_names,
    menu_openers,
    role_of,
    values_after_colons,
)
from pointsay.grounding.offline.screen.names import Kind, Name, Names
from pointsay.grounding.offline.screen.wrapped_labels import wrapped_labels
from pointsay.grounding.offline.translation.labels import english_names
from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.text import has_digit, words_of
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Reading, Role, Source, State
from pointsay.perception.icons import vocabulary
from pointsay.screen.geometry import Box

Scores = NDArray[np.floating]
Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]
Features = dict[str, Scores | Mask | float]

_ROLES = {role: number for number, role in enumerate(Role)}
_CARD_SIDE = 36
_MARKS = ("square", "circle")  # what any empty checkbox or radio button looks like
_MAX_CAPTIONS = 200


def is_worded(element: Element) -> bool:
    """Whether it has text, other than a letter or sign that serves as an icon."""
    return bool(element.text) and not (
        element.role in (Role.ICON, Role.BUTTON) and len(element.text) < 2 and element.icon is not None
    )


def _row_of(element: Element) -> Hashable:
    lineage = [element, *element.ancestors[:2]]
    row = next((each.row for each in lineage if each.row), None)
    cell = next((each for each in lineage if each.role is Role.CELL), None)
    if row is None and cell:  # some trees report cells and no rows
        return cell.window, cell.box.top, cell.box.bottom
    return row


def _panel_of(element: Element) -> Element | None:
    return next((each for each in element.ancestors if each.role is Role.PANEL), None)


def _targets(reading: Reading) -> list[Element]:
    """What can be meant: no containers, and none of the empty nodes that web pages wrap things in."""
    parents = {each.parent for each in reading.elements}

    def is_wrapper(each: Element) -> bool:
        empty = not (each.text or each.name or each.label) and each.icon is None
        return empty and (each.role is Role.TEXT or (each.role in (Role.ITEM, Role.CELL) and each in parents))

    return [each for each in reading.elements if not each.role.is_container and not is_wrapper(each)]


def _look_of(element: Element) -> str:
    return "" if element.icon is None else vocabulary().label(element.icon)


class ScreenIndex:
    """Lengths are in lines of text, so that nothing depends on the scale of the screen."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.elements = _targets(reading)
        self.count = len(self.elements)
        self.unit = max(reading.text_height, 4.0)
        self._values = values_after_colons(self.elements, self.unit)
        self.roles = np.array([_ROLES[role_of(each)] for each in self.elements], np.intp)
        self._by_roles: dict[tuple[Role, ...], Mask] = {}
        self._states = {state: self.where(lambda e: state in e.states) for state in State}  # noqa: B023
        self.from_tree = self.where(lambda each: Source.TREE in each.sources)
        self.tree_share = float(self.from_tree.mean()) if self.count else 0.0
        self.labelled = self.where(lambda each: bool(each.label or each.name))
        self.worded = self.where(is_worded)
        self.lettered = self.where(lambda each: len(each.text) < 2)  # as a spreadsheet's columns are
        self.numeric = self.where(lambda each: has_digit(each.text))
        self.confidence = np.array([each.confidence for each in self.elements], np.float32)
        self._measure()
        self.names = Names(self.elements, self._more_names())
        self._link()
        self._match_captions()
        self._count_copies()
        self._gather_icons()
        self._gather_colours()
        self._gather_meanings()

    def where(self, test: Callable[[Element], bool]) -> Mask:
        return np.array([test(each) for each in self.elements], bool)

    def by_role(self, values: Iterable[tuple[Role, float]]) -> Scores:
        table = np.zeros(len(_ROLES), np.float32)
        for role, value in values:
            table[_ROLES[role]] = value
        return table[self.roles]

    def has_role(self, *roles: Role) -> Mask:
        if roles not in self._by_roles:
            self._by_roles[roles] = self.by_role((role, 1.0) for role in roles) > 0
            self._by_roles[roles].flags.writeable = False
        return self._by_roles[roles]

    def has_state(self, state: State) -> Mask:
        return self._states[state]

    def inside(self, *roles: Role) -> Mask:
        """Which elements are in a container, or are part of a control, of one of these roles."""
        mask = np.zeros(self.count, bool)
        for role in roles:
            mask[self._within[role]] = True
        return mask

    def _more_names(self) -> dict[Element, list[Name]]:
        more: dict[Element, list[Name]] = defaultdict(list)
        for element, names in implied_names(self.reading, self.elements).items():
            more[element] += [(Kind.IMPLIED, name) for name in names]
        for label, value in self._values.items():
            more[value].append((Kind.IMPLIED, label.text))
        for element, text in wrapped_labels(self.elements, self.unit):
            more[element].append((Kind.WRAPPED, text))
        written = {
            each: [
                each.label,
                each.placeholder,
                each.name,
                "" if each.role in INPUTS and each.label else each.text,
            ]
            for each in self.elements
        }
        in_english = english_names(text for texts in written.values() for text in texts)
        for element, texts in written.items():
            more[element] += [(Kind.TRANSLATED, name) for text in texts for name in in_english.get(text, ())]
        return more

    def _gather_meanings(self) -> None:
        """A vector for each word of each name, and one for each name."""
        self.word_meanings = english().vectors([word for name in self.names.words for word in name])
        meanings = {name: english().meaning(name) for name in set(self.names.words)}
        self.name_meanings = np.array([meanings[name] for name in self.names.words])

    def _edges(self, boxes: Iterable[Box]) -> Scores:
        return np.array(list(boxes), np.float32).reshape(-1, 4).T / self.unit

    def _measure(self) -> None:
        self.left, self.top, self.right, self.bottom = self._edges(each.box for each in self.elements)
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.screen = self._edges([self.reading.box])
        self.frame = self._edges((each.window or self.reading).box for each in self.elements)

    def _link(self) -> None:
        numbers: dict[Element | None, int] = {each: number for number, each in enumerate(self.elements)}
        others: dict[Hashable, int] = {None: -1}

        def numbered(link: Callable[[Element], Hashable]) -> Numbers:
            return np.array([others.setdefault(link(each), len(others)) for each in self.elements], np.intp)

        self.window = numbered(lambda each: each.window)
        self.row = numbered(_row_of)
        self.column = numbered(lambda each: each.column)
        self.card = numbered(self._card_of)
        self.panel = self._edges((_panel_of(each) or self.reading).box for each in self.elements)
        self.control = np.array([numbers.get(each.parent, -1) for each in self.elements], np.intp)
        self.row[np.bincount(self.row + 1)[self.row + 1] < 2] = -1
        self.leads_row = self.row < 0
        in_rows = np.flatnonzero((self.row >= 0) & self.worded & (self.width > 1.5))
        in_rows = in_rows[np.argsort(self.left[in_rows], kind="stable")]
        self.leads_row[in_rows[np.unique(self.row[in_rows], return_index=True)[1]]] = True
        self.captioned = np.full(self.count, -1, np.intp)  # the control that a text is the label of
        for number, each in enumerate(self.elements):
            if each.caption in numbers:
                self.captioned[numbers[each.caption]] = number
            elif each in self._values:
                self.captioned[number] = numbers[self._values[each]]
        self._within: dict[Role, list[int]] = defaultdict(list)
        members: dict[Element, list[int]] = defaultdict(list)
        openers = menu_openers(self.reading, self.elements)
        for number, each in enumerate(self.elements):
            for holder in (*each.ancestors, *([each.column] if each.column else [])):
                self._within[holder.role].append(number)
                if holder.role.is_container and (holder.name or holder.app or holder in openers):
                    members[holder].append(number)
        self.holders = list(members)
        self.holder_names = Names(
            self.holders, {menu: [(Kind.IMPLIED, name)] for menu, name in openers.items()}
        )
        self.members = [np.array(each, np.intp) for each in members.values()]

    def _match_captions(self) -> None:
        """Take a text for the label of a nearby control whose reported name starts with it."""
        texts = defaultdict(list)
        for number in np.flatnonzero(self.has_role(Role.TEXT) & (self.captioned < 0)):
            texts[self.names.words[self.names.first[number]]].append(number)
        settable = self.has_role(*INPUTS, *TOGGLES, Role.SLIDER) | (self.has_role(Role.BUTTON) & ~self.worded)
        for number in np.flatnonzero(settable):
            words = words_of(self.elements[number].name or self.elements[number].label)
            for text in (*texts.get(words, ()), *texts.get(words[:-1], ()))[:_MAX_CAPTIONS]:
                down = self.y[number] - self.y[text]
                if abs(down) < 1.2 or (0 < down < 4 and abs(self.left[number] - self.left[text]) < 2):
                    self.captioned[text] = number

    def _count_copies(self) -> None:
        """How many things there are like each, as with the Delete button of every row."""
        kinds = [
            (
                each.role,
                self.names.words[first] if worded or each.name or each.label else _look_of(each) or each,
            )
            for each, first, worded in zip(self.elements, self.names.first, self.worded, strict=True)
        ]
        counts = Counter(kinds)
        self.copies = np.array([counts[kind] for kind in kinds], np.float32)

    def _card_of(self, element: Element) -> Element | None:
        """The panel round it, if that is small enough to be about one thing."""
        panel = _panel_of(element)
        return panel if panel and max(panel.box.width, panel.box.height) < _CARD_SIDE * self.unit else None

    def _gather_icons(self) -> None:
        rows = {
            number: each.icon
            for number, each in enumerate(self.elements)
            if each.icon is not None and not (each.role in TOGGLES and _look_of(each) in _MARKS)
        }
        self.pictured = np.array(list(rows), np.intp)
        self.icons = np.array(list(rows.values()), np.float32)
        self.iconness = np.zeros(self.count, np.float32)
        self.iconness[self.pictured] = [vocabulary().iconness(row) for row in rows.values()]

    def _gather_colours(self) -> None:
        self.colours: dict[str, Scores] = defaultdict(lambda: np.zeros(self.count, np.float32))
        for number, each in enumerate(self.elements):
            has_face = each.role is Role.BUTTON and is_worded(each)
            for rank, colour in enumerate(each.ink):
                self.colours[colour][number] = (0.75 if rank else 1.0) * (0.7 if has_face else 1.0)
            # The face of a bare text or icon is only what it happens to lie on.
            face = 0.65 if each.role is Role.TEXT or (each.ink and not is_worded(each)) else 1.0
            face *= 0.5 if each.parent and each.parent.role is Role.TITLE_BAR else 1.0
            self.colours[each.fill][number] = max(self.colours[each.fill][number], face)
