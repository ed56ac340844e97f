#!/usr/bin/env python3
"""Build Pointsay's installers into dist/. See docs/dev/building.md."""

import argparse
import subprocess
import sys

from installers import freezing, linux, macos, windows
from installers.project import BuildError, record

TARGETS = {"linux": linux.build, "windows": windows.build, "macos": macos.build}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=[*TARGETS, "pin"], help="`pin` brings requirements.txt up to date")
    parser.add_argument("--fast", action="store_true", help="compress lightly, and allow any size")
    parser.add_argument("--upgrade", action="store_true", help="with `pin`: move to the newest versions")
    args = parser.parse_args()
    try:
        if args.target == "pin":
            freezing.pin(upgrade=args.upgrade)
        else:
            record(TARGETS[args.target](fast=args.fast), any_size=args.fast)
    except (BuildError, subprocess.CalledProcessError) as error:
        print(f"build: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
