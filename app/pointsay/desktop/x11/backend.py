"""Puts the X11 parts together."""

from functools import partial

from pointsay.desktop.atspi.reader import AtSpi
from pointsay.desktop.desktop_entries import DesktopEntries
from pointsay.desktop.protocols import Backend
from pointsay.desktop.x11.capture import X11Capture
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.hotkeys import X11Hotkeys
from pointsay.desktop.x11.input import X11Input
from pointsay.desktop.x11.keyboard import X11Keyboard
from pointsay.desktop.x11.listening import listen
from pointsay.desktop.x11.windows import X11Windows
from pointsay.errors import Unsupported


def open_x11(display: str) -> Backend:
    # Input and damage each wait for events of their own, so they cannot share a connection.
    queries, sending, damage = connections = [X11Connection(display) for _ in range(3)]
    with queries.use() as server:
        is_xwayland = server.display.query_extension("XWAYLAND") is not None
    if is_xwayland:  # under sudo or ssh the environment does not give it away
        queries.close()
        raise Unsupported(
            "This display is Xwayland, through which a Wayland desktop cannot be seen or controlled. "
            "Start Pointsay as the desktop's own user, with the session's WAYLAND_DISPLAY and XDG_SESSION_TYPE."
        )
    windows, keyboard = X11Windows(queries), X11Keyboard(sending)
    hotkeys, accessibility = X11Hotkeys(queries, keyboard), AtSpi(windows.outlines)

    def close() -> None:
        hotkeys.close()
        accessibility.close()
        for connection in connections:
            connection.close()

    capture = X11Capture(damage)
    hands = X11Input(sending, keyboard)
    hands.recover()
    return Backend(
        "X11", capture, hands, windows, accessibility, hotkeys, DesktopEntries(), close,
        is_holding_click=hands.is_holding_click, await_keys=keyboard.await_keys, listen=partial(listen, queries),
    )  # fmt: skip
