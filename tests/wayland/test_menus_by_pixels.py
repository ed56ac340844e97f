"""Where the desktop does not say that a menu is open, a click is repeated only if it left no trace."""

import pytest
from PIL import Image, ImageDraw

from pointsay.control.menus import looks_closed, menu_opened_by, with_openers
from pointsay.control.preview import Preview
from pointsay.grounding.result import Candidate, Result
from pointsay.language.step import Step
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene

BUTTON = Box(20, 10, 70, 30)
ITEM = Box(30, 70, 120, 90)
MENU = {Box(20, 34, 160, 130): "grey"}
HIGHLIGHT = {BUTTON: "blue"}
CLOCK = {Box(560, 2, 600, 12): "black"}
TOAST = {Box(200, 340, 420, 380): "black"}
GAP_IN_LIST = {Box(20, 34, 160, 130): "pink"}


def scene(*layers):
    image = Image.new("RGB", (640, 400), "white")
    for box, colour in (part for layer in layers for part in layer.items()):
        ImageDraw.Draw(image).rectangle(box, colour)
    return Scene(Frame(image))


def click(box, seen):
    return Preview(Step("click", "it"), seen, (Result("found", (Candidate(box.centre, box, "", 1),)),))


def opened(*layers):
    return menu_opened_by(click(BUTTON, scene()), scene(*layers), by_pixels=True)


@pytest.mark.parametrize(
    ("now", "repeated"), [([], True), ([HIGHLIGHT, CLOCK], True), ([MENU], False), ([GAP_IN_LIST], False)]
)
def test_a_menu_is_opened_again_only_if_the_screen_is_back_as_it_was(now, repeated):
    menu = opened(HIGHLIGHT, MENU)
    assert looks_closed(menu.openers, menu.scene.frame, scene(*now).frame) == repeated


def test_a_message_elsewhere_is_no_menu():
    assert opened(TOAST, CLOCK) is None
    menu = opened(HIGHLIGHT, TOAST)
    assert not with_openers(click(*TOAST, menu.scene), menu).openers


def test_only_a_target_in_the_kept_picture_brings_the_click_with_it():
    menu = opened(MENU)
    assert [each.targets[0].box for each in with_openers(click(ITEM, menu.scene), menu).openers] == [BUTTON]
    assert not with_openers(click(ITEM, scene()), menu).openers
