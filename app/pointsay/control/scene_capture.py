"""Seeing the desktop without Pointsay in it."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import replace
from typing import Literal, Protocol

from pointsay.control.permission import PermissionRequest
from pointsay.control.repaint import await_stillness, await_uncovering
from pointsay.control.uncovered_screen import UncoveredScreen
from pointsay.desktop import signals
from pointsay.desktop.protocols import Backend
from pointsay.errors import BlankCapture, DesktopError, Unsupported
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox, DesktopPoint
from pointsay.screen.images import is_blank
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import front_program, open_menus, own_parts, without

HidingReason = Literal["look", "act"]

_BLANKED = (128, 128, 128)
_FRESH_SECONDS = 2.0
_MAPPING_SECONDS = 1.0


class OwnWindows(Protocol):
    """A front end's windows, which can get out of the way. They are named by their titles."""

    def movable(self) -> Collection[str]:
        """The windows that `hide_windows` would hide."""

    def hide_windows(self, purpose: HidingReason) -> None: ...

    def show_windows(self, *, take_focus: bool) -> str | None:
        """Show what was hidden, and name the window that should have the keyboard."""


class SceneCapture:
    def __init__(
        self, desktop: Backend, own_windows: OwnWindows | None, permission: PermissionRequest
    ) -> None:
        self.desktop = desktop
        self.own_windows = own_windows
        self.area: DesktopBox | None = None  # the monitor to look at; None for all
        self.also_own: set[int] = set()  # ids of windows that count as ours, such as our terminal
        self.may_be_empty = False  # a blank screen is no fault while no window is open
        self.clean = UncoveredScreen()
        self._permission = permission
        self._depth = 0
        self._unpainted: list[DesktopBox] = []
        self._glanced: tuple[DesktopBox | None, list[DesktopBox]] | None = None

    @property
    def are_own_windows_hidden(self) -> bool:
        return self._depth > 0

    def windows(self) -> list[Window]:
        return [self._marked(window) for window in self.desktop.windows.stack()]

    def all_windows(self) -> list[Window]:
        """Minimised ones too, and no menus or panels."""
        return [self._marked(window) for window in self.desktop.windows.all()]

    def focused(self) -> Window | None:
        window = self.desktop.windows.focused()
        return window and self._marked(window)

    def claim_terminal(self) -> None:
        """Count the terminal that started us as ours: it shows the words to be found, and must not get keys."""
        import psutil

        focused = self.focused()
        with contextlib.suppress(psutil.Error):
            if focused and focused.pid in {parent.pid for parent in psutil.Process().parents()}:
                self.also_own.add(focused.id)

    def pointer(self) -> DesktopPoint | None:
        """None on Wayland until Pointsay has put it somewhere."""
        try:
            return self.desktop.input.position()
        except Unsupported:
            return None

    def receiver(self, windows: Sequence[Window]) -> Window | None:
        """The window that keys are meant for: the focused one or, while that is ours, the next in front."""
        focused = self.focused()
        if focused and not focused.own:
            return focused
        return front_program(windows)

    async def look(self) -> Scene:
        async with self.own_windows_hidden("look"):
            return await asyncio.to_thread(self._scene)

    def grab(self, windows: Sequence[Window], area: DesktopBox | None) -> Frame:
        """A picture in which whatever shows of our windows is one flat colour."""
        frame = self.desktop.capture.grab(area)
        for part in self._covered(windows):
            if box := frame.box_to_image(part).intersection(frame.box):
                frame.image.paste(_BLANKED, box)
        return frame

    def glance(self) -> tuple[Frame | None, list[DesktopBox]]:
        """The live screen, and the parts of it that our windows cover, which are shown as last seen."""
        if not self.desktop.places_windows:  # our windows could be anywhere in the picture
            return self.clean.frame, []
        changes, windows, area = self.desktop.capture.changes(), self.windows(), self.area
        covered = own_parts(windows)
        if self._glanced != (area, covered) or any(without(change, covered) for change in changes):
            self._glanced = None
            frame = self.grab(windows, area)
            if (
                not self.are_own_windows_hidden and own_parts(self.windows()) == covered
            ):  # else ours moved meanwhile
                self.clean.update(frame, covered)
                self._glanced = (area, covered)
        return self.clean.frame, covered

    def likely_scene(self, previous: Scene | None) -> Scene:
        """What a look would probably see, without stepping aside; `previous` while that is good enough."""
        frame, _ = self.glance()
        if frame is None:
            raise DesktopError("The screen has not been seen yet.")
        if previous and (previous.frame is frame or time.time() - previous.frame.time < _FRESH_SECONDS):
            return previous
        return self.with_nodes(frame, [window for window in self.windows() if not window.own])

    @contextlib.asynccontextmanager
    async def own_windows_hidden(self, purpose: HidingReason) -> AsyncIterator[None]:
        """Keep our windows out of the way. Nested uses hide and show them only once."""
        if not self.are_own_windows_hidden:  # it is explained in our window, so that comes first
            await self._permission.obtain()
        is_first, others = not self.are_own_windows_hidden, contextlib.ExitStack()
        own_windows = self.own_windows if is_first else None
        self._depth += 1
        lender = None
        try:
            if is_first and not self.desktop.places_windows:
                await self._clear_the_screen(own_windows, purpose, others)
            elif own_windows:
                await self._hide(own_windows, purpose)
            if is_first and self.desktop.has_one_menu_bar:
                lender = await asyncio.to_thread(self._lend_menu_bar)
            yield
        finally:
            others.close()
            try:
                if own_windows:
                    await self._show_again(own_windows)
                elif lender and purpose == "look":  # a terminal is about to ask its question
                    with contextlib.suppress(DesktopError):
                        await asyncio.to_thread(self.desktop.windows.activate, lender)
            finally:
                self._depth -= 1

    async def focus_own(self, title: str) -> None:
        """Give one of our windows the keyboard. Window managers ignore Qt's own request from behind."""
        deadline = time.monotonic() + _MAPPING_SECONDS
        with contextlib.suppress(DesktopError):
            while self.desktop.places_windows and time.monotonic() < deadline:
                for window in await asyncio.to_thread(self.windows):
                    if _is_ours(window, [title]):
                        return await asyncio.to_thread(self.desktop.windows.activate, window)
                await asyncio.sleep(0.01)
        return None

    def give_keyboard_back(self) -> None:
        """After one of our windows has closed, Windows and macOS leave the keyboard with Pointsay."""
        with contextlib.suppress(DesktopError):
            windows, focused = self.windows(), self.focused()
            front = front_program(windows)
            is_on_top = front and not any(each.own for each in windows[windows.index(front) :])
            if front and is_on_top and not open_menus(windows) and (focused is None or focused.own):
                self.desktop.windows.activate(front)

    async def _clear_the_screen(
        self, own_windows: OwnWindows | None, purpose: HidingReason, until: contextlib.ExitStack
    ) -> None:
        """Where windows have no places, those of every Pointsay process hide.

        No picture is taken before that: a busy GNOME sends none while it animates our progress bar.
        """
        if own_windows:
            own_windows.hide_windows(purpose)
        asking = asyncio.ensure_future(asyncio.to_thread(until.enter_context, signals.others_hidden()))
        try:
            hiding = await asyncio.shield(asking)
        except asyncio.CancelledError:  # the thread goes on, and would keep them hidden for good
            asking.add_done_callback(lambda _: until.close())
            raise
        if own_windows or hiding:
            capture = self.desktop.capture
            await asyncio.to_thread(lambda: await_stillness(capture, capture.grab(), quiet=0.3, patience=0.6))

    async def _hide(self, own_windows: OwnWindows, purpose: HidingReason) -> None:
        capture, windows = self.desktop.capture, await asyncio.to_thread(self.windows)
        movable = [window for window in windows if _is_ours(window, own_windows.movable())]
        if not any(self._hides_something(each, windows) for each in movable):
            return
        before = await asyncio.to_thread(capture.grab)
        own_windows.hide_windows(purpose)
        self._unpainted = await asyncio.to_thread(
            await_uncovering, capture, self.windows, before, movable, windows
        )

    async def _show_again(self, own_windows: OwnWindows) -> None:
        self._unpainted, menus = [], []
        try:
            menus = open_menus(await asyncio.to_thread(self.windows))
        finally:
            wants_keys = own_windows.show_windows(take_focus=not menus)  # taking the focus would close a menu
        if wants_keys is not None:
            await self.focus_own(wants_keys)

    def _lend_menu_bar(self) -> Window | None:
        """Make the program in front the active one, so that its menus show. Returns our window that was."""
        windows, focused = self.windows(), self.focused()
        front = front_program(windows)
        if front is None or open_menus(windows) or (focused and not focused.own):
            return None
        with contextlib.suppress(DesktopError):  # without permission to act, the windows can still be seen
            before = self.desktop.capture.grab()
            self.desktop.windows.activate(front)
            await_stillness(self.desktop.capture, before, quiet=0.1, patience=0.5)
        return focused

    def _hides_something(self, ours: Window, windows: list[Window]) -> bool:
        box = ours.box.intersection(self.area or ours.box)
        return box is not None and any(box.intersection(w.box) for w in windows if not w.own)

    def _covered(self, windows: Sequence[Window]) -> list[DesktopBox]:
        return [*own_parts(windows), *self._unpainted]

    def _marked(self, window: Window) -> Window:
        return replace(window, own=True) if window.id in self.also_own else window

    def _scene(self) -> Scene:
        windows = self.windows()
        frame = self.grab(windows, self.area)
        is_empty = self.may_be_empty and self.desktop.places_windows and not windows
        if not is_empty and is_blank(frame.image):
            raise BlankCapture(
                "The screen shows nothing but one colour. Open the program that you want to use; "
                "if it is open, unlock the screen and run `pointsay doctor`."
            )
        if self.own_windows:
            self.clean.update(frame, self._covered(windows))
        return self.with_nodes(frame, windows)

    def with_nodes(self, frame: Frame, windows: Sequence[Window]) -> Scene:
        ours = {window.id for window in windows if window.own}
        nodes = self.desktop.accessibility.nodes(frame, windows)
        return Scene(frame, tuple(node for node in nodes if node.window not in ours), tuple(windows))


def _is_ours(window: Window, titles: Collection[str]) -> bool:
    return window.own and window.pid == os.getpid() and window.title in titles
