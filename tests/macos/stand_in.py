"""A recording stand-in for Quartz and ApplicationServices, with PyObjC's names, arguments and results."""

import contextlib
import queue
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.screen.geometry import Box

# fmt: off
CONSTANTS = {
    "kCGEventLeftMouseDown": 1, "kCGEventLeftMouseUp": 2, "kCGEventRightMouseDown": 3,
    "kCGEventRightMouseUp": 4, "kCGEventMouseMoved": 5, "kCGEventLeftMouseDragged": 6,
    "kCGEventRightMouseDragged": 7, "kCGEventKeyDown": 10, "kCGEventKeyUp": 11, "kCGEventScrollWheel": 22,
    "kCGEventOtherMouseDown": 25, "kCGEventOtherMouseUp": 26, "kCGEventOtherMouseDragged": 27,
    "kCGEventTapDisabledByTimeout": 0xFFFFFFFE, "NSEventTypeSystemDefined": 14,
    "kCGMouseEventClickState": 1, "kCGMouseEventButtonNumber": 3, "kCGMouseEventDeltaX": 4,
    "kCGMouseEventDeltaY": 5, "kCGKeyboardEventAutorepeat": 8, "kCGKeyboardEventKeycode": 9,
    "kCGEventSourceUserData": 42, "kCGEventSourceStateHIDSystemState": 1, "kCGScrollEventUnitLine": 1,
    "kCGHIDEventTap": 0, "kCGSessionEventTap": 1, "kCGHeadInsertEventTap": 0,
    "kCGEventTapOptionListenOnly": 1, "kCGEventFlagMaskShift": 1 << 17, "kCGEventFlagMaskControl": 1 << 18,
    "kCGEventFlagMaskAlternate": 1 << 19, "kCGEventFlagMaskCommand": 1 << 20,
    "kCGEventFlagMaskNumericPad": 1 << 21, "kCGEventFlagMaskSecondaryFn": 1 << 23,
    "kCGWindowListOptionOnScreenOnly": 1, "kCGNullWindowID": 0, "kCGWindowImageBestResolution": 8,
    "kCGImageByteOrderMask": 0x7000, "kCGImageByteOrder32Little": 0x2000,
    "kCFRunLoopDefaultMode": "kCFRunLoopDefaultMode", "kCFRunLoopRunFinished": 1, "kCFRunLoopRunTimedOut": 3,
    "kAXTrustedCheckOptionPrompt": "AXTrustedCheckOptionPrompt", "kAXWindowsAttribute": "AXWindows",
    "kAXMainAttribute": "AXMain", "kAXFrontmostAttribute": "AXFrontmost", "kAXRaiseAction": "AXRaise",
    "kAXPositionAttribute": "AXPosition", "kAXSizeAttribute": "AXSize", "kAXValueTypeCGPoint": 1,
    "kAXValueTypeCGSize": 2, "kCGWindowListOptionAll": 0, "kAXTitleAttribute": "AXTitle",
    "kAXMinimizedAttribute": "AXMinimized", "kAXHiddenAttribute": "AXHidden",
    "kAXCloseButtonAttribute": "AXCloseButton", "kAXPressAction": "AXPress",
    "kCGAnnotatedSessionEventTap": 2, "kCGEventTapOptionDefault": 0,
}
# fmt: on
K = SimpleNamespace(**CONSTANTS)


@dataclass
class Event:
    kind: int
    place: tuple = (0, 0)
    fields: dict = field(default_factory=dict)
    flags: int = 0
    data: object = None  # the text, the lines scrolled, or the media key

    @property
    def code(self):
        return self.fields[K.kCGKeyboardEventKeycode]


@dataclass
class Pane:
    number: int
    pid: int
    box: Box
    level: int = 0
    alpha: float = 1.0
    title: str = ""
    minimised: bool = False
    ordered_out: bool = False  # closed, but kept by its app
    closable: bool = True


