"""A flow that a program runs, with no person to ask."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pointsay.bootstrap import Services
from pointsay.errors import BadInput, PointsayError
from pointsay.flows import flow_store, run_report
from pointsay.flows.flow_file import load_flow
from pointsay.flows.journal import Journal, Progress
from pointsay.flows.observer import FlowObserver, HalfDone, half_done_choices, half_done_story
from pointsay.flows.plan import Plan, check_steps, make_plan, sheet_for, unanswered
from pointsay.flows.practice_flows import practice_window
from pointsay.flows.run import Run
from pointsay.flows.stored_secrets import kept_secrets
from pointsay.flows.text_files import checked_encoding
from pointsay.flows.variables import key_of
from pointsay.practice.window import PracticeWindow
from pointsay.screen.scene import Window
from pointsay.scripting.results import FlowResult, RowResult


class _Unattended(FlowObserver):
    def __init__(self, plan: Plan, half_done: HalfDone | None) -> None:
        self._plan = plan
        self._half_done = half_done

    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        choices = half_done_choices(progress)
        if self._half_done is None or self._half_done not in choices:
            story, listed = half_done_story(self._plan, index, progress), '", "'.join(choices[:-1])
            raise BadInput(f'{story} Pass half_done="{listed}" or "{choices[-1]}".')
        return self._half_done


def plan_for(name: str, data: Path | None, values: Mapping[str, str], encoding: str) -> Plan:
    """This blocks."""
    flow = load_flow(flow_store.flow_file(name))
    flow = replace(flow, encoding=checked_encoding(encoding)) if encoding else flow
    check_steps(flow)
    data = data or (None if values else flow_store.example_rows(flow.path))
    sheet = sheet_for(flow, data) if data else None
    given = {key_of(key): value for key, value in values.items()}
    return make_plan(flow, sheet, given | kept_secrets(flow, unanswered(flow, sheet, given)))


async def run_plan(
    services: Services,
    plan: Plan,
    only: Window | None,
    half_done: HalfDone | None,
    *,
    resume: bool,
    only_failed: bool,
) -> FlowResult:
    """A halt raises its step's error, and failed rows raise once the run is over."""
    resume = resume or only_failed
    if resume and not await asyncio.to_thread(Journal.latest, plan):
        raise BadInput("This flow has not been run on these rows, so there is nothing to resume.")
    run = Run(services, plan, _Unattended(plan, half_done), resume=resume, only_failed=only_failed)
    controller = services.controller
    with contextlib.ExitStack() as closing:

        def open_practice() -> PracticeWindow:
            maximised = not controller.desktop.places_windows
            return closing.enter_context(contextlib.closing(PracticeWindow(maximised=maximised)))

        if plan.flow.practice:
            only = await controller.stop_token.guard(practice_window(controller.scene_capture, open_practice))
        run.row_runner.takeover.only = only
        ending = await run.run()
    assert run.journal
    results, report = (run.journal.folder / name for name in (run_report.RESULTS, run_report.REPORT))
    if ending:
        place = f"Halted at {ending.place}: " if ending.place else ""
        ending.error.args = (
            f"{place}{ending.error} {run_report.tally(run.journal.progress)}. Report: {report}",
        )
        raise ending.error
    if failed := run_report.failures(plan, run.journal):
        raise PointsayError(f"{run_report.tally(run.journal.progress)}. {failed[0]} Report: {report}")
    rows = (
        RowResult(
            record.number,
            progress.state,
            progress.message,
            {plan.flow.outputs[key]: value for key, value in progress.read.items()},
        )
        for record, progress in zip(plan.records, run.journal.progress, strict=True)
    )
    return FlowResult(tuple(rows), results, report)
