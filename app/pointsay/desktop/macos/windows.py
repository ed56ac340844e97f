"""The stack of windows and the keyboard focus."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pointsay.desktop.macos.frameworks import Frameworks, box_of
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.native.keyboards import becomes_true
from pointsay.desktop.native.own import own_processes
from pointsay.desktop.protocols import Capture
from pointsay.errors import DesktopError, Unsupported
from pointsay.screen.geometry import Box, DesktopBox, DesktopPoint
from pointsay.screen.scene import Window
from pointsay.screen.stacking import open_menus, window_at

# Window levels. Below 0 lies the desktop; above the menus are tooltips, overlays and the pointer.
_NORMAL, _PALETTE, _DOCK, _MENU = 0, 3, 20, 101
_NOT_PERMITTED = -25211
_ANSWER_SECONDS = 1.0
_FOCUS_SECONDS = 3.0


class MacWindows:
    def __init__(self, mac: Frameworks, permission: MacPermission, capture: Capture) -> None:
        self._mac, self._services = mac, mac.services
        self._permission, self._capture = permission, capture
        self._asked_for_tree: set[int] = set()

    def stack(self) -> list[Window]:
        return [window for window, _ in reversed(self._from_the_front())]

    def all(self) -> list[Window]:
        """Without windows in other Spaces, which macOS lists no differently from ones that have been closed."""
        showing = [window for window in self.stack() if not (window.popup or window.furniture)]
        quartz, own, known = self._mac.quartz, own_processes(), {window.id for window in showing}
        with self._mac.pool():
            found = quartz.CGWindowListCopyWindowInfo(quartz.kCGWindowListOptionAll, quartz.kCGNullWindowID)
            ordinary = (_window(facts, own) for facts in found or () if facts["kCGWindowLayer"] == _NORMAL)
            others = [replace(each, hidden=True) for each in ordinary if each.id not in known and each.title]
            return [*(window for window in reversed(others) if self._elements(window)), *showing]

    def focused(self) -> Window | None:
        """None when the active app shows no window, as Pointsay does once it has stepped aside."""
        pid = self._front_process()
        theirs = [
            (level == _PALETTE, w)
            for w, level in self._from_the_front()
            if w.pid == pid and _NORMAL <= level < _DOCK
        ]
        return min(theirs, key=lambda each: each[0])[1] if theirs else None

    def activate(self, window: Window) -> None:
        def has_focus() -> bool:
            focused = self.focused()
            return focused is not None and focused.id == window.id

        now = self._as_it_is(window)
        if now.popup or has_focus():  # an open menu has the keyboard, and would close if the focus moved
            return
        self._permission.require_control()
        self._raise(now)
        # The desktop and palettes never come to the top of their app's windows.
        ordinary = now.hidden or (now, _NORMAL) in self._from_the_front()
        if not becomes_true(
            has_focus if ordinary else lambda: self._front_process() == now.pid, _FOCUS_SECONDS
        ):
            raise DesktopError(
                f"The window {window.title!r} did not take the keyboard. Close any dialog over it, or click it."
            )

    def close(self, window: Window) -> None:
        self._permission.require_control()
        now, services = self._as_it_is(window), self._services
        with self._mac.pool():
            if len(self._elements(now)) > 1:  # of twins, only the one in front can be told apart
                self.activate(now)
            elements = self._elements(now)
            button = self._attribute(elements[0], services.kAXCloseButtonAttribute) if elements else None
            if button is None:
                raise Unsupported(
                    f"The window {window.title!r} has no close button. Use one of its own buttons."
                )
            services.AXUIElementPerformAction(button, services.kAXPressAction)

    def prepare_click(self, point: DesktopPoint) -> None:
        """Most apps spend the first click on an inactive window on coming to the front."""
        stack = self.stack()
        window = window_at(stack, point)
        if window is None or window.own or window.furniture or open_menus(stack):
            return
        if window.pid != self._front_process():
            with contextlib.suppress(DesktopError):
                self.activate(window)

    def ask_for_tree(self, pid: int) -> None:
        """Electron programs keep theirs empty until they are told this (electron/electron PR 10305)."""
        if pid not in self._asked_for_tree:
            with self._mac.pool():
                status = self._services.AXUIElementSetAttributeValue(
                    self._app(pid), "AXManualAccessibility", True
                )
            if status != _NOT_PERMITTED:
                self._asked_for_tree.add(pid)

    def _as_it_is(self, window: Window) -> Window:
        for listing in (self.stack, self.all):
            if now := next((each for each in listing() if each.id == window.id), None):
                return now
        raise DesktopError(f"The window {window.title!r} has closed. Look again.")

    def _front_process(self) -> int | None:
        """NSWorkspace learns of changes only through a run loop, which the command line does not have."""
        failed, process = self._services.GetFrontProcess(None)
        if not failed:
            failed, pid = self._services.GetProcessPID(process, None)
        return None if failed else int(pid)

    def _from_the_front(self) -> list[tuple[Window, int]]:
        quartz, own = self._mac.quartz, own_processes()
        monitors = [monitor.box for monitor in self._capture.monitors()]
        with self._mac.pool():
            found = quartz.CGWindowListCopyWindowInfo(
                quartz.kCGWindowListOptionOnScreenOnly, quartz.kCGNullWindowID
            )
            windows = [
                (_window(facts, own), int(facts["kCGWindowLayer"]))
                for facts in found or ()
                if facts.get("kCGWindowAlpha", 1)
            ]
        return [(window, level) for window, level in windows if _counts(window, level, monitors)]

    def _raise(self, window: Window) -> None:
        """Through accessibility, because since macOS 14 one app may not simply activate another."""
        services = self._services
        with self._mac.pool():
            app = self._app(window.pid)
            if window.hidden:
                services.AXUIElementSetAttributeValue(app, services.kAXHiddenAttribute, False)
            for element in self._elements(window)[:1]:
                if window.hidden:
                    services.AXUIElementSetAttributeValue(element, services.kAXMinimizedAttribute, False)
                services.AXUIElementSetAttributeValue(element, services.kAXMainAttribute, True)
                services.AXUIElementPerformAction(element, services.kAXRaiseAction)
            services.AXUIElementSetAttributeValue(app, services.kAXFrontmostAttribute, True)

    def _app(self, pid: int | None) -> Any:
        app = self._services.AXUIElementCreateApplication(pid)
        self._services.AXUIElementSetMessagingTimeout(app, _ANSWER_SECONDS)
        return app

    def _elements(self, window: Window) -> list[Any]:
        """Those that may be `window`, from the front. No public call gives an element's window number."""
        services = self._services
        elements = list(self._attribute(self._app(window.pid), services.kAXWindowsAttribute) or ())
        for element in elements:
            services.AXUIElementSetMessagingTimeout(element, _ANSWER_SECONDS)
        placed = [element for element in elements if self._box(element) == window.box]
        titles = [str(self._attribute(element, services.kAXTitleAttribute) or "") for element in placed]
        # Browsers add their own name to the title that they give accessibility.
        same = [each for each, title in zip(placed, titles, strict=True) if title == window.title]
        longer = [each for each, title in zip(placed, titles, strict=True) if title.startswith(window.title)]
        return same or longer or ([] if window.hidden else placed)

    def _box(self, element: Any) -> Box | None:
        services, numbers = self._services, list[float]()
        for name, kind in (
            (services.kAXPositionAttribute, services.kAXValueTypeCGPoint),
            (services.kAXSizeAttribute, services.kAXValueTypeCGSize),
        ):
            if (value := self._attribute(element, name)) is not None:
                numbers += services.AXValueGetValue(value, kind, None)[1] or ()
        return box_of(*numbers) if len(numbers) == 4 else None

    def _attribute(self, element: Any, name: str) -> Any:
        failed, value = self._services.AXUIElementCopyAttributeValue(element, name, None)
        return None if failed else value


def _window(facts: Mapping[str, Any], own: set[int]) -> Window:
    bounds, level, pid = facts["kCGWindowBounds"], facts["kCGWindowLayer"], int(facts["kCGWindowOwnerPID"])
    return Window(
        id=int(facts["kCGWindowNumber"]),
        box=DesktopBox(box_of(*(bounds[name] for name in ("X", "Y", "Width", "Height")))),
        title=str(facts.get("kCGWindowName", "")),
        app=str(facts.get("kCGWindowOwnerName", "")),
        pid=pid,
        popup=level == _MENU,
        furniture=level < _NORMAL or (_DOCK <= level < _MENU and pid not in own),
        own=pid in own,
    )


def _counts(window: Window, level: int, monitors: list[DesktopBox]) -> bool:
    """The Dock and Notification Centre each keep a clear window over a whole display."""
    covers_a_display = any(monitor.share_inside(window.box) > 0.9 for monitor in monitors)
    passing = level > _MENU or (level >= _DOCK and covers_a_display)
    return window.box.area > 1 and (window.own or not passing)
