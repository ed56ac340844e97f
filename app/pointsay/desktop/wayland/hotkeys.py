"""Hotkeys from the GlobalShortcuts portal. Ending the screen sharing counts as Stop, with or without it."""

import logging
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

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
_GTK_CHORD = re.compile(r"(?:<\w+>)+\w+")
_log = logging.getLogger(__name__)


class ShortcutWatch:
    def __init__(self, chords: Mapping[str, Sequence[str]], pressed: Callable[[str], None]) -> None:
        self.chords, self.pressed = chords, pressed
        self.session: str | None = None
        self.bound: dict[str, Sequence[str]] = {}
        self.ended = threading.Event()


class PortalHotkeys:
    """Keys are bound once Pointsay has control, so that the desktop's dialogs come one after the other."""

    def __init__(self, portal: Portal, sharing: Sharing, just_sent: Callable[[], frozenset[str]]) -> None:
        self._portal, self._sharing, self._just_sent = portal, sharing, just_sent
        self._watches: list[ShortcutWatch] = []
        self._released = threading.Event()
        self._released.set()
        portal.on(None, "Activated", self._on_activated)
        portal.on(None, "ShortcutsChanged", self._on_changed)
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

    def bound_key(self, name: str) -> Sequence[str] | None:
        return next((watch.bound[name] for watch in reversed(self._watches) if name in watch.bound), None)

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
            watch.session, watch.bound = None, {}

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
        try:
            if watch.session or not binds_keys(self._portal):
                return
            watch.session = self._portal.create_session("GlobalShortcuts", stop, closed)
            known = self._restored(watch.session, stop)
            if not watch.chords.keys() <= dict(known).keys():
                known = self._portal.request(
                    "GlobalShortcuts.BindShortcuts", "oa(sa{sv})s", watch.session, shortcuts, "", stop=stop
                ).get("shortcuts", [])
            watch.bound = _bound(known)
        except (DesktopError, Stopped) as error:  # the commands and the desktop's own Stop remain
            _log.info("No keys were bound: %s", error)

    def _restored(self, session: str, stop: threading.Event) -> list[Any]:
        """Plasma up to 6.3 brings earlier keys back by itself, and opens its settings each time that it is asked."""
        if not (self._portal.plasma and self._portal.plasma < (6, 4)):
            return []
        return list(
            self._portal.request("GlobalShortcuts.ListShortcuts", "o", session, stop=stop).get(
                "shortcuts", ()
            )
        )

    def _on_changed(self, session: str, shortcuts: list[Any]) -> None:
        for watch in self._watches:
            if watch.session == session:
                watch.bound = _bound(shortcuts)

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


def binds_keys(portal: Portal) -> bool:
    """Plasma 5 has the portal in an earlier form. Asked in today's, it binds nothing and opens its settings."""
    return bool(portal.number("GlobalShortcuts", "version")) and (portal.plasma or (6, 0)) >= (6, 0)


def _bound(shortcuts: list[Any]) -> dict[str, Sequence[str]]:
    """A shortcut that the person has switched off is listed without a trigger."""
    described = {name: str(facts.get("trigger_description", "")) for name, facts in shortcuts}
    return {name: _keys_in(description) for name, description in described.items() if description}


def _keys_in(description: str) -> list[str]:
    """GNOME says "Press <Shift><Control>F12", and KDE "Ctrl+Shift+F12, Pause"."""
    if found := _GTK_CHORD.search(description):
        *modifiers, key = re.findall(r"\w+", found[0].lower().replace("control", "ctrl"))
        return [*sorted(modifiers, key=lambda modifier: modifier != "ctrl"), key]
    return re.split(r"\+(?=.)", description.removeprefix("Press ").split(", ")[0].lower())


def _trigger(keys: Sequence[str]) -> Variant:
    """A chord as freedesktop's shortcuts specification writes it, such as CTRL+SHIFT+F12."""
    modifiers = [
        _MODIFIERS[key.removesuffix("left").removesuffix("right")] for key in keys if key in MODIFIERS
    ]
    plain = [keymap.name_of(keysyms.of_key(key)) for key in keys if key not in MODIFIERS]
    return Variant("s", "+".join([*modifiers, *plain]))
