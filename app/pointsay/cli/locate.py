"""`pointsay locate`: find something without acting."""

import argparse
import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING

from pointsay.cli import terminal
from pointsay.errors import BadInput
from pointsay.grounding.result import EXIT_CODES, Result, checked_description
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene

if TYPE_CHECKING:
    from pointsay.bootstrap import Services


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="+", help="what to find, such as 'the Save button'")
    add_picture_options(parser)
    parser.add_argument("--annotate", type=Path, metavar="OUT.png", help="save the picture with marks on it")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_picture_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--image", type=Path, metavar="FILE", help="look in this picture, not on the screen")
    parser.add_argument("--elements", type=Path, metavar="FILE", help="the picture's accessibility elements")


def run(args: argparse.Namespace) -> int:
    description = checked_description(" ".join(args.text))
    if args.annotate and args.image and args.annotate.resolve() == args.image.resolve():
        raise BadInput("--annotate would overwrite the picture itself. Give it another name.")
    saved = saved_scene(args)
    with (
        terminal.open_services() if saved else terminal.on_desktop(will_act=False, will_read=True) as services
    ):
        scene, result = asyncio.run(_look(services, description, saved))
    if args.annotate:
        from pointsay.grounding.drawing import marked
        from pointsay.screen.images import png_bytes
        from pointsay.storage import write_atomic

        write_atomic(args.annotate, png_bytes(marked(scene.frame.image, [result])))
    if result.note:
        terminal.say(result.note)
    print(json.dumps(result.to_json(scene.frame)) if args.json else _words(description, result, scene.frame))
    return EXIT_CODES[result.status]


def saved_scene(args: argparse.Namespace) -> Scene | None:
    from pointsay.screen.images import load_image
    from pointsay.screen.node_files import load_nodes

    if args.elements and not args.image:
        raise BadInput("--elements describes a saved picture. Name that picture with --image.")
    if not args.image:
        return None
    return Scene(Frame(load_image(args.image)), load_nodes(args.elements) if args.elements else ())


async def _look(services: "Services", description: str, saved: Scene | None) -> tuple[Scene, Result]:
    from pointsay.grounding.strictness import Wanted, judged

    scene = saved or await services.controller.look()
    finding = services.locator.locate(description, scene)
    result = await (finding if saved else services.controller.stop_token.guard(finding))
    return scene, judged(Wanted(description), result, scene, services.offline.read_for(description, scene))


def _words(description: str, result: Result, frame: Frame) -> str:
    from pointsay.control import summaries

    if result.target:
        return f"Found {summaries.placed(result.target, frame)}"
    return "\n".join([summaries.doubt(description, result), *summaries.numbered(result.choices, frame)])
