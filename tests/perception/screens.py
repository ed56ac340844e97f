"""Scenes to read, and ways to pick from a reading."""

import io
import random
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from pointsay.screen.frame import Frame
from pointsay.screen.node_files import load_nodes, nodes_path
from pointsay.screen.scene import Scene
from tests.support import browser

RESOURCES = Path(__file__).parents[2] / "resources"
FONT = ImageFont.load_default(15)


def captured(name, *, tree=False, area=None):
    """A screen of a real program, such as "corpus/calc-menu"."""
    folder, stem = name.split("/")
    path = RESOURCES / folder / "screens" / f"{stem}.png"
    with Image.open(path) as image:
        return Scene(Frame(image.convert("RGB").crop(area)), load_nodes(nodes_path(path)) if tree else ())


def drawn(texts, size=(480, 240)):
    """A white picture with words at the given places."""
    image = Image.new("RGB", size, "white")
    for text, place in texts.items():
        ImageDraw.Draw(image).text(place, text, "black", FONT)
    return image


def rendered(name, folder, size, scale, *, dark):
    """A page from beside this file, as Chromium draws it."""
    markup, page = Path(__file__).with_name(name).read_text(encoding="utf-8"), folder / name
    page.write_text(f"{markup}<style>html {{ zoom: {scale} }}</style>", encoding="utf-8")
    browser.screenshot(page, page.with_suffix(".png"), tuple(round(side * scale) for side in size), dark=dark)
    with Image.open(page.with_suffix(".png")) as image:
        return image.convert("RGB")


def as_jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=75)
    return Image.open(file).convert("RGB")


def called(reading, words):
    """The elements that show these words or are labelled or named by them."""
    return [e for e in reading.elements if words in (e.text, e.label, e.name, e.placeholder)]


def one(reading, role, words):
    found = [element for element in called(reading, words) if element.role is role]
    assert len(found) == 1, [(e.role.value, e.text, e.label) for e in reading.elements if e.text or e.label]
    return found[0]


def account(reading):
    """All that two readings of one screen must agree on."""

    def links(e):
        return [other and other.box for other in (e.parent, e.row, e.column, e.caption)]

    return [
        (e.role, e.box, e.text, e.words, e.name, e.label, e.states, e.fill, e.ink, links(e))
        for e in reading.elements
    ]


def sheet(rows, columns, seed=0):
    """A ruled sheet of numbers under a menu bar, and each number by its place."""
    chance = random.Random(seed)
    image = drawn({"File": (8, 4), "Edit": (52, 4), "Format": (98, 4)}, (100 * columns + 1, 24 * rows + 41))
    draw, numbers = ImageDraw.Draw(image), {}
    for left, top in product(range(0, 100 * columns, 100), range(40, 24 * rows + 40, 24)):
        text = numbers[left + 50, top + 12] = f"{chance.uniform(-999, 9999):.{chance.choice([0, 2])}f}"
        draw.rectangle((left, top, left + 100, top + 24), outline="#ccc")
        draw.text((left + 92 - round(FONT.getlength(text)), top + 3), text, "black", FONT)
    return image, numbers
