"""For the report: the part of each case's picture that matters, with the true place and the answers on it."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import Image

from pointsay.errors import BadInput
from pointsay.evaluation.answers import TRUE_COLOUR, colour_of
from pointsay.evaluation.case import Case, CaseId
from pointsay.evaluation.leaderboard import Leaderboard
from pointsay.grounding.result import Result
from pointsay.markup import Html, picture_url, tag
from pointsay.screen.geometry import Box
from pointsay.screen.images import load_image

_ASPECT = 16 / 9
_NARROWEST = 480  # pixels of the picture
_WIDEST_KEPT = 1024
_UNITS_ACROSS = 360  # marks are sized as if the picture were shown this wide


def illustrations(standings: Leaderboard, cases: Iterable[Case]) -> dict[CaseId, Html]:
    by_picture: dict[Path, list[Case]] = defaultdict(list)
    for case in cases:
        by_picture[case.picture].append(case)
    drawn: dict[CaseId, Html] = {}
    for picture, group in by_picture.items():
        try:
            image = load_image(picture)
        except BadInput as error:
            drawn |= {case.id: tag("p", str(error), class_="warning") for case in group}
            continue
        for case in group:
            answers = standings.answers_to(case).items()
            results = {standings.names.index(name): each.result for name, each in answers if each.result}
            drawn[case.id] = _illustration(image, case, results)
    return drawn


def _illustration(image: Image.Image, case: Case, results: dict[int, Result]) -> Html:
    truth = [Box(*map(round, box)) for box in (*case.boxes, *case.rivals)]
    said = [Box.around(each.target.point, 1) for each in results.values() if each.target]
    said += [
        each.box for result in results.values() if result.status == "ambiguous" for each in result.choices
    ]
    area = _framing(truth + said, Box(0, 0, *image.size))
    crop, unit = image.crop(area), max(area.width, area.height * _ASPECT) / _UNITS_ACROSS
    crop.thumbnail((_WIDEST_KEPT, _WIDEST_KEPT))
    marks = [_outlined(box, TRUE_COLOUR, unit) for box in truth[bool(case.outline) :]]
    if case.outline:
        points = " ".join(f"{x:g},{y:g}" for x, y in case.outline)
        marks.append(tag("polygon", points=points, fill="none", stroke=TRUE_COLOUR, stroke_width=2 * unit))
    for index, result in results.items():
        marks += _marks(index, result, unit, area)
    return tag(
        "svg",
        tag("image", href=picture_url(crop), x=area.left, y=area.top, width=area.width, height=area.height),
        marks,
        viewBox=f"{area.left} {area.top} {area.width} {area.height}",
        role="img",
        aria_label=f"Part of {case.picture.name}, marked",
    )


def _framing(boxes: list[Box], whole: Box) -> Box:
    if not boxes:
        return whole
    around = functools.reduce(Box.union, boxes)
    width = max(around.width * 1.15 + 80, (around.height * 1.15 + 80) * _ASPECT, _NARROWEST, whole.width / 5)
    across, down = min(round(width), whole.width), min(round(width / _ASPECT), whole.height)
    left = min(max(around.centre.x - across // 2, 0), whole.width - across)
    top = min(max(around.centre.y - down // 2, 0), whole.height - down)
    return Box(left, top, left + across, top + down)


def _outlined(box: Box, colour: str, unit: float, *, dashed: bool = False) -> Html:
    box = box.grown(round(unit * (3 if dashed else 1)))
    place = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
    dashes = f"{4 * unit:.1f} {3 * unit:.1f}" if dashed else None
    edge = tag("rect", **place, stroke="white", stroke_width=f"{3.5 * unit:.1f}")
    line = tag("rect", **place, stroke=colour, stroke_width=f"{2 * unit:.1f}", stroke_dasharray=dashes)
    return tag("g", edge, line, fill="none")


def _marks(index: int, result: Result, unit: float, area: Box) -> Iterator[Html]:
    colour = colour_of(index)
    if result.status == "ambiguous":
        yield from (_outlined(each.box, colour, unit, dashed=True) for each in result.choices)
    if result.target:
        x, y = result.target.point
        # Each grounder's number stands off in its own direction, so that those who agree can all be seen.
        across = (16, -16, 0, 32, -32)[index % 5]
        across = -across if not area.contains((x + across * 1.5 * unit, y)) else across
        down = 22 if y + 32 * unit < area.bottom else -22
        yield tag(
            "g",
            tag("line", x2=across, y2=down, stroke=colour, stroke_width=1.5),
            tag("circle", r=3.5, fill=colour, stroke="white"),
            tag("circle", cx=across, cy=down, r=8, fill=colour, stroke="white"),
            tag("text", index + 1, x=across, y=down + 4),
            transform=f"translate({x} {y}) scale({unit:.3f})",
        )
