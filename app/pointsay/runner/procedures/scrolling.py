"""Turning the wheel: by a number of notches, or until something shows."""

import asyncio
import time
from dataclasses import replace

from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.errors import TargetNotFound
from pointsay.language.step import Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import Done, Halt
from pointsay.screen.comparing import looks_same

SCROLL_SECONDS = 120.0
_STILL_SCROLLS = 2  # that move nothing, before the end counts as reached


async def scroll(attempt: Attempt, step: Step) -> Done:
    if not step.until:
        await attempt.send(await attempt.target(step, "point"))
        return Done()
    showed = Done(f'Scrolled until "{summaries.shortened(step.until)}" showed', checked=True)
    if attempt.pointed and attempt.pointed.descriptions == (step.until,):
        return showed
    seconds, unmoved, before = attempt.limit(SCROLL_SECONDS), 0, None
    deadline, place = time.monotonic() + seconds, attempt.pointed and await attempt.target()
    while True:
        await attempt.watcher.settle(step.until, waiting=True)
        look = await attempt.look(Step("hover", step.until), "see")
        if look.status == "found":
            return showed
        now = await asyncio.to_thread(attempt.watcher.glimpse)
        unmoved = unmoved + 1 if before and looks_same(before, now) else 0
        if unmoved == _STILL_SCROLLS or time.monotonic() > deadline:
            why = "Scrolling came to the end" if unmoved else f"After {seconds:g} s of scrolling"
            raise Halt(TargetNotFound(f"{why}, and {summaries.proposal(look)}"), look, can_point=True)
        before, place = now, _at_same_place(place, look) if place else await attempt.target(step, "point")
        await attempt.send(place, rechecks=not attempt.record.sent)


def _at_same_place(done: Preview, look: Preview) -> Preview:
    """For scrolling again: what was described is what has just been scrolled away."""
    return replace(done, scene=look.scene, window=look.window, openers=())
