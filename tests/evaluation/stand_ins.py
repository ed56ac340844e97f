"""A set, models and an offline locator whose every answer is known."""

import json

from PIL import Image

from pointsay.grounding.result import Candidate, Result
from pointsay.perception.elements import Reading
from pointsay.screen.geometry import Box, ImagePoint

SIZE = (560, 280)  # on every model's grid, so it is sent as it is
BOX = [100, 100, 200, 140]
HIT, MISS, ABSENT = "(150, 120)", "(400, 30)", '{"found": false}'


def make_set(folder, *cases):
    """Each case is its words, or a dictionary of what differs from a plain one."""
    picture = Image.new("RGB", SIZE, "white")
    picture.paste("black", (140, 110, 160, 130))
    picture.save(folder / "a.png")
    rows = [{"instruction": each} if isinstance(each, str) else each for each in cases]
    plain = {"img_filename": "a.png", "bbox": BOX}
    lines = (json.dumps({"id": row["instruction"], **plain, **row}) for row in rows)
    (folder / "cases.jsonl").write_text("\n".join(lines))
    return folder / "cases.jsonl"


def asked(request):
    return request.parts[-1]["text"]


def saying(replies, otherwise=HIT):
    return lambda request: replies.get(asked(request), otherwise)


class Offline:
    """It finds whatever begins with "seen"."""

    def __init__(self, **_):
        self.scenes = []

    def warm_up(self):
        pass

    def read(self, scene):
        return Reading((), scene.frame.box)

    async def locate(self, description, scene):
        self.scenes.append(scene)
        if description.startswith("seen"):
            return Result("found", (Candidate(ImagePoint(110, 110), Box(*BOX), "It", 0.9),))
        return Result("not_found")
