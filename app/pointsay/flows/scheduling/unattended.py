"""A run with no one to ask."""

import asyncio

from pointsay.bootstrap import Services
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput, Stopped
from pointsay.flows import run_report
from pointsay.flows.flow_file import load_flow
from pointsay.flows.journal import Progress
from pointsay.flows.observer import FlowObserver, HalfDone
from pointsay.flows.plan import Plan, check_steps, make_plan, no_value, sheet_for, unanswered
from pointsay.flows.run import Run
from pointsay.flows.scheduling.scheduler import News
from pointsay.flows.scheduling.schedules import Schedule
from pointsay.flows.stored_secrets import kept_secrets
from pointsay.flows.takeover import TakeoverDetector
from pointsay.runner import Answer, Approve, Question, Skip

_MOST_FAILURES_TOLD = 3


class UnattendedObserver(FlowObserver):
    """A row that may have been entered is left for a person. A pause ends once the desktop is left alone."""

    def __init__(self) -> None:
        self.takeover: TakeoverDetector | None = None

    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        return "skip"

    async def answer(self, question: Question) -> Answer:
        may_wait = question.kind == "pause" and not question.cut_short
        return (
            Approve()
            if may_wait and self.takeover and await self.takeover.await_idleness()
            else Skip(scope="run")
        )


def plan_for(schedule: Schedule) -> Plan:
    """From the flow and the sheet as they are now. This blocks."""
    flow = load_flow(schedule.flow)
    check_steps(flow)
    if flow.practice:
        raise BadInput("A flow for the practice window cannot be scheduled.")
    sheet = sheet_for(flow, schedule.data) if schedule.data else None
    given = kept_secrets(flow, unanswered(flow, sheet, {}))
    for key in unanswered(flow, sheet, given):
        remedy = (
            "Run the flow once, and keep it in the keyring" if key in flow.secret_keys else "Give it a column"
        )
        raise BadInput(f"{no_value(flow, sheet, key)} A scheduled run cannot ask for it. {remedy}.")
    return make_plan(flow, sheet, given)


async def run_unattended(services: Services, schedule: Schedule, observer: UnattendedObserver) -> News:
    plan = await asyncio.to_thread(plan_for, schedule)
    run = Run(services, plan, observer, resume=schedule.only_new and bool(plan.data), reopens=True)
    observer.takeover = run.row_runner.takeover
    ending, journal = await run.run(), run.journal
    assert journal
    words = (
        [f"{run_report.tally(journal.progress)}."]
        if run.plan.data
        else []
        if ending or journal.failed
        else ["Done."]
    )
    if not (ending or run.has_begun):
        words.insert(0, "No new rows.")
    if ending:
        verb = "Stopped" if isinstance(ending.error, Stopped) else "Halted"
        words.append(
            f"{verb}{f' at {ending.place}' if ending.place else ''}: {shortened(str(ending.error), 200)}"
        )
    words += (shortened(line, 120) for line in run_report.failures(run.plan, journal)[:_MOST_FAILURES_TOLD])
    is_good = not ending and journal.done == len(journal.progress)
    return News(" ".join(words), is_good, journal.folder / run_report.REPORT)
