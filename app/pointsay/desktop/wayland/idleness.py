"""How long keyboard and mouse have rested, on KDE and other desktops that only say when a rest begins and ends."""

import time

from pointsay.desktop.wayland.wire import Events, New, Wire

_LEAST_SECONDS = 1


class IdleWatch:
    """It knows nothing of the time before it was made. Raises `DesktopError` where the desktop does not say."""

    def __init__(self, wire: Wire) -> None:
        self._since: float | None = None
        self._wire = wire
        events: Events = {0: ("", self._on_idled), 1: ("", self._on_resumed)}
        notifier, seat = wire.bind("ext_idle_notifier_v1", 1), wire.bind("wl_seat", 1)
        wire.send(notifier, 1, New(events), 1000 * _LEAST_SECONDS, seat)  # get_idle_notification

    def seconds(self) -> float:
        self._wire.settle()
        since = self._since
        return 0.0 if since is None else time.monotonic() - since

    def _on_idled(self) -> None:
        self._since = time.monotonic() - _LEAST_SECONDS

    def _on_resumed(self) -> None:
        self._since = None
