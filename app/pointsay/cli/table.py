"""`pointsay table`: write the table that shows to a file, without sending any input."""

import argparse
import asyncio
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pointsay.cli import terminal
from pointsay.cli.locate import add_picture_options, saved_scene
from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description
from pointsay.screen.scene import Scene
from pointsay.tables.files import check_name, csv_of, write_table

if TYPE_CHECKING:
    from pointsay.bootstrap import Services
    from pointsay.tables.table import Table

_MORE = "More rows may be out of view. To scroll for them: pointsay do 'save the table as \"F.csv\"'"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="*", help="which table, such as 'the Orders table'")
    add_picture_options(parser)
    parser.add_argument(
        "--csv",
        type=Path,
        metavar="OUT",
        help="the file, a workbook if it ends in .xlsx; by default, print it",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")


def run(args: argparse.Namespace) -> int:
    description = checked_description(" ".join(args.text).strip() or "the table")
    path: Path | None = None if args.csv == Path("-") else args.csv
    overwrite = bool(path) and _may_write(args.csv, args.overwrite)
    saved = saved_scene(args)
    with terminal.open_services() if saved else terminal.on_desktop(will_act=False) as services:
        table = _read(services, description, saved or asyncio.run(services.controller.look()))
    if path:
        write_table(table, path, overwrite=overwrite)
        terminal.say(f"Saved {table.size()} as {path}.")
    else:
        sys.stdout.write(csv_of(table).decode("utf-8-sig").replace("\r\n", "\n"))
    for warning in table.warnings():
        terminal.say(warning)
    return 0


def _may_write(path: Path, overwrite: bool) -> bool:
    """Whether an existing file may be replaced."""
    check_name(path)
    if overwrite or not path.is_file():
        return overwrite
    if terminal.can_ask() and asyncio.run(terminal.ask(f"{path} exists. Replace it? [y/N]")).lower() in (
        "y",
        "yes",
    ):
        return True
    raise BadInput(f"{path} exists, and was left as it is. Give another name, or add --overwrite.")


def _read(services: "Services", description: str, scene: Scene) -> "Table":
    collector = services.tables.collector(scene, services.tables.find(description, scene))
    if collector.may_go_on:
        collector.notes.append(_MORE)
    return collector.finish()
