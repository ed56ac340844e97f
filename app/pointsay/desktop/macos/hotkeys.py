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
from pointsay.desktop.native.keyboards import SIGNATURE, Stroke, Watches, becomes_true
from pointsay.errors import DesktopError, Unsupported

_TURN_SECONDS = 0.5
_START_SECONDS = 5.0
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

        def hear(event: Any) -> bool:
            if (stroke := self._stroke_by_person(event)) and not self._is_repeat(event):
                watches.announce(stroke)
                self._note_chords()
            return True

        def passes(event: Any) -> bool:
            return self._stroke_by_person(event) not in self._chords

        def run(place: int, options: int, handle: Callable[[Any], bool], tried: threading.Event) -> None:
            # The window may open before the person has given permission. Until then, no input is sent either.
            while not ended.is_set():
                if self._permission.may_control():
                    self._tap(place, options, handle, tried, ended)
                tried.set()
                ended.wait(_TURN_SECONDS)

        for tap in (
            (quartz.kCGSessionEventTap, quartz.kCGEventTapOptionListenOnly, hear),
            (quartz.kCGAnnotatedSessionEventTap, quartz.kCGEventTapOptionDefault, passes),
        ):
            tried = threading.Event()
            threading.Thread(target=run, args=(*tap, tried), name="pointsay-hotkeys", daemon=True).start()
            tried.wait(_START_SECONDS)
        return ended.set

    def _tap(
        self,
        place: int,
        options: int,
        handle: Callable[[Any], bool],
        started: threading.Event,
        ended: threading.Event,
    ) -> None:
        quartz = self._quartz

        def heard(_proxy: object, kind: int, event: Any, _info: object) -> Any:
            if kind != quartz.kCGEventKeyDown:  # macOS has switched the tap off for being slow
                quartz.CGEventTapEnable(tap, True)
            elif not ended.is_set() and not handle(event):
                return None
            return event

        tap = quartz.CGEventTapCreate(
            place, quartz.kCGHeadInsertEventTap, options, 1 << quartz.kCGEventKeyDown, heard, None
        )
        if tap is None:
            return
        source = quartz.CFMachPortCreateRunLoopSource(None, tap, 0)
        quartz.CFRunLoopAddSource(quartz.CFRunLoopGetCurrent(), source, quartz.kCFRunLoopDefaultMode)
        started.set()
        while not ended.is_set():
            with self._mac.pool():
                outcome = quartz.CFRunLoopRunInMode(quartz.kCFRunLoopDefaultMode, _TURN_SECONDS, False)
            if outcome == quartz.kCFRunLoopRunFinished:  # the tap has been taken away
                break
        quartz.CFMachPortInvalidate(tap)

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
