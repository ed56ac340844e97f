"""The things on a screen, as the locator sees them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from pointsay.screen.geometry import Box

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Role(StrEnum):
    """What an element is. The values are the words shown to people."""

    TEXT = "text"
    ICON = "icon"
    IMAGE = "image"
    BUTTON = "button"
    LINK = "link"
    FIELD = "field"  # one line of editable text
    PASSWORD = "password field"
    TEXT_AREA = "text area"
    DROPDOWN = "dropdown"
    CHECKBOX = "checkbox"
    RADIO = "radio button"
    SWITCH = "switch"
    SLIDER = "slider"
    SCROLL_BAR = "scroll bar"
    TAB = "tab"
    MENU_ITEM = "menu item"
    ITEM = "item"  # of a list, tree or icon view
    CELL = "cell"
    HEADER = "column header"
    # Containers
    WINDOW = "window"
    DIALOG = "dialog"
    MENU = "menu"
    MENU_BAR = "menu bar"
    TITLE_BAR = "title bar"
    TOOLBAR = "toolbar"
    STATUS_BAR = "status bar"
    SIDEBAR = "sidebar"
    PANEL = "panel"
    ROW = "row"
    COLUMN = "column"

    @property
    def is_container(self) -> bool:
        return self in _CONTAINERS


_CONTAINERS = frozenset(list(Role)[list(Role).index(Role.WINDOW) :])
TEXT_INPUTS = (Role.FIELD, Role.PASSWORD, Role.TEXT_AREA)
INPUTS = (*TEXT_INPUTS, Role.DROPDOWN)
TOGGLES = (Role.CHECKBOX, Role.RADIO, Role.SWITCH)


class State(StrEnum):
    DISABLED = "disabled"
    CHECKED = "checked"
    SELECTED = "selected"
    FOCUSED = "focused"
    BEHIND = "behind"  # showing, but in a window other than the front one
    BLOCKED = "blocked"  # showing, but a menu or dialog is open over its window


class Source(StrEnum):
    """The evidence for an element."""

    TREE = "tree"
    OCR = "ocr"
    SHAPE = "shape"


class Word(NamedTuple):
    text: str
    box: Box


@dataclass(eq=False)
class Element:
    """One thing that can be pointed at. The reader fills it in; after that nothing changes it.

    Links (`caption`, `parent`, `row`, `column`) lead to other elements of the same reading.
    """

    box: Box
    role: Role
    text: str = ""  # what is written on it; of a field or dropdown, its value
    name: str = ""  # what its program calls it; of a window or group, its title
    description: str = ""  # its program's longer account of it, often the tooltip
    words: tuple[Word, ...] = ()  # where each word of `text` is, when it was read from pixels
    label: str = ""  # the text beside or above a control that says what it is for
    placeholder: str = ""  # the faint hint in an empty field
    shortcut: str = ""  # the keys shown beside a menu item
    fill: str = ""  # the name of the colour of its face: see `colours.NAMES`
    ink: tuple[str, ...] = ()  # the names of the colours drawn on that, the main one first
    states: frozenset[State] = frozenset()
    sources: frozenset[Source] = frozenset()
    app: str = ""
    confidence: float = 1.0  # that it is there and was read correctly, from 0 to 1
    icon: "NDArray[np.float32] | None" = field(default=None, repr=False)  # what its glyph looks like
    caption: "Element | None" = field(default=None, repr=False)  # the text of `label`, or beside an icon
    parent: "Element | None" = field(default=None, repr=False)  # a container, or the control it is part of
    row: "Element | None" = field(default=None, repr=False)
    column: "Element | None" = field(default=None, repr=False)  # its `name` is the column's heading

    @property
    def ancestors(self) -> "list[Element]":
        """Everything that it is inside, innermost first."""
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def window(self) -> "Element | None":
        """The window, dialog or open menu that shows it."""
        return next((a for a in self.ancestors if a.role in (Role.WINDOW, Role.DIALOG, Role.MENU)), None)


@dataclass(frozen=True, eq=False)
class Reading:
    """Every element of one scene, containers included, from top to bottom."""

    elements: tuple[Element, ...]
    box: Box  # the whole picture
    text_height: float = 14.0  # the usual height of a line of text in pixels: the unit for "near"
    is_whole: bool = True  # else the cells of a large grid were not read, and seem empty

    def at(self, point: tuple[float, float]) -> Element | None:
        """The smallest control under a point."""
        under = (e for e in self.elements if not e.role.is_container and e.box.contains(point))
        return min(under, key=lambda element: element.box.area, default=None)
