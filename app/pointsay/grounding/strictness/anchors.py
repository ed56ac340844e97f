"""Whether each name that picks a row or a neighbour is there, exactly: Anna Lee is not Ann Lee."""

import math
import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from pointsay.grounding.offline import words_of
from pointsay.grounding.result import Candidate, shortened
from pointsay.grounding.screen_text import candidate_of, element_of, without_lookalikes
from pointsay.grounding.strictness.labels import Wanted
from pointsay.perception.elements import Element, Reading, Role, Source

_NEAR_MISS = 72  # percent of likeness, from which another name could have been taken for this one
_ROW_WORDS = frozenset({"row", "line", "entry", "record"})
_ARTICLES = ("The", "A", "An")


def missing_anchor(wanted: Wanted, candidate: Candidate, reading: Reading) -> str:
    """A sentence on the first name that is not by the candidate, or ""."""
    own = element_of(candidate, reading)
    texts = [each for each in reading.elements if _texts(each) and each.role not in (Role.ROW, Role.COLUMN)]

    def distance(each: Element) -> float:
        box, (x, y) = each.box, candidate.point
        return math.hypot(max(box.left - x, x - box.right, 0), max(box.top - y, y - box.bottom, 0))

    for name, is_beside in _names(wanted):
        exact = [each for each in texts if _has(each, name)]
        alike = [each for each in texts if each not in exact and each is not own and _resembles(each, name)]
        right, wrong = (min(group, key=distance, default=None) for group in (exact, alike))
        is_by_right, is_by_wrong = (
            each and _shares_row(each, candidate, own, reading) for each in (right, wrong)
        )
        if wrong and not is_by_right and (right is None or is_by_wrong or distance(wrong) < distance(right)):
            return f'The closest is by "{shortened(_texts(wrong)[0])}", which is not the same.'
        twins = (each for each in reading.elements if own and (each.role, each.text) == (own.role, own.text))
        has_twin_by_it = any(
            _shares_row(one, candidate_of(twin), twin, reading) for twin in twins for one in exact
        )
        if is_beside and not is_by_right and (wanted.words & _ROW_WORDS or has_twin_by_it):
            return f'The closest is not in a row with "{" ".join(name)}".'
    return ""


def _names(wanted: Wanted) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The words of each name, and whether it is said to be beside the target."""
    says_row = bool(wanted.words & _ROW_WORDS)
    # The grammar of a long sentence is easily misread, so there only a row's name is trusted to be one.
    for link in wanted.parsed.links if says_row or not wanted.parsed.wordy else ():
        for phrase in filter(None, (link.phrase, link.other)):
            terms = [t for t in phrase.terms if t.weight and (t.proper or t.quoted or t.word[0].isdigit())]
            is_place = phrase.noun and phrase.noun.name == "row" and all(t.word.isdigit() for t in terms)
            if terms and link.relation.value != "not" and not (is_place and len(terms[0].word) < 3):
                is_beside = link.relation.value in (("in", "with", "next to") if says_row else ("next to",))
                is_column = phrase.noun is not None and phrase.noun.name != "row"
                yield tuple(t.word for t in terms), is_beside and not is_column


def _texts(element: Element) -> list[str]:
    return [text for text in (element.text, element.name, element.label) if text]


def _has(element: Element, name: tuple[str, ...]) -> bool:
    """As whole words, and not as the start or end of a longer name: Tom Baker Jr is someone else."""
    fold = str if Source.TREE in element.sources else without_lookalikes
    wanted, is_full_name = fold("".join(name)), len(name) > 1 and all(word.isalpha() for word in name)
    for text in _texts(element):
        for part in re.split(r"[,;:] |[()|·•–—<>]| - ", text):
            words = [(piece, word) for piece in part.split() for word in words_of(piece)]
            for start in range(len(words)):
                for end in range(start + 1, min(start + len(name) + 2, len(words)) + 1):
                    beside = [piece for piece, _ in (*words[:start][-1:], *words[end : end + 1])]
                    is_longer = is_full_name and any(
                        piece.istitle() and piece not in _ARTICLES for piece in beside
                    )
                    if fold("".join(word for _, word in words[start:end])) == wanted and not is_longer:
                        return True
    return False


def _resembles(element: Element, name: tuple[str, ...]) -> bool:
    wanted = " ".join(name)
    for words in map(words_of, _texts(element)):
        spans = (" ".join(words[at : at + len(name)]) for at in range(max(len(words) - len(name), 0) + 1))
        if any(fuzz.ratio(span, wanted) >= _NEAR_MISS or span.startswith(wanted) for span in spans):
            return True
    return False


def _shares_row(anchor: Element, candidate: Candidate, own: Element | None, reading: Reading) -> bool:
    if own and own.row and anchor.row:
        return own.row is anchor.row or own.row.box.top <= anchor.box.centre.y < own.row.box.bottom
    gap = max(anchor.box.top - candidate.box.bottom, candidate.box.top - anchor.box.bottom)
    return gap < 0.5 * reading.text_height
