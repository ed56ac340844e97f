"""Screen Recording and Accessibility. Without them macOS shows only the wallpaper, and drops input unsaid.

Accessibility brings Input Monitoring with it, unless that has been switched off. Then an event tap is made
without an error, and hears nothing.
"""

import sys
import threading
import time

from pointsay.desktop.macos.frameworks import Frameworks
from pointsay.errors import DesktopError, Stopped

_WAIT_SECONDS = 180.0
_PANE = "x-apple.systempreferences:com.apple.preference.security?Privacy_"


def _switch_on(pane: str) -> str:
    # macOS gives a permission to the app that started the process, such as Terminal.
    app = (
        "Pointsay"
        if getattr(sys, "frozen", False)
        else "the app that you start Pointsay from, such as Terminal"
    )
    return f"In System Settings > Privacy & Security > {pane}, switch on {app}"


class MacPermission:
    def __init__(self, mac: Frameworks) -> None:
        self._mac = mac
        self._asked_to_hear = False

    def explanation(self, *, control: bool) -> str | None:
        steps = []
        if control and not self.may_control():
            steps.append(f"To click and type, Pointsay needs your permission. {_switch_on('Accessibility')}.")
        if control and self._should_ask_to_hear():
            steps.append(
                f"To hear the stop key, Pointsay needs your permission. {_switch_on('Input Monitoring')}, "
                "then quit it and open it again."
            )
        if not self.may_see():
            steps.append(
                f"To see the screen, Pointsay needs your permission. {_switch_on('Screen Recording')}, "
                "then quit it and open it again."
            )
        return "\n\n".join(steps) or None

    def obtain(self, *, control: bool, stop: threading.Event) -> None:
        """Accessibility comes first: it takes effect at once, while Screen Recording needs a restart."""
        services = self._mac.services
        if control and self._should_ask_to_hear():
            self._asked_to_hear = True
            if not self._mac.quartz.CGRequestListenEventAccess():
                self._open_pane("ListenEvent")
        if control and not self.may_control():
            services.AXIsProcessTrustedWithOptions({services.kAXTrustedCheckOptionPrompt: True})
            self._open_pane("Accessibility")
            deadline = time.monotonic() + _WAIT_SECONDS
            while not self.may_control() and time.monotonic() < deadline:
                if stop.wait(0.25):
                    raise Stopped
            self.require_control()
        if not self.may_see() and not self._mac.quartz.CGRequestScreenCaptureAccess():
            self._open_pane("ScreenCapture")
            self.require_sight()

    def may_see(self) -> bool:
        return bool(self._mac.quartz.CGPreflightScreenCaptureAccess())

    def may_control(self) -> bool:
        return bool(self._mac.services.AXIsProcessTrusted())

    def require_sight(self) -> None:
        if not self.may_see():
            raise DesktopError(
                f"macOS does not let Pointsay see the screen. {_switch_on('Screen Recording')}, "
                "then quit it and open it again."
            )

    def require_control(self) -> None:
        if not self.may_control():
            raise DesktopError(
                f"macOS does not let Pointsay click or type. {_switch_on('Accessibility')}. "
                "If it is on already, remove it from the list and add it again."
            )

    def require_hearing(self, what: str = "the stop key") -> None:
        self.require_control()
        if not self._mac.quartz.CGPreflightListenEventAccess():
            raise DesktopError(
                f"macOS does not let Pointsay hear {what}. {_switch_on('Input Monitoring')}, "
                "then quit it and open it again."
            )

    def _should_ask_to_hear(self) -> bool:
        """Only once: the Stop button and `pointsay stop` work without it."""
        is_deaf = self.may_control() and not self._mac.quartz.CGPreflightListenEventAccess()
        return is_deaf and not self._asked_to_hear

    def _open_pane(self, name: str) -> None:
        """macOS shows its own prompt only the first time that it is asked."""
        quartz = self._mac.quartz
        with self._mac.pool():
            quartz.NSWorkspace.sharedWorkspace().openURL_(quartz.NSURL.URLWithString_(_PANE + name))
