"""From a recording to a flow: its steps, its variables, and the message that ends a row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pointsay.errors import BadInput
from pointsay.flows.flow import Flow
from pointsay.flows.sheets import Sheet
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.screen_text import is_typed
from pointsay.language.step import Step, quoted
from pointsay.perception.elements import Role
from pointsay.recording.binding import bound_steps
from pointsay.recording.gestures import gestures_in
from pointsay.recording.recorder import Recorder
from pointsay.recording.screens import Screens, Worded
from pointsay.recording.switching import with_switches
from pointsay.recording.wording import Wording
from pointsay.screen.scene import Scene

_OFFER = "This showed after the last step. Take it out if it does not show for every row."
_OUTCOME = re.compile(
    r"\b\w{3,}(?:ed|fully)\b|\b(?:sent|done|paid|thanks?|success|complete)\b", re.IGNORECASE
)
_FEW = 2  # new texts. Where more have come, as with a new page, most are no message.
_NOT_MESSAGES = (Role.TITLE_BAR, Role.ROW, Role.MENU_BAR, Role.TOOLBAR)


@dataclass(frozen=True)
class Recording:
    steps: tuple[Worded, ...]

    def flow(self, name: str, sheet: Sheet | None) -> Flow:
        """A step's comment says what to check in it."""
        return Flow(name).with_steps(bound_steps(self.steps, sheet))


def recording_from(
    recorder: Recorder, offline: OfflineLocator, ignored: Iterable[Iterable[str]]
) -> Recording:
    """`ignored` are Pointsay's own chords. This blocks."""
    screens = Screens(offline)
    gestures = gestures_in(recorder.moments, recorder.last, [frozenset(each) for each in ignored])
    gestures = with_switches(gestures, screens)
    last = (gestures[-1].before, gestures[-1].after) if gestures else None
    return with_message(Wording(gestures, screens).steps(), last, screens)


def with_message(steps: Sequence[Worded], last: tuple[Scene, Scene] | None, screens: Screens) -> Recording:
    """`last` is the screen before and after the last step. This blocks."""
    if not steps:
        raise BadInput("Nothing was recorded. Start again, and do the job in its own program.")
    values = [value for each in steps for value in (each.step.text, *each.step.values) if value]
    may_send = steps[-1].step.verb in ("click", "press", "menu")
    if last and may_send and (message := _message(*last, screens, values)):
        return Recording((*steps, Worded(Step("wait for", quoted(message)), _OFFER)))
    return Recording(tuple(steps))


def _message(before: Scene, after: Scene, screens: Screens, values: Sequence[str]) -> str:
    """Of the text that has come up, the part that is the same for every row and most like a sentence."""
    old = [each.text.casefold() for each in screens.elements(before)]
    new = [
        each.text
        for each in screens.elements(after)
        if each.role is Role.TEXT and not is_typed(each) and each.text.casefold() not in old
        if not any(holder.role in _NOT_MESSAGES for holder in each.ancestors)
    ]
    own = "|".join([*map(re.escape, sorted(values, key=len, reverse=True)), r"\S*\d\S*", r"[^\w\s']"])
    parts = [(part.strip(), text) for text in new for part in re.split(own, text)]
    fresh = [
        (bool(_OUTCOME.search(part)), " " in part, part)
        for part, text in parts
        if len(part) > 3 and not any(part.casefold() in each for each in old)
        if _OUTCOME.search(text) or text.endswith((".", "!")) or len(new) <= _FEW
    ]
    return max(fresh, key=lambda each: each[:2])[2] if fresh else ""
