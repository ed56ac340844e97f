"""Screenshots with a box round every form control.

LABELS holds a file SOURCE.txt for each folder PICTURES/SOURCE/screens. In it, "# NAME [SCALE]" starts a picture. Each
line after that is a kind, then left, top, right and bottom. "skip" marks a region that was not labelled.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from pointsay.perception.boxes import Pixels
from pointsay.perception.pixels.edges import find_edges, find_parts, text_height
from pointsay.screen.geometry import Box

KINDS = (
    "field",
    "dropdown",
    "area",
    "checkbox",
    "radio",
    "switch",
    "button",
)  # in the order of the model's roles


class Screen(NamedTuple):
    picture: Path
    controls: list[tuple[int, Box]]
    skipped: list[Box]

    def opened(self) -> tuple[Pixels, int]:
        """With the height of its text."""
        pixels = np.asarray(Image.open(self.picture).convert("RGB"))
        return pixels, text_height(find_parts(find_edges(pixels).strokes), 12)


def screens_in(pictures: Path, labels: Path) -> Iterator[Screen]:
    for file in sorted(labels.glob("*.txt")):
        for section in file.read_text(encoding="utf-8").removeprefix("# ").split("\n# "):
            heading, *lines = section.strip().splitlines()
            name, _, scale = heading.partition(" ")
            boxes = [
                (kind, Box(*(round(float(edge) * float(scale or 1)) for edge in edges)))
                for kind, *edges in map(str.split, lines)
            ]
            yield Screen(
                pictures / file.stem / "screens" / f"{name}.png",
                [(KINDS.index(kind), box) for kind, box in boxes if kind != "skip"],
                [box for kind, box in boxes if kind == "skip"],
            )
