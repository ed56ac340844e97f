"""What is not there is not found, equal rivals are ambiguous, and the answer says why."""

import random
import string

import pytest

from pointsay.grounding.cascade import SURE
from pointsay.grounding.result import MAX_DESCRIPTION
from pointsay.perception.elements import Role
from tests.offline.screens import Screen, editor, form, invoices, other_scripts


@pytest.mark.parametrize(
    ("make", "description"),
    [
        (form, "Save As"),
        (form, "save all"),
        (form, "Saved"),
        (form, "the Phone field"),
        (form, "Middle name"),
        (form, "the Submit order link"),
        (form, "the purple button"),
        (invoices, "Delete in the row for 1049"),
        (invoices, "row 1049"),
        (invoices, "delete Acme Limited"),
        (invoices, "the Suppliers tab"),
        (invoices, '"Settings"'),
        (editor, "Heading 3"),
        (editor, "notes-2025.txt"),
        (editor, "notes-2024.pdf"),
        (editor, "the bell icon"),
        (other_scripts, "打印"),
        (other_scripts, "全部保存"),
    ],
)
def test_a_near_miss_is_not_found(look, make, description):
    result = look(description, make())
    assert result.status == "not_found", result.candidates[:2]
    assert result.target is None


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Import", "Export"),
        ("Enable", "Disable"),
        ("Upload", "Download"),
        ("Undo", "Redo"),
        ("Subscribe", "Unsubscribe"),
        ("Accept", "Decline"),
        ("Next", "Previous"),
        ("Zoom in", "Zoom out"),
        ("Sign in", "Sign out"),
        ("Show details", "Hide details"),
    ],
)
def test_a_command_is_not_its_opposite(look, said, shown):
    for one, other in ((said, shown), (shown, said)):
        screen = form()
        screen.button(other, 700, 740)
        assert look(other, screen).target.label == other
        for description in (one, one.lower()):
            target = look(description, screen).target
            assert not target or target.label != other, description


def test_the_closest_thing_is_still_shown(look):
    assert look("Save As", form()).candidates[0].label == "Save"


def test_a_missing_field_is_not_replaced_by_its_neighbour(look):
    screen = Screen()
    screen.field("Name", 40, 60)
    screen.field("Password", 40, 102, Role.PASSWORD)
    assert look("the Email field", screen).status == "not_found"


def test_a_command_is_no_status_even_if_it_was_not_seen_to_be_a_button(look):
    screen = Screen()
    screen.text("Save changes", 40, 60)
    assert look("Saved", screen).status == "not_found"


def test_save_and_save_as_are_told_apart(look):
    screen = form()
    screen.button("Save As...", 700, 740)
    assert look("save", screen).target.label == "Save"
    assert look("save as", screen).target.label == "Save As..."


@pytest.mark.parametrize("status", ["Saved", "Saved. 3 customers in all"])
def test_a_status_is_not_the_button_that_led_to_it(look, status):
    screen = form()
    shown = screen.text(status, 40, 750)
    assert shown.box.contains(look("Saved", screen).target.point)
    assert look("Save", screen).target.box == screen.named["Save"].box


def test_a_value_in_a_message_goes_by_its_caption(look):
    screen = form()
    screen.text("Customer", 600, 20)
    screen.button("New customer", 700, 740)
    shown = screen.text("Saved. Customer number: 1001", 40, 690)
    assert shown.box.contains(look("the Customer number", screen).target.point)


@pytest.mark.parametrize(
    ("make", "description", "keys"),
    [
        (invoices, "Delete", ["delete 1043", "delete 1044", "delete 1048"]),
        (invoices, "the edit button", ["edit 1043", "edit 1044", "edit 1048"]),
        (form, "postcode", ["Postcode", "billing postcode"]),
        (editor, "OK", ["inner OK", "outer OK"]),
    ],
)
def test_equal_rivals_are_ambiguous(look, make, description, keys):
    screen = make()
    result = look(description, screen)
    assert result.status == "ambiguous"
    assert {each.box for each in result.choices} == {screen.named[key].box for key in keys}


@pytest.mark.parametrize(
    ("make", "description", "reasons"),
    [
        (invoices, "delete invoice 1043", ["in the row of 1043"]),
        (invoices, "edit Lumen Yoga", ["in the row of Lumen Yoga"]),
        (invoices, "Delete", ["in the row of 1043", "in the row of 1044", "in the row of 1048"]),
        (form, "postcode", ["under Billing address", "under Delivery address"]),
        (form, "the button left of Reset", ["left of Reset"]),
        (editor, "print", ["in the toolbar"]),
    ],
)
def test_the_reason_is_the_text_that_tells_it_apart(look, make, description, reasons):
    result = look(description, make())
    shown = [result.target] if result.target else result.choices
    assert sorted(each.reason for each in shown) == reasons


@pytest.mark.parametrize(
    "description", ["Save", "the Email field", "Country dropdown", "Send me news checkbox"]
)
def test_ordinary_controls_are_sure(look, description):
    assert look(description, form()).target.confidence >= SURE


ODD = [
    "",
    " ",
    "the",
    "?!",
    '"',
    "''",
    "\x00\x1b",
    "\ud800",
    "🙂",
    "between",
    "of the of",
    "<b>{0}</b>",
    "-1st",
]
HUGE = [
    "a" * MAX_DESCRIPTION,
    "next to " * 250,
    "'x " * 660,
    "1." * 1000,
    "字" * MAX_DESCRIPTION,
    "a-" * 1000,
]


@pytest.mark.parametrize("description", ODD + HUGE, ids=lambda text: ascii(text[:12]))
def test_nonsense_finds_nothing(look, description):
    assert look(description, invoices()).status != "found"


def test_any_jumble_of_words_gets_a_well_formed_answer(look):
    chance = random.Random(5)
    words = [
        "the",
        "first",
        "last",
        "of",
        "in",
        "row",
        "1043",
        "Delete",
        "between",
        "and",
        "next to",
        "under",
    ]
    words += ["red", "button", ",", "that is", "tab", "sort by", "so", "using"]
    screens = [invoices(), editor(), Screen()]
    screens[-1].text("Alone", 5, 5)
    for _ in range(80):
        description = " ".join(chance.choices([*words, *string.punctuation[:6]], k=chance.randint(1, 12)))
        screen = chance.choice(screens)
        confidences = [each.confidence for each in look(description, screen).candidates]
        assert confidences == sorted(confidences, reverse=True), description
        assert 0 <= sum(confidences) <= 1.001, description


def test_an_empty_screen_has_nothing(look):
    assert look("Save", Screen()).status == "not_found"


def test_a_label_that_starts_as_typing_does_is_still_that_label(look):
    screen = Screen()
    screen.field("Size", 40, 40)
    for place, text in enumerate(("Type 1", "Type 2")):
        screen.text(text, 40, 120 + 30 * place, Role.ITEM)
    assert look("Type 2 in the list", screen).target.label == "Type 2"


def test_a_checkbox_is_left_of_its_own_words_and_not_right_of_them(look):
    screen = Screen()
    for x, words in ((40, "Keep owner"), (260, "Keep group")):
        option = screen.text(words, x + 24, 40, Role.CHECKBOX, label=words)
        option.box = option.box._replace(left=x)
    assert look("checkbox left of Keep owner", screen).target.label == "Keep owner"
    assert look("checkbox right of Keep owner", screen).target.label == "Keep group"
