"""What a platform has to provide. Every call blocks, works from any thread and raises `DesktopError`."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pointsay.actions import Button
from pointsay.desktop.programs import Program
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox, DesktopPoint
from pointsay.screen.scene import Monitor, Node, Window

APP_CLASS = "Pointsay"
"""The window class by which every Pointsay process knows Pointsay's windows."""


class Capture(Protocol):
    def monitors(self) -> list[Monitor]:
        """The monitors that are plugged in now, from left to right."""

    def grab(self, area: DesktopBox | None = None) -> Frame:
        """The part of `area` that is on the desktop; all monitors by default. Gaps between them are black."""

    def changes(self) -> list[DesktopBox]:
        """Cheaply, the areas that may have been drawn since the last call; the whole desktop if unknown."""


class Input(Protocol):
    """Single events. `Performer` builds actions from them and remembers what is held."""

    def position(self) -> DesktopPoint: ...

    def move(self, point: DesktopPoint) -> None: ...

    def button(self, button: Button, *, down: bool, count: int = 1) -> None:
        """`count` is 2 for the second click of a double click; macOS needs it on the event."""

    def wheel(self, right: int, down: int) -> None:
        """Turn the wheel by notches."""

    def has_key(self, key: str) -> bool:
        """Whether this platform can press the CLA key at all."""

    def key(self, key: str, *, down: bool) -> None: ...

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        """Type exactly `text`, leaving the clipboard as it was. A secret never goes through it."""


class Windows(Protocol):
    def stack(self) -> list[Window]:
        """The windows that are showing, open menus included, from the bottom to the top."""

    def all(self) -> list[Window]:
        """Programs' windows and dialogs, `hidden` ones included, with the one in front last. No menus or panels."""

    def focused(self) -> Window | None: ...

    def activate(self, window: Window) -> None:
        """Restore `window`, bring it to the front and return once it has the keyboard.

        One that is blocked by its dialog cannot take the keyboard: activate the dialog. Wayland raises
        `Unsupported` for any window but the active one.
        """

    def close(self, window: Window) -> None:
        """Ask `window` to close, as its close button does. It may ask a question first, or refuse."""


class Programs(Protocol):
    """Nothing here passes through a shell."""

    def installed(self) -> list[Program]:
        """What the desktop's own menu offers."""

    def launch(self, program: Program) -> None:
        """Start one of `installed`, with no arguments, and return without waiting for its window."""

    def open_address(self, address: str) -> None:
        """Open an http or https address in the person's browser. Any other text is `BadInput`."""


class Accessibility(Protocol):
    def nodes(self, frame: Frame, windows: Sequence[Window]) -> list[Node]:
        """The nodes that show in `frame`, parents first, without those of Pointsay's own windows.

        A program that does not answer is skipped, and a desktop without accessibility gives none.
        """

    def focused_node(self, frame: Frame, window: Window) -> Node | None:
        """The control of `window` that has the keyboard, with its value and states as they are now.

        This and `node_at` are for polling. They take a few milliseconds for a control that an earlier call,
        or `nodes`, has met; otherwise they read the window's tree first. `frame` only says which pixels the
        box is in, so an old one will do. The node has no parent. None means that there is no such control,
        or that its program does not say. On Wayland its box is empty.
        """

    def node_at(self, frame: Frame, window: Window, point: DesktopPoint) -> Node | None:
        """As `focused_node`, the field, combo box, slider, check box, radio button or switch at `point`."""


class Hotkeys(Protocol):
    def watch(
        self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> Callable[[], None]:
        """Call `pressed(name)`, on another thread, when a person presses one of `chords`.

        It works while a menu is open, and never for keys that Pointsay sent. The program in front does not
        get the chord. Returns the function that ends the watch.
        """

    def bound_key(self, name: str) -> Sequence[str] | None:
        """The keys that press the hotkey `name` just now, which on Wayland the desktop chooses. None if none do."""

    def wait_for_release(self, timeout: float) -> bool:
        """Wait until the person holds no key, so that a hotkey's Ctrl does not join the click it confirms."""


class Permission(Protocol):
    """For desktops that ask the person first. `control` adds the mouse and keyboard to seeing."""

    def explanation(self, *, control: bool) -> str | None:
        """What to tell the person before the desktop asks them; None when it will not ask."""

    def obtain(self, *, control: bool, stop: threading.Event) -> None:
        """Have the desktop ask, unless it has agreed already."""


@dataclass(frozen=True)
class UserInput:
    """Something that a person did. `time` is on the clock of a `Frame`."""

    kind: Literal["down", "up", "key", "wheel"]
    time: float
    point: DesktopPoint
    name: str  # of the button; or a CLA key's name, the character that the key gave, or "" for unknown text
    held: tuple[str, ...] = ()  # any of ctrl, alt, shift and win, but no Shift that only made a capital


Listen = Callable[[Callable[[UserInput], None]], Callable[[], None]]
"""Has a function called, on another thread, with every click and key. Returns the function that ends that."""


@dataclass(frozen=True)
class Backend:
    """Without `places_windows`, the desktop cannot say where windows are and their boxes are empty.
    `is_holding_click` says whether a click that was sent has yet to reach its program, on desktops where keys
    can overtake one. With `has_one_menu_bar`, the screen shows only the menus of the program with the keyboard.
    `await_keys` returns once the program with the keyboard has read the keys sent so far, where that can be
    known.
    """

    name: str
    capture: Capture
    input: Input
    windows: Windows
    accessibility: Accessibility
    hotkeys: Hotkeys
    programs: Programs
    close: Callable[[], None]
    permission: Permission | None = None
    places_windows: bool = True
    has_one_menu_bar: bool = False
    is_holding_click: Callable[[], bool] = lambda: False
    await_keys: Callable[[threading.Event], None] = lambda stop: None
    listen: Listen | None = None  # for recording

    @property
    def hears_keys(self) -> bool:
        """If not, hotkeys come only as commands such as `pointsay stop`."""
        return self.hotkeys.bound_key("stop") is not None
