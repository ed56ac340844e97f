"""Key strokes, the typing of text, and the chords that are being listened for."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pointsay.actions.keys import MODIFIERS
from pointsay.errors import DesktopError, Stopped

SIGNATURE = 0x506F5361
"""Carried by every event that Pointsay sends, so that no Pointsay process takes it for a person's."""

_log = logging.getLogger(__name__)
_HOLD_SECONDS = 30.0
_TYPED_BY_A_KEY = {"\n": "enter", "\r": "enter", "\t": "tab"}


class Stroke(NamedTuple):
    """A platform's key code, with any of alt, ctrl, shift and win (which is Command on a Mac)."""

    code: int
    modifiers: frozenset[str] = frozenset()


def modifier_of(key: str) -> str | None:
    """Which of alt, ctrl, shift and win a CLA key is, whatever its side and spelling."""
    if key not in MODIFIERS:
        return None
    name = key.removesuffix("left").removesuffix("right")
    return {"option": "alt", "command": "win"}.get(name, name)


def type_out(
    text: str,
    stop: threading.Event,
    *,
    pause: float,
    send: Callable[[str], None],
    tap: Callable[[str], None],
    person_holds_modifier: Callable[[], bool],
) -> None:
    """Give `send` one character at a time. Programs want Enter and Tab as keys, so those go to `tap`."""
    for character in text.replace("\r\n", "\n"):
        # Reaching for the stop key must not make shortcuts of the text.
        if not becomes_true(lambda: stop.is_set() or not person_holds_modifier(), _HOLD_SECONDS):
            raise DesktopError("A key is being held down, so the rest was not typed. Let go; check the text.")
        if stop.is_set():
            raise Stopped
        if character in _TYPED_BY_A_KEY:
            tap(_TYPED_BY_A_KEY[character])
        else:
            send(character)
        stop.wait(pause)


def becomes_true(condition: Callable[[], bool], timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.005)
    return True


class Watches:
    """`listen` starts hearing keys and returns the function that stops it. It runs only while needed."""

    def __init__(
        self, listen: Callable[["Watches"], Callable[[], None]], stroke_of: Callable[[str], Stroke | None]
    ) -> None:
        self._listen, self._stroke_of = listen, stroke_of
        self._lock = threading.Lock()
        self._watches: dict[object, tuple[dict[str, Sequence[str]], Callable[[str], None]]] = {}
        self._stop: Callable[[], None] | None = None

    def add(self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]) -> Callable[[], None]:
        token = object()
        with self._lock:
            self._watches[token] = dict(chords), pressed
            try:
                self._stop = self._stop or self._listen(self)
            except BaseException:
                del self._watches[token]
                raise

        return lambda: self._end(token)

    def end_all(self) -> None:
        for token in list(self._watches):
            self._end(token)

    def chord(self, name: str) -> Sequence[str] | None:
        return next(
            (chords[name] for chords, _ in reversed(list(self._watches.values())) if name in chords), None
        )

    def strokes(self) -> set[Stroke]:
        """Every way to press one of the chords."""
        return {
            stroke
            for chords, _ in list(self._watches.values())
            for keys in chords.values()
            for stroke in self._ways(keys)
        }

    def announce(self, heard: Stroke) -> None:
        """A person has pressed a key that is not a modifier."""
        for chords, pressed in list(self._watches.values()):
            for name, keys in chords.items():
                try:
                    if heard in self._ways(keys):
                        pressed(name)
                except Exception:  # the stop key must outlive a fault in another key's handler
                    _log.exception("The handler of the %s key failed", name)

    def _end(self, token: object) -> None:
        with self._lock:
            if self._watches.pop(token, None) and not self._watches and self._stop:
                self._stop()
                self._stop = None

    def _ways(self, keys: Sequence[str]) -> set[Stroke]:
        wanted = frozenset(modifier for key in keys if (modifier := modifier_of(key)))
        strokes = filter(None, (self._stroke_of(key) for key in keys if key not in MODIFIERS))
        return {Stroke(each.code, held) for each in strokes for held in (wanted, wanted | each.modifiers)}
