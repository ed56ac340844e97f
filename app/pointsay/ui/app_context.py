"""What every tab shares: the services, the live picture, the hotkeys, and one place where faults are shown."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from pointsay.bootstrap import Services
from pointsay.control.log import Entry
from pointsay.desktop import signals
from pointsay.errors import PointsayError, Stopped
from pointsay.practice.window import PracticeWindow
from pointsay.session import Session
from pointsay.settings import Settings
from pointsay.ui.notice import NoticeAction
from pointsay.ui.own_windows import QtOwnWindows, show_window
from pointsay.ui.preview.live_view import LiveView
from pointsay.ui.window import MainWindow
from pointsay.ui.window_state import save_habits

_HIDING_SECONDS = 3.0  # longer than the other process waits, so that it reports a frozen window


class AppContext(QObject):
    hotkey = Signal(str)  # quick_bar, confirm or stop; also sent by the Stop button
    settings_changed = Signal()
    flow_wanted = Signal(str, list)  # a name to suggest, and log entries
    _way_wanted = Signal(bool, object)

    def __init__(self, window: MainWindow, services: Services, own_windows: QtOwnWindows) -> None:
        super().__init__()
        self.window = window
        self.services = services
        self.controller = services.controller
        self.session = Session(services)
        self.live = LiveView(self.controller.scene_capture)
        self.live.monitor = window.window_state.monitor
        self.own_windows = own_windows
        self._practice: PracticeWindow | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self.controller.hotkey_listeners.append(self.hotkey.emit)
        self.session.listeners.append(self.live.wake)
        window.view_changed.connect(self.live.wake)
        self._way_wanted.connect(self._make_way)
        self._stop_making_way = signals.make_way(self._on_way_wanted)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run `work` in the background. Its faults are shown, and it is cancelled when the window closes."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_done)
        return task

    def tell(self, text: str, tone: str = "", offer: NoticeAction | None = None) -> None:
        self.window.notice.tell(text, tone, offer)

    def can_see(self, widget: QWidget) -> bool:
        return widget.isVisible() and not self.window.isMinimized()

    def key_words(self, hotkey: str) -> str:
        return self.services.key_words(hotkey)

    def stop(self) -> None:
        self.controller.stop()
        self.hotkey.emit("stop")

    def bring_forward(self) -> None:
        """Show the window and give it the keyboard; if a step is under way, once that is over."""
        if self.controller.scene_capture.are_own_windows_hidden:
            self.own_windows.set_showing(self.window, True)
            return
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        show_window(self.window, activate=True)
        self.spawn(self.controller.scene_capture.focus_own(self.window.windowTitle()))

    def make_flow(self, entries: list[Entry], name: str = "") -> None:
        """Turn to the Flows tab with a new flow of these steps, given oldest first."""
        self.window.open_tab("Flows")
        self.flow_wanted.emit(name, entries)

    def open_practice(self) -> PracticeWindow:
        """The practice window, which is started unless it is open. It closes with this window."""
        if not (self._practice and self._practice.is_open):
            self._practice = PracticeWindow()
        return self._practice

    async def save_settings(self, settings: Settings) -> None:
        await asyncio.to_thread(self.services.save, settings)
        self.settings_changed.emit()

    async def save_habits(self) -> None:
        window_state = self.window.window_state
        window_state.geometry = self.window.geometry_text()
        window_state.monitor = self.live.monitor
        await asyncio.to_thread(save_habits, window_state)

    async def refresh_picture(self) -> None:
        self.controller.resume()
        await self.controller.look()
        self.live.wake()

    async def close(self) -> None:
        self._stop_making_way()
        self.controller.hotkey_listeners.clear()
        self.services.log.listeners.clear()
        self.session.listeners.clear()
        self.controller.stop()
        await self.save_habits()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self.session.close(), *self._tasks, return_exceptions=True)
        if self._practice:
            await asyncio.to_thread(self._practice.close)
        await asyncio.to_thread(self.services.close)

    def _on_way_wanted(self, wanted: bool) -> None:
        """On the listener's thread. The other process looks as soon as this returns."""
        done = threading.Event()
        self._way_wanted.emit(wanted, done)
        done.wait(_HIDING_SECONDS)

    def _make_way(self, wanted: bool, done: threading.Event) -> None:
        self.own_windows.make_way(wanted)
        done.set()

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, PointsayError):
            self.tell(str(error), "" if isinstance(error, Stopped) else "danger")
        elif error:
            task.get_loop().call_exception_handler({"message": "Unexpected fault", "exception": error})
