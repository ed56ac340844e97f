"""A network that marks form controls by their look, in any style. `resources/control_model` trains it."""

from concurrent.futures import Future, ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pointsay.perception.boxes import Pixels, crop, unstack
from pointsay.perception.cache import CropCache
from pointsay.perception.elements import Role
from pointsay.perception.pixels.edges import at_least, find_parts
from pointsay.perception.runtime import open_session
from pointsay.screen.geometry import Box

FILE = Path(__file__).with_name("controls.onnx")
ROLES = (Role.FIELD, Role.DROPDOWN, Role.TEXT_AREA, Role.CHECKBOX, Role.RADIO, Role.SWITCH, Role.BUTTON)
UNIT = 8  # pictures are shrunk until their text is this high
CELL = 2  # pixels of that for each answer. A control is marked without its outermost cells
GRAIN = 16  # the network takes multiples of this
_TILE, _MARGIN = (448, 256), (32, 16)  # tiles are looked at again only when they change
_LIKELY = 128  # of 255
_NOTHING = np.array([255] + [0] * len(ROLES), np.uint8)[:, None, None]


class Detection(NamedTuple):
    """Of a checkbox or a radio button, `box` is the mark alone."""

    role: Role
    box: Box
    chance: float  # that it is a control
    role_chance: float  # that it is one of this role


class ControlModel:
    def __init__(self, file: Path = FILE) -> None:
        self._session = open_session(file, threads=1, arena=True)
        self._worker = ThreadPoolExecutor(1, "pointsay-controls")
        self._tiles: CropCache[Pixels] = CropCache(size=60)

    def find(self, pixels: Pixels, unit: int) -> Future[list[Detection]]:
        """In a thread of its own, so that the text can be read meanwhile."""
        return self._worker.submit(self._find, pixels, unit)

    def _find(self, pixels: Pixels, unit: int) -> list[Detection]:
        small = shrunk(pixels, UNIT / unit)
        height, width = small.shape
        small = np.pad(small, ((0, -height % GRAIN), (0, -width % GRAIN)), "edge")
        whole = Box(0, 0, small.shape[1], small.shape[0])
        corners = product(range(0, whole.right, _TILE[0]), range(0, whole.bottom, _TILE[1]))
        tiles = [
            Box(x, y, min(x + _TILE[0], whole.right), min(y + _TILE[1], whole.bottom)) for x, y in corners
        ]
        views = [_with_margin(tile, whole) for tile in tiles]
        answers = self._tiles.get([crop(small, view) for view in views], lambda new: map(self._look_at, new))
        chances = np.empty((1 + len(ROLES), whole.bottom // CELL, whole.right // CELL), np.uint8)
        for tile, view, answer in zip(tiles, views, answers, strict=True):
            chances[_cells(tile)] = answer[_cells(tile.moved(-view.left, -view.top))]
        picture = Box(0, 0, pixels.shape[1], pixels.shape[0])
        return [
            each._replace(box=box)
            for each in _detections(chances)
            if (box := each.box.grown(1).scaled(CELL * unit / UNIT).intersection(picture))
        ]

    def _look_at(self, tile: Pixels) -> Pixels:
        (chances,) = self._session.run(None, {"grey": np.ascontiguousarray(tile)[None, None]})
        # A copy, since the session's own array would hold on to its arena. Most tiles need no memory at all.
        return np.array(chances) if chances[0].min() < _LIKELY else np.broadcast_to(_NOTHING, chances.shape)


def shrunk(pixels: Pixels, zoom: float) -> Pixels:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    size = [max(round(side * zoom), 1) for side in grey.shape[::-1]]
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)


def _with_margin(tile: Box, whole: Box) -> Box:
    across, down = _MARGIN
    view = Box(tile.left - across, tile.top - down, tile.right + across, tile.bottom + down)
    return view.intersection(whole) or tile


def _cells(box: Box) -> tuple[slice, ...]:
    return np.s_[:, box.top // CELL : box.bottom // CELL, box.left // CELL : box.right // CELL]


def _detections(chances: Pixels) -> list[Detection]:
    """The first plane is the chance of no control. A blot that is no rectangle counts for less."""
    found = []
    for box in unstack(find_parts(at_least(~chances[0], _LIKELY)).boxes):
        if box.area > 1:
            core = box.grown(-1) if min(box.width, box.height) > 2 else box
            cells = chances[:, core.top : core.bottom, core.left : core.right]
            none, *means = cells.mean(axis=(1, 2)).tolist()
            if ROLES[int(np.argmax(means))] in (Role.FIELD, Role.DROPDOWN):  # only its end tells which
                means = cells[1:, :, -2 * box.height :].mean(axis=(1, 2)).tolist()
            best = int(np.argmax(means))
            found.append(Detection(ROLES[best], box, 1 - none / 255, means[best] / max(sum(means), 1)))
    return found
