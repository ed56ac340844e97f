"""Global keys. Nothing is kept of what a person types but the keys that are down."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from Xlib import X

from pointsay.actions.keys import MODIFIERS
from pointsay.desktop.x11 import keysyms
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.grabs import Chord, Grabs
from pointsay.desktop.x11.key_events import KeyEvents
from pointsay.desktop.x11.keyboard import X11Keyboard
from pointsay.desktop.x11.xkb import MAIN_KEYBOARD, Xkb, XkbKeymap
from pointsay.errors import NoDisplay, Unsupported

_US_LETTERS = {
    letter: first + offset
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for offset, letter in enumerate(row)
}
_log = logging.getLogger(__name__)


class X11Hotkeys:
    def __init__(self, connection: X11Connection, keyboard: X11Keyboard) -> None:
        self._connection = connection
        self._keyboard = keyboard
        self._watches: list[_Watch] = []

    def watch(
        self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> Callable[[], None]:
        for keys in chords.values():
            if not all(map(keysyms.of_key, keys)):
                raise Unsupported(f"X11 cannot hear {'+'.join(keys)}. Choose another key in Settings.")
        watch = _Watch(self._connection, dict(chords), pressed)
        self._watches = [other for other in self._watches if not other.ended] + [watch]
        return watch.end

    def bound_key(self, name: str) -> Sequence[str] | None:
        live = (watch.chords for watch in reversed(self._watches) if not watch.ended)
        return next((chords[name] for chords in live if name in chords), None)

    def wait_for_release(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while self._keys_down() - self._keyboard.held_keycodes():
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.01)
        return True

    def close(self) -> None:
        for watch in self._watches:
            watch.end()

    def _keys_down(self) -> set[int]:
        with self._connection.use() as server:
            bits = int.from_bytes(bytes(server.display.query_keymap()), "little")
        return {keycode for keycode in range(256) if bits >> keycode & 1}


class _Watch:
    def __init__(
        self, connection: X11Connection, chords: dict[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> None:
        self._connection, self.chords, self._pressed = connection, chords, pressed
        self.ended = False
        self._events, self._grabs = KeyEvents(connection.name), Grabs(connection.name)
        self._grab(*self._layout())
        threading.Thread(target=self._listen, name="pointsay-hotkeys", daemon=True).start()

    def end(self) -> None:
        self.ended = True
        self._events.end()
        self._grabs.close()

    def _listen(self) -> None:
        keyboards: dict[bool, set[int]] = {True: set(), False: set()}
        for event in self._events:
            down = keyboards[event.is_real]
            if not event.down:
                down.discard(event.keycode)
            elif event.keycode not in down and not self.ended:
                try:
                    self._announce(event.keycode, down)
                except NoDisplay:
                    self.end()
                except Exception:  # the stop key must outlive a fault in another key's handler
                    _log.exception("A global key could not be handled")
                down.add(event.keycode)

    def _announce(self, keycode: int, others: set[int]) -> None:
        keymap, group = self._layout()
        if keycode in keymap.masks:  # a chord may be beginning
            self._grab(keymap, group)
            return
        held = sum({keymap.masks.get(other, 0) for other in others}) & ~(X.LockMask | keymap.num_lock)
        for name, keys in self.chords.items():
            if (keycode, held) in _ways_to_press(keymap, group, keys):
                self._grabs.give_keyboard_back()
                self._pressed(name)

    def _layout(self) -> tuple[XkbKeymap, int]:
        with self._connection.use() as server:
            xkb = Xkb(server)
            layout = xkb.keymap(MAIN_KEYBOARD), xkb.state().group
            server.events()
        return layout

    def _grab(self, keymap: XkbKeymap, group: int) -> None:
        ways = (way for keys in self.chords.values() for way in _ways_to_press(keymap, group, keys))
        self._grabs.renew(ways, keymap.num_lock)


def _ways_to_press(keymap: XkbKeymap, group: int, keys: Sequence[str]) -> set[Chord]:
    wanted = 0
    for key in MODIFIERS.intersection(keys):
        either_side = keymap.find(keysyms.of_key(key.removesuffix("right")), group)
        wanted |= keymap.masks.get(either_side.keycode, 0) if either_side else 0
    for key in set(keys) - MODIFIERS:
        if stroke := keymap.find(keysyms.of_key(key), group):
            return {(stroke.keycode, wanted), (stroke.keycode, wanted | stroke.modifiers)}
        if key in _US_LETTERS:  # as printed on a Russian or Greek keyboard
            return {(_US_LETTERS[key], wanted)}
    return set()
