"""What to answer, given what the offline locator and a model each said. Nothing here asks either."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pointsay.grounding.result import Candidate, Result, Status
from pointsay.grounding.vision.snapping import Spot, are_one
from pointsay.perception.elements import Role

# A model does not say how sure it is, so these only rank the kinds of evidence.
AGREED, CHECKED, UNCHECKED, DISPUTED, DOUBTED = 0.9, 0.8, 0.7, 0.5, 0.2
_LONGEST_NAME = 3  # words; a longer description tells what a thing does, which its label need not repeat
_FILLER = {"the", "a", "an", "on", "box", "menu", *(word for role in Role for word in role.split())}


@dataclass(frozen=True)
class Opinions:
    description: str
    offline: Result | None  # None when only the model is asked
    spots: Sequence[Spot]  # the model's answer, then any rivals that it named
    says_absent: bool
    can_point: bool  # False after a failed calibration
    refuses: bool  # whether the model is of a kind that ever says "not there"

    @property
    def support(self) -> Candidate | None:
        """The offline candidate that the model chose."""
        if not self.offline or not self.spots:
            return None
        return next((each for each in _offered(self.offline) if are_one(each, self.spots[0].candidate)), None)

    @property
    def needs_check(self) -> bool:
        """Whether the point would be `found` on the model's word, against what is to be seen offline."""
        if len(self.spots) != 1 or not self.can_point:
            return False
        return self.offline.status == "not_found" if self.offline else self.spots[0].is_blank


def weigh(evidence: Opinions, *, confirmed: bool, denied: bool) -> Result:
    """`confirmed` is whether a closer look found the same thing; `denied`, whether it said "not there"."""
    offline = evidence.offline or Result("not_found")
    if not evidence.spots:
        return _without_a_point(offline, evidence.says_absent)
    spot, support = evidence.spots[0], evidence.support
    pointed = [_with(each.candidate, DISPUTED, "the model's choice") for each in evidence.spots]
    if not evidence.can_point:
        return _choice([*_offered(offline), *pointed], "This model failed its test, so check its choice.")
    if len(pointed) > 1:
        return _choice([*pointed, *_offered(offline)], "The model pointed at more than one thing.")
    if support:
        return _agreed(evidence.description, support, offline)
    if offline.status != "not_found":
        first, second = (_offered(offline), pointed) if spot.is_blank else (pointed, _offered(offline))
        return _choice([*first, *second], "The model and the offline search disagree.")
    if not evidence.needs_check:
        return _result("found", [_with(spot.candidate, CHECKED if confirmed else UNCHECKED)])
    if confirmed and not _is_likely_guess(evidence):
        return _result("found", [_with(spot.candidate, CHECKED)])
    if denied or (spot.is_blank and not confirmed):
        doubted = _with(spot.candidate, DOUBTED, "the model's first guess")
        note = "The model pointed at something, but did not stand by it on a closer look."
        return _result("not_found", [doubted, *offline.candidates], note)
    return _choice(pointed, "Only the model sees this, and it could not be confirmed.")


def _without_a_point(offline: Result, says_absent: bool) -> Result:
    if not says_absent:
        return dataclasses.replace(offline, note="The model gave no point on the screen.")
    if offline.status == "not_found":
        return _result("not_found", offline.candidates, "The model says that it is not there.")
    return _choice(_offered(offline), "The model says that it is not there; this is the closest match.")


def _agreed(description: str, chosen: Candidate, offline: Result) -> Result:
    others = [each for each in offline.candidates if each is not chosen]
    has_twin = offline.status == "ambiguous" and any(each.label == chosen.label for each in others)
    if has_twin and _words(description) <= _words(chosen.label):
        # A model never asks which one. With nothing but the shared label to go on, its pick is a toss-up.
        return _choice([chosen, *others], "Several things have this name. The model would take the first.")
    return _result("found", [_with(chosen, max(chosen.confidence, AGREED), chosen.reason), *others])


def _is_likely_guess(evidence: Opinions) -> bool:
    """A model that never refuses repeats its guess, so a name unlike the element's stays in doubt."""
    element, wanted = evidence.spots[0].element, _words(evidence.description)
    if evidence.refuses or not element:
        return False
    text = "" if element.role is Role.ICON else element.text  # a glyph may have been read as a letter
    own = _words(f"{text} {element.name} {element.label} {element.description}")
    is_name = len(wanted) <= _LONGEST_NAME or re.search(r'[0-9"“]', evidence.description)
    return bool(own and is_name and not wanted <= own)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - _FILLER


def _offered(offline: Result) -> Sequence[Candidate]:
    return {"found": offline.candidates[:1], "ambiguous": offline.candidates, "not_found": ()}[offline.status]


def _with(candidate: Candidate, confidence: float, reason: str = "") -> Candidate:
    return dataclasses.replace(candidate, confidence=confidence, reason=reason)


def _choice(candidates: Iterable[Candidate], note: str) -> Result:
    capped = (_with(each, min(each.confidence, DISPUTED), each.reason) for each in candidates)
    return _result("ambiguous", capped, note)


def _result(status: Status, candidates: Iterable[Candidate], note: str = "") -> Result:
    """The order given is the ranking, so no confidence is left above the one before it."""
    kept: list[Candidate] = []
    for each in candidates:
        if not any(are_one(each, other) for other in kept):
            kept.append(_with(each, min(each.confidence, kept[-1].confidence), each.reason) if kept else each)
    return Result(status, tuple(kept), source="model", note=note)
