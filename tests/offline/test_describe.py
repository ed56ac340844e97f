"""An element is given words that find it again, also after a move and in other colours."""

import pytest

from pointsay.grounding.describe import describe
from pointsay.perception.elements import Word
from pointsay.screen.geometry import ImagePoint
from tests.offline.screens import Screen, editor, form, invoices, locator_of, other_scripts


@pytest.mark.parametrize(
    ("make", "key", "words"),
    [
        (form, "Save", "the Save button"),
        (form, "Email", "the Email field"),
        (form, "label of Email", "the Email field"),
        (form, "Country", "the Country dropdown"),
        (form, "I agree to the terms", 'the "I agree to the terms" checkbox'),
        (form, "billing postcode", "the Postcode field under Billing address"),
        (invoices, "delete 1044", "the Delete button in the row of 1044"),
        (invoices, "tick 1048", "the checkbox in the row of 1048"),
        (editor, "Edit", "the Edit menu"),
        (editor, "printer", "the printer icon"),
        (editor, "inner OK", "the OK button in the dialog"),
        (other_scripts, "另存为", "the 另存为 button"),
    ],
)
def test_the_words_are_short_and_natural(make, key, words):
    screen = make()
    offline, scene = locator_of(screen)
    assert describe(screen.named[key].box.centre, scene, offline) == words


@pytest.mark.parametrize("make", [form, invoices, editor])
def test_every_control_is_found_again_after_a_move_and_in_other_colours(make):
    screen, moved = make(), make()
    for each in moved.elements:
        each.box, each.fill = each.box.moved(37, 21), "black"
        each.words = tuple(Word(word.text, word.box.moved(37, 21)) for word in each.words)
    offline, scene = locator_of(screen)
    later, later_scene = locator_of(moved)
    labels = {each.caption for each in screen.elements}
    for element, after in zip(screen.elements, moved.elements, strict=True):
        if not element.role.is_container and element not in labels:
            words = describe(element, scene, offline)
            assert words, element
            assert after.box.contains(later.find(words, later_scene).target.point), words


def test_what_a_field_holds_is_never_said():
    screen = Screen()
    screen.text("Key", 40, 60)
    field = screen.add(form().named["Email"].role, (100, 52, 300, 82), text="hunter2")
    offline, scene = locator_of(screen)
    assert describe(field, scene, offline) in ("the field", "the field right of Key")


def test_an_empty_place_has_no_words():
    offline, scene = locator_of(form())
    assert describe(ImagePoint(700, 300), scene, offline) is None
