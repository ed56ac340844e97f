"""Puts the macOS backend together."""

from functools import partial

from pointsay.desktop.macos.capture import MacCapture
from pointsay.desktop.macos.frameworks import Frameworks, load
from pointsay.desktop.macos.hotkeys import MacHotkeys
from pointsay.desktop.macos.input import MacInput
from pointsay.desktop.macos.keys import KeyboardLayout
from pointsay.desktop.macos.listening import listen
from pointsay.desktop.macos.permissions import MacPermission
from pointsay.desktop.macos.programs import Applications
from pointsay.desktop.macos.windows import MacWindows
from pointsay.desktop.native.trees import Trees
from pointsay.desktop.protocols import Backend


def open_macos(mac: Frameworks | None = None, layout: KeyboardLayout | None = None) -> Backend:
    mac, layout = mac or load(), layout or KeyboardLayout()
    permission = MacPermission(mac)
    capture = MacCapture(mac, permission)
    windows = MacWindows(mac, permission, capture)
    trees = Trees(windows.ask_for_tree)
    sender = MacInput(mac, permission, layout, windows.prepare_click)
    hotkeys = MacHotkeys(mac, permission, layout, sender)

    def close() -> None:
        hotkeys.close()
        trees.close()

    return Backend(
        "macOS",
        capture,
        sender,
        windows,
        trees,
        hotkeys,
        Applications(mac),
        close,
        permission,
        has_one_menu_bar=True,
        listen=partial(listen, mac, permission),
    )
