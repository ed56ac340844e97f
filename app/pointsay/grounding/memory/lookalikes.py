"""Everything on a screen that says or looks the same as a remembered target."""

import re
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rapidfuzz.distance import Levenshtein

from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.perception.elements import INPUTS, Element, Reading
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.images import decode_image

_SAME_SHAPE = 0.86  # correlation; icons that differ by one stroke stay below it
_SAME_PIXELS = 0.95
_FLAT = 4.0  # grey levels of spread, below which a picture has no shape
_MOST = 200


@dataclass(frozen=True)
class Lookalike:
    box: Box
    element: Element | None = None


def identity(element: Element) -> str:
    """What stays the same about an element's words: a field's label, not its value."""
    if element.role in INPUTS:
        return element.label or element.name or element.placeholder
    return element.text or element.label or element.name


def same_text(one: str, other: str) -> bool:
    """Equal but for case, punctuation and, in a long text, one misread letter. Never a different number."""
    first, second = (re.sub(r"\W+", "", text.casefold()) or text for text in (one, other))
    if first == second:
        return bool(first)
    if len(first) < 12 or re.sub(r"\D", "", first) != re.sub(r"\D", "", second):
        return False
    return Levenshtein.distance(first[:-1], second[:-1], score_cutoff=1) <= 1 and first[-1] == second[-1]


def lookalikes(target: Fingerprint, frame: Frame, reading: Reading) -> list[Lookalike]:
    controls = [element for element in reading.elements if not element.role.is_container]
    if target.text:
        named = [each for each in controls if same_text(identity(each), target.text)]
        kin = [each for each in named if (each.role in INPUTS) == (target.role in INPUTS)]
        return _distinct(
            [Lookalike(each.box, each) for each in [e for e in kin if e.role == target.role] or kin]
        )
    look = decode_image(target.look)
    if _grey(look).std() < _FLAT:
        return []
    shaped = [Lookalike(each.box, each) for each in controls if _has_the_shape(look, frame, each.box)]
    return _distinct([*shaped, *(Lookalike(box) for box in _copies(look, frame) if look.size == target.size)])


def is_as_flat(target: Fingerprint, frame: Frame, box: Box) -> bool:
    """Whether a target with no shape, such as an empty cell, could be at `box`."""
    look, here = decode_image(target.look), frame.image.crop(box)
    colours = (np.asarray(each, dtype=np.float32).mean(axis=(0, 1)) for each in (look, here))
    return bool(
        max(_grey(look).std(), _grey(here).std()) < _FLAT and np.abs(np.subtract(*colours)).max() < 24
    )


def _grey(image: Image.Image) -> NDArray[np.float32]:
    return np.asarray(image.convert("L"), dtype=np.float32)


def _has_the_shape(look: Image.Image, frame: Frame, box: Box) -> bool:
    """At any scale, and with light and dark exchanged."""
    if not box.area or not 0.8 < (box.width / box.height) / (look.width / look.height) < 1.25:
        return False
    here = _grey(frame.image.crop(box).resize(look.size, Image.Resampling.BICUBIC))
    slack = max(1, min(look.size) // 12)  # boxes differ by a pixel from one reading to the next
    core = _grey(look)[slack:-slack, slack:-slack]
    if not core.size or min(here.std(), core.std()) < _FLAT:
        return False
    return bool(np.abs(cv2.matchTemplate(here, core, cv2.TM_CCOEFF_NORMED)).max() > _SAME_SHAPE)


def _copies(look: Image.Image, frame: Frame) -> list[Box]:
    """Where the same pixels are: for things that the reader makes no element of."""
    if look.width > frame.image.width or look.height > frame.image.height:
        return []
    scores = cv2.matchTemplate(_grey(frame.image), _grey(look), cv2.TM_CCOEFF_NORMED)
    boxes: list[Box] = []
    while len(boxes) < _MOST:
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < _SAME_PIXELS:
            break
        boxes.append(Box(x, y, x + look.width, y + look.height))
        across, down = look.width // 2 + 1, look.height // 2 + 1
        scores[max(y - down, 0) : y + down, max(x - across, 0) : x + across] = 0
    return boxes


def _distinct(places: list[Lookalike]) -> list[Lookalike]:
    kept: list[Lookalike] = []
    for place in places[:_MOST]:
        if not any(
            other.box.contains(place.box.centre) or place.box.contains(other.box.centre) for other in kept
        ):
            kept.append(place)
    return kept
