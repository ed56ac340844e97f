"""What an unattended step accepts, on small made-up readings."""

from dataclasses import replace

import pytest
from PIL import Image

from pointsay.control.preview import Landmark, Preview
from pointsay.control.recheck import landmarks_of
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.screen_text import candidate_of, written
from pointsay.grounding.strictness import Wanted, judged
from pointsay.grounding.strictness.echoes import without_echoes
from pointsay.grounding.values import cells_named, value_at
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Node, Scene, Window

SCENE = Scene(Frame(Image.new("RGB", (800, 600))))


def screen(*things):
    """One thing to a line. Each is (role, text) or (role, text, label)."""
    elements = [
        Element(Box(0, 30 * at, 100, 30 * at + 20), role, text, label="".join(label))
        for at, (role, text, *label) in enumerate(things)
    ]
    return Reading(tuple(elements), Box(0, 0, 800, 600))


def verdict(wanted, *guesses, excluded=lambda candidate: ""):
    """The index of the guess that is accepted. Each is (confidence, thing)."""
    reading = screen(*(thing for _, thing in guesses))
    candidates = tuple(
        Candidate(each.box.centre, each.box, each.label or each.text, confidence, each.role)
        for each, (confidence, _) in zip(reading.elements, guesses, strict=True)
    )
    wanted = wanted if isinstance(wanted, Wanted) else Wanted(wanted)
    target = judged(wanted, Result("found", candidates), SCENE, reading, excluded).target
    return target and target.box.top // 30


@pytest.mark.parametrize(
    ("description", "confidence", "thing"),
    [
        ("Save", 0.45, (Role.BUTTON, "Save")),
        ("Submit", 0.9, (Role.BUTTON, "Submit order")),
        ("the Email field", 0.5, (Role.FIELD, "Ada", "E-mail:")),
        ("the First name field", 0.5, (Role.FIELD, "", "First name")),
        ("Send the newsletter checkbox", 0.5, (Role.CHECKBOX, "Send the newsletter")),
        ("the bin icon", 0.8, (Role.ICON, "")),
        ("Export PDF", 0.9, (Role.BUTTON, "Export as PDF")),
        ("log in", 0.9, (Role.BUTTON, "Sign in")),
        ("Mark as played", 0.5, (Role.BUTTON, "Mark as played")),
        ("Checkbox", 0.9, (Role.CHECKBOX, "Subscribe")),
        ("Preferences", 0.8, (Role.BUTTON, "Preferenoes")),
    ],
)
def test_accepted(description, confidence, thing):
    assert verdict(description, (confidence, thing)) == 0


@pytest.mark.parametrize(
    ("wanted", "confidence", "thing"),
    [
        ("Save", 0.99, (Role.TEXT, "Saved")),
        ("save", 0.99, (Role.TEXT, "Not saved")),
        ("Save", 0.99, (Role.BUTTON, "Save As...")),
        ("Save", 0.99, (Role.BUTTON, "Don't Save")),
        ("Save", 0.99, (Role.FIELD, "Save", "Name")),
        (Wanted("Save", was_exact=True), 0.99, (Role.BUTTON, "Save draft")),
        ("the Email field", 0.99, (Role.PASSWORD, "", "Password")),
        ("the email field", 0.5, (Role.PASSWORD, "", "Password")),
        ("the First name field", 0.99, (Role.FIELD, "", "Last name")),
        (Wanted("Email", to_type_in=True), 0.99, (Role.TEXT, "Email")),
        ("Phone (home)", 0.99, (Role.FIELD, "", "Phone (work)")),
        ("Mark as played", 0.99, (Role.BUTTON, "Mark as unplayed")),
        ("Book now", 0.99, (Role.BUTTON, "Book later")),
        ("Messages", 0.99, (Role.LINK, "Mentions")),
        ("Ann Lee", 0.99, (Role.LINK, "Anna Lee")),
        ("Invoice 10433", 0.99, (Role.BUTTON, "Invoice 10432")),
        ("the Customer number", 0.9, (Role.BUTTON, "New customer")),
    ],
)
def test_refused(wanted, confidence, thing):
    assert verdict(wanted, (confidence, thing)) is None


