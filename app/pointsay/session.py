"""One person's dialogue with the step runner, which the window and the quick bar both show."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from pointsay.bootstrap import Services
from pointsay.control.corrections import Correction
from pointsay.control.menus import OpenedMenu, with_openers
from pointsay.control.preview import Preview
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput, PointsayError, Stopped
from pointsay.grounding.describe import describe
from pointsay.grounding.result import Result
from pointsay.language.completion import ending_of
from pointsay.language.kinds import understood
from pointsay.language.parser import parse_line
from pointsay.language.step import Step
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import INPUTS
from pointsay.runner import (
    Answer,
    Approve,
    Policy,
    Prompter,
    Question,
    StepOptions,
    StepResult,
    StepRunner,
    TargetStore,
)
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus

Phase = Literal["idle", "looking", "preview", "acting"]
Tone = Literal["", "good", "warning", "danger"]


class RememberedTargets(TargetStore):
    """A correction is remembered under its words, for every front end."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def keep_corrections(self, preview: Preview) -> list[str]:
        memory, offline = self._services.memory, self._services.offline
        try:
            return [
                f'Pointsay will remember "{shortened(words)}".'
                if memory.learn(words, target, preview.scene, offline)
                else f'"{shortened(words)}" is not remembered: nothing near it sets it apart.'
                for words, target in preview.corrections()
            ]
        except PointsayError as error:  # the step is done all the same
            return [str(error)]


