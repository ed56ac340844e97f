"""Puts the Windows backend together."""

from functools import partial

from pointsay.desktop.native.trees import Trees
from pointsay.desktop.protocols import Backend
from pointsay.desktop.win32.api import Api, load
from pointsay.desktop.win32.capture import Win32Capture
from pointsay.desktop.win32.hotkeys import Win32Hotkeys
from pointsay.desktop.win32.input import Win32Input
from pointsay.desktop.win32.listening import listen
from pointsay.desktop.win32.programs import StartMenu
from pointsay.desktop.win32.windows import Win32Windows


def open_win32(api: Api | None = None) -> Backend:
    api = api or load()
    sender, trees = Win32Input(api), Trees()
    hotkeys = Win32Hotkeys(api, sender)

    def close() -> None:
        hotkeys.close()
        trees.close()

    return Backend(
        "Windows",
        Win32Capture(api),
        sender,
        Win32Windows(api, sender.nudge),
        trees,
        hotkeys,
        StartMenu(),
        close,
        listen=partial(listen, api),
    )
