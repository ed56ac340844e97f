"""English names for the labels of a screen in another language."""

from collections.abc import Iterable
from functools import lru_cache

from pointsay.grounding.offline.translation.segments import Origin, language_of, segments_of
from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.lexicon import UNSPACED, lexicon, pieces_of
from pointsay.grounding.offline.words.text import is_unspaced, plain, without_shortcut

_LONGEST = 40  # characters of a text that is worth translating
_FOREIGN_SHARE = 0.3  # of a screen's words that English lacks, from which another language is looked for
_SAMPLE = 150
_VERSIONS = 3


def english_names(texts: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The translations of those texts that have any. The language is judged from all of them together."""
    pieces = {text: tuple(pieces_of(without_shortcut(text))) for text in texts if 0 < len(text) <= _LONGEST}
    everything = list(dict.fromkeys(piece for each in pieces.values() for piece in each))
    characters = [piece for piece in everything if is_unspaced(piece)]
    words = [piece for piece in everything if len(piece) > 2 and piece.isalpha()][:_SAMPLE]
    foreign = sum(not english().knows(plain(word)) for word in words) > _FOREIGN_SHARE * len(words)
    spaced = language_of(words) if foreign else None
    # OCR takes the odd Chinese character for a Japanese one.
    unspaced = "ja" if sum(piece < "\u3400" for piece in characters) > 0.1 * len(characters) else "zh"
    names = {}
    for text, each in pieces.items():
        language = unspaced if any(map(is_unspaced, each)) else spaced
        if language and (versions := _versions(each, language)):
            names[text] = versions
    return names


@lru_cache(maxsize=2000)
def _versions(pieces: tuple[str, ...], language: str) -> tuple[str, ...]:
    if language in UNSPACED and len(pieces) == 1 and not lexicon(language).english(pieces[0]):
        return ()
    segments = list(segments_of(pieces, lexicon(language)))
    if all(each.origin is Origin.KEPT for each in segments):
        return ()
    columns = [
        # In a label, a word of the grammar is mostly just a word.
        (each.options[1:] or each.options)
        if each.origin is Origin.GRAMMAR and len(segments) == 1
        else each.options or [each.written]
        for each in segments
    ]
    versions = (
        " ".join(
            options[rank if rank < len(options) else 0].rpartition(" / ")[2].removeprefix("at the ")
            for options in columns
        )
        for rank in range(_VERSIONS + 2 * (len(segments) == 1))
    )
    return tuple(
        dict.fromkeys(
            " ".join(word for word in each.split() if word not in ("-", "object")) for each in versions
        )
    )
