"""The data engine's descriptions are only worth learning from if they are true."""

import re
from random import Random

import pytest

from pointsay.perception.elements import Role
from pointsay.screen.geometry import Box
from resources.engine.descriptions import Describer
from resources.engine.truth import Control

SCREEN = Box(0, 0, 900, 600)
TOP = [
    Control(Role.BUTTON, Box(20 + 110 * place, 20, 120 + 110 * place, 50), name, written=True)
    for place, name in enumerate(("Save", "Print", "Export"))
]
ORDERS = {
    number: (
        Control(Role.CELL, Box(20, top, 200, top + 24), number, written=True),
        Control(Role.BUTTON, Box(220, top, 300, top + 24), "Delete", written=True),
    )
    for number, top in (("1043", 200), ("1044", 240), ("1045", 280))
}
CONTROLS = [*TOP, *(control for row in ORDERS.values() for control in row)]


def cases_for(seed):
    return list(Describer(SCREEN, CONTROLS, Random(seed)).cases())


@pytest.fixture(scope="module")
def cases():
    return [case for seed in range(8) for case in cases_for(seed)]


def test_a_seed_gives_the_same_descriptions_again():
    assert cases_for(1) == cases_for(1) != cases_for(2)


def test_a_row_is_named_by_its_own_cell_or_is_absent(cases):
    numbered = [(found[0], case) for case in cases if (found := re.search(r"\d{4}", case["instruction"]))]
    in_row = [(number, case) for number, case in numbered if case["kind"] == "in_row"]
    absent = [number for number, case in numbered if case["kind"] == "absent"]
    assert in_row and all(case["bbox"] == ORDERS[number][1].box for number, case in in_row)
    assert absent and not set(absent) & set(ORDERS)


def test_a_label_that_several_controls_have_is_ambiguous(cases):
    ambiguous = [case["candidates"] for case in cases if case["kind"] == "ambiguous"]
    deletes = {delete.box for _, delete in ORDERS.values()}
    assert ambiguous and all(len(boxes) > 1 and set(boxes) <= deletes for boxes in ambiguous)


def test_what_lies_beside_a_control_is_on_the_side_that_is_said(cases):
    sides = [(re.search(r"(left|right) of .*Print", case["instruction"]), case["bbox"]) for case in cases]
    said = {(found[1], box) for found, box in sides if found}
    assert said == {("left", TOP[0].box), ("right", TOP[2].box)}
