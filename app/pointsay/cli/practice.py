"""`pointsay practice`: a small form to try things on."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    # These are for Pointsay's own use, when it starts the window as a child.
    parser.add_argument("--report", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--maximised", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--extended", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    from pointsay.ui.practice.form import run_practice

    return run_practice(report=args.report, maximised=args.maximised, extended=args.extended)
