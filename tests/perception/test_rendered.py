"""One page, as Chromium draws it at several scales and in both themes, read from pixels alone."""

import pytest

from pointsay.perception.elements import Role, State
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.perception.screens import one, rendered


@pytest.fixture(scope="module", params=[(1, False), (1.25, True), (1.5, False), (2, True)], ids=str)
def reading(request, reader, tmp_path_factory):
    scale, dark = request.param
    image = rendered("settings.html", tmp_path_factory.mktemp("page"), (960, 700), scale, dark=dark)
    return reader.read(Scene(Frame(image)))


def test_inputs_have_their_labels_and_values(reading):
    assert one(reading, Role.FIELD, "Full name").text == "Ada Byron"
    assert one(reading, Role.FIELD, "Email").placeholder == "Where we write"
    assert one(reading, Role.DROPDOWN, "Country").text == "Portugal"
    assert set(one(reading, Role.PASSWORD, "Secret").text) == {"•"}


def test_a_label_may_be_set_into_the_border_or_inside_the_field(reading):
    assert one(reading, Role.FIELD, "Street").text == "Rua Augusta"
    assert one(reading, Role.FIELD, "Town").text == "Lisbon"


def test_a_focus_ring_is_no_part_of_the_value(reading):
    assert one(reading, Role.FIELD, "Ref").text == "Amber Lane"


def test_toggles_have_their_states(reading):
    for role, label, checked in (
        (Role.CHECKBOX, "Send updates", True),
        (Role.CHECKBOX, "Remember me", False),
        (Role.RADIO, "Monthly", True),
        (Role.RADIO, "Yearly", False),
        (Role.SWITCH, "Auto renew", True),
    ):
        assert (State.CHECKED in one(reading, role, label).states) == checked, label


def test_buttons_are_found_when_tight_or_glossy(reading):
    assert one(reading, Role.BUTTON, "Cancel").fill in ("white", "grey")
    assert one(reading, Role.BUTTON, "Continue").fill == "blue"


def test_the_underlined_tab_is_the_open_one(reading):
    tabs = [(e.text, State.SELECTED in e.states) for e in reading.elements if e.role is Role.TAB]
    assert sorted(tabs) == [("Billing", True), ("Profile", False), ("Security", False)]


def test_a_cell_knows_its_row_and_column(reading):
    zero = one(reading, Role.CELL, "0")
    assert zero.column.name == "Items"
    assert zero.row is one(reading, Role.CELL, "1042").row is not one(reading, Role.CELL, "1041").row


def test_a_link_is_a_part_of_its_line(reading):
    link = one(reading, Role.LINK, "Delivery Terms")
    assert link.parent is one(reading, Role.TEXT, "Read the Delivery Terms before paying")


def test_chinese_is_read(reading):
    assert one(reading, Role.TEXT, "保存文件").confidence > 0.9
