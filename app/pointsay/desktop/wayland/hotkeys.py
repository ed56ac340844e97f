"""Hotkeys from the GlobalShortcuts portal. Ending the screen sharing counts as Stop, with or without it."""

import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence

from dbus_fast import Variant

from pointsay.actions.keys import MODIFIERS
from pointsay.desktop.wayland import keymap
from pointsay.desktop.wayland.portal import Portal
from pointsay.desktop.wayland.sharing import Sharing
from pointsay.desktop.x11 import keysyms
from pointsay.errors import DesktopError, Stopped

_DESCRIPTIONS = {
    "stop": "Stop Pointsay",
    "confirm": "Do the step that Pointsay is showing",
    "quick_bar": "Open Pointsay's quick bar",
}
_MODIFIERS = {
    "ctrl": "CTRL",
    "shift": "SHIFT",
    "alt": "ALT",
    "option": "ALT",
    "win": "LOGO",
    "command": "LOGO",
}


class ShortcutWatch:
    def __init__(self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]) -> None:
        self.chords, self.pressed = chords, pressed
        self.session: str | None = None
        self.ended = threading.Event()


class PortalHotkeys:
    """Keys are bound once Pointsay has control, so that the desktop's dialogs come one after the other."""

    def __init__(self, portal: Portal, sharing: Sharing, just_sent: Callable[[], frozenset[str]]) -> None:
        self._portal, self._sharing, self._just_sent = portal, sharing, just_sent
        self._watches: list[ShortcutWatch] = []
        self._released = threading.Event()
        self._released.set()
        portal.on(None, "Activated", self._on_activated)
        portal.on(None, "Deactivated", lambda *_: self._released.set())
        sharing.on_control.append(self._bind_all)
        sharing.on_ended.append(self._stop_all)

    def watch(
        self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]
    ) -> Callable[[], None]:
        watch = ShortcutWatch(chords, pressed)
        self._watches = [*self._watches, watch]
        if self._sharing.has_control:
            threading.Thread(target=self._bind, args=(watch, watch.ended), daemon=True).start()

        def end() -> None:
            watch.ended.set()
            self._watches = [each for each in self._watches if each is not watch]
            if watch.session:
                self._portal.close_session(watch.session)

        return end

    def wait_for_release(self, timeout: float) -> bool:
        """Only a shortcut's own keys are known here. A release that is never reported is waited for once."""
        released = self._released.wait(timeout)
        self._released.set()
        return released

    def _bind_all(self, stop: threading.Event) -> None:
        for watch in self._watches:
            self._bind(watch, stop)

    def _bind(self, watch: ShortcutWatch, stop: threading.Event) -> None:
        def closed() -> None:
            watch.session = None

        shortcuts = [
            (
                name,
                {
                    "description": Variant("s", _DESCRIPTIONS.get(name, name)),
                    "preferred_trigger": _trigger(keys),
                },
            )
            for name, keys in watch.chords.items()
        ]
        with contextlib.suppress(DesktopError, Stopped):  # the commands and the desktop's own Stop remain
            if watch.session or not self._portal.number("GlobalShortcuts", "version"):
                return
            watch.session = self._portal.create_session("GlobalShortcuts", stop, closed)
            self._portal.request(
                "GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", watch.session, shortcuts, "", stop=stop
            )

    def _on_activated(self, session: str, name: str, *_: object) -> None:
        sent = self._just_sent()
        for watch in self._watches:
            if watch.session != session or name not in watch.chords:
                continue
            # The keys may have been rebound, so any chord of ours may be the cause. Stop gets the doubt.
            if sent and (name != "stop" or sent == set(watch.chords[name])):
                continue
            self._released.clear()
            threading.Thread(target=watch.pressed, args=(name,), daemon=True).start()

    def _stop_all(self) -> None:
        for watch in self._watches:
            if "stop" in watch.chords:
                watch.pressed("stop")


def _trigger(keys: Sequence[str]) -> Variant:
    """A chord as freedesktop's shortcuts specification writes it, such as CTRL+SHIFT+F12."""
    modifiers = [
        _MODIFIERS[key.removesuffix("left").removesuffix("right")] for key in keys if key in MODIFIERS
    ]
    plain = [keymap.name_of(keysyms.of_key(key)) for key in keys if key not in MODIFIERS]
    return Variant("s", "+".join([*modifiers, *plain]))
