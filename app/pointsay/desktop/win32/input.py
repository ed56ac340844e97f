"""Mouse and keyboard events through SendInput."""

import ctypes
import struct
import threading

from pointsay.actions import Button
from pointsay.desktop.native.keyboards import SIGNATURE, Stroke, becomes_true, type_out
from pointsay.desktop.win32 import keys
from pointsay.desktop.win32.api import Api, Event, KeyInput, MouseEvent, WinPoint
from pointsay.desktop.win32.reserved_keys import let_through
from pointsay.desktop.win32.windows import refuse_elevated
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import DesktopPoint

_MOVE_TO = 0x0001 | 0x4000 | 0x8000  # MOVE, VIRTUALDESK, ABSOLUTE
_WHEEL, _SIDE_WHEEL, _NOTCH = 0x0800, 0x1000, 120
# The flag for down, which doubled is the flag for up, and the number of an extra button.
_BUTTONS = {
    "left": (0x02, 0),
    "right": (0x08, 0),
    "middle": (0x20, 0),
    "back": (0x80, 1),
    "forward": (0x80, 2),
}
_EXTENDED, _KEY_UP, _UNICODE = 0x1, 0x2, 0x4
_BUTTONS_SWAPPED, _VIRTUAL_SCREEN = 23, range(76, 80)
_CHARACTER_SECONDS = 0.02  # sent in one go, characters reach some programs out of order
_ARRIVAL_SECONDS = 0.25
_SHUT_OUT = (
    "Windows is keeping the mouse and keyboard from Pointsay. "
    "Unlock the screen or answer the permission prompt, then try again."
)


class Win32Input:
    def __init__(self, api: Api) -> None:
        self._api, self._user32 = api, api.user32
        self._held: dict[str, list[int]] = {}  # the layout may change before a key is let go

    def position(self) -> DesktopPoint:
        point = WinPoint()
        with self._api.real_pixels():
            if not self._user32.GetCursorPos(ctypes.pointer(point)):
                raise DesktopError(_SHUT_OUT)
        return DesktopPoint(point.x, point.y)

    def move(self, point: DesktopPoint) -> None:
        refuse_elevated(self._api, self._user32.GetForegroundWindow())
        with self._api.real_pixels():
            left, top, width, height = map(self._user32.GetSystemMetrics, _VIRTUAL_SCREEN)
            # The desktop is 65536 units each way. Aim at the middle of the pixel, so rounding cannot miss it.
            x = ((point.x - left) * 65536 + 32768) // width
            y = ((point.y - top) * 65536 + 32768) // height
            self._send(_mouse(_MOVE_TO, x=x, y=y))
            if self.position() != point:  # this is exact, but alone it is not heard as mouse input by all
                self._user32.SetCursorPos(point.x, point.y)
        if not becomes_true(lambda: self.position() == point, _ARRIVAL_SECONDS):
            raise DesktopError(
                f"The pointer did not reach ({point.x}, {point.y}). Let go of the mouse, and leave any "
                "program that keeps the pointer to itself; then try again."
            )

    def button(self, button: Button, *, down: bool, count: int = 1) -> None:
        if down:
            self._refuse_elevated_at_pointer()
        if self._user32.GetSystemMetrics(_BUTTONS_SWAPPED):  # SendInput means the physical button
            swapped: dict[Button, Button] = {"left": "right", "right": "left"}
            button = swapped.get(button, button)
        flag, number = _BUTTONS[button]
        self._send(_mouse(flag if down else flag * 2, data=number))

    def wheel(self, right: int, down: int) -> None:
        self._refuse_elevated_at_pointer()
        turns = ((_SIDE_WHEEL, right), (_WHEEL, -down))
        self._send(*(_mouse(flag, data=notches * _NOTCH) for flag, notches in turns if notches))

    def has_key(self, key: str) -> bool:
        return keys.stroke_of(self._api, key) is not None

    def key(self, key: str, *, down: bool) -> None:
        if down:
            refuse_elevated(self._api, self._user32.GetForegroundWindow())
            codes = self._held[key] = self._codes(key)
            held = frozenset(filter(None, map(keys.MODIFIER_CODES.get, self._held_codes())))
            if codes[-1] not in keys.MODIFIER_CODES:
                let_through(self._api, Stroke(codes[-1], held))
        else:
            codes = self._held.pop(key, []) or self._codes(key)
            codes = [code for code in reversed(codes) if code not in self._held_codes()]
        self._send(*(self._key_event(code, down) for code in codes))

    def type_text(self, text: str, *, secret: bool, stop: threading.Event) -> None:
        type_out(
            text,
            stop,
            pause=_CHARACTER_SECONDS,
            send=self._character,
            tap=self._tap,
            person_holds_modifier=lambda: self.person_holds(keys.SIDED_MODIFIERS),
        )

    def person_holds(self, codes: set[int]) -> bool:
        return any(keys.is_down(self._api, code) for code in codes - self._held_codes())

    def nudge(self) -> None:
        """An event that does nothing. Windows lets the sender of the last event change the focus."""
        self._send(_mouse(0))

    def _held_codes(self) -> set[int]:
        return {code for codes in list(self._held.values()) for code in codes}

    def _codes(self, key: str) -> list[int]:
        held = {keys.MODIFIER_CODES.get(code) for code in self._held_codes()}
        stroke = keys.stroke_of(self._api, key, in_shortcut=bool(held & {"ctrl", "alt", "win"}))
        if stroke is None:
            raise Unsupported(f"The keyboard layout has no {key} key. Type it as text, or change the layout.")
        return [*(keys.CODES[name] for name in sorted(stroke.modifiers)), stroke.code]

    def _key_event(self, code: int, down: bool) -> Event:
        scan = self._user32.MapVirtualKeyExW(code, 0, keys.front_layout(self._api))
        return _keyboard(code, scan, _EXTENDED * (code in keys.EXTENDED) | _KEY_UP * (not down))

    def _tap(self, key: str) -> None:
        refuse_elevated(self._api, self._user32.GetForegroundWindow())
        self._send(*(self._key_event(keys.CODES[key], down) for down in (True, False)))

    def _character(self, character: str) -> None:
        refuse_elevated(self._api, self._user32.GetForegroundWindow())
        units = struct.iter_unpack("<H", character.encode("utf-16-le"))
        self._send(*(_keyboard(0, unit, _UNICODE | up) for (unit,) in units for up in (0, _KEY_UP)))

    def _refuse_elevated_at_pointer(self) -> None:
        refuse_elevated(self._api, self._user32.GetForegroundWindow())
        with self._api.real_pixels():
            refuse_elevated(self._api, self._user32.WindowFromPoint(WinPoint(*self.position())))

    def _send(self, *events: Event) -> None:
        array = (Event * len(events))(*events)
        if events and self._user32.SendInput(len(events), array, ctypes.sizeof(Event)) != len(events):
            raise DesktopError(_SHUT_OUT)


def _mouse(flags: int, *, x: int = 0, y: int = 0, data: int = 0) -> Event:
    return Event(kind=0, mouse=MouseEvent(dx=x, dy=y, data=data, flags=flags, extra=SIGNATURE))


def _keyboard(code: int, scan: int, flags: int) -> Event:
    return Event(kind=1, key=KeyInput(code=code, scan=scan, flags=flags, extra=SIGNATURE))
