"""What works on this machine, for `pointsay doctor`. Nothing is clicked, typed or changed."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from pointsay.desktop import is_wayland, open_desktop
from pointsay.desktop.protocols import Backend
from pointsay.errors import BlankCapture, PointsayError
from pointsay.screen.images import is_blank
from pointsay.settings.hotkeys import HotkeySettings


@dataclass(frozen=True)
class Check:
    """Pointsay is of use without the checks that are not `required`. `remedy` is empty when all is well."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""
    required: bool = True


def run_checks() -> list[Check]:
    try:
        desktop = open_desktop()
    except PointsayError as error:
        return [failure("Display", error)]
    try:
        if is_wayland():  # a capture would bring up the desktop's dialog before it has been explained
            from pointsay.desktop.wayland.checks import platform_checks

            return [Check("Display", True, desktop.name), *platform_checks(desktop)]
        checks = [
            Check("Display", True, desktop.name),
            attempt("Monitors", lambda: _monitors(desktop)),
            attempt("Capture", lambda: _capture(desktop)),
            *_platform_checks(desktop),
        ]
        if not any(check.name == "Hotkeys" for check in checks):
            checks.append(attempt("Hotkeys", lambda: _hotkeys(desktop), required=False))
        return checks
    finally:
        desktop.close()


def attempt(name: str, probe: Callable[[], str], *, required: bool = True) -> Check:
    """`probe` says what it found, or raises an error that gives the cause and then the next step."""
    try:
        return Check(name, True, probe(), required=required)
    except PointsayError as error:
        return failure(name, error, required=required)


def failure(name: str, error: PointsayError, *, required: bool = True) -> Check:
    cause, _, remedy = str(error).partition(". ")
    return Check(name, False, cause.removesuffix(".") + ".", remedy, required)


def _platform_checks(desktop: Backend) -> list[Check]:
    if sys.platform == "win32":
        from pointsay.desktop.win32.checks import platform_checks
    elif sys.platform == "darwin":
        from pointsay.desktop.macos.checks import platform_checks
    else:
        from pointsay.desktop.x11.checks import platform_checks

    return platform_checks(desktop)


def _monitors(desktop: Backend) -> str:
    return "; ".join(
        f"{monitor.name}: {monitor.box.width}x{monitor.box.height} at ({monitor.box.left}, {monitor.box.top})"
        for monitor in desktop.capture.monitors()
    )


def _capture(desktop: Backend) -> str:
    image = desktop.capture.grab().image
    if is_blank(image):
        raise BlankCapture(
            "The picture of the screen is one flat colour. Unlock the screen and open a window."
        )
    return f"{image.width}x{image.height} pixels"


def _hotkeys(desktop: Backend) -> str:
    desktop.hotkeys.watch(HotkeySettings().chords(), lambda _: None)()
    return "Keys can be heard from any program"
