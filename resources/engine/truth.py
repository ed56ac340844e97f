"""What is truly on a screen, as its program or its page says, and the files that hold a screen."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from PIL import Image

from pointsay.perception.elements import Role
from pointsay.screen.geometry import Box


@dataclass(frozen=True)
class Control:
    role: Role
    box: Box
    name: str = ""  # its label, or what its program calls it
    written: bool = False  # the name shows
    glyph: str = ""  # what its icon set calls its icon
    hint: str = ""  # a field's placeholder
    group: str = ""  # the heading of its card, frame or dialog
    area: str = ""  # "toolbar", "sidebar" and the like
    colour: str = ""  # of a button's face
    checked: bool = False


@dataclass(frozen=True)
class Look:
    """How a screen is spoilt on its way, as over a remote desktop."""

    scale: float = 1.0
    quality: int = 0  # of JPEG; 0 for PNG

    @classmethod
    def drawn(cls, random: Random) -> "Look":
        return cls(random.choice([1, 1, 1, 1, 0.8, 0.9]), random.choice([0, 0, 0, 0, 60, 80]))


def save(stem: Path, image: Image.Image, controls: list[Control], look: Look) -> Path:
    picture = stem.with_suffix(".jpg" if look.quality else ".png")
    if look.scale != 1:
        image = image.resize((round(image.width * look.scale), round(image.height * look.scale)))
    image.save(picture, quality=look.quality, compress_level=1)
    scaled = [asdict(replace(each, box=each.box.scaled(look.scale))) for each in controls]
    stem.with_suffix(".truth.json").write_text(json.dumps({"size": image.size, "controls": scaled}))
    return picture


def load(picture: Path) -> tuple[Box, list[Control]]:
    stored = json.loads(picture.with_suffix(".truth.json").read_bytes())
    controls = [
        Control(**each | {"role": Role(each["role"]), "box": Box(*each["box"])})
        for each in stored["controls"]
    ]
    return Box(0, 0, *stored["size"]), controls
