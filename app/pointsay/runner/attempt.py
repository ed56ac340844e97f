"""One try at one step: what its procedure works with.

A procedure finds its target and has it confirmed (`target`), sends input (`send`, or `perform` for a further
input that has a target of its own), and checks the result by looking (`look`, `until`, `read`).
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from pointsay.actions import CLA, ClickAction, DragAction, MoveAction, PressAction, ScrollAction, TypeAction
from pointsay.control import summaries
from pointsay.control.menus import with_openers
from pointsay.control.preview import GIVEN, Preview
from pointsay.control.recheck import landmarks_of
from pointsay.control.step_record import StepRecord
from pointsay.errors import KeyboardLost, ScreenChanged, TargetNotFound
from pointsay.grounding.result import DOUBT, OBSTACLE
from pointsay.language.step import Step
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import TEXT_INPUTS, Reading
from pointsay.runner import dialogs
from pointsay.runner.finder import CONTROLS, Finder, Purpose
from pointsay.runner.policy import StepOptions
from pointsay.runner.prompter import Approve, Correct, Question
from pointsay.runner.run_state import RunState
from pointsay.runner.scrolling.search import is_absent, look_by_scrolling, may_be_out_of_view
from pointsay.runner.step_result import Declined, Halt, doubt_in
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus, same_program, top_window, window_of

_DUE_SECONDS = 3.0  # for a target that is disabled, or that the last input may be about to bring up
_LOADING_SECONDS = 1.5  # after a click, before a target that has not come is looked for by scrolling
_ATTACHED = 16  # pixels between a field and its list of suggestions
_ESCAPE = Step("press", keys=("esc",))
MOST_LOOKS = 4  # at a target that keeps changing, once its time is up


class Attempt:
    """`pointed` is the person's answer to a halt, and stands in for the first search."""

    def __init__(
        self,
        state: RunState,
        step: Step | CLA,
        options: StepOptions,
        record: StepRecord,
        *,
        pointed: Preview | None = None,
        notice: str = "",
    ) -> None:
        self.state = state
        self.services = state.services
        self.watcher = state.watcher
        self.step = step
        self.options = options
        self.record = record
        self.pointed = pointed
        self.confirmed: Preview | None = None
        self.was_asked = False
        self.is_aside = False  # so where it acts says nothing of where the step belongs
        self._notice = notice
        self._offered: Finder | None = None  # for the search by scrolling that the person was offered

    def limit(self, usual: float | None = None) -> float:
        """The seconds that this step may wait."""
        if self.options.seconds is not None:
            return self.options.seconds
        return self.state.policy.act_seconds if usual is None else usual

    def finder(self, purpose: Purpose, *, is_watched: bool = False) -> Finder:
        state, last = self.state, self.watcher.last
        dialog = last.opened(self.services.controller.scene_capture.windows()) if last else None
        return Finder(
            self.services, state.guard, state.store, purpose, is_watched, self.options.locator, dialog
        )

    async def look(self, step: Step | CLA, purpose: Purpose = "act", scene: Scene | None = None) -> Preview:
        """One strict look, without waiting."""
        return await self.watcher.preview(step, await asyncio.to_thread(self.finder, purpose), scene)

    async def read(self, scene: Scene) -> Reading:
        return await read_in_thread(self.services.offline.read, scene)

    async def until(
        self, step: Step, purpose: Purpose, is_so: Callable[[Preview], Awaitable[bool]], seconds: float
    ) -> tuple[Preview, bool]:
        """The last look for `step`, and whether `is_so` held of it in time."""
        await self.state.hide_own_windows()
        deadline, finder = time.monotonic() + seconds, await asyncio.to_thread(self.finder, purpose)
        return await self.watcher.until(
            step, finder, is_so, lambda _: deadline, waiting=purpose in ("see", "read")
        )

    async def target(self, step: Step | CLA | None = None, purpose: Purpose = "act") -> Preview:
        """Find the targets of the step, or of `step` in its place, and have the preview confirmed."""
        if self.pointed:
            self.confirmed = self.record.preview = await self._with_landmarks(self.pointed)
            self.pointed = None
            return self.confirmed
        return await self.confirm(await self.find(step or self.step, purpose, is_first=True))

    async def announce(self, *, subject: str = "", sends_input: bool = False) -> Preview:
        """In place of `target`, for a step that needs nothing found first."""
        return await self.confirm(await self.glance(subject=subject), sends_input=sends_input)

    async def glance(self, *, subject: str = "") -> Preview:
        """The step on a picture of the screen, with nothing read or looked for."""
        capture = self.services.controller.scene_capture
        windows = await asyncio.to_thread(capture.windows)
        front = await asyncio.to_thread(capture.receiver, windows)
        async with capture.own_windows_hidden("look"):
            frame = await asyncio.to_thread(capture.grab, windows, capture.area)
        return Preview(self.step, Scene(frame, (), tuple(windows)), (), front, subject=subject)

    def aside(self, step: Step | CLA) -> "Attempt":
        """For something that has to be done first. It is not asked about, and has its own entry in the log."""
        options = StepOptions(details=self.options.details)
        aside = Attempt(self.state, step, options, self.state.new_record(options))
        aside.is_aside = True
        return aside

    async def find(
        self,
        step: Step | CLA,
        purpose: Purpose = "act",
        *,
        is_first: bool = False,
        seconds: float | None = None,
    ) -> Preview:
        """Wait until the targets are there and still. Only a watched step's first search may end in doubt."""
        policy, options = self.state.policy, self.options
        is_watched, description = is_first and policy.is_watched, getattr(step, "target", "")
        may_recall = is_first and purpose not in CONTROLS  # what was kept has the states of an earlier look
        if is_first and options.scene:
            await asyncio.to_thread(self.watcher.menus.saw, options.scene)
            finder = await asyncio.to_thread(self.finder, purpose, is_watched=is_watched)
            preview, waited = await self.watcher.preview(step, finder, options.scene), 0.0
        elif known := await self.watcher.settle(
            description, shortcut=lambda: self._recalled(step, may_recall)
        ):
            return known
        else:
            preview, waited = await self._search(
                step, purpose, is_watched, seconds, may_scroll=is_first and not options.only_looks
            )
        self.record.preview = preview if is_first else self.record.preview
        if preview.status != "found" and not is_watched:
            raise doubt_in(preview, waited)
        return preview

    async def confirm(self, preview: Preview, *, sends_input: bool = True) -> Preview:
        """Ask the person, if the policy or a warning says so. `Declined` and `Halt` end the step."""
        state, options, harm = self.state, self.options, ""
        if preview.status == "found":
            preview, harm = await state.prompter.review(preview)
        doubts = (each.note for each in preview.results if each.target and each.details.get(DOUBT))
        warning = " ".join(filter(None, (options.warning, self._notice, *doubts, harm)))
        self.record.preview = preview
        if warning or state.policy.asks == "always" or (state.policy.asks == "before input" and sends_input):
            preview = await self._ask(preview, warning)
        if preview.offers_scrolling and self._offered and is_absent(preview):
            await state.hide_own_windows()
            preview = await self.watcher.preview(preview.step, self._offered)
            if is_absent(preview):
                preview = await look_by_scrolling(self, preview, self._offered)
            return await self.confirm(preview)
        if preview.status != "found":
            raise doubt_in(preview)
        self.confirmed = self.record.preview = preview = await self._with_landmarks(preview)
        state.prompter.doing(preview)
        return preview

    async def send(self, preview: Preview, *, rechecks: bool = True, is_typing: bool = False) -> None:
        """Send the input of a preview. `ScreenChanged` means that it was not sent."""
        state, options, controller = self.state, self.options, self.services.controller
        self._check_may_act()
        await state.hide_own_windows()
        await asyncio.to_thread(state.guard.check, "".join(preview.descriptions[:1]))
        if options.scene and not self.record.sent:
            await asyncio.to_thread(self._check_windows, preview)
        if not (preview.targets or options.scene or self.was_asked or self.record.sent):
            await self._check_field_has_keys(preview)
        keeps_fields = is_typing or await self._check_filled_fields(preview)
        if options.before_input:
            await options.before_input()
        state.latest = None
        state.guard.aimed(preview)
        before = await controller.act(preview, self.record, recheck=options.rechecks and rechecks)
        state.filled = state.filled if keeps_fields else []
        self.watcher.sent(preview, before, options.key)
        if not self.is_aside:
            await asyncio.to_thread(state.guard.acted, preview)

    async def request(self, preview: Preview, ask: Callable[[], None]) -> None:
        """In place of `send`, for what is asked of the desktop. Any window may come to the front for it."""
        state = self.state
        self._check_may_act()
        await state.hide_own_windows()
        await asyncio.to_thread(state.guard.check, waiting=True)
        if self.options.before_input:
            await self.options.before_input()
        state.latest, state.filled = None, []
        state.guard.moved_to(None)
        await self.services.controller.request(preview, self.record, ask)

    async def perform(self, step: Step | CLA, purpose: Purpose = "act") -> Preview:
        """A further input of a step that was confirmed: found strictly, and again if the screen changes."""
        for _ in range(MOST_LOOKS - 1):
            try:
                return await self._find_and_send(step, purpose)
            except ScreenChanged:
                continue
        return await self._find_and_send(step, purpose)

    async def has_lost_field(self, scene: Scene) -> bool:
        """Whether the last input was typing into a field, and a dialog has opened over that since."""
        last = self.watcher.last
        if not (last and last.preview.typed and last.preview.targets) or last.patience or last.is_met:
            return False
        return dialogs.has_opened_window(last, scene) or (
            await asyncio.to_thread(dialogs.is_much_changed, last, scene)
            and await asyncio.to_thread(dialogs.is_field_shut_out, last, scene, await self.read(scene))
        )

    async def _check_field_has_keys(self, preview: Preview) -> None:
        """Keys that follow typing into a field are meant for it, and would answer a dialog that has come since."""
        match preview.actions():
            case [PressAction(keys=["esc"])]:
                pass
            case [PressAction() | TypeAction()] if await self.has_lost_field(preview.scene):
                problem = (
                    "A dialog has opened since the field was typed into, and would take the keys. "
                    "If they are meant for it, wait for its words first."
                )
                raise Halt(KeyboardLost(problem), preview)

    async def _check_filled_fields(self, preview: Preview) -> bool:
        """Before input that may send a form. True if the input only moves on to fill in more of it."""
        match preview.actions():
            case (
                [ClickAction(), *_, TypeAction()] | [MoveAction()] | [PressAction(keys=[*_, "tab"] | ["esc"])]
            ):
                return True
            case [ClickAction() | DragAction() | ScrollAction()] | [
                PressAction(keys=[*_, "enter"] | [_, "s"])
            ]:
                try:
                    for field in self.state.filled:
                        await field.check(self)
                except Halt:
                    self.state.filled = []
                    raise
        return False

    async def _dismiss_suggestions(self, preview: Preview) -> bool:
        """Whether a list was closed. One beside a field hides other targets, or would take their click.

        Typing brings one up, and a browser shows one by itself at the field that has a new page's focus.
        """
        if preview.status != "not_found":
            return False
        last, scene, result = self.watcher.last, preview.scene, preview.results[0]
        menus, pairs = open_menus(scene.windows), []
        if last and last.preview.typed and last.preview.targets:
            older = {each.box for each in open_menus(last.preview.scene.windows)}
            field = last.preview.scene.frame.box_to_desktop(last.preview.targets[0].box)
            pairs += [(field, each.box) for each in menus if each.box not in older]
        has_tried = last and last.preview.step == _ESCAPE  # a second Esc could close a dialog
        for blocked in result.candidates[:1] if result.details.get(OBSTACLE) and not has_tried else ():
            if blocked.role in TEXT_INPUTS and (window := window_of(scene, blocked.point)):
                field = scene.frame.box_to_desktop(blocked.box)
                pairs += [(field, each.box) for each in menus if same_program(each, window)]
        gaps = [min(abs(box.top - at.bottom), abs(box.bottom - at.top)) for at, box in pairs]
        has_scrolled = last and any(isinstance(each, ScrollAction) for each in last.preview.actions())
        if not any(gap < _ATTACHED or has_scrolled for gap in gaps):  # a list stays where its field was
            return False
        aside = self.aside(_ESCAPE)
        await aside.send(Preview(_ESCAPE, scene, (), preview.window))
        await asyncio.to_thread(aside.record.end, "done", "", "Closed a list of suggestions")
        return True

    async def _find_and_send(self, step: Step | CLA, purpose: Purpose) -> Preview:
        preview = await self._with_landmarks(await self.find(step, purpose))
        await self.send(preview)
        return preview

    async def _search(
        self, step: Step | CLA, purpose: Purpose, is_watched: bool, limit: float | None, *, may_scroll: bool
    ) -> tuple[Preview, float]:
        """The last look, and how long it was waited for in vain."""
        start, last = time.monotonic(), self.watcher.last
        finder = await asyncio.to_thread(self.finder, purpose, is_watched=is_watched)
        is_due = bool(last and start - last.time < last.patience + _DUE_SECONDS)
        has_moved, earliest_end = False, start

        def seconds(preview: Preview | None) -> float:
            if limit is not None:
                return limit
            is_blocked = preview and any(each.details.get(OBSTACLE) for each in preview.results)
            gets_more = (is_blocked or is_due or has_moved) and self.options.seconds is None
            return max(self.limit(), _DUE_SECONDS if gets_more and not is_watched else 0)

        async def is_ready(preview: Preview) -> bool:
            nonlocal has_moved, earliest_end
            if not is_watched and not self.record.sent and await self._dismiss_suggestions(preview):
                earliest_end = time.monotonic() + _LOADING_SECONDS  # what it hid has yet to be seen
            if preview.status != "found" or is_watched:
                return preview.status == "found"
            has_moved = not await asyncio.to_thread(self.watcher.is_still, preview)
            return not has_moved

        def deadline(preview: Preview | None) -> float:
            is_early = may_scroll and not is_watched and preview and may_be_out_of_view(preview)
            loaded = last.time + _LOADING_SECONDS if last and last.patience else start
            end = start + seconds(preview)
            return max(min(end, loaded) if is_early else end, earliest_end)

        preview, ready = await self.watcher.until(step, finder, is_ready, deadline)
        if is_watched:
            preview = await self._in_closed_menu(preview, finder) or preview
            self._offered = replace(finder, is_watched=False)
            return replace(preview, offers_scrolling=may_be_out_of_view(preview)), 0.0
        if may_scroll and may_be_out_of_view(preview):
            may_scroll, preview = False, await look_by_scrolling(self, preview, finder)
            if preview.status == "found" or (not is_absent(preview) and not self.state.policy.asks_at_halts):
                return preview, 0.0
            later, ready = await self.watcher.until(step, finder, is_ready, deadline)
            if not may_be_out_of_view(later):
                preview = later
            elif is_absent(preview) and not _says_the_same(
                *[await self.read(each.scene) for each in (preview, later)]
            ):
                preview = await look_by_scrolling(self, later, finder)  # a page has come meanwhile
                return preview, seconds(preview)
        if preview.status == "found" and not ready:
            name = summaries.name_of(preview.targets[0])
            raise Halt(ScreenChanged(f"{name} did not keep still for {seconds(preview):g} s."), preview)
        return preview, seconds(preview)

    async def _in_closed_menu(self, now: Preview, finder: Finder) -> Preview | None:
        """Turning to Pointsay closes the menu that the last step opened, so its picture is looked in first."""
        menu = (
            await asyncio.to_thread(self.watcher.menus.closed_menu, now.scene) if now.descriptions else None
        )
        if menu is None:
            return None
        preview = await self.watcher.preview(
            now.step, replace(finder, locator=self.services.offline), menu.scene
        )
        best = preview.results[0].candidates[:1]
        return preview if preview.status != "not_found" and menu.holds(menu.scene, best[0].point) else None

    def _recalled(self, step: Step | CLA, may_recall: bool) -> Preview | None:
        options, state = self.options, self.state
        if not (may_recall and options.is_constant and isinstance(step, Step) and step.descriptions):
            return None
        known = state.store.recall(options.key, step) if state.policy.asks == "when warned" else None
        window = known and top_window(known.scene.windows)
        return None if window and not state.guard.allows(window, step.target) else known

    async def _ask(self, preview: Preview, warning: str) -> Preview:
        options, preview = self.options, with_openers(preview, self.watcher.menus.menu)
        if preview.status == "not_found":
            await asyncio.to_thread(self.record.end, "not_found", summaries.explained(preview))
        words = summaries.proposal(preview)
        answer = await self.state.ask(
            Question("approve", words, preview, warning, options.reason, options.number, options.row, True)
        )
        if isinstance(answer, Correct):
            raise Declined(answer.line)
        if not isinstance(answer, Approve):
            if preview.status == "found" or answer.note:
                raise Declined(answer)
            raise doubt_in(preview)
        self.was_asked = True
        await self.state.go_on()
        return with_openers(answer.preview or preview, self.watcher.menus.menu)

    async def _with_landmarks(self, preview: Preview) -> Preview:
        is_harmless = getattr(preview.step, "verb", "") in ("scroll", "hover")
        if preview.landmarks is not None or not preview.targets or is_harmless:
            return preview
        if preview.results[0].source == GIVEN and not any(each.role for each in preview.targets):
            is_click = getattr(preview.step, "type", "") in ("click", "drag")
            return replace(preview, landmarks=landmarks_of(preview, None) if is_click else ())
        if len(preview.descriptions) == 1:
            reading = await read_in_thread(
                self.services.offline.read_for, preview.descriptions[0], preview.scene
            )
        else:
            reading = await self.read(preview.scene)
        return replace(preview, landmarks=landmarks_of(preview, reading))

    def _check_may_act(self) -> None:
        if self.options.only_looks:
            raise TargetNotFound("That is not in view, and this only looks. Bring it into view first.")

    def _check_windows(self, preview: Preview) -> None:
        """Keys are meant for what a model saw, which the Controller does not know to be an older picture."""
        seen, now = preview.scene.windows, self.services.controller.scene_capture.windows()
        if preview.window and preview.window.id not in {window.id for window in seen}:
            raise ScreenChanged("A new window has opened.")
        if not preview.results and open_menus(seen) and not open_menus(now):
            raise TargetNotFound("Nothing was done: the menu or pop-up that the keys were for has closed.")


def _says_the_same(one: Reading, other: Reading) -> bool:
    old, new = ({each.text for each in reading.elements} for reading in (one, other))
    return len(new - old) <= 0.3 * len(new)
