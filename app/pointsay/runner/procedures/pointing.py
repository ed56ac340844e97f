"""Steps that name no result: clicks, drags, keys, and actions that came as coordinates."""

from pointsay.actions import CLA, TypeAction, WaitAction
from pointsay.language.step import Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.procedures.typing import type_text
from pointsay.runner.procedures.waiting import pause
from pointsay.runner.step_result import Done


async def send_once(attempt: Attempt, step: Step) -> Done:
    await attempt.send(await attempt.target(step, "point" if step.verb == "hover" else "act"))
    return Done()


async def send_action(attempt: Attempt, action: CLA) -> Done:
    if isinstance(action, WaitAction):
        return await pause(attempt, action.time / 1000)
    if isinstance(action, TypeAction) and not action.enter_after:
        return await type_text(attempt, Step("type", text=action.text))
    await attempt.send(await attempt.target())
    return Done()
