"""The person's consent, and the portal session that it opens."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbus_fast import Variant

from pointsay.desktop.wayland import layout
from pointsay.desktop.wayland.portal import Options, Portal, Refused, missing
from pointsay.errors import DamagedFile, DesktopError, NewerFile, StorageError
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.storage import data_dir, read_versioned, write_versioned

_VERSION = 1
_KEYBOARD_AND_POINTER = 3
_MONITORS = 1
_UNTIL_REVOKED = 2
_REMEMBERS_FROM = {"ScreenCast": 4, "RemoteDesktop": 2}
_PLASMA_NAMING_STREAMS = (6, 3)
_LEFT_SHIFT = 42
_SETTLE_SECONDS = 0.4

_STAYS_HERE = "Pictures stay on this computer unless you connect a model."
_TO_SEE = f"Your desktop is about to ask whether Pointsay may see the screen. Choose Share.\n\n{_STAYS_HERE}"
_TO_CONTROL = (
    "Your desktop is about to ask whether Pointsay may see the screen and use the mouse and keyboard. "
    "Switch on “Allow remote interaction” if it is offered, select the monitors, and choose Share.\n\n"
    f"{_STAYS_HERE} Ending the sharing from the desktop's panel stops Pointsay at once."
)
_ENDED = (
    "Screen sharing has ended: it was switched off, the screen was locked, or the monitors changed. "
    "Allow it again to go on."
)


@dataclass(frozen=True)
class Stream:
    """One shared monitor, as a PipeWire node. Unless it `is_placed` by the portal, its place is a guess."""

    node: int
    box: DesktopBox
    is_placed: bool = True
    has_mapping: bool = False  # which ties it to a device of libei


@dataclass(frozen=True)
class PortalSession:
    handle: str
    streams: tuple[Stream, ...]
    control: bool


class Sharing:
    """After a refusal or a withdrawal only `obtain` asks again, so that a loop cannot pester the person."""

    def __init__(self, portal: Portal) -> None:
        self.on_ended: list[Callable[[], None]] = []
        self.on_control: list[Callable[[threading.Event], None]] = []
        self._portal = portal
        self._session: PortalSession | None = None
        self._denial: str | None = None
        self._asking = threading.RLock()
        self._casts = bool(portal.number("ScreenCast", "version"))

    def explanation(self, *, control: bool) -> str | None:
        kind = _kind(control)
        if self._granted(control) or not self._portal.number(kind, "version"):
            return None
        if self._denial is None and can_remember(self._portal, kind) and kind in _tokens():
            return None
        again = (
            "" if can_remember(self._portal, kind) else " This desktop asks each time that Pointsay starts."
        )
        return (_TO_CONTROL if control else _TO_SEE) + again

    def obtain(self, *, control: bool, stop: threading.Event) -> None:
        with self._asking:
            if self._granted(control) or not (control or self._casts):
                return
            try:
                session = self._open(control, stop)
            except Refused as error:
                wish = "use the mouse and keyboard" if control else "see the screen"
                self._denial = f"Pointsay may not {wish}. {error} Try again, and choose Share."
                raise Refused(self._denial) from error
            earlier, self._session, self._denial = self._session, session, None
            if earlier:
                self._portal.close_session(earlier.handle)
            if control:
                self._wake_devices(session)
                for listener in self.on_control:
                    listener(stop)
            time.sleep(_SETTLE_SECONDS)  # the dialog fades, and programs learn of the new devices

    def to_see(self) -> PortalSession | None:
        """None where there is no ScreenCast portal."""
        return self._need(control=False) if self._casts else None

    def to_control(self) -> PortalSession:
        return self._need(control=True)

    @property
    def has_control(self) -> bool:
        return self._granted(control=True) is not None

    def close(self) -> None:
        session, self._session, self._denial = self._session, None, _ENDED
        if session:
            self._portal.close_session(session.handle)

    def _granted(self, control: bool) -> PortalSession | None:
        session = self._session
        return session if session and (session.control or not control) else None

    def _need(self, *, control: bool) -> PortalSession:
        if not self._granted(control):
            with self._asking:
                if self._denial is None:
                    self.obtain(control=control, stop=threading.Event())
        if session := self._granted(control):
            return session
        raise Refused(self._denial)

    def _open(self, control: bool, stop: threading.Event) -> PortalSession:
        kind = _kind(control)
        for portal in dict.fromkeys((kind, "ScreenCast")):
            if not self._portal.number(portal, "version"):
                raise missing(portal)
        handle: str = self._portal.create_session(kind, stop, lambda: self._on_closed(handle))
        try:
            self._select(handle, kind, stop)
            results = self._portal.request(f"{kind}.Start", "os", handle, "", stop=stop)
            streams = _streams(results)
            lacking = control and ~results.get("devices", 0) & _KEYBOARD_AND_POINTER
            _remember(kind, None if lacking else results.get("restore_token"))
            if lacking:
                raise Refused("The screen was shared, but “Allow remote interaction” has to be on as well.")
        except BaseException:
            self._portal.close_session(handle)
            raise
        return PortalSession(handle, streams, control)

    def _select(self, handle: str, kind: str, stop: threading.Event) -> None:
        memory: Options = {}
        if can_remember(self._portal, kind):
            memory["persist_mode"] = Variant("u", _UNTIL_REVOKED)
            if token := _tokens().get(kind):
                memory["restore_token"] = Variant("s", token)
                _remember(kind, None)  # it works once, and one that the portal rejects must not come back
        # The pointer's place is not asked for: with it, GNOME 43 loses frames and the picture goes stale.
        sources = {"types": Variant("u", _MONITORS), "multiple": Variant("b", True)}
        if kind == "RemoteDesktop":
            # Older Plasma moves the pointer on the last of several streams, whichever is named.
            # Asked for one, it shares all the monitors as one.
            if (self._portal.plasma or _PLASMA_NAMING_STREAMS) < _PLASMA_NAMING_STREAMS:
                sources["multiple"] = Variant("b", False)
            devices = Variant("u", _KEYBOARD_AND_POINTER)
            self._portal.request(
                "RemoteDesktop.SelectDevices", "o", handle, stop=stop, types=devices, **memory
            )
        else:
            sources |= memory
        self._portal.request("ScreenCast.SelectSources", "o", handle, stop=stop, **sources)

    def _wake_devices(self, session: PortalSession) -> None:
        """GNOME makes its virtual mouse and keyboard on their first event, which is lost."""
        self._portal.call("RemoteDesktop.NotifyPointerMotion", "oa{sv}dd", session.handle, {}, 0.0, 0.0)
        for state in (1, 0):
            self._portal.call(
                "RemoteDesktop.NotifyKeyboardKeycode", "oa{sv}iu", session.handle, {}, _LEFT_SHIFT, state
            )

    def _on_closed(self, handle: str) -> None:
        if self._session and self._session.handle == handle:
            self._denial, self._session = _ENDED, None
            for listener in self.on_ended:
                threading.Thread(target=listener, daemon=True).start()


def can_remember(portal: Portal, kind: str) -> bool:
    return portal.number(kind, "version") >= _REMEMBERS_FROM[kind]


def _kind(control: bool) -> str:
    return "RemoteDesktop" if control else "ScreenCast"


def _streams(results: dict[str, Any]) -> tuple[Stream, ...]:
    shared = dict(results.get("streams", ()))
    if not shared:
        raise Refused("No monitor was selected.")
    if not all("size" in facts for facts in shared.values()):
        raise DesktopError("The desktop did not say how large the monitor is. Choose an X11 session.")
    if is_placed := all("position" in facts for facts in shared.values()):
        boxes = [Box(0, 0, *facts["size"]).moved(*facts["position"]) for facts in shared.values()]
    else:
        boxes = layout.place([tuple(facts["size"]) for facts in shared.values()], layout.compositor_outputs())
    streams = (
        Stream(node, DesktopBox(box), is_placed, bool(facts.keys() & {"mapping_id", "mapping-id"}))
        for (node, facts), box in zip(shared.items(), boxes, strict=True)
    )
    return tuple(sorted(streams, key=lambda stream: stream.box))


def _token_file() -> Path:
    return data_dir() / "wayland-consent.json"


def _tokens() -> dict[str, str]:
    """Losing them costs only a dialog, so a file that cannot be read counts as empty."""
    with contextlib.suppress(DamagedFile, NewerFile):
        content = read_versioned(_token_file(), _VERSION) or {}
        return {kind: content[kind] for kind in _REMEMBERS_FROM if isinstance(content.get(kind), str)}
    return {}


def _remember(kind: str, token: str | None) -> None:
    tokens = _tokens()
    if tokens.get(kind) == token:
        return
    with contextlib.suppress(NewerFile, StorageError):
        with contextlib.suppress(DamagedFile):
            read_versioned(_token_file(), _VERSION)  # a later release's file stays as it is
        write_versioned(_token_file(), _VERSION, {k: v for k, v in (tokens | {kind: token}).items() if v})
