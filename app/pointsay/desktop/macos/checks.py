"""The doctor's checks for macOS. Capture, which every platform checks, tells of Screen Recording."""

from pointsay.desktop.checks import Check, attempt
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.native.checks import tree_check
from pointsay.desktop.protocols import Backend
from pointsay.errors import DesktopError


def platform_checks(desktop: Backend) -> list[Check]:
    return [
        attempt("Input", lambda: _input(desktop)),
        attempt("Keyboard", lambda: _keyboard(desktop)),
        tree_check(),
        attempt("Hotkeys", lambda: _hotkeys(desktop), required=False),
    ]


def _input(desktop: Backend) -> str:
    assert isinstance(desktop.permission, MacPermission)
    desktop.permission.require_control()
    return "macOS lets Pointsay click and type"


def _hotkeys(desktop: Backend) -> str:
    assert isinstance(desktop.permission, MacPermission)
    desktop.permission.require_hearing()
    return "macOS lets Pointsay hear its keys, except while a password field has the keyboard"


def _keyboard(desktop: Backend) -> str:
    if not all(map(desktop.input.has_key, "acsvxz")):
        raise DesktopError("The keyboard layout lacks letters that shortcuts use. Add the ABC input source.")
    return "The layout can be read, so shortcuts get the right keys"
