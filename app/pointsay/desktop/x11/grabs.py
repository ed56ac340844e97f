"""Keeps hotkeys from the program in front. They are heard by other means: see `key_events`.

While a menu has grabbed the keyboard, the keys go to that menu, whatever is grabbed here.
"""

import contextlib
from collections.abc import Iterable

from Xlib import X

from pointsay.desktop.x11 import notes
from pointsay.desktop.x11.connection import Server, X11Connection
from pointsay.errors import NoDisplay

PASS_MASK: int = X.Mod3Mask
"""A modifier that programs ignore. With it locked, a chord that Pointsay itself presses is not grabbed."""

Chord = tuple[int, int]  # a keycode and a mask of modifiers


class Grabs:
    def __init__(self, display: str) -> None:
        self._connection = X11Connection(display)
        self._grabbed: set[Chord] = set()
        self._is_closed = False

    def renew(self, chords: Iterable[Chord], num_lock: int) -> None:
        """A grab fails in silence while another Pointsay has it, so this is repeated as keys are pressed."""
        chords = list(chords)
        locks = (0, X.LockMask, num_lock, X.LockMask | num_lock)
        wanted = {(keycode, mask | lock) for keycode, mask in chords for lock in locks}
        with self._connection.use() as server:
            for keycode, mask in self._grabbed - wanted:
                server.root.ungrab_key(keycode, mask)
            for keycode, mask in wanted:
                server.root.grab_key(keycode, mask, False, X.GrabModeAsync, X.GrabModeAsync)
            self._grabbed = wanted
            known = notes.read(server, "HOTKEYS", abandoned=False)
            notes.write(server, "HOTKEYS", {*known, *map(_number, chords)})
            server.events()
        if self._is_closed:
            self.close()

    def give_keyboard_back(self) -> None:
        """At once, not when the key goes up: the program in front takes a grab for a loss of the focus."""
        with self._connection.use() as server:
            server.display.ungrab_keyboard(X.CurrentTime)
            server.events()

    def close(self) -> None:
        self._is_closed = True
        if self._grabbed:
            with contextlib.suppress(NoDisplay), self._connection.use() as server:
                server.root.ungrab_key(X.AnyKey, X.AnyModifier)
                server.events()
        self._grabbed = set()
        self._connection.close()


def is_grabbed(server: Server, chord: Chord) -> bool:
    """By any Pointsay process."""
    return _number(chord) in notes.read(server, "HOTKEYS", abandoned=False)


def _number(chord: Chord) -> int:
    return chord[0] << 8 | chord[1]