class Session(Prompter):
    """Methods return at once; `listeners` are called, on the event loop, whenever there is news to show."""

    def __init__(self, services: Services) -> None:
        self.controller = services.controller
        self.origin = "window"
        self.phase: Phase = "idle"
        self.line = ""
        self.message = ""
        self.tone: Tone = ""
        self.correction: Correction | None = None
        self.hints: tuple[Result, ...] = ()  # the best guesses so far, while the person types
        self.understood = ""  # what the line has been taken for, or why it cannot be taken
        self.is_refused = False
        self.ending = ""  # what would complete the line to a label on the screen
        self.picked_words = ""  # that find what the person picked in the preview
        self.hint_scene: Scene | None = None
        self.menu_has_keys = False  # one is open now, so Enter would go to it and not to us
        self.listeners: list[Callable[[], None]] = []
        self.done_listeners: list[Callable[[StepResult], object]] = []
        self._services = services
        self._runner = StepRunner(
            services, Policy(self.origin, "always"), self, store=RememberedTargets(services)
        )
        self._task: asyncio.Task[None] | None = None
        self._hinting: asyncio.Task[None] | None = None
        self._wording: asyncio.Task[None] | None = None
        self._answer: asyncio.Future[Answer] | None = None
        self._may_await_model = False

    @property
    def preview(self) -> Preview | None:
        return self.correction.preview if self.correction else None

    @property
    def menu(self) -> OpenedMenu | None:
        return self._runner.menus.menu

    @property
    def is_ready(self) -> bool:
        return self.phase == "preview" and self.preview is not None and self.preview.status == "found"

    @property
    def offers_scrolling(self) -> bool:
        preview = self.preview if self.phase == "preview" else None
        return bool(preview and preview.offers_scrolling and preview.status == "not_found")

    def edit(self, line: str) -> None:
        """The words changed, so whatever was previewed no longer stands."""
        if self.phase == "acting":
            return
        self._abandon()
        self.line, self.menu_has_keys, self.ending = line, False, ""
        self._show("idle")
        if not self._hinting or self._hinting.done():
            self._hinting = asyncio.ensure_future(self._hint())

    def enter(self) -> None:
        """Do what is previewed; otherwise look. A press during a look does nothing: nothing was seen yet."""
        if self.phase in ("looking", "acting"):
            return
        self.controller.resume()
        if (self.is_ready or self.offers_scrolling) and self._answer and not self._answer.done():
            self._answer.set_result(Approve(self.preview))
            self._show("acting")
        else:
            self._start(StepOptions())

    def cancel(self) -> None:
        if self.phase == "looking" and self._may_await_model:
            warning = "The model was not waited for. This is the offline answer."
            self._start(StepOptions(locator=self._services.offline, warning=warning))
        else:
            self.reset("Stopped." if self.phase == "acting" else "")

    def reset(self, message: str = "") -> None:
        self._abandon()
        self._show("idle", message, "warning")

    def correct(self, change: Callable[[Correction], None]) -> None:
        if self.phase == "preview" and self.correction:
            change(self.correction)
            self.correction.preview = with_openers(self.correction.preview, self.menu)
            self.picked_words = ""
            self._show("preview")
            if not self._wording or self._wording.done():
                self._wording = asyncio.ensure_future(self._word_pick())

    async def words_for(self, point: ImagePoint) -> str | None:
        """A description that finds what is at this point of the live picture, and nothing else."""
        return await read_in_thread(lambda: describe(point, self._likely_scene(), self._services.offline))

    def mark_secret(self, secret: bool) -> None:
        if self.correction:
            self.correction.preview = replace(self.correction.preview, secret=secret)
            self._show(self.phase)

    async def free_keyboard(self) -> bool:
        """Close the menu that our last step opened, so that the next can be typed. False if one stays open."""
        closer = StepRunner(self._services, Policy(self.origin))  # ours has to go on remembering the menu
        for _ in range(len(self.menu.openers) if self.menu else 0):
            if not await self._menu_is_open():
                break
            (await closer.run(Step("press", keys=("esc",)))).or_raise()
        return not await self._menu_is_open()

    async def close(self) -> None:
        tasks = [task for task in (self._task, self._hinting, self._wording) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def answer(self, question: Question) -> Answer:
        assert question.preview
        self._may_await_model, self.menu_has_keys = False, await self._menu_is_open()
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._answer = answer
        self.picked_words = ""
        self.correction = correction = Correction(question.preview)
        self._show("preview", question.warning, "warning")
        if question.preview.results:
            correction.reading = await read_in_thread(self._services.offline.read, question.preview.scene)
        return await answer

    def ended(self, result: StepResult) -> None:
        self.correction = self.hint_scene = None
        if result.is_done:
            self.line = result.rest
            self.menu_has_keys = self.menu is not None and self.controller.desktop.places_windows
            for listener in list(self.done_listeners):
                listener(result)
            if self.line:
                self._show("looking")

    async def _menu_is_open(self) -> bool:
        return bool(open_menus(await asyncio.to_thread(self.controller.scene_capture.windows)))

    def _abandon(self) -> None:
        if self._task:
            self._task.cancel()
        self.correction = None

    def _start(self, options: StepOptions) -> None:
        self.correction = None
        self._may_await_model = self._services.connection is not None and options.locator is None
        self._runner.policy = replace(self._runner.policy, origin=self.origin)
        self._task = asyncio.ensure_future(self._run(self.line, options, self._task))
        self._show("looking")

    async def _run(self, line: str, options: StepOptions, previous: asyncio.Task[None] | None) -> None:
        if previous:  # it may still be bringing our windows back
            previous.cancel()
            await asyncio.wait([previous])
        try:
            result = (await self._runner.run_line(line, options))[-1].or_raise()
        except Exception as error:
            self.correction = None
            self._show("idle", str(error), "warning" if isinstance(error, Stopped | BadInput) else "danger")
            if not isinstance(error, PointsayError):
                raise
        else:
            self._show("idle", result.report, "good")

    def _show(self, phase: Phase, message: str = "", tone: Tone = "") -> None:
        self.phase, self.message, self.tone = phase, message, tone
        if phase != "idle" or not self.line:
            self.hints, self.understood, self.ending = (), "", ""
        for listener in list(self.listeners):
            listener()

    async def _word_pick(self) -> None:
        """The point may move again while it is being worded."""
        worded = None
        while self.phase == "preview" and (preview := self.preview) and preview is not worded:
            worded = preview
            for _, target in preview.corrections()[-1:]:
                words = await read_in_thread(describe, target.point, preview.scene, self._services.offline)
                if words and self.phase == "preview" and self.preview is preview:
                    self.picked_words = words
                    self._show("preview")

    async def _hint(self) -> None:
        """Read the screen while the person types, so that the look itself has little left to read."""
        hinted = None
        while self.phase == "idle" and self.line and self.line != hinted:
            hinted = self.line
            steps, refusal = await asyncio.to_thread(_steps_in, hinted)
            self._show_hint(", then ".join(map(understood, steps)) or refusal, bool(refusal))
            with contextlib.suppress(PointsayError):  # Enter will say what is wrong
                self.hints, ending = await read_in_thread(self._guess, hinted, steps[:1])
                self.ending = ending if self.line == hinted else ""
                self._show_hint(self.understood, self.is_refused)

    def _show_hint(self, words: str, is_refused: bool) -> None:
        if self.phase == "idle" and self.line:
            self.understood, self.is_refused = words, is_refused
            self._show("idle", self.message, self.tone)
        else:
            self.hints, self.ending = (), ""

    def _likely_scene(self) -> Scene:
        menu = self.menu.scene if self.menu else None
        self.hint_scene = scene = menu or self.controller.scene_capture.likely_scene(self.hint_scene)
        return scene

    def _guess(self, line: str, steps: list[Step]) -> tuple[tuple[Result, ...], str]:
        scene, offline = self._likely_scene(), self._services.offline
        elements = [each for each in offline.read(scene).elements if not each.role.is_container]
        labels = (
            each.label or each.name or each.placeholder if each.role in INPUTS else each.text or each.name
            for each in elements
        )
        results = (offline.find(words, scene) for step in steps for words in step.descriptions)
        return tuple(each for each in results if each.status != "not_found"), ending_of(line, labels)


def _steps_in(line: str) -> tuple[list[Step], str]:
    """Or else why the line is refused."""
    try:
        return [step for clause in parse_line(line) for step in clause.steps], ""
    except BadInput as error:
        return [], str(error)
