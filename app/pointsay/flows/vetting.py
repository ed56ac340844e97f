"""A second opinion on the offline locator, for steps that nobody is watching. Pure functions of a reading.

The locator offers its best guess to a person who will look at it: "Save" for "Saved", the next field for one
that is missing. A flow has to halt there.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from rapidfuzz import fuzz

from pointsay.flows.screen_text import element_of, is_typed, says
from pointsay.grounding.offline import Description, parse_description, stem, words_of
from pointsay.grounding.result import Candidate, Result
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, Element, Reading, Role, Source

SURE = 0.7  # of a match that is not word for word
_RIVAL = 0.25
_MISREAD = 85  # the likeness, in percent, from which two labels differ by OCR's slips alone
# Beside the wanted words, these make a label mean something else: Save as, Delete all, Don't save.
_QUALIFIERS = frozenset({"all", "and", "as", "dont", "first", "last", "never", "no", "not", "without"})
_SHORT_LABEL = 4  # words


class Fit(IntEnum):
    OTHER = 0  # the words name something else
    MEANING = 1  # it has no words, or others
    PART = 2  # its label has the words, and more
    EXACT = 3


@dataclass(frozen=True)
class Wanted:
    description: str
    to_type_in: bool = False
    was_exact: bool = False  # something with exactly these words has been seen before

    @cached_property
    def parsed(self) -> Description:
        return parse_description(self.description)

    @property
    def is_label(self) -> bool:
        """Capitalised or quoted, as if read off the screen. Other words may be the person's own for it."""
        return self.parsed.titled and (
            not self.description.islower() or bool(re.search('["“]', self.description))
        )

    @cached_property
    def words(self) -> set[str]:
        return set(words_of(self.description))

    @cached_property
    def names(self) -> list[str]:
        """The words that should be written on the thing itself."""
        target = self.parsed.target
        # In "the First name field" nothing is counted. Were that field gone, Last name would be the first.
        counted = re.findall(r"\b(?:First|Second|Third|Last)\b", self.description) if target.ordinal else []
        return [*map(str.lower, counted), *(term.word for term in target.terms if term.weight >= 1)]


def vetted(wanted: Wanted, result: Result, reading: Reading, allowed: Callable[[Candidate], bool]) -> Result:
    if result.status == "not_found":
        return result
    fits = {each: fit_of(wanted, each, reading) if allowed(each) else Fit.OTHER for each in result.candidates}
    leaders = [result.target] if result.target else result.choices
    if all(fits[each] for each in leaders):
        best = leaders[0]
        if not result.target or fits[best] is Fit.EXACT or (best.confidence >= SURE and not wanted.was_exact):
            return result
        return replace(result, status="not_found")
    left = max(1 - sum(each.confidence for each, fit in fits.items() if not fit), 1e-6)
    shares = {each: min(each.confidence / left, 1.0) for each, fit in fits.items() if fit}
    rivals = [each for each, share in shares.items() if share >= _RIVAL]
    least = Fit.EXACT if wanted.was_exact else Fit.PART
    if len(rivals) == 1 and fits[rivals[0]] >= least and shares[rivals[0]] >= SURE:
        return replace(result, status="found", candidates=(replace(rivals[0], confidence=shares[rivals[0]]),))
    if len(rivals) > 1 and fits[rivals[0]] >= least:
        return replace(result, status="ambiguous", candidates=tuple(rivals))
    return replace(result, status="not_found")


def fit_of(wanted: Wanted, candidate: Candidate, reading: Reading) -> Fit:
    element = element_of(candidate, reading)
    if wanted.to_type_in and not _takes_text(wanted, candidate, element):
        return Fit.OTHER
    if element is None or not wanted.names:
        return Fit.MEANING
    if is_typed(element):
        return Fit.PART if wanted.parsed.target.noun and says(element.text, wanted.names) else Fit.OTHER
    labels = [
        words for label in (*_labels(element), _caption(element, reading)) if (words := words_of(label))
    ]
    around = set(words_of(candidate.reason))
    if any(_is_exact(wanted, label, around) for label in labels):
        return Fit.EXACT
    noun = wanted.parsed.target.noun
    for label in labels:
        if set(wanted.names) & set(label) and set(wanted.names) <= {*label, *around}:
            qualified = len(label) <= _SHORT_LABEL and (set(label) - wanted.words) & _QUALIFIERS
            # "The customer number" is not the New customer button.
            other_kind = noun and noun.everyday and noun.roles and element.role is Role.BUTTON
            return Fit.OTHER if qualified or other_kind else Fit.PART
    return Fit.MEANING if _may_mean(wanted, element, labels) else Fit.OTHER


def _labels(element: Element) -> list[str]:
    """A field is not known by what it holds, which a row of the sheet may have put there."""
    names = [element.label, element.name, element.placeholder, element.description]
    return names if element.role in TEXT_INPUTS and any(names) else [element.text, *names]


def _caption(field: Element, reading: Reading) -> str:
    """The text just left of a field that only pixels tell of: the reader may have given it the one above."""
    if field.role not in TEXT_INPUTS or Source.TREE in field.sources:
        return ""
    box = field.box
    left = (
        each
        for each in reading.elements
        if not each.role.is_container
        and box.top < each.box.centre.y < box.bottom
        and each.box.right <= box.left
    )
    nearest = max(left, key=lambda each: each.box.right, default=None)
    return nearest.text if nearest and nearest.role is Role.TEXT and nearest.window is field.window else ""


def _takes_text(wanted: Wanted, candidate: Candidate, element: Element | None) -> bool:
    if candidate.role in (*INPUTS, None) or (element and is_typed(element)):
        return True
    noun = wanted.parsed.target.noun
    return bool(noun and noun.name == "cell")


def _is_exact(wanted: Wanted, label: Sequence[str], around: set[str]) -> bool:
    if (
        set(label) <= wanted.words
        and set(label) & set(wanted.names)
        and set(wanted.names) <= {*label, *around}
    ):
        return True
    return "".join(label) == "".join(wanted.names)  # E-mail


def _may_mean(wanted: Wanted, element: Element, labels: list[tuple[str, ...]]) -> bool:
    written = element.label if element.role in TEXT_INPUTS else element.text or element.label
    if element.role in (Role.ICON, Role.IMAGE) or len(written.strip()) < 2:
        return not (element.role in TEXT_INPUTS and element.name and wanted.is_label)
    if element.role is Role.TEXT and {*map(stem, wanted.names)} & {
        stem(word) for label in labels for word in label
    }:
        return False  # "Saved" is news, and no Save button
    if not wanted.is_label:
        return True
    likeness = fuzz.ratio("".join(words_of(written)), "".join(wanted.names))
    return Source.TREE not in element.sources and likeness >= _MISREAD
