"""Everything known about the screen at one moment: pixels, accessibility nodes and windows."""

from dataclasses import dataclass, field

from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox

MAX_VALUE_LENGTH = 100_000


@dataclass(frozen=True)
class Monitor:
    name: str
    box: DesktopBox
    primary: bool = False


@dataclass(frozen=True)
class Window:
    """`box` includes its title bar and borders."""

    id: int
    box: DesktopBox
    title: str = ""
    app: str = ""
    pid: int | None = None
    popup: bool = False  # a menu, drop-down list or tooltip
    furniture: bool = False  # the desktop background, a panel or a dock
    own: bool = False  # a window of Pointsay, from this process or another
    blocked: bool = False  # a modal dialog has its input
    hidden: bool = False  # minimised or on another workspace, so `box` may be anywhere
    dialog: bool | None = None  # None where the desktop does not say


@dataclass(frozen=True)
class Node:
    """An accessibility node as its program reports it, faults included, with `box` in image pixels.

    Roles have their AT-SPI names ("push button", "password text") on every platform. `states` holds any
    of enabled, focused, checked, indeterminate, pressed, selected, expanded, editable, readonly,
    multiline, multiselectable, active and modal. `window` is the id of the `Window` that shows the node,
    where that is known.

    `value` is the whole text of a field or text area, the option that a combo box shows, what a spin
    button shows, or a slider's number. It is None when unknown, for a password, and for a text longer than
    `MAX_VALUE_LENGTH`. It is never saved or logged. `range` is a slider's or spin button's least and most.
    """

    id: int
    parent: int | None
    role: str
    box: Box
    name: str = ""
    description: str = ""
    app: str = ""
    states: frozenset[str] = frozenset()
    window: int | None = None
    value: str | None = field(default=None, repr=False)
    range: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    """`windows` runs from the bottom of the stack to the top. A plain picture has no nodes or windows."""

    frame: Frame
    nodes: tuple[Node, ...] = ()
    windows: tuple[Window, ...] = ()
