"""`pointsay stop`, `confirm` and `quick-bar`: the hotkeys, as commands that a desktop can bind to a key."""

import argparse

from pointsay.desktop import signals
from pointsay.errors import DesktopError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Bind it to a key in your desktop's keyboard settings where Pointsay's own key is not heard."
    )


def run(args: argparse.Namespace) -> int:
    reached, silent = signals.send(args.command.replace("-", "_"))
    if silent:
        raise DesktopError("A running Pointsay did not answer. If it stays frozen, end its process.")
    if args.command == "stop":
        print("Stopped." if reached else "Pointsay is not running, so there is nothing to stop.")
    elif not reached:
        raise DesktopError("Pointsay is not running. Start it with `pointsay`, then try again.")
    return 0
