"""The English for the words of other languages. `python -m resources.words.build_lexicons` learns it."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from pointsay.grounding.offline.words.text import DATA, WORD, plain

LANGUAGES = ("de", "es", "fr", "it", "pt", "zh", "ja")
UNSPACED = ("zh", "ja")
_ELIDED = re.compile(r"\b(l|d|qu|c|s|n|j|un|all|dell|nell|sull|dall)['’](?=\w)", re.IGNORECASE)
_ENDING = 3  # the most letters by which two forms of a word differ
_ROOT = 4  # the fewest that they share


def pieces_of(text: str) -> list[str]:
    """Its words as they are written, or its characters in a script without spaces."""
    return re.findall(WORD, _ELIDED.sub(r"\1 ", text))


def key_of(pieces: Iterable[str], language: str) -> str:
    return ("" if language in UNSPACED else " ").join(map(plain, pieces))


def rows_of(table: Path, language: str) -> Iterator[tuple[str, list[str]]]:
    """Each line of a table has an English expression, then each language's ways to say it."""
    for line in table.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            english, *columns = map(str.strip, line.split("|"))
            ways = dict(zip(LANGUAGES, columns, strict=True))[language].split(",")
            yield english, [key for way in ways if (key := key_of(pieces_of(way), language))]


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self.grammar = {
            key: english for english, keys in rows_of(DATA / "grammar.txt", language) for key in keys
        }

    @cached_property
    def _lines(self) -> list[str]:
        return gzip.decompress((DATA / f"{self.language}.tsv.gz").read_bytes()).decode().splitlines()

    def english(self, key: str) -> list[str]:
        """The translations of a word or a short label, likeliest first."""
        at = bisect_left(self._lines, f"{key}\t")
        found, *options = self._lines[at].split("\t") if at < len(self._lines) else [""]
        if found != key:
            return []
        # Some translator made "Speichern unter" of "Save", but the one is not the other.
        best = set(options[0].split())
        return [each for each in options if not (set(each.split()) < best or best < set(each.split()))]

    def inflected(self, word: str) -> list[str]:
        """The translations of the entries that differ from `word` only in their endings."""
        for length in range(len(word), max(len(word) - _ENDING, _ROOT) - 1, -1):
            at = bisect_left(self._lines, word[:length])
            entries = (
                line.split("\t") for line in self._lines[at : at + 40] if line.startswith(word[:length])
            )
            near = [entry for entry in entries if " " not in entry[0] and len(entry[0]) <= length + _ENDING]
            if near:
                near.sort(key=lambda entry: len(entry[0]))
                return list(dict.fromkeys(option for entry in near[:3] for option in entry[1:3]))
        return []


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)
