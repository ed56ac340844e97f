"""Capture, input, windows, accessibility and hotkeys, with one backend for each platform."""

import os
import sys
from typing import TYPE_CHECKING

from pointsay.errors import NoDisplay

if TYPE_CHECKING:
    from pointsay.desktop.protocols import Backend

APP_ID = "org.pointsay.Pointsay"
"""The name of Pointsay's desktop entry, by which a Linux desktop knows it."""


def is_wayland() -> bool:
    session = os.environ.get("XDG_SESSION_TYPE")
    # An X11 session may inherit a stale WAYLAND_DISPLAY, so its own word counts for more.
    return session == "wayland" or (session != "x11" and bool(os.environ.get("WAYLAND_DISPLAY")))


def open_desktop() -> "Backend":
    """Connect to the desktop that this process runs on. Call `close` on it when done."""
    if sys.platform == "win32":
        from pointsay.desktop.win32.backend import open_win32

        return open_win32()
    if sys.platform == "darwin":
        from pointsay.desktop.macos.backend import open_macos

        return open_macos()
    if is_wayland():
        from pointsay.desktop.wayland.backend import open_wayland

        return open_wayland()
    if not os.environ.get("DISPLAY"):
        raise NoDisplay(
            "There is no display: DISPLAY is not set. Run Pointsay in a desktop session, "
            "or try `pointsay demo`, which brings a virtual one."
        )

    from pointsay.desktop.x11.backend import open_x11

    return open_x11(os.environ["DISPLAY"])
