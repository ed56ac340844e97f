"""Which words a field goes by, in forms that are laid out as desktop programs do."""

import pytest
from PIL import Image, ImageDraw

from pointsay.perception.elements import INPUTS, Role
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import FONT

NAMES = ["Server", "User name", "Domain", "Shared folder", "Speed", "Stop bits"]


def form(left, step, *, drop=0, pane=None):
    """Fields that start at `left`, one every `step` pixels, with their labels `drop` pixels below their middles."""
    image = Image.new("RGB", (1100, 520), "#efefef")
    draw = ImageDraw.Draw(image)
    if pane:
        draw.rectangle(pane, outline="#999")
    for row, name in enumerate(NAMES):
        top = 60 + row * step
        draw.text((24, top + 6 + drop), name, "black", FONT)
        draw.rectangle((left, top, 1060, top + 30), "white", "#888")
    return image


def labels(reader, image):
    return [each.label for each in reader.read(Scene(Frame(image))).elements if each.role in INPUTS]


@pytest.mark.parametrize(
    "image",
    [
        form(330, 46, drop=-6),
        form(400, 35, pane=(390, 50, 1070, 276)),
        form(150, 34, pane=(12, 56, 1066, 266)),
    ],
    ids=["far and high", "in a pane of their own", "boxed in by the fields"],
)
def test_a_column_of_labels_is_no_sidebar_and_no_menu(reader, image):
    assert labels(reader, image) == NAMES


def test_a_label_may_be_centred_over_its_field(reader):
    image = Image.new("RGB", (500, 200), "#efefef")
    draw = ImageDraw.Draw(image)
    for left, name in ((30, "Width"), (270, "Height")):
        draw.text((left + 90, 60), name, "black", FONT, "ms")
        draw.rectangle((left, 70, left + 180, 98), "white", "#888")
    assert labels(reader, image) == ["Width", "Height"]


def test_a_field_goes_by_the_option_that_leads_to_it_and_the_option_stays_one(reader):
    image = Image.new("RGB", (500, 240), "#efefef")
    draw = ImageDraw.Draw(image)
    for top, name in ((70, "Everything"), (110, "Pages:")):
        draw.ellipse((30, top + 6, 45, top + 21), "white", "#555")
        draw.text((54, top + 4), name, "black", FONT)
    draw.rectangle((130, 110, 330, 138), "white", "#888")
    reading = reader.read(Scene(Frame(image)))
    assert [(each.role, each.label) for each in reading.elements if "Pages" in each.label] == [
        (Role.FIELD, "Pages"),
        (Role.RADIO, "Pages:"),
    ]
