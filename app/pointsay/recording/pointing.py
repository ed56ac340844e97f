"""Recording where clicks and keys cannot be heard: the person points in a picture, and Pointsay does the step."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from pointsay.bootstrap import Services
from pointsay.control.secrets import names_a_secret
from pointsay.errors import TargetNotFound
from pointsay.language.step import Step
from pointsay.perception.elements import TEXT_INPUTS, TOGGLES, Element, Role, State
from pointsay.recording.entering import is_secret, joined
from pointsay.recording.flow_making import Recording, with_message
from pointsay.recording.screens import Screens, Worded, label_of
from pointsay.runner import Policy, StepOptions, StepRunner
from pointsay.runner.step_runner import read_line
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene

AskText = Callable[[str, bool], Awaitable[str | None]]
"""Takes a question, and whether its answer is secret. None is for Cancel."""


class PointedRecorder:
    """A step is kept only once it has been done, by the words that the flow will have."""

    scene: Scene  # the one to point in

    def __init__(self, services: Services, ask: AskText) -> None:
        self.steps: list[Worded] = []
        self._ask, self._screens = ask, Screens(services.offline)
        self._runner = StepRunner(services, Policy("recording"))
        self._last: tuple[Scene, Scene] | None = None

    async def look(self) -> None:
        self.scene = await self._runner.settled_scene()

    async def point_at(self, point: ImagePoint) -> None:
        """Raises the step's error if it could not be done."""
        scene, screens = self.scene, self._screens
        element = await asyncio.to_thread(screens.at, scene, scene.frame.to_desktop(point))
        words = await asyncio.to_thread(screens.words, element, scene) if element else None
        if not (element and words):
            raise TargetNotFound("No words find only what is there. Point at its label, or say the step.")
        if step := await self._step_for(element, words):
            await self._do(Worded(step, label=label_of(element)))

    async def say(self, line: str) -> None:
        for clause in read_line(line):
            for step in await self._runner.steps_of(clause):
                hides_text = step.verb in ("type", "set") and names_a_secret(step.target)
                await self._do(Worded(replace(step, verb="type", secret=True) if hides_text else step))

    async def recording(self) -> Recording:
        return await asyncio.to_thread(with_message, self.steps, self._last, self._screens)

    async def _step_for(self, element: Element, words: str) -> Step | None:
        """Turning to Pointsay's window closes a menu or list, so its item is asked for in words."""
        role, label = element.role, label_of(element)
        if role in TOGGLES:
            return Step(
                "untick" if State.CHECKED in element.states and role is not Role.RADIO else "tick", words
            )
        if role in TEXT_INPUTS:
            secret = is_secret(element)
            text = await self._ask(f"What should be typed into {words}?", secret)
            return (
                None if text is None else Step("type" if text else "clear", words, text=text, secret=secret)
            )
        if role is Role.DROPDOWN:
            option = await self._ask(f"Which option should be chosen in {words}?", False)
            return Step("choose", words, values=(option,)) if option else None
        if role is Role.MENU_ITEM and element.parent and element.parent.role is Role.MENU_BAR:
            path = await self._ask(f"Which item of the {label} menu? For a submenu: Export > PDF", False)
            return Step("menu", values=(label, *(each.strip() for each in path.split(">")))) if path else None
        return Step("click", words)

    async def _do(self, worded: Worded) -> None:
        before = self.scene
        try:
            result = (await self._runner.run(worded.step, StepOptions(replaces=True))).or_raise()
            if worded.step.text and result.preview and result.preview.masks_text:
                worded = replace(worded, step=replace(worded.step, verb="type", secret=True))
            self.steps = joined(self.steps, worded)
        finally:
            await self.look()
        self._last = before, self.scene
