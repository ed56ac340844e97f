"""Borrowing the clipboard, for text that no key can type. Every call needs `Seat.focus`."""

import contextlib
import os
import select
import sys
import threading
import time
from collections.abc import Mapping

from pointsay.desktop.wayland.seat import Seat
from pointsay.desktop.wayland.wire import Events, New, Wire
from pointsay.errors import Unsupported

MAX_BYTES = 256 * 2**20

_READ_SECONDS = 10.0
_TEXT_KINDS = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
_NOT_FOR_HISTORIES = {"x-kde-passwordManagerHint": b"secret"}
_NOT_CONTENT = {"TARGETS", "SAVE_TARGETS", "MULTIPLE", "TIMESTAMP", "DELETE"}


class ClipboardOffer:
    """Content of ours on the clipboard, by MIME type."""

    def __init__(self, content: Mapping[str, bytes]) -> None:
        self.content = content
        self.readers = 0
        self.replaced = False
        self.writers: list[threading.Thread] = []

    def on_send(self, kind: str, descriptor: int) -> None:
        def write() -> None:
            with contextlib.suppress(OSError), os.fdopen(descriptor, "wb") as pipe:
                if sys.platform != "win32":
                    os.set_blocking(descriptor, True)
                pipe.write(self.content.get(kind, b""))

        self.readers += kind not in _NOT_FOR_HISTORIES
        self.writers = [
            *filter(threading.Thread.is_alive, self.writers),
            threading.Thread(target=write, daemon=True),
        ]
        self.writers[-1].start()

    def on_cancelled(self) -> None:
        self.replaced, self.content = True, {}


class Clipboard:
    def __init__(self, wire: Wire, seat: Seat) -> None:
        self._wire, self._seat = wire, seat
        self._kinds: dict[int, list[str]] = {}
        self._selection = 0
        self._ours: ClipboardOffer | None = None
        self._manager = wire.bind("wl_data_device_manager", 1)
        events: Events = {0: ("u", self._on_offer), 5: ("u", self._on_selection)}
        self._device = wire.send(self._manager, 1, New(events), seat.id)

    def read(self) -> dict[str, bytes]:
        """Everything on the clipboard. Programs offer a picture in dozens of formats; PNG stands for them."""
        self._wire.settle()
        offer, deadline = self._selection, time.monotonic() + _READ_SECONDS
        kinds = self._kinds.get(offer, [])
        content: dict[str, bytes] = {}
        for kind in kinds:
            converted = kind.startswith("image/") and kind not in ("image/png", "image/svg+xml")
            if kind not in _NOT_CONTENT and not (converted and "image/png" in kinds):
                content[kind] = self._receive(
                    offer, kind, deadline, MAX_BYTES - sum(map(len, content.values()))
                )
        return content

    def put_text(self, text: str) -> ClipboardOffer:
        return self.put(dict.fromkeys(_TEXT_KINDS, text.encode()) | _NOT_FOR_HISTORIES)

    def put(self, content: Mapping[str, bytes]) -> ClipboardOffer:
        """Emptiness is offered too: if the clipboard had no owner, GNOME would bring back the last text."""
        self._ours = offer = ClipboardOffer(content)
        events: Events = {1: ("sh", offer.on_send), 2: ("", offer.on_cancelled)}
        source = self._wire.send(self._manager, 0, New(events))
        for kind in content:
            self._wire.send(source, 0, kind)
        self._wire.send(self._device, 1, source, self._seat.serial)
        self._wire.settle()
        return offer

    def hand_over(self) -> None:
        """Let the desktop finish the copy that it keeps for after this process has gone."""
        for writer in self._ours.writers if self._ours else ():
            writer.join(_READ_SECONDS)

    def _receive(self, offer: int, kind: str, deadline: float, room: int) -> bytes:
        reading, writing = os.pipe()
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            try:
                self._wire.send(offer, 1, kind, descriptors=[writing])
            finally:
                os.close(writing)
            data = bytearray()
            while len(data) <= room and select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
                if not (part := pipe.read(2**20)):
                    return bytes(data)
                data += part
        raise Unsupported(
            "This text has to be pasted, but what is on the clipboard is too large or too slow to keep safe. "
            "Nothing was typed. Copy something small, then try again."
        )

    def _on_offer(self, offer: int) -> None:
        self._kinds[offer] = []
        self._wire.adopt(offer, {0: ("s", self._kinds[offer].append)})

    def _on_selection(self, offer: int) -> None:
        earlier, self._selection = self._selection, offer
        if earlier and earlier != offer:
            self._kinds.pop(earlier, None)
            self._wire.send(earlier, 2)  # destroy
