"""Keys and clicks on Windows and macOS as an on-screen keyboard would send them, without Pointsay's help."""

import ctypes
import sys

_WINDOWS_CODES = {"shift": 0xA0, "ctrl": 0xA2, "alt": 0xA4, "enter": 0x0D, "esc": 0x1B}
_MAC_CODES = {"f8": 100, "f9": 101, "f12": 111, "j": 38, "o": 31, "enter": 36, "esc": 53}
_MAC_FLAGS = {"shift": 1 << 17, "ctrl": 1 << 18, "alt": 1 << 19, "win": 1 << 20}


def press(chord):
    keys = chord.split("+")
    if sys.platform == "darwin":
        _press_on_mac(*keys[::-1])
        return
    for key in keys:
        windows_key(key, down=True)
    for key in keys[::-1]:
        windows_key(key, down=False)


def click(x, y):
    if sys.platform == "darwin":
        import Quartz

        for kind in (Quartz.kCGEventMouseMoved, Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp):
            Quartz.CGEventPost(Quartz.kCGHIDEventTap, Quartz.CGEventCreateMouseEvent(None, kind, (x, y), 0))
        return
    from pointsay.desktop.win32.api import load

    with load().real_pixels():
        ctypes.windll.user32.SetCursorPos(x, y)
        for left_button in (2, 4):  # down, up
            ctypes.windll.user32.mouse_event(left_button, 0, 0, 0, None)


def windows_key(key, *, down):
    code = _WINDOWS_CODES.get(key) or (ord(key.upper()) if len(key) == 1 else 0x6F + int(key[1:]))
    user32 = ctypes.windll.user32
    user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), 0 if down else 2, None)


def _press_on_mac(key, *modifiers):
    import Quartz

    for down in (True, False):
        event = Quartz.CGEventCreateKeyboardEvent(None, _MAC_CODES[key], down)
        Quartz.CGEventSetFlags(event, sum(_MAC_FLAGS[name] for name in modifiers) * down)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
