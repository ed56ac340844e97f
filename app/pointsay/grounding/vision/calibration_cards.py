"""Generated pictures with one known target, for testing a model. They show nothing of the screen."""

import random
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from pointsay.grounding.vision.sizing import Size
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box

_WORDS = ("Launch", "Export", "Search", "Print", "Share", "Refresh", "Upload", "Cancel", "Help")
_RED = (225, 20, 20)
_OTHER_FILLS = ((40, 100, 200), (30, 130, 80), (100, 108, 120))
_DECOYS = 6


class Card(NamedTuple):
    frame: Frame
    description: str
    target: Box


def draw_card(size: Size, place: tuple[float, float]) -> Card:
    """A window of buttons, with the only red one at `place`, in shares of the width and height."""
    chance = random.Random(repr((size, place)))
    unit = max(size) / 1920
    image = Image.new("RGB", size, (243, 244, 246))
    draw = ImageDraw.Draw(image)
    font = ImageFont.load_default(round(24 * unit))
    draw.rectangle((0, 0, size[0], 48 * unit), fill=(52, 58, 68))
    draw.text((20 * unit, 24 * unit), "Control panel", fill="white", font=font, anchor="lm")

    def button_at(x: float, y: float) -> Box:
        return Box(-70, -26, 70, 26).scaled(unit).moved(round(x * size[0]), round(y * size[1]))

    boxes = [button_at(*place)]
    while len(boxes) <= _DECOYS:
        box = button_at(chance.uniform(0.08, 0.92), chance.uniform(0.12, 0.92))
        if not any(box.grown(round(40 * unit)).intersection(other) for other in boxes):
            boxes.append(box)
    words = chance.sample(_WORDS, len(boxes))
    for box, word in zip(boxes, words, strict=True):
        fill = _RED if box is boxes[0] else chance.choice(_OTHER_FILLS)
        draw.rounded_rectangle((box.left, box.top, box.right - 1, box.bottom - 1), round(8 * unit), fill=fill)
        draw.text(box.centre, word, fill="white", font=font, anchor="mm")
    return Card(Frame(image), f'the red "{words[0]}" button', boxes[0])
