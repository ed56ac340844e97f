"""What the screen says, word for word: which element a target is, and whether some text shows."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from pointsay.grounding.offline import words_of
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Element, Reading, Role, State

_NONE = frozenset("no nothing none 0 zero false".split())  # noqa: SIM905
_NEGATIONS = _NONE | frozenset(
    "not never cannot cant couldnt wasnt werent isnt arent hasnt havent wont didnt doesnt "  # noqa: SIM905
    "nicht kein keine pas aucun".split()
)
_UNFINISHED = frozenset("be being partly partially".split())  # noqa: SIM905
_OUTCOME = re.compile(r"\w{2,}[^e]ed|sent|paid|done|sold|complete|success(?:ful(?:ly)?)?")
_FAILURES = frozenset("error errors failed failure unable invalid denied fehler erreur".split())  # noqa: SIM905
_LOOKALIKES = str.maketrans("0iı1|!,", "olllll.")
_NEGATION_REACH = 3  # words: could not be saved
_KIND = r"message|text|label|notice|notification|banner|heading|title|dialog|window|page|popup|confirmation"


def element_of(candidate: Candidate, reading: Reading) -> Element | None:
    same = (each for each in reading.elements if each.box == candidate.box and each.role is candidate.role)
    return next(same, None) or reading.at(candidate.point)


def candidate_of(element: Element) -> Candidate:
    return Candidate(
        element.box.centre, element.box, element.text or element.label or element.name, 1.0, element.role
    )


def is_typed(element: Element) -> bool:
    """Whether it is text inside a field."""
    return element.role is Role.TEXT and any(each.role in TEXT_INPUTS for each in element.ancestors)


def without_lookalikes(text: str) -> str:
    """One spelling for the lower-case letters and digits that a picture does not tell apart."""
    bare = "".join(
        letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter)
    )
    return bare.replace("rn", "m").replace("vv", "w").translate(_LOOKALIKES)


def says(text: str, phrase: Sequence[str]) -> bool:
    """Whether the words of `phrase` stand together in `text`, and are not denied: "Not saved" is not "saved"."""
    return any(not _is_denied(words, start, phrase) for words, start in _places(text, phrase))


def denies(text: str, phrase: Sequence[str]) -> bool:
    """Whether `text` has the words of `phrase` only to say that it is not so."""
    return any(_places(text, phrase)) and not says(text, phrase)


def is_news(description: str) -> bool:
    """Whether it ends in what has happened, as "Saved" and "the Message sent notice" do."""
    words = words_of(re.sub(rf" (?:{_KIND})$", "", description))
    return bool(words and _OUTCOME.fullmatch(words[-1]))


def written(description: str, reading: Reading, allowed: Callable[[Candidate], bool]) -> list[Candidate]:
    """All that says `description`, or the words that it puts before "message" or "dialog". Shortest first."""
    bare = re.fullmatch(
        rf"(?:the |an? )(?:(?:{_KIND}) (?=[\"“]))?(.+?)(?: (?:{_KIND}))?", description, re.IGNORECASE
    )
    phrases = [words_of(description), *([words_of(bare[1])] if bare else [])]
    found: list[Element] = []
    for element in sorted(reading.elements, key=lambda each: (each.role.is_container, len(each.text))):
        texts = (element.label, element.name) if element.role in TEXT_INPUTS else (element.text, element.name)
        has_it = any(says(text, phrase) for text in texts if text for phrase in phrases)
        holds_another = any(element in each.ancestors or element in (each.row, each.column) for each in found)
        if has_it and not (is_typed(element) or holds_another) and allowed(candidate_of(element)):
            found.append(element)
    return [candidate_of(each) for each in found]


def control_labelled(label: str, reading: Reading) -> Element | None:
    """Something that can be clicked and says exactly these words."""
    words = words_of(label)
    labelled = (
        each
        for each in reading.elements
        if not each.role.is_container and each.role not in INPUTS and State.BLOCKED not in each.states
        if words in map(words_of, (each.text, each.name, each.label)) and not is_typed(each)
    )
    return min(labelled, key=lambda each: each.role not in TOGGLES, default=None)


def _places(text: str, phrase: Sequence[str]) -> Iterator[tuple[tuple[str, ...], int]]:
    """The words of each sentence that has the phrase, and where in them it starts."""
    wanted = "".join(phrase)
    sentences = re.split(r"(?<=[^\W\d]{3}[.!?])\s", text)
    for words in map(words_of, sentences if len(phrase) < 3 else [text]):
        for start in range(len(words)):
            joined, end = "", start
            while end < len(words) and len(joined) < len(wanted):  # OCR drops and adds spaces
                joined, end = joined + words[end], end + 1
            if wanted and joined == wanted:
                yield words, start
    if len(sentences) > 1 and len(phrase) == 2 and not any(wanted in "".join(words_of(s)) for s in sentences):
        yield from _places(" ".join(words_of(text)), phrase)


def _is_denied(words: tuple[str, ...], start: int, phrase: Sequence[str]) -> bool:
    """By a negation or a count of none beside it, as still to come, or by a failure that it is no part of."""
    if _FAILURES.intersection(phrase):
        return bool(_NEGATIONS.intersection(words[max(start - 1, 0) : start]))
    earlier, after = words[:start], words[start + len(phrase) :]
    reach = range(max(start - _NEGATION_REACH, 0), start)
    if any(words[at] in _NEGATIONS and not _qualifies_another(words, at) for at in reach):
        return True
    if _OUTCOME.fullmatch(phrase[-1]):
        is_none = after[:1] and after[0] in _NONE and not _qualifies_another(after, 0)
        if is_none or _UNFINISHED.intersection(earlier[-1:]):
            return True
    reported = range(min(start + len(phrase) + 2, len(words)))
    return any(words[at] in _FAILURES and not _is_count_of_none(words, at) for at in reported)


def _is_count_of_none(words: tuple[str, ...], at: int) -> bool:
    """As in "Saved without errors" and "Saved, failed: 0"."""
    return (at > 0 and words[at - 1] in (*_NONE, "without")) or words[at + 1 :] == ("0",)


def _qualifies_another(words: tuple[str, ...], at: int) -> bool:
    """As in "Invoice no. 12 saved" and "0 errors, 5 saved"."""
    following = "".join(words[at + 1 : at + 2])
    is_number = words[at] == "no" and any(map(str.isdigit, following))
    return is_number or (words[at] in _NONE and following in (*_FAILURES, "warnings", "problems"))
