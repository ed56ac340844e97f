"""What an `if` or a `repeat until` depends on: its words, and whether it holds of the values."""

import datetime
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from pointsay.errors import BadInput
from pointsay.flows.values.cells import Quantity, Unknown
from pointsay.flows.values.quantities import date_of, is_quantity, not_a, number_of
from pointsay.flows.variables import NAME, Values, filled, names_in, value_of
from pointsay.grounding.result import checked_description
from pointsay.language.parser import GONE, SHOWS, outside_quotes
from pointsay.language.step import quoted
from pointsay.language.tokens import tokenize, written

Relation = Literal[
    "is", "contains", "starts with", "ends with", "is more than", "is less than", "is at least", "is at most"
]

_ORDERS: dict[Relation, Callable[[Any, Any], bool]] = {
    "is more than": operator.gt,
    "is less than": operator.lt,
    "is at least": operator.ge,
    "is at most": operator.le,
}
_TEXTS: dict[Relation, Callable[[str, str], bool]] = {
    "is": operator.eq,
    "contains": operator.contains,
    "starts with": str.startswith,
    "ends with": str.endswith,
}
_MORE, _LESS = "(?:more|greater|larger|bigger|higher|later) than", "(?:less|fewer|smaller|lower|earlier) than"
_WORDINGS: tuple[tuple[Relation, str], ...] = (
    ("is at least", rf"is (?:at least|on or after|{_MORE} or equal to)|(?:is )?(?:>=|≥)"),
    ("is at most", rf"is (?:at most|up to|on or before|{_LESS} or equal to)|(?:is )?(?:<=|≤)"),
    ("is more than", rf"is (?:{_MORE}|over|above|after)|exceeds?|(?:is )?>"),
    ("is less than", rf"is (?:{_LESS}|under|below|before)|(?:is )?<"),
    ("contains", "contains?|includes?"),
    ("starts with", "(?:start|begin)s? with"),
    ("ends with", "ends? (?:with|in)"),
    ("is", "is equal to|is the same as|equals?|==?|says?|reads?|is"),
)
_NEGATIONS = (
    (r"is(?: not|n['’]t| no(?= \w+ than))(?= )", "is"),
    (r"does(?: not|n['’]t) (?=\w)", ""),
    ("!=|<>|≠", "="),
)
_SIGNS = r"[<>=!≥≤≠]"
_VERBS = (
    r"(?<= )(?:(?:is|isn['’]t|does|doesn['’]t|exceeds|contains|includes|starts|begins|ends|equals|says|reads) "
    rf"|{_SIGNS})"
)
# "{status} is closed" and "{pupil} is present" are about the value, and these are about the screen.
_SEEN = "(?:gone|there|shown|showing|visible|displayed|on (?:the )?screen)"
_TICKED = (
    r"(.+?) (?:is|(is not|isn['’]t)) "
    r"(?:ticked|checked|(?:turned |switched )?on|(un(?:ticked|checked)|(?:turned |switched )?off))"
)


@dataclass(frozen=True)
class IfShows:
    target: str
    negated: bool

    def __str__(self) -> str:
        return f"{self.target} {'does not show' if self.negated else 'shows'}"


@dataclass(frozen=True)
class IfTicked:
    target: str
    negated: bool

    def __str__(self) -> str:
        return f"{self.target} is {'not ' * self.negated}ticked"


@dataclass(frozen=True)
class IfValue:
    """About a variable, or else about the text at `target`. It holds if it does with any of `others`."""

    variable: str
    others: tuple[str, ...]
    negated: bool = False
    relation: Relation = "is"
    target: str = ""
    is_text: bool = False  # it was quoted, so "1.0" is not "1"

    def __str__(self) -> str:
        verb, _, rest = self.relation.partition(" ")
        denied = f"is not {rest}" if verb == "is" else f"does not {verb[:-1]} {rest}"
        others = (quoted(each) if self.is_text else each or "empty" for each in self.others)
        subject = self.target or f"{{{self.variable}}}"
        return f"{subject} {denied.strip() if self.negated else self.relation} {' or '.join(others)}"

    def holds_of(self, value: str, values: Values, decimal: str, dates: str) -> bool:
        """`decimal` and `dates` are the flow's, for what the sentence itself says."""
        others = (
            value_of(each[1:-1], values)
            if re.fullmatch(rf"\{{{NAME}\}}", each)
            else Quantity(filled(each, values), None, decimal or ".", dates)
            for each in self.others
        )
        return any(self._is_related(value, other) for other in others) != self.negated

    def _is_related(self, value: str, other: str) -> bool:
        if self.relation in _ORDERS:
            return _ORDERS[self.relation](*_comparable(value, other))
        one, two = (" ".join(each.casefold().split()) for each in (value, other))
        if (
            self.relation == "is"
            and one != two
            and not self.is_text
            and is_quantity(value)
            and is_quantity(other)
        ):
            is_code = any(re.fullmatch(r"0\d+", each) for each in (one, two))
            is_alike = (number_of(value) is None) == (number_of(other) is None)
            return is_alike and not is_code and operator.eq(*_comparable(value, other)) is True
        return _TEXTS[self.relation](one, two) and (self.relation == "is" or bool(two))


@dataclass(frozen=True)
class Several:
    parts: tuple["Condition", ...]
    joint: Literal["and", "or"]

    def __str__(self) -> str:
        return f" {self.joint} ".join(map(str, self.parts))


