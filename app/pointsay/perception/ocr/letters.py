"""From a recogniser's answers along a line to its letters."""

from collections.abc import Sequence
from typing import NamedTuple

from pointsay.perception.ocr.letter_case import with_measured_case
from pointsay.perception.ocr.line_images import LineImage


class Letter(NamedTuple):
    text: str
    x: float  # of its middle, in the picture
    chance: float


class Steps(NamedTuple):
    """An answer for each `stride` pixels of a strip. Class 0 is no letter."""

    classes: list[int]
    chances: list[float]
    alphabet: Sequence[str]
    stride: int


def decode(strip: LineImage, steps: Steps) -> list[Letter]:
    letters: list[Letter] = []
    pace = steps.stride / strip.zoom
    for step, (number, chance) in enumerate(zip(steps.classes, steps.chances, strict=True)):
        if number and step and number == steps.classes[step - 1]:  # the same letter, seen for another step
            last = letters[-1]
            letters[-1] = Letter(last.text, last.x + pace / 2, max(last.chance, chance))
        elif number:
            letters.append(Letter(steps.alphabet[number], strip.left + (step + 0.5) * pace, chance))
    texts = with_measured_case(strip, [letter[:2] for letter in letters])
    letters = [letter._replace(text=text) for letter, text in zip(letters, texts, strict=True)]
    if letters and strip.ellipsis:
        letters += [Letter(".", strip.ellipsis, letters[-1].chance)] * 3
    return letters
