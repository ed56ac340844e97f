"""Steps for the practice window, each with what the window must report afterwards."""

import contextlib
import copy
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pointsay.bootstrap import Services
from pointsay.control.log import ActionLog
from pointsay.control.preview import Preview
from pointsay.errors import DesktopError, NotAsSaid
from pointsay.language.step import Step
from pointsay.practice.contents import COUNTRIES, NOTES_TITLE, ORDERS, TITLE, TOPICS
from pointsay.practice.window import PracticeWindow
from pointsay.runner import Guard, Policy, Prompter, StepResult, StepRunner
from pointsay.screen.scene import Window
from pointsay.screen.stacking import window_of

_NAME = "Zoë Müller"
_EMAIL = "zoe@example.org"
_SECONDS = 10


@dataclass(frozen=True)
class Trial:
    step: str | Step
    state: Mapping[str, Any] = field(default_factory=dict)
    value: object = None  # what the step must read


BASICS = (
    Trial("click New customer", {"clicked": "New customer"}),
    Trial(f'type "{_NAME}" into the Name field', {"name": _NAME}),
    Trial("click the Send the newsletter checkbox", {"newsletter": True}),
    Trial("click the Save button", {"status": "Saved"}),
)

# These need the extended window. None depends on another.
ABILITIES = {
    "Typing, read back": Trial(f'type "{_EMAIL}" into the Email field', {"email": _EMAIL}),
    "Choosing": Trial(f'choose "{COUNTRIES[-1]}" in Country', {"country": COUNTRIES[-1]}),
    "Ticking": Trial("tick Pays by invoice", {"invoice": True}),
    "Scrolling to a target": Trial(f"tick {TOPICS[-1]}", {"topics": [TOPICS[-1]]}),
    "Reading a table": Trial(Step("save table", "the Orders table"), value=list(map(list, ORDERS))),
    "Menu paths": Trial("File > Start over", {"status": "The list is empty"}),
}
WINDOW_ABILITIES = {
    "Switching windows": Trial(f'switch to "{NOTES_TITLE}"', {"notes": "active"}),
    "Closing a window": Trial(f'close the "{NOTES_TITLE}" window', {"notes": "closed"}),
}


class _OnlyOnPractice(Prompter, Guard):
    def doing(self, preview: Preview) -> None:
        under = [window_of(preview.scene, each.point) for each in preview.targets]
        if any(window and window.title != TITLE for window in under):
            raise DesktopError("Another window covers the practice window. Move it away, then try again.")

    def may_reach(self, window: Window) -> bool:
        return window.title in (TITLE, NOTES_TITLE)


@contextlib.contextmanager
def practice_runner(services: Services) -> Iterator[StepRunner]:
    """It asks no model, and neither uses the person's remembered targets nor adds to their log."""
    with tempfile.TemporaryDirectory(prefix="pointsay-practice-", ignore_cleanup_errors=True) as folder:
        apart, limits = copy.copy(services), _OnlyOnPractice()
        apart.controller, apart.offline = services.controller, services.offline
        apart.locator, apart.log = services.offline, ActionLog(Path(folder) / "log.sqlite")
        yield StepRunner(apart, Policy("practice", act_seconds=_SECONDS), limits, limits)


async def carry_out(trial: Trial, runner: StepRunner, practice: PracticeWindow) -> StepResult:
    """Raises unless the window itself confirms the step."""
    step = trial.step
    result = (await runner.run_line(step))[-1] if isinstance(step, str) else await runner.run(step)
    result.or_raise()
    if trial.value is not None and result.value != trial.value:
        raise NotAsSaid("What was read is not what the practice window shows.")
    if not await practice.reports(trial.state, seconds=_SECONDS):
        raise DesktopError(
            f"The practice window did not receive the step: {step}. "
            "Leave the mouse and keyboard alone while it runs, and try again."
        )
    return result
