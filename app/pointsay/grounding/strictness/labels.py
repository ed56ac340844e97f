"""How a candidate's own words compare with those of the description."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

from rapidfuzz import fuzz

from pointsay.grounding.offline import Description, english_names, parse_description, stem, words_of
from pointsay.grounding.opposites import opposites_of
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.screen_text import element_of, is_typed, says, without_lookalikes
from pointsay.perception.colours import NAMES, NEUTRALS
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, Element, Reading, Role, Source

_MISREAD = 85  # the likeness, in percent, from which two labels differ by OCR's slips alone
_WELL_READ = 0.95
_DATA = (Role.TEXT, Role.LINK, Role.ITEM, Role.CELL)
_CAPTIONS = (Role.TEXT, Role.ITEM)  # a column of labels may pass for a sidebar
_ASIDE = re.compile(r"(\w+) ?\(([^\W\d]{2}[\w ]*)\)")
_SHORT_LABEL = 4  # words
_COMMANDS = (Role.BUTTON, Role.MENU_ITEM, Role.LINK, Role.ICON)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ARTICLES = _set("the a an this that my")
_NEGATIONS = _set("dont not never no without non nicht pas")
# Beside the wanted words, these make a command wider or narrower: Save as, Delete all, Send later.
_PREPOSITIONS = _set("as to for from with by via into in out on off at")
_QUALIFIERS = (
    _NEGATIONS
    | _PREPOSITIONS
    | _set("all everything everyone everywhere every others other only and first last")
    | _set("later again anyway forever draft copy template test preview")
)
# With an object, these are another command, and one that cannot be taken back: Cancel is not Cancel order.
_UNDOING = _set("cancel delete remove close clear discard reset erase empty end stop leave revoke")


class Match(IntEnum):
    CONTRARY = 0  # its words are the opposite, or wider or narrower
    OTHER = 1  # its words name something else
    MEANING = 2  # it has no words, or others
    PART = 3  # its label has the words, and more
    EXACT = 4


@dataclass(frozen=True)
class Wanted:
    description: str
    to_act_on: bool = False  # so it must be enabled, and not behind a dialog
    to_type_in: bool = False
    was_exact: bool = False  # something with exactly these words has been seen before
    translated: bool = False  # the description and the label that it was matched with are in two languages

    def as_matched(self, result: Result) -> "Wanted":
        """In the language in which the locator compared it with the screen."""
        english, translated = result.details.get("english"), result.details.get("translated", False)
        return replace(self, description=english or self.description, translated=translated)

    @cached_property
    def parsed(self) -> Description:
        return parse_description(self.description)

    @property
    def is_label(self) -> bool:
        """Capitalised or quoted, as if read off the screen. Other words may be the person's own for it."""
        return self._is_all_grammar or (
            self.parsed.titled
            and not self.parsed.wordy
            and (not self.description.islower() or bool(re.search('["“]', self.description)))
        )

    @cached_property
    def _is_all_grammar(self) -> bool:
        """A label may be made of words that elsewhere only describe: "Mark as played", "Book now", "Messages"."""
        target, words = self.parsed.target, words_of(self.description)
        is_named = any(term.weight >= 1 for term in target.terms)
        is_picked = target.ordinal or target.colours or target.states or target.place != (None, None)
        is_kind = target.noun and not target.noun.everyday
        if is_named or is_picked or is_kind or not all(link.is_loose for link in self.parsed.links):
            return False
        return (
            self.description[:1].isupper() and 0 < len(words) <= _SHORT_LABEL and _ARTICLES.isdisjoint(words)
        )

    @cached_property
    def words(self) -> set[str]:
        return set(words_of(self.description))

    @cached_property
    def refused_colours(self) -> set[str]:
        return set(re.findall(r"\b(?:non|not|isn.t)[- ](\w+)", self.description.lower())) & set(NAMES)

    @cached_property
    def names(self) -> list[str]:
        """The words that should be written on the thing itself."""
        if self._is_all_grammar:
            return list(words_of(self.description))
        target = self.parsed.target
        ruled_out = {"non", *self.refused_colours} if self.refused_colours else ()
        # In "the First name field" nothing is counted. Were that field gone, Last name would be the first.
        counted = re.findall(r"\b(?:First|Second|Third|Last)\b", self.description) if target.ordinal else []
        return [
            *map(str.lower, counted),
            *(term.word for term in target.terms if term.weight >= 1 and term.word not in ruled_out),
        ]


