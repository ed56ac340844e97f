"""Finding a remembered target again, on screens drawn from literal elements."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from pointsay.control.preview import spot
from pointsay.errors import DamagedFile
from pointsay.grounding.memory.matching import fingerprint, recognise
from pointsay.grounding.memory.store import Memory
from pointsay.grounding.values import in_place_of
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint


def screen(*things, shift=(0, 0), scale=1, dark=False):
    """A thing is (text, x, y), (text, x, y, role), or ("triangle" | "ring", x, y) for an icon."""
    image = Image.new("RGB", (900 * scale, 600 * scale), "#222" if dark else "white")
    draw, ink, elements = ImageDraw.Draw(image), "white" if dark else "black", []
    for text, x, y, *role in things:
        is_icon = text in ("triangle", "ring")
        box = Box(0, 0, *((28, 28) if is_icon else (70, 16))).moved(x + shift[0], y + shift[1]).scaled(scale)
        if text == "ring":
            draw.ellipse(box.grown(-5 * scale), outline=ink, width=2 * scale)
        elif text == "triangle":
            draw.regular_polygon((*box.centre, 10 * scale), 3, fill=ink)
        else:
            draw.text(box[:2], text, fill=ink, font_size=12 * scale)
        elements.append(
            Element(box, Role.ICON) if is_icon else Element(box, role[0] if role else Role.TEXT, text)
        )
    return Frame(image), Reading(tuple(elements), Box(0, 0, *image.size), 14 * scale)


def table(*orders, button="Delete", right=400):
    rows = [
        thing
        for number, order in enumerate(orders)
        for thing in (
            (order, 20, 60 + 40 * number),
            ("Paid", 150, 60 + 40 * number),
            (button, right, 60 + 40 * number - 6 * (button == "ring")),
        )
    ]
    return [("Order", 20, 20), ("State", 150, 20), *rows]


def remember(point, shown):
    return fingerprint(spot(ImagePoint(*point)), *shown)


@pytest.mark.parametrize("button", ["Delete", "ring"])
def test_it_follows_its_row_through_a_move_a_resize_and_a_sort(button):
    target = remember((410, 108), screen(*table("1042", "1043", "1044", button=button)))
    found = recognise(
        target, *screen(*table("1044", "1042", "1043", button=button, right=600), shift=(50, 90))
    )
    assert found.point == (660, 238)
    assert "1043" in found.reason


@pytest.mark.parametrize("before", [("1043", "1044"), ("1043",)])
@pytest.mark.parametrize("after", [("1048", "1044"), ("1048",)])
def test_a_lookalike_in_another_row_is_not_it(before, after):
    target = remember((410, 68), screen(*table(*before)))
    assert recognise(target, *screen(*table(*after))) is None


def test_an_icon_is_known_by_its_shape_at_another_scale_and_in_the_dark():
    things = [("triangle", 100, 100), ("ring", 140, 100), ("Tools", 100, 40)]
    target = remember((154, 114), screen(*things))
    assert recognise(target, *screen(*things, scale=2, dark=True)).point == (308, 228)
    assert recognise(target, *screen(("triangle", 140, 100), ("Tools", 100, 40))) is None


def test_the_same_word_in_another_program_is_not_it():
    target = remember((410, 108), screen(("OK", 400, 100), ("Timesheet", 20, 20), ("Hours", 20, 60)))
    assert recognise(target, *screen(("OK", 400, 100), ("Erase the disk?", 20, 20))) is None


def test_a_blank_spot_is_found_only_through_its_neighbours():
    things = [("Monday", 300, 40), ("Tuesday", 400, 40), ("Week 3", 20, 200)]
    target = remember((335, 208), screen(*things))
    assert recognise(target, *screen(*things, shift=(100, 50))).point == (435, 258)
    assert recognise(target, *screen(("Monday", 300, 40))) is None
    assert remember((335, 208), screen()) is None


@pytest.mark.parametrize("text_height", [21, 28, 34])
def test_the_scale_is_taken_from_the_neighbours_and_not_from_the_height_of_text(text_height):
    things = [("Monday", 300, 40), ("Tuesday", 400, 40), ("Week 3", 20, 200), ("Week 4", 20, 300)]
    shown = screen(*things, ("A-1043", 400, 300))
    blank, value = remember((335, 208), shown), remember((410, 308), shown)
    frame, reading = screen(*things, ("B-27719", 400, 300), scale=2)
    reading = replace(reading, text_height=text_height)
    assert recognise(blank, frame, reading).point == pytest.approx((670, 416), abs=2)
    assert in_place_of(value, reading).label == "B-27719"


def test_twins_that_nothing_tells_apart_are_not_remembered():
    assert remember((114, 114), screen(("ring", 100, 100), ("ring", 200, 100))) is None


def test_a_file_of_version_1_opens_whole_and_can_be_changed():
    memory = Memory()
    shutil.copy(Path(__file__).with_name("targets-1.json"), memory.path)
    (kept,) = memory.named("The order Button")
    assert recognise(kept.target, *screen(*table("1043", "1042"))).point == (410, 68)
    memory.change({kept.id: "bin it"})
    assert [each.words for each in Memory().all()] == ["bin it"]
    memory.change({kept.id: None})
    assert Memory().all() == []


def test_a_damaged_file_is_reported():
    Memory().path.write_text('{"version": 1, "targets": [{}]}')
    with pytest.raises(DamagedFile):
        Memory().all()
