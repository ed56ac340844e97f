"""The procedures themselves. Each has its control confirmed once, and then works it as its kind needs."""

from dataclasses import replace

from pointsay.language.step import Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.finder import Purpose
from pointsay.runner.procedures.controls import toggles
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.step_result import Done


async def tick(attempt: Attempt, step: Step) -> Done:
    control, is_on = await _confirmed(attempt, step, "tick"), step.verb == "tick"
    done = await toggles.switch(control, control.target, "on" if is_on else "off", control.name)
    return replace(done, summary=done.summary or f"{'Ticked' if is_on else 'Unticked'} {control.name}")


async def _confirmed(attempt: Attempt, step: Step, purpose: Purpose) -> Control:
    preview = await attempt.target(step, purpose)
    return Control(attempt, preview, await attempt.read(preview.scene))
