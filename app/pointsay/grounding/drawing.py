"""Results drawn on a picture, for files and thumbnails."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from pointsay.grounding.result import STATUS_COLOURS, Result
from pointsay.screen.geometry import Box


def marked(image: Image.Image, results: Iterable[Result], area: Box | None = None) -> Image.Image:
    """A copy of `area` of `image`, with a box and ring on each target and numbers on rival candidates."""
    area = area or Box(0, 0, *image.size)
    picture = image.crop(area)
    draw, line = ImageDraw.Draw(picture), max(2, area.height // 500)
    for result in results:
        colour = STATUS_COLOURS[result.status]
        for number, candidate in enumerate([result.target] if result.target else result.choices, 1):
            box = candidate.box.moved(-area.left, -area.top).grown(line)
            draw.rectangle(box, outline=colour, width=line)
            if result.target:
                centre = (candidate.point.x - area.left, candidate.point.y - area.top)
                draw.circle(centre, 2 * line, fill=colour, outline="white")
            else:
                corner = (max(box.left, 5 * line), max(box.top, 5 * line))
                draw.circle(corner, 5 * line, fill=colour, outline="white")
                draw.text(corner, str(number), "white", ImageFont.load_default(7 * line), anchor="mm")
    return picture
