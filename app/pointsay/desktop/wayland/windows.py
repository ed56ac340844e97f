"""What can be done with windows on Wayland, where only the person may move the keyboard."""

import contextlib

from pointsay.desktop.protocols import Input
from pointsay.desktop.wayland.active_window import ActiveWindow
from pointsay.screen.scene import Window


class WaylandWindows:
    def __init__(self, active: ActiveWindow, sender: Input) -> None:
        self._active, self._sender = active, sender

    def stack(self) -> list[Window]:
        window = self.focused()
        return [window] if window else []

    def all(self) -> list[Window]:
        return self._active.listed()

    def focused(self) -> Window | None:
        return self._active.focused()

    def activate(self, window: Window) -> None:
        self._active.await_active(window)

    def close(self, window: Window) -> None:
        """With the desktop's own shortcut, which reaches only the active window."""
        self.activate(window)
        with contextlib.ExitStack() as held:
            for key in ("alt", "f4"):
                held.callback(self._sender.key, key, down=False)
                self._sender.key(key, down=True)
