"""A locator's result, with every candidate that the screen contradicts taken out."""

from collections.abc import Callable
from dataclasses import replace

from pointsay.grounding.result import DOUBT, OBSTACLE, Candidate, Result, name_of
from pointsay.grounding.screen_text import candidate_of
from pointsay.grounding.strictness.anchors import missing_anchor
from pointsay.grounding.strictness.labels import Match, Wanted, field_after, match_of, takes_text
from pointsay.grounding.strictness.obstacles import dialog_over, obstacle
from pointsay.perception.elements import Reading
from pointsay.screen.scene import Scene

SURE = 0.7  # of a match that is not word for word
_RIVAL = 0.25
_TWIN = 0.001


def judged(
    wanted: Wanted,
    result: Result,
    scene: Scene,
    reading: Reading,
    excluded: Callable[[Candidate], str] = lambda candidate: "",
) -> Result:
    """`excluded` gives the caller's own reason against a candidate. A refusal has its reason as its note."""
    if result.status == "not_found":
        return result
    if result.source != "memory":  # that is what a person pointed at for these very words
        result = _uncontradicted(wanted, result, scene, reading, excluded)
    if wanted.to_act_on and result.target and (why := obstacle(result.target, scene, reading)):
        return _refused(result, why, OBSTACLE)
    return result


def _uncontradicted(
    wanted: Wanted, result: Result, scene: Scene, reading: Reading, excluded: Callable[[Candidate], str]
) -> Result:
    goes_by_words = result.source == "offline"  # a model has other reasons than a label's spelling
    wanted = wanted.as_matched(result)
    if wanted.to_type_in and result.target and (field := field_after(result.target, reading)):
        beside = replace(candidate_of(field), label=result.target.label, confidence=result.target.confidence)
        result = replace(result, candidates=(beside,))
    if result.target and (wanted.refused_colours or missing_anchor(wanted, result.target, reading)):
        result = _with_twins(result, reading)
    matches = {each: match_of(wanted, each, reading) for each in result.candidates}

    def objection(each: Candidate) -> str:
        name = name_of(each)
        if wanted.to_type_in and goes_by_words and not takes_text(wanted, each, reading):
            return f"{name} does not look like a field. To type there, click it in a step of its own."
        if matches[each] is Match.CONTRARY or (matches[each] is Match.OTHER and goes_by_words):
            return f"The closest is {name}, which is not the same."
        return missing_anchor(wanted, each, reading) or excluded(each)

    leaders = [result.target] if result.target else list(result.choices)
    covered = {each: wanted.to_act_on and dialog_over(each, scene, reading) for each in result.candidates}
    if not any(objection(each) or covered[each] for each in leaders):
        best = leaders[0]
        if not (result.target and goes_by_words) or matches[best] is Match.EXACT:
            return result
        if best.confidence >= SURE and not wanted.was_exact:
            return result
        return _refused(
            result, f"The closest is {name_of(best)}, which is not sure enough to be used unasked."
        )

    left = [each for each in result.candidates if not (objection(each) or covered[each])]
    rest = max(1 - sum(each.confidence for each in result.candidates if each not in left), 1e-6)
    exact = [each for each in left if matches[each] is Match.EXACT]
    rivals = exact or [each for each in left if each.confidence / rest >= _RIVAL]
    if rivals and matches[rivals[0]] >= (Match.EXACT if wanted.was_exact else Match.PART):
        rivals = [each for each in rivals if each.confidence >= _RIVAL * rivals[0].confidence]
        share = min(rivals[0].confidence / rest, 1.0)
        if len(rivals) > 1:
            return replace(result, status="ambiguous", candidates=tuple(rivals))
        # Its like in another row or behind a dialog may have drawn nearly all of the locator's belief.
        is_twin = exact and any(
            (each.label, each.role) == (exact[0].label, exact[0].role) for each in leaders
        )
        if is_twin or share >= SURE:
            return replace(
                result, status="found", candidates=(replace(rivals[0], confidence=max(share, SURE)),)
            )
    first = next(each for each in leaders if each not in left)
    why = objection(first)
    return _refused(result, why) if why else _refused(result, covered[first] or "", OBSTACLE)


def _with_twins(result: Result, reading: Reading) -> Result:
    """The locator may have left out a control just like its choice, which the description fits better."""
    best, boxes = result.candidates[0], {each.box for each in result.candidates}
    others = (
        candidate_of(each) for each in reading.elements if each.box not in boxes and each.role is best.role
    )
    twins = (replace(each, confidence=_TWIN) for each in others if best.label and each.label == best.label)
    return replace(result, candidates=(*result.candidates, *twins))


def _refused(result: Result, why: str, kind: str = DOUBT) -> Result:
    return replace(result, status="not_found", note=why, details={**result.details, kind: True})
