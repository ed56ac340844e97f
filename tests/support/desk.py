"""A private desktop for tests: Xvfb, Openbox, a session bus and an accessibility bus."""

import contextlib
import os
import pwd
import re
import signal
import struct
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

from Xlib import X
from Xlib.ext.xtest import fake_input
from Xlib.protocol.event import ClientMessage
from Xlib.protocol.request import SetSelectionOwner

from pointsay.desktop.virtual import running, virtual_session
from pointsay.desktop.x11.connection import X11Connection
from pointsay.desktop.x11.windows import X11Windows
from pointsay.desktop.x11.xkb import Xkb
from tests.support.native import NativeDesk
from tests.support.target import START_SECONDS
from tests.support.waiting import wait_until

SIZE = (1920, 1080)
_XDOTOOL_NAMES = {"enter": "Return", "esc": "Escape", "win": "super", "backspace": "BackSpace"}


@contextlib.contextmanager
def open_desk(size=SIZE):
    with contextlib.ExitStack() as stack:
        desk = Desk(stack.enter_context(virtual_session(size)), stack)
        stack.callback(desk.close_programs)
        yield desk


class Desk(NativeDesk):
    is_virtual = True
    REAL_KEYBOARD = 7  # Xvfb's own device, which stands in for hardware

    def __init__(self, variables, stack):
        super().__init__(Path(variables["XDG_RUNTIME_DIR"]))
        self.variables = variables
        self._layout_changed = False
        self._monitors = []
        self.connection = X11Connection(variables["DISPLAY"])
        stack.callback(self.connection.close)
        self._admit_this_user()

    spawn = staticmethod(running)

    def start(self, *command, env=None, **options):
        """Start a program, with a home folder of its own. It is closed after the test."""
        home = tempfile.mkdtemp(dir=self.folder)
        private = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}
        private |= {"HOME": home, "XDG_CACHE_HOME": str(self.folder / "cache"), "LC_ALL": "C.UTF-8"}
        process = super().start(*command, env=private | (env or {}), **options)
        self._programs[-1].callback(_kill_group, process)
        return process

    def arrange(self, target, at):
        def shown():
            return [window for window in self.windows() if window.pid == target.pid and not window.popup]

        target.window = wait_until(shown, START_SECONDS)[0].id
        target.move(*at)
        target.activate()

    def activate(self, target):
        self.run("xdotool", "windowactivate", "--sync", target.window)

    def move(self, target, x, y):
        def frame():
            return wait_until(lambda: [each.box for each in self.windows() if each.id == target.window])[0]

        def knows_where_it_is():
            form = target.box("form")
            return abs(form.left - x) <= 12 and abs(form.bottom - frame().bottom) <= 12

        self.move_window(target.window, x, y)
        wait_until(lambda: frame()[:2] == (x, y) and (target.kind == "terminal" or knows_where_it_is()))

    def press(self, chord):
        """Press a chord as a person would, from outside Pointsay."""
        self.run("xdotool", "key", "+".join(map(_xdotool_name, chord.split("+"))))

    def click(self, point):
        self.run("xdotool", "mousemove", *point, "click", 1)

    def press_real_keys(self, *keycodes):
        """Press a chord on the keyboard device itself, where `press` goes through XTEST's."""
        fake_input_request = 2
        with self.connection.use() as server:
            xtest = server.extension("XTEST").major_opcode
            press = server.extension("XInputExtension").first_event + 1
            for kind, order in ((press, keycodes), (press + 1, keycodes[::-1])):
                for keycode in order:
                    server.tell(
                        xtest, fake_input_request, struct.pack("=BB29xB", kind, keycode, self.REAL_KEYBOARD)
                    )
            server.events()

    def move_window(self, window, x, y):
        by_outer_corner = X.NorthWestGravity | 0x2300  # with x and y given, by a pager
        with self.connection.use() as server:
            data = (32, [by_outer_corner, x % 2**32, y % 2**32, 0, 0])
            message = ClientMessage(
                window=window, client_type=server.atom("_NET_MOVERESIZE_WINDOW"), data=data
            )
            server.root.send_event(message, event_mask=X.SubstructureRedirectMask)
            server.events()

    def pointer(self):
        with self.connection.use() as server:
            pointer = server.root.query_pointer()
        return pointer.root_x, pointer.root_y

    def held(self):
        """The keycodes that are down, and the buttons as "button1" to "button5"."""
        with self.connection.use() as server:
            keys = int.from_bytes(bytes(server.display.query_keymap()), "little")
            mask = server.root.query_pointer().mask
        buttons = [f"button{number}" for number in range(1, 6) if mask >> (7 + number) & 1]
        return [keycode for keycode in range(256) if keys >> keycode & 1] + buttons

    def set_layout(self, layout, *, group=0, caps_lock=False, device=None):
        """`layout` is as for setxkbmap, such as "de" or "us,ru"; `group` counts from 0."""
        self.run("setxkbmap", "-layout", layout, *(("-device", device) if device else ()))
        self._layout_changed = layout != "us"
        with self.keyboard() as xkb:
            xkb.lock(0xFF, 2 * caps_lock, group)

    @contextlib.contextmanager
    def keyboard(self):
        with self.connection.use() as server:
            yield Xkb(server)
            server.events()

    def set_monitors(self, *boxes):
        """Cut the screen into monitors, each (left, top, right, bottom). With none it is one again."""
        for name in self._monitors:
            self.run("xrandr", "--delmonitor", name)
        self._monitors = [f"TEST-{number}" for number in range(1, len(boxes) + 1)]
        for name, (left, top, right, bottom) in zip(self._monitors, boxes, strict=True):
            width, height = right - left, bottom - top
            shape = f"{width}/{round(width * 25.4 / 96)}x{height}/{round(height * 25.4 / 96)}+{left}+{top}"
            self.run("xrandr", "--setmonitor", name, shape, "screen" if name == "TEST-1" else "none")

    def set_clipboard(self, data, kind="UTF8_STRING"):
        process = self.start("xclip", "-quiet", "-selection", "clipboard", "-t", kind, stdin=subprocess.PIPE)
        with process.stdin:
            process.stdin.write(data)
        wait_until(lambda: self.clipboard(kind) == data)

    def clipboard(self, kind="UTF8_STRING"):
        command = ("xclip", "-o", "-selection", "clipboard", "-t", kind)
        return self.run(*command, text=False, check=False, stderr=subprocess.DEVNULL)

    def reset(self, keep):
        self._let_go()
        self.close_programs(keep)
        if self._layout_changed:
            self.set_layout("us")
        self.set_monitors()

    def close_programs(self, keep=0):
        pids = {window.pid for window in self.windows()} if self._programs[keep:] else set()
        super().close_programs(keep)
        if gone := {pid for pid in pids if pid and not Path(f"/proc/{pid}").exists()}:
            wait_until(lambda: not gone & {window.pid for window in self.windows()})

    def windows(self):
        return X11Windows(self.connection).stack()

    def _let_go(self):
        held = self.held()
        with self.keyboard() as xkb:
            display = xkb.server.display
            for what in held:
                if isinstance(what, int):
                    xkb.send(what, down=False)
                else:
                    fake_input(display, X.ButtonRelease, int(what[-1]))
            xkb.lock(0xFF, 0, 0)
            fake_input(display, X.MotionNotify, x=SIZE[0] - 10, y=SIZE[1] - 10)
            for selection in map(xkb.server.atom, ("CLIPBOARD", "PRIMARY")):
                SetSelectionOwner(display=display.display, window=X.NONE, selection=selection, time=0)

    def _admit_this_user(self):
        """As login managers do, so that a test can run Pointsay with no Xauthority at all."""
        change_hosts, by_server = 109, 5
        address = b"localuser\0" + pwd.getpwuid(os.getuid()).pw_name.encode()
        with mock.patch.dict(os.environ, self.variables), self.connection.use() as server:
            server.tell(change_hosts, 0, struct.pack("=BxH", by_server, len(address)) + address)
            server.events()


def _kill_group(process):
    """Also ends a program that a test has frozen, and a browser's helpers."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


def _xdotool_name(key):
    if key in _XDOTOOL_NAMES:
        return _XDOTOOL_NAMES[key]
    named = re.fullmatch(r"f\d+|tab|up|down|left|right|home|end|pause|insert|delete", key)
    return key.title() if named else key