def test_a_field_is_known_by_the_text_on_its_left():
    field = Element(Box(110, 0, 300, 20), Role.FIELD, label="the value above")
    reading = Reading((*screen((Role.TEXT, "Email")).elements, field), Box(0, 0, 800, 600))
    found = Result("found", (candidate_of(field),))
    assert judged(Wanted("the Email field", to_type_in=True), found, SCENE, reading).target


def test_text_for_a_caption_goes_into_the_field_after_it():
    field = Element(Box(110, 0, 300, 20), Role.FIELD, label="the value above")
    reading = Reading((*screen((Role.TEXT, "Town")).elements, field), Box(0, 0, 800, 600))
    found = Result("found", (candidate_of(reading.elements[0]),))
    assert judged(Wanted("Town", to_type_in=True), found, SCENE, reading).target.box == field.box


def test_the_runner_up_wins_over_a_typed_value_or_another_program():
    assert verdict("Save", (0.57, (Role.FIELD, "Save", "Name")), (0.42, (Role.BUTTON, "Save"))) == 1
    twins = ((0.8, (Role.BUTTON, "Save")), (0.19, (Role.BUTTON, "Save")))
    assert verdict("Save", *twins, excluded=lambda candidate: "" if candidate.box.top else "elsewhere") == 1


@pytest.mark.parametrize(
    ("description", "thing", "shows"),
    [
        ("Saved", (Role.TEXT, "Customer saved."), True),
        ("the saved message", (Role.TEXT, "Saved"), True),
        ('"Order 12"', (Role.TEXT, "Order12 was sent"), True),
        ("Not saved", (Role.TEXT, "Not saved"), True),
        ("Order 12", (Role.TEXT, "Order 123"), False),
        ("Saved", (Role.BUTTON, "Save"), False),
        ("Saved", (Role.TEXT, "It could not be saved"), False),
        ("Saved", (Role.TEXT, "Unsaved"), False),
        ("Saved", (Role.TEXT, "Error: 0 records saved"), False),
        ("Saved", (Role.TEXT, "Saved with 0 errors"), True),
        ("Saved", (Role.FIELD, "Saved", "Name"), False),
        ("Saved", (Role.TEXT, "Your changes haven't been saved"), False),
        ("Saved", (Role.TEXT, "Changes will be saved when you are online"), False),
        ("Imported", (Role.TEXT, "The file is being imported"), False),
        ("Imported", (Role.TEXT, "Imported 0 rows"), False),
        ("Imported", (Role.TEXT, "Partially imported"), False),
        ("Approved", (Role.TEXT, "Approved: no"), False),
        ("Imported", (Role.TEXT, "Imported with errors, no changes made"), False),
        ("Imported", (Role.TEXT, "0 errors, 5 imported"), True),
        ("Imported", (Role.TEXT, "Imported, no errors"), True),
        ("Saved", (Role.TEXT, "Invoice no. 12 saved"), True),
        ("Balance", (Role.TEXT, "Balance: 0"), True),
    ],
)
def test_waiting_goes_by_the_very_words(description, thing, shows):
    assert bool(written(description, screen(thing), lambda candidate: True)) == shows


@pytest.mark.parametrize(
    ("description", "things", "value"),
    [
        ("the Order number", [(Role.TEXT, "Saved. Order number: A-12")], "A-12"),
        ("the order number", [(Role.TEXT, "Your order number is 1043")], "1043"),
        ("the Total", [(Role.TEXT, "Total:"), (Role.TEXT, "1,50 €")], "1,50 €"),
        ("the Total", [(Role.TEXT, "Total:"), (Role.TEXT, "Tax:")], None),
        ("the Ticket number", [(Role.TEXT, "Ticket number: 5521. Thank you for waiting.")], "5521"),
        ("the order number", [(Role.TEXT, "Order 1043 was saved")], "1043"),
        ("the Batch", [(Role.TEXT, "Ref: AB-1, Batch: 77, Owner: Kim")], "77"),
        ("the Town", [(Role.TEXT, "Town: St. Ives")], "St. Ives"),
        ("the Total", [(Role.TEXT, "Total tax: 18.00")], None),
        ("the Total", [(Role.TEXT, "Total tax"), (Role.TEXT, "18.00")], None),
        ("the saved message", [(Role.TEXT, "The customer was saved")], "The customer was saved"),
        ("the status", [(Role.TEXT, "Sent at 10:30")], "Sent at 10:30"),
        ("the Name field", [(Role.FIELD, "Ada", "Name")], "Ada"),
        ("the Password field", [(Role.PASSWORD, "•••", "Password")], None),
    ],
)
def test_the_value_at_a_target(description, things, value):
    reading = screen(*things)
    assert value_at(description, candidate_of(reading.elements[0]), reading) == value


