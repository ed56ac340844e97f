"""The accessibility tree is believed only where the pixels and the stack of windows agree."""

import pytest
from PIL import ImageDraw

from pointsay.perception.elements import Role, Source, State
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Node, Scene, Window
from tests.perception.screens import called, captured, drawn, one

WHOLE = Box(0, 0, 480, 240)
WORDS = {"Archive": (30, 40), "Forward": (30, 90), "Discard": (30, 140), "Continue": (300, 90)}


def node(number, parent, role, box, name="", window=None):
    return Node(number, parent, role, box, name, states=frozenset({"enabled"}), window=window)


def buttons(*names, shift=(0, 0)):
    boxes = (Box(x - 8, y - 4, x + 68, y + 24).moved(*shift) for x, y in map(WORDS.get, names))
    return [
        node(10 + at, 0, "push button", box, name)
        for at, (name, box) in enumerate(zip(names, boxes, strict=True))
    ]


def read(reader, *nodes, image=None, windows=()):
    return reader.read(Scene(Frame(image or drawn(WORDS)), (node(0, None, "frame", WHOLE), *nodes), windows))


def test_a_node_and_its_writing_are_one_element(reader):
    (archive,) = called(read(reader, *buttons("Archive")), "Archive")
    assert (archive.role, archive.sources) == (Role.BUTTON, {Source.TREE, Source.OCR})


def test_a_node_with_nothing_drawn_or_other_words_in_its_place_is_dropped(reader):
    ghost = node(1, 0, "push button", Box(300, 180, 380, 210), "Delete all")
    stale = node(2, 0, "menu item", Box(22, 86, 98, 114), "Preferences")
    reading = read(reader, ghost, stale, *buttons("Archive"))
    assert not called(reading, "Delete all") and not called(reading, "Preferences")
    assert called(reading, "Forward")


def test_a_tree_that_counts_from_another_corner_is_moved_onto_the_pixels(reader):
    reading = read(reader, *buttons(*WORDS, shift=(90, 25)))
    for name, (x, y) in WORDS.items():
        assert one(reading, Role.BUTTON, name).box.contains((x + 20, y + 9))


@pytest.mark.parametrize("covered", [True, False])
def test_a_control_under_another_window_is_not_offered(reader, covered):
    image = drawn(WORDS)
    ImageDraw.Draw(image).ellipse((320, 160, 340, 180), "green")
    bin_ = node(1, 0, "push button", Box(315, 155, 345, 185), "Empty the bin", window=1)
    stack = (Window(1, DesktopBox(WHOLE)), Window(2, DesktopBox(Box(250, 140, 470, 230)), "Chat"))
    frame = node(0, None, "frame", WHOLE, window=1)
    scene = Scene(Frame(image), (frame, bin_, *buttons("Archive")), stack if covered else stack[::-1])
    reading = reader.read(scene)
    assert bool(called(reading, "Empty the bin")) != covered
    assert (State.BEHIND in one(reading, Role.BUTTON, "Archive").states) == covered


def test_a_sites_sidebar_is_not_an_open_menu(reader):
    items = [node(b.id, 2, "menu item", b.box, b.name) for b in buttons("Archive", "Forward", "Discard")]
    page, menu = node(1, 0, "document web", WHOLE), node(2, 1, "menu", Box(8, 30, 130, 180))
    reading = read(reader, page, menu, *items, node(3, 1, "link", Box(295, 86, 368, 114), "Continue"))
    assert not [e for e in reading.elements if e.role is Role.MENU]
    assert State.BLOCKED not in one(reading, Role.LINK, "Continue").states


def test_libreoffices_misplaced_toolbar_and_second_menu_bar_are_mended(reader):
    reading = reader.read(captured("corpus/writer-main", tree=True))
    assert one(reading, Role.MENU_ITEM, "Insert").box.top < 46
    assert reading.at((162, 66)).name.startswith("Export Directly as PDF")


def test_the_buttons_drawn_in_a_spin_box_are_parts_of_it(reader):
    image = drawn(WORDS | {"80": (208, 176)})
    draw = ImageDraw.Draw(image)
    for left, right in ((200, 245), (245, 273), (273, 301)):
        draw.rectangle((left, 170, right, 200), outline="#888")
    for line in ((253, 185, 265, 185), (281, 185, 293, 185), (287, 179, 287, 191)):
        draw.line(line, "black", 2)
    reading = read(reader, node(1, 0, "spin button", Box(200, 170, 302, 201), "Columns"), image=image)
    field = one(reading, Role.FIELD, "Columns")
    assert [e.parent for e in reading.elements if e.role is Role.BUTTON] == [field, field]
