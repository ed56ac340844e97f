"""Noticing that an agent goes round in a circle."""

from collections import Counter
from collections.abc import Sequence

from pointsay.actions import CLA
from pointsay.agents.action_kinds import is_passive
from pointsay.agents.errors import Stuck
from pointsay.screen.comparing import looks_same
from pointsay.screen.frame import Frame

MOST_TRIES = 3
MOST_WAITS = 20  # watching a still screen is how one waits for a slow program
HINT = "You have now tried this more than once and the screen did not change. Try something different."


class LoopDetector:
    """Counts each turn's steps since the screen last changed."""

    def __init__(self) -> None:
        self._tries: Counter[str] = Counter()

    def check(self, actions: Sequence[CLA], mistake: str | None) -> None:
        """Raise `Stuck` rather than let a step that has had its tries be done again."""
        key = _key(actions, mistake)
        if self._tries[key] >= (MOST_TRIES if key else MOST_WAITS):
            what = "tried the same step" if key else "waited or looked"
            raise Stuck(
                f"The agent {what} {self._tries[key]} times and nothing changed, so the task was ended. "
                "Do that part yourself or reword the task, then start again."
            )

    def record(self, actions: Sequence[CLA], mistake: str | None, before: Frame, after: Frame) -> str | None:
        """Count a turn, and return a hint for the model if it needs one."""
        if not looks_same(before, after):
            self.clear()
            return None
        key = _key(actions, mistake)
        self._tries[key] += 1
        return HINT if key and self._tries[key] > 1 else None

    def clear(self) -> None:
        self._tries.clear()


def _key(actions: Sequence[CLA], mistake: str | None) -> str:
    sent = (each.model_dump(exclude={"reasoning", "logs"}) for each in actions if not is_passive(each))
    return "".join(map(repr, sent)) + (mistake or "")
