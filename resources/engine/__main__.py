"""Make screens with exact truth, and descriptions of them, as a set that `pointsay eval` can also open.

Run from the repository's root: python -m resources.engine KITS OUT
It is seeded, and goes on from where it was stopped. `fetch.sh KITS` gets what it needs.
"""

import argparse
import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, islice
from math import ceil
from pathlib import Path
from random import Random

from resources.engine import pages, programs
from resources.engine.descriptions import Describer
from resources.engine.truth import load

BATCH = 24  # screens from one run of a program, or in one look of a kit
KIT_RUNS = 4  # for each run of a program
DESCRIPTIONS_A_SCREEN = 36


def pictures_in(out: Path) -> list[Path]:
    return sorted(each for each in (out / "screens").iterdir() if each.suffix in (".png", ".jpg"))


def batches() -> Iterator[tuple[str, int]]:
    """Each program or kit in turn, with the number of its run."""
    for turn in count():
        yield from ((program, turn) for program in programs.PROGRAMS)
        yield from ((kit, KIT_RUNS * turn + run) for run in range(KIT_RUNS) for kit in pages.KITS)


def make_batch(batch: tuple[str, int], kits: Path, out: Path) -> None:
    source, run = batch
    name = f"{source.replace('.', '_')}+{run}"
    done, stems = out / "done" / name, [out / "screens" / f"{name}+{each:02}" for each in range(BATCH)]
    if done.exists():
        return
    if source in pages.KITS:
        pages.capture(source, stems, Random(name), kits)
    else:
        programs.capture(source, stems, Random(name))
    done.touch()


def write_cases(out: Path) -> None:
    with (out / "cases.jsonl").open("w", encoding="utf-8") as file:
        for picture in pictures_in(out):
            described = Describer(*load(picture), Random(picture.stem)).cases()
            for number, case in enumerate(islice(described, DESCRIPTIONS_A_SCREEN)):
                where = {"img_filename": f"screens/{picture.name}", "application": picture.stem.split("+")[0]}
                print(json.dumps({"id": f"{picture.stem}+{number}", **where, **case}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kits", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--screens", type=int, default=3000)
    parser.add_argument("--jobs", type=int, default=3)
    options = parser.parse_args()
    for folder in ("screens", "done"):
        (options.out / folder).mkdir(parents=True, exist_ok=True)
    planned = batches()
    with ProcessPoolExecutor(options.jobs) as pool:
        while (lacking := options.screens - len(pictures_in(options.out))) > 0:
            next_few = islice(planned, ceil(lacking / BATCH))
            list(pool.map(partial(make_batch, kits=options.kits, out=options.out), next_few))
    write_cases(options.out)


if __name__ == "__main__":
    main()
