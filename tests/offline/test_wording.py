"""Each kind of wording finds its target."""

import pytest

from pointsay.perception.elements import Role
from tests.offline.screens import Screen, editor, form, invoices, other_scripts

WORDINGS = {
    "terse": [(form, "save", "Save"), (invoices, "reports", "Reports"), (editor, "format", "Format")],
    "chatty": [
        (form, "could you please hit that cancel button for me, thanks", "Cancel"),
        (invoices, "um, take me to customers", "Customers"),
        (form, "where's the email box?", "Email"),
    ],
    "misspelt": [(invoices, "custmers tab", "Customers"), (form, "emial feild", "Email")],
    "quoted": [(form, 'the "Reset" button', "Reset"), (editor, "click ‘Heading 2’", "Heading 2")],
    "instruction": [
        (form, "Click the 'Save' button at the bottom right of the dialog to finish", "Save"),
        (form, 'Type "Ada" into the input labeled "First name" at the top of the form.', "First name"),
        (form, "Enter 10115 as the postcode under Billing address", "billing postcode"),
        (form, "Type 'Lovelace' for the last name", "Last name"),
        (form, "Open the Country drop-down so that a different country can be chosen.", "Country"),
        (invoices, "Remove invoice 1044 by clicking the Delete button in its row.", "delete 1044"),
        (editor, "Print the document using the printer icon in the main toolbar.", "printer"),
    ],
    "careless": [
        (form, "click the 'Cancel'button", "Cancel"),
        (form, 'Input under "Billing address" labeled "Postcode"', "billing postcode"),
    ],
    "role": [(form, "the dropdown", "Country"), (invoices, "the Customer column header", "Customer")],
    "label": [
        (form, "Email", "Email"),
        (form, "the Last name field", "Last name"),
        (form, "password", "Password"),
        (form, "repeat password box", "Repeat password"),
        (form, "country dropdown", "Country"),
        (form, "tick I agree to the terms", "I agree to the terms"),
        (form, "the Express radio button", "Express"),
    ],
    "next to": [
        (form, "the button to the left of Reset", "Cancel"),
        (editor, "the icon right of the scissors", "magnifying glass"),
        (invoices, "the checkbox next to 1048", "tick 1048"),
    ],
    "under": [
        (form, "postcode under Billing address", "billing postcode"),
        (form, "the field below Last name", "Email"),
        (form, "the field above Email", "Last name"),
    ],
    "between": [
        (form, "the button between Cancel and Save", "Reset"),
        (editor, "the menu between File and View", "Edit"),
    ],
    "row": [
        (invoices, "Delete in the row for 1043", "delete 1043"),
        (invoices, "edit the overdue one", "edit 1044"),
        (invoices, "delete Tide Plumbing", "delete 1048"),
        (invoices, "select the checkbox in the row whose customer is Tide Plumbing", "tick 1048"),
        (invoices, "the amount for Lumen Yoga", "86.50"),
    ],
    "container": [(editor, "OK in the dialog", "inner OK"), (editor, "OK in the Export window", "inner OK")],
    "ordinal": [
        (invoices, "the second tab", "Customers"),
        (invoices, "last Delete button", "delete 1048"),
        (editor, "third icon in the toolbar", "scissors"),
        (form, "the first field", "First name"),
    ],
    "region": [(editor, "the icon at the top right", "gear"), (editor, "OK at the bottom left", "outer OK")],
    "colour": [(form, "the green button", "Save"), (form, "red button at the bottom", "Reset")],
    "state": [(form, "the unticked checkbox", "I agree to the terms")],
    "look": [(editor, "the floppy disk", "floppy disk"), (editor, "little bin icon", "trash can")],
    "function": [(editor, "print", "printer"), (editor, "settings", "gear"), (editor, "cut", "scissors")],
    "goal": [
        (form, "surname", "Last name"),
        (invoices, "change my settings", "Preferences"),
        (invoices, "sort by amount", "Amount"),
    ],
    "script": [
        (other_scripts, "保存", "保存"),
        (other_scripts, "点击另存为按钮", "另存为"),
        (other_scripts, "用户名输入框", "用户名"),
        (other_scripts, "the 取消 button", "取消"),
        (other_scripts, "отправить", "Отправить"),
        (other_scripts, "parametres", "Paramètres"),
        (other_scripts, "キャンセル", "キャンセル"),
    ],
}


@pytest.mark.parametrize(
    ("make", "description", "key"),
    [pytest.param(*case, id=f"{kind}: {case[1]}") for kind, cases in WORDINGS.items() for case in cases],
)
def test_it_is_found(look, make, description, key):
    screen = make()
    result = look(description, screen)
    assert result.status == "found", result.candidates[:2]
    assert screen.named[key].box.contains(result.target.point), result.target


def test_a_word_in_a_sentence_is_pointed_at_itself(look):
    screen = editor()
    word = next(each for each in screen.named["sentence"].words if each.text == "compost")
    assert word.box.contains(look("the word compost", screen).target.point)


def test_a_cell_is_found_by_its_address_though_it_is_empty(look):
    screen = Screen()
    for place, letter in enumerate("ABCDE"):
        screen.text(letter, 100 + 100 * place, 100, Role.HEADER)
        screen.text(str(place + 1), 20, 125 + 25 * place, Role.CELL)
    assert look("cell C4", screen).target.point == pytest.approx((304, 206), abs=2)


def test_a_label_stands_for_a_value_whose_box_was_not_seen(look):
    screen = Screen()
    screen.text("Header file:", 40, 100)
    value = screen.text("widget.h", 170, 100)
    assert value.box.contains(look("header file", screen).target.point)


def test_a_value_in_a_field_does_not_outrank_a_button(look):
    screen = form()
    screen.named["First name"].text = "Save"
    assert look("Save", screen).target.box == screen.named["Save"].box


def test_meanings_bring_up_what_no_word_list_would(look):
    screen = Screen()
    for place, name in enumerate(("Mortgages", "Recipes", "Vaccinations", "Gardening")):
        screen.text(name, 40, 100 + 30 * place, Role.LINK)
    result = look("I want to cook something for dinner", screen)
    assert result.candidates[0].label == "Recipes"


def test_a_label_on_two_lines_is_one_label(look):
    screen = Screen()
    upper = screen.text("Remove", 116, 100)
    screen.text("Data", 220, 100)
    lower = screen.text("Duplicates Validation", 100, 117)
    screen.button("Remove all", 600, 400)
    point = look("Remove Duplicates", screen).target.point
    assert upper.box.contains(point) or lower.words[0].box.contains(point)


def test_a_label_that_is_cut_short_has_the_rest_of_its_words(look):
    screen = editor()
    item = screen.text("Quarterly rep…", 40, 500, Role.ITEM)
    assert item.box.contains(look('"Quarterly report draft"', screen).target.point)
    assert look('"Quarterly budget"', screen).status == "not_found"
