"""Finding a step's target: what was pointed at, what a model found before, then the cascade, checked."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.control.summaries import name_of, shortened
from pointsay.errors import BadInput
from pointsay.flows import screen_text
from pointsay.flows.flow import Pointed
from pointsay.flows.learned_targets import LearnedTargets
from pointsay.flows.takeover import same_program
from pointsay.flows.vetting import Fit, Wanted, fit_of, vetted
from pointsay.grounding.memory.matching import fingerprint, recognise
from pointsay.grounding.memory.store import SOURCE as MEMORY
from pointsay.grounding.result import Candidate, Result
from pointsay.perception.elements import TEXT_INPUTS, Reading, Role, Source, State
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import front_program, open_menus, window_at

Purpose = Literal["act", "type", "read", "see"]
Allows = Callable[[Window, str], bool]
"""Whether the thing with this description may be in that window."""


@dataclass(frozen=True)
class Finder:
    """A `Locator` for one purpose. To `see` something, any number of it will do."""

    services: Services
    learned: LearnedTargets
    pointed: tuple[Pointed, ...]
    allows: Allows
    purpose: Purpose

    async def locate(self, description: str, scene: Scene) -> Result:
        reading = await asyncio.to_thread(self.services.offline.read, scene)
        wanted = Wanted(description, self.purpose == "type", description in self.learned.exact)

        def allowed(candidate: Candidate) -> bool:
            window = window_of(candidate, scene)
            return window is None or self.allows(window, description)

        result = await asyncio.to_thread(self._known, wanted, scene, reading, allowed)
        if result is None:
            result = await self.services.locator.locate(description, scene)
            result = await asyncio.to_thread(self._checked, wanted, result, scene, reading, allowed)
        if (
            self.purpose in ("act", "type")
            and result.target
            and (why := _obstacle(result.target, scene, reading))
        ):
            return replace(result, status="not_found", note=why, details={"obstacle": True})
        return result

    def learn(self, preview: Preview) -> None:
        """From a step that was done, whose descriptions are the same for every row. This blocks."""
        offline, scene = self.services.offline, preview.scene
        for words, result in zip(getattr(preview.step, "descriptions", ()), preview.results, strict=False):
            if result.target and result.source == "model":
                with contextlib.suppress(BadInput):  # it is full
                    self.learned.modelled.learn(words, result.target, scene, offline)
            elif result.target and fit_of(Wanted(words), result.target, offline.read(scene)) is Fit.EXACT:
                self.learned.note_exact(words)

    def corrected(self, preview: Preview) -> tuple[Pointed, ...] | None:
        """The pointed targets with the person's choices. None if those could not be found again. This blocks."""
        frame, reading = preview.scene.frame, self.services.offline.read(preview.scene)
        kept = list(self.pointed)
        for words, target in preview.corrections():
            if (taken := fingerprint(target, frame, reading)) is None:
                return None
            others = [e for e in kept if e.words != words or not recognise(e.target, frame, reading)]
            kept = [Pointed(words, taken), *others]
        return tuple(kept)

    def _known(
        self, wanted: Wanted, scene: Scene, reading: Reading, allowed: Callable[[Candidate], bool]
    ) -> Result | None:
        description = wanted.description
        for each in self.pointed:
            if each.words.casefold() != description.casefold():
                continue
            is_value = self.purpose == "read" and each.target.role in (
                Role.TEXT,
                Role.CELL,
                Role.ITEM,
                Role.LINK,
            )
            found = screen_text.in_place_of(each.target, reading) if is_value else None
            if found := found or recognise(each.target, scene.frame, reading):
                return Result("found", (found,), MEMORY)
        found = self.learned.modelled.recall(description, scene, self.services.offline)
        if found and allowed(found):
            return Result("found", (found,), MEMORY)
        if self.purpose == "see":
            if found := screen_text.written(description, reading, allowed):
                return Result("found", (found,))
            parsed = wanted.parsed
            is_label = wanted.is_label and not (parsed.target.noun or parsed.links)
            if is_label and not self.services.memory.named(description):  # a model would see no more of it
                return replace(self.services.offline.find(description, scene), status="not_found", note="")
        return None

    def _checked(
        self,
        wanted: Wanted,
        result: Result,
        scene: Scene,
        reading: Reading,
        allowed: Callable[[Candidate], bool],
    ) -> Result:
        best = result.target
        if result.source == "offline":
            result = vetted(wanted, result, reading, allowed)
            if result.status == "ambiguous":
                nearer = vetted(wanted, result, reading, lambda each: _is_in_front(each, scene))
                result = nearer if nearer.target else result
        elif best and not allowed(best):
            result = replace(result, status="not_found")
        if self.purpose == "see" and result.status != "not_found":
            seen = result.candidates[0]
            is_guess = result.source == "offline" and _is_guess(wanted, seen, reading)
            result = replace(result, status="not_found" if is_guess else "found")
        elif best and result.status == "not_found":
            result = replace(result, note=self._why_not(wanted, best, scene, allowed))
        return result

    def _why_not(
        self, wanted: Wanted, best: Candidate, scene: Scene, allowed: Callable[[Candidate], bool]
    ) -> str:
        if not allowed(best) and (window := window_of(best, scene)):
            title = shortened(window.title, 40)
            return f'{name_of(best)} is in another program, "{title}". Start with it in front, or name its window.'
        if wanted.to_type_in and best.role not in TEXT_INPUTS:
            return (
                f"{name_of(best)} does not look like a field. To type there, click it in a step of its own."
            )
        return f"{name_of(best)} is not close enough to be used unasked."


def window_of(candidate: Candidate, scene: Scene) -> Window | None:
    return window_at(scene.windows, scene.frame.to_desktop(candidate.point))


def _is_in_front(candidate: Candidate, scene: Scene) -> bool:
    window, front = window_of(candidate, scene), front_program(scene.windows)
    return not (window and front) or same_program(window, front)


def _is_guess(wanted: Wanted, seen: Candidate, reading: Reading) -> bool:
    """Other words for the same thing will do for a click, but prove nothing."""
    element = screen_text.element_of(seen, reading)
    is_worded = bool(element and (element.text or element.label) and element.role is not Role.ICON)
    return bool(wanted.names) and is_worded and fit_of(wanted, seen, reading) < Fit.PART


def _obstacle(target: Candidate, scene: Scene, reading: Reading) -> str:
    element, window = screen_text.element_of(target, reading), window_of(target, scene)
    states = element.states if element else frozenset()
    if element and State.DISABLED in states and Source.TREE in element.sources:
        return f"{name_of(target)} is greyed out."
    menus = open_menus(scene.windows)
    if window and not window.popup and target.role is not Role.MENU_ITEM:
        if any(same_program(menu, window) for menu in menus):
            return f'An open menu would take the click meant for {name_of(target)}. Add the step "press esc".'
        front = front_program(scene.windows)
        if State.BLOCKED in states and not menus and front and front.id != window.id:
            return f'The dialog "{shortened(front.title, 40)}" is open over {name_of(target)}.'
    return ""
