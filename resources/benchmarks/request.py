"""From a captured frame to a request that has fully arrived, against a default PNG encode of that frame.

Legibility is the share of a screen's small words that OCR reads the same in the picture that arrived as in
the original. Run it from the root with `python -m resources.benchmarks.request`.
"""

import asyncio
import io
import statistics
import time
from pathlib import Path

import numpy as np
from PIL import Image

from pointsay.grounding.vision import GrounderConfig
from pointsay.grounding.vision.model import VisionModel
from pointsay.perception.ocr.recogniser import Recogniser
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.images import load_image
from pointsay.screen.scene import Scene
from tests.llm.server import ModelServer

SCREENS = Path(__file__).parents[1] / "corpus" / "screens"
TILES = ("writer-main", "chromium-admin", "geany-main", "keepassxc-dark")
MODELS = ("unknown", "qwen3-vl", "claude-sonnet-4-5", "gpt-4o")  # the last two must be sent less than 1080p
ROUNDS = 20


def screens() -> dict[str, Image.Image]:
    tiles = [load_image(SCREENS / f"{name}.png") for name in TILES]
    unscaled = Image.new("RGB", (3840, 2160))
    for number, tile in enumerate(tiles):
        unscaled.paste(tile, (number % 2 * 1920, number // 2 * 1080))
    return {"1080p": tiles[0], "4K at 200%": load_image(SCREENS / "thunar-4k.png"), "4K at 100%": unscaled}


async def race(image: Image.Image, name: str) -> tuple[float, float, Image.Image]:
    """The best seconds of the PNG encode and of the request, and the picture that arrived."""
    encodes, requests = [], []
    with ModelServer("(1, 1)") as server:
        model = VisionModel(GrounderConfig(api_base=server.url, model=name))
        for _ in range(ROUNDS):
            started = time.perf_counter()
            image.save(io.BytesIO(), "PNG")
            encodes.append(time.perf_counter() - started)
            started = time.perf_counter()
            await (await model.as_calibrated()).look(Frame(image), "the Save button")
            requests.append(server.requests[-1].time - started)
    return min(encodes), min(requests), server.requests[-1].image


def read_words(recogniser: Recogniser, image: Image.Image, boxes: list[Box]) -> list[str]:
    lines = recogniser.read_photo(np.asarray(image), boxes)
    return ["".join(letter.text for letter in line).strip() for line in lines]


def word_boxes(image: Image.Image) -> list[Box]:
    """The smaller half of the screen's words."""
    frame = Frame(image)
    words = [word for element in Reader().read(Scene(frame)).elements for word in element.words]
    boxes = sorted((word.box for word in words if len(word.text) >= 3), key=lambda box: box.height)
    return [box.grown(3).intersection(frame.box) for box in boxes[: len(boxes) // 2]]


def main() -> None:
    recogniser = Recogniser()
    for title, image in screens().items():
        boxes = word_boxes(image)
        truth = read_words(recogniser, image, boxes)
        print(f"{title} ({len(boxes)} small words)")
        for name in MODELS:
            encode, request, sent = asyncio.run(race(image, name))
            read = read_words(recogniser, sent.resize(image.size, Image.Resampling.LANCZOS), boxes)
            legible = statistics.fmean(a == b for a, b in zip(truth, read, strict=True))
            print(
                f"  {name:18} {sent.width}x{sent.height}: {encode / request:.1f}x faster ("
                f"{request * 1000:.0f} ms against {encode * 1000:.0f} ms), {legible:.0%} legible"
            )


if __name__ == "__main__":
    main()
