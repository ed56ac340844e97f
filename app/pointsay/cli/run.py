"""`pointsay run`: replay a flow."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "A flow that halts exits with its step's code: 1 not found, 3 ambiguous. With failed rows it exits with 4. "
        "Try an example on the practice window: pointsay run customers-from-a-sheet"
    )
    parser.add_argument(
        "flow", metavar="FLOW", help="a flow's file, or the name of a saved flow or an example"
    )
    parser.add_argument("--var", action="append", default=[], metavar="K=V", help="a value for {K}")
    parser.add_argument(
        "--data", type=Path, metavar="ROWS", help="a CSV, .xlsx, .xls or .ods file: run once for each row"
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="of a CSV file that is not Unicode, such as windows-1250"
    )
    parser.add_argument("--yes", action="store_true", help="start without asking")
    parser.add_argument("--dry-run", action="store_true", help="check everything and look, but do nothing")
    parser.add_argument(
        "--resume", action="store_true", help="go on with the first unfinished row of the last run"
    )
    parser.add_argument(
        "--failed", action="store_true", help="do the failed rows of the last run again, and no others"
    )
    parser.add_argument(
        "--half-done",
        choices=("again", "continue", "retry", "next", "done", "skip"),
        help="with --resume, the answer for a row that was left half done",
    )


def run(args: argparse.Namespace) -> int:
    from pointsay.cli.replay import replay

    return replay(args)
