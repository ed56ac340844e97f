"""A running flow, as the tab shows and answers it."""

import asyncio
from typing import TYPE_CHECKING

from pointsay.control.summaries import shortened
from pointsay.flows.flow import Pointed
from pointsay.flows.journal import Progress
from pointsay.flows.observer import FlowObserver, HalfDone, RunPosition
from pointsay.flows.plan import Plan
from pointsay.flows.row_runner import RowRunner
from pointsay.runner import Answer, Question, StepResult
from pointsay.ui.flows.questions import ask_half_done
from pointsay.ui.flows.strip import ProgressStrip

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext
    from pointsay.ui.flows.tab import FlowsTab


class WindowFlowObserver(FlowObserver):
    def __init__(self, context: "AppContext", tab: "FlowsTab", plan: Plan) -> None:
        self.row_runner: RowRunner | None = None
        self.strip = ProgressStrip("Move the mouse to pause")
        self._context = context
        self._tab = tab
        self._plan = plan
        self._index: int | None = None
        self._headline = "Starting…"

    def close(self) -> None:
        self.strip.hide()
        self.strip.deleteLater()
        self._tab.steps.list.mark(-1)

    async def underway(self) -> None:
        context = self._context
        self._show_working()
        if context.own_windows.are_own_windows_hidden and context.controller.desktop.places_windows:
            self.strip.show_beside(
                await asyncio.to_thread(context.controller.scene_capture.windows), context.window.screen()
            )

    def reached(self, place: RunPosition) -> None:
        steps = self._tab.steps.list
        if place.index != self._index:
            self._index = place.index
            self._tab.rows.model.current = place.row if self._tab.keeps_journal else 0
            self._tab.rows.point_out(place.row)
            for number, _ in self._plan.flow.enabled():
                steps.note(number - 1, "")
        steps.mark(place.step - 1)
        self._headline = f"{str(place).capitalize()}: {shortened(place.sentence, 120)}"
        self._show_working()

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:
        self._tab.steps.list.note(place.step - 1, words, "good" if ok else "warning")

    def row_ended(self, index: int, progress: Progress) -> None:
        self._tab.rows.show_progress(self._plan.records[index].number, progress)

    def pointed(self, targets: tuple[Pointed, ...]) -> None:
        self._tab.keep_targets(targets)

    def ended(self, result: StepResult) -> None:
        if result.notes and result.preview and result.preview.corrections():
            self._context.tell(" ".join(result.notes), "warning")

    async def answer(self, question: Question) -> Answer:
        tab = self._tab
        self.strip.hide()
        tab.show_asking(question)
        try:
            has_rows = tab.keeps_journal and self._plan.data is not None and bool(question.row)
            answer = await tab.view.ask(question, ["end", "rest", "skip row"] if has_rows else ["end"])
        finally:
            tab.show_asking(None)
        if tab.view.wants_the_rest and self.row_runner:
            self.row_runner.step_by_step = False
        return answer

    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        self._tab.rows.point_out(self._plan.records[index].number if index >= 0 else 0)
        return await ask_half_done(self._tab, self._plan, index, progress)

    def _show_working(self) -> None:
        self.strip.say(self._headline)
        count, done = (
            len(self._plan.records),
            sum(each.is_finished for each in self._tab.rows.model.progress.values()),
        )
        left = f"{done:,} of {count:,} rows done. " if count > 1 else ""
        self._tab.view.show_live(self._headline, left + self._tab.how_to_stop, busy=True)
