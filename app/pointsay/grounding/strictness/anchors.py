"""Whether each name that picks a row or a neighbour is there, exactly: Anna Lee is not Ann Lee."""

import math
from collections.abc import Iterator

from rapidfuzz import fuzz

from pointsay.grounding.offline import words_of
from pointsay.grounding.result import Candidate, shortened
from pointsay.grounding.screen_text import candidate_of, element_of
from pointsay.grounding.strictness.labels import Wanted
from pointsay.grounding.strictness.row_names import (
    NEAR_MISS,
    ROW_WORDS,
    has_name,
    is_in_row,
    row_name,
    shares_row,
    texts_of,
    wrong_row,
)
from pointsay.perception.elements import Element, Reading


def missing_anchor(wanted: Wanted, candidate: Candidate, reading: Reading) -> str:
    """A sentence on the first name that is not by the candidate, or ""."""
    own = element_of(candidate, reading)
    row, settled = row_name(wanted, own, reading), set[str]()
    if row and is_in_row(row, candidate, reading):
        settled = set(words_of(" ".join(row.pieces)))
    elif row and (why := wrong_row(row, candidate, reading)):
        return why
    texts = [each for each in reading.elements if texts_of(each)]

    def distance(each: Element) -> float:
        box, (x, y) = each.box, candidate.point
        return math.hypot(max(box.left - x, x - box.right, 0), max(box.top - y, y - box.bottom, 0))

    for name, is_beside in _names(wanted):
        if settled.issuperset(name):
            continue
        exact = [each for each in texts if has_name(each, name)]
        alike = [each for each in texts if each not in exact and each is not own and _resembles(each, name)]
        right, wrong = (min(group, key=distance, default=None) for group in (exact, alike))
        is_by_right, is_by_wrong = (
            each and shares_row(each, candidate, own, reading) for each in (right, wrong)
        )
        if wrong and not is_by_right and (right is None or is_by_wrong or distance(wrong) < distance(right)):
            return f'The closest is by "{shortened(texts_of(wrong)[0])}", which is not the same.'
        twins = (each for each in reading.elements if own and (each.role, each.text) == (own.role, own.text))
        has_twin_by_it = any(
            shares_row(one, candidate_of(twin), twin, reading) for twin in twins for one in exact
        )
        if is_beside and not is_by_right and (wanted.words & ROW_WORDS or has_twin_by_it):
            return f'The closest is not in a row with "{" ".join(name)}".'
    return ""


def _names(wanted: Wanted) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The words of each name, and whether it is said to be beside the target."""
    says_row = bool(wanted.words & ROW_WORDS)
    # The grammar of a long sentence is easily misread, so there only a row's name is trusted to be one.
    for link in wanted.parsed.links if says_row or not wanted.parsed.wordy else ():
        for phrase in filter(None, (link.phrase, link.other)):
            terms = [t for t in phrase.terms if t.weight and (t.proper or t.quoted or t.word[0].isdigit())]
            is_place = phrase.noun and phrase.noun.name == "row" and all(t.word.isdigit() for t in terms)
            if terms and link.relation.value != "not" and not (is_place and len(terms[0].word) < 3):
                is_beside = link.relation.value in (("in", "with", "next to") if says_row else ("next to",))
                is_column = phrase.noun is not None and phrase.noun.name != "row"
                yield tuple(t.word for t in terms), is_beside and not is_column


def _resembles(element: Element, name: tuple[str, ...]) -> bool:
    wanted = " ".join(name)
    for words in map(words_of, texts_of(element)):
        spans = (" ".join(words[at : at + len(name)]) for at in range(max(len(words) - len(name), 0) + 1))
        if any(fuzz.ratio(span, wanted) >= NEAR_MISS or span.startswith(wanted) for span in spans):
            return True
    return False
