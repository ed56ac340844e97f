"""Steps that wait: for a time, or until the screen shows something."""

import asyncio
import time

from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.errors import PointsayError, TargetNotFound
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import element_of, is_news
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading, Role
from pointsay.runner import dialogs
from pointsay.runner.attempt import Attempt
from pointsay.runner.effects import LastInput
from pointsay.runner.procedures.reading import expect_text
from pointsay.runner.step_result import Done, Halt, doubt_in
from pointsay.runner.watcher import POLL_SECONDS
from pointsay.screen.comparing import changed_pixels

_NEW_PAGE_SHARE = 0.5  # of a window's texts, gone since the input


async def wait(attempt: Attempt, step: Step) -> Done:
    return await pause(attempt, step.seconds)


async def pause(attempt: Attempt, seconds: float) -> Done:
    await asyncio.to_thread(attempt.record.begin, await attempt.announce())
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        await asyncio.to_thread(attempt.state.guard.check, waiting=True)
        await asyncio.sleep(min(0.1, left))
    return Done()


async def wait_for(attempt: Attempt, step: Step) -> Done:
    """Also `expect`, and a flow's conditions, whose value is whether they hold."""
    state, name = attempt.state, summaries.in_quotes(step.target)
    usual = state.policy.wait_seconds if step.verb == "wait for" else state.policy.expect_seconds
    seconds = step.seconds or attempt.limit(usual)
    if step.expected is not None:
        return await expect_text(attempt, step, seconds)
    if attempt.pointed:
        return Done(f"{summaries.name_of((await attempt.target()).targets[0])} shows", checked=True)
    if not attempt.options.is_condition:
        await attempt.announce()
    old = OldMessages(attempt, step)

    async def is_so(preview: Preview) -> bool:
        if step.gone and preview.status != "found":  # it may only be covered by another program
            await asyncio.to_thread(state.guard.check, step.target)
        if preview.status != "found" or step.gone:
            old.has_gone = old.has_gone or preview.status != "found"
            is_gone = step.gone and preview.status != "found"
            return is_gone and (attempt.options.is_condition or not await _is_covered(attempt, preview))
        return not await old.are_all(preview)

    watching = asyncio.ensure_future(old.watch())
    try:
        await attempt.watcher.settle(step.target, waiting=True)
        preview, holds = await attempt.until(Step("hover", step.target), "see", is_so, seconds)
    finally:
        watching.cancel()
        await asyncio.gather(watching, return_exceptions=True)
    if holds and (last := attempt.watcher.last) and not last.patience:
        last.is_met = True
    if attempt.options.is_condition:
        return Done(value=holds)
    if holds:
        await asyncio.to_thread(state.guard.saw, preview)
        return Done(f"{name} is gone" if step.gone else f"{name} shows", checked=True)
    if step.gone:
        still = (
            "is still on the screen" if preview.status == "found" else "may still be there, under a dialog"
        )
        raise Halt(PointsayError(f"After {seconds:g} s, {name} {still}."), preview)
    if preview.status == "found":
        raise Halt(
            TargetNotFound(
                f"{name} was showing before the last step and has not changed, so it is no answer to that step. "
                f"Waited {seconds:g}\u00a0s. Name words that only this step brings up, or use: expect {step.target}"
            ),
            preview,
        )
    raise doubt_in(preview, seconds)


async def _is_covered(attempt: Attempt, preview: Preview) -> bool:
    """What a question has opened over, such as "Delete this order?", has not gone."""
    last, scene = attempt.watcher.last, preview.scene
    if last is None:
        return False
    if not (
        dialogs.has_opened_window(last, scene)
        or await asyncio.to_thread(dialogs.is_much_changed, last, scene)
    ):
        return False
    earlier = await attempt.look(preview.step, "see", last.preview.scene)
    then, now = await attempt.read(earlier.scene), await attempt.read(scene)
    places = (earlier.scene.frame.to_desktop(each.point) for each in earlier.results[0].candidates)
    return earlier.status == "found" and any(
        dialogs.is_covered(place, last, scene, then, now) for place in places
    )


class OldMessages:
    """A message that already showed before the last input is not its answer, unless it has gone and come back."""

    def __init__(self, attempt: Attempt, step: Step) -> None:
        self.has_gone = False
        self._attempt = attempt
        self._step = step
        last = attempt.watcher.last
        is_answer_due = (
            last and last.patience and not (attempt.options.is_condition or step.gone or last.is_met)
        )
        self._last: LastInput | None = last if is_answer_due else None

    async def watch(self) -> None:
        """A message may be away for less time than a look takes."""
        if last := self._last:
            capture, window = self._attempt.services.controller.scene_capture, last.preview.window
            frame = last.before
            area = (window and frame.box_to_image(window.box).intersection(frame.box)) or frame.box
            while True:
                now = await asyncio.to_thread(capture.desktop.capture.grab, frame.box_to_desktop(area))
                await asyncio.to_thread(last.note_changes, now, area)
                await asyncio.sleep(POLL_SECONDS)

    async def are_all(self, preview: Preview) -> bool:
        last, state, key = self._last, self._attempt.state, self._attempt.options.key
        if last is None:
            return False
        reading = await self._attempt.read(preview.scene)
        is_old = not self.has_gone and all(
            _is_old(each, preview, reading, last) for each in preview.results[0].candidates
        )
        # `expect` may be about a heading that is always there, until it has been seen to come as an answer.
        if (
            is_old
            and (self._step.verb == "wait for" or key in state.answers)
            and not await self._is_new_page(reading)
        ):
            return True
        if key and not is_old:
            state.answers.add(key)
        last.is_met = True
        return False

    async def _is_new_page(self, reading: Reading) -> bool:
        assert self._last
        before = await self._attempt.read(self._last.preview.scene)
        old, new = (
            {each.text for each in one.elements if each.role is Role.TEXT} for one in (before, reading)
        )
        return len(old - new) > max(_NEW_PAGE_SHARE * len(old), 3)


def _is_old(seen: Candidate, preview: Preview, reading: Reading, last: LastInput) -> bool:
    """A control, its label or a title may well have been there all along. But a Sent folder is no news."""
    element = element_of(seen, reading)
    if element is None or not (is_news(preview.descriptions[0]) or _is_message(element, reading)):
        return False
    box = last.before.box_to_image(preview.scene.frame.box_to_desktop(seen.box))
    if box.intersection(last.before.box) != box or last.has_changed_at(box):
        return False
    return not changed_pixels(last.before, preview.scene.frame, box, level=60).any()


def _is_message(element: Element, reading: Reading) -> bool:
    if element.role is not Role.TEXT or any(each.caption is element for each in reading.elements):
        return False
    parent = element.parent
    return not (parent and (parent.role is Role.TITLE_BAR or not parent.role.is_container))
