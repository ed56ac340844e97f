"""Typing that watches its receiver: it starts once the field has the keyboard, and ends if that is lost."""

import re
import threading
import time
from collections.abc import Callable

from pointsay.actions import TypeAction
from pointsay.control.preview import Preview
from pointsay.control.scene_capture import SceneCapture
from pointsay.control.summaries import name_of, shortened
from pointsay.desktop.performer import Performer
from pointsay.errors import KeyboardLost, Stopped
from pointsay.screen.comparing import changed_content, changed_pixels, looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Node, Window

_FOCUS_SECONDS = 1.5  # for a clicked field to show that it has the keyboard
_CAREFUL_SECONDS = 0.6  # more, for one that shows it before it takes keys
_CAREFUL_KEY_SECONDS = 0.05
_ECHO_SECONDS = 0.4
_STILL_SECONDS = 0.04
_POLL_SECONDS = 0.005
_SINGLY = 200  # characters that go one at a time. Later ones go a few words at a time
_RING = 4  # pixels round a field in which the focus shows
_DIMMED_SHARE = 0.3  # of a window, which changes when a dialog opens inside it
# Characters that the layout may lack stay together: each batch of them has to borrow keys or the clipboard.
_KEY = re.compile(r"\r\n|[\x00-\x7f]|[^\x00-\x7f]+")
_WORDS = re.compile(r"\s?\S{1,32}|\r\n|\s")


class Typist:
    """Calls block. `preview` is the step that the text belongs to."""

    def __init__(self, scene_capture: SceneCapture, performer: Performer, preview: Preview) -> None:
        self._scene_capture = scene_capture
        self._desktop = scene_capture.desktop
        self._performer = performer
        self._preview = preview
        frame = preview.scene.frame
        box = preview.targets[0].box.grown(_RING).intersection(frame.box) if preview.targets else None
        self._field = frame.box_to_desktop(box) if box else None

    def await_keyboard(self, before: Frame, stop: threading.Event) -> None:
        """After the click on the field. `before` is from before that click."""
        field, window = self._field, self._scene_capture.focused()
        if field is None:
            return
        point = self._preview.targets[0].point
        nodes = [each for each in self._preview.scene.nodes if each.box.contains(point)]

        def has_it() -> bool:
            if window and any("editable" in each.states for each in nodes):
                focused = self._focused_node(window)
                if focused and focused.box.area:
                    return focused.box.contains(point)
            now = self._desktop.capture.grab(field)
            return bool(changed_pixels(before, now, before.box_to_image(field)).any())

        if not _wait(has_it, _FOCUS_SECONDS, stop) and window:
            other = self._focused_node(window)
            if other and other.box.area and "editable" in other.states and not other.box.contains(point):
                raise KeyboardLost(
                    f"{name_of(self._preview.targets[0])} did not take the keyboard, so nothing was typed."
                )
        if self._preview.carefully and stop.wait(_CAREFUL_SECONDS):
            raise Stopped

    def type(self, action: TypeAction, stop: threading.Event) -> None:
        text, window = action.text, self._scene_capture.focused()
        known = {each.id for each in self._scene_capture.windows()}
        start = shown = self._grab(window)
        pieces = [*_KEY.findall(text[:_SINGLY]), *_WORDS.findall(text[_SINGLY:])]
        watches = True
        for at, piece in enumerate(pieces):
            if at and watches:
                self._desktop.await_keys(stop)
                if piece[0].isspace() and at <= _SINGLY:  # these keys would press a button inside the window
                    self._check_picture(window, start, shown, stop)
                self._check_window(window, known)
            if watches and at < _SINGLY and "".join(pieces[at + 1 : at + 2])[:1].isspace():
                shown = self._still_picture(window, stop)  # so that the next change is this key's echo
            self._performer.perform(TypeAction(text=piece), stop=stop, secret=self._preview.masks_text)
            # Enter and Tab in a step that names no field are there to move on.
            watches = watches and (bool(self._preview.targets) or not {"\n", "\t"} & set(piece))
            if self._preview.carefully and stop.wait(_CAREFUL_KEY_SECONDS):
                raise Stopped
        if action.enter_after:
            if pieces and watches:
                self._desktop.await_keys(stop)
                self._check_window(window, known)
            self._performer.perform(TypeAction(text="", enter_after=True), stop=stop)

    def _check_window(self, window: Window | None, known: set[int]) -> None:
        focused = self._scene_capture.focused()
        if window and (focused is None or focused.id != window.id) and not (focused and focused.popup):
            raise _lost(focused)
        for each in self._scene_capture.windows():  # a new dialog shows a moment before it gets the keyboard
            if each.id not in known and not each.popup and window and each.pid == window.pid:
                raise _lost(each)

    def _still_picture(self, window: Window | None, stop: threading.Event) -> Frame | None:
        """Once the program has drawn the keys that it was sent, which may be long after it read them."""
        deadline, last = time.monotonic() + _ECHO_SECONDS, self._grab(window)
        while last and time.monotonic() < deadline:
            if stop.wait(_STILL_SECONDS):
                raise Stopped
            before, last = last, self._grab(window) or last
            if looks_same(before, last):
                break
        return last

    def _check_picture(
        self, window: Window | None, start: Frame | None, shown: Frame | None, stop: threading.Event
    ) -> None:
        """A web page's dialog is no window. It dims the page, or takes the focus that the tree tells of."""
        if not (window and start and shown and self._field):
            return
        _wait(lambda: not looks_same(shown, self._grab(window) or shown), _ECHO_SECONDS, stop)
        now, field = self._grab(window) or shown, start.box_to_image(self._field)
        band = Box(0, field.top, start.box.right, field.bottom)
        if changed_content(start, now, start.box, [band]) is None:
            return
        focused, point = self._focused_node(window), self._preview.targets[0].point
        if focused and focused.box.area and "editable" in focused.states and focused.box.contains(point):
            return
        is_dimmed = changed_pixels(start, now, level=8).mean() > _DIMMED_SHARE
        if is_dimmed or (focused and focused.role == "push button"):
            raise _lost(None)

    def _focused_node(self, window: Window) -> Node | None:
        scene = self._preview.scene
        if not any(node.window in (window.id, None) for node in scene.nodes):
            return None
        return self._desktop.accessibility.focused_node(scene.frame, window)

    def _grab(self, window: Window | None) -> Frame | None:
        if not (self._field and window and window.box.area):
            return None
        return self._desktop.capture.grab(DesktopBox(window.box))


def _lost(to: Window | None) -> KeyboardLost:
    who = f'"{shortened(to.title or to.app, 40)}"' if to and (to.title or to.app) else "a dialog"
    return KeyboardLost(
        f"Typing was broken off, as {who} took the keyboard. Only a part of the text was typed."
    )


def _wait(is_so: Callable[[], bool], seconds: float, stop: threading.Event) -> bool:
    deadline = time.monotonic() + seconds
    while not is_so():
        if time.monotonic() > deadline:
            return False
        if stop.wait(_POLL_SECONDS):
            raise Stopped
    return True
