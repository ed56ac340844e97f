"""An element as an answer: where to click it, what to call it and why it was chosen."""

from functools import reduce

import numpy as np

from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.grammar import Relation
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.offline.screen.names import Kind
from pointsay.grounding.offline.words.text import stem, words_of
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import INPUTS, TOGGLES, Element, Role, Source
from pointsay.perception.icons import vocabulary
from pointsay.screen.geometry import Box, ImagePoint

_LONGEST_LABEL = 60
_AREAS = (Role.DIALOG, Role.MENU, Role.MENU_BAR, Role.TOOLBAR, Role.SIDEBAR, Role.STATUS_BAR, Role.TITLE_BAR)


def candidate(number: int, evidence: Evidence, confidence: float) -> Candidate:
    element = evidence.index.elements[number]
    box, point = aim(number, evidence)
    reason = _reason(number, evidence)
    if is_translated(number, evidence):
        reason = ", ".join(filter(None, (reason, "by translation")))
    return Candidate(point, box, label_of(element), confidence, element.role, reason)


def is_translated(number: int, evidence: Evidence) -> bool:
    """Whether the words that name it were in one language, and what it was matched with in another."""
    found = evidence.match
    by_name = found.recall[number] > 0 and evidence.index.names.kind[found.name[number]] == Kind.TRANSLATED
    return evidence.description.translated or bool(by_name)


def label_of(element: Element) -> str:
    written: tuple[str, ...] = (element.label, element.placeholder, element.name, element.text)
    if element.role not in INPUTS:
        written = (element.text, element.label, element.name, element.placeholder)
    elif element.role is Role.PASSWORD:
        written = written[:-1]
    glyph = vocabulary().label(element.icon) if element.icon is not None else ""
    label = " ".join(next(filter(None, (*written, element.description, glyph)), element.role.value).split())
    return label.rstrip(": ") or label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def aim(number: int, evidence: Evidence) -> tuple[Box, ImagePoint]:
    index = evidence.index
    element = index.elements[number]
    box, noun = element.box, evidence.description.target.noun
    if element.role is Role.TEXT_AREA and noun is nouns.TEXT and (phrase := _phrase_in(element, evidence)):
        return phrase, phrase.centre
    if element.role in INPUTS or element.role is Role.SLIDER:
        return box, _clear_of_parts(number, index)
    if not element.words:
        return box, box.centre
    written = reduce(Box.union, (word.box for word in element.words))
    if element.role in (Role.CHECKBOX, Role.RADIO):
        # The mark always answers a click; its label does not.
        sure = Source.TREE in element.sources or noun in (nouns.CHECKBOX, nouns.RADIO, nouns.BOX)
        lead = written.left - box.left
        if sure and 0.8 < lead / index.reading.text_height < 3.5:
            return box, ImagePoint(box.left + round(0.38 * lead), element.words[0].box.centre.y)
    if phrase := _phrase_in(element, evidence):
        if element.role is Role.TEXT or noun is nouns.TEXT:
            return phrase, phrase.centre
        if Source.TREE not in element.sources and element.role not in TOGGLES and box.contains(phrase.centre):
            return box, phrase.centre  # neighbouring controls may have been read as one
    # The middle of a wide row or of a tab with a cross may be something else.
    on_words = box.contains(written.centre) and element.role is not Role.SWITCH
    return box, written.centre if on_words else box.centre


def _phrase_in(element: Element, evidence: Evidence) -> Box | None:
    """The words that were asked for, when they are a small part of a longer text."""
    wanted = {stem(term.word): term.weight for term in evidence.description.terms}
    runs: list[list[tuple[Box, float]]] = [[]]
    for word in element.words:
        weights = [wanted[root] for root in map(stem, words_of(word.text)) if root in wanted]
        if not weights or (runs[-1] and word.box.left < runs[-1][-1][0].left):
            runs.append([])
        if weights:
            runs[-1].append((word.box, max(weights)))
    best = max(runs, key=lambda run: sum(weight for _, weight in run))
    if not any(weight for _, weight in best) or 3 * len(best) > 2 * len(element.words):
        return None
    return reduce(Box.union, (box for box, _ in best))


def _clear_of_parts(number: int, index: ScreenIndex) -> ImagePoint:
    """The middle of a field, less the buttons at its end."""
    box = index.elements[number].box
    parts = [index.elements[part].box for part in np.flatnonzero(index.control == number)]
    right = min((part.left for part in parts if part.left > box.left + box.width / 4), default=box.right)
    return ImagePoint((box.left + min(right, box.right)) // 2, box.centre.y)


def _reason(number: int, evidence: Evidence) -> str:
    index = evidence.index
    element = index.elements[number]
    for link, placed in evidence.spatial.placings:
        if not link.is_loose and placed.holds[number] > 0.5:
            relation = Relation.NEAR if link.relation is Relation.BETWEEN else link.relation
            return f"{relation.value} {label_of(index.elements[placed.anchor[number]])}"
    context = evidence.context
    lent = (context.any[:, number] - evidence.own[:, number]) * (context.source[:, number] >= 0)
    lent *= [term.weight * (1 + term.exact) for term in evidence.description.terms]
    if lent.max(initial=0) > 0.3:
        return _beside(number, context.source[lent.argmax(), number], index)
    if element.parent and not element.parent.role.is_container:
        return f"on {label_of(element.parent)}"
    if (landmark := _landmark(number, index)) is not None:
        return _beside(number, landmark, index)
    holder = next((each for each in element.ancestors if each.name or each.role in _AREAS), None)
    if holder is None:
        return ""
    return (
        f"in the {holder.role.value}"
        if holder.role in _AREAS[1:] or not holder.name
        else f"in {label_of(holder)}"
    )


def _landmark(number: int, index: ScreenIndex) -> int | None:
    """The text that tells an element from its copies: the start of its row, or else what it comes under."""
    unique = index.worded & (index.copies == 1) & ~index.lettered & (index.window == index.window[number])
    in_row = np.flatnonzero(unique & (index.row == index.row[number]) & (index.row >= 0))
    if len(in_row):
        first = int(in_row[index.left[in_row].argmin()])
        return None if first == number else first
    free = np.flatnonzero(
        unique & (index.captioned < 0) & index.has_role(Role.TEXT, Role.LINK, Role.ITEM, Role.CELL)
    )
    if index.copies[number] == 1 or not len(free):
        return None
    up, across = index.y[number] - index.y[free], index.left[number] - index.right[free]
    before = (up > -0.7) & (index.left[free] < index.right[number])
    distance = np.where(np.abs(up) < 0.7, 0.05, 1) * np.maximum(across, 0) + np.abs(up)
    return int(free[np.where(before, distance, np.inf).argmin()]) if before.any() else None


def _beside(number: int, other: int, index: ScreenIndex) -> str:
    label = label_of(index.elements[other])
    if index.control[number] == other:
        return f"on {label}"
    if abs(index.y[number] - index.y[other]) < 1:
        return f"in the row of {label}" if index.row[number] >= 0 else f"next to {label}"
    return f"under {label}" if index.y[number] > index.y[other] else f"near {label}"
