"""Mouse and keyboard events through Quartz."""

import functools
import operator
import string
import threading
from collections.abc import Callable
from typing import Any

from pointsay.actions import Button
from pointsay.desktop.macos import keys
from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.native.keyboards import SIGNATURE, Stroke, becomes_true, type_out
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import DesktopPoint

_BUTTONS = {
    "left": (0, "Left"),
    "right": (1, "Right"),
    "middle": (2, "Other"),
    "back": (3, "Other"),
    "forward": (4, "Other"),
}
_PLAIN = set(string.ascii_letters + string.digits + " ")
_LINES_PER_NOTCH = 3
_CHARACTER_SECONDS = 0.01
_ARRIVAL_SECONDS = 0.5
_MEDIA_KEY, _MEDIA_DOWN, _MEDIA_UP = 8, 0xA00, 0xB00  # NX_SUBTYPE_AUX_CONTROL_BUTTONS, and its two states


class MacInput:
    def __init__(
        self,
        mac: Frameworks,
        permission: MacPermission,
        layout: keys.KeyboardLayout,
        before_click: Callable[[DesktopPoint], None],
    ) -> None:
        self._mac, self._quartz = mac, mac.quartz
        self._permission, self._layout, self._before_click = permission, layout, before_click
        self._keys: dict[str, Stroke] = {}  # the layout may change before a key is let go
        self._buttons: list[Button] = []

    def position(self) -> DesktopPoint:
        x, y = self._quartz.CGEventGetLocation(self._quartz.CGEventCreate(None))
        return DesktopPoint(round(x), round(y))

    def move(self, point: DesktopPoint) -> None:
        self._permission.require_control()
        quartz, before = self._quartz, self.position()
        # With a button down, programs listen only for "dragged".
        if self._buttons:
            event = self._mouse_event(self._buttons[0], "Dragged", point)
        else:
            event = quartz.CGEventCreateMouseEvent(None, quartz.kCGEventMouseMoved, tuple(point), 0)
        quartz.CGEventSetIntegerValueField(event, quartz.kCGMouseEventDeltaX, point.x - before.x)
        quartz.CGEventSetIntegerValueField(event, quartz.kCGMouseEventDeltaY, point.y - before.y)
        self._post(event, self._flags())
        # Posting does not wait, and a click is sent to where the pointer is.
        if not becomes_true(lambda: self.position() == point, _ARRIVAL_SECONDS):
            raise DesktopError(
                f"The pointer did not reach ({point.x}, {point.y}). Let go of the mouse, then try again."
            )

    def button(self, button: Button, *, down: bool, count: int = 1) -> None:
        place = self.position()
        if down:
            self._permission.require_control()
            if button == "left" and count == 1:
                self._before_click(place)
        event = self._mouse_event(button, "Down" if down else "Up", place)
        self._quartz.CGEventSetIntegerValueField(event, self._quartz.kCGMouseEventClickState, count)
        self._buttons = [held for held in self._buttons if held != button] + [button] * down
        self._post(event, self._flags())

    def wheel(self, right: int, down: int) -> None:
        self._permission.require_control()
        quartz, lines = self._quartz, (-down * _LINES_PER_NOTCH, -right * _LINES_PER_NOTCH, 0)
        event = quartz.CGEventCreateScrollWheelEvent2(None, quartz.kCGScrollEventUnitLine, 2, *lines)
        self._post(event, self._flags())

    def has_key(self, key: str) -> bool:
        return key in keys.MEDIA or self._layout.stroke_of(key) is not None

    def key(self, key: str, *, down: bool) -> None:
        if down:
            self._permission.require_control()
        if key in keys.MEDIA:
            self._media_key(keys.MEDIA[key], down)
            return
        stroke = self._keys.pop(key, None) or self._stroke(key)
        # The system goes on believing the last event's flags, so a key's own are left off its release.
        extra = 0
        if down:
            self._keys[key] = stroke
            extra = keys.own_flags(stroke.code) | sum(keys.FLAGS[name] for name in stroke.modifiers)
        self._post(self._quartz.CGEventCreateKeyboardEvent(None, stroke.code, down), self._flags() | extra)

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        self._permission.require_control()
        strokes = self._plain_strokes(text)
        type_out(
            text,
            stop,
            pause=_CHARACTER_SECONDS,
            send=lambda character: self._character(character, strokes.get(character)),
            tap=self._tap,
            person_holds_modifier=self.person_holds_modifier,
        )

    def person_holds_modifier(self) -> bool:
        held = self._quartz.CGEventSourceFlagsState(self._quartz.kCGEventSourceStateHIDSystemState)
        return bool(held & sum(keys.FLAGS.values()) & ~self._flags())

    def held_codes(self) -> set[int]:
        return {stroke.code for stroke in list(self._keys.values())}

    def _stroke(self, key: str) -> Stroke:
        stroke = self._layout.stroke_of(key, with_command=bool(self._flags() & keys.FLAGS["win"]))
        if stroke is None:
            raise Unsupported(f"The keyboard layout has no {key} key. Type it as text, or change the layout.")
        return stroke

    def _flags(self) -> int:
        """Each event has to say for itself which modifiers are down."""
        return functools.reduce(
            operator.or_, (keys.FLAG_WHILE_HELD.get(code, 0) for code in self.held_codes()), 0
        )

    def _mouse_event(self, button: Button, what: str, place: DesktopPoint) -> Any:
        number, side = _BUTTONS[button]
        kind = getattr(self._quartz, f"kCGEvent{side}Mouse{what}")
        return self._quartz.CGEventCreateMouseEvent(None, kind, tuple(place), number)

    def _tap(self, key: str) -> None:
        for down in (True, False):
            self._post(self._quartz.CGEventCreateKeyboardEvent(None, keys.CODES[key], down), 0)

    def _plain_strokes(self, text: str) -> dict[str, Stroke | None]:
        """Web pages and remote desktops go by an event's key. Other characters might be dead keys."""
        try:
            return {each: self._layout.stroke_of(each) for each in set(text) & _PLAIN}
        except DesktopError:
            return {}

    def _character(self, character: str, stroke: Stroke | None) -> None:
        length = len(character.encode("utf-16-le")) // 2  # an emoji counts twice
        code, modifiers = stroke if stroke and stroke.modifiers <= {"shift"} else Stroke(0)
        for down in (True, False):
            event = self._quartz.CGEventCreateKeyboardEvent(None, code, down)
            self._quartz.CGEventKeyboardSetUnicodeString(event, length, character)
            self._post(event, keys.FLAGS["shift"] if modifiers and down else 0)

    def _media_key(self, number: int, down: bool) -> None:
        quartz, state = self._quartz, _MEDIA_DOWN if down else _MEDIA_UP
        make = quartz.NSEvent.otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_  # noqa: E501
        with self._mac.pool():
            event = make(
                quartz.NSEventTypeSystemDefined,
                (0, 0),
                state,
                0,
                0,
                None,
                _MEDIA_KEY,
                number << 16 | state,
                -1,
            )
            self._post(event.CGEvent(), state)

    def _post(self, event: Any, flags: int) -> None:
        quartz = self._quartz
        quartz.CGEventSetFlags(event, flags)
        quartz.CGEventSetIntegerValueField(event, quartz.kCGEventSourceUserData, SIGNATURE)
        quartz.CGEventPost(quartz.kCGHIDEventTap, event)
