"""Train the network that marks form controls. It is seeded, and goes on from its checkpoint.

Run from the repository's root: python -m resources.control_model.train PICTURES LABELS CHECKPOINT OUT
It needs torch and onnx.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointsay.perception.boxes import Pixels, crop
from pointsay.perception.pixels.control_model import CELL, GRAIN, ROLES, UNIT, shrunk
from pointsay.screen.geometry import Box
from resources.control_model.screens import Screen, screens_in
from resources.networks import block, export, fit

# In smaller parts than these it learns to go by their edges, and sees fields in the middle of a tile.
_WIDTH, _HEIGHT, _BATCH = 448, 160, 5
_KEPT_UNIT = 16  # larger pictures are shrunk to this, once
_UNKNOWN = 255
_WEIGHTS = (1, 1.3, 1.3, 0.5, 6, 8, 4, 1.2)  # of no control, and of each role: small ones count for more


class Network(nn.Module):
    """From grey pictures to the scores of no control and of each role, cell by cell."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(block(3, 16, 4, 2), block(16, 24, 3, 2), block(24, 24))
        self.middle = nn.Sequential(block(24, 48, 3, 2), block(48, 48))
        self.coarse = nn.Sequential(
            block(48, 48, 3, 2), block(48, 48, (1, 5)), block(48, 48), block(48, 48, (1, 5))
        )
        self.from_middle, self.from_fine = block(48, 24), block(24, 24)
        self.head = nn.Conv2d(24, 4 * (1 + len(ROLES)), 1)

    def forward(self, grey: Tensor) -> Tensor:
        # A border may differ from its face by a few levels of grey, so slight steps are made plain.
        across, down = (
            grey - torch.cat([grey[..., :1], grey[..., :-1]], 3),
            grey - torch.cat([grey[:, :, :1], grey[:, :, :-1]], 2),
        )
        steps = [functional.softsign(each / 12) for each in (across, down)]
        fine = self.fine(torch.cat([grey / 128 - 1, *steps], 1))
        middle = self.middle(fine)
        middle = self.from_middle(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        fine = self.from_fine(fine + functional.interpolate(middle, scale_factor=2))
        return functional.pixel_shuffle(self.head(fine), 2)


class _Shipped(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, grey: Tensor) -> Tensor:
        scores = self.network(grey.float())[0]
        odds = (scores - scores.amax(0)).exp()  # a softmax over the first axis is slow in onnxruntime
        return (odds * (255 / odds.sum(0))).to(torch.uint8)


class _Kept(NamedTuple):
    grey: Pixels
    unit: float
    controls: list[tuple[int, Box]]
    skipped: list[Box]


def _kept(screen: Screen) -> _Kept:
    pixels, unit = screen.opened()
    zoom = min(_KEPT_UNIT / unit, 1)
    controls = [(kind, box.scaled(zoom)) for kind, box in screen.controls]
    return _Kept(shrunk(pixels, zoom), unit * zoom, controls, [box.scaled(zoom) for box in screen.skipped])


def _sample(screen: _Kept, random: Random) -> tuple[Pixels, Pixels]:
    """A part of it at some scale and in some theme, and each cell's class."""
    zoom = UNIT / screen.unit * random.uniform(0.78, 1.28)
    zoom_x = zoom * random.uniform(0.93, 1.07)
    width, height = round(_WIDTH / zoom_x), round(_HEIGHT / zoom)
    around = Box(0, 0, *screen.grey.shape[::-1])
    if screen.controls and random.random() < 0.45:
        kind = random.choice(sorted({kind for kind, _ in screen.controls}))
        around = random.choice([box for each, box in screen.controls if each == kind])
    x = round(random.uniform(around.left, around.right) - width * random.uniform(0.1, 0.9))
    y = round(random.uniform(around.top, around.bottom) - height * random.uniform(0.1, 0.9))
    x, y = max(min(x, screen.grey.shape[1] - width), 0), max(min(y, len(screen.grey) - height), 0)
    part = crop(screen.grey, Box(x, y, x + width, y + height))
    part = cv2.copyMakeBorder(part, 0, height - len(part), 0, width - part.shape[1], cv2.BORDER_REPLICATE)
    if random.random() < 0.12:
        quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(55, 90)]
        part = cv2.imdecode(cv2.imencode(".jpg", part, quality)[1], cv2.IMREAD_GRAYSCALE)
    tones = np.linspace(0, 1, 256) ** (2 ** random.uniform(-0.8, 0.8))
    tones = random.uniform(0, 50) + tones * random.uniform(130, 205) if random.random() < 0.5 else tones * 255
    tones = (255 - tones if random.random() < 0.25 else tones).round().astype(np.uint8)
    grey = cv2.LUT(cv2.resize(part, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA), tones)
    classes, scale = (
        np.zeros((_HEIGHT // CELL, _WIDTH // CELL), np.uint8),
        np.array([zoom_x, zoom] * 2) / CELL,
    )
    for value, box in [
        *((_UNKNOWN, box) for box in screen.skipped),
        *((1 + k, b) for k, b in screen.controls),
    ]:
        cells = Box(*np.rint(np.array(box.moved(-x, -y)) * scale).astype(int).tolist())
        crop(classes, cells.grown(-1))[:] = value
    return grey, classes


def _batches(screens: list[_Kept], random: Random) -> Iterator[list[Tensor]]:
    weights = [(5 + len(each.controls)) ** 0.5 * each.grey.size**0.25 for each in screens]
    while True:
        samples = [_sample(each, random) for each in random.choices(screens, weights, k=_BATCH)]
        yield [torch.tensor(np.stack(part)) for part in zip(*samples, strict=True)]


def _loss(network: nn.Module, batch: list[Tensor]) -> Tensor:
    scores = network(batch[0][:, None].float())
    return functional.cross_entropy(scores, batch[1].long(), torch.tensor(_WEIGHTS), ignore_index=_UNKNOWN)


def save(network: Network, path: Path) -> None:
    example = torch.zeros(1, 1, 2 * GRAIN, 4 * GRAIN, dtype=torch.uint8)
    axes = {"grey": {2: "height", 3: "width"}, "chances": {1: "rows", 2: "columns"}}
    export(_Shipped(network), example, axes, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pictures", "labels", "checkpoint", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, default=24_000)
    options = parser.parse_args()
    screens = list(map(_kept, screens_in(options.pictures, options.labels)))
    print(f"{len(screens)} screens, {sum(len(each.controls) for each in screens)} controls", flush=True)
    torch.manual_seed(0)
    network = Network()
    fit(network, _loss, _batches(screens, Random(0)), options.steps, options.checkpoint)
    save(network, options.out)


if __name__ == "__main__":
    main()