@pytest.mark.parametrize(
    ("description", "label"),
    [
        ("Delete", "Delete all"),
        ("reply", "Reply all"),
        ("Delete account", "Delete"),
        ("delete all", "Delete"),
        ("Cancel", "Cancel order"),
        ("Delete", "Delete permanently"),
        ("subscribe", "Unsubscribe"),
        ("log in", "Log out"),
        ('"don\'t save"', "Close"),
        ("Send", "Send test"),
        ("Sign out", "Sign out everywhere"),
        ("Approve", "Approve with changes"),
        ("mark as read", "Mark as unread"),
        ("Move to Inbox", "Move to Trash"),
        ("pay now", "Pay later"),
    ],
)
def test_a_label_that_is_opposite_wider_or_narrower_is_refused(description, label):
    assert verdict(description, (0.99, (Role.BUTTON, label))) is None


def chosen_row(description, *names):
    """The locator favours the first row, whatever is asked."""
    cells = [Element(Box(0, 30 * at, 100, 30 * at + 20), Role.CELL, name) for at, name in enumerate(names)]
    buttons = [Element(cell.box.moved(200, 0), Role.BUTTON, "Delete") for cell in cells]
    guesses = tuple(
        replace(candidate_of(each), confidence=0.02 if at else 0.95) for at, each in enumerate(buttons)
    )
    target = judged(
        Wanted(description), Result("found", guesses), SCENE, Reading((*cells, *buttons), SCENE.frame.box)
    ).target
    return target and names[target.box.top // 30]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Ann Lee", "Anna Lee"),
        ("Paul", "Paula"),
        ("Johns", "Johnson"),
        ("Tom Baker", "Tom Baker Jr"),
        ("1043", "10430"),
        ("paul", "paula"),
        ("ann@example.com", "anna@example.com"),
        ("smith@example.com", "jo.smith@example.com"),
        ("backup", "backup-old"),
        ("INV-1043", "INV-1043-A"),
        ("1-23", "12-3"),
        ("May Green", "May Brown"),
        ("Acme Inc", "Acme Ltd"),
    ],
)
@pytest.mark.parametrize(
    "form",
    [
        'Delete in the row for "{}"',
        "Delete in the row for {}",
        "Delete next to {}",
        "the Delete button for {}",
    ],
)
def test_a_row_is_picked_only_by_its_exact_name(form, name, other):
    assert chosen_row(form.format(name), other, "Eve Stone") is None
    assert chosen_row(form.format(name), other, "Eve Stone", name) == name


@pytest.mark.parametrize(
    ("name", "cells", "fits"),
    [
        ("Ann Lee", ("Ann", "Lee"), True),
        ("Ann Lee", ("Lee, Ann", "York"), True),
        ("Ann Lee", ("Ann Smith", "Lee Street"), False),
        ("customer Ann Lee from York", ("Ann Lee", "York"), True),
        ("order 1043", ("INV-1043", "York"), True),
        ("report", ("report.txt", "2 kB"), True),
        ("Ann Lee in the Customers table", ("Ann Lee", "York"), True),
    ],
)
def test_a_name_may_be_spread_over_cells_or_lack_its_prefix(name, cells, fits):
    row = [Element(Box(100 * at, 0, 100 * at + 90, 20), Role.CELL, text) for at, text in enumerate(cells)]
    button = Element(Box(300, 0, 360, 20), Role.BUTTON, "Delete")
    guess, reading = Result("found", (candidate_of(button),)), Reading((*row, button), SCENE.frame.box)
    assert bool(judged(Wanted(f"Delete in the row for {name}"), guess, SCENE, reading).target) == fits