class Mac:
    def __init__(self):
        vars(self).update(CONSTANTS)
        self.displays = {Box(0, 0, 1440, 900): 2}  # points: pixels to a point; the first is the main one
        self.marks = []  # the points at which the screen is red
        self.panes, self.front = [], None  # from the front; the active process
        self.may_see = self.may_control = self.may_hear = True
        self.pointer, self.persons_flags, self.persons_keys = (0, 0), 0, set()
        self.posted, self.asked = [], []
        self.tap, self.tap_enabled, self._heard = None, False, queue.SimpleQueue()
        self.filter, self._listening_thread = None, None  # the tap that may drop a key
        self.reached_app, self.manual_accessibility = [], []
        self.frameworks = Frameworks(self, self, contextlib.nullcontext)
        self.NSURL = SimpleNamespace(URLWithString_=str, fileURLWithPath_="file://{}".format)
        self.NSWorkspace = SimpleNamespace(
            sharedWorkspace=lambda: SimpleNamespace(openURL_=lambda url: not self.asked.append(url))
        )
        self.NSFileManager = SimpleNamespace(
            defaultManager=lambda: SimpleNamespace(displayNameAtPath_=lambda path: Path(path).name)
        )
        self.NSEvent = _NSEvent

    def of_kind(self, *kinds):
        return [event for event in self.posted if event.kind in kinds]

    def person_presses(self, code, flags, *, repeating=False):
        fields = {K.kCGKeyboardEventKeycode: code, K.kCGKeyboardEventAutorepeat: repeating}
        self.deliver(Event(K.kCGEventKeyDown, fields=fields, flags=flags))

    def deliver(self, event):
        self._heard.put(event)

    def CGPreflightScreenCaptureAccess(self):
        return self.may_see

    def CGRequestScreenCaptureAccess(self):
        self.asked.append("screen")
        return self.may_see

    def CGPreflightListenEventAccess(self):
        return self.may_control and self.may_hear

    def CGRequestListenEventAccess(self):
        self.asked.append("keys")
        return self.may_hear

    def AXIsProcessTrusted(self):
        return self.may_control

    def AXIsProcessTrustedWithOptions(self, options):
        self.asked += ["control"] * options[K.kAXTrustedCheckOptionPrompt]
        return self.may_control

    def CGGetActiveDisplayList(self, most, displays, count):
        return 0, tuple(range(len(self.displays))), len(self.displays)

    def CGDisplayBounds(self, display):
        box = list(self.displays)[display]
        return (float(box.left), float(box.top)), (float(box.width), float(box.height))

    def CGDisplayIsMain(self, display):
        return display == 0

    def CGWindowListCreateImage(self, bounds, which, window, options):
        (left, top), (width, height) = bounds
        (scale,) = (scale for box, scale in self.displays.items() if box.contains((left, top)))
        scale = scale if options & K.kCGWindowImageBestResolution else 1
        image = Image.new("RGB", (width * scale, height * scale), "white")
        for mark in self.marks:
            image.paste("red", Box.around(mark, 0).moved(-left, -top).scaled(scale))
        return image

    def CGImageGetWidth(self, image):
        return image.width

    def CGImageGetHeight(self, image):
        return image.height

    def CGImageGetBytesPerRow(self, image):
        return (image.width + 16) * 4  # rows are padded

    def CGImageGetBitsPerComponent(self, image):
        return 8

    def CGImageGetBitmapInfo(self, image):
        return 0x2006

    def CGImageGetDataProvider(self, image):
        return image

    def CGDataProviderCopyData(self, image):
        return image.crop((0, 0, image.width + 16, image.height)).tobytes("raw", "BGRX")

    def CGEventCreate(self, source):
        return Event(0, self.pointer)

    def CGEventGetLocation(self, event):
        return tuple(map(float, event.place))

    def CGEventCreateMouseEvent(self, source, kind, place, button):
        return Event(kind, place, {K.kCGMouseEventButtonNumber: button})

    def CGEventCreateScrollWheelEvent2(self, source, unit, wheels, up, left, third):
        assert (unit, wheels) == (K.kCGScrollEventUnitLine, 2)
        return Event(K.kCGEventScrollWheel, self.pointer, data=(up, left))

    def CGEventCreateKeyboardEvent(self, source, code, down):
        kind = K.kCGEventKeyDown if down else K.kCGEventKeyUp
        return Event(kind, self.pointer, {K.kCGKeyboardEventKeycode: code})

    def CGEventKeyboardSetUnicodeString(self, event, length, text):
        event.data = text.encode("utf-16-le")[: 2 * length].decode("utf-16-le")

    def CGEventKeyboardGetUnicodeString(self, event, most, length, text):
        return len(event.data or ""), event.data or ""

    def CGEventSetIntegerValueField(self, event, which, value):
        event.fields[which] = value

    def CGEventGetIntegerValueField(self, event, which):
        return event.fields.get(which, 0)

    def CGEventSetFlags(self, event, flags):
        event.flags = flags

    def CGEventGetFlags(self, event):
        return event.flags

    def CGEventPost(self, where, event):
        if self.may_control:
            self.posted.append(event)
            self.pointer = event.place
            if event.kind == K.kCGEventKeyDown and self.tap:
                self.deliver(event)

    def CGEventSourceFlagsState(self, state):
        return self.persons_flags | (self.posted[-1].flags if self.posted else 0)

    def CGEventSourceKeyState(self, state, code):
        return code in self.persons_keys

    def CGEventTapCreate(self, where, order, options, mask, callback, info):
        if options == K.kCGEventTapOptionListenOnly:
            self.tap, self.tap_enabled, self._listening_thread = callback, True, threading.current_thread()
        else:
            assert where == K.kCGAnnotatedSessionEventTap, "it would keep the chord from other Pointsays"
            self.filter = callback
        return callback

    def CGEventTapEnable(self, tap, enabled):
        self.tap_enabled = enabled

    def CFMachPortCreateRunLoopSource(self, allocator, tap, order):
        return tap

    def CFMachPortInvalidate(self, tap):
        self.tap, self.filter = (None if each is tap else each for each in (self.tap, self.filter))

    def CFRunLoopGetCurrent(self):
        return self

    def CFRunLoopAddSource(self, loop, source, mode):
        pass

    def CFRunLoopRunInMode(self, mode, seconds, once):
        if threading.current_thread() is not self._listening_thread:
            time.sleep(0.02)
            return K.kCFRunLoopRunTimedOut
        with contextlib.suppress(queue.Empty):
            event = self._heard.get(timeout=0.02)
            if event.kind == K.kCGEventTapDisabledByTimeout:
                self.tap_enabled = False
            if self.tap_enabled or event.kind != K.kCGEventKeyDown:
                self.tap(None, event.kind, event, None)
            if event.kind == K.kCGEventKeyDown and not (
                self.filter and self.filter(None, event.kind, event, None) is None
            ):
                self.reached_app.append(event.code)
        return K.kCFRunLoopRunTimedOut

    def CGWindowListCopyWindowInfo(self, which, window):
        return [
            {
                "kCGWindowNumber": pane.number,
                "kCGWindowOwnerPID": pane.pid,
                "kCGWindowName": pane.title,
                "kCGWindowLayer": pane.level,
                "kCGWindowAlpha": pane.alpha,
                "kCGWindowBounds": {"X": box.left, "Y": box.top, "Width": box.width, "Height": box.height},
            }
            for pane in self.panes
            if which == K.kCGWindowListOptionAll or not (pane.minimised or pane.ordered_out)
            for box in [pane.box]
        ]

    def GetFrontProcess(self, process):
        return (0, (0, self.front)) if self.front else (-600, None)

    def GetProcessPID(self, process, pid):
        return 0, process[1]

    def AXUIElementCreateApplication(self, pid):
        return pid

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementCopyAttributeValue(self, element, name, value):
        if name == K.kAXWindowsAttribute:
            return 0, [pane for pane in self.panes if pane.pid == element and not pane.ordered_out]
        if name == K.kAXCloseButtonAttribute:
            return (0, element) if element.closable else (-25212, None)
        box = element.box
        return 0, {
            "AXPosition": {1: box[:2]},
            "AXSize": {2: (box.width, box.height)},
            "AXTitle": element.title,
        }[name]

    def AXValueGetValue(self, value, kind, into):
        return kind in value, value.get(kind)

    def AXUIElementSetAttributeValue(self, element, name, value):
        if name == K.kAXFrontmostAttribute:
            self.front = element
        elif name == "AXManualAccessibility":
            self.manual_accessibility.append(element)
        elif name == K.kAXMinimizedAttribute:
            element.minimised = value
        return 0

    def AXUIElementPerformAction(self, element, action):
        element.ordered_out = {K.kAXPressAction: True, K.kAXRaiseAction: False}[action]
        self.panes.sort(key=lambda pane: (-pane.level, pane is not element))
        return 0


class _NSEvent:
    @staticmethod
    def otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_(
        kind, place, flags, time, window, context, subtype, first, second
    ):
        return SimpleNamespace(CGEvent=lambda: Event(kind, data=(subtype, first)))
