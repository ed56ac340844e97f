"""How fast a description is answered on a screen already read, and how that grows with the screen's elements.

Run from the repository's root: python -m resources.benchmarks.ranking [--screens N]
"""

import argparse
from collections import defaultdict
from copy import deepcopy

from pointsay.evaluation.case_set import load_cases, load_scene
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.perception.elements import Reading
from pointsay.screen.geometry import Box
from resources.benchmarks.reading import SCREENS, Cost, cost, mean, picture, stock_costs

COPIES = 10


def repeated(reading: Reading, copies: int) -> Reading:
    """The screen several times, one under another."""
    elements, height = [], reading.box.height
    for copy in range(copies):
        for element in deepcopy(reading.elements):
            left, top, right, bottom = element.box
            element.box = Box(left, top + copy * height, right, bottom + copy * height)
            elements.append(element)
    return Reading(tuple(elements), Box(0, 0, reading.box.width, copies * height), reading.text_height)


def growth(readings: dict[str, Reading], descriptions: dict[str, list[str]]) -> tuple[Cost, Cost]:
    """What is remembered of each description is learnt first, so that only work on elements is compared."""
    costs: dict[int, list[Cost]] = {1: [], COPIES: []}
    for name, reading in readings.items():
        indexes = {copies: ScreenIndex(repeated(reading, copies)) for copies in costs}
        for description in descriptions[name]:
            rank(description, indexes[1])
            for copies, index in indexes.items():
                costs[copies].append(cost(rank, description, index))
    return mean(costs[1]), mean(costs[COPIES])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screens", type=int, default=16, help="how many screens of the corpus to use")
    options = parser.parse_args()
    descriptions = defaultdict(list)
    for case in load_cases(SCREENS.parent / "cases.jsonl")[0]:
        descriptions[case.picture.stem].append(case.instruction)
    names = sorted(descriptions)[:: max(len(descriptions) // max(options.screens, 1), 1)]
    locator = OfflineLocator()
    locator.warm_up()
    readings, looks = {}, []
    for name in names:
        scene = load_scene(SCREENS / f"{name}.png")
        readings[name] = locator.read(scene)
        looks += [cost(locator.find, description, scene) for description in descriptions[name]]
    own, stock = mean(looks), mean(stock_costs([picture(name) for name in names]))
    print(f"Stock RapidOCR: {stock.wall * 1000:.0f} ms a screen, over {len(names)} screens")
    print(
        f"A new description on a screen already read: {own.wall * 1000:.1f} ms over {len(looks)}, "
        f"{stock.wall / own.wall:.0f}x faster; {stock.cpu / own.cpu:.0f}x by CPU time"
    )
    small, large = growth(readings, descriptions)
    print(
        f"{COPIES} times the elements: {large.wall / small.wall:.1f}x the ranking time; "
        f"{large.cpu / small.cpu:.1f}x by CPU time"
    )


if __name__ == "__main__":
    main()
