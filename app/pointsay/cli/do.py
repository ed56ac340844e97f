"""`pointsay do`: carry out one sentence."""

import argparse
import asyncio
import json
from dataclasses import replace

from pointsay.cli import terminal
from pointsay.control import summaries
from pointsay.control.controller import Controller
from pointsay.control.corrections import Correction
from pointsay.control.log_entries import action_dicts
from pointsay.control.preview import Preview
from pointsay.errors import BadInput, PointsayError, TargetAmbiguous, TargetNotFound
from pointsay.grounding.result import EXIT_CODES, Result
from pointsay.language.parser import parse_sentence
from pointsay.language.step import Step


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        'Sentences: click, double-click, right-click, middle-click or hover over X; type "T"; '
        'type "T" into X; press ctrl+s; scroll down [N] [in X]; drag X to Y; wait 2s; wait for X. '
        "Anything else describes something to click."
    )
    parser.add_argument("sentence", metavar="SENTENCE", help="in quotes, such as 'click the Save button'")
    parser.add_argument("--yes", action="store_true", help="act without asking, if the target is found")
    parser.add_argument("--dry-run", action="store_true", help="show what would be done, and do nothing")
    parser.add_argument("--secret", action="store_true", help="keep the typed text out of the log")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    step = parse_sentence(args.sentence)
    if args.secret:
        step = replace(step, secret=True)
    with terminal.on_desktop(will_act=not args.dry_run) as services:
        return asyncio.run(_Doing(args).do(services.controller, step))


class _Doing:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._preview: Preview | None = None

    async def do(self, controller: Controller, step: Step) -> int:
        try:
            entry = await controller.run(step, origin="command line", confirm=self._confirm)
        except (TargetNotFound, TargetAmbiguous) as error:
            return self._finish(str(error), error.exit_code)
        assert self._preview
        if entry:
            return self._finish(f"{entry.summary}.", 0, done=True)
        proposal, code = summaries.proposal(self._preview), EXIT_CODES[self._preview.status]
        if self._args.dry_run or code:
            return self._finish(proposal, code)
        if terminal.can_ask():
            return self._finish("Nothing was done.", PointsayError.exit_code)
        self._finish(proposal, code)
        raise BadInput("Nothing was done: there is no terminal to ask on. Add --yes to act without asking.")

    async def _confirm(self, preview: Preview) -> Preview | None:
        self._preview = preview
        for note in dict.fromkeys(result.note for result in preview.results if result.note):
            terminal.say(note)
        if self._args.dry_run or not (self._args.yes or terminal.can_ask()):
            return None
        if self._args.yes or preview.status == "not_found":
            return preview
        correction = Correction(preview)
        while correction.preview.status == "ambiguous":
            rivals = summaries.numbered(correction.rivals, preview.scene.frame)
            answer = await terminal.ask(
                "\n".join([summaries.proposal(correction.preview), *rivals, "Number:"])
            )
            if not answer.isdecimal():
                return None
            correction.pick(int(answer))
        self._preview = preview = correction.preview
        if preview.status != "found":
            return preview
        answer = await terminal.ask(f"{summaries.proposal(preview)}? [y/N]")
        return preview if answer.lower() in ("y", "yes") else None

    def _finish(self, words: str, code: int, *, done: bool = False) -> int:
        preview = self._preview
        assert preview
        result = (
            preview.results[preview.open_end]
            if preview.results
            else Result("not_found" if code == 1 else "found")
        )
        if self._args.json:
            extra = {"done": done, "summary": words, "actions": action_dicts(preview)}
            print(json.dumps({**result.to_json(preview.scene.frame), **extra}))
        else:
            rivals = (
                summaries.numbered(result.choices, preview.scene.frame)
                if result.status == "ambiguous"
                else []
            )
            print("\n".join([words, *rivals]))
        return code
