"""Opening and scrolling a large set in the Verify tab, against one a tenth of its size.

Run `python -m resources.benchmarks.sets` on a quiet machine. It uses the tests' virtual desktop.
"""

import asyncio
import gc
import json
import os
import shutil
import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path
from unittest import mock

from PIL import Image

from tests.support.desk import open_desk

CORPUS = Path(__file__).parents[1] / "corpus"
SMALL, LARGE = 1500, 15_000
ROUNDS = 5
SCROLLS = 100  # spread evenly from the top of the list to its foot


def make_set(folder, count):
    """The corpus's cases over and over, each with a picture file of its own."""
    (folder / "screens").mkdir(parents=True)
    originals = [json.loads(line) for line in (CORPUS / "cases.jsonl").read_text("utf-8").splitlines()]
    with (folder / "cases.jsonl").open("w") as file:
        for number in range(count):
            case, name = originals[number % len(originals)], f"screens/{number}.png"
            if not (original := folder / case["img_filename"]).exists():
                shutil.copy(CORPUS / case["img_filename"], original)
            os.link(original, folder / name)
            print(json.dumps(case | {"id": number, "img_filename": name}), file=file)
    return folder


async def open_and_scroll(tab, folder, count):
    from pointsay.evaluation import dataset_store

    await tab.current.open(dataset_store.shelved("Empty"))
    gc.collect()
    tracemalloc.clear_traces()
    view, start = tab.cases.view, time.perf_counter()
    await tab.current.open(dataset_store.DatasetSource(path=folder))
    view.doItemsLayout()
    view.repaint()
    opened, bar = time.perf_counter(), view.verticalScrollBar()
    for step in range(1, SCROLLS + 1):
        bar.setValue(bar.maximum() * step // SCROLLS)
        view.viewport().repaint()
    assert view.indexAt(view.rect().center()).row() > count - 20
    return opened - start, time.perf_counter() - opened, tracemalloc.get_traced_memory()[1] / 2**20


async def measure(desk, folders):
    from tests.support.app import running_app

    async with running_app(desk) as app:
        tab = app.window.open_tab("Verify")
        await tab.ready
        await asyncio.to_thread(app.context.services.offline.warm_up)
        times, peaks = {count: [] for count in folders}, {}
        with mock.patch.object(Image, "open", wraps=Image.open) as opening:
            for _ in range(ROUNDS):
                for count, folder in folders.items():
                    times[count].append((await open_and_scroll(tab, folder, count))[:2])
            tracemalloc.start()  # it slows everything, so it has a round of its own
            for count, folder in folders.items():
                peaks[count] = (await open_and_scroll(tab, folder, count))[2]
            tracemalloc.stop()

    def median(part):
        return {count: statistics.median(map(part, rounds)) for count, rounds in times.items()}

    for what, unit, figures in (
        ("opening", "s", median(lambda each: each[0])),
        (f"{SCROLLS} scrolls", "s", median(lambda each: each[1])),
        ("both", "s", median(sum)),
        ("peak of Python's heap", "MB", peaks),
    ):
        small, large = figures[SMALL], figures[LARGE]
        print(
            f"{what}: {small:.2f} {unit} for {SMALL:,}, {large:.2f} {unit} for {LARGE:,}: {large / small:.1f}x"
        )
    print(f"pictures opened: {opening.call_count}")


def main():
    with tempfile.TemporaryDirectory() as home, open_desk() as desk:
        os.environ.update(desk.variables, POINTSAY_HOME=home)
        folders = {count: make_set(Path(home) / str(count), count) for count in (SMALL, LARGE)}
        from PySide6.QtWidgets import QApplication

        from tests.support.app import QtLoop

        QApplication.setApplicationName("Pointsay")
        with asyncio.Runner(loop_factory=QtLoop) as runner:
            runner.run(measure(desk, folders))
        QApplication.instance().shutdown()


if __name__ == "__main__":
    main()
