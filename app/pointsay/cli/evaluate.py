"""`pointsay eval`: score grounders on a set of cases."""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pointsay.cli.terminal import say
from pointsay.errors import BadInput, PointsayError, Stopped

if TYPE_CHECKING:
    from pointsay.evaluation.batch import Batch
    from pointsay.evaluation.case import Problem
    from pointsay.evaluation.case_set import CaseSet

_OUTPUTS = {
    "predictions": ("OUT.jsonl", "write each case's answer"),
    "report": ("OUT.html", "write a page with charts and marked pictures"),
    "csv": ("OUT.csv", "write a row for each case and grounder"),
    "scores": ("OUT.csv", "write the scores, by kind and by program"),
}
_GRACE_SECONDS = 15


def add_set_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases",
        type=Path,
        metavar="CASES",
        help="a set's file or folder: Pointsay's, ScreenSpot, ScreenSpot-v2, ScreenSpot-Pro or OSWorld-G",
    )
    parser.add_argument(
        "--pictures", type=Path, metavar="FOLDER", help="where the pictures are, if elsewhere"
    )
    parser.add_argument("--boxes", choices=("corners", "xywh"), help="what a bbox is, if it could be either")


def configure(parser: argparse.ArgumentParser) -> None:
    add_set_arguments(parser)
    parser.add_argument(
        "--grounder",
        action="append",
        metavar="NAME",
        help="offline, a connected model's name, offline+NAME, NAME@ADDRESS or all; repeat it to compare "
        "(default: what `locate` uses)",
    )
    parser.add_argument(
        "--no-elements", action="store_true", help="use pixels only, and ignore each NAME.elements.json"
    )
    parser.add_argument(
        "--unwatched", action="store_true", help="refuse what a step that no person sees would refuse"
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="questions to models at a time (default: 4)")
    reuse = parser.add_mutually_exclusive_group()
    for flag, which, summary in (
        ("--resume", "all", "reuse every saved answer (default: only those of a model's unfinished run)"),
        ("--fresh", "none", "reuse no saved answer"),
    ):
        reuse.add_argument(flag, dest="reuse", action="store_const", const=which, help=summary)
    parser.add_argument("--by", choices=("kind", "program"), default="kind", help="the rows of the table")
    for name, (metavar, summary) in _OUTPUTS.items():
        parser.add_argument(f"--{name}", type=Path, metavar=metavar, help=summary)
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(args: argparse.Namespace) -> int:
    import asyncio

    from pointsay.bootstrap import Services
    from pointsay.evaluation import score_tables
    from pointsay.evaluation.batch import USUAL_JOBS, Batch
    from pointsay.evaluation.case_set import open_set
    from pointsay.evaluation.grounders import contenders_named, usual_contender

    cases, services = open_set(args.cases, args.pictures, args.boxes), Services()
    chosen = contenders_named(args.grounder, services) if args.grounder else [usual_contender(services)]
    chosen = [replace(each, unwatched=args.unwatched) for each in chosen]
    jobs = USUAL_JOBS if args.jobs is None else args.jobs
    batch = Batch(cases, chosen, jobs=jobs, elements=not args.no_elements, reuse=args.reuse or "unfinished")
    _check_outputs(args, cases)
    standings = batch.standings
    for problem in standings.problems:
        say(worded(problem, cases))
    if cases.cases:
        for destination in dict.fromkeys(each.connection.destination for each in chosen if each.connection):
            if destination:
                say(f"Sending the set's pictures to {destination}.")
        asyncio.run(_watch(batch, cases))
    if not standings.answers:
        raise BadInput(f"{args.cases} has no case that can be scored. Add or mend one, then try again.")

    for note in standings.notes:
        say(f"pointsay: {note}")
    if batch.reused and not args.reuse:
        say(f"Reused {batch.reused} answers from an unfinished run. --fresh asks again.")
    if args.json:
        print(json.dumps(standings.to_json()))
    else:
        print(score_tables.as_text(standings, args.by))
        if standings.problems:
            print(f"Not scored: {len(standings.problems)}, for the reasons above.")
    _write_outputs(args, batch, cases)
    _report_faults(batch)
    return 0


def worded(problem: "Problem", cases: "CaseSet") -> str:
    return f"pointsay: {cases.path}, {problem.place}: {problem.message}"


def _check_outputs(args: argparse.Namespace, cases: "CaseSet") -> None:
    """Refuse now what would otherwise destroy the set, or fail only after the whole run."""
    from pointsay.storage import writing

    taken: dict[Path, str] = {}
    for name in _OUTPUTS:
        if not (path := getattr(args, name)):
            continue
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give --{name} the name of a file.")
        if path.exists() and any(map(path.samefile, cases.files)):
            raise BadInput(f"{path} holds the cases. Give --{name} another file.")
        if (other := taken.setdefault(path.resolve(), name)) != name:
            raise BadInput(f"--{other} and --{name} both name {path}. Give each a file of its own.")
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)


def _write_outputs(args: argparse.Namespace, batch: "Batch", cases: "CaseSet") -> None:
    from pointsay.evaluation import score_tables
    from pointsay.evaluation.leaderboard import Leaderboard
    from pointsay.evaluation.report import html_report
    from pointsay.storage import write_atomic

    makers: dict[str, Callable[[Leaderboard], bytes]] = {
        "predictions": score_tables.predictions,
        "csv": score_tables.answers_csv,
        "scores": score_tables.scores_csv,
        "report": lambda standings: html_report(standings, cases.name, elements=not args.no_elements),
    }
    for name, make in makers.items():
        if path := getattr(args, name):
            write_atomic(path, make(batch.standings))


def _report_faults(batch: "Batch") -> None:
    """A few faults leave a score. A grounder that was given up on, or never answered, has none to speak of."""
    standings, failures = batch.standings, []
    for name in standings.names:
        answers = [each[name] for each in standings.answers.values() if name in each]
        if faults := [answer.fault for answer in answers if answer.fault]:
            cause = batch.given_up.get(name, faults[0])
            words = f"{name} has no answer to {len(faults)} of {len(answers)} cases: {cause}"
            if name in batch.given_up or len(faults) == len(answers):
                failures.append(words)
            else:
                say(f"pointsay: {words} Run this again to ask only those.")
    if failures:
        raise PointsayError(" ".join(failures))


async def _watch(batch: "Batch", cases: "CaseSet") -> None:
    import asyncio

    from tqdm import tqdm

    problems = batch.standings.problems
    told = len(problems)

    def show() -> None:
        nonlocal told
        for problem in problems[told:]:
            bar.write(worded(problem, cases), file=sys.stderr)
        told = len(problems)
        bar.update(batch.done - bar.n)

    batch.on_progress = show
    interval = 0.1 if sys.stderr.isatty() else 5  # in a log file, a line every few seconds is progress enough
    with tqdm(total=batch.total, unit="answer", file=sys.stderr, mininterval=interval) as bar:
        running = asyncio.ensure_future(batch.run())
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:  # Ctrl+C
            batch.cancel()
            bar.write("Waiting for the answers under way. Ctrl+C again drops them.", file=sys.stderr)
            await asyncio.wait([running], timeout=_GRACE_SECONDS)
            raise Stopped(
                f"Stopped at {batch.done} of {batch.total} answers. Add --resume to go on."
            ) from None
