"""Steps that take a value from the screen: `read`, and `expect X to say "T"`."""

import asyncio
import re
import time
from collections.abc import Callable

from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.errors import TargetNotFound
from pointsay.grounding.values import after_marker, value_at
from pointsay.language.step import MASK, Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import Done, Halt, doubt_in
from pointsay.screen.comparing import changed_content

_REPAINT_SECONDS = 2.0  # after a click, for a value that has not changed since to do so
_REPAINT_POLL_SECONDS = 0.1


async def read(attempt: Attempt, step: Step) -> Done:
    seconds = attempt.limit()
    if attempt.pointed:
        preview = await attempt.target()
        value = await _value_in(attempt, step, preview)
    else:
        await attempt.announce()
        preview, value = await _await_value(attempt, step, seconds, lambda _: True)
        if value is not None and await _is_repainted(attempt, preview):
            preview, value = await _await_value(attempt, step, max(seconds, _REPAINT_SECONDS), lambda _: True)
    if value is None:
        raise _no_value(step, preview, seconds)
    if step.secret:
        attempt.services.secrets.add(value)
    return Done(f'Read "{MASK if step.secret else summaries.shortened(value)}"', checked=True, value=value)


async def expect_text(attempt: Attempt, step: Step, seconds: float) -> Done:
    wanted, place = _bare(step.expected or ""), summaries.shortened(step.target)
    if not attempt.options.is_condition:
        await attempt.announce()
    preview, value = await _await_value(attempt, step, seconds, lambda text: _bare(text) == wanted)
    if attempt.options.is_condition:
        return Done(value=value is not None and _bare(value) == wanted)
    if value is None:
        raise _no_value(step, preview, seconds)
    if _bare(value) != wanted:
        text = summaries.shortened(attempt.services.secrets.masked(value))
        raise Halt(TargetNotFound(f'"{place}" says "{text}", which is not what was expected.'), preview)
    return Done(f'"{place}" says what was expected', checked=True)


async def _await_value(
    attempt: Attempt, step: Step, seconds: float, will_do: Callable[[str], bool]
) -> tuple[Preview, str | None]:
    value: str | None = None

    async def has_value(preview: Preview) -> bool:
        nonlocal value
        value = await _value_in(attempt, step, preview)
        return value is not None and will_do(value)

    await attempt.watcher.settle(step.target, waiting=True)
    look = Step("hover", step.target) if step.target else Step("wait")
    preview, _ = await attempt.until(look, "read", has_value, seconds)
    return preview, value


async def _value_in(attempt: Attempt, step: Step, preview: Preview) -> str | None:
    if preview.status != "found":
        return None
    reading = await attempt.read(preview.scene)
    if step.part:
        return after_marker(step.part, preview.targets[0] if preview.targets else None, reading)
    return value_at(step.target, preview.targets[0], reading, preview.scene)


async def _is_repainted(attempt: Attempt, preview: Preview) -> bool:
    """A program may close its dialog at once and redraw its cells later. Wait for that, if it may be due."""
    last, frame = attempt.watcher.last, preview.scene.frame
    if last is None or not last.patience or last.is_met or not preview.targets:
        return False
    target, capture = preview.targets[0].box, attempt.services.controller.desktop.capture
    row = target._replace(right=min(target.right + 4 * target.width, frame.box.right)).intersection(frame.box)
    area = row and last.before.box_to_image(frame.box_to_desktop(row))
    window = preview.window
    was_covered = window and last.preview.window and window.id != last.preview.window.id
    if not (row and area) or area.intersection(last.before.box) != area:
        return False
    change = await asyncio.to_thread(changed_content, last.before, frame, area)
    if change and not was_covered:
        return False  # it is the input's own doing
    while time.monotonic() - last.time < _REPAINT_SECONDS:
        await asyncio.sleep(_REPAINT_POLL_SECONDS)
        now = await asyncio.to_thread(capture.grab, frame.box_to_desktop(frame.box))
        if await asyncio.to_thread(changed_content, frame, now, row):
            last.is_settled = False
            return True
    return False


def _no_value(step: Step, preview: Preview, seconds: float) -> Halt:
    if preview.status != "found":
        return doubt_in(preview, seconds)
    if step.part:
        return Halt(
            TargetNotFound(f'No single text has something after "{summaries.shortened(step.part)}".'), preview
        )
    name = summaries.name_of(preview.targets[0])
    advice = "If it heads a column, name a row too, as in: the Total in the row for 1043"
    return Halt(TargetNotFound(f"There is no value to read at {name}. {advice}"), preview, can_point=True)


def _bare(text: str) -> str:
    return re.sub(r"\s", "", text.casefold())
