"""`pointsay describe`: words that find the thing at a point."""

import argparse
import asyncio
import json
import re

from pointsay.cli import locate, terminal
from pointsay.errors import BadInput
from pointsay.grounding.result import EXIT_CODES
from pointsay.screen.geometry import DesktopPoint


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("point", metavar="X,Y", nargs="+", help="the point, such as 640,360")
    locate.add_picture_options(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    # A monitor left of the main one has points such as -200,40, which are no options.
    parser._negative_number_matcher = re.compile(r"-\d")


def run(args: argparse.Namespace) -> int:
    from pointsay.grounding.describe import describe

    given = _point(" ".join(args.point))
    saved = locate.saved_scene(args)
    with terminal.open_services() if saved else terminal.on_desktop(will_act=False) as services:
        scene = saved or asyncio.run(services.controller.look())
        frame = scene.frame
        point = frame.to_image(given)
        if not frame.box.contains(point):
            left, top, right, bottom = frame.box_to_desktop(frame.box)
            raise BadInput(
                f"{given.x},{given.y} is outside the {'picture' if saved else 'screen'}, "
                f"which runs from {left},{top} to {right - 1},{bottom - 1}."
            )
        description = describe(point, scene, services.offline)
        found = services.offline.find(description, scene).target if description else None
        is_empty = services.offline.read(scene).at(point) is None
    if args.json:
        box = list(frame.box_to_desktop(found.box)) if found else None
        print(json.dumps({"description": description, "point": list(given), "box": box}))
    elif description:
        print(description)
    if not description:
        why = (
            "No text or control was seen there" if is_empty else "No words tell that from the things like it"
        )
        terminal.say(f"{why} ({given.x},{given.y}). Try a point on its label.")
    return EXIT_CODES["found" if description else "not_found"]


def _point(text: str) -> DesktopPoint:
    numbers = re.fullmatch(r"[(\[ ]*(-?\d{1,6})(?: ?, ?| )(-?\d{1,6})[)\] ]*", text)
    if not numbers:
        raise BadInput(f"{text[:40]!r} is not a point. Give two whole numbers, such as 640,360.")
    return DesktopPoint(int(numbers[1]), int(numbers[2]))
