"""Puts the Wayland backend together. Nothing is asked of the person until it is used."""

import contextlib

from pointsay.desktop.desktop_entries import DesktopEntries
from pointsay.desktop.protocols import Backend
from pointsay.desktop.wayland.active_window import ActiveWindow
from pointsay.desktop.wayland.capture import PortalCapture
from pointsay.desktop.wayland.hotkeys import PortalHotkeys
from pointsay.desktop.wayland.input import PortalInput
from pointsay.desktop.wayland.portal import Portal
from pointsay.desktop.wayland.sharing import Sharing
from pointsay.desktop.wayland.windows import WaylandWindows


def open_wayland() -> Backend:
    with contextlib.ExitStack() as parts:
        portal = parts.enter_context(contextlib.closing(Portal()))
        sharing = parts.enter_context(contextlib.closing(Sharing(portal)))
        capture = parts.enter_context(contextlib.closing(PortalCapture(portal, sharing)))
        active = parts.enter_context(contextlib.closing(ActiveWindow(portal)))
        sender = PortalInput(portal, sharing, capture, active)
        parts.callback(sender.close)
        hotkeys = PortalHotkeys(portal, sharing, sender.just_sent)
        close = parts.pop_all().close
    return Backend(
        "Wayland", capture, sender, WaylandWindows(active, sender), active, hotkeys, DesktopEntries(),
        close, sharing, places_windows=False,
    )  # fmt: skip
