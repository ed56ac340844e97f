"""Single input events. pyautogui moves the pointer and turns the wheel; buttons and keys go to XTEST.

pyautogui has no back or forward button, and drops or garbles keys under most layouts.
"""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from Xlib import X
from Xlib.ext.xtest import fake_input

from pointsay.actions import Button
from pointsay.desktop.x11 import keysyms, notes
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.keyboard import X11Keyboard
from pointsay.errors import Unsupported
from pointsay.screen.geometry import DesktopPoint

_BUTTONS = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_PYAUTOGUI = threading.Lock()


class X11Input:
    def __init__(self, connection: X11Connection, keyboard: X11Keyboard) -> None:
        self._connection = connection
        self._keyboard = keyboard
        self._buttons: set[int] = set()

    def recover(self) -> None:
        """Let go of what a Pointsay that was killed left down, and put its changes to the keyboard back."""
        with self._connection.use() as server:
            for number in notes.take_abandoned(server, "HELD_BUTTONS"):
                fake_input(server.display, X.ButtonRelease, number)
            server.events()
        self._keyboard.recover()

    def position(self) -> DesktopPoint:
        with self._pyautogui() as pyautogui:
            return DesktopPoint(*pyautogui.position())

    def move(self, point: DesktopPoint) -> None:
        with self._pyautogui() as pyautogui:
            pyautogui.moveTo(*point, _pause=False)

    def button(self, button: Button, *, down: bool, count: int = 1) -> None:
        with self._connection.use() as server:
            server.extension("XTEST")
            mapping = list(server.display.get_pointer_mapping())  # swapped for a left-handed mouse
            if _BUTTONS[button] not in mapping:
                raise Unsupported(f"This pointer has no {button} button. See `xmodmap -pp`.")
            number = mapping.index(_BUTTONS[button]) + 1
            fake_input(server.display, X.ButtonPress if down else X.ButtonRelease, number)
            self._buttons = self._buttons | {number} if down else self._buttons - {number}
            notes.write(server, "HELD_BUTTONS", self._buttons)
            server.events()

    def is_holding_click(self) -> bool:
        """A window manager sees each press first, and freezes the pointer, not the keys, until it passes it on.

        Meanwhile the button counts as down. Openbox can take seconds after a key was borrowed.
        """
        with self._connection.use() as server:
            return bool(server.root.query_pointer().mask & (X.Button1Mask | X.Button2Mask | X.Button3Mask))

    def wheel(self, right: int, down: int) -> None:
        with self._pyautogui() as pyautogui:
            pyautogui.hscroll(right, _pause=False)
            pyautogui.vscroll(-down, _pause=False)

    def has_key(self, key: str) -> bool:
        return bool(keysyms.of_key(key))

    def key(self, key: str, *, down: bool) -> None:
        if not self.has_key(key):
            raise Unsupported(f"X11 has no {key} key. Name the key that it would give instead.")
        self._keyboard.key(key, down=down)

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        self._keyboard.type_text(text, stop)

    @contextlib.contextmanager
    def _pyautogui(self) -> Iterator[Any]:
        """pyautogui on our connection, without the fail-safe that jams all input in a screen's corner.

        Both are globals, which a program that uses pyautogui beside Pointsay gets back as they were.
        """
        with _PYAUTOGUI, self._connection.use() as server:
            server.extension("XTEST")
            pyautogui = _import_pyautogui()
            backend = pyautogui.platformModule
            before = backend._display, pyautogui.FAILSAFE
            backend._display, pyautogui.FAILSAFE = server.display, False
            try:
                yield pyautogui
            finally:
                backend._display, pyautogui.FAILSAFE = before


@functools.cache
def _import_pyautogui() -> Any:
    sys.modules.setdefault("mouseinfo", None)  # type: ignore[arg-type]  # it exits without tkinter
    import pyautogui

    return pyautogui
