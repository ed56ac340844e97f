"""One field's text, in several fonts and sizes, with a caret or a selection."""

import subprocess

import pytest
from PIL import Image, ImageDraw, ImageFont

from pointsay.runner.read_back import best_of, held_in_line
from pointsay.runner.restyling import Likeness
from pointsay.screen.frame import Frame

VALUES = (
    "Bill Ilyich",
    "Hull",
    "12.50",
    "1011.11",
    "Mary O'Neil",
    "a.li@example.org",
    "Oslo 01",
    "Jo Quill-Gray",
)


@pytest.fixture(
    params=[("DejaVu Sans", 13), ("Noto Sans", 15), ("Liberation Serif", 16), ("Noto Sans", 28)], ids=str
)
def font(request):
    family, size = request.param
    return ImageFont.truetype(subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True), size)


def field(font, text, *, caret=False, selected=""):
    ascent, descent = font.getmetrics()
    image = Image.new("RGB", (20 * font.size, ascent + descent + 6), "white")
    pen, end = ImageDraw.Draw(image), 4 + round(font.getlength(text))
    pen.text((4, 3), text, "black", font)
    if caret and not selected:
        pen.line((end, 3, end, 2 + ascent + descent), "black")
    if selected:
        pen.rectangle((end, 3, end + font.getlength(selected), 2 + ascent + descent), "#3366d0")
        pen.text((end, 3), selected, "white", font)
        if caret:
            last = end + round(font.getlength(selected))
            pen.line((last, 3, last, 2 + ascent + descent), "black")
    return Frame(image)


def judged(reader, typed, picture):
    return best_of([held_in_line(typed, line, False) for line in reader.read_field(picture)]).likeness


@pytest.mark.parametrize("caret", [False, True])
def test_a_caret_is_no_letter_and_hides_no_dropped_one(reader, font, caret):
    for value in VALUES:
        assert judged(reader, value, field(font, value, caret=caret)) is Likeness.SAME, value
        assert judged(reader, value, field(font, value[:-1], caret=caret)) is not Likeness.SAME, value
    assert judged(reader, "O'Neil", field(font, "ONeil", caret=caret)) is Likeness.DIFFERENT
    assert judged(reader, "Ann Lee", field(font, "AnnLee", caret=caret)) is Likeness.DIFFERENT


@pytest.mark.parametrize("caret", [False, True])
def test_a_selected_completion_is_read(reader, font, caret):
    picture = field(font, "York", caret=caret, selected="ton")
    assert [line.text for line in reader.read_field(picture)] == ["Yorkton"]
