import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Node, Scene
from tests.perception.screens import FONT, called, captured, drawn

PLACES = st.integers(-20, 220)
BOXES = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), PLACES, PLACES, *[st.integers(0, 150)] * 2)


def assert_sound(reading):
    for element in reading.elements:
        assert element.box.intersection(reading.box), element
        assert element not in element.ancestors
        assert element.parent is None or element.parent in reading.elements, element


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (1, 500), (500, 1), (20_000, 3), (800, 600)])
@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_blank_picture_has_no_elements(reader, size, colour):
    reading = reader.read(Scene(Frame(Image.new("RGB", size, colour))))
    assert (reading.elements, reading.box) == ((), Box(0, 0, *size))


@pytest.mark.parametrize("size", [(3, 3), (1, 300), (900, 2), (9, 400), (320, 200)])
def test_noise_has_no_words(reader, size):
    noise = np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
    reading = reader.read(Scene(Frame(Image.fromarray(noise))))
    assert not [e for e in reading.elements if len(e.text) > 2]


def test_a_very_wide_picture_is_read_to_its_end(reader):
    reading = reader.read(Scene(Frame(drawn({"First": (0, 10), "Last word": (19_920, 10)}, (20_000, 40)))))
    assert [called(reading, text)[0].box.left // 100 for text in ("First", "Last word")] == [0, 199]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(BOXES, st.sampled_from(["box", "pill", "text"]), st.integers(0, 0xFFFFFF)), max_size=8)
)
def test_shapes_may_run_off_any_edge(reader, shapes):
    image = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(image)
    for box, kind, colour in shapes:
        if kind == "text":
            pen.text(box[:2], "Save all", colour, FONT)
        else:
            pen.rounded_rectangle(box, 40 * (kind == "pill"), colour, "grey")
    assert_sound(reader.read(Scene(Frame(image))))


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(300, 1100), st.integers(170, 800), st.integers(8, 200), st.integers(8, 120))
def test_any_cut_of_a_screen_can_be_read(reader, x, y, width, height):
    assert_sound(reader.read(captured("corpus/chromium-checkout", area=(x, y, x + width, y + height))))


ROLES = [
    "frame",
    "dialog",
    "menu",
    "menu item",
    "push button",
    "label",
    "text",
    "table cell",
    "document web",
    "",
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-1, 9), st.sampled_from(ROLES), BOXES, st.sampled_from(["", "Open"]))))
def test_any_tree_can_be_read(reader, entries):
    nodes = tuple(
        Node(number, parent if 0 <= parent < number else None, role, box, name)
        for number, (parent, role, box, name) in enumerate(entries)
    )
    assert_sound(reader.read(Scene(Frame(drawn({"Open": (30, 30), "Close": (30, 90)}, (200, 200))), nodes)))


def test_a_rule_against_a_heading_is_no_part_of_it(reader):
    reading = reader.read(Scene(Frame(drawn({"Address |Catalog": (20, 20), "Show in menu": (20, 80)}))))
    assert [word.text for element in reading.elements for word in element.words][:2] == ["Address", "Catalog"]
