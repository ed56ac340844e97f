"""How fast screens are read, against stock RapidOCR on the same screens, and how much memory that takes.

Run from the repository's root: python -m resources.benchmarks.reading [--screens N] [--reads N] [--only PART]
"""

import argparse
import multiprocessing
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
from PIL import Image, ImageChops, ImageDraw

from pointsay import tuning
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene

SCREENS = Path(__file__).parents[1] / "corpus" / "screens"
SHEET = Path(__file__).with_name("screens") / "sheet.png"
MENUS = {"calc-menu": (351, 46, 639, 554), "thunar-context": (620, 520, 822, 787)}  # real ones, to cut out
FULL_HD = (1920, 1080)


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost(work: Callable[..., object], *arguments: object) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return Cost(time.perf_counter() - wall, time.process_time() - cpu)


def mean(costs: list[Cost]) -> Cost:
    return Cost(*(sum(values) / len(costs) for values in zip(*costs, strict=True)))


def picture(name: str) -> Image.Image:
    return Image.open(SCREENS / f"{name}.png").convert("RGB")


def scene(image: Image.Image) -> Scene:
    return Scene(Frame(image))


def fresh_reader() -> Reader:
    """With its models loaded and nothing remembered."""
    reader = Reader()
    reader.warm_up()
    return reader


def with_menu(image: Image.Image, menu: str) -> Image.Image:
    opened = image.copy()
    opened.paste(picture(menu).crop(MENUS[menu]), (300, 46))
    return opened


def with_caret(image: Image.Image) -> Image.Image:
    blinked = image.copy()
    ImageDraw.Draw(blinked).line((900, 700, 900, 700 + image.height // 50), fill="red")
    return blinked


def with_typing(image: Image.Image, text: str) -> Image.Image:
    """A field at the foot of the screen, holding `text`."""
    typed, top = image.copy(), image.height - 120
    ImageDraw.Draw(typed).rectangle((700, top, 1000, top + 28), "white", "grey")
    ImageDraw.Draw(typed).text((708, top + 6), text, "black", font_size=14)
    return typed


def scrolled(image: Image.Image) -> Image.Image:
    """Its middle is moved up by 60 pixels, and what leaves at the top comes in at the foot."""
    moved, pane = image.copy(), (0, 200, image.width, image.height - 140)
    moved.paste(ImageChops.offset(image.crop(pane), 0, -60), pane)
    return moved


def stock_ocr() -> Callable[[Image.Image], object]:
    from rapidocr import RapidOCR

    ocr = RapidOCR(params={"Global.log_level": "error"})
    ocr(picture("calc-menu").crop((0, 0, 400, 200)))
    return ocr


def stock_costs(images: list[Image.Image]) -> list[Cost]:
    ocr = stock_ocr()
    return [cost(ocr, image) for image in images]


def compare_with_stock(names: list[str]) -> None:
    images = [picture(name) for name in names]
    # A screen that shows one of the menus gets the other, which its reader has not seen.
    opened = [
        with_menu(image, menu if menu != name else next(other for other in MENUS if other != name))
        for name, image, menu in zip(names, images, cycle(MENUS), strict=False)
    ]
    ours: dict[str, list[Cost]] = defaultdict(list)
    ocr, theirs = stock_ocr(), []
    for image, after in zip(images, opened, strict=True):  # in turns, since a machine's speed drifts
        theirs.append(cost(ocr, image))
        reader = fresh_reader()
        for title, shown in (
            ("Cold read, icons included", image),
            ("Reread after a menu opens", after),
            ("Reread of the same screen", after.copy()),
            ("Reread after a caret blinks", with_caret(after)),
            ("", with_typing(image, "Ada Byr")),
            ("Reread after a character is typed", with_typing(image, "Ada Byro")),
            ("Reread after a character is typed", with_typing(image, "Ada Byron")),
            ("Reread after scrolling", scrolled(image)),
        ):
            ours[title].append(cost(reader.read, scene(shown)))
    del ours[""]
    stock = mean(theirs)
    print(f"Stock RapidOCR: {stock.wall * 1000:.0f} ms a screen, over {len(names)} screens")
    for title, costs in ours.items():
        own = mean(costs)
        print(
            f"{title}: {own.wall * 1000:.0f} ms, {stock.wall / own.wall:.1f}x faster; "
            f"{stock.cpu / own.cpu:.1f}x by CPU time"
        )


def count_words(image: Image.Image) -> int:
    return sum(len(element.words) for element in Reader().read(scene(image)).elements)


def compare_sizes(names: list[str]) -> None:
    """Four different screens in one picture are the worst 4K there is: all small text, and four times as much."""
    images = [image for name in names if (image := picture(name)).size == FULL_HD][:4]
    wall = Image.new("RGB", (3840, 2160))
    for at, image in enumerate(images):
        wall.paste(image, (at % 2 * 1920, at // 2 * 1080))
    rounds = [[cost(fresh_reader().read, scene(image)) for image in (*images, wall)] for _ in range(5)]
    small = mean([each for costs in rounds for each in costs[:-1]])
    large = mean([costs[-1] for costs in rounds])
    apart, together = sum(map(count_words, images)), count_words(wall)
    print(
        f"4K of small text: {large.wall / small.wall:.1f}x a 1080p screen; "
        f"{large.cpu / small.cpu:.1f}x by CPU time; {together} of {apart} words"
    )


def endure(names: list[str], reads: int) -> str:
    """Read changing screens in a worker, while this thread stands in for the UI's. Needs a process to itself."""
    tuning.use_one_heap()
    process = psutil.Process()
    start = process.memory_info().rss
    resident: list[int] = []

    def work() -> None:
        reader = Reader()
        for count, name in enumerate(islice(cycle(names), reads)):
            image = picture(name)
            ImageDraw.Draw(image).text(
                (500, 300), f"Read number {count}", fill="red", font_size=14 + count % 9
            )
            reader.read(scene(image))
            del image
            resident.append(process.memory_info().rss - start)

    worker = threading.Thread(target=work)
    worker.start()
    peak, stall = 0, 0.0
    while worker.is_alive():
        before = time.perf_counter()
        time.sleep(0.005)
        stall = max(stall, time.perf_counter() - before - 0.005) if resident else 0  # loading comes first
        peak = max(peak, process.memory_info().rss - start)
    quarter = max(reads // 4, 1)
    early, late = (max(part) >> 20 for part in (resident[quarter : 2 * quarter], resident[-quarter:]))
    return (
        f"Memory for reading: {early} MB after {2 * quarter} reads, {late} MB after {reads}, "
        f"{peak >> 20} MB at the peak\n"
        f"Longest stall of another thread: {stall * 1000:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--screens", type=int, default=16, help="how many screens of the corpus to compare on"
    )
    parser.add_argument("--reads", type=int, default=300, help="how many reads to watch memory over")
    parser.add_argument("--only", choices=["memory", "sizes", "stock"])
    options = parser.parse_args()
    tuning.use_one_heap()
    names = sorted(path.stem for path in SCREENS.glob("*.png"))
    if options.only in (None, "memory"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(pool.submit(endure, names, max(options.reads, 4)).result())
    if options.only in (None, "sizes"):
        compare_sizes(names)
    if options.only in (None, "stock"):
        compare_with_stock(names[:: max(len(names) // options.screens, 1)])


if __name__ == "__main__":
    main()
