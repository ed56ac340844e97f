"""One command of a flow, carried out on the screen under a time limit."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.control.menus import menu_opened_by, with_openers
from pointsay.control.preview import PERSON, Preview
from pointsay.control.recheck import target_is_unchanged
from pointsay.errors import DesktopError, PointsayError, ScreenChanged, TargetAmbiguous, TargetNotFound
from pointsay.flows.arrival import field_changes, other_changed_field
from pointsay.flows.finder import Finder, Purpose
from pointsay.flows.flow import Pointed
from pointsay.flows.instructions import Await, ExpectText, Read, ScrollUntil
from pointsay.flows.learned_targets import LearnedTargets
from pointsay.flows.screen_text import candidate_of, value_at
from pointsay.flows.takeover import Interrupted, TakeoverDetector
from pointsay.flows.target_cache import TargetCache, looks_same, top_window
from pointsay.grounding.result import Result
from pointsay.language.step import Step
from pointsay.perception.elements import Role
from pointsay.screen.frame import Frame

ORIGIN = "flow"
_POLL_SECONDS = 0.04
_QUIET_SECONDS = 0.2  # of stillness after input, before the program counts as having answered
_RESTLESS_SECONDS = 1.5  # a window with an animation in it is never still
_RELOOK_SECONDS = 1.0  # a program's list of controls may follow its pixels late
_STILL_SCROLLS = 2  # that move nothing, before the end counts as reached


class Halt(Exception):
    """A step cannot be done. `preview` is the last look; if `can_point`, a person can correct it."""

    def __init__(
        self, error: PointsayError, preview: Preview | None = None, *, can_point: bool = False
    ) -> None:
        super().__init__(str(error))
        self.error, self.preview, self.can_point = error, preview, can_point


class CutShort(Interrupted):
    """Typing was broken off."""


@dataclass(frozen=True)
class Cue:
    """What a command needs to know about its turn."""

    key: Hashable  # the same for this command in every row
    seconds: float
    constant: bool  # its descriptions hold no variables
    details: Mapping[str, Any]  # for the log


class Player:
    def __init__(self, services: Services, learned: LearnedTargets, pointed: tuple[Pointed, ...]) -> None:
        self.pointed = pointed
        self.watch = TakeoverDetector(services.controller.scene_capture)
        self.before_input: Callable[[], Awaitable[None]] | None = None
        self._services = services
        self._controller = services.controller
        self._scene_capture = services.controller.scene_capture
        self._learned = learned
        self._target_cache = TargetCache(self._scene_capture)
        self._last: Preview | None = None  # the last input, which may have opened a menu
        self._settled = False

    def finder(self, purpose: Purpose) -> Finder:
        return Finder(self._services, self._learned, self.pointed, self.watch.allows, purpose)

    async def look(self, step: Step, purpose: Purpose) -> Preview:
        return await self._controller.preview(step, locator=self.finder(purpose))

    async def find(self, step: Step, cue: Cue, deadline: float, *, in_full: bool) -> Preview:
        """Wait until the step's targets are there and still. `in_full` gives a picture of the whole screen."""
        known = await self._settle(step, None if in_full or not cue.constant else cue.key)
        if known and all(
            self.watch.allows(window, step.target) for window in [top_window(known.scene.windows)] if window
        ):
            return known

        async def is_ready(preview: Preview) -> bool:
            return preview.status == "found" and await asyncio.to_thread(self._is_still, preview)

        preview, ready = await self._until(step, purpose_of(step), is_ready, deadline)
        if preview.status == "found" and not ready:
            name = summaries.name_of(preview.targets[0])
            raise Halt(ScreenChanged(f"{name} did not keep still for {cue.seconds:g} s."), preview)
        if not ready:
            raise _doubt(preview, cue.seconds)
        return with_openers(
            preview, menu_opened_by(self._last, preview.scene) if self._last and in_full else None
        )

    async def act(self, preview: Preview, cue: Cue) -> str:
        """`ScreenChanged` means that nothing was sent."""
        step = preview.step
        assert isinstance(step, Step)
        await asyncio.to_thread(self.watch.check, step.target)
        if self.before_input:
            await self.before_input()
        self._settled = False
        acting = asyncio.ensure_future(
            self._controller.act(preview, origin=ORIGIN, details=cue.details, linger=False)
        )
        try:
            while step.verb == "type" and not (await asyncio.wait([acting], timeout=_POLL_SECONDS))[0]:
                if await asyncio.to_thread(self.watch.has_strayed, preview) and acting.cancel():
                    raise CutShort("Another program came to the front while text was being typed.")
            entry = await acting
        finally:
            acting.cancel()
            await asyncio.wait([acting])
        self.watch.acted(preview)
        self._last = preview
        if cue.constant and step.descriptions and isinstance(preview.locator, Finder):
            await asyncio.to_thread(self._learn, preview, preview.locator, cue)
        if step.text and preview.targets:
            await self._check_arrival(preview)
        return entry.summary

    async def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            await asyncio.to_thread(self.watch.check, waiting=True)
            await asyncio.sleep(min(0.1, seconds))

    async def shows(self, description: str, seconds: float, *, gone: bool = False) -> tuple[Preview, bool]:
        """The last look, and whether the thing showed (or was `gone`) in time."""

        async def is_so(preview: Preview) -> bool:
            if gone and preview.status != "found":  # it may only be covered by another program
                await asyncio.to_thread(self.watch.check, description)
            return (preview.status == "found") != gone

        step = Step("hover", description)
        await self._settle(step, waiting=True)
        return await self._until(step, "see", is_so, time.monotonic() + seconds)

    async def wait(self, command: Await, cue: Cue) -> str:
        preview, is_so = await self.shows(command.target, cue.seconds, gone=command.gone)
        name = f'"{summaries.shortened(command.target)}"'
        if not is_so and command.gone:
            raise Halt(PointsayError(f"After {cue.seconds:g} s, {name} is still on the screen."), preview)
        if not is_so:
            raise _doubt(preview, cue.seconds)
        self.watch.saw(preview)
        return f"{name} is gone" if command.gone else f"{name} shows"

    async def text_at(self, command: Read | ExpectText, cue: Cue) -> str:
        """Wait for a value to read or, if one is expected, for that value."""
        value: str | None = None

        async def has_value(preview: Preview) -> bool:
            nonlocal value
            value = await self.value_in(preview) if preview.targets else None
            return value is not None and (isinstance(command, Read) or _bare(value) == _bare(command.text))

        step = Step("hover", command.target)
        await self._settle(step, waiting=True)
        preview, ready = await self._until(step, "read", has_value, time.monotonic() + cue.seconds)
        if preview.status != "found":
            raise _doubt(preview, cue.seconds)
        if value is None:
            error = TargetNotFound(f"There is no text to read at {summaries.name_of(preview.targets[0])}.")
            raise Halt(error, preview, can_point=True)
        if not ready:
            place, text = summaries.shortened(command.target), summaries.shortened(value)
            raise Halt(TargetNotFound(f'"{place}" says "{text}", which is not what was expected.'), preview)
        return value

    async def value_in(self, preview: Preview) -> str | None:
        assert isinstance(preview.step, Step)
        reading = await asyncio.to_thread(self._services.offline.read, preview.scene)
        return value_at(preview.step.target, preview.targets[0], reading)

    async def scroll_until(
        self, command: ScrollUntil, cue: Cue, scroll: Callable[[Preview | None], Awaitable[Preview]]
    ) -> str:
        """`scroll` does the first turn of the wheel from scratch, and later ones at the place that it is given."""
        deadline, unmoved, place, before = time.monotonic() + cue.seconds, 0, None, None
        while True:
            preview, shows = await self.shows(command.target, 0)
            if shows:
                return f'Scrolled until "{summaries.shortened(command.target)}" showed'
            now = await asyncio.to_thread(self._glimpse)
            unmoved = unmoved + 1 if before and looks_same(before, now) else 0
            if unmoved == _STILL_SCROLLS or time.monotonic() > deadline:
                why = "Scrolling came to the end" if unmoved else f"After {cue.seconds:g} s of scrolling"
                raise Halt(
                    TargetNotFound(f"{why}, and {summaries.proposal(preview)}"), preview, can_point=True
                )
            before, place = now, await scroll(place)

    async def at_same_place(self, done: Preview) -> Preview:
        """For scrolling again: what was described is what has just been scrolled away."""
        scene = await self._controller.look()
        front = await asyncio.to_thread(self._scene_capture.receiver, scene.windows)
        return replace(done, scene=scene, window=front, locator=None, openers=())

    async def _check_arrival(self, preview: Preview) -> None:
        if await asyncio.to_thread(field_changes, preview, self._scene_capture):
            return
        scene = await self._controller.look()
        reading = await asyncio.to_thread(self._services.offline.read, scene)
        other = await asyncio.to_thread(other_changed_field, preview, scene.frame, reading)
        if other and not await asyncio.to_thread(field_changes, preview, self._scene_capture):
            wrong = replace(candidate_of(other), label=other.label or other.name)
            meant = summaries.name_of(preview.targets[0])
            error = DesktopError(
                f"The text seems to have gone into {summaries.name_of(wrong)}, not {meant}. Check both."
            )
            raise Halt(error, replace(preview, scene=scene, results=(Result("found", (wrong,)),)))

    async def _settle(self, step: Step, key: Hashable = None, *, waiting: bool = False) -> Preview | None:
        """Give the program time to answer the last input, unless it already looks as it did at this step before."""
        start = changed = time.monotonic()
        last: Frame | None = None
        while True:
            if (
                key
                and step.descriptions
                and (known := await asyncio.to_thread(self._target_cache.recall, key, step))
            ):
                return known
            if self._settled:
                return None
            await asyncio.to_thread(self.watch.check, step.target, waiting=waiting)
            taken, now = time.monotonic(), await asyncio.to_thread(self._glimpse)
            if last is None or not looks_same(last, now):
                last, changed = now, taken
            self._settled = taken - changed >= _QUIET_SECONDS or taken - start >= _RESTLESS_SECONDS
            await asyncio.sleep(0 if self._settled else _POLL_SECONDS)

    async def _until(
        self, step: Step, purpose: Purpose, is_so: Callable[[Preview], Awaitable[bool]], deadline: float
    ) -> tuple[Preview, bool]:
        """Look whenever there is something new to see. The last look begins after the deadline."""
        waiting, pause = purpose in ("see", "read"), 0.0
        while True:
            is_last = time.monotonic() >= deadline
            await asyncio.to_thread(self.watch.check, step.target, waiting=waiting)
            seen, preview = await asyncio.to_thread(self._glimpse), await self.look(step, purpose)
            if await is_so(preview):
                return preview, True
            if is_last:
                await asyncio.to_thread(self.watch.check, step.target)
                return preview, False
            if any(result.details.get("requests") for result in preview.results):
                pause = 2 * pause + 1  # each look at a changed screen costs a model's answer
            ended = time.monotonic()
            while (waited := time.monotonic() - ended) < max(
                _RELOOK_SECONDS, pause
            ) and time.monotonic() < deadline:
                await asyncio.sleep(2 * _POLL_SECONDS)
                await asyncio.to_thread(self.watch.check, step.target, waiting=waiting)
                if waited >= pause and not looks_same(seen, await asyncio.to_thread(self._glimpse)):
                    break

    def _glimpse(self) -> Frame:
        windows = self._scene_capture.windows()
        top = top_window(windows)
        return self._scene_capture.grab(
            windows, top.box if top and top.box.area else self._scene_capture.area
        )

    def _is_still(self, preview: Preview) -> bool:
        frame = preview.scene.frame
        if not preview.targets:
            return True
        time.sleep(max(0, min(frame.time + _POLL_SECONDS - time.time(), _POLL_SECONDS)))
        now = self._scene_capture.grab(self._scene_capture.windows(), frame.box_to_desktop(frame.box))
        return all(target_is_unchanged(preview.scene, now, target) for target in preview.targets)

    def _learn(self, preview: Preview, finder: Finder, cue: Cue) -> None:
        finder.learn(preview)
        if all(result.source != PERSON for result in preview.results):
            self._target_cache.keep(cue.key, preview, self._services.offline.read(preview.scene))


def purpose_of(step: Step) -> Purpose:
    return "type" if step.verb == "type" else "act"


def would_submit(preview: Preview) -> bool:
    """Whether Enter in the target may do something other than begin a new line."""
    target = preview.targets[0] if preview.targets else None
    return target is None or target.role is not Role.TEXT_AREA


def reason_in(preview: Preview) -> str:
    result = preview.results[preview.open_end]
    return (
        result.note
        if result.details.get("obstacle")
        else f"{summaries.proposal(preview)} {result.note}".strip()
    )


def doubt_error(preview: Preview, reason: str) -> PointsayError:
    return TargetAmbiguous(reason) if preview.status == "ambiguous" else TargetNotFound(reason)


def _doubt(preview: Preview, seconds: float) -> Halt:
    can_point = not preview.results[preview.open_end].details.get("obstacle")
    return Halt(
        doubt_error(preview, f"{reason_in(preview)} Waited {seconds:g}\u00a0s."), preview, can_point=can_point
    )


def _bare(text: str) -> str:
    return "".join(text.casefold().split())
