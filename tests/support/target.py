"""A form in a separate process, which tells a test what it really received.

Controls: save, cancel, name, email, password, notes (a text area), subscribe (a check box), delete_invoice
and delete_receipt (two "Delete" buttons), list (scrolls both ways), drag ("Parcel"), drop ("Drop here"),
status (a label), file (a menu) and its items open and save_as. A terminal has only `terminal`.

Events are dicts with a `type` and the control's `name`:

    click          a button, check box or menu item was triggered
    down, up       button, x, y, modifiers; `down` has count, which is 2 for a double click
    wheel          right and down in notches, modifiers
    key            key, modifiers (a sorted list of alt, ctrl, shift and win)
    shortcut       name is "ctrl+s" or "ctrl+1"
    clipboard      the clipboard changed (Qt only)
    drag, drop     a drag began, or ended on the drop zone
    drag_end       the program has finished with a drag, dropped or not
    close          the window was asked to close (Qt only)
"""

import contextlib
import json
import socket
import sys
from pathlib import Path

import psutil

from pointsay.screen.geometry import Box, DesktopPoint
from tests.support.waiting import DEADLINE, until, wait_until

_PROGRAMS = Path(__file__).parent / "targets"
START_SECONDS = 90
_CHROMIUM_FLAGS = """
--no-sandbox --test-type --no-first-run --disable-gpu --disable-dev-shm-usage --password-store=basic
--disable-background-networking --disable-component-update --disable-extensions --disable-sync
--disable-smooth-scrolling --force-renderer-accessibility --remote-debugging-pipe --window-size=720,420
"""


class Target:
    def __init__(self, desk, kind, process, line):
        self.kind, self.process, self.pid = kind, process, process.pid
        self.window = None
        self._desk, self._line = desk, line

    def box(self, name):
        """Where a control is, in desktop pixels."""
        return Box(*map(round, self._line.ask("box", name)))

    def centre(self, name):
        return DesktopPoint(*self.box(name).centre)

    def value(self, name):
        """A field's or label's text, whether a box is ticked, or how far the list has scrolled as [x, y]."""
        return self._line.ask("value", name)

    @property
    def events(self):
        return self._line.ask("events")

    def seen(self, type, name=None, **details):
        """The events so far that match."""
        wanted = {"type": type, **({"name": name} if name else {}), **details}
        return [event for event in self.events if wanted.items() <= event.items()]

    @property
    def clicks(self):
        return [event["name"] for event in self.seen("click")]

    def wait_for(self, what, name=None, *, timeout=DEADLINE, **details):
        """Wait for an event, as in `wait_for("click", "save")`, and return it. Or wait for a function."""
        return wait_until(
            self._condition(what, name, details), timeout, lambda: self._story(what, name, details)
        )

    async def until(self, what, name=None, *, timeout=DEADLINE, **details):
        """`wait_for` for coroutines."""
        return await until(
            self._condition(what, name, details), timeout, lambda: self._story(what, name, details)
        )

    def wait_for_value(self, name, value, timeout=DEADLINE):
        wait_until(
            lambda: self.value(name) == value, timeout, lambda: f"{value!r}; it is {self.value(name)!r}"
        )

    def set_text(self, name, text):
        """Change a label, a button's caption or a field's content."""
        self._line.ask("set_text", name, text)

    def hide(self, name):
        self._line.ask("set_visible", name, False)

    def show(self, name):
        self._line.ask("set_visible", name, True)

    def focus(self, name):
        self._line.ask("focus", name)

    def clear_events(self):
        self._line.ask("clear_events")

    def ask(self, *question):
        """Call a method of the form in the target's process."""
        return self._line.ask(*question)

    def activate(self):
        """Under Wine a new window can lose the focus just after getting it, so this asks more than once."""
        for _ in range(5):
            self._desk.activate(self)
            with contextlib.suppress(AssertionError):
                return wait_until(lambda: self._line.ask("is_active"), DEADLINE / 5)
        raise AssertionError(f"The {self.kind} target did not become the active window")

    def move(self, x, y):
        """Put the window's top left corner, title bar included, at a desktop pixel."""
        self._desk.move(self, x, y)

    def freeze(self):
        psutil.Process(self.pid).suspend()

    def thaw(self):
        psutil.Process(self.pid).resume()

    def disconnect(self):
        self._line.close()

    def _condition(self, what, name, details):
        return what if callable(what) else lambda: next(iter(self.seen(what, name, **details)), None)

    def _story(self, what, name, details):
        return f"{what} {name or ''} {details or ''}; the last events were {self.events[-12:]}"


