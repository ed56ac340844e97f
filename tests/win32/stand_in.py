"""What Wine cannot be: Windows with mixed scaling, keyboard layouts and programs that run as administrator."""

import os
from dataclasses import dataclass, field
from types import SimpleNamespace

from PIL import Image

from pointsay.desktop.win32.api import PER_MONITOR_AWARE_V2, Api
from pointsay.screen.geometry import Box

SHIFT, ALT_GR = 0x100, 0x600
GERMAN = {"/": SHIFT | ord("7"), "@": ALT_GR | ord("Q"), "1": ord("1")}
FRENCH = {"1": SHIFT | ord("1")}
_UNAWARE = -1


@dataclass
class Pane:
    box: Box
    title: str = ""
    kind: str = "Frame"
    pid: int = os.getpid()
    style: int = 0x00C00000
    extended: int = 0
    cloaked: bool = False
    elevated: bool = False
    minimised: bool = False
    enabled: bool = True
    properties: dict = field(default_factory=dict)
    messages: list = field(default_factory=list)


class User32:
    """Its process has chosen to be unaware of DPI, so coordinates are scaled unless a thread asks otherwise."""

    def __init__(self, monitors):
        self.monitors = monitors  # real pixels: scaling; the first is the primary
        self.panes = {}  # by handle, from the top
        self.front = None
        self.layout = {}
        self.swapped = self.locked = False
        self.pointer = (0, 0)
        self.events = []
        self.marks = []  # the red pixels of the screen
        self._mode, self._error = _UNAWARE, 0
        self.api = Api(self, self, lambda: self._error)

    def camera(self):
        return _Camera(self)

    def seen(self, box):
        """`box` as the calling thread is told it."""
        scaling = next(scaling for monitor, scaling in self.monitors.items() if monitor.intersection(box))
        return box if self._mode == PER_MONITOR_AWARE_V2 else box.scaled(1 / scaling)

    @property
    def keys(self):
        return [(event.key.code, not event.key.flags & 2) for event in self.events if event.kind == 1]

    def SetThreadDpiAwarenessContext(self, mode):
        before, self._mode = self._mode, mode
        return before

    def GetSystemMetrics(self, index):
        whole = self._desktop(self.seen)
        return {23: self.swapped, 76: whole.left, 77: whole.top, 78: whole.width, 79: whole.height}[index]

    def GetCursorPos(self, point):
        point.contents.x, point.contents.y = self.seen(Box.around(self.pointer, 0))[:2]
        return not self.locked

    def SetCursorPos(self, x, y):
        """Does nothing, so that only an exact SendInput passes."""

    def SendInput(self, count, events, size):
        if self.locked:
            return 0
        for event in events:
            if event.kind == 0 and event.mouse.flags == 0xC001:
                whole = self._desktop(lambda box: box)
                x, y = event.mouse.dx * whole.width >> 16, event.mouse.dy * whole.height >> 16
                self.pointer = whole.left + x, whole.top + y
            else:
                self.events.append(event)
        return count

    def PostMessageW(self, handle, *message):
        self._error = 5 * self.panes[handle].elevated
        self.panes[handle].messages += [message] * (not self._error)
        return not self._error

    def IsWindow(self, handle):
        return handle in self.panes

    def IsWindowEnabled(self, handle):
        return self.panes[handle].enabled

    def IsIconic(self, handle):
        return self.panes[handle].minimised

    def ShowWindowAsync(self, handle, command):
        self.panes[handle].minimised &= command != 9

    def SetForegroundWindow(self, handle):
        self.front = handle

    def GetPropW(self, handle, name):
        return self.panes[handle].properties.get(name, 0)

    def WindowFromPoint(self, point):
        return next((key for key, pane in self.panes.items() if pane.box.contains((point.x, point.y))), None)

    def EnumWindows(self, visit, _):
        for handle in self.panes:
            visit(handle, 0)

    def DwmGetWindowAttribute(self, handle, which, into, size):
        pane, into = self.panes[handle], into.contents
        if which == 14:
            into.value = pane.cloaked
        else:
            into.left, into.top, into.right, into.bottom = pane.box
        return 0

    def GetWindowThreadProcessId(self, handle, pid):
        if pid and handle:
            pid.contents.value = self.panes[handle].pid

    def GetClassNameW(self, handle, buffer, size):
        buffer.value = self.panes[handle].kind

    def InternalGetWindowText(self, handle, buffer, size):
        buffer.value = self.panes[handle].title

    def GetWindowLongW(self, handle, index):
        return {-16: self.panes[handle].style, -20: self.panes[handle].extended}[index]

    def GetForegroundWindow(self):
        return self.front

    def GetAncestor(self, handle, which):
        return handle

    def VkKeyScanExW(self, character, layout):
        return self.layout.get(character, 0xFFFF)

    def _yes(self, *_):
        return 1

    def _no(self, *_):
        return 0

    IsWindowVisible = GetKeyboardLayout = MapVirtualKeyExW = RegisterWindowMessageW = SetWindowPos = _yes
    GetAsyncKeyState = FindWindowExW = _no

    def _desktop(self, view):
        left, top, right, bottom = zip(*map(view, self.monitors), strict=True)
        return Box(min(left), min(top), max(right), max(bottom))


class _Camera:
    """In place of mss."""

    def __init__(self, user32):
        self._user32 = user32
        self.monitors = [{}] + [
            {"left": box.left, "top": box.top, "width": box.width, "height": box.height, "is_primary": not n}
            for n, box in enumerate(map(user32.seen, user32.monitors))
        ]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def grab(self, part):
        image = Image.new("RGB", (part["width"], part["height"]), "white")
        for x, y in self._user32.marks:
            image.paste("red", Box.around((x - part["left"], y - part["top"]), 0))
        return SimpleNamespace(size=image.size, raw=image.tobytes("raw", "BGRX"))
