"""The work of `pointsay run`: gather the values, ask once, run, and say how it ended."""

import argparse
import asyncio
import contextlib
import getpass
from dataclasses import replace

from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.cli.flow_observer import TerminalFlowObserver
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput, PointsayError, Stopped
from pointsay.flows import flow_store, run_report
from pointsay.flows.dry_run import DryRun
from pointsay.flows.flow import Flow
from pointsay.flows.flow_file import load_flow
from pointsay.flows.journal import Journal, RowsUnknown
from pointsay.flows.plan import Plan, check_steps, make_plan, no_value, sheet_for, unanswered
from pointsay.flows.practice_flows import practice_window
from pointsay.flows.run import Run, RunEnding
from pointsay.flows.sheets import Sheet
from pointsay.flows.stored_secrets import kept_secrets, keyring_name
from pointsay.flows.text_files import checked_encoding
from pointsay.flows.variables import key_of
from pointsay.practice.window import PracticeWindow

_PREVIEW_ROWS = 5
_MOST_FAILURES_SHOWN = 30
_PREVIEW_WIDTH = 28


def replay(args: argparse.Namespace) -> int:
    args.resume = args.resume or args.failed
    flow = load_flow(flow_store.flow_file(args.flow))
    flow = replace(flow, encoding=checked_encoding(args.encoding)) if args.encoding else flow
    check_steps(flow)
    data = args.data or (None if args.var else flow_store.example_rows(flow.path))
    sheet = sheet_for(flow, data) if data else None
    plan = make_plan(flow, sheet, _values(flow, sheet, args.var))
    _show(plan)
    if not args.dry_run:
        _check_history(plan, args)
        if not (args.yes or terminal.can_ask()):
            raise BadInput(
                "Nothing was done: there is no terminal to ask on. Add --yes to run without asking."
            )
    with terminal.on_desktop(will_act=not args.dry_run) as services:
        return asyncio.run(_work(services, plan, args))


def _values(flow: Flow, sheet: Sheet | None, pairs: list[str]) -> dict[str, str]:
    given = {}
    for position, (name, equals, value) in enumerate((pair.partition("=") for pair in pairs), 1):
        if not (equals and name.strip()):
            raise BadInput(f"--var number {position} is not of the form K=V. Write it like --var name=Ada.")
        if key_of(name) not in flow.inputs:
            terminal.say(f"The flow does not use {{{shortened(name)}}}.")
        given[key_of(name)] = value
    given |= kept_secrets(flow, unanswered(flow, sheet, given))
    for key in sorted(unanswered(flow, sheet, given), key=flow.secret_keys.__contains__):
        name, is_secret = shortened(flow.inputs[key][0], 100), key in flow.secret_keys
        if not terminal.can_ask() or (sheet and not is_secret):
            remedy = f"Give it with --var '{name}=…'" + ("." if sheet else ", or in a column with --data.")
            if is_secret:
                storing = f"keyring set pointsay '{keyring_name(flow, key)}'"
                remedy = f"Run it in a terminal to be asked, or store it: {storing}"
            raise BadInput(f"{no_value(flow, sheet, key)} {remedy}")
        try:
            given[key] = getpass.getpass(f"{name}: ") if is_secret else input(f"{name}: ")
        except EOFError:
            raise Stopped("Nothing was done.") from None
    return given


