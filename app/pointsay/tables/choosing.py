"""Which of the tables on a screen a description means."""

import re
from collections.abc import Callable

from rapidfuzz import fuzz

from pointsay.errors import TargetAmbiguous, TargetNotFound
from pointsay.perception.elements import Reading
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import window_of
from pointsay.tables.finding import Found, find_tables

_CLEAR_LEAD = 3  # times as full as the next, which is then a sidebar or a row of figures
_FILLER = frozenset(
    "the this that a an of in on at to with for from under below called named titled headed has have which is and "  # noqa: SIM905
    "table tables list grid sheet spreadsheet data rows row column columns whole entire all every page screen "
    "window one hand side visible current it".split()
)
_ORDINALS = {
    "first": 0,
    "1st": 0,
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "fourth": 3,
    "4th": 3,
    "last": -1,
}
_SIDES: dict[str, Callable[[Found], float]] = {
    **dict.fromkeys(("top", "upper", "topmost"), lambda table: table.box.top),
    **dict.fromkeys(("bottom", "lower"), lambda table: -table.box.top),
    **dict.fromkeys(("left", "leftmost"), lambda table: table.box.left),
    **dict.fromkeys(("right", "rightmost"), lambda table: -table.box.left),
    **dict.fromkeys(
        ("big", "bigger", "biggest", "large", "larger", "largest", "main"), lambda table: -table.weight
    ),
}


def choose_table(
    description: str, scene: Scene, reading: Reading, allows: Callable[[Window, str], bool] | None = None
) -> Found:
    """By the words of its title, headings or cells, then by its place. With no words, the one that stands out."""
    tables = [
        table
        for table in find_tables(scene, reading)
        if not (allows and (window := window_of(scene, table.box.centre))) or allows(window, description)
    ]
    if not tables:
        raise TargetNotFound(
            "No table or list shows. Bring its window to the front, with two rows or more in view."
        )
    words = [word for word in _words(description) if word not in _FILLER]
    titles = {word for table in tables for word in _words(_title(table, reading))}
    places = [
        word
        for word in words
        if (word in _ORDINALS or word in _SIDES) and (word not in titles or len(words) == 1)
    ]
    if names := [word for word in words if word not in places]:
        scores = {table: _score(names, table, reading) for table in tables}
        if not any(scores.values()):
            raise TargetNotFound(f'No table fits "{description[:80]}". {_listing(tables, reading)}')
        tables = [table for table in tables if scores[table] == max(scores.values())]
    if places:
        tables = _by_place([each for each in tables if each.weight * 10 >= tables[0].weight], places[0])
        if not tables:
            raise TargetNotFound(f'Too few tables show for "{description[:80]}".')
    if len(tables) > 1 and tables[0].weight < _CLEAR_LEAD * tables[1].weight:
        rivals = [each for each in tables if tables[0].weight < _CLEAR_LEAD * each.weight]
        raise TargetAmbiguous(f"{len(rivals)} tables fit. {_listing(rivals, reading)}")
    return tables[0]


def same_table(table: Found, was: Reading, scene: Scene, reading: Reading) -> Found:
    """Of those in the same place from side to side, the one under the same headings, or else the fullest."""
    headings, box = set(_words(_said(was, table.rows[0].box))), table.box

    def likeness(other: Found) -> tuple[bool, float]:
        said = set(_words(_said(reading, other.rows[0].box)))
        return 2 * len(headings & said) > len(headings), other.weight

    tables = [
        other
        for other in find_tables(scene, reading, may_be_short=True)
        if min(other.box.right, box.right) - max(other.box.left, box.left) > 0.4 * box.width
        and other.is_list <= table.is_list
        and other.is_behind <= table.is_behind
    ]
    if not tables:
        raise TargetNotFound("The table no longer shows.")
    return max(tables, key=likeness)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _by_place(tables: list[Found], word: str) -> list[Found]:
    if word in _SIDES:
        return [min(tables, key=_SIDES[word])]
    ordered = sorted(tables, key=lambda table: (table.box.top // (4 * table.unit), table.box.left))
    return ordered[_ORDINALS[word] :][:1]


def _score(names: list[str], table: Found, reading: Reading) -> int:
    """A word counts for most in the title, then in the headings, the cells, and the rest of the window."""
    window = table.area._replace(left=0, right=reading.box.right)
    texts = (_title(table, reading), *(_said(reading, box) for box in (table.rows[0].box, table.box, window)))
    places = [set(_words(text)) for text in texts]
    return sum(
        next((8 >> at for at, said in enumerate(places) if any(_is_same(name, word) for word in said)), 0)
        for name in names
    )


def _is_same(name: str, word: str) -> bool:
    return name == word or (name.isalpha() and len(name) > 3 and fuzz.ratio(name, word) >= 82)


def _said(reading: Reading, box: Box) -> str:
    inside = (each for each in reading.elements if each.box.share_inside(box.grown(2)) > 0.5)
    return " ".join(each.text or each.name for each in inside if each.text or each.name)


def _title(table: Found, reading: Reading) -> str:
    """The nearest line above it."""
    box = table.box
    over = Box(box.left - 2 * table.unit, box.top - 7 * table.unit, box.right, box.top)
    texts = [each for each in reading.elements if each.text and over.contains(each.box.centre)]
    lowest = max((each.box.bottom for each in texts), default=0)
    return " ".join(each.text for each in texts if each.box.bottom > lowest - table.unit)


def _listing(tables: list[Found], reading: Reading) -> str:
    names = (_title(table, reading) or _said(reading, table.rows[0].box) for table in tables[:4])
    listed = ", ".join(f'"{name[:50]}"' for name in names)
    return f'What shows: {listed}. Name one by its title or a heading, or as "the first table".'
