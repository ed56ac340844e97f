"""The patterns of the language tables, and matching them against tokens.

`(a|b c)` is one of these, `[a|b]` one or none, and `$name` one of the table's list of that name. `{field}` and
`{field:type}` stand for one token or more. `{field:type+kind}` must name a control of that kind, and
`{field:type-kind}` must not.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from pointsay.errors import BadInput
from pointsay.language.tokens import Words

MAX_EFFORT = 400_000

_PIECE = re.compile(r"\{[^}]+\}|\$\w+|[()\[\]|]|[^{$()\[\]|]+")
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?((?:[+-]\w+)*)\}")


@dataclass(frozen=True)
class Slot:
    field: str
    type: str
    only: frozenset[str]
    never: frozenset[str]


class Choice:
    def __init__(self, options: list["Sequence"]) -> None:
        """Options are looked up by their first word, so that a long list costs no more than a short one."""
        self.by_word: dict[str, list[Sequence]] = {}
        self.others: list[Sequence] = []
        for option in options:
            if option and isinstance(option[0], str):
                self.by_word.setdefault(option[0], []).append(option)
            else:
                self.others.append(option)


Sequence = tuple[str | Slot | Choice, ...]
Capture = tuple[Slot, int, int]  # with where it starts and ends


class Pattern:
    def __init__(self, sequence: Sequence) -> None:
        """Most patterns are ruled out by a word that they need and the sentence lacks."""
        self.sequence = sequence
        self._first = _first_words(sequence)
        self._needed = [words for part in sequence if (words := _first_words((part,)))]

    def may_fit(self, first: str, keys: set[str]) -> bool:
        if self._first and first not in self._first:
            return False
        return not any(words.isdisjoint(keys) for words in self._needed)


@cache
def _first_words(sequence: Sequence) -> frozenset[str] | None:
    """The words that it can begin with. None if that is any word, or none at all."""
    if not sequence or isinstance(sequence[0], Slot):
        return None
    if isinstance(sequence[0], str):
        return frozenset([sequence[0]])
    words = frozenset(sequence[0].by_word)
    for option in sequence[0].others:
        if (more := _first_words(option + sequence[1:])) is None:
            return None
        words |= more
    return words


class Effort:
    """Counts the work spent on one line, so that no line can keep the parser busy."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, work: int) -> None:
        self._spent += work
        if self._spent > MAX_EFFORT:
            raise BadInput(
                "The line is past the limit of what can be taken apart. "
                "Split it into shorter steps, and put text and labels in quotes."
            )


def compiled(
    pattern: str, keys: Callable[[str], tuple[str, ...]], named: Callable[[str], Choice]
) -> Sequence:
    """`keys` takes plain words apart as a line would be, and `named` gives the list of a name."""
    groups: list[list[list[str | Slot | Choice]]] = [[[]]]
    for piece in _PIECE.findall(pattern):
        if piece in "([":
            groups.append([[]])
        elif piece == "|":
            groups[-1].append([])
        elif piece in ")]":
            options = [tuple(option) for option in groups.pop()]
            groups[-1][-1].append(Choice([*options, ()] if piece == "]" else options))
        elif piece[0] == "$":
            groups[-1][-1].append(named(piece[1:]))
        elif slot := _SLOT.fullmatch(piece):
            only, never = (frozenset(re.findall(rf"\{sign}(\w+)", slot[3])) for sign in "+-")
            groups[-1][-1].append(Slot(slot[1], slot[2] or slot[1], only, never))
        else:
            groups[-1][-1].extend(keys(piece))
    ((sequence,),) = groups
    return tuple(sequence)


def matches(pattern: Sequence, words: Words, effort: Effort) -> Iterator[tuple[Capture, ...]]:
    """Each way in which the pattern covers all the words."""
    keys = [token.key for token in words]
    size = len(keys)

    def walk(rest: Sequence, at: int, captures: tuple[Capture, ...]) -> Iterator[tuple[Capture, ...]]:
        for place, part in enumerate(rest):
            if isinstance(part, str):
                if at == size or keys[at] != part:
                    return
                at += 1
                continue
            after = rest[place + 1 :]
            if isinstance(part, Choice):
                for option in (*(part.by_word.get(keys[at], ()) if at < size else ()), *part.others):
                    yield from walk(option + after, at, captures)
                return
            effort.spend(1 + (size - at) // 4)
            for end in _ends(after, keys, at):
                effort.spend(1)
                yield from walk(after, end, (*captures, (part, at, end)))
            return
        if at == size:
            yield captures

    return walk(pattern, 0, ())


def starts(choice: Choice, words: Words, at: int) -> list[int]:
    """Where the phrases of a list without slots end, if they start at `at`."""

    def walk(rest: Sequence, at: int) -> Iterator[int]:
        if not rest:
            yield at
        elif isinstance(rest[0], Choice):
            for option in (
                *(rest[0].by_word.get(words[at].key, ()) if at < len(words) else ()),
                *rest[0].others,
            ):
                yield from walk(option + rest[1:], at)
        elif at < len(words) and words[at].key == rest[0]:
            yield from walk(rest[1:], at + 1)

    if not choice.others and (at >= len(words) or words[at].key not in choice.by_word):
        return []
    return list(walk((choice,), at))


def _ends(after: Sequence, keys: list[str], start: int) -> list[int]:
    """Where a slot may end, going by the word that must follow it."""
    ends = range(start + 1, len(keys) + 1)
    if not after:
        return list(ends[-1:])
    following = _first_words(after)
    return list(ends) if following is None else [end for end in ends[:-1] if keys[end] in following]
