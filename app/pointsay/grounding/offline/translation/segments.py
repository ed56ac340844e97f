"""Cutting a text of another language into the longest expressions that are known."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pointsay.grounding.offline.words.english import english
from pointsay.grounding.offline.words.lexicon import LANGUAGES, UNSPACED, Lexicon, key_of, lexicon
from pointsay.grounding.offline.words.text import is_unspaced, plain

_LONGEST = {False: 5, True: 12}  # pieces of an expression, by whether they are characters
_KINDS = frozenset({"button", "icon", "field", "checkbox", "link"})
_LEAST_FIT = 0.5
_LEAST_PART = 3  # letters of each half of a compound


class Origin(Enum):
    GRAMMAR = auto()
    LEXICON = auto()
    KEPT = auto()  # it is on the screen as it stands, or unknown


@dataclass(frozen=True)
class Segment:
    written: str
    options: Sequence[str]
    origin: Origin


def language_of(pieces: Sequence[str]) -> str | None:
    """The language that accounts for more of these words than English does, if there is one."""
    if unspaced := [piece for piece in pieces if is_unspaced(piece)]:
        return "ja" if any(piece < "\u3400" for piece in unspaced) else "zh"
    words = [plain(piece) for piece in pieces if piece.isalpha()]
    in_english = sum(1 if english().uses(word) > 2 else 0.5 * english().knows(word) for word in words)
    if in_english == len(words):
        return None
    scores = {
        each: sum(_fit(word, lexicon(each)) for word in words) for each in LANGUAGES if each not in UNSPACED
    }
    best = max(scores, key=lambda each: scores[each])
    return best if scores[best] > max(in_english, _LEAST_FIT) else None


def _fit(word: str, known: Lexicon) -> float:
    if word in known.grammar:
        return 1.1 if not english().uses(word) else 1
    if known.english(word):
        return 0.6 if english().knows(word) and english().uses(word) <= 2 else 1
    # A misspelt English word often looks like a form of a French one.
    return (
        0
        if english().knows(word)
        else 0.9 * bool(_compound(word, known)) or 0.45 * bool(known.inflected(word))
    )


def segments_of(
    pieces: Sequence[str], known: Lexicon, labels: Collection[tuple[str, ...]] = ()
) -> Iterator[Segment]:
    """What is one of `labels` as it stands is not translated."""
    unspaced, at = known.language in UNSPACED, 0
    joiner = "" if unspaced else " "
    while at < len(pieces):
        ends = range(min(at + _LONGEST[unspaced], len(pieces)), at, -1)
        for end in ends:
            span = pieces[at:end]
            key, written = key_of(span, known.language), joiner.join(span)
            is_label = tuple(map(plain, span)) in labels
            is_foreign = is_unspaced(key) == unspaced
            if is_label and (key not in known.grammar or len(span) == len(pieces)):
                yield Segment(written if is_foreign else " ".join(span), (), Origin.KEPT)
            elif key in known.grammar:
                yield Segment(written, [known.grammar[key], *known.english(key)], Origin.GRAMMAR)
            elif (options := known.english(key)) and not _splits_grammar(pieces, at, end, known):
                yield Segment(written, options, Origin.LEXICON)
            else:
                continue
            at = end
            break
        else:
            word = plain(pieces[at])
            if (
                options := known.inflected(word)
                if word.isalpha() and not unspaced and not _is_english(word)
                else []
            ):
                yield Segment(pieces[at], options, Origin.LEXICON)
            else:
                yield from _compound(word, known) or [Segment(pieces[at], (), Origin.KEPT)]
            at += 1


def _is_english(word: str) -> bool:
    return english().uses(word) > 0


def _splits_grammar(pieces: Sequence[str], start: int, end: int, known: Lexicon) -> bool:
    """Whether an entry takes in words of the grammar: "bouton Enregistrer" is seldom a record button."""
    halves = [
        [known.grammar.get(key_of(half, known.language), "") for half in (pieces[start:cut], pieces[cut:end])]
        for cut in range(start + 1, end)
    ]
    if any(all(each) or not _KINDS.isdisjoint(each) for each in halves):
        return True
    if end - start < 2 or len(pieces) == end:
        return False
    return any(
        key_of(pieces[end - 1 : later], known.language) in known.grammar
        for later in (end + 1, end + 2, end + 3)
    )


def _compound(word: str, known: Lexicon) -> list[Segment]:
    """German writes "Suchfeld" and "Einstellungssymbol" as one word."""
    if known.language != "de":
        return []
    for cut in range(_LEAST_PART, len(word) - _LEAST_PART + 1):
        first, last = word[:cut], word[cut:]
        if last in known.grammar and len(last) > _LEAST_PART:
            ending = Segment(last, [known.grammar[last]], Origin.GRAMMAR)
        else:
            ending = Segment(last, [] if _is_english(last) else known.english(last), Origin.LEXICON)
        if ending.options and (options := known.english(first) or known.inflected(first)):
            return [Segment(first, options, Origin.LEXICON), ending]
    return []