Test = IfShows | IfTicked | IfValue
Condition = Test | Several


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Several):
        for part in condition.parts:
            yield from tests_in(part)
    else:
        yield condition


def opposite(condition: Condition) -> Condition:
    if isinstance(condition, Several):
        return Several(tuple(map(opposite, condition.parts)), "or" if condition.joint == "and" else "and")
    return replace(condition, negated=not condition.negated)


def decided(condition: Condition, values: Values, decimal: str, dates: str) -> bool | None:
    """None if it takes the screen, or a value that is not known yet, to tell."""
    if isinstance(condition, Several):
        settling = condition.joint == "or"
        for part in condition.parts:
            if (holds := decided(part, values, decimal, dates)) in (None, settling):
                return holds
        return not settling
    if not isinstance(condition, IfValue) or condition.target:
        return None
    names = [condition.variable, *(name for each in condition.others for name in names_in(each))]
    if any(isinstance(value_of(name, values), Unknown) for name in names):
        return None
    return condition.holds_of(value_of(condition.variable, values), values, decimal, dates)


def parse_condition(words: str) -> Condition | None:
    """None if the words are no condition."""
    words = words.strip()
    joints = outside_quotes(r",? (and|or) ", words)[:20]
    tests, kinds, start = list[Test](), set[str](), 0
    for at, joint in enumerate(joints):
        ends = [*(each.start() for each in joints[at + 1 :]), len(words)]
        test = _test(words[start : joint.start()])
        if test and any(_test(words[joint.end() : end]) for end in ends):
            tests, start = [*tests, test], joint.end()
            kinds.add(joint[1].lower())
    if (last := _test(words[start:])) is None:
        return None
    if len(kinds) > 1:
        raise BadInput(
            'With both "and" and "or", a condition can be read in two ways. Put one "if" inside another.'
        )
    return Several((*tests, last), "or" if "or" in kinds else "and") if tests else last


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)


def _test(words: str) -> Test | None:
    about = _match(rf"\{{({NAME})\}}(?: +|(?={_SIGNS}))(.+)", words)
    is_seen = about and _match(rf"is(?: not|n't| no longer)? {_SEEN}", about[2])
    if about and not is_seen and (test := _comparison(about[2])):
        return replace(test, variable=about[1].strip())
    for found in outside_quotes(rf" (?:({GONE})|{SHOWS})\Z", words)[:1]:
        return IfShows(checked_description(words[: found.start()]), bool(found[1]))
    if there := _match(r"there (?:is|are) (no )?(.+)", words):
        return IfShows(checked_description(there[2]), bool(there[1]))
    if ticked := _match(_TICKED, words):
        return IfTicked(checked_description(ticked[1]), bool(ticked[2]) != bool(ticked[3]))
    for verb in outside_quotes(_VERBS, words)[:5]:
        test = _comparison(words[verb.start() :])
        # "Save is enabled" is not about its text.
        if test and (
            test.relation != "is" or test.is_text or all(_is_value(each) or not each for each in test.others)
        ):
            return replace(test, target=checked_description(words[: verb.start()].strip()))
    return None


def _comparison(words: str) -> IfValue | None:
    negated = False
    for denial, plain in _NEGATIONS:
        if not negated and (found := re.match(denial, words, re.IGNORECASE)):
            words, negated = plain + words[found.end() :], True
    for relation, wording in _WORDINGS:
        if found := _match(rf"(?:{wording})(?: +|(?<={_SIGNS}))(.+)", words):
            others, is_text = _alternatives(found[1])
            if relation in _ORDERS:
                others = tuple("{today}" if each.lower() == "today" else each for each in others[-1:])
                if len(found[1].split(" or ")) == 1 and _is_value(others[0]):
                    return IfValue("", others, negated, relation)
            elif not is_text and re.search(
                rf"(?i)\bthan\b|^(?:between|one of|at (?:least|most)) |^{_SIGNS}+ ?[\d{{]|\d or (?:more|less)$",
                found[1],
            ):
                raise BadInput(
                    "That comparison is not understood. Compare with one number or date, as in: "
                    "if {total} is more than 1000 and {total} is at most 5000, click Approve"
                )
            else:
                return IfValue("", others, negated, relation, is_text=is_text)
    return None


def _alternatives(words: str) -> tuple[tuple[str, ...], bool]:
    """Those of `"DE" or "AT"`, and whether they are quoted. Unquoted, the whole may be meant as well."""
    tokens = tokenize(words)
    if (
        tokens
        and all(each.content is not None for each in tokens[::2])
        and all(each.key == "or" for each in tokens[1::2])
    ):
        return tuple(each.content or "" for each in tokens[::2]), True
    whole = written(tokens)
    parts = dict.fromkeys([whole, *re.split(" or ", whole)])
    return tuple("" if each.lower() in ("empty", "blank") else each for each in parts), False


def _is_value(words: str) -> bool:
    return is_quantity(words) or bool(re.fullmatch(rf"\{{{NAME}\}}", words))


def _comparable(value: str, other: str) -> tuple[Any, Any]:
    if not (value.strip() and other.strip()):
        raise BadInput(
            'An empty value is neither more nor less. Fill it in, or first ask whether it "is not empty".'
        )
    if (second := date_of(other)) is None:
        for each in (other, value):
            if number_of(each) is None:
                raise not_a("number", each)
        return number_of(value), number_of(other)
    if (first := date_of(value)) is None:
        raise not_a("date", value)
    has_times = datetime.time() not in (first.time(), second.time()) and ":" in other
    return (first, second) if has_times else (first.date(), second.date())
