"""A replayed click against a stock RapidOCR read of the same screen, or a whole row against another checkout.

Run from the repository's root: python -m resources.benchmarks.replay [--rows N] [--against OTHER]

A step is timed from being reached to being over: looking, the last check, the journal, the log and the click.
A row is eight steps on a form that behaves: three fields, a checkbox, Save, its message and a number read from that.
"""

import argparse
import asyncio
import itertools
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from pointsay.bootstrap import Services
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.journal import Progress
from pointsay.flows.observer import FlowObserver, HalfDone, RunPosition
from pointsay.flows.plan import Plan, Record
from pointsay.flows.run import Run
from resources.benchmarks.reading import Cost, stock_costs
from tests.flows import ledger
from tests.support.desk import open_desk

_STEPS = {"click Save": "save", "click Cancel": "cancel"}


class Stopwatch(FlowObserver):
    def __init__(self) -> None:
        self.costs: list[Cost] = []

    def reached(self, place: RunPosition) -> None:
        self._start = Cost(time.perf_counter(), time.process_time())

    def step_ended(self, place: RunPosition, words: str, *, ok: bool = True) -> None:
        self.costs.append(Cost(time.perf_counter() - self._start.wall, time.process_time() - self._start.cpu))

    async def half_done(self, index: int, progress: Progress) -> HalfDone:
        return "again"


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def row_seconds(checkout: Path, rows: int) -> list[float]:
    """Of each row but the first two, which load the models and learn the form."""
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {"PYTHONPATH": str(checkout / "app"), "POINTSAY_HOME": home}
        words = ledger.command(*ledger.write_job(Path(home), rows), "--yes")
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, env=variables, text=True, **pipes) as run:
            ends = [time.perf_counter() for line in run.stdout if line.startswith("Row ")]
    assert run.returncode == 0, f"The flow halted in {checkout}"
    return [after - before for before, after in itertools.pairwise(ends[1:])]


def compare_rows(other: Path, rows: int) -> None:
    with open_desk() as desk:
        os.environ.update(desk.variables)
        for kind in ("qt", "chromium"):
            ledger.open_ledger(desk, kind)
            theirs, ours = (
                statistics.mean(row_seconds(each, rows)) for each in (other, Path(__file__).parents[2])
            )
            desk.close_programs()
            print(
                f"{kind}: a row takes {ours:.2f} s, and {theirs:.2f} s in {other}: {ours / theirs:.2f}x",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20, help="how many times to replay the two steps")
    parser.add_argument("--against", type=Path, metavar="OTHER", help="the root of another checkout")
    args = parser.parse_args()
    rows = max(args.rows, 3)
    if args.against:
        return compare_rows(args.against, rows)
    flow = Flow("Benchmark", tuple(map(FlowStep, _STEPS)), timeout=60)
    plan = Plan(flow, None, (), tuple(Record(number, (), {}) for number in range(rows)))
    with open_desk() as desk, tempfile.TemporaryDirectory() as home:
        os.environ.update(desk.variables, POINTSAY_HOME=home)
        for kind in ("qt", "chromium"):
            form, stopwatch = desk.launch(kind), Stopwatch()
            with Services() as services:
                ending = asyncio.run(Run(services, plan, stopwatch).run())
                screen = services.controller.desktop.capture.grab().image
            assert ending is None, ending
            form.wait_for(lambda form=form: form.clicks == [*_STEPS.values()] * rows)
            desk.close_programs()
            step, stock = median(stopwatch.costs[len(_STEPS) :]), median(stock_costs([screen] * 3))
            print(
                f"{kind}: a replayed click {step.wall * 1000:.0f} ms, stock RapidOCR {stock.wall * 1000:.0f} ms: "
                f"{step.wall / stock.wall:.3f}x; {step.cpu / stock.cpu:.3f}x by CPU time "
                f"({step.cpu * 1000:.0f} ms). The first click of the run: {stopwatch.costs[0].wall * 1000:.0f} ms"
            )
    return None


if __name__ == "__main__":
    main()
