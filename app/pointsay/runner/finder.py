"""Finding a description for one purpose: what was pointed at before, then the locator, judged."""

import asyncio
from dataclasses import dataclass, replace
from typing import Literal

from pointsay.bootstrap import Services
from pointsay.control.summaries import name_of, shortened
from pointsay.grounding import screen_text
from pointsay.grounding.controls import among_controls, past_caption
from pointsay.grounding.memory.store import SOURCE as MEMORY
from pointsay.grounding.result import DOUBT, Candidate, Locator, Result
from pointsay.grounding.strictness import Match, Wanted, judged, match_of
from pointsay.grounding.strictness.echoes import without_echoes
from pointsay.grounding.values import cells_named, texts_captioned
from pointsay.llm.errors import ModelError
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import INPUTS, TOGGLES, Reading, Role
from pointsay.runner.collaborators import Guard, TargetStore
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import front_program, same_program, window_of

Purpose = Literal["act", "type", "tick", "pick", "set", "point", "read", "see"]
"""To `see` something, any number of it will do, but only in its very words."""
CONTROLS = {
    "tick": TOGGLES,
    "pick": TOGGLES,
    "set": (*INPUTS, Role.SLIDER, Role.CHECKBOX, Role.SWITCH),
}  # these come before other things


@dataclass(frozen=True)
class Finder:
    """When it `is_watched`, a doubtful guess is offered with its doubt as the note, and is not refused."""

    services: Services
    guard: Guard
    store: TargetStore
    purpose: Purpose
    is_watched: bool = False
    locator: Locator | None = None
    dialog: Window | None = None  # the last input opened it, so it is where to look first

    async def locate(self, description: str, scene: Scene) -> Result:
        reading = await self._read(description, scene)
        wanted = Wanted(
            description,
            to_act_on=self.purpose in ("act", "type", *CONTROLS),
            to_type_in=self.purpose == "type",
            was_exact=self.store.was_exact(description),
        )
        guess = await read_in_thread(self._known, wanted, scene, reading)
        guess = guess or await self._guess(description, scene)
        if not reading.is_whole:  # a remembered target or a model may have needed the rest
            reading = await self._read(description, scene)
        if roles := CONTROLS.get(self.purpose):
            guess = await asyncio.to_thread(among_controls, wanted, guess, scene, reading, roles)
        result = await asyncio.to_thread(self._judged, wanted, guess, scene, reading)
        if self.is_watched and guess.status != "not_found" and result.status == "not_found":
            return replace(guess, note=result.note, details={**guess.details, DOUBT: True})
        if roles and self.purpose != "pick":  # what is picked may be the very words
            return await asyncio.to_thread(past_caption, result, scene, reading, roles)
        return result

    async def _read(self, description: str, scene: Scene) -> Reading:
        """What is to be seen or read may be written in any cell."""
        if self.purpose in ("see", "read"):
            return await read_in_thread(self.services.offline.read, scene)
        return await read_in_thread(self.services.offline.read_for, description, scene)

    async def _guess(self, description: str, scene: Scene) -> Result:
        try:
            return await (self.locator or self.services.locator).locate(description, scene)
        except ModelError as fault:
            if not (self.is_watched and isinstance(fault.fallback, Result)):
                raise
            return replace(fault.fallback, note=f"{fault} This is the offline answer.", details={DOUBT: True})

    def _known(self, wanted: Wanted, scene: Scene, reading: Reading) -> Result | None:
        description = wanted.description

        def allowed(candidate: Candidate) -> bool:
            return not self._elsewhere(description, candidate, scene)

        if found := self.store.known(description, scene, reading, as_value=self.purpose == "read"):
            return Result("found", (found,), MEMORY)
        if self.purpose == "read":
            named = cells_named(description, reading) or texts_captioned(description, reading)
            if values := tuple(filter(allowed, named)):
                return Result("found" if len(values) == 1 else "ambiguous", values, details={"written": True})
        if self.purpose == "see":
            if said := screen_text.written(description, reading, allowed):
                return Result("found", tuple(said), details={"written": True})
            is_label = wanted.is_label and not (wanted.parsed.target.noun or wanted.parsed.links)
            if is_label and not self.services.memory.named(description):  # a model would see no more of it
                return replace(self.services.offline.find(description, scene), status="not_found", note="")
        return None

    def _judged(self, wanted: Wanted, guess: Result, scene: Scene, reading: Reading) -> Result:
        if guess.details.get("written"):
            return guess

        def within(window: Window | None, *, whole_program: bool = False) -> Result:
            def excluded(each: Candidate) -> str:
                under = window_of(scene, each.point)
                is_inside = not (window and under) or under.id == window.id or under.popup
                if not (is_inside or (whole_program and window and under and same_program(under, window))):
                    return "It is in another window."
                return self._elsewhere(wanted.description, each, scene)

            return judged(wanted, guess, scene, reading, excluded)

        is_open = self.dialog and self.dialog.id in {each.id for each in scene.windows}
        if is_open and (there := within(self.dialog)).status != "not_found":
            return self._seen(wanted, there, reading)
        result = within(None)
        if result.status == "ambiguous" and self.purpose == "act":
            result = without_echoes(wanted, result, reading)
        if result.status == "ambiguous" and not self.is_watched:
            nearer = within(front_program(scene.windows), whole_program=True)
            result = nearer if nearer.target else result
        return self._seen(wanted, result, reading)

    def _seen(self, wanted: Wanted, result: Result, reading: Reading) -> Result:
        """Other words for the same thing will do for a click, but prove nothing."""
        if self.purpose != "see" or result.status == "not_found":
            return result
        seen, wanted = result.candidates[0], wanted.as_matched(result)
        element = screen_text.element_of(seen, reading)
        is_worded = bool(element and (element.text or element.label) and element.role is not Role.ICON)
        is_guess = bool(wanted.names) and is_worded and match_of(wanted, seen, reading) < Match.PART
        is_denied = bool(element and screen_text.denies(element.text, wanted.names))
        return replace(
            result, status="not_found" if (is_guess and result.source == "offline") or is_denied else "found"
        )

    def _elsewhere(self, description: str, candidate: Candidate, scene: Scene) -> str:
        window = window_of(scene, candidate.point)
        if window is None or self.guard.allows(window, description):
            return ""
        return (
            f'{name_of(candidate)} is in another program, "{shortened(window.title, 40)}". '
            "Start with it in front, or name its window."
        )
