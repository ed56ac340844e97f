"""What a look at the screen answers, whoever looked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pointsay.errors import BadInput
from pointsay.perception.elements import Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene

Status = Literal["found", "ambiguous", "not_found"]
EXIT_CODES: dict[Status, int] = {"found": 0, "not_found": 1, "ambiguous": 3}
STATUS_COLOURS: dict[Status, str] = {"found": "#e8175d", "ambiguous": "#b45309", "not_found": "#64748b"}
MAX_DESCRIPTION = 2000
DOUBT = "doubt"
"""In a result's details: the best match contradicts its description, and the note says how."""
OBSTACLE = "obstacle"
"""In a result's details: the target is there but would not take the input, and the note says why."""
_RIVAL_SHARE = 0.15


@dataclass(frozen=True)
class Candidate:
    """One thing that may be meant, in the pixels of the picture that was looked at."""

    point: ImagePoint
    box: Box
    label: str
    confidence: float
    role: Role | None = None
    reason: str = ""  # a few words that follow the label: "in the row of 1043"


@dataclass(frozen=True)
class Result:
    """`candidates` come best first. When nothing was found they are the closest things seen."""

    status: Status
    candidates: tuple[Candidate, ...] = ()
    source: str = "offline"
    note: str = ""  # a plain sentence for the person, such as why a model could not help
    details: Mapping[str, Any] = field(default_factory=dict)  # JSON for the log: tokens, the raw reply

    @property
    def target(self) -> Candidate | None:
        return self.candidates[0] if self.status == "found" and self.candidates else None

    @property
    def choices(self) -> tuple[Candidate, ...]:
        """The candidates worth putting to a person: the real rivals, or else the few closest things."""
        if self.status != "ambiguous":
            return self.candidates[:3]
        near = sum(
            each.confidence >= self.candidates[0].confidence * _RIVAL_SHARE for each in self.candidates
        )
        return self.candidates[: min(max(near, 2), 9)]

    @property
    def offered(self) -> tuple[Candidate, ...]:
        """The `choices` as a window numbers them: those that read the same go from the top down."""
        if len({each.label for each in self.choices}) > 1:
            return self.choices
        return tuple(sorted(self.choices, key=lambda each: (each.point.y, each.point.x)))

    def to_json(self, frame: Frame | None = None) -> dict[str, Any]:
        """The published form: in desktop coordinates when given the live `frame`, else in image pixels."""
        candidates = [
            {
                "point": list(frame.to_desktop(each.point) if frame else each.point),
                "box": list(frame.box_to_desktop(each.box) if frame else each.box),
                "label": each.label,
                "confidence": round(each.confidence, 3),
            }
            for each in self.candidates
        ]
        return {
            "status": self.status,
            "point": candidates[0]["point"] if self.target else None,
            "box": candidates[0]["box"] if self.target else None,
            "confidence": candidates[0]["confidence"] if candidates else 0.0,
            "source": self.source,
            "candidates": candidates,
        }


class Locator(Protocol):
    async def locate(self, description: str, scene: Scene) -> Result:
        """Find `description` without blocking the event loop. A fault raises; it is never `not_found`."""


def shortened(text: str, most: int = 60) -> str:
    line = text.replace("\n", "↵").replace("\t", "→")
    line = "".join(letter if letter.isprintable() else " " for letter in line[: most + 1])
    return line if len(line) <= most else f"{line[: most - 1]}…"


def name_of(candidate: Candidate) -> str:
    if candidate.label:
        return f'"{shortened(candidate.label)}"'
    return f"the {candidate.role}" if candidate.role else "the marked point"


def checked_description(text: str) -> str:
    if len(text) > MAX_DESCRIPTION:
        raise BadInput(
            f"The description has {len(text):,} characters and the limit is {MAX_DESCRIPTION:,}. "
            "Name the thing in a few words."
        )
    if not text.strip():
        raise BadInput('The description is empty. Say what to look for, such as "the Save button".')
    return " ".join(text.split())
