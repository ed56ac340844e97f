"""Captures of real programs, from pixels alone."""

import io

import numpy as np
from PIL import Image, ImageDraw

from pointsay.perception.elements import Role, State
from pointsay.perception.icons import vocabulary
from pointsay.perception.ocr.letter_case import with_measured_case
from pointsay.perception.ocr.line_images import LineImage
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import FONT, called, captured, drawn, one


def test_an_open_menu_has_items_with_their_shortcuts_apart(reader):
    reading = reader.read(captured("devset/texteditor-menu"))
    item = one(reading, Role.MENU_ITEM, "Save")
    assert (item.shortcut, item.window.role) == ("Ctrl+S", Role.MENU)
    assert len([e for e in reading.elements if e.role is Role.MENU]) == 1


def test_a_menu_of_two_items_is_not_one_button(reader):
    image = drawn(
        {"File": (16, 6), "Open...": (28, 37), "Save As...": (28, 61), "Some other words": (200, 150)}
    )
    ImageDraw.Draw(image).rectangle((8, 32, 130, 84), outline="grey")
    reading = reader.read(Scene(Frame(image)))
    assert [e.text for e in reading.elements if e.role is Role.MENU_ITEM] == ["Open...", "Save As..."]


def test_small_buttons_that_share_a_frame_are_each_an_icon(reader):
    reading = reader.read(captured("devset/vlc"))
    previous, stop, following = (reading.at((x, 751)) for x in (60, 86, 112))
    assert len({previous, stop, following}) == 3
    assert vocabulary().label(stop.icon) == "solid square"


def test_labels_are_read_on_a_patterned_wallpaper(reader):
    reading = reader.read(captured("devset/xfce-desktop", area=(0, 30, 400, 730)))
    assert {"Invoices", "Holiday", "Budget"} <= {e.text for e in reading.elements}


def test_a_dialog_is_in_front_of_its_window(reader):
    reading = reader.read(captured("corpus/writer-paragraph"))
    field = one(reading, Role.FIELD, "Above paragraph")
    assert (field.window.role, field.window.name) == (Role.DIALOG, "Paragraph")
    assert State.BEHIND not in field.states
    assert State.BEHIND in one(reading, Role.MENU_ITEM, "File").states


def test_the_noise_of_a_jpeg_does_not_hide_text_or_fields(reader):
    file = io.BytesIO()
    captured("corpus/chromium-checkout", area=(300, 170, 1160, 500)).frame.image.save(
        file, "JPEG", quality=80
    )
    reading = reader.read(Scene(Frame(Image.open(file).convert("RGB"))))
    assert one(reading, Role.FIELD, "First name").text == "Tamsin"


def test_a_capital_under_the_frame_of_its_cell_stays_one():
    image = drawn({"Source": (4, 4)}, (60, 24))
    ImageDraw.Draw(image).line((3, 5, 56, 5), "black")
    strip = LineImage(np.asarray(image.convert("L")), 0, 1)
    letters = [(text, 8 + FONT.getlength("Source"[:at])) for at, text in enumerate("Source")]
    assert "".join(with_measured_case(strip, letters)) == "Source"


def test_a_capital_is_told_from_its_small_twin_by_height(reader):
    lines = ["Open recent", "Send a message", "Cancel order", "some more"]
    image = drawn({line: (20, 20 + 40 * at) for at, line in enumerate(lines)})
    assert [e.text for e in reader.read(Scene(Frame(image))).elements if e.words] == lines


def test_a_caret_is_not_a_letter(reader):
    image = drawn({"Invoice number": (20, 20), "No. 1001": (20, 60), "Customer name": (20, 100)})
    x = 21 + FONT.getlength("No. 1001")
    ImageDraw.Draw(image).line((x, 61, x, 77), "black")
    assert called(reader.read(Scene(Frame(image))), "No. 1001")
