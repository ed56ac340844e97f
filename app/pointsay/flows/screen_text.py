"""What the screen says, word for word: whether some text shows, and the value at a target."""

import math
import re
from collections.abc import Callable, Sequence

from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.grounding.offline import words_of
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Element, Reading, Role, State

_NEGATIONS = frozenset("not no never cannot cant couldnt wasnt isnt hasnt wont nothing".split())  # noqa: SIM905
_NEGATION_REACH = 3  # words: could not be saved
_KIND = r"message|text|label|notice|notification|banner|heading|title|dialog|window|page|popup|confirmation"
_FARTHEST_VALUE = 25  # lines of text, from its caption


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


def says(text: str, phrase: Sequence[str]) -> bool:
    """Whether the words of `phrase` stand together in `text`, and are not denied: "Not saved" is not "saved"."""
    words, wanted = words_of(text), "".join(phrase)
    for start in range(len(words)):
        joined, end = "", start
        while end < len(words) and len(joined) < len(wanted):  # OCR drops and adds spaces
            joined, end = joined + words[end], end + 1
        if (
            wanted
            and joined == wanted
            and not _NEGATIONS & set(words[max(start - _NEGATION_REACH, 0) : start])
        ):
            return True
    return False


def written(description: str, reading: Reading, allowed: Callable[[Candidate], bool]) -> Candidate | None:
    """Something that says `description`, or the words that it puts before "message" or "dialog"."""
    bare = re.fullmatch(
        rf"(?:the |an? )(?:(?:{_KIND}) (?=[\"“]))?(.+?)(?: (?:{_KIND}))?", description, re.IGNORECASE
    )
    phrases = [words_of(description), *([words_of(bare[1])] if bare else [])]
    for element in sorted(reading.elements, key=lambda each: (each.role.is_container, len(each.text))):
        texts = (element.label, element.name) if element.role in TEXT_INPUTS else (element.text, element.name)
        has_it = any(says(text, phrase) for text in texts if text for phrase in phrases)
        if has_it and not is_typed(element) and allowed(candidate := candidate_of(element)):
            return candidate
    return None


def value_at(description: str, target: Candidate, reading: Reading) -> str | None:
    """What a field holds, or what follows the caption that `description` names. None if nothing does."""
    element = element_of(target, reading)
    if element is None or element.role is Role.PASSWORD:
        return None
    if element.role in TOGGLES:
        return "yes" if State.CHECKED in element.states else "no"
    if element.role in INPUTS:
        return element.text.strip().strip("|").strip()  # the caret
    said, text = set(words_of(description)), (element.text or element.name).strip()
    if not text or not set(words_of(text)) <= said:
        return _after_caption(text, said) if text else None
    value = _beside(element, reading)
    return value.text.strip() if value else None


def _after_caption(text: str, said: set[str]) -> str:
    """`1043`, of "Saved. Order number: 1043" when asked for the order number."""
    pieces = list(re.finditer(r"[^\s:#]+", text))
    named = [at for at, piece in enumerate(pieces) if (words := words_of(piece[0])) and set(words) <= said]
    for at in named:
        rest = text[pieces[at].end() :]
        if at + 1 not in named and (
            found := re.fullmatch(r"\s*[:#]+\s*(.+)|(?: is)?\s+(\S*\d.*)", rest, re.DOTALL)
        ):
            return found[1] or found[2]
    return text


def _beside(caption: Element, reading: Reading) -> Element | None:
    """The nearest text to the right of it, or else just under it."""
    box, line = caption.box, reading.text_height
    others = [
        each
        for each in reading.elements
        if (each.text or each.role in TEXT_INPUTS)
        and not each.role.is_container
        and each.window is caption.window
        if each.role not in (Role.BUTTON, Role.PASSWORD) and not each.box.contains(box.centre)
    ]
    end = max((word.box.right for word in caption.words), default=box.right)
    right = [
        e
        for e in others
        if e.box.top < box.centre.y < e.box.bottom and -2 <= e.box.left - end < _FARTHEST_VALUE * line
    ]
    under = [
        e for e in others if abs(e.box.left - box.left) < line and -2 <= e.box.top - box.bottom < 1.2 * line
    ]
    nearest = min(right, key=lambda each: each.box.left, default=None) or min(
        under, key=lambda each: each.box.top, default=None
    )
    return None if nearest and nearest.text.endswith(":") else nearest


def in_place_of(target: Fingerprint, reading: Reading) -> Candidate | None:
    """The text that stands where a value was pointed at. It says something else in every row."""
    line = (
        reading.text_height if abs(reading.text_height / target.line_height - 1) > 0.2 else target.line_height
    )
    to_left_edge = (target.size[0] / target.line_height - 1) * line / 2
    guesses = [
        (anchor.box.centre.x + each.dx * line, anchor.box.centre.y + each.dy * line)
        for each in target.neighbours
        for anchor in reading.elements
        if anchor.text == each.text and not anchor.role.is_container
    ]
    agreeing = max(([b for b in guesses if math.dist(a, b) < line] for a in guesses), key=len, default=[])
    if not agreeing or 2 * len(agreeing) < len(target.neighbours):
        return None
    x, y = agreeing[0]
    under = (reading.at((x + shift, y)) for shift in (0, -to_left_edge, to_left_edge))
    return next((candidate_of(each) for each in under if each and each.text), None)
