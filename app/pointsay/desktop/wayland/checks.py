"""The checks that are Wayland's own. None of them makes the desktop ask the person anything."""

import contextlib

from pointsay.desktop.atspi.bus import SWITCH_ON
from pointsay.desktop.checks import Check, attempt
from pointsay.desktop.protocols import Backend
from pointsay.desktop.wayland import keymap, spa
from pointsay.desktop.wayland.hotkeys import binds_keys
from pointsay.desktop.wayland.portal import Portal, missing
from pointsay.desktop.wayland.seat import Seat
from pointsay.desktop.wayland.sharing import can_remember
from pointsay.desktop.wayland.wire import Wire
from pointsay.errors import DesktopError

_BY_SCREENSHOT = "so pictures come from the Screenshot portal, which is slower and may flash"


def platform_checks(desktop: Backend) -> list[Check]:
    with contextlib.closing(Portal()) as portal:
        return [
            attempt("Screen sharing", lambda: _sharing(portal)),
            attempt("Video", _video, required=False),
            attempt("Input", lambda: _input(portal)),
            attempt("Keyboard", _keyboard),
            attempt("Active window", lambda: _active_window(desktop), required=False),
            attempt("Hotkeys", lambda: _hotkeys(portal), required=False),
        ]


def _described(portal: Portal, name: str) -> str:
    version = portal.number(name, "version")
    if not version:
        raise missing(name)
    memory = (
        "can remember your consent" if can_remember(portal, name) else "asks each time that Pointsay starts"
    )
    return f"{name} portal, version {version}, which {memory}"


def _sharing(portal: Portal) -> str:
    if not portal.number("ScreenCast", "version") and portal.number("Screenshot", "version"):
        return f"There is no ScreenCast portal, {_BY_SCREENSHOT}"
    return _described(portal, "ScreenCast")


def _video() -> str:
    try:
        spa.library()
    except OSError as error:
        raise DesktopError(f"PipeWire's library is missing, {_BY_SCREENSHOT}. Install pipewire.") from error
    return "PipeWire's library is installed"


def _input(portal: Portal) -> str:
    return _described(portal, "RemoteDesktop")


def _keyboard() -> str:
    keymap.library()
    with contextlib.closing(Wire()) as wire:
        Seat(wire)
    return "The layout can be read; characters that it lacks are pasted, except in secrets"


def _active_window(desktop: Backend) -> str:
    window = desktop.windows.focused()
    if window is None:
        raise DesktopError(
            f"No program says that it is active, so a change of window is noticed by its pixels alone. {SWITCH_ON}"
        )
    return window.app


def _hotkeys(portal: Portal) -> str:
    if not binds_keys(portal):
        raise DesktopError(
            "This desktop has no usable GlobalShortcuts portal, so Pointsay's keys are not heard in other programs. "
            "In the desktop's keyboard settings, bind keys to `pointsay stop`, `pointsay confirm` and "
            "`pointsay quick-bar`. Ending the screen sharing from the panel also stops Pointsay."
        )
    return "GlobalShortcuts portal; the desktop's keyboard settings have the last word on the keys"
