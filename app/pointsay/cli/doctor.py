"""`pointsay doctor`: what works on this machine, and how to mend what does not."""

import argparse
import asyncio
import dataclasses
import json

from pointsay.cli import terminal
from pointsay.desktop.checks import Check, run_checks
from pointsay.errors import PointsayError
from pointsay.practice import health


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It opens the practice window for a moment, and clicks and types in that window only."
    parser.add_argument("--no-practice", action="store_true", help="send no input and open no window")
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(args: argparse.Namespace) -> int:
    checks: list[Check] = []

    def add(check: Check) -> None:
        checks.append(check)
        if not args.json:
            verdict = "ok" if check.ok else "FAILED" if check.required else "note"
            print(f"{verdict:7}{check.name}: {check.detail} {check.remedy}".rstrip(), flush=True)

    async def try_for_real() -> None:
        with terminal.on_desktop() as services:
            async for check in health.trial(services):
                add(check)

    for check in (*health.stored_files(), *run_checks()):
        add(check)
    # An empty desktop is one flat colour; the practice window shows whether capture really fails.
    if not args.no_practice and all(
        check.ok for check in checks if check.required and check.name != "Capture"
    ):
        asyncio.run(try_for_real())
    if args.json:
        print(json.dumps([dataclasses.asdict(check) for check in checks], indent=2))
    proven = checks[-1].name == "Practice" and checks[-1].ok
    return 0 if proven or all(check.ok for check in checks if check.required) else PointsayError.exit_code
