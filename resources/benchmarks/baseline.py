"""This checkout against another: a full spreadsheet, a first look, and a command from start to exit.

Run from the repository's root: python -m resources.benchmarks.baseline OTHER [--rounds N] [--only PART]

OTHER is the root of the other checkout, whose dependencies must be installed too. The two take turns, each in a new
process, since a machine's speed drifts.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from resources.benchmarks.reading import SCREENS, SHEET, Cost, mean
from tests.support.desk import open_desk

ROOT = Path(__file__).parents[2]
ORDINARY = ("writer-main", "geany-prefs", "chromium-admin", "keepassxc-dark", "thunar-context", "meld-dark")
# Only what both checkouts have. It prints the cost of looking at each picture with the models loaded.
_LOOK = """
import json, sys, time
from PIL import Image
from pointsay import tuning
from pointsay.grounding.offline.locator import OfflineLocator
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
tuning.use_one_heap()
costs = []
for path in sys.argv[2:]:
    locator, scene = OfflineLocator(), Scene(Frame(Image.open(path).convert("RGB")))
    locator.warm_up()
    wall, cpu = time.perf_counter(), time.process_time()
    locator.find(sys.argv[1], scene) if sys.argv[1] else locator.read(scene)
    costs.append((time.perf_counter() - wall, time.process_time() - cpu))
print(json.dumps(costs))
"""


def python(checkout: Path, *arguments: object) -> tuple[Cost, str]:
    """The cost of a whole process, which must succeed, and what it printed."""

    def now() -> Cost:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(time.perf_counter(), used.ru_utime + used.ru_stime)

    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {"PYTHONPATH": str(checkout / "app"), "POINTSAY_HOME": home}
        command, start = [sys.executable, *map(str, arguments)], now()
        ended = subprocess.run(
            command, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True
        )
        return Cost(*(after - before for before, after in zip(start, now(), strict=True))), ended.stdout


def command(*words: object) -> Callable[[Path], Cost]:
    return lambda checkout: python(checkout, "-m", "pointsay", *words)[0]


def look(description: str, *pictures: Path) -> Callable[[Path], Cost]:
    return lambda checkout: mean(json.loads(python(checkout, "-c", _LOOK, description, *pictures)[1]))


def compare(title: str, measure: Callable[[Path], Cost], other: Path, rounds: int) -> None:
    pairs = [(measure(other), measure(ROOT)) for _ in range(rounds)]
    theirs, ours = (mean(list(costs)) for costs in zip(*pairs, strict=True))
    print(
        f"{title}: {ours.wall:.2f} s, {theirs.wall / ours.wall:.2f}x quicker; "
        f"{ours.cpu:.2f} s of CPU time, {theirs.cpu / ours.cpu:.2f}x less",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the root of the checkout to compare with")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["sheet", "look", "do"])
    options = parser.parse_args()
    other, rounds = options.other.resolve(), options.rounds
    # As when installed, neither pays for compiling.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(ROOT / "build" / "bytecode"))
    for checkout in (other, ROOT):
        look("Help", SCREENS / "audacious.png")(checkout)
        python(checkout, "-m", "pointsay", "locate", "--help")
    if options.only in (None, "sheet"):
        found = command("locate", "the Format menu", "--image", SHEET)
        compare("A menu on a full sheet, from a cold start", found, other, rounds)
        compare("The whole sheet", look("", SHEET), other, rounds)
    if options.only in (None, "look"):
        pictures = (SCREENS / f"{name}.png" for name in ORDINARY)
        compare("A first look at an ordinary screen", look("Help", *pictures), other, rounds)
    if options.only in (None, "do"):
        with open_desk() as desk:
            os.environ.update(desk.variables, XDG_CACHE_HOME=str(Path.home() / ".cache"))
            desk.launch("qt")
            click = command("do", "click Save", "--yes")
            for checkout in (other, ROOT):
                click(checkout)
            compare("pointsay do, from start to exit", click, other, rounds)


if __name__ == "__main__":
    main()
