import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pointsay.perception.elements import Element, Role, Word
from pointsay.perception.layout import Layout
from pointsay.perception.pixels.control_model import ControlModel, Detection
from pointsay.perception.pixels.tracing import trace
from pointsay.perception.shapes.detected_controls import add_detected_controls
from pointsay.screen.geometry import Box
from tests.perception.screens import as_jpeg, drawn

UNIT = 11


@pytest.fixture(scope="module")
def model():
    return ControlModel()


def form(left, scale):
    """One control of each usual kind, and where it is."""
    image = Image.new("RGB", (1000 * scale, 300 * scale), "#f0f0f0")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(15 * scale)
    places = {
        Role.FIELD: Box(100, 30, 320, 58),
        Role.DROPDOWN: Box(100, 76, 320, 104),
        Role.CHECKBOX: Box(100, 126, 115, 141),
        Role.RADIO: Box(100, 160, 115, 175),
        Role.BUTTON: Box(230, 210, 320, 238),
    }
    places = {role: box.moved(left, 0).scaled(scale) for role, box in places.items()}
    for role, box in places.items():
        outline = draw.ellipse if role is Role.RADIO else draw.rectangle
        outline(box, "#e1e1e1" if role is Role.BUTTON else "white", "#777", scale)
    arrow = [(302, 88), (312, 88), (307, 94)]
    draw.polygon([((left + x) * scale, y * scale) for x, y in arrow], "black")
    texts = {"Name:": (20, 35), "Country:": (20, 81), "Germany": (106, 81), "Send news": (123, 124)}
    for text, (x, y) in (texts | {"By post": (123, 158), "Cancel": (252, 215)}).items():
        draw.text(((left + x) * scale, y * scale), text, "black", font)
    return image, places


@pytest.mark.parametrize("look", [Image.Image.copy, ImageOps.invert, as_jpeg], ids=["light", "dark", "JPEG"])
@pytest.mark.parametrize(
    ("left", "scale"), [(0, 1), (0, 2), (400, 1)], ids=["plain", "large", "on two tiles"]
)
def test_each_control_is_marked_once_with_its_role(model, look, left, scale):
    image, places = form(left, scale)
    found = model.find(np.asarray(look(image)), UNIT * scale).result()
    assert sorted(each.role.value for each in found) == sorted(role.value for role in places)
    # It answers for cells of a quarter of a unit, so an edge may be a cell or two out.
    assert max(np.abs(np.subtract(e.box, places[e.role])).max() for e in found) <= UNIT * scale / 2


def test_words_alone_are_no_controls(model):
    image = drawn({"Order 1048 of 2000": (20, 20), "OK": (20, 60), "Cancel": (90, 60), "Name:": (20, 100)})
    assert model.find(np.asarray(image), UNIT).result() == []


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3)])
def test_a_sliver_of_a_picture_has_none(model, size):
    assert model.find(np.full((*size, 3), 255, np.uint8), 40).result() == []


@pytest.mark.parametrize(("right", "role"), [(82, Role.BUTTON), (150, Role.FIELD)])
def test_a_button_that_its_caption_fills_is_not_made_a_field(right, role):
    image, box = drawn({"Delete": (29, 24)}), Box(20, 20, right, 46)
    ImageDraw.Draw(image).rectangle(box, outline="#777")
    pixels = np.asarray(image)
    button = Element(box, Role.BUTTON, "Delete", words=(Word("Delete", Box(29, 27, 73, 39)),))
    layout = Layout(pixels, trace(pixels, UNIT), [], [button])
    add_detected_controls(layout, [Detection(Role.FIELD, box, 1, 1)])
    assert button.role is role
