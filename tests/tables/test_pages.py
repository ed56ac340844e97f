import pytest

from pointsay.errors import NotAsSaid
from pointsay.tables.pages import Pages
from pointsay.tables.table import Cell, Table


def page(headings, *rows):
    lines = [tuple(map(Cell, line.split(","))) for line in (headings, *rows)]
    return Table(lines[0] if headings else (), tuple(lines[1:]))


FIRST = page("Name,Town,", "Ann,York,new", "Bo,Oslo,")


@pytest.mark.parametrize(
    "second",
    [
        page("Name,Town,", "Bo,Oslo,", "Cy,Rome,"),
        page("", "Name,Town,", "Bo,Oslo,", "Cy,Rome,"),
        page("", "Bo,Oslo,", "Cy,Rome,"),
        page("Name,Town", "Bo,Oslo", "Cy,Rome"),
        page("Name,Town,", "Ann,York,new", "Bo,Oslo,", "Bo,Oslo,", "Cy,Rome,"),
    ],
    ids=["plain", "headings unknown", "no headings", "a column missing", "grown"],
)
def test_headings_come_once_and_twins_on_two_pages_twice(second):
    pages = Pages(FIRST)
    pages.add(second)
    assert pages.joined() == page("Name,Town,", "Ann,York,new", "Bo,Oslo,", "Bo,Oslo,", "Cy,Rome,")


def test_another_table_is_no_next_page():
    with pytest.raises(NotAsSaid, match="Page 2 has other columns"):
        Pages(FIRST).add(page("Fruit,Price,From", "Pear,1,Italy"))
