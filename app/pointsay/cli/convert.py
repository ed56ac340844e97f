"""`pointsay convert`: write a set of cases in another format."""

import argparse
from pathlib import Path

from pointsay.cli.evaluate import add_set_arguments, worded
from pointsay.cli.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    from pointsay.evaluation.dataset_formats import FORMATS

    add_set_arguments(parser)
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="a new folder, for the cases and pictures"
    )
    parser.add_argument("--to", choices=FORMATS, default="pointsay", help="the format (default: pointsay)")
    parser.add_argument(
        "--lines", action="store_true", help="a case on each line, in place of one JSON array"
    )


def run(args: argparse.Namespace) -> int:
    from pointsay.evaluation.case_set import open_set
    from pointsay.evaluation.dataset_formats import FORMATS
    from pointsay.evaluation.exporting import export_set

    cases = open_set(args.cases, args.pictures, args.boxes)
    for problem in cases.problems:
        say(worded(problem, cases))
    exported = export_set(cases, FORMATS[args.to], args.folder, lines=args.lines)
    for problem in exported.problems:
        say(worded(problem, cases))
    print(f"Wrote {exported.count:,} of {len(cases.cases):,} cases to {exported.file}.", *exported.losses)
    return 0
