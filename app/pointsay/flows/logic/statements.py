"""A line of a flow taken apart: its conditions and repeats, round the sentences of `pointsay do`."""

import re
from dataclasses import dataclass
from typing import Literal

from pointsay.errors import BadInput
from pointsay.flows.logic.conditions import Condition, IfShows, IfTicked, opposite, parse_condition
from pointsay.flows.variables import NAME
from pointsay.language.parser import Clause, outside_quotes
from pointsay.runner.step_runner import read_line

MAX_TIMES = 10_000
USUAL_TIMES = 100  # at most, for a `repeat until` that names no limit
MAX_DEPTH = 20

_COUNTS = dict(
    zip(
        ["once", "twice", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        [1, 2, *range(1, 11)],
        strict=True,
    )
)
_TIMES = rf"(\d+|\{{{NAME}\}}|{'|'.join(_COUNTS)})(?: times?|(?<=ce))"
_LIMIT = rf",? \(?(?:but )?(?:at most|up to|no more than) {_TIMES}\)?"
_JOINT = r"(?:,(?!\d)|:(?=\s|\Z))\s*(?:then,? )?| then "
_THEN = r"[,;.]? (?:and )?then,? "
_OTHERWISE = (
    r"(?:[,;.] (?:or )?(?:otherwise|else|if not(?=[,:]))|(?-i: otherwise| or else))(?:[,:] *| +)(?=\S)"
)
_SKIP = r"(?:skip|leave out) (?:(?:the rest of )?(?:this|the) )?(?:row|record)\.?"
_OPENING = rf"(?:only )?(?:if|unless) |repeat (?:{_TIMES}|until |while )|{_SKIP}"
_ASKING = r"(?:please )?(?:check|see|verify|test|look|find out|ask|tell me)(?: to see)?"


@dataclass(frozen=True)
class If:
    condition: Condition
    then: "Body"
    otherwise: "Body" = ()


@dataclass(frozen=True)
class Repeat:
    """`times` is a number or a variable in braces. With `until`, it is the limit."""

    times: str
    until: Condition | None
    body: "Body"


@dataclass(frozen=True)
class Line:
    """What one step of the flow does, with the steps of its block."""

    number: int
    body: "Body"


Statement = Clause | If | Repeat | Line | Literal["skip the row", "the block"]
Body = tuple[Statement, ...]


def parse_body(words: str, depth: int = 0) -> Body:
    """No words at all stand for the block of steps under the line."""
    words = words.strip()
    if depth > MAX_DEPTH:
        raise BadInput("The step has too many conditions. Split it, or use a block.")
    if not words:
        return ("the block",)
    if re.fullmatch(_SKIP, words, re.IGNORECASE):
        return ("skip the row",)
    if found := re.match(r"(?:only )?(if|unless)\s", words, re.IGNORECASE):
        condition, rest = _condition_and_rest(words[found.end() :])
        return (_branches(condition, found[1], rest, depth),)
    if repeat := _repeat(words, depth):
        return (repeat,)
    for joint in outside_quotes(rf"(?:{_THEN})(?={_OPENING})|,? and (?={_SKIP})|, (?={_SKIP})", words)[:1]:
        return _filled_body(words[: joint.start()], depth) + parse_body(words[joint.end() :], depth + 1)
    if body := _with_condition_after(words, "if|unless", depth):
        return body
    try:
        return read_line(words)
    except BadInput:
        if body := _with_condition_after(words, "until", depth):
            return body
        raise


def times_in(text: str) -> int:
    if not (re.fullmatch(r"\d{1,9}(?:[.,]00?)?", text) and int(re.split("[.,]", text)[0]) <= MAX_TIMES):
        raise BadInput(f'"{text[:40]}" is no number of times. Give a whole number, up to {MAX_TIMES:,}.')
    return int(re.split("[.,]", text)[0])


def _filled_body(words: str, depth: int) -> Body:
    return parse_body(words, depth + 1) if words.strip() else read_line(words)


def _condition_and_rest(words: str) -> tuple[Condition, str]:
    for joint in outside_quotes(_JOINT, words)[:10]:
        is_cut = joint.end() == len(words) and not joint[0].startswith(":")
        if not is_cut and (condition := parse_condition(words[: joint.start()])):
            return condition, words[joint.end() :]
    raise BadInput(
        "Could not tell what that depends on. Write: if Accept cookies shows, click Accept. "
        "Or: if {total} is more than 1000, click Approve. Or: if Active is ticked, click Save"
    )


def _branches(condition: Condition, word: str, rest: str, depth: int) -> If:
    if isinstance(condition, IfShows | IfTicked):
        target = condition.target
        rest = re.sub(r"^([\w-]+) it(?=,|\Z)", lambda found: f"{found[1]} {target}", rest)
    condition = opposite(condition) if word.lower() == "unless" else condition
    for joint in outside_quotes(_OTHERWISE, rest)[:1]:
        then = _filled_body(rest[: joint.start()], depth)
        if isinstance(then[-1], If):
            raise BadInput('Could not tell which "if" the "otherwise" belongs to. Use a block.')
        return If(condition, then, _filled_body(rest[joint.end() :], depth))
    return If(condition, parse_body(rest, depth + 1))


def _times(words: str) -> str:
    return words if words.startswith("{") else str(_COUNTS.get(words.lower()) or times_in(words))


def _repeat(words: str, depth: int) -> Repeat | None:
    if found := re.match(rf"repeat {_TIMES}(?::\s*|,? (?!until |while ))", words, re.IGNORECASE):
        return Repeat(_times(found[1]), None, parse_body(words[found.end() :], depth + 1))
    found = re.match(rf"repeat(?:{_LIMIT}| {_TIMES})?,? (until|while) ", words, re.IGNORECASE)
    if not found:
        if re.match(rf"repeat(?::|\s+(?:forever|{_TIMES}))", words, re.IGNORECASE):
            raise BadInput(
                "Say how often and what: repeat 3 times: press down. Or: repeat until Done shows: click Next"
            )
        return None
    rest, limit = _without_limit(words[found.end() :], "[,:]")
    until, rest = _condition_and_rest(rest)
    until = until if found[3].lower() == "until" else opposite(until)
    return Repeat(_times(found[1] or found[2] or limit), until, parse_body(rest, depth + 1))


def _without_limit(words: str, following: str) -> tuple[str, str]:
    # "is at most 5 times" is not English, so this cannot be part of a comparison.
    for limit in outside_quotes(rf"{_LIMIT}(?={following})", words)[:1]:
        return words[: limit.start()] + words[limit.end() :], limit[1]
    return words, str(USUAL_TIMES)


def _with_condition_after(words: str, keywords: str, depth: int) -> Body | None:
    """In `A, then B if C, then D`, only B depends on C."""
    for keyword in outside_quotes(rf",? (?:but )?(?:only )?({keywords}) ", words)[:10]:
        head, tail, word = words[: keyword.start()], words[keyword.end() :], keyword[1].lower()
        tail, limit = _without_limit(tail, r",|\Z") if word == "until" else (tail, "")
        ends = outside_quotes(rf"({_OTHERWISE})|{_THEN}", tail)[:1]
        condition = parse_condition((tail[: ends[0].start()] if ends else tail).rstrip("."))
        if condition is None or re.fullmatch(_ASKING, head, re.IGNORECASE):
            continue
        if outside_quotes(r", ", tail[: ends[0].start()] if ends else tail):
            continue  # more follows the condition than an unquoted value
        joints = outside_quotes(_THEN, head)[-1:]
        before = _filled_body(head[: joints[0].start()], depth) if joints else ()
        body = _filled_body(head[joints[0].end() :] if joints else head, depth)
        rest = _filled_body(tail[ends[0].end() :], depth) if ends else ()
        is_otherwise = bool(ends and ends[0][1])
        if word == "until":
            return None if is_otherwise else (*before, Repeat(_times(limit), condition, body), *rest)
        condition = opposite(condition) if word == "unless" else condition
        return (*before, If(condition, body, rest)) if is_otherwise else (*before, If(condition, body), *rest)
    return None
