"""A row's name counts as changed for one other digit, and not for a hover."""

import itertools

import pytest
from PIL import Image, ImageDraw, ImageFont

from pointsay.control.preview import Landmark
from pointsay.control.recheck import landmark_is_unchanged
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box


def written(text, size, ink="black", paper="white", line=None):
    image = Image.new("RGB", (80, 30), paper)
    pen = ImageDraw.Draw(image)
    pen.text((5, 5), text, font=ImageFont.load_default(size), fill=ink)
    if line:
        pen.line(line, fill=ink)
    return Frame(image)


def mark(size):
    return Landmark(Box(3, 5, 8 + round(2.4 * size), 9 + size), True)


@pytest.mark.parametrize("size", [11, 13, 16])
def test_no_digit_passes_for_another(size):
    pictures = {digit: written(f"85{digit}3", size) for digit in range(10)}
    for one, other in itertools.permutations(pictures, 2):
        same = landmark_is_unchanged(pictures[one], pictures[other], mark(size), may_gain=True)
        assert not same, (one, other)


@pytest.mark.parametrize(
    "hover", [{"paper": "#e0e8ff"}, {"ink": "#0645ad", "line": (5, 20, 35, 20)}, {"line": (12, 0, 12, 29)}]
)
def test_a_tint_an_underline_and_a_caret_are_no_change(hover):
    assert landmark_is_unchanged(written("8583", 13), written("8583", 13, **hover), mark(13), may_gain=True)
