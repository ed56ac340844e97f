import random

import pytest
from PIL import Image, ImageDraw

from pointsay.bootstrap import Services
from pointsay.grounding.offline import OfflineLocator
from pointsay.runner.collaborators import Guard, TargetStore
from pointsay.runner.finder import Finder
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import FONT, RESOURCES, account, called

MENUS = ["File", "Edit", "View", "Insert", "Format", "Styles", "Sheet", "Data", "Tools", "Window", "Help"]


@pytest.fixture(scope="module")
def frame():
    """A real sheet, with the names of some menus in its cells."""
    image = Image.open(RESOURCES / "benchmarks/screens/sheet.png").convert("RGB").crop((0, 0, 1100, 700))
    for at, text in enumerate(["Format", "Data", "Archive"]):
        left, top = 297 + 89 * at, 274 + 40 * at
        ImageDraw.Draw(image).rectangle((left, top, left + 84, top + 16), "white")
        ImageDraw.Draw(image).text((left + 3, top - 1), text, "black", FONT)
    return Frame(image)


@pytest.fixture(scope="module")
def whole(frame):
    locator, scene = OfflineLocator(), Scene(frame)
    assert len(called(locator.read(scene), "Format")) == 2
    return locator, scene


def answer(locator, description, scene):
    result = locator.find(description, scene)
    return result.status, [each.box for each in result.choices[: 1 if result.target else None]]


def test_any_question_is_answered_as_after_a_whole_read(frame, whole):
    chance, locator, scene = random.Random(0), OfflineLocator(), Scene(frame)
    for name in chance.sample(MENUS, len(MENUS)):
        description = chance.choice(["the {} menu", '"{}" menu', "{} menu item"]).format(name)
        assert answer(locator, description, scene) == answer(whole[0], description, whole[1])
        assert not locator.read_for(description, scene).is_whole
    for description in ["the Archive menu", "the Data button", "Format", "Archive", "cell C4"]:
        assert answer(locator, description, scene) == answer(whole[0], description, whole[1])
        assert locator.read_for(description, scene).is_whole
    assert account(locator.read(scene)) == account(whole[0].read(whole[1]))


def test_the_whole_reading_is_given_after_a_partial_one(frame, whole):
    locator, scene = OfflineLocator(), Scene(frame)
    assert not called(locator.read_for("the Format menu", scene), "Archive")
    assert account(locator.read(scene)) == account(whole[0].read(whole[1]))


async def test_a_step_finds_its_menu_without_the_cells(frame, whole):
    services, scene = Services(), Scene(frame)
    result = await Finder(services, Guard(), TargetStore(), "act").locate("the Format menu", scene)
    assert result.target.box == whole[0].find("the Format menu", whole[1]).target.box
    assert not services.offline.read_for("the Format menu", scene).is_whole
