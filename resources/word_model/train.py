"""Train the word model. It is seeded, and goes on from where it was stopped.

Run from the repository's root, with torch and onnx: python -m resources.word_model.train DATA PICTURES OUT

DATA was filled by fetch.sh, and also keeps the samples and the checkpoint. PICTURES is a folder of screenshots.
"""

import argparse
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from pointsay.grounding.offline.words.english import english
from pointsay.perception.ocr.line_images import QUICK
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.ocr.word_model import ALPHABET, OTHER
from resources.networks import block, export, fit
from resources.word_model.samples import Sample, drawn_lines, real_lines

_DRAWN = 160_000
_DOUBTFUL = re.compile(f"[A-Za-z]{OTHER}|{OTHER}[A-Za-z]")  # a word that the full model was unsure of
_REAL_TIMES = 5  # how often a real line is shown for each time that a drawn one is
_COLUMNS = 2400  # of halved strips, in a batch
_WIDTH = 144


class Network(nn.Module):
    """From halved strips to the scores of each class, for every two of their columns."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(block(1, 32, (4, 4), (2, 2)), block(32, 48, (3, 3), (2, 1)))
        self.letters = block(48 * QUICK // 8, _WIDTH, (1, 4), (1, 2))
        self.context = nn.ModuleList(block(_WIDTH, _WIDTH, (1, 3), (1, 1)) for _ in range(3))
        self.head = nn.Linear(_WIDTH, 2 * len(ALPHABET))

    def forward(self, halved: torch.Tensor) -> torch.Tensor:
        values = self.strokes(1 - halved / 255)
        values = self.letters(values.flatten(1, 2)[:, :, None])
        for layer in self.context:
            values = values + layer(values)
        return self.head(values[:, :, 0].transpose(1, 2)).reshape(values.shape[0], -1, len(ALPHABET))


class _Shipped(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, strip: torch.Tensor) -> torch.Tensor:
        return self.network(functional.avg_pool2d(strip.float(), 2))[0].softmax(1)


def _kept(path: Path, make: Callable[[], Iterable[Sample]]) -> list[Sample]:
    if not path.exists():
        halved = [
            Sample(cv2.resize(strip, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), text)
            for strip, text in make()
        ]
        path.write_bytes(pickle.dumps(halved))
    return pickle.loads(path.read_bytes())


def _batches(samples: list[Sample], random: Random) -> Iterator[list[Sample]]:
    """Each is of one width."""
    while True:
        filling: dict[int, list[Sample]] = defaultdict(list)
        for sample in random.sample(samples, len(samples)):
            width = sample.strip.shape[1]
            filling[width].append(sample)
            if width * len(filling[width]) >= _COLUMNS:
                yield filling.pop(width)


def _loss(network: nn.Module, batch: list[Sample]) -> torch.Tensor:
    scores = network(torch.tensor(np.stack([each.strip for each in batch]))[:, None].float())
    wanted = torch.tensor([ALPHABET.index(letter) for each in batch for letter in each.text])
    lengths = [scores.shape[1]] * len(batch), [len(each.text) for each in batch]
    chances = scores.log_softmax(2).transpose(0, 1)
    return functional.ctc_loss(chances, wanted, *lengths, reduction="sum", zero_infinity=True) / len(wanted)


def save(network: Network, path: Path) -> None:
    words = (word for word in english().rows if word.isascii() and word.isalpha())
    known = ["a", *(word for word in words if len(word) > 3 or (len(word) > 1 and english().uses(word)))]
    example = torch.zeros(1, 1, QUICK, 64, dtype=torch.uint8)
    export(
        _Shipped(network),
        example,
        {"strip": {3: "width"}, "chances": {0: "steps"}},
        path,
        words=" ".join(known),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "pictures", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, default=30_000)
    options = parser.parse_args()
    data, recogniser = options.data, Recogniser()
    pictures = sorted(options.pictures.iterdir())
    real = _kept(data / "real.pickle", lambda: (s for each in pictures for s in real_lines(each, recogniser)))
    real = list({each.strip.tobytes(): each for each in real if not _DOUBTFUL.search(each.text)}.values())
    drawn = _kept(data / "drawn.pickle", lambda: drawn_lines(data, _DRAWN, Random(0)))
    print(f"{len(real)} real lines and {len(drawn)} drawn ones", flush=True)
    torch.manual_seed(0)
    network, batches = Network(), _batches(drawn + _REAL_TIMES * real, Random(0))
    fit(network, _loss, batches, options.steps, data / "checkpoint.pt")
    save(network, options.out)


if __name__ == "__main__":
    main()
