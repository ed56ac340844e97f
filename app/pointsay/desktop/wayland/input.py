"""Single input events, through the RemoteDesktop portal."""

import threading
import time

from pointsay.actions import Button
from pointsay.actions.keys import MODIFIERS
from pointsay.desktop.wayland.active_window import ActiveWindow
from pointsay.desktop.wayland.capture import PortalCapture
from pointsay.desktop.wayland.keyboard import PortalKeyboard
from pointsay.desktop.wayland.portal import Portal
from pointsay.desktop.wayland.sharing import Sharing
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import DesktopPoint

_BUTTONS = {"left": 272, "right": 273, "middle": 274, "back": 275, "forward": 276}
_VERTICAL, _HORIZONTAL = 0, 1
_UNITS_PER_NOTCH = 10  # as toolkits count where an event names no notches
_CORNER = 0.25  # arriving at the very corner opens GNOME's Activities
_TRUST_SECONDS = 2.0
_ECHO_SECONDS = 0.5  # how long the desktop may take to report our own keys as a shortcut


class PortalInput:
    def __init__(
        self, portal: Portal, sharing: Sharing, capture: PortalCapture, receiver: ActiveWindow
    ) -> None:
        self._portal, self._sharing, self._capture = portal, sharing, capture
        self._keyboard = PortalKeyboard(self._send_key, receiver)
        self._buttons: set[Button] = set()
        self._place: DesktopPoint | None = None
        self._moved_at, self._is_there = 0.0, False
        self._keys: set[str] = set()
        self._last_chord: tuple[frozenset[str], float] = frozenset(), 0.0
        sharing.on_ended.append(self._forget_held)

    def position(self) -> DesktopPoint:
        """Where Pointsay last put it."""
        if self._place is None:
            raise Unsupported(
                "Wayland does not say where the pointer is. Name the place, or hover there first."
            )
        return self._place

    def move(self, point: DesktopPoint) -> None:
        stream = next((each for each in self._sharing.to_control().streams if each.box.contains(point)), None)
        if stream is None:
            raise DesktopError("That point is not on a shared monitor. Share that monitor too.")
        x, y = point.x - stream.box.left, point.y - stream.box.top
        if self._portal.plasma or self._capture.is_unscaled(stream.box):  # KDE counts in desktop units
            self._notify("PointerMotionAbsolute", "udd", stream.node, float(x), float(y))
        elif self._buttons and self._place and self._is_there:
            self._notify(
                "PointerMotion", "dd", float(point.x - self._place.x), float(point.y - self._place.y)
            )
        else:
            # On a scaled monitor GNOME takes absolute moves in pixels, which the portal refuses beyond the
            # size in desktop units. The corner is the same in both, and relative moves are in desktop units.
            self._notify("PointerMotionAbsolute", "udd", stream.node, _CORNER, _CORNER)
            self._notify("PointerMotion", "dd", float(x), float(y))
        self._place, self._moved_at, self._is_there = point, time.monotonic(), True

    def button(self, button: Button, *, down: bool, count: int = 1) -> None:
        if down == (button in self._buttons):
            return
        if down and not self._buttons and time.monotonic() > self._moved_at + _TRUST_SECONDS:
            self._is_there = False  # the person may have moved it
        self._notify("PointerButton", "iu", _BUTTONS[button], int(down))
        self._buttons ^= {button}

    def wheel(self, right: int, down: int) -> None:
        # KDE's portal passes notches on as plain units of distance, except where it goes through libei.
        in_units = self._portal.plasma and not self._sharing.to_control().streams[0].has_mapping
        for axis, notches in ((_HORIZONTAL, right), (_VERTICAL, down)):
            if notches:
                self._notify(
                    "PointerAxisDiscrete", "ui", axis, notches * (_UNITS_PER_NOTCH if in_units else 1)
                )

    def has_key(self, key: str) -> bool:
        """Before consent there may be no keyboard to ask, and a look must not ask for control."""
        return self._keyboard.has_key(key) if self._sharing.has_control else key != "fn"

    def key(self, key: str, *, down: bool) -> None:
        if down:
            self._sharing.to_control()
        self._keys = self._keys | {key} if down else self._keys - {key}
        if down and key not in MODIFIERS:
            self._last_chord = frozenset(self._keys), time.monotonic()
        self._keyboard.key(key, down=down)

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        self._sharing.to_control()
        self._keyboard.type_text(text, secret=secret, stop=stop)

    def just_sent(self) -> frozenset[str]:
        """The chord that Pointsay itself pressed a moment ago, if any."""
        chord, when = self._last_chord
        return chord if time.monotonic() < when + _ECHO_SECONDS else frozenset()

    def close(self) -> None:
        self._keyboard.close()

    def _forget_held(self) -> None:
        self._buttons, self._keys = set(), set()
        self._keyboard.forget_held()

    def _send_key(self, code: int, down: bool) -> None:
        self._notify("KeyboardKeycode", "iu", code, int(down))

    def _notify(self, event: str, signature: str, *values: float) -> None:
        handle = self._sharing.to_control().handle
        try:
            self._portal.call(f"RemoteDesktop.Notify{event}", f"oa{{sv}}{signature}", handle, {}, *values)
        except DesktopError:
            self._sharing.to_control()  # says so if the cause is that sharing has ended
            raise
