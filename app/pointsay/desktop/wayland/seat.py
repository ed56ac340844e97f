"""The compositor's keyboard: its layouts, and a moment of its focus.

Wayland shows the layout in use, Caps Lock and the clipboard only to the window that has the keyboard.
"""

import contextlib
import mmap
import os
import tempfile
import time
from collections.abc import Iterator

from pointsay.desktop.protocols import APP_CLASS
from pointsay.desktop.wayland.keymap import Keymap, LayoutState
from pointsay.desktop.wayland.wire import Events, New, Wire
from pointsay.errors import DesktopError

_HAS_KEYBOARD = 2
_FOCUS_SECONDS = 3.0
_RETURN_SECONDS = 0.1  # for the program to notice that it has the keyboard again


class Seat:
    def __init__(self, wire: Wire) -> None:
        self.serial = 0  # of the latest focus, which requests for the clipboard have to name
        self._wire = wire
        self._keyboard: int | None = None
        self._text: bytes | None = None
        self._keymap: tuple[bytes, Keymap] | None = None
        self._focused = False
        self._state: LayoutState | None = None
        self._capabilities = 0
        self._compositor = wire.bind("wl_compositor", 1)
        self._memory = wire.bind("wl_shm", 1)
        self._shell: int = wire.bind(
            "xdg_wm_base", 1, {0: ("u", lambda ping: wire.send(self._shell, 3, ping))}
        )
        self.id = wire.bind("wl_seat", 3, {0: ("u", self._on_capabilities)})

    def keymap(self) -> Keymap:
        self._wire.settle()
        if self._capabilities & _HAS_KEYBOARD and self._keyboard is None:
            events: Events = {
                0: ("uhu", self._on_keymap),
                1: ("u", self._on_enter),
                2: ("", self._on_leave),
                4: ("uuuuu", self._on_modifiers),
            }
            self._keyboard = self._wire.send(self.id, 1, New(events))
            self._wire.settle()
        if not (text := self._text):
            raise DesktopError("The desktop reports no keyboard. Allow remote interaction, then try again.")
        if not self._keymap or self._keymap[0] != text:
            self._keymap = text, Keymap(text)
        return self._keymap[1]

    @contextlib.contextmanager
    def focus(self) -> Iterator[LayoutState]:
        """Hold the keyboard with an invisible window. The program that had it gets it back."""
        wire = self._wire
        self.keymap()
        self._state, configured = None, list[int]()
        with contextlib.ExitStack() as stack:
            stack.callback(wire.settle)

            def made(parent: int, opcode: int, *arguments: int | New) -> int:
                child = wire.send(parent, opcode, *arguments)
                stack.callback(wire.send, child, 0)  # destroy
                return child

            pixel = self._clear_pixel(stack)
            surface = made(self._compositor, 0, New())
            framed = made(self._shell, 2, New({0: ("u", configured.append)}), surface)
            window = made(framed, 1, New())
            wire.send(window, 2, APP_CLASS)  # set_title
            wire.send(window, 7, 1, 1)  # set_max_size, with set_min_size below, keeps it from being tiled
            wire.send(window, 8, 1, 1)
            wire.send(surface, 5, made(self._compositor, 1, New()))  # an empty input region: no pointer
            wire.send(surface, 6)  # commit
            if wire.wait(lambda: configured, _FOCUS_SECONDS):
                wire.send(framed, 4, configured[-1])  # ack_configure
                wire.send(surface, 1, pixel, 0, 0)  # attach
                wire.send(surface, 6)
            if not (wire.wait(lambda: self._focused and self._state, _FOCUS_SECONDS) and self._state):
                raise DesktopError(
                    "The desktop would not show Pointsay the keyboard's state, so nothing was typed. "
                    "Close the overview or system dialog, and click where the text should go."
                )
            yield self._state
        self._focused = False
        time.sleep(_RETURN_SECONDS)

    def _clear_pixel(self, stack: contextlib.ExitStack) -> int:
        with tempfile.TemporaryFile(dir=os.environ.get("XDG_RUNTIME_DIR")) as memory:
            memory.truncate(4)
            pool = self._wire.send(self._memory, 0, New(), 4, descriptors=[memory.fileno()])
        pixel = self._wire.send(pool, 0, New(), 0, 1, 1, 4, 0)  # offset, width, height, stride, ARGB
        self._wire.send(pool, 1)  # destroy
        stack.callback(self._wire.send, pixel, 0)
        return pixel

    def _on_capabilities(self, capabilities: int) -> None:
        self._capabilities = capabilities
        if not capabilities & _HAS_KEYBOARD:
            self._keyboard = None  # it is dead, even if a keyboard comes back

    def _on_keymap(self, _: int, descriptor: int, size: int) -> None:
        with mmap.mmap(descriptor, size, access=mmap.ACCESS_COPY) as text:
            self._text = text[:]
        os.close(descriptor)

    def _on_enter(self, serial: int) -> None:
        self._focused, self.serial = True, serial

    def _on_leave(self) -> None:
        self._focused = False

    def _on_modifiers(self, serial: int, held: int, latched: int, locked: int, group: int) -> None:
        self._state = LayoutState(group, locked)