def _show(plan: Plan) -> None:
    flow, count = plan.flow, len(plan.records)
    steps = sum(1 for _ in flow.enabled())
    rows = (
        f", for {count} {'row' if count == 1 else 'rows'} of {shortened(plan.data.name)}" if plan.data else ""
    )
    terminal.say(f"{shortened(flow.name)}: {steps} {'step' if steps == 1 else 'steps'}{rows}.")
    used = [at for at, name in enumerate(plan.columns) if key_of(name) in flow.inputs]
    if plan.data and used:
        lines = [
            ("Row", plan.columns),
            *((str(each.number), each.cells) for each in plan.records[:_PREVIEW_ROWS]),
        ]
        table = [[number, *(shortened(cells[at], _PREVIEW_WIDTH) for at in used)] for number, cells in lines]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for line in table:
            terminal.say("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
        if count > _PREVIEW_ROWS:
            terminal.say(f"  and {count - _PREVIEW_ROWS} more")
    for note in plan.notes:
        terminal.say(shortened(note, 500))


def _check_history(plan: Plan, args: argparse.Namespace) -> None:
    if args.half_done and not args.resume:
        raise BadInput("--half-done answers a question that only --resume asks. Add --resume.")
    earlier = None
    with contextlib.suppress(*([] if args.resume else [RowsUnknown])):
        earlier = Journal.latest(plan)
    if args.resume and not earlier:
        raise BadInput(
            "This flow has not been run on these rows, so there is nothing to resume. "
            f"Leave out {'--failed' if args.failed else '--resume'}."
        )
    if earlier and args.failed and not any(each.state in ("failed", "changed") for each in earlier.progress):
        raise BadInput(f"No row failed last time ({run_report.tally(earlier.progress)}). Leave out --failed.")
    if earlier and args.resume:
        terminal.say(f"Resuming: {run_report.tally(earlier.progress)}.")
    elif earlier and plan.data and (earlier.done or earlier.is_under_way):
        terminal.say(
            f"Last time: {run_report.tally(earlier.progress)}. This run starts over; --resume would not."
        )


async def _work(services: Services, plan: Plan, args: argparse.Namespace) -> int:
    observer = TerminalFlowObserver(services, plan, args.half_done, every_step=args.dry_run or not plan.data)
    job = (
        DryRun(services, plan, observer)
        if args.dry_run
        else Run(services, plan, observer, resume=args.resume, only_failed=args.failed)
    )
    observer.takeover, stop_token = job.row_runner.takeover, services.controller.stop_token
    if not (args.yes or args.dry_run):
        for number, step in plan.flow.enabled():
            terminal.say(f"  {number}. {'  ' * step.depth}{shortened(step.sentence, 200)}")
        answer = (await stop_token.guard(terminal.ask("Run it? y: yes   s: step by step   [y/s/N]"))).lower()
        if answer not in ("y", "yes", "s"):
            raise Stopped("Nothing was done.")
        job.row_runner.step_by_step = answer == "s"
    with contextlib.ExitStack() as closing:

        def open_practice() -> PracticeWindow:
            maximised = not services.controller.desktop.places_windows
            return closing.enter_context(contextlib.closing(PracticeWindow(maximised=maximised)))

        if plan.flow.practice:
            observer.takeover.only = await stop_token.guard(
                practice_window(services.controller.scene_capture, open_practice)
            )
        if isinstance(job, DryRun):
            missing = await job.dry_run()
            print(
                "Nothing was done."
                + (" What is missing may show once the steps before it are done." if missing else "")
            )
            return missing.error.exit_code if missing else 0
        try:
            await job.run()
        finally:
            _conclude(job, job.ending)
        if job.ending:
            return job.ending.error.exit_code
        return PointsayError.exit_code if job.journal and job.journal.failed else 0


def _conclude(run: Run, ending: RunEnding | None) -> None:
    if not run.journal:
        return
    folder = run.journal.folder
    for line in run_report.failures(run.plan, run.journal)[:_MOST_FAILURES_SHOWN]:
        terminal.say(f"Failed. {shortened(line, 400)}")
    if ending and ending.place:
        verb = "Stopped" if isinstance(ending.error, Stopped) else "Halted"
        terminal.say(
            f"pointsay: {verb} at {ending.place} ({shortened(ending.place.sentence, 200)}): {ending.error}"
        )
    elif ending:
        terminal.say(f"pointsay: {ending.error}")
    print(f"{run_report.tally(run.journal.progress)}.")
    if ending and ending.has_picture:
        print(f"Picture: {folder / run_report.HALT_PICTURE}")
    print(f"Results: {folder / run_report.RESULTS}\nReport: {folder / run_report.REPORT}")
    if run.journal.failed:
        terminal.say("To do the failed rows again, run the same command with --failed.")
    is_left = ending.place if ending else run.journal.done + run.journal.failed < len(run.plan.records)
    if run.journal.is_under_way and is_left:
        terminal.say("To go on from here, run the same command with --resume.")
