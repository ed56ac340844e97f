"""`pointsay record`: write a flow from what a person does."""

import argparse
import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING

from pointsay.cli import terminal
from pointsay.errors import BadInput, NoDisplay
from pointsay.flows.flow_file import save_flow
from pointsay.flows.sheets import read_sheet
from pointsay.recording.flow_making import recording_from
from pointsay.recording.recorder import MAX_PICTURES, Recorder
from pointsay.storage import writing

if TYPE_CHECKING:
    from pointsay.bootstrap import Services


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("flow", type=Path, metavar="FLOW", help="the .yaml file to write, which must be new")
    parser.add_argument(
        "--data", type=Path, metavar="ROWS", help="values from one of its rows become its columns"
    )


def run(args: argparse.Namespace) -> int:
    if args.flow.exists():
        raise BadInput(f"{args.flow} is there already. Give the flow another name, or delete that file.")
    with writing(args.flow):
        args.flow.touch()  # now, and not once the person's work would be lost
        args.flow.unlink()
    sheet = read_sheet(args.data, {}) if args.data else None
    with terminal.on_desktop(will_act=False) as services:
        recorder = Recorder(services.controller.scene_capture)
        _listen(services, recorder)
        terminal.say(
            f"A recording holds {MAX_PICTURES} actions, so it has ended. " * recorder.is_full + "Wording it…"
        )
        recording = recording_from(recorder, services.offline, services.settings.hotkeys.chords().values())
    flow = recording.flow(args.flow.stem, sheet)
    save_flow(flow, args.flow)
    for number, step in flow.enabled():
        print(" ".join([f"{number}. {step.sentence}", *step.comments]))
    terminal.say(f"Written to {args.flow}.")
    return 0


def _listen(services: "Services", recorder: Recorder) -> None:
    controller, stop_key, sign = services.controller, services.key_words("stop"), None
    with contextlib.suppress(
        NoDisplay, ImportError
    ):  # without Qt's libraries, the terminal's line is the sign
        from pointsay.ui.flows.recording_sign import LoneSign

        sign = LoneSign(stop_key, controller.stop)

    def is_over() -> bool:
        return controller.stop_token.is_stopped or recorder.is_full

    recorder.start()
    try:
        terminal.say(f"Recording your clicks and keys. {stop_key} or Ctrl+C here ends it.")
        if sign:
            sign.show_until(is_over, controller.scene_capture.windows())
        with contextlib.suppress(KeyboardInterrupt):
            while not is_over():
                time.sleep(0.05)
    finally:
        recorder.end()
