"""`pointsay record`: write a flow from what a person does."""

import argparse
import contextlib
import time
from pathlib import Path

from pointsay.cli import terminal
from pointsay.errors import BadInput
from pointsay.flows.flow_file import save_flow
from pointsay.flows.sheets import read_sheet
from pointsay.recording.flow_making import flow_from
from pointsay.recording.recorder import MAX_PICTURES, Recorder
from pointsay.storage import writing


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
        stop_token = services.controller.stop_token
        with Recorder(services.controller.scene_capture) as recorder, contextlib.suppress(KeyboardInterrupt):
            terminal.say(
                f"Recording your clicks and keys. {services.key_words('stop')} or Ctrl+C here ends it."
            )
            while not (stop_token.is_stopped or recorder.is_full):
                time.sleep(0.05)
        terminal.say(
            f"A recording holds {MAX_PICTURES} actions, so it has ended. " * recorder.is_full + "Wording it…"
        )
        own_chords = [frozenset(keys) for keys in services.settings.hotkeys.chords().values()]
        flow = flow_from(recorder, args.flow.stem, services.offline, own_chords, sheet)
    save_flow(flow, args.flow)
    for number, step in flow.enabled():
        print(" ".join([f"{number}. {step.sentence}", *step.comments]))
    terminal.say(f"Written to {args.flow}.")
    return 0
