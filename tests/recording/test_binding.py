"""Recorded values become a sheet's columns."""

import pytest

from pointsay.flows.sheets import read_sheet
from pointsay.language.step import Step
from pointsay.recording.binding import bound_steps
from pointsay.recording.entering import joined
from pointsay.recording.screens import Worded

SHEET = """Who,Day,Boxes,Pallets,Price,Account,Plan,Newsletter,PIN
Bo,2027-01-01,7,8,1,Travel,Monthly,no,1111
Ada {K},2027-03-25,2,2,12.50,Groceries,Yearly,yes,4711
"""


def typing(text, label="", shown=(), secret=False):
    return Worded(Step("type", label, text=text, secret=secret), label=label, shown=shown)


@pytest.mark.parametrize(
    ("worded", "sentence"),
    [
        (typing("2", "Pallets"), 'type "{Pallets}" into Pallets'),
        (typing("12.5"), 'type "{Price}"'),
        (typing("25.03.2027"), 'type "{Day:dd.mm.yyyy}"'),
        (typing("3/25/27"), 'type "{Day:m/d/yy}"'),
        (typing("Gro", shown=("Groceries",)), 'type "{Account}"'),
        (typing("Gro"), 'type "Gro"'),
        (typing("Travel {x}"), 'type "Travel {{x}}"'),
        (typing("4711", secret=True), 'type secret "{PIN}"'),
        (typing("hunter2", secret=True), 'type secret "{password}"'),
        (Worded(Step("tick", "the Yearly radio button"), label="Yearly"), 'tick the "{Plan}" radio button'),
        (Worded(Step("tick", "Newsletter"), label="Newsletter"), 'set Newsletter to "{Newsletter}"'),
        (Worded(Step("untick", "Newsletter"), label="Newsletter"), "untick Newsletter"),
    ],
)
def test_a_value_becomes_its_column_in_the_row_that_was_entered(tmp_path, worded, sentence):
    (tmp_path / "rows.csv").write_text(SHEET)
    steps = bound_steps([typing("Ada {K}"), worded], read_sheet(tmp_path / "rows.csv"))
    assert [(each.sentence, each.problem) for each in steps] == [('type "{Who}"', ""), (sentence, "")]


def test_a_date_that_reads_both_ways_is_to_be_checked(tmp_path):
    (tmp_path / "rows.csv").write_text("Day\n2027-03-03\n")
    (step,) = bound_steps([typing("03/03/2027")], read_sheet(tmp_path / "rows.csv"))
    assert "either way round" in step.to_check
    assert not step.reworded('type "{Day:mm/dd/yyyy}"').comments


def test_tabs_to_a_named_field_and_a_first_try_at_it_are_left_out():
    tab, name, town = Worded(Step("press", keys=("tab",))), typing("Adq", "Name"), typing("York", "Town")
    assert joined([name, town, tab], typing("Ada", "Name")) == [town, typing("Ada", "Name")]
    assert joined([typing("Gro"), tab], town) == [typing("Gro"), tab, town]
