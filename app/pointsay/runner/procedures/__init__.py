"""How each kind of step is carried out and checked. A new kind is one entry in `_PROCEDURES`."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pointsay.control.preview import Preview
from pointsay.errors import BadInput
from pointsay.language.kinds import understood
from pointsay.language.step import Step, Verb
from pointsay.runner.attempt import Attempt
from pointsay.runner.finder import Purpose
from pointsay.runner.procedures import (
    cell_ranges,
    menu_paths,
    pointing,
    programs,
    reading,
    saving_tables,
    scrolling,
    typing,
    waiting,
    windows,
)
from pointsay.runner.procedures.controls import steps as controls
from pointsay.runner.step_result import Done


class Procedure(NamedTuple):
    run: Callable[[Attempt, Step], Awaitable[Done]]
    purpose: Purpose = "act"  # for which its target is looked for
    look: Callable[[Attempt, Step], Awaitable[Preview]] | None = None  # if the locator does not find it


_PROCEDURES: dict[Verb, Procedure] = {
    "click": Procedure(pointing.send_once),
    "double-click": Procedure(pointing.send_once),
    "triple-click": Procedure(pointing.send_once),
    "right-click": Procedure(pointing.send_once),
    "middle-click": Procedure(pointing.send_once),
    "hover": Procedure(pointing.send_once, "point"),
    "drag": Procedure(pointing.send_once),
    "press": Procedure(pointing.send_once),
    "open": Procedure(programs.open_thing),
    "select range": Procedure(cell_ranges.select_range),
    "menu": Procedure(menu_paths.follow),
    "switch to": Procedure(windows.switch_to),
    "close": Procedure(windows.close),
    "launch": Procedure(programs.launch),
    "go to": Procedure(programs.go_to),
    "select": Procedure(controls.select, "pick"),
    "choose": Procedure(controls.select, "pick"),
    "set": Procedure(controls.set_value, "set"),
    "type": Procedure(typing.type_text, "type"),
    "clear": Procedure(typing.clear, "type"),
    "tick": Procedure(controls.tick, "tick"),
    "untick": Procedure(controls.tick, "tick"),
    "scroll": Procedure(scrolling.scroll, "point"),
    "scroll to": Procedure(scrolling.scroll_to),
    "wait": Procedure(waiting.wait),
    "wait for": Procedure(waiting.wait_for),
    "expect": Procedure(waiting.wait_for),
    "read": Procedure(reading.read, "read"),
    "save table": Procedure(saving_tables.save_table, "read", saving_tables.first_look),
}


def check_known(step: Step) -> None:
    if step.verb not in _PROCEDURES:
        raise BadInput(
            f'This was understood as "{understood(step)}", which Pointsay cannot do. Say what to click.'
        )


def purpose_of(step: object) -> Purpose:
    if isinstance(step, Step) and step.verb in ("choose", "select") and step.target and step.values:
        return "set"
    return _PROCEDURES[step.verb].purpose if isinstance(step, Step) and step.verb in _PROCEDURES else "act"


async def carry_out(attempt: Attempt) -> Done:
    step = attempt.step
    if not isinstance(step, Step):
        return await pointing.send_action(attempt, step)
    check_known(step)
    attempt.step = step = await windows.in_named_window(attempt, step)
    return await _PROCEDURES[step.verb].run(attempt, step)


async def first_look(attempt: Attempt) -> Preview:
    step = attempt.step
    if isinstance(step, Step) and step.verb in _PROCEDURES and (look := _PROCEDURES[step.verb].look):
        return await look(attempt, step)
    return await attempt.look(attempt.step, purpose_of(attempt.step), attempt.options.scene)
