import pytest

from pointsay.errors import BadInput
from pointsay.perception.elements import Element, Role, State
from pointsay.screen.geometry import Box
from pointsay.tools import listing

WINDOW = Element(Box(0, 0, 900, 9000), Role.WINDOW, name="Orders")


def element(role, text, left, top, **more):
    return Element(Box(left, top, left + 50, top + 20), role, text, parent=WINDOW, **more)


def test_a_row_of_the_screen_is_a_line():
    elements = [
        element(Role.BUTTON, "Edit; copy", 200, 0),
        element(Role.BUTTON, "Delete", 300, 1, states=frozenset({State.DISABLED})),
        element(Role.TEXT, "Invoice", 0, 3),
        element(Role.PASSWORD, "hunter2", 0, 40, label="PIN"),
        element(Role.CELL, "", 0, 80, name="A1"),
    ]
    assert listing.page_of(listing.compact_lines(elements), 1) == (
        '# window "Orders"\ntext: Invoice | button: "Edit; copy"; Delete [disabled]\npassword field: PIN',
        "",
    )
    assert listing.filtered(elements, "", "Field, text") == elements[2:4]


def test_pages_hold_every_line_once_under_its_heading():
    lines = listing.compact_lines([element(Role.LINK, f"Order {at}", 0, 30 * at) for at in range(1000)])
    count = int(listing.page_of(lines, 1)[1].removesuffix(".").split()[-1])
    pages = [listing.page_of(lines, page)[0].splitlines() for page in range(1, count + 1)]
    assert count > 1 and {page[0] for page in pages} == {'# window "Orders"'}
    assert [line for page in pages for line in page[1:]] == [f"link: Order {at}" for at in range(1000)]
    with pytest.raises(BadInput, match="the last is"):
        listing.page_of(lines, count + 1)
