"""The stack of windows, the keyboard focus, and windows that may not be sent input."""

import contextlib
import ctypes
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import psutil

from pointsay.desktop.native.keyboards import becomes_true
from pointsay.desktop.native.own import own_processes
from pointsay.desktop.win32.api import Api, Rect, WindowVisitor, load
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Window

_STYLE, _EXTENDED_STYLE = -16, -20
_POPUP, _CAPTION = 0x80000000, 0x00C00000
_TOPMOST, _CLICK_THROUGH = 0x8, 0x80020  # the latter is LAYERED with TRANSPARENT
_TOOL_WINDOW = 0x80
_SYSTEM_COMMAND, _CLOSE = 0x112, 0xF060
_NOT_RUNNING = 1
_NO_TRANSITIONS, _FRAME_BOUNDS, _CLOAKED = 3, 9, 14
_EXCLUDED_FROM_CAPTURE = 0x11
_ROOT, _ROOT_OWNER, _RESTORE, _ACCESS_DENIED = 2, 3, 9, 5
_ONLY_RAISE = 0x4013  # without waiting for the program, moving, sizing or activating
_FOCUS_SECONDS = 3.0

_FURNITURE = {"Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd"}
_MENUS_OR_TIPS = {"Xaml_WindowedPopupClass", "Microsoft.UI.Content.PopupWindowSiteBridge"}
_MENUS = {"#32768", "ComboLBox", *_MENUS_OR_TIPS}
_TIPS_AND_SHADOWS = re.compile("tooltip|^SysShadow$", re.IGNORECASE)


class Win32Windows:
    def __init__(self, api: Api, nudge: Callable[[], None]) -> None:
        self._api, self._user32, self._nudge = api, api.user32, nudge

    def stack(self) -> list[Window]:
        handles, front = self._handles(), self._user32.GetForegroundWindow()
        if front and front not in handles:  # the Start menu and its kin are not listed
            handles.insert(0, front)
        return self._described(handles[::-1], front)

    def all(self) -> list[Window]:
        showing, own = self.stack(), own_processes()
        with self._api.real_pixels():
            hidden = [
                self._window(handle, None, own) for handle in self._handles()[::-1] if self._is_hidden(handle)
            ]
        windows = [*(replace(window, hidden=True) for window in hidden if window and window.title), *showing]
        return [window for window in windows if not (window.popup or window.furniture)]

    def focused(self) -> Window | None:
        front = self._user32.GetForegroundWindow()
        return next(iter(self._described([front], front)), None) if front else None

    def activate(self, window: Window) -> None:
        def has_focus() -> bool:
            # A window that has just been minimised can stay the foreground one.
            return self._user32.GetForegroundWindow() == window.id and not self._user32.IsIconic(window.id)

        self._require_open(window)
        if window.popup or has_focus():  # an open menu has the keyboard, and would close if the focus moved
            return
        if self._user32.IsIconic(window.id):
            self._user32.ShowWindowAsync(window.id, _RESTORE)
        self._nudge()
        self._user32.SetForegroundWindow(window.id)
        if not window.furniture:
            self._user32.SetWindowPos(window.id, None, 0, 0, 0, 0, _ONLY_RAISE)
        if not becomes_true(has_focus, _FOCUS_SECONDS):
            refuse_elevated(self._api, self._user32.GetForegroundWindow())
            raise DesktopError(
                f"The window {window.title!r} did not take the keyboard. Close any dialog over it, or click it."
            )

    def close(self, window: Window) -> None:
        self._require_open(window)
        refuse_elevated(self._api, window.id)
        if not self._user32.IsWindowEnabled(window.id):
            raise DesktopError(f"The window {window.title!r} is waiting for a dialog. Answer that first.")
        self._user32.PostMessageW(window.id, _SYSTEM_COMMAND, _CLOSE, 0)

    def _require_open(self, window: Window) -> None:
        if not self._user32.IsWindow(window.id):
            raise DesktopError(f"The window {window.title!r} has closed. Look again.")

    def _handles(self) -> list[int]:
        """From the top."""
        handles: list[int] = []

        def visit(handle: int, _: int) -> bool:
            handles.append(handle)
            return True

        self._user32.EnumWindows(WindowVisitor(visit), 0)
        return handles

    def _is_hidden(self, handle: int) -> bool:
        """Minimised or on another desktop. Windows also keeps cloaked windows for Store apps that are not open."""
        user32 = self._user32
        return bool(
            user32.IsWindowVisible(handle)
            and not self._is_showing(handle)
            and not user32.GetWindowLongW(handle, _EXTENDED_STYLE) & _TOOL_WINDOW
            and _text(user32.GetClassNameW, handle) != "Windows.UI.Core.CoreWindow"
            and user32.GetPropW(handle, "ApplicationViewCloakType") != _NOT_RUNNING
        )

    def _described(self, handles: list[int], front: int | None) -> list[Window]:
        own = own_processes()
        with self._api.real_pixels():
            windows = (self._window(handle, front, own) for handle in handles if self._is_showing(handle))
            return [window for window in windows if window]

    def _is_showing(self, handle: int) -> bool:
        """Windows on other virtual desktops, and suspended Store apps, are "visible" but cloaked."""
        if not self._user32.IsWindowVisible(handle) or self._user32.IsIconic(handle):
            return False
        cloaked = ctypes.c_uint32()
        self._api.dwmapi.DwmGetWindowAttribute(handle, _CLOAKED, ctypes.pointer(cloaked), 4)
        return not cloaked.value

    def _window(self, handle: int, front: int | None, own: set[int]) -> Window | None:
        kind, box = _text(self._user32.GetClassNameW, handle), self._box(handle)
        pid, extended = _pid(self._api, handle), self._user32.GetWindowLongW(handle, _EXTENDED_STYLE)
        # Graphics drivers and recorders keep clear, click-through windows over the whole screen.
        passing = extended & _CLICK_THROUGH == _CLICK_THROUGH or _TIPS_AND_SHADOWS.search(kind)
        if (
            kind in _MENUS_OR_TIPS
        ):  # a menu's program is in front, while a tooltip shows wherever the pointer rests
            owner = _pid(self._api, self._user32.GetAncestor(handle, _ROOT_OWNER))
            passing = passing or _pid(self._api, front) not in (pid, owner)
        if box.area <= 1 or (passing and (pid not in own or self._is_out_of_pictures(handle))):
            return None
        # Qt, Chromium and WPF draw their own menus: bare windows above the program that is in front.
        bare = self._user32.GetWindowLongW(handle, _STYLE) & (_POPUP | _CAPTION) == _POPUP
        hangs_over = bare and extended & _TOPMOST and handle != front and pid == _pid(self._api, front)
        return Window(
            id=handle,
            box=DesktopBox(box),
            title=_title(self._api, handle),
            app=_program(pid),
            pid=pid,
            popup=kind in _MENUS or (bool(hangs_over) and kind not in _FURNITURE),
            furniture=kind in _FURNITURE,
            own=pid in own,
            blocked=not self._user32.IsWindowEnabled(handle),
        )

    def _is_out_of_pictures(self, handle: int) -> bool:
        affinity = ctypes.c_uint32()
        self._user32.GetWindowDisplayAffinity(handle, ctypes.pointer(affinity))
        return affinity.value == _EXCLUDED_FROM_CAPTURE

    def _box(self, handle: int) -> Box:
        """GetWindowRect includes a resizing border that cannot be seen."""
        rect = Rect()
        size = ctypes.sizeof(rect)
        if self._api.dwmapi.DwmGetWindowAttribute(handle, _FRAME_BOUNDS, ctypes.pointer(rect), size):
            self._user32.GetWindowRect(handle, ctypes.pointer(rect))
        return Box(rect.left, rect.top, rect.right, rect.bottom)


