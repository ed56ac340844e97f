import pytest
from PIL import Image, ImageDraw

from pointsay.control.recheck import target_is_unchanged
from pointsay.grounding.result import Candidate
from pointsay.perception.elements import Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopPoint
from pointsay.screen.scene import Scene


def dropdown(scale, *, focused=False, text=""):
    image = Image.new("RGB", (300, 60), "#353535")
    pen = ImageDraw.Draw(image)
    pen.rectangle((10, 10, 209, 43), fill="#2d2d2d", outline="#1b1b1b")
    pen.polygon([(186, 24), (198, 24), (192, 30)], fill="#999999")
    pen.text((30, 18), text, fill="white", font_size=14)
    if focused:
        pen.rectangle((11, 11, 174, 42), outline="#3584e4")
        pen.line((20, 18, 20, 35), fill="white")
    return Frame(image.resize((300 * scale, 60 * scale), Image.Resampling.NEAREST), DesktopPoint(0, 0))


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_focus_is_no_change_but_other_words_are(scale):
    box = Box(10, 10, 210, 44).scaled(scale)
    target = Candidate(box.centre, box, "Order", 1.0, Role.DROPDOWN)
    scene = Scene(dropdown(scale, text="order 1043"))

    assert target_is_unchanged(scene, dropdown(scale, focused=True, text="order 1043"), target)
    assert not target_is_unchanged(scene, dropdown(scale, text="order 1044"), target)


def row(text, *, hovered=False):
    image = Image.new("RGB", (300, 24), "#e4ecf7" if hovered else "white")
    pen = ImageDraw.Draw(image)
    pen.text((8, 5), text, fill="black", font_size=12)
    if hovered:
        pen.ellipse((200, 6, 212, 18), outline="black")
    return Frame(image, DesktopPoint(0, 0))


@pytest.mark.parametrize(("shown", "is_same"), [("1049", True), ("1048", False), ("10491", False)])
def test_under_the_pointer_a_row_may_gain_a_button_but_no_other_number(shown, is_same):
    box = Box(0, 0, 300, 24)
    target, now = Candidate(box.centre, box, "1049", 1.0, Role.ITEM), row(shown, hovered=True)
    assert target_is_unchanged(Scene(row("1049")), now, target, may_gain=True) == is_same
