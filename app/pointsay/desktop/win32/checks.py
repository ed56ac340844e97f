"""The doctor's checks for Windows."""

from pointsay.desktop.checks import Check, attempt
from pointsay.desktop.native.checks import tree_check
from pointsay.desktop.protocols import Backend
from pointsay.desktop.win32.api import Api, load
from pointsay.desktop.win32.windows import refuse_elevated


def platform_checks(desktop: Backend) -> list[Check]:
    return [
        attempt("Input", lambda: f"The pointer is at {tuple(desktop.input.position())}"),
        attempt("Rights", lambda: _rights(load(), desktop), required=False),
        tree_check(),
    ]


def _rights(api: Api, desktop: Backend) -> str:
    for window in desktop.windows.stack():
        refuse_elevated(api, window.id)
    return "No program on the screen has more rights than Pointsay"
