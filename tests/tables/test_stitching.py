"""A long picture is passed behind a window, as scrolling would."""

import pytest
from PIL import Image, ImageDraw

from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.scene import Scene
from pointsay.tables.reader import TableReader
from tests.perception.screens import FONT

PITCH, HEIGHT, TOP, FOOT = 27, 400, 40, 30
HEADINGS = ["Product", "Place", "Count"]
POINTER = ImagePoint(150, 200)


@pytest.fixture(scope="module")
def reader():
    return TableReader(Reader().read)


def view(rows, offset, indent=20):
    """Under fixed headings and over a status bar, with the row under the pointer lit and underlined."""
    image = Image.new("RGB", (420, HEIGHT), "white")
    draw = ImageDraw.Draw(image)

    def write(cells, top):
        for at, text in enumerate(cells):
            draw.text((indent + 140 * at, top + 4), text, "black", FONT)

    for number, row in enumerate(rows):
        top = TOP + number * PITCH - offset
        if top <= POINTER.y < top + PITCH:
            draw.rectangle((0, top, 420, top + PITCH), "#dde8ff")
        if -PITCH < top < HEIGHT:
            write(row, top)
            draw.line((0, top + PITCH - 1, 420, top + PITCH - 1), "#cccccc")
    draw.rectangle((0, 0, 420, TOP - 1), "#e4e4e4")
    write(HEADINGS, TOP - PITCH)
    draw.rectangle((0, HEIGHT - FOOT, 420, HEIGHT), "#d8d8d8")
    draw.text((300, HEIGHT - 24), "Ready", "black", FONT)
    return Scene(Frame(image))


def stitched(reader, rows, step):
    first = view(rows, 0)
    collector = reader.collector(first, reader.find("", first))
    end = len(rows) * PITCH - (HEIGHT - TOP - FOOT)
    for offset in [*range(step, end, step), end]:
        scene = view(rows, offset)
        assert collector.add(scene, collector.shift_to(scene, POINTER, step))
    assert collector.shift_to(scene, POINTER, step).pixels == 0
    return collector.finish()


def products(counts):
    return [["Green tea", "Top shelf", str(count)] for count in counts]


@pytest.mark.parametrize("step", [PITCH, 61, 7 * PITCH, 200])
def test_rows_that_are_alike_come_once_each(reader, step):
    rows = products(
        [
            20,
            20,
            35,
            20,
            20,
            20,
            20,
            46,
            35,
            35,
            20,
            57,
            20,
            20,
            46,
            20,
            35,
            20,
            20,
            20,
            68,
            20,
            20,
            79,
            20,
            20,
        ]
    )
    table = stitched(reader, rows, step)
    assert (table.texts(), table.notes) == ([HEADINGS, *rows], ())


def test_a_run_of_equal_rows_too_long_to_count_is_named(reader):
    rows = products([35, 46, *[20] * 12, 57, *[20] * 9])
    table = stitched(reader, rows, 8 * PITCH)
    assert table.texts()[1:] == rows or "alike" in table.notes[0]


def test_a_jump_past_rows_that_were_never_seen_is_refused(reader):
    rows = products(range(100, 160))
    collector = reader.collector(first := view(rows, 0), reader.find("", first))
    assert collector.shift_to(view(rows, 14 * PITCH), POINTER, None) is None


def test_columns_may_move_aside_as_a_sheets_do(reader):
    rows = [[f"Item {number * 37}", "Top shelf", str(number)] for number in range(10, 32)]
    collector = reader.collector(first := view(rows, 0), reader.find("", first))
    for offset, indent in ((100, 20), (200, 29), (len(rows) * PITCH - (HEIGHT - TOP - FOOT), 29)):
        scene = view(rows, offset, indent)
        assert collector.add(scene, collector.shift_to(scene, POINTER, None))
    assert collector.finish().texts() == [HEADINGS, *rows]
