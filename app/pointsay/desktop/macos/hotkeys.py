"""Global keys through event taps. No key is kept.

One tap only listens. A second, later on a key's way, keeps the chords from the app in front; by then every
Pointsay has heard them. It has a thread of its own, since each key on the machine waits for its answer.
"""

import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pointsay.desktop.macos import keys
from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.desktop.macos.input import MacInput
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.macos.taps import START_SECONDS, TURN_SECONDS, serve_tap
from pointsay.desktop.native.keyboards import SIGNATURE, Stroke, Watches, becomes_true
from pointsay.errors import DesktopError, Unsupported

# Not Caps Lock, which is down for as long as it is on, nor code 0, which text from other tools leaves down.
_ORDINARY = set(range(1, 128)) - {57, *keys.FLAG_WHILE_HELD}


class MacHotkeys:
    def __init__(
        self, mac: Frameworks, permission: MacPermission, layout: keys.KeyboardLayout, sender: MacInput
    ) -> None:
        self._mac, self._quartz, self._permission, self._sender = mac, mac.quartz, permission, sender
        self._watches = Watches(self._listen, layout.stroke_of)
        self._chords: set[Stroke] = set()

    def watch(
        self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> Callable[[], None]:
        for chord in chords.values():
            if any(len(key) > 1 and key not in keys.CODES for key in chord):
                raise Unsupported(f"macOS cannot hear {'+'.join(chord)}. Choose another key in Settings.")
        forget = self._watches.add(chords, pressed)
        self._note_chords()

        def end() -> None:
            forget()
            self._note_chords()

        return end

    def bound_key(self, name: str) -> Sequence[str] | None:
        return self._watches.chord(name) if self._quartz.CGPreflightListenEventAccess() else None

    def wait_for_release(self, timeout: float) -> bool:
        def is_free() -> bool:
            state = self._quartz.kCGEventSourceStateHIDSystemState
            others = _ORDINARY - self._sender.held_codes()
            down = any(self._quartz.CGEventSourceKeyState(state, code) for code in others)
            return not (down or self._sender.person_holds_modifier())

        return becomes_true(is_free, timeout)

    def close(self) -> None:
        self._watches.end_all()

    def _note_chords(self) -> None:
        """Ahead of need: reading the layout takes too long to do while a key waits."""
        with contextlib.suppress(DesktopError):
            self._chords = self._watches.strokes()

    def _listen(self, watches: Watches) -> Callable[[], None]:
        quartz, ended = self._quartz, threading.Event()

        def hear(_kind: int, event: Any) -> bool:
            if (stroke := self._stroke_by_person(event)) and not self._is_repeat(event):
                watches.announce(stroke)
                self._note_chords()
            return True

        def passes(_kind: int, event: Any) -> bool:
            return self._stroke_by_person(event) not in self._chords

        def run(place: int, options: int, handle: Callable[[int, Any], bool], tried: threading.Event) -> None:
            # The window may open before the person has given permission. Until then, no input is sent either.
            while not ended.is_set():
                if self._permission.may_control():
                    serve_tap(self._mac, (place, options), [quartz.kCGEventKeyDown], handle, tried, ended)
                tried.set()
                ended.wait(TURN_SECONDS)

        for tap in (
            (quartz.kCGSessionEventTap, quartz.kCGEventTapOptionListenOnly, hear),
            (quartz.kCGAnnotatedSessionEventTap, quartz.kCGEventTapOptionDefault, passes),
        ):
            tried = threading.Event()
            threading.Thread(target=run, args=(*tap, tried), name="pointsay-hotkeys", daemon=True).start()
            tried.wait(START_SECONDS)
        return ended.set

    def _is_repeat(self, event: Any) -> bool:
        return bool(self._quartz.CGEventGetIntegerValueField(event, self._quartz.kCGKeyboardEventAutorepeat))

    def _stroke_by_person(self, event: Any) -> Stroke | None:
        quartz = self._quartz
        fields = (quartz.kCGKeyboardEventKeycode, quartz.kCGEventSourceUserData)
        code, sender = (quartz.CGEventGetIntegerValueField(event, field) for field in fields)
        if sender == SIGNATURE:
            return None
        flags = quartz.CGEventGetFlags(event)
        return Stroke(code, frozenset(name for name, flag in keys.FLAGS.items() if flags & flag))
