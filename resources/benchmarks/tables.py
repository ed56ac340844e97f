"""Saving a LibreOffice Calc sheet, and one with ten times the rows, on a virtual desk.

Run from the repository's root: python -m resources.benchmarks.tables [--rows N]
"""

import argparse
import asyncio
import os
import tempfile
import time
from pathlib import Path

from pointsay.bootstrap import Services
from pointsay.language.step import Step
from pointsay.runner import Policy, StepRunner
from tests.support.desk import Desk, open_desk
from tests.tables.samples import orders, show_in_calc


async def _saved(desk: Desk, count: int) -> float:
    rows = [row[:3] for row in orders(count, seed=count)]
    with tempfile.TemporaryDirectory() as folder, desk.borrowed(), Services() as services:
        show_in_calc(desk, Path(folder), rows)
        runner = StepRunner(services, Policy("benchmark", act_seconds=30))
        wall, cpu = time.perf_counter(), time.process_time()
        result = (await runner.run(Step("save table"))).or_raise()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    read = result.value[1:]
    wrong = sum(
        a != b for line, row in zip(read, rows, strict=False) for a, b in zip(line, row, strict=False)
    )
    print(
        f"{len(read)} of {count} rows, {wrong} cells wrong: {cpu:.0f} s of CPU, {wall:.0f} s in all",
        flush=True,
    )
    return cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=150)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as home, open_desk((1280, 800)) as desk:
        os.environ.update(desk.variables, POINTSAY_HOME=home)
        few, many = (asyncio.run(_saved(desk, each)) for each in (count, 10 * count))
    print(f"Ten times the rows take {many / few:.1f} times the CPU.")


if __name__ == "__main__":
    main()
