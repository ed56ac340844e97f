"""From scores to the things that a person would tell apart, and which of those are equal rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pointsay.grounding.offline.candidates import label_of
from pointsay.grounding.offline.features.evidence import Evidence
from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import NOWHERE
from pointsay.grounding.offline.screen.index import Scores, is_worded
from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.elements import Element, Role, State

_CONSIDERED = 30
_ROW_PARTS = (Role.CELL, Role.TEXT, Role.ITEM)
# The share of the best one's chance that makes another its equal, when that other is:
_TWIN_SHARE = 0.04  # a control with the same label, of which all that was said is as true
_ALIKE_SHARE = 0.35  # a thing of the same sort, of which it is as true
_RIVAL_SHARE = 0.8  # anything else


@dataclass
class Choice:
    number: int
    evidence: Evidence  # the way of taking the description that suits it best
    chance: float

    @property
    def element(self) -> Element:
        return self.evidence.index.elements[self.number]


def choices_of(ways: Sequence[Evidence], scores: Scores) -> tuple[list[Choice], float]:
    """The likeliest things, best first, and the chance that what is meant is not there.

    `scores` is ways x elements. Elements that are one thing to a person pool their chances, and twins that
    the words cannot tell apart share theirs evenly.
    """
    ceiling = max(scores.max(), 0)
    odds, absent = np.exp(scores - ceiling).sum(axis=0), np.exp(-ceiling)
    chances = odds / (odds.sum() + absent)
    choices: list[Choice] = []
    for number in np.argsort(-chances, kind="stable")[:_CONSIDERED]:
        choice = Choice(int(number), ways[int(scores[:, number].argmax())], float(chances[number]))
        same = next((each for each in choices if _is_same_thing(each, choice)), None)
        if same is None:
            choices.append(choice)
            continue
        same.chance += choice.chance
        if _stands_for(same, choice):
            same.number, same.evidence = choice.number, choice.evidence
    best = max(choices, key=lambda each: each.chance)
    twins = [each for each in choices if each is best or _share_needed(best, each) == 0]
    shared = sum(each.chance for each in twins) / len(twins)
    for each in twins:
        each.chance = shared
    return sorted(choices, key=lambda each: -each.chance), float(absent / (odds.sum() + absent))


def equals_of(best: Choice, others: Sequence[Choice]) -> list[Choice]:
    return [each for each in others if each.chance >= best.chance * _share_needed(best, each)]


def _stands_for(label: Choice, control: Choice) -> bool:
    """Whether naming the one means the other, as with a label and its field."""
    asked_for_text = label.evidence.description.target.noun in (nouns.TEXT, nouns.HEADING)
    is_label = label.evidence.index.captioned[label.number] == control.number
    return bool(is_label and not asked_for_text and control.element.role is not Role.ICON)


def _is_same_thing(first: Choice, second: Choice) -> bool:
    a, b = first.element, second.element
    index, i, j = first.evidence.index, first.number, second.number
    if a.caption is b or b.caption is a or index.captioned[i] == j or index.captioned[j] == i:
        return True
    if index.row[i] == index.row[j] >= 0 and a.role in _ROW_PARTS and b.role in _ROW_PARTS:
        return bool(first.evidence.crossed.max() < 0.4)  # unless a column was named
    holds, held = a.box.contains(b.box.centre), b.box.contains(a.box.centre)
    if holds or held:
        outer, inner = (a, b) if holds else (b, a)
        is_part = inner.role is Role.TEXT and set(words_of(inner.text)) <= set(words_of(label_of(outer)))
        return (holds and held) or is_part or outer.role is Role.DROPDOWN or label_of(a) == label_of(b)
    return _is_icon_of(a, b) or _is_icon_of(b, a)


def _is_icon_of(icon: Element, item: Element) -> bool:
    if icon.role is not Role.ICON or icon.parent is not item.parent or not is_worded(item):
        return False
    if item.box.left < icon.box.centre.x < item.box.right:  # as on a desktop
        return 0 <= item.box.top - icon.box.bottom < 1.2 * item.box.height < 1.2 * icon.box.height
    level = icon.box.top < item.box.centre.y < icon.box.bottom
    return level and 0 <= item.box.left - icon.box.right < 0.8 * icon.box.height


def _is_written(element: Element) -> bool:
    return is_worded(element) or bool(element.label or element.placeholder)


def _cannot_choose(best: Choice, twin: Choice) -> bool:
    """Only their label was said, and they are alike. Where such things usually lie is then no reason."""
    a, b, said = best.element, twin.element, best.evidence.description
    places = said.links or said.purpose or said.target.ordinal or said.target.place != NOWHERE
    alike = a.role is b.role and a.states == b.states and a.window is b.window
    return bool(alike and not places and best.evidence.match.recall[best.number] > 0.9)


def _share_needed(best: Choice, other: Choice) -> float:
    a, b = best.element, other.element
    evidence, both = best.evidence, [best.number, other.number]
    if _is_written(a) != _is_written(b):  # an icon and a menu item for one command are no rivals
        return np.inf
    over_it = a.window and a.window.role is Role.MENU and State.BLOCKED in b.states
    if over_it or np.ptp(evidence.fulfilment[:, both], axis=1).max() > 0.2:
        return _RIVAL_SHARE
    if words_of(label_of(a)) == words_of(label_of(b)):
        controls = not {a.role, b.role} & {Role.TEXT, Role.HEADER}
        if not (_is_written(a) and (controls or a.role is b.role is Role.TEXT)):
            return _ALIKE_SHARE
        return 0.0 if _cannot_choose(best, other) else _TWIN_SHARE
    precision, kind = evidence.match.precision[both], evidence.index.names.kind[evidence.match.name[both]]
    as_full = np.ptp(precision) < 0.25 and (precision.min() > 0.95 or precision.max() < 0.95)
    return _ALIKE_SHARE if a.role is b.role and as_full and kind[0] == kind[1] else _RIVAL_SHARE