class Line:
    """Questions and answers as lines of JSON."""

    end = b"\n"

    def __init__(self, connection):
        connection.settimeout(START_SECONDS)
        self._connection, self._unread = connection, b""

    def ask(self, *question):
        self._send(question)
        answer = self._receive()
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def close(self):
        self._connection.close()

    def _send(self, message):
        self._connection.sendall(json.dumps(message).encode() + self.end)

    def _receive(self):
        while self.end not in self._unread:
            data = self._connection.recv(1 << 20)
            assert data, "The target has closed"
            self._unread += data
        message, _, self._unread = self._unread.partition(self.end)
        return json.loads(message)


class _DevToolsLine(Line):
    end = b"\0"
    _calls = 0

    def attach(self):
        def page():
            targets = self._call("Target.getTargets")["targetInfos"]
            return next((target for target in targets if target["title"] == "Customer form"), None)

        target = wait_until(page, START_SECONDS)["targetId"]
        self._session = self._call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        wait_until(lambda: self._evaluate("'answers' in window"))

    def ask(self, method, *arguments):
        return self._evaluate(f"answers.{method}(...{json.dumps(arguments)})")

    def _evaluate(self, code):
        route = {"sessionId": self._session}
        answer = self._call("Runtime.evaluate", route, expression=code, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def _call(self, method, route=None, **params):
        self._calls += 1
        self._send({"id": self._calls, "method": method, "params": params, **(route or {})})
        while (message := self._receive()).get("id") != self._calls:
            pass
        return message["result"]


def start_target(desk, kind, scale, at):
    if kind == "chromium":
        process, line = start_chromium(desk, _PROGRAMS / "form.html", f"--force-device-scale-factor={scale}")
    else:
        process, line = _start_script(desk, kind, scale)
    target = Target(desk, kind, process, line)
    desk.arrange(target, at)
    line.ask("painted")
    return target


def _start_script(desk, kind, scale):
    command, env = {
        "qt": ([sys.executable, _PROGRAMS / "qt_form.py"], {"QT_SCALE_FACTOR": str(scale)}),
        "gtk": (["/usr/bin/python3", _PROGRAMS / "gtk_form.py"], {"GDK_SCALE": str(scale)}),
        "terminal": (["xterm", "-u8", "-T", "Terminal", "-e", sys.executable, _PROGRAMS / "terminal.py"], {}),
    }[kind]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(START_SECONDS)
        env |= {"PYTHONDONTWRITEBYTECODE": "1"}
        process = desk.start(*command, listener.getsockname()[1], env=env, stderr=None)
        return process, Line(listener.accept()[0])


def start_chromium(desk, page, *more_flags):
    flags = [*_CHROMIUM_FLAGS.split(), *more_flags, f"--app={page.as_uri()}"]
    # The debugging pipe is descriptors 3 and 4.
    script = 'exec chromium --user-data-dir="$HOME/profile" "$@" 3<&0 4<&0 </dev/null'
    ours, theirs = socket.socketpair()
    with theirs:
        process = desk.start(
            "sh", "-c", script, "sh", *flags, stdin=theirs, env={"ACCESSIBILITY_ENABLED": "1"}
        )
    line = _DevToolsLine(ours)
    line.attach()
    return process, line
