"""The checks that are X11's own."""

import contextlib
import os

from pointsay.desktop.atspi.bus import SWITCH_ON
from pointsay.desktop.checks import Check, attempt
from pointsay.desktop.protocols import Backend
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.windows import manager_name
from pointsay.desktop.x11.xkb import Xkb
from pointsay.errors import DesktopError


def platform_checks(desktop: Backend) -> list[Check]:
    with contextlib.closing(X11Connection(os.environ["DISPLAY"])) as connection:
        return [
            attempt("Input", lambda: _input(desktop, connection)),
            attempt("Window manager", lambda: _manager(connection), required=False),
            attempt("Accessibility", lambda: _accessibility(desktop), required=False),
        ]


def _input(desktop: Backend, connection: X11Connection) -> str:
    x, y = desktop.input.position()
    with connection.use() as server:
        spare = len(Xkb(server).keymap().spare)
    return f"The pointer is at ({x}, {y}); {spare} spare keys for characters that the layout lacks"


def _manager(connection: X11Connection) -> str:
    with connection.use() as server:
        name = manager_name(server)
    if not name:
        raise DesktopError("None is running, so keys may go to the wrong window. Start one, such as openbox.")
    return name


def _accessibility(desktop: Backend) -> str:
    nodes = desktop.accessibility.nodes(desktop.capture.grab(), desktop.windows.stack())
    if not nodes:
        raise DesktopError(
            f"No open program lists its controls, so Pointsay goes by the picture alone. {SWITCH_ON}"
        )
    return f"{len(nodes)} controls in {', '.join(sorted({node.app for node in nodes}))}"
