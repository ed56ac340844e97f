import numpy as np
import pytest

from pointsay.perception.ocr.numbers import KnownDigits, shapes_of
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import sheet

INKS = {
    "1": ["#", "#", "#", "#", "#"],
    "7": ["###", "  #", " # ", " # ", " # "],
    "0": ["###", "# #", "# #", "# #", "###"],
    ".": [" ", " ", " ", " ", "+"],  # a faint one
    "-": ["  ", "  ", "##", "  ", "  "],
    "_": ["  ", "  ", "  ", "  ", "##"],
    " ": [" "] * 5,
}


def shapes(text):
    rows = [" " + " ".join(INKS[character][row] for character in text) + " " for row in range(5)]
    grey = np.array([[{"#": 0, "+": 200, " ": 255}[mark] for mark in row] for row in rows], np.uint8)
    return shapes_of(np.pad(grey, ((1, 1), (0, 0)), constant_values=255)[..., None].repeat(3, axis=2))


def taught(*lines):
    """Each line is what was drawn, or that and what the model made of it."""
    digits = KnownDigits()
    for line in lines:
        drawn, read = (line, line) if isinstance(line, str) else line
        found = shapes(drawn)
        digits.learn(found, [(text, shape.left, 0.99) for text, shape in zip(read, found, strict=True)], 7)
    return digits


def spelt(digits, text):
    letters = digits.spell(shapes(text))
    return letters and "".join(character for character, _ in letters)


def test_a_new_number_is_spelt_from_digits_read_twice():
    assert spelt(taught("-170", "-701"), "-1007") == "-1007"
    assert spelt(taught("-170", "-71"), "-1007") is None


@pytest.mark.parametrize("text", ["17.0", "17 0", "_170"])
def test_a_faint_point_a_space_or_a_mark_at_another_height_is_left_to_the_model(text):
    assert spelt(taught("-170", "-701", "7-10"), text) is None


def test_a_shape_that_was_read_in_two_ways_is_never_spelt():
    assert spelt(taught("170", "701", ("107", "1O7"), "170", "701"), "710") is None


def test_a_sheet_is_read_exactly_with_few_lines_going_to_the_model(strips_read):
    image, numbers = sheet(30, 10)
    reading = Reader().read(Scene(Frame(image)))
    assert {place: reading.at(place).text for place in numbers} == numbers
    assert len(strips_read) < len(numbers) / 3
