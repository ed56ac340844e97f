"""Every click and key, through a tap that only listens, for as long as a flow is being recorded.

macOS tells no tap of the keys that go to a password field.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any, Literal

from pointsay.desktop.listening import NAMED_KEYS, key_input, relayed
from pointsay.desktop.macos import keys
from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.macos.taps import START_SECONDS, serve_tap
from pointsay.desktop.native.keyboards import SIGNATURE, becomes_true
from pointsay.desktop.protocols import UserInput
from pointsay.errors import DesktopError
from pointsay.screen.geometry import DesktopPoint

_KEYPAD_ENTER = 76
_NAMES = {keys.CODES[name]: name for name in NAMED_KEYS} | {_KEYPAD_ENTER: "enter"}
_BUTTONS = ("left", "right", "middle")
_LONGEST_TEXT = 20  # UTF-16 units in one event


def listen(
    mac: Frameworks, permission: MacPermission, heard: Callable[[UserInput], None]
) -> Callable[[], None]:
    permission.require_hearing("clicks and keys")
    quartz, started, ended = mac.quartz, threading.Event(), threading.Event()
    ways: dict[int, Literal["down", "up", "wheel"]] = {quartz.kCGEventScrollWheel: "wheel"}
    for side in ("Left", "Right", "Other"):
        ways[getattr(quartz, f"kCGEvent{side}MouseDown")] = "down"
        ways[getattr(quartz, f"kCGEvent{side}MouseUp")] = "up"

    def handle(kind: int, event: Any) -> bool:
        if quartz.CGEventGetIntegerValueField(event, quartz.kCGEventSourceUserData) != SIGNATURE:
            for each in _clicks(quartz, ways[kind], event) if kind in ways else _keys(quartz, event):
                relay(each)
        return True

    with contextlib.ExitStack() as stack:
        relay = stack.enter_context(relayed(heard))
        where, kinds = (quartz.kCGSessionEventTap, quartz.kCGEventTapOptionListenOnly), {*ways}
        arguments = (mac, where, kinds | {quartz.kCGEventKeyDown}, handle, started, ended)
        thread = threading.Thread(target=serve_tap, args=arguments, name="pointsay-tap", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(ended.set)
        becomes_true(lambda: started.is_set() or not thread.is_alive(), START_SECONDS)
        if not started.is_set():
            raise DesktopError(
                "macOS would not report clicks and keys, so nothing can be recorded. "
                "Quit Pointsay and open it again."
            )
        return stack.pop_all().close


def _clicks(quartz: Any, way: Literal["down", "up", "wheel"], event: Any) -> list[UserInput]:
    if way == "wheel":
        return [UserInput(way, time.time(), _place(quartz, event), "")]
    number = quartz.CGEventGetIntegerValueField(event, quartz.kCGMouseEventButtonNumber)
    if number >= len(_BUTTONS):
        return []
    button, held = _BUTTONS[number], _held(quartz, event)
    if (button, held) == ("left", ("ctrl",)):  # a Mac's other way to right-click
        button, held = "right", ()
    return [UserInput(way, time.time(), _place(quartz, event), button, held)]


def _keys(quartz: Any, event: Any) -> list[UserInput]:
    code, held = (
        quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode),
        _held(quartz, event),
    )
    _, text = quartz.CGEventKeyboardGetUnicodeString(event, _LONGEST_TEXT, None, None)
    if code in _NAMES:
        names = [_NAMES[code]]
    elif {"ctrl", "win"} & set(held):  # with Ctrl, a letter comes as its control character
        names = [chr(ord(each) + 0x60) if each < " " else each.lower() for each in text[:1]]
    else:  # Option gives characters. A dead key gives none, and its letter may come without the accent.
        names, held = [each for each in text if each.isprintable()] if text else [""], ()
    return [key_input(time.time(), _place(quartz, event), name, held) for name in names]


def _held(quartz: Any, event: Any) -> tuple[str, ...]:
    flags = quartz.CGEventGetFlags(event)
    return tuple(name for name in ("ctrl", "alt", "shift", "win") if flags & keys.FLAGS[name])


def _place(quartz: Any, event: Any) -> DesktopPoint:
    x, y = quartz.CGEventGetLocation(event)
    return DesktopPoint(round(x), round(y))
