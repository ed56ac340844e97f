import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pointsay.perception.list_rows import lines_in
from pointsay.perception.pixels.focus_frames import without_focus_frames
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene


def label(paper="#f0f0f0", ink="black"):
    image = Image.new("RGB", (240, 80), paper)
    ImageDraw.Draw(image).text((22, 28), "Denmark", ink, ImageFont.load_default(14))
    return np.array(image)


def framed(pixels, thickness=1):
    """As DrawFocusRect does it: every other pixel of the outline is inverted."""
    outline, (rows, columns) = np.zeros(pixels.shape[:2], bool), np.indices(pixels.shape[:2])
    outline[31 - thickness : 45 + thickness, 20 - thickness : 86 + thickness] = True
    outline[31:45, 20:86] = False
    return np.where((outline & ((rows + columns) % 2 == 0))[..., None], 255 - pixels, pixels)


@pytest.mark.parametrize("thickness", [1, 2])
@pytest.mark.parametrize("colours", [("#f0f0f0", "black"), ("#202020", "white"), ("#cce8ff", "black")])
def test_the_frame_goes_and_the_letters_stay(colours, thickness):
    plain = label(*colours)
    assert (without_focus_frames(framed(plain, thickness)) == plain).all()


def test_a_dither_and_a_row_of_strokes_stay():
    pixels = label()
    rows, columns = np.indices((12, 60))
    pixels[50:62, 100:160][(rows + columns) % 2 == 0] = 0
    pixels[10:20, 100:160:2] = 0
    inner = np.ix_([*range(11, 19), *range(51, 61)], range(101, 159))  # their edges are dotted lines
    assert (without_focus_frames(pixels)[inner] == pixels[inner]).all()


def test_a_label_with_the_keyboard_reads_as_it_does_without():
    plain, whole = label(), Box(0, 0, 240, 80)
    assert lines_in(framed(plain), whole, 12)[0].box == lines_in(plain, whole, 12)[0].box
    reading = Reader().read(Scene(Frame(Image.fromarray(framed(plain)))))
    assert [each.text for each in reading.elements] == ["Denmark"]
