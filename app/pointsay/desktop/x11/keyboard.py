"""Keys and text as real key events, under any layout.

A character that the layout lacks is put on a spare key for as long as it is needed. The clipboard is never
used, so it stays as it is and no secret can reach it.
"""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from Xlib import X

from pointsay.desktop.x11 import grabs, keysyms, notes
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.receiver import announce_layout, catch_up, takes_pings
from pointsay.desktop.x11.windows import focus_line
from pointsay.desktop.x11.xkb import Xkb, XkbKeymap, XkbStroke
from pointsay.errors import DesktopError, Stopped, Unsupported

_KEYS_AHEAD = 64
_MAX_LOANS = 8
_PATIENCE_SECONDS = 15.0
_PARTING_SECONDS = 0.25
_RELEASE_SECONDS = 2.0
_CHANGES: tuple[notes.Topic, ...] = ("HELD_KEYS", "LOCKS", "BORROWED_KEYS")
_RIGHT_ALT, _ALT_GR = 0xFFEA, 0xFE03


class _Press(NamedTuple):
    """A key that is down, and how to put back what was changed to reach it."""

    keycodes: list[int]
    locks: int
    group: int | None


class X11Keyboard:
    def __init__(self, connection: X11Connection) -> None:
        self._connection = connection
        self._held: dict[str, _Press] = {}
        self._borrowed: dict[int, int] = {}  # the keysym that each was given
        self._told: set[int] = set()

    def held_keycodes(self) -> set[int]:
        return {keycode for press in list(self._held.values()) for keycode in press.keycodes}

    def recover(self) -> None:
        """Put back what a Pointsay that was killed left changed."""
        with self._connection.use() as server:
            keys, locks, loans = (notes.take_abandoned(server, topic) for topic in _CHANGES)
            if not (keys or locks or loans):
                return
            with self._xkb() as xkb:
                for keycode in keys:
                    xkb.send(keycode, down=False)
                for mask in locks:
                    xkb.lock(mask, mask)
                keymap, pairs = xkb.keymap(), zip(loans[::2], loans[1::2], strict=False)
                # A key that has since been given another meaning belongs to a new layout.
                if unchanged := [keycode for keycode, keysym in pairs if keysym in keymap.symbols(keycode)]:
                    xkb.bind(dict.fromkeys(unchanged, ()))

    def key(self, key: str, *, down: bool) -> None:
        with self._xkb() as xkb:
            if down and key not in self._held:
                keymap = xkb.keymap()
                stroke = self._stroke_for_key(xkb, keymap, key) or self._borrow_one(xkb, keymap, key)
                is_hotkey = grabs.is_grabbed(
                    xkb.server, (stroke.keycode, xkb.state().held | stroke.modifiers)
                )
                self._held[key] = self._press(xkb, keymap, stroke, grabs.PASS_MASK * is_hotkey)
            elif not down and key in self._held:
                self._release(xkb, self._held.pop(key))
            elif not down and (left_down := self._stroke_for_key(xkb, xkb.keymap(), key)):
                xkb.send(left_down.keycode, down=False)  # by another process
            notes.write(xkb.server, "HELD_KEYS", self.held_keycodes())
        # Giving back waits for the program, which must not delay letting go of the chord's other keys.
        if not down and (not self._held or len(self._borrowed) > _MAX_LOANS):
            self._give_back(_RELEASE_SECONDS)

    def type_text(self, text: str, stop: threading.Event) -> None:
        wanted = [keysyms.of_key(character) for character in text.replace("\r\n", "\n")]
        self.recover()
        with self._xkb() as xkb:
            keymap, before = xkb.keymap(), xkb.state()
            locks = before.locked & ~keymap.num_lock  # Caps Lock, and Shift Lock on some layouts
            notes.write(xkb.server, "LOCKS", [locks] if locks else ())
            xkb.lock(locks, 0)
        try:
            done = 0
            while done < len(wanted):
                strokes, borrows = self._prepare(keymap, before.group, wanted[done : done + _KEYS_AHEAD])
                self._tap_all(keymap, strokes, stop)
                done += len(strokes)
                if borrows or done < len(wanted):
                    self.await_keys(stop)
        finally:
            with self._xkb() as xkb:
                xkb.lock(locks, locks)
                notes.write(xkb.server, "LOCKS", ())
            self._give_back(_PARTING_SECONDS)

    @contextlib.contextmanager
    def _xkb(self) -> Iterator[Xkb]:
        with self._connection.use() as server:
            yield Xkb(server)
            server.events()

    def _stroke_for_key(self, xkb: Xkb, keymap: XkbKeymap, key: str) -> XkbStroke | None:
        keysym, state = keysyms.of_key(key), xkb.state()
        stroke = keymap.find(keysym, state.group)
        if keysym == _RIGHT_ALT and not stroke:
            return max(keymap.strokes(_ALT_GR), default=None)
        # French digits need Shift, and Ctrl+Shift+1 is another shortcut than Ctrl+1.
        if stroke and stroke.modifiers and key.isdigit() and state.held & ~X.ShiftMask:
            return None
        return stroke

    def _free_keys(self, keymap: XkbKeymap) -> list[int]:
        free = sorted(set(keymap.spare) - self.held_keycodes())
        if not free:
            raise Unsupported(
                "The keyboard layout lacks one of these characters and has no spare key to put it on. "
                "Switch to a layout that has it."
            )
        return free

    def _borrow_one(self, xkb: Xkb, keymap: XkbKeymap, key: str) -> XkbStroke:
        keycode = self._free_keys(keymap)[0]
        shifted = key.upper() if len(key) == 1 else key
        self._borrow(xkb, {keycode: (keysyms.of_key(key), keysyms.of_key(shifted))})
        return XkbStroke(keycode)

    def _borrow(self, xkb: Xkb, changes: dict[int, tuple[int, ...]]) -> None:
        self._borrowed |= {keycode: symbols[0] for keycode, symbols in changes.items()}
        self._note_loans(xkb)
        xkb.bind(changes)
        windows = [window for window in focus_line(xkb.server) if takes_pings(xkb.server, window)]
        if windows:
            self._told.update(windows)
            announce_layout(xkb.server, windows)
            # Chromium reads text through a second connection, which must have heard of the change first.
            catch_up(self._connection, _PARTING_SECONDS)

    def _note_loans(self, xkb: Xkb) -> None:
        notes.write(
            xkb.server, "BORROWED_KEYS", (number for loan in self._borrowed.items() for number in loan)
        )

    def _prepare(self, keymap: XkbKeymap, group: int, wanted: list[int]) -> tuple[list[XkbStroke], bool]:
        """Strokes for as many of `wanted` as there are spare keys for, and whether any were borrowed."""
        found = {keysym: keymap.find(keysym, group) for keysym in wanted}
        missing = [keysym for keysym, stroke in found.items() if stroke is None]
        if missing:
            slots = [XkbStroke(key, shift) for shift in (0, X.ShiftMask) for key in self._free_keys(keymap)]
            changes: dict[int, tuple[int, ...]] = {}
            for keysym, slot in zip(missing, slots, strict=False):
                found[keysym] = slot
                changes[slot.keycode] = (changes.get(slot.keycode, (keysym,))[0], keysym)
            with self._xkb() as xkb:
                self._borrow(xkb, changes)
        strokes = []
        for keysym in wanted:
            if not (stroke := found[keysym]):
                break
            strokes.append(stroke)
        return strokes, bool(missing)

    def _give_back(self, patience: float) -> None:
        if keycodes := self._borrowed.keys() - self.held_keycodes():
            try:
                catch_up(self._connection, patience)
            finally:
                with self._xkb() as xkb:
                    xkb.bind(dict.fromkeys(keycodes, ()))
                    announce_layout(xkb.server, self._told)
                    self._told.clear()
                    self._borrowed = {
                        key: keysym for key, keysym in self._borrowed.items() if key not in keycodes
                    }
                    self._note_loans(xkb)

    def _tap_all(self, keymap: XkbKeymap, strokes: list[XkbStroke], stop: threading.Event) -> None:
        previous = None
        for stroke in strokes:
            if stroke.keycode == previous:
                time.sleep(0.002)  # up and down again within a millisecond is taken for auto-repeat
            previous = stroke.keycode
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not self._tap(keymap, stroke, stop):
                if time.monotonic() > deadline:
                    raise DesktopError(
                        "Ctrl, Alt or Shift is held down, so typing stopped. Let it go and retry."
                    )
                stop.wait(0.01)

    def _tap(self, keymap: XkbKeymap, stroke: XkbStroke, stop: threading.Event) -> bool:
        """False while a person holds a modifier: reaching for Stop must not turn text into shortcuts."""
        if stop.is_set():
            raise Stopped
        with self._xkb() as xkb:
            ours = sum({keymap.masks.get(keycode, 0) for keycode in self.held_keycodes()})
            if xkb.state().held & ~ours:
                return False
            self._release(xkb, self._press(xkb, keymap, stroke))
        return True

    def await_keys(self, stop: threading.Event) -> None:
        if catch_up(self._connection, _PATIENCE_SECONDS, stop):
            return
        if stop.is_set():
            raise Stopped
        raise DesktopError("The program stopped answering, so some of the text may be missing. Check it.")

    def _press(self, xkb: Xkb, keymap: XkbKeymap, stroke: XkbStroke, locks: int = 0) -> _Press:
        locks, group = locks | stroke.modifiers & keymap.num_lock, None
        if locks or stroke.group is not None:
            state = xkb.state()
            locks &= ~state.locked
            group = None if stroke.group in (None, state.group) else state.group
        if locks or group is not None:
            xkb.lock(locks, locks, stroke.group)
        keycodes = [key for mask, key in keymap.level_keys.items() if mask & stroke.modifiers] + [
            stroke.keycode
        ]
        for keycode in keycodes:
            xkb.send(keycode, down=True)
        return _Press(keycodes, locks, group)

    def _release(self, xkb: Xkb, press: _Press) -> None:
        *modifiers, keycode = press.keycodes
        xkb.send(keycode, down=False)
        for modifier in set(modifiers) - self.held_keycodes():
            xkb.send(modifier, down=False)
        if press.locks or press.group is not None:
            xkb.lock(press.locks, 0, press.group)
