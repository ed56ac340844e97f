"""`pointsay demo`: a few described steps on the practice window."""

import argparse
import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.control.preview import Preview
from pointsay.grounding.drawing import marked
from pointsay.practice.trials import BASICS, carry_out, practice_runner
from pointsay.practice.window import practising
from pointsay.screen.images import png_bytes
from pointsay.storage import write_atomic

_PICTURE = Path("pointsay-demo.png")
_ADMIRING_SECONDS = 2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--picture", type=Path, metavar="OUT.png", help=f"save the outcome here (with no display: {_PICTURE})"
    )


def run(args: argparse.Namespace) -> int:
    unseen = sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    picture = args.picture or (_PICTURE if unseen else None)
    with _virtual_desktop() if unseen else contextlib.nullcontext(), terminal.on_desktop() as services:
        asyncio.run(_demonstrate(services, picture))
    return 0


@contextlib.contextmanager
def _virtual_desktop() -> Iterator[None]:
    from pointsay.desktop.virtual import virtual_display

    with virtual_display((1280, 800)) as variables:
        print("There is no display, so the demo runs on a virtual one.", flush=True)
        os.environ.update(variables)
        yield


async def _demonstrate(services: Services, picture: Path | None) -> None:
    controller, previews = services.controller, list[Preview]()

    async with practising(controller) as practice:
        with practice_runner(services) as runner:
            for trial in BASICS:
                result = await carry_out(trial, runner, practice)
                previews += filter(None, [result.preview])
                print(f"> {trial.step}\n  {result.summary}", flush=True)
        print(f"The practice window confirms it: {practice.state['name']} is saved.", flush=True)
        if picture:
            results = [result for preview in previews for result in preview.results]
            write_atomic(picture, png_bytes(marked((await controller.look()).frame.image, results)))
            print(f"A picture of it is in {picture.resolve()}")
        else:
            await asyncio.sleep(_ADMIRING_SECONDS)