def match_of(wanted: Wanted, candidate: Candidate, reading: Reading) -> Match:
    element = element_of(candidate, reading)
    if element and _has_refused_colour(wanted, element):
        return Match.CONTRARY
    if element is None or not wanted.names:
        return Match.MEANING
    if is_typed(element):
        return Match.PART if wanted.parsed.target.noun and says(element.text, wanted.names) else Match.OTHER
    labels = [
        words for label in (*_labels(element), _caption(element, reading)) if (words := words_of(label))
    ]
    around = set(words_of(candidate.reason))
    if any(_is_exact(wanted, label, around) for label in labels):
        return Match.EXACT
    if _is_contrary(wanted, element, labels) or _has_other_aside(wanted, element):
        return Match.CONTRARY
    if wanted.translated and labels:
        return _match_in_translation(wanted, element, reading, around)
    noun = wanted.parsed.target.noun
    for label in labels:
        if set(wanted.names) & set(label) and set(wanted.names) <= {*label, *around}:
            if _is_contrary_in_english(wanted, element, reading):
                return Match.CONTRARY
            # "The customer number" is not the New customer button.
            other_kind = (
                noun and noun.everyday and noun.roles and element.role is Role.BUTTON and not wanted.to_act_on
            )
            return Match.OTHER if other_kind else Match.PART
    return Match.MEANING if _may_mean(wanted, element, labels) else Match.OTHER


def takes_text(wanted: Wanted, candidate: Candidate, reading: Reading) -> bool:
    element = element_of(candidate, reading)
    if candidate.role in (*INPUTS, None) or (element and is_typed(element)):
        return True
    noun = wanted.parsed.target.noun
    return bool(noun and noun.name == "cell")


def field_after(caption: Candidate, reading: Reading) -> Element | None:
    """The one field whose caption this text is, by standing just left of it."""
    if caption.role not in _CAPTIONS:
        return None
    level = (each for each in reading.elements if each.box.top < caption.point.y < each.box.bottom)
    fields = [each for each in level if _caption(each, reading) == caption.label != ""]
    return fields[0] if len(fields) == 1 else None


def _has_refused_colour(wanted: Wanted, element: Element) -> bool:
    colours = (element.fill, *(element.ink[:1] if element.fill in NEUTRALS else ()))
    return not wanted.refused_colours.isdisjoint(colours)


def _is_contrary(wanted: Wanted, element: Element, labels: list[tuple[str, ...]]) -> bool:
    said, names = wanted.words, set(wanted.names)
    is_short = len(wanted.names) <= _SHORT_LABEL and not wanted.parsed.wordy
    if not is_short:
        return False
    label = labels[0] if labels and len(labels[0]) <= _SHORT_LABEL + 1 else ()
    meant = names | {term.word for term in wanted.parsed.terms if term.weight}
    extra, lacking = set(label) - said, meant - {word for each in labels for word in each}
    if any(opposites_of(ours) & extra for ours in lacking):
        return True
    if wanted.is_label and element.role in _COMMANDS and _ends_otherwise(wanted, label):
        return True
    if names <= set(label):  # it says more
        is_command = element.role in _COMMANDS and label[0] in names and (wanted.is_label or len(names) == 1)
        if extra <= _PREPOSITIONS and label[-1] not in extra:  # Export PDF is Export as PDF
            return False
        is_undoing = wanted.is_label and label[0] in _UNDOING
        is_qualified = extra & _QUALIFIERS or any(word.endswith("ly") and len(word) > 5 for word in extra)
        return bool(extra & _NEGATIONS or (is_command and (is_qualified or (extra and is_undoing))))
    is_negated = words_of(wanted.description)[:1] in (("dont",), ("never",))
    if is_negated and not any(_NEGATIONS & set(each) for each in labels):
        return True
    # It says less: Delete is not Delete all.
    return bool(
        label and not extra and (said - set(label)) & {"all", "everything"} and element.role in _COMMANDS
    )


