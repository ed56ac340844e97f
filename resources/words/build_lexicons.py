"""Learn each language's words for the words of software, from real programs' translations.

Run from the repository's root: python -m resources.words.build_lexicons CATALOGUES

A short label is an entry as it stands. Words inside longer texts are paired by how often they come together.
everyday.txt adds words that those programs lack.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from pointsay.grounding.offline.words.lexicon import LANGUAGES, UNSPACED, key_of, pieces_of, rows_of
from pointsay.grounding.offline.words.text import DATA, stem, words_of
from resources.words.catalogues import pairs_of

_MAX_OPTIONS = 5
_LEAST_DICE = 0.12
_SMALL_WORDS = frozenset(
    [
        "the",
        "a",
        "an",
        "of",
        "to",
        "for",
        "and",
        "or",
        "in",
        "on",
        "at",
        "with",
        "by",
        "is",
        "are",
        "be",
        "this",
        "that",
        "your",
        "you",
        "it",
    ]
)
_RUNS = re.compile(r"[\u30a0-\u30ff]{2,}|[\u3400-\u9fff]+")

Options = dict[str, Counter[str]]


def _units(key: str, language: str) -> Iterator[str]:
    """Words, or in a script without spaces whatever may be one."""
    if language not in UNSPACED:
        yield from (word for word in key.split() if len(word) > 2 and word.isalpha())
        return
    for run in _RUNS.findall(key):
        if run[0] < "\u3400":
            yield run
        else:
            yield from (run[at : at + size] for size in (2, 3) for at in range(len(run) - size + 1))


def aligned(pairs: Sequence[tuple[tuple[str, ...], str]], language: str) -> Options:
    """Dice's coefficient, counted again after each word of a text has gone to its best partner only."""
    forms = defaultdict(Counter)
    texts = []
    for words, key in pairs:
        if len(words) <= 8:
            for word in words:
                forms[stem(word)][word] += 1
            stems = {stem(word) for word in words if word.isalpha() and word not in _SMALL_WORDS}
            units = set(_units(key, language))
            same = {*key.split()} & {*words}  # left as it is, or the same in both
            texts.append((sorted(stems - {*map(stem, same)}), sorted(units - same)))
    english, foreign, together = Counter(), Counter(), Counter()
    for stems, units in texts:
        english.update(stems)
        foreign.update(units)
        together.update(product(stems, units))
    dice = {(a, b): 2 * count / (english[a] + foreign[b]) for (a, b), count in together.items()}
    linked = Counter()
    for stems, units in texts:
        taken = set()
        for a, b in sorted(product(stems, units), key=dice.get, reverse=True):
            if (a, 0) not in taken and b not in taken:
                taken |= {(a, 0), b}
                linked[a, b] += 1
    options = defaultdict(Counter)
    for (a, b), count in linked.items():
        share = count / foreign[b]
        if share >= 0.15 and (count > 1 or (dice[a, b] >= _LEAST_DICE and language not in UNSPACED)):
            options[b][forms[a].most_common(1)[0][0]] = share
    return options


def lexicon(catalogues: Path, language: str) -> Options:
    pairs = [(words_of(a), key_of(pieces_of(b), language)) for a, b in pairs_of(catalogues, language)]
    pairs = [(words, key) for words, key in pairs if words and key and " ".join(words) != key]
    options, labels = aligned(pairs, language), defaultdict(Counter)
    for words, key in pairs:
        is_short = len(key) <= 10 if language in UNSPACED else key.count(" ") < 4
        if len(words) <= 3 and is_short and all(word.isalpha() and word.isascii() for word in words):
            labels[key][" ".join(words)] += 1
    for key, counts in labels.items():
        options[key].update({english: count / (counts.total() + 1) for english, count in counts.items()})
    for english, keys in rows_of(Path(__file__).with_name("everyday.txt"), language):
        for key in keys:
            options[key][english] += 2
    return options


def main(catalogues: Path) -> None:
    for language in LANGUAGES:
        lines = []
        for key, counts in lexicon(catalogues, language).items():
            best = counts.most_common(_MAX_OPTIONS)
            lines.append(
                "\t".join([key, *(english for english, weight in best if weight >= 0.06 * best[0][1])])
            )
        (DATA / f"{language}.tsv.gz").write_bytes(gzip.compress("\n".join(sorted(lines)).encode(), mtime=0))
        print(f"{language}: {len(lines)} entries", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
