"""What a person's verdict makes of a case. Nothing here is saved or shown."""

from collections.abc import Sequence
from dataclasses import replace

from pointsay.errors import BadInput
from pointsay.evaluation.answers import BARE_POINT
from pointsay.evaluation.box_formats import Corners
from pointsay.evaluation.box_snapping import boxes_at
from pointsay.evaluation.case import PLAIN_KINDS, Case
from pointsay.evaluation.scoring import UNREADABLE, CaseScore
from pointsay.grounding.result import Candidate, Result, Status
from pointsay.perception.elements import Reading


def right(case: Case, result: Result, reading: Reading | None) -> Case:
    """`result` is right. A point outside the boxes that the case already has adds one more."""
    if result.details.get(UNREADABLE):
        raise BadInput("That reply has no answer in it. Draw the right box, or say that it is not on screen.")
    if not case.lacks_box and CaseScore(case, result).right:
        return case
    if target := result.target:
        box = _box_of(target, reading if result.details.get(BARE_POINT) else None)
        return replace(_expecting(case, "found", boxes=[*case.boxes, box]), outline=case.outline)
    return absent(case) if result.status == "not_found" else ambiguous(case, result)


def wrong(case: Case, result: Result) -> Case:
    """`result` is wrong. What the case says against it stays; otherwise it is left waiting for a box."""
    if not CaseScore(case, result).right:
        return case
    target = result.target
    others = [
        box for box in case.boxes if target and not _expecting(case, "found", [box]).is_hit_by(target.point)
    ]
    return _expecting(case, "found", boxes=others)


def absent(case: Case) -> Case:
    return _expecting(case, "not_found")


def ambiguous(case: Case, result: Result | None) -> Case:
    """The rivals are the boxes drawn so far, or else the choices that `result` offers."""
    offered = result.choices if result and result.status == "ambiguous" else ()
    return _expecting(case, "ambiguous", rivals=case.rivals or case.boxes or [each.box for each in offered])


def boxed(case: Case, boxes: Sequence[Corners], *, as_rivals: bool = False) -> Case:
    if as_rivals:
        return _expecting(case, "ambiguous", rivals=boxes)
    is_first_kept = bool(boxes) and case.boxes[:1] == (boxes[0],)
    return replace(_expecting(case, "found", boxes=boxes), outline=case.outline if is_first_kept else ())


def _expecting(
    case: Case, expected: Status, boxes: Sequence[Corners] = (), rivals: Sequence[Corners] = ()
) -> Case:
    keeps_kind = expected == case.expected or (expected == "found" and case.kind not in PLAIN_KINDS.values())
    kind = case.kind if keeps_kind else PLAIN_KINDS[expected]
    return replace(case, expected=expected, boxes=tuple(boxes), rivals=tuple(rivals), kind=kind, outline=())


def _box_of(target: Candidate, reading: Reading | None) -> Corners:
    return next(iter(boxes_at(target.point, reading, containers=False)), target.box)