def _has_other_aside(wanted: Wanted, element: Element) -> bool:
    """Phone (work) is not Phone (home)."""
    said = {name: words_of(aside) for name, aside in _ASIDE.findall(wanted.description.casefold())}
    shown = (found for label in _labels(element) for found in _ASIDE.findall(label.casefold()))
    return any(name in said and set(said[name]).isdisjoint(words_of(aside)) for name, aside in shown)


def _ends_otherwise(wanted: Wanted, label: tuple[str, ...]) -> bool:
    """The same verb and preposition with another object: Move to Trash is not Move to Inbox."""
    said = words_of(wanted.description)
    for at, word in enumerate(label[1:-1], 1):
        if word in _PREPOSITIONS and (label[at - 1], word) in pairwise(said[:-1]):
            return {*map(stem, label[at + 1 :])}.isdisjoint(map(stem, said))
    return False


def _match_in_translation(wanted: Wanted, element: Element, reading: Reading, around: set[str]) -> Match:
    """A word-by-word translation may lose a "not" or an "all", so a written label has to match in full."""
    english = _translations(reading)
    texts = (*_labels(element), _caption(element, reading))
    versions = [words_of(version) for text in texts for version in english.get(text, ())]
    if any(_is_exact(wanted, version, around) for version in versions):
        return Match.EXACT
    is_picture = element.role in (Role.ICON, Role.IMAGE)
    return Match.MEANING if is_picture and not _is_contrary(wanted, element, versions) else Match.OTHER


def _is_contrary_in_english(wanted: Wanted, element: Element, reading: Reading) -> bool:
    """For a description and a label that share another language: "Speichern unter" is not "Speichern"."""
    names = " ".join(wanted.names)
    english = _translations(reading, names)
    for ours in english.get(names, ()):
        said = Wanted(ours.capitalize())
        for text in filter(english.__contains__, _labels(element)):
            # Other languages put the verb last.
            theirs = sorted(words_of(english[text][0]), key=lambda word: word not in said.words)
            if _is_contrary(said, element, [tuple(theirs)]):
                return True
    return False


def _translations(reading: Reading, *others: str) -> dict[str, tuple[str, ...]]:
    return english_names([*(text for each in reading.elements for text in _labels(each)), *others])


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
    return nearest.text if nearest and nearest.role in _CAPTIONS and nearest.window is field.window else ""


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
    if element.role is Role.TEXT and any(_is_inflected(wanted.names, label) for label in labels):
        return False  # "Saved" is news, and no Save button
    if not wanted.is_label:
        return True
    if Source.TREE in element.sources:  # so nothing was misread, but there are two ways to spell
        return [*map(stem, words_of(written))] == [*map(stem, wanted.names)]
    ours, theirs = "".join(wanted.names), "".join(words_of(written))
    if without_lookalikes(ours) == without_lookalikes(theirs):
        return True
    # Two commands seldom differ by a letter. Two people or two invoices do.
    is_data = any(map(str.isdigit, ours)) or (element.role in _DATA and element.confidence >= _WELL_READ)
    return not is_data and fuzz.ratio(ours, theirs) >= _MISREAD


def _is_inflected(names: list[str], label: Sequence[str]) -> bool:
    stems = {stem(word) for word in label if word not in names}
    return any(stem(name) in stems for name in names if name not in label)
