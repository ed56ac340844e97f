"""Keys and text.

The portal can also send keysyms, but GNOME drops those that the layout lacks and garbles others, without
an error. So keys are sent by their codes, worked out from the layout, and any other text is pasted.
"""

import contextlib
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pointsay.desktop.wayland.active_window import PASSWORD, ActiveWindow
from pointsay.desktop.wayland.clipboard import Clipboard, ClipboardOffer
from pointsay.desktop.wayland.keymap import CAPS_LOCK, KeyCodes, Keymap, LayoutState
from pointsay.desktop.wayland.seat import Seat
from pointsay.desktop.wayland.wire import Wire
from pointsay.desktop.x11 import keysyms
from pointsay.errors import DesktopError, Stopped, Unsupported

Taps = tuple[KeyCodes, ...]

LIGHTS = Path("/sys/class/leds")

_KEY_SECONDS = 0.002
_BLIND_KEY_SECONDS = 0.02
_KEYS_AHEAD = 32
_PASTE_SECONDS = 8.0
_QUIET_SECONDS = 0.2
# Layouts give these keys other names, or none.
_CODES = {"altright": 100, "optionright": 100, "yen": 124} | {f"f{13 + n}": 183 + n for n in range(12)}


class PortalKeyboard:
    def __init__(self, send: Callable[[int, bool], None], receiver: ActiveWindow) -> None:
        self._send, self._receiver = send, receiver
        self._held: dict[str, KeyCodes] = {}
        self._lock = threading.RLock()

    def has_key(self, key: str) -> bool:
        keymap = self._seat.keymap()
        if _is_named(key):
            return bool(_named(keymap, key))
        return any(key in keymap.characters(LayoutState(group)) for group in keymap.groups)

    def key(self, key: str, *, down: bool) -> None:
        stroke = self._stroke_for(key) if down and key not in self._held else ()
        with self._lock:
            if stroke:
                self._press(stroke)
                self._held[key] = stroke
            elif not down:
                self._release(self._held.pop(key, ()))

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        text = re.sub(r"\r\n?", "\n", text)
        taps = self._taps_for(text)
        if set(text) <= taps.keys():
            self._tap_all([taps[character] for character in text], stop)
            return
        for piece in filter(None, re.split(r"([\t\n])", text)):  # Tab and Enter stay keys, as on X11
            role = self._receiver.focused_role()
            if secret or (role == PASSWORD and not set(piece) <= taps.keys()):
                raise Unsupported(
                    "This secret has a character that the keyboard layout lacks, and secrets are never pasted. "
                    "Switch to a layout that has it, or type it yourself."
                )
            if set(piece) <= taps.keys():
                self._tap_all([taps[character] for character in piece], stop)
            else:
                self._paste(piece, ("ctrl", "shift", "v") if role == "terminal" else ("ctrl", "v"), stop)

    def forget_held(self) -> None:
        """For when the session has ended, which lets its keys go."""
        self._held = {}

    def close(self) -> None:
        if "_clipboard" in vars(self):
            self._clipboard.hand_over()
        if "_wire" in vars(self):
            self._wire.close()

    @cached_property
    def _wire(self) -> Wire:
        return Wire()

    @cached_property
    def _seat(self) -> Seat:
        return Seat(self._wire)

    @cached_property
    def _clipboard(self) -> Clipboard:
        return Clipboard(self._wire, self._seat)

    @contextlib.contextmanager
    def _borrowed_focus(self) -> Iterator[LayoutState]:
        """Qt ignores shortcuts until it has noticed that it is active again, which can take a while."""
        window = self._receiver.focused()
        with self._seat.focus() as state:
            yield state
            if window:
                self._receiver.await_inactive(window)
        if window:
            self._receiver.await_active(window)

    def _stroke_for(self, key: str) -> KeyCodes:
        keymap = self._seat.keymap()
        if _is_named(key):
            stroke = _named(keymap, key)
        else:
            strokes = [keymap.characters(LayoutState(group)).get(key, ()) for group in keymap.groups]
            found = set(filter(None, strokes))
            # Under a layout without Latin letters, programs take a shortcut from the layout that has them.
            if len(found) > 1 or (found and not all(strokes) and not key.isalpha()):
                with self._borrowed_focus() as state:
                    found = {strokes[state.group] or (min(found) if key.isalpha() else ())}
            stroke = min(found, default=())
            if key.isdigit() and any(map(_is_named, self._held)):
                stroke = stroke[-1:]  # French digits need Shift, and Ctrl+Shift+1 is not Ctrl+1
        if not stroke:
            raise Unsupported(f"The keyboard layout has no {key} key. Switch to a layout that has it.")
        return stroke

    def _taps_for(self, text: str) -> dict[str, Taps]:
        """Taking the focus closes pop-ups, so it is done only if the keyboard's state makes a difference."""
        keymap = self._seat.keymap()
        first, *others = (_taps(keymap, state) for state in _possible_states(keymap))
        if all(other.get(character) == first.get(character) for other in others for character in set(text)):
            return first
        with self._borrowed_focus() as state:
            return _taps(keymap, state)

    def _tap_all(self, characters: Sequence[Taps], stop: threading.Event) -> None:
        """A compositor disconnects a program that falls a few hundred events behind, and its work is lost."""
        pause = _KEY_SECONDS
        for number, taps in enumerate(characters):
            if number % _KEYS_AHEAD == 0 and len(characters) > _KEYS_AHEAD:
                pause = _KEY_SECONDS if self._receiver.catch_up(stop) else _BLIND_KEY_SECONDS
            if stop.wait(pause):
                raise Stopped
            for stroke in taps:
                self._tap(stroke)

    def _paste(self, text: str, keys: Sequence[str], stop: threading.Event) -> None:
        chord, clipboard = tuple(code for key in keys for code in self._stroke_for(key)), self._clipboard
        if stop.is_set():
            raise Stopped
        with self._borrowed_focus():
            earlier = clipboard.read()
            offer = clipboard.put_text(text)
            unread = offer.readers  # the desktop's own copy has been taken by now
        try:
            if stop.is_set():
                raise Stopped
            taken = self._tap_and_await_reading(chord, offer, unread)
        finally:
            if not offer.replaced:  # else something newer has been copied meanwhile
                with self._borrowed_focus():
                    clipboard.put(earlier)
        if not taken:
            raise DesktopError(
                "The keyboard layout lacks some of these characters, and the program did not accept them as "
                "a paste. Click a text field first, or switch to a layout that has them."
            )

    def _tap_and_await_reading(self, chord: KeyCodes, offer: ClipboardOffer, unread: int) -> bool:
        """Even Stop waits for this, or a slow program would paste what is put back."""
        seen = offer.readers
        self._tap(chord)
        if seen > unread:  # some programs read as soon as they get the keyboard, and not again
            self._receiver.catch_up(threading.Event())
        self._wire.wait(lambda: offer.readers > seen, _QUIET_SECONDS if seen > unread else _PASTE_SECONDS)
        while offer.readers > seen:  # a program may ask for several formats
            seen = offer.readers
            time.sleep(_QUIET_SECONDS)
        return offer.readers > unread

    def _tap(self, stroke: KeyCodes) -> None:
        with self._lock:
            self._press(stroke)
            self._release(stroke)

    def _press(self, stroke: KeyCodes) -> None:
        try:
            for code in self._not_held(stroke):
                self._send(code, True)
        except BaseException:
            with contextlib.suppress(DesktopError):
                self._release(stroke)
            raise

    def _release(self, stroke: KeyCodes) -> None:
        for code in self._not_held(stroke[::-1]):
            self._send(code, False)

    def _not_held(self, codes: Iterable[int]) -> list[int]:
        return [code for code in codes if not any(code in stroke for stroke in self._held.values())]


