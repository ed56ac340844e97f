"""From a press of Run to the words that say how it ended."""

import asyncio
import contextlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pointsay.control.summaries import shortened
from pointsay.errors import Stopped
from pointsay.flows.dry_run import DryRun
from pointsay.flows.journal import Journal, RowsUnknown
from pointsay.flows.overview import Overview
from pointsay.flows.plan import Plan, check_steps, make_plan, sheet_for, unanswered
from pointsay.flows.practice_flows import practice_window
from pointsay.flows.run import Run, RunEnding
from pointsay.flows.run_report import failures, tally
from pointsay.flows.stored_secrets import kept_secrets
from pointsay.ui.flows.questions import Beginning, ask_values, confirm_run
from pointsay.ui.flows.window_observer import WindowFlowObserver

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext
    from pointsay.ui.flows.tab import FlowsTab

RunMode = Literal["run", "stepwise", "dry", "try"]
Words = tuple[str, str, str]
"""A headline, the detail and a tone."""


class Launch:
    """`index` is that of the step to try."""

    def __init__(self, context: "AppContext", tab: "FlowsTab", mode: RunMode, index: int) -> None:
        self.folder: Path | None = None  # of the run's results
        self._context = context
        self._tab = tab
        self._mode = mode
        self._index = index

    async def go(self) -> Words:
        context, stop_token = self._context, self._context.controller.stop_token
        plan, beginning = await stop_token.guard(self._prepare())
        with contextlib.closing(WindowFlowObserver(context, self._tab, plan)) as observer:
            job: Run | DryRun = (
                Run(
                    context.services,
                    plan,
                    observer,
                    resume=beginning != "start",
                    only_failed=beginning == "failed",
                )
                if self._tab.keeps_journal
                else DryRun(context.services, plan, observer)
            )
            observer.row_runner, job.row_runner.step_by_step = job.row_runner, self._mode == "stepwise"
            if plan.flow.practice:
                opening = practice_window(context.controller.scene_capture, context.open_practice)
                job.row_runner.takeover.only = await stop_token.guard(opening)
            if isinstance(job, Run):
                return await self._run(job)
            if self._mode == "try":
                ending = await job.try_steps()
                return self._early(ending, "") if ending else ("The step was tried.", "", "good")
            if missing := await job.dry_run():
                detail = "Nothing was done. It may show once the steps before it are done."
                return (
                    f"The target of {missing.place} is not clear on the screen as it is now.",
                    detail,
                    "warning",
                )
            return "Every target was found.", "Nothing was done.", "good"

    async def _prepare(self) -> tuple[Plan, Beginning]:
        tab, is_run = self._tab, self._mode == "run"
        flow = whole = await tab.saved_flow()
        sheet = await asyncio.to_thread(sheet_for, flow, tab.data) if tab.data else None
        if self._mode == "try":
            flow = flow.with_steps(
                [replace(step, disabled=at != self._index, depth=0) for at, step in enumerate(flow.steps)]
            )
        check_steps(flow)
        hint = f"Pointsay will use the mouse and keyboard. {tab.how_to_stop}"
        confirms = is_run and not sheet  # giving the values is the go-ahead
        asked = await ask_values(
            tab, flow, sheet, tab.steps.values, go="Run" if confirms else "OK", hint=hint if confirms else ""
        )
        given = asked or {}
        given |= await asyncio.to_thread(kept_secrets, flow, unanswered(flow, sheet, given))
        plan = await asyncio.to_thread(make_plan, flow, sheet, given)
        if not tab.keeps_journal:
            return replace(
                plan, records=tuple(each for each in plan.records if not each.problem)[:1]
            ), "start"
        earlier = None
        with contextlib.suppress(RowsUnknown):
            earlier = await asyncio.to_thread(Journal.latest, plan) if sheet else None
        must_ask = (is_run and not (confirms and asked)) or (
            earlier and (earlier.done or earlier.is_under_way)
        )
        beginning = await confirm_run(tab, plan, earlier, hint) if must_ask else "start"
        tab.show_overview(whole, Overview.of(plan, sheet, None if beginning == "start" else earlier))
        return plan, beginning

    async def _run(self, run: Run) -> Words:
        ending = await run.run()
        assert run.journal
        self.folder, progress = run.journal.folder, run.journal.progress
        for record, each in zip(run.plan.records, progress, strict=True):
            self._tab.rows.show_progress(record.number, each)
        count = f"{tally(progress)}." if run.plan.data else ""
        if ending:
            return self._early(ending, count and f"{count} Press Run to go on.")
        if failed := failures(run.plan, run.journal):
            return (
                "Finished, with failed rows.",
                f"{count} {shortened(failed[0], 200)} Report shows each.",
                "warning",
            )
        return "Finished.", count, "good" if run.journal.done == len(progress) else "warning"

    def _early(self, ending: RunEnding, more: str) -> Words:
        is_stop = isinstance(ending.error, Stopped)
        reason = str(ending.error).removeprefix("Stopped. ")
        if ending.place and not is_stop:
            self._tab.steps.list.note(ending.place.step - 1, reason, "danger")
        headline = ("Stopped" if is_stop else "Halted") + (f" at {ending.place}." if ending.place else ".")
        return headline, f"{reason} {more}".strip(), "" if is_stop else "danger"