def keep_out_of_pictures(handle: int) -> None:
    api = load()
    api.dwmapi.DwmSetWindowAttribute(handle, _NO_TRANSITIONS, ctypes.pointer(ctypes.c_int(1)), 4)
    # Only overlays: an excluded window is also invisible to a person who works through screen sharing.
    if api.user32.GetWindowLongW(handle, _EXTENDED_STYLE) & _CLICK_THROUGH == _CLICK_THROUGH:
        api.user32.SetWindowDisplayAffinity(handle, _EXCLUDED_FROM_CAPTURE)


def refuse_elevated(api: Api, handle: int | None) -> None:
    """Windows drops input to a program with more rights than ours, and SendInput still reports success.

    The same barrier refuses a posted message, and says so. This one means nothing to any program.
    """
    probe = api.user32.RegisterWindowMessageW("Pointsay.MayISendInput")
    if handle and not api.user32.PostMessageW(handle, probe, 0, 0) and api.last_error() == _ACCESS_DENIED:
        name = _title(api, api.user32.GetAncestor(handle, _ROOT)) or _program(_pid(api, handle))
        raise DesktopError(
            f"{name!r} runs as administrator, so Windows blocks Pointsay's clicks and keys. "
            "Click another window, start that program normally, or start Pointsay as administrator too."
        )


def _title(api: Api, handle: int) -> str:
    """GetWindowText would ask our own windows, and wait for a UI thread that may be waiting for us."""
    return _text(api.user32.InternalGetWindowText, handle)


def _text(read: Any, handle: int) -> str:
    buffer = ctypes.create_unicode_buffer(512)
    read(handle, buffer, len(buffer))
    return buffer.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _pid(api: Api, handle: int | None) -> int:
    pid = ctypes.c_uint32()
    api.user32.GetWindowThreadProcessId(handle, ctypes.pointer(pid))
    return pid.value


def _program(pid: int) -> str:
    with contextlib.suppress(psutil.Error):
        return re.sub(r"(?i)\.exe$", "", psutil.Process(pid).name())
    return ""