def _is_named(key: str) -> bool:
    return len(key) > 1 or key in "\t\n\r"


def _named(keymap: Keymap, key: str) -> KeyCodes:
    if key in _CODES:
        return (_CODES[key],)
    keysym = keysyms.of_key(key)
    return keymap.named_key(keysym) if keysym else ()


def _taps(keymap: Keymap, state: LayoutState) -> dict[str, Taps]:
    """Caps Lock puts some letters out of reach, such as a French é. It is switched off round those."""
    taps: dict[str, Taps] = {}
    if state.locked & CAPS_LOCK and (switch := _named(keymap, "capslock")):
        unlocked = keymap.characters(LayoutState(state.group, state.locked & ~CAPS_LOCK))
        taps = {character: (switch, stroke, switch) for character, stroke in unlocked.items()}
    return taps | {character: (stroke,) for character, stroke in keymap.characters(state).items()}


def _possible_states(keymap: Keymap) -> Sequence[LayoutState]:
    """The Caps Lock light can be read without the focus."""
    locks = {0, CAPS_LOCK}
    if os.environ.get("XDG_SEAT") or os.environ.get(
        "XDG_VTNR"
    ):  # else the keyboards here are not this session's
        with contextlib.suppress(OSError, ValueError):
            lights = [int(each.read_text()) for each in LIGHTS.glob("*::capslock/brightness")]
            locks = {CAPS_LOCK if light else 0 for light in lights} or locks
    return [LayoutState(group, locked) for group in keymap.groups for locked in locks]
