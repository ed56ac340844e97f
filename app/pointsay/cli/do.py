"""`pointsay do`: carry out a sentence."""

import argparse
import asyncio
import json
from typing import Any

from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.cli.prompter import TerminalPrompter
from pointsay.control import summaries
from pointsay.control.preview import Preview
from pointsay.control.step_record import action_dicts
from pointsay.errors import BadInput, NotAsSaid, PointsayError, TargetError
from pointsay.grounding.result import EXIT_CODES, Result
from pointsay.language.kinds import help_text, understood
from pointsay.runner import Policy, StepResult, StepRunner
from pointsay.runner.step_runner import read_line

_ORIGIN = "command line"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, help_text()
    parser.add_argument("sentence", metavar="SENTENCE", help="in quotes, such as 'click the Save button'")
    parser.add_argument("--yes", action="store_true", help="act without asking, if nothing is in doubt")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done, and do nothing")
    parser.add_argument("--secret", action="store_true", help="keep the typed text out of the log")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    clauses = read_line(args.sentence, secret=args.secret)  # a sentence that is refused needs no display
    reads = any(step.descriptions for clause in clauses for step in clause.steps)
    acts = not args.dry_run and (args.yes or terminal.can_ask())
    with terminal.on_desktop(will_act=not args.dry_run, will_read=reads) as services:
        return asyncio.run((_do if acts else _only_look)(services, args))


async def _do(services: Services, args: argparse.Namespace) -> int:
    policy = Policy(_ORIGIN, "when warned" if args.yes else "always")
    runner = StepRunner(services, policy, TerminalPrompter(services))
    *earlier, last = results = await runner.run_line(args.sentence, secret=args.secret)
    for each in [] if args.json else earlier:
        print(each.report)
    if last.error and not isinstance(last.error, TargetError | NotAsSaid):
        raise last.error
    extra = {
        **_facts(last),
        "checked": all(each.checked for each in results),
        "actions": [action for each in results for action in each.actions],
        "steps": [_facts(each) for each in results],
    }
    if not last.is_done and last.preview and not last.actions:
        extra["actions"] += action_dicts(last.preview)
    _print(args, last.report if last.value is None or args.json else str(last.value), last.preview, extra)
    return 0 if last.is_done else (last.error or PointsayError).exit_code


async def _only_look(services: Services, args: argparse.Namespace) -> int:
    """Only the first step's target can be looked for: the others' may show once it is done."""
    runner = StepRunner(services, Policy(_ORIGIN))
    first, *others = read_line(args.sentence, secret=args.secret)
    step, *later = [*await runner.steps_of(first), *(step for clause in others for step in clause.steps)]
    preview = await runner.preview(step)
    words = "\nThen: ".join(
        [summaries.proposal(preview), *(map(understood, later) if preview.status == "found" else ())]
    )
    _print(
        args,
        words,
        preview,
        {"done": False, "checked": False, "summary": words, "actions": action_dicts(preview)},
    )
    if args.dry_run or preview.status != "found":
        return EXIT_CODES[preview.status]
    raise BadInput("Nothing was done: there is no terminal to ask on. Add --yes to act without asking.")


def _facts(result: StepResult) -> dict[str, Any]:
    facts = {
        "done": result.is_done,
        "checked": result.checked,
        "outcome": result.outcome,
        "summary": result.report,
    }
    if isinstance(result.error, NotAsSaid):
        return facts | {"wanted": result.error.wanted, "found": result.error.found}
    return facts if result.value is None else facts | {"value": result.value}


def _print(args: argparse.Namespace, words: str, preview: Preview | None, extra: dict[str, Any]) -> None:
    is_missing = extra.get("outcome") == "not_found"
    result = preview.results[preview.open_end] if preview and preview.results else None
    result = result or Result("not_found" if is_missing else "found")
    frame = preview.scene.frame if preview else None
    if result.note and result.note not in words:
        terminal.say(result.note)
    if args.json:
        print(json.dumps({**result.to_json(frame), **extra}))
    else:
        rivals = summaries.numbered(result.choices, frame) if frame and result.status == "ambiguous" else []
        print("\n".join([words, *rivals]))
