"""Descriptions made from a screen's truth: by name, purpose, look, neighbour, row and order, and of what is absent."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from pointsay.grounding.offline import stem, words_of
from pointsay.grounding.offline.matching.looks import affinity
from pointsay.grounding.offline.parsing.grammar import GLUE
from pointsay.perception.elements import INPUTS, TOGGLES, Role
from pointsay.perception.icons import vocabulary
from pointsay.screen.geometry import Box
from resources.engine import phrasings
from resources.engine.truth import Control
from resources.engine.wordings import icons, is_for_engine, labels
from resources.icon_model.labels import common_concepts

Described = (
    tuple[str, list[Control]] | None
)  # the words and all that they fit; None where that way does not suit
_TRIES = 260
_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")


@cache
def _concepts_by_glyph() -> dict[frozenset[str], str]:
    return {
        frozenset(name.split("-")): concept.label
        for concept in reversed(common_concepts())
        for name in (*concept.looks, *concept.names)
    }


@cache
def _concept_of(glyph: str, name: str) -> str:
    """What an icon shows, by its set's name for it or else by its program's."""
    if glyph:
        return _concepts_by_glyph().get(frozenset(re.split("[- ]", glyph)), "")
    phrase = " ".join(words_of(name))
    named = [each.label for each in common_concepts() if each.phrases.get(phrase) == 1]
    return named[0] if len(named) == 1 else ""


def _goals(words: tuple[str, ...]) -> list[str]:
    return list(filter(is_for_engine, labels()[words].goals)) if words in labels() else []


def _icon_wordings(look: str) -> list[str]:
    return list(filter(is_for_engine, icons().get(look, ())))


def _name(control: Control) -> str:
    name = (control.name or control.hint).strip(" .…:*")
    return re.sub(r"( (\d+|[Nn]ew))+$", "", name) if control.area == "sidebar" else name  # less its badges


def _kind(control: Control) -> Role:
    return Role.ICON if control.role is Role.BUTTON and not control.written else control.role


def _look(control: Control) -> str:
    return _concept_of(control.glyph, _name(control)) if _kind(control) is Role.ICON else ""


@cache
def _identity(control: Control) -> tuple[str, ...]:
    return words_of(_name(control)) or words_of(_look(control) or control.glyph)


class Describer:
    def __init__(self, screen: Box, controls: list[Control], random: Random) -> None:
        self._screen, self._random = screen, random
        self._pick = random.choice
        # A text that only labels a control stands for that control.
        labelled = {_identity(each) for each in controls if each.role in (*INPUTS, *TOGGLES)}
        self._all = [e for e in controls if not (e.role is Role.TEXT and _identity(e) in labelled)]
        self._copies = Counter(map(_identity, self._all))
        self._targets = [e for e in self._all if e.role in phrasings.NOUNS and len(_name(e)) < 60]
        self._anchors = [e for e in self._targets if e.written and self._copies[_identity(e)] == 1]
        self._roots = {stem(word) for each in controls for word in (*_identity(each), *words_of(each.hint))}
        self._looks = {_concept_of(each.glyph, _name(each)) for each in controls}

    def cases(self) -> Iterator[dict[str, Any]]:
        ways = {
            self._named: 7,
            self._purposed: 15,
            self._pictured: 12,
            self._beside: 5,
            self._in_row: 9,
            self._counted: 3,
            self._near_miss: 2,
            self._absent: 1.3,
        }
        # Each kind of control gets its turn, however many cells there are.
        kinds = Counter(map(_kind, self._targets))
        weights = [
            kinds[_kind(e)] ** -0.5 / (4 if e.role in (Role.TEXT, Role.CELL) else 1) for e in self._targets
        ]
        said = set()
        for _ in range(_TRIES if self._targets else 0):
            (way,) = self._random.choices(list(ways), list(ways.values()))
            described = way(*self._random.choices(self._targets, weights))
            if described and described[0] not in said and len(described[1]) < 12:
                words, fitting = described
                said.add(words)
                boxes = [each.box for each in fitting]
                if len(boxes) > 1 and self._random.random() < 0.7:
                    continue
                answer = {"bbox": None, "candidates": boxes} if len(boxes) != 1 else {"bbox": boxes[0]}
                kind = way.__name__.strip("_") if len(boxes) == 1 else "ambiguous" if boxes else "absent"
                yield {"instruction": self._mistyped(words), "kind": kind, **answer}

    def _named(self, target: Control) -> Described:
        if not words_of(_name(target)):
            return None
        thing, fitting = self._placed(self._called(target, _name(target)), target, self._twins(target))
        return self._dressed(thing, target), fitting

    def _purposed(self, target: Control) -> Described:
        goals = _goals(_identity(target)) if _name(target) else []
        return self._wished(self._pick(goals), target) if goals else None

    def _pictured(self, target: Control) -> Described:
        if not (wordings := _icon_wordings(look := _look(target))):
            return None
        wording = self._pick(wordings)
        if len(self._twins(target)) > 1 and not wording.startswith("the "):
            return None
        # A general wording for its look may not be what this program uses it for.
        if target.name and not {*map(stem, words_of(wording))} & {
            *map(stem, (*_identity(target), *look.split()))
        }:
            return None
        return self._wished(wording, target)

    def _beside(self, target: Control) -> Described:
        (across, down), words = self._pick(list(phrasings.SIDES.items()))
        before = self._along(target, -across, -down)
        if not before or before[0] not in self._anchors:
            return None
        anchor, relation = before[0], self._pick(words)
        if self._along(anchor, across, down)[:1] != [target] or (
            _name(target) and self._random.random() < 0.3
        ):
            return None
        other = self._along(anchor, -across, -down)[:1] if relation in ("next to", "beside") else []
        if any(_kind(each) is _kind(target) for each in other):
            return None
        thing = f"the {self._noun(target)}"
        if _name(target) and self._random.random() < 0.5:
            thing = self._called(target, _name(target))
        return self._dressed(f"{thing} {relation} {self._mention(anchor)}", target), [target]

    def _in_row(self, target: Control) -> Described:
        row = [*self._along(target, -1, 0, reach=60), *self._along(target, 1, 0, reach=8)]
        keys = [
            each for each in row if each in self._anchors and each.role in (Role.CELL, Role.TEXT, Role.LINK)
        ]
        keys = [each for each in keys if each.area == target.area and each.group == target.group]
        heads = [
            each for each in self._along(target, 0, -1, reach=60) if each.role is Role.HEADER and each.name
        ]
        if keys and target.role is Role.CELL and heads:
            thing = self._pick(("the {}", "{} cell", "the {} value")).format(_name(heads[0]))
        elif keys and len(self._twins(target)) > 1 and _identity(target) not in map(_identity, row):
            thing = f"{_name(target) or _look(target)} {self._noun(target)}".strip()
        else:
            return None
        key, fitting = _name(self._pick(keys)), [target]
        if self._random.random() < 0.25 and (wrong := self._altered(key)):
            key, fitting = wrong, []
        return self._dressed(self._pick(phrasings.IN_ROW).format(thing=thing, key=key), target), fitting

    def _counted(self, target: Control) -> Described:
        """Among its copies, or in the one run of its kind that its area has."""
        peers, where = self._twins(target), ""
        thing = f"{_name(target) or _look(target)} {self._noun(target)}".strip()
        if len(peers) < 2 or not _identity(target):
            peers = [e for e in self._all if _kind(e) is _kind(target) and e.area == target.area]
            thing, where = self._noun(target), self._area(target)
            if not where and sum(_kind(e) is _kind(target) for e in self._all) > len(peers):
                return None
        in_line = any(all(abs(e.box[side] - target.box[side]) < 8 for e in peers) for side in (0, 1))
        if len(peers) < 2 or not in_line:
            return None
        place = sorted(peers, key=lambda each: each.box.left + each.box.top).index(target)
        if place != len(peers) - 1 and place >= len(phrasings.ORDINALS):
            return None
        ordinal = "last" if place == len(peers) - 1 else phrasings.ORDINALS[place]
        return self._dressed(f"the {ordinal} {thing} {where}".strip(), target), [target]

    def _near_miss(self, target: Control) -> Described:
        label = labels().get(_identity(target))
        name = self._pick(label.near_misses) if label and label.near_misses else self._altered(_name(target))
        wanted = set(words_of(name))
        if not wanted or any(wanted <= set(_identity(each)) for each in self._all):
            return None
        if _concept_of("", name) in self._looks - {""}:
            return None
        if (goals := _goals(words_of(name))) and self._random.random() < 0.3:
            return self._wished(self._pick(goals), target)[0], []
        return self._dressed(self._called(target, name), target), []

    def _absent(self, like: Control) -> Described:
        if _kind(like) is Role.ICON:
            name = self._pick(list(icons()))
            wording = self._pick(_icon_wordings(name) or [f"the {name}"])
            fit = affinity(wording)
            shown = any(look and fit[vocabulary().labels.index(look)] > 0.3 for look in self._looks)
            if shown or {stem(word) for word in words_of(wording) if word not in GLUE} & self._roots:
                return None
        else:
            label = self._pick(list(labels().values()))
            name, wording = label.text, self._pick([*_goals(words_of(label.text)), ""])
        if {*map(stem, words_of(name))} & self._roots or _concept_of("", name) in self._looks - {""}:
            return None
        if wording:
            return self._wished(wording, like)[0], []
        return self._dressed(self._placed(self._called(like, name), like, [like])[0], like), []

    def _wished(self, wording: str, target: Control) -> tuple[str, list[Control]]:
        """A wording is either a noun phrase that starts with "the", or a wish."""
        if wording.startswith("the "):
            thing, fitting = self._placed(wording[self._pick((0, 4)) :], target, self._twins(target))
            return self._dressed(thing, target), fitting
        wish = self._pick(phrasings.PURPOSED).format(goal=wording, noun=self._noun(target))
        return self._placed(wish, target, self._twins(target), often=0.06)

    def _called(self, target: Control, name: str) -> str:
        frames = phrasings.HINTED if target.hint and not target.name else phrasings.NAMED
        noun = self._noun(target)
        frame = self._pick(frames if target.written or target.hint else phrasings.NAMED[:6])
        if target.colour in _COLOURS and self._random.random() < 0.4:
            frame = self._pick(("the {colour} {name} {noun}", "{colour} {noun} with text {quoted}"))
        cased = self._pick((name, name.lower()))
        return frame.format(name=cased, quoted=self._quoted(name), noun=noun, colour=target.colour)

    def _placed(
        self, thing: str, target: Control, fitting: list[Control], often: float = 0.3
    ) -> tuple[str, list[Control]]:
        """Perhaps say where it is, which may also tell it from its copies."""
        if self._random.random() > (0.8 if len(fitting) > 1 else often):
            return thing, fitting
        name = target.group.strip(" :")
        if 0 < len(name) < 40 and self._random.random() < 0.5:
            where = self._pick(phrasings.IN_GROUP).format(name=name, quoted=self._quoted(name))
            return f"{thing} {where}", [each for each in fitting if each.group == target.group]
        if (where := self._area(target)) and self._random.random() < 0.6:
            return f"{thing} {where}", [each for each in fitting if each.area == target.area]
        if not (corner := self._corner(target)):
            return thing, fitting
        where = self._pick(
            ("at the {}", "on the {}", "in the {} of the window", "located at the {} of the page")
        )
        return f"{thing} {where.format(corner)}", [each for each in fitting if self._corner(each) == corner]

    def _dressed(self, thing: str, target: Control) -> str:
        chance = self._random.random()
        if chance < 0.4:
            return thing
        if chance < 0.55 and target.role in phrasings.BY_ROLE:
            return self._pick(phrasings.BY_ROLE[target.role].split("|")).format(thing)
        order = self._pick(phrasings.ORDERS).format(thing)
        if chance < 0.8:
            return order
        reasons = [f"to {goal}" for goal in _goals(_identity(target)) if not goal.startswith("the ")]
        return f"{order.rstrip('.')} {self._pick([*reasons * 12, *phrasings.REASONS])}"

    def _mistyped(self, words: str) -> str:
        places = [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z]{3}", words)]
        if not places or self._random.random() > 0.025 or re.search("['\"“]", words):
            return words
        at = self._pick(places)
        return words[:at] + self._pick((words[at + 1], words[at + 1] + words[at])) + words[at + 2 :]

    def _altered(self, name: str) -> str:
        """With another number in it, or another last word; nothing if that is on the screen too."""
        if digits := re.search(r"\d+", name):
            altered = (
                f"{name[: digits.start()]}{int(digits[0]) + self._pick((1, 3, 10))}{name[digits.end() :]}"
            )
        elif " " in name:
            altered = f"{name.rpartition(' ')[0]} {self._pick(list(labels().values())).text.split()[-1]}"
        else:
            return ""
        return "" if {*map(stem, words_of(altered))} <= self._roots else altered

    def _along(self, start: Control, across: int, down: int, reach: int = 5) -> list[Control]:
        """What lies in line with a control on one side, nearest first, within `reach` times its height."""
        a, found = start.box, []
        for each in self._all:
            b = each.box
            if across:
                gap = b.left - a.right if across > 0 else a.left - b.right
                in_line = b.top < a.centre.y < b.bottom
            else:
                gap = b.top - a.bottom if down > 0 else a.top - b.bottom
                in_line = b.left < a.centre.x < b.right or a.left < b.centre.x < a.right
            if in_line and -3 <= gap < reach * min(a.height, 30) / (1 + abs(down)):
                found.append((gap, each))
        return [each for _, each in sorted(found, key=lambda pair: pair[0])]

    def _twins(self, target: Control) -> list[Control]:
        twins = [each for each in self._all if _identity(each) == _identity(target)]
        return [each for each in twins if _kind(each) is _kind(target)]

    def _mention(self, anchor: Control) -> str:
        name = _name(anchor)
        return self._pick((name, self._quoted(name), f"the {name} {self._noun(anchor)}"))

    def _noun(self, control: Control) -> str:
        return self._pick(phrasings.NOUNS[_kind(control)])

    def _quoted(self, name: str) -> str:
        return self._pick(('"{}"', '"{}"', "'{}'", "“{}”")).format(name)

    def _area(self, control: Control) -> str:
        return control.area and f"in the {self._pick(phrasings.AREAS.get(control.area, (control.area,)))}"

    def _corner(self, control: Control) -> str:
        x, y = control.box.centre
        down = ("top", "", "bottom")[min(3 * max(y, 0) // self._screen.height, 2)]
        across = ("left", "", "right")[min(3 * max(x, 0) // self._screen.width, 2)]
        return f"{down} {across}".strip()
