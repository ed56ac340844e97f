"""`pointsay doctor`: what works on this machine, and how to mend what does not."""

import argparse
import asyncio
import json
from dataclasses import fields
from pathlib import Path

from pointsay.cli import terminal
from pointsay.desktop.checks import Check, run_checks
from pointsay.errors import PointsayError
from pointsay.practice import health, health_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It opens the practice window for a moment, and clicks and types in that window only."
    parser.add_argument("--no-practice", action="store_true", help="send no input and open no window")
    parser.add_argument(
        "--report", type=Path, metavar="OUT.txt", help="save the report here, and not in the data folder"
    )
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(args: argparse.Namespace) -> int:
    checks: list[Check] = []

    def add(check: Check) -> None:
        checks.append(check)
        if not args.json:
            print(health_report.line(check, f"{check.detail} {check.remedy}".rstrip()), flush=True)

    async def try_for_real() -> None:
        with terminal.on_desktop() as services:
            async for check in health.trial(services):
                add(check)

    first = [*health.stored_files(), *run_checks()]
    # An empty desktop is one flat colour, so the practice window has the last word on capture.
    blank = [check for check in first if check.name == "Capture" and not check.ok]
    for check in first:
        if check not in blank:
            add(check)
    if not args.no_practice and health.is_sound(checks):
        asyncio.run(try_for_real())
    has_seen = any(check.name == health.PRACTICE and check.ok for check in checks)
    for check in blank:
        add(Check(check.name, True, "The practice window was seen") if has_seen else check)
    if args.json:
        facts = [{each.name: getattr(check, each.name) for each in fields(Check)} for check in checks]
        print(json.dumps(facts, indent=2))
    path = health_report.save(checks, args.report)
    terminal.say(f"A report that you can send, with nothing private in it, is in {path}")
    return 0 if health.is_sound(checks) else PointsayError.exit_code
