"""Which words of software mean the same, from `thesaurus.txt`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pointsay.grounding.offline.parsing.grammar import GLUE, PARTICLES, PHRASES, Part
from pointsay.grounding.offline.words.text import DATA, stem, words_of

_UNSAID = frozenset({"the", "a", "an", "my", "this", "it", "me", "your", "these", "our"})
_STRUCTURAL = (Part.NOUN, Part.RELATION, Part.COLOUR, Part.ARTICLE)
SYNONYM, HINT = 0.8, 0.7
_GAP = 2  # words that may come between two of an expression's, as in "turn the music down"


class Sense(NamedTuple):
    """The words at `positions` have a meaning."""

    meaning: int
    positions: tuple[int, ...]
    strength: float


class _Entry(NamedTuple):
    stems: tuple[str, ...]
    meaning: int
    hint: bool


class Thesaurus:
    def __init__(self, text: str) -> None:
        self.labels: list[list[str]] = []
        self._by_first: dict[str, list[_Entry]] = defaultdict(list)
        self._expressions: set[tuple[str, ...]] = set()
        self._stems: set[str] = set()
        self._opposites: dict[str, set[str]] = defaultdict(set)
        for line in text.splitlines():
            if " <> " in line and not line.startswith("#"):
                self._add_opposites(line)
            elif line and not line.startswith("#"):
                self._add_meaning(line)

    def has(self, words: tuple[str, ...]) -> bool:
        """Whether the words, as they stand, are a usual label or expression."""
        return words in self._expressions

    def knows(self, word: str) -> bool:
        return stem(word) in self._stems

    def opposites(self, word: str) -> set[str]:
        """The stems that a label with the contrary effect would have in the place of `word`."""
        return self._opposites.get(stem(word), set())

    def in_label(self, words: Sequence[str]) -> list[Sense]:
        return _longest([sense for sense in self._senses(words, 0) if sense.strength == SYNONYM])

    def in_description(self, words: Sequence[str]) -> list[Sense]:
        senses = list(self._senses(words, _GAP))
        longest = _longest(senses)
        return [
            sense if sense in longest else sense._replace(strength=0.7 * sense.strength) for sense in senses
        ]

    def _senses(self, words: Sequence[str], gap: int) -> Iterator[Sense]:
        said = [(i, stem(word)) for i, word in enumerate(words) if word not in _UNSAID]
        for start, (first, word) in enumerate(said):
            for entry in self._by_first.get(word, ()):
                positions, at = [first], start + 1
                for wanted in entry.stems[1:]:
                    at = next(
                        (i for i in range(at, min(at + gap + 1, len(said))) if said[i][1] == wanted), -1
                    )
                    if at < 0:
                        break
                    positions.append(said[at][0])
                    at += 1
                else:
                    yield Sense(entry.meaning, tuple(positions), HINT if entry.hint else SYNONYM)

    def _add_meaning(self, line: str) -> None:
        labels, _, hints = line.partition(" | ")
        self.labels.append(labels.split(", "))
        for hint, phrases in ((False, labels), (True, hints)):
            for words in filter(None, map(words_of, phrases.split(", "))):
                stems = tuple(stem(word) for word in words if word not in _UNSAID)
                self._by_first[stems[0]].append(_Entry(stems, len(self.labels) - 1, hint))
                self._stems.update(stems)
                if not hint or not any(PHRASES.get((word,), (None,))[0] in _STRUCTURAL for word in words):
                    self._expressions.add(words)
                if len(words) == 2 and not (GLUE | PARTICLES) & set(words) and len(stems) == 2:
                    # "text bigger" for "bigger text"
                    self._by_first[stems[1]].append(_Entry(stems[::-1], len(self.labels) - 1, True))

    def _add_opposites(self, line: str) -> None:
        sides = [{stem(word) for word in side.split(", ")} for side in line.split(" <> ")]
        for side in sides:
            for word in side:
                self._opposites[word] |= set().union(*sides) - side
                self._stems.add(word)


def _longest(senses: list[Sense]) -> list[Sense]:
    """ "Check out" is not about checking."""
    return [a for a in senses if not any(set(a.positions) < set(b.positions) for b in senses)] or senses


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus((DATA / "thesaurus.txt").read_text(encoding="utf-8"))