@pytest.mark.parametrize(("beside", "value"), [("65", "65"), ("100", "20"), ("Loud", "20")])
def test_a_slider_is_read_by_its_number_unless_that_ends_its_scale(beside, value):
    slider = Element(Box(0, 0, 200, 20), Role.SLIDER, label="Level")
    reading = Reading((slider, Element(Box(210, 4, 240, 16), Role.TEXT, beside)), SCENE.frame.box)
    scene = Scene(
        SCENE.frame,
        (Node(id=1, parent=None, role="slider", name="Level", box=slider.box, value="20", range=(0, 100)),),
    )
    assert value_at("Level", candidate_of(slider), reading, scene) == value


@pytest.mark.parametrize(("answer", "is_blocked"), [("Cancel", True), ("Close", False)])
def test_a_dialog_that_wants_an_answer_blocks_its_program(answer, is_blocked):
    main = Window(1, DesktopBox(SCENE.frame.box), "Sheet", "Calc", pid=7)
    dialog = Window(2, DesktopBox(Box(200, 200, 500, 400)), "Export", "Calc", pid=7, dialog=True)
    save, other = (
        Element(Box(at, at, at + 60, at + 20), Role.BUTTON, text)
        for at, text in ((10, "Save"), (300, answer))
    )
    scene, reading = Scene(SCENE.frame, (), (main, dialog)), Reading((save, other), SCENE.frame.box)
    result = judged(Wanted("Save", to_act_on=True), Result("found", (candidate_of(save),)), scene, reading)
    assert (result.target is None, '"Export" is open' in result.note) == (is_blocked, is_blocked)


def test_a_colour_that_is_ruled_out():
    red, green = (
        Element(Box(x, 0, x + 60, 30), Role.BUTTON, "Go", fill=fill)
        for x, fill in ((0, "red"), (90, "green"))
    )
    guesses = (replace(candidate_of(red), confidence=0.9), replace(candidate_of(green), confidence=0.08))
    result = judged(
        Wanted("the non-red Go button"),
        Result("found", guesses),
        SCENE,
        Reading((red, green), SCENE.frame.box),
    )
    assert result.target.box == green.box


def test_a_cell_is_where_its_column_and_row_cross_and_a_heading_has_no_value():
    rows = [("ID", "NAME", "CREDIT LIMIT"), ("1052", "Bob New", "0.00"), ("1051", "Bob Newman", "450.00")]
    cells = [
        Element(Box(150 * x, 30 * y, 150 * x + 8 * len(text), 30 * y + 14), Role.TEXT, text)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    ]
    reading = Reading(tuple(cells), SCENE.frame.box)
    for description, value in (
        ("the ID in the row for Bob New", "1052"),
        ("the Credit limit of 1051", "450.00"),
    ):
        assert [value_at(description, each, reading) for each in cells_named(description, reading)] == [value]
    assert value_at("the ID", candidate_of(cells[0]), reading) is None


@pytest.mark.parametrize(("place", "status"), [(Role.STATUS_BAR, "found"), (Role.PANEL, "ambiguous")])
def test_a_status_bar_that_repeats_a_name_is_no_rival(place, status):
    reading = screen((Role.TEXT, "notes.txt"), (Role.ITEM, "notes.txt"))
    echo, file = reading.elements
    echo.parent = Element(echo.box, place)
    both = Result("ambiguous", (candidate_of(echo), candidate_of(file)))
    result = without_echoes(Wanted("notes.txt"), both, reading)
    assert (result.status, result.candidates[-1].box) == (status, file.box)


@pytest.mark.parametrize("cell", ["Ann Lee", "Ann Lee (Sales)"])
def test_the_name_of_a_row_is_rechecked_however_far_off_it_is(cell):
    buttons = [Element(Box(700, y, 760, y + 20), Role.BUTTON, "Delete") for y in range(0, 270, 30)]
    name = Element(Box(0, 120, 100, 140), Role.TEXT, cell)
    found = Result("found", (candidate_of(buttons[4]),))
    preview = Preview(Step("click", "Delete in the row for Ann Lee"), SCENE, (found,))
    assert Landmark(name.box, True) in landmarks_of(preview, Reading((*buttons, name), SCENE.frame.box))
