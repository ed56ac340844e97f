"""A value after its very caption is read without asking how sure the ranker is."""

from pointsay.grounding.values import texts_captioned, value_at
from tests.offline.screens import form


def test_each_caption_of_a_message_gives_its_own_value():
    screen = form()
    screen.text("Saved. Customer number: 1011, Order total: 12.50", 40, 690)
    reading = screen.reading()
    for description, value in (("the Customer number", "1011"), ("order total", "12.50")):
        (found,) = texts_captioned(description, reading)
        assert value_at(description, found, reading) == value
    assert texts_captioned("the Invoice number", reading) == texts_captioned("number", reading) == []


def test_a_field_with_that_label_leaves_the_choice_to_the_locator():
    screen = form()
    screen.text("Email: not valid", 40, 690)
    assert texts_captioned("Email", screen.reading()) == []
