"""A headless Wayland desktop with its own buses and home."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_INHERITED = ("PATH", "PYTHONPATH", "TERM", "SSL_CERT_FILE")


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.05)
    return result


class Headless:
    def __init__(self, desktop):
        self._exits = contextlib.ExitStack()
        self.folder = Path(self._exits.enter_context(tempfile.TemporaryDirectory("", "desktop-", None, True)))
        for name in ("home", "run"):
            (self.folder / name).mkdir(mode=0o700)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": str(self.folder / "home"),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.folder / "run"),
            "XDG_CURRENT_DESKTOP": desktop,
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-0",
            "QT_QPA_PLATFORM": "wayland",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/run/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/run/system-bus",
        }

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            print((self.folder / "log").read_text()[-4000:], file=sys.stderr)
            self._exits.close()
            raise
        return self

    def __exit__(self, *_):
        self._exits.close()

    def run(self, *command, check=True):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=check).stdout

    def call(self, name, path, method, *arguments, check=True):
        return self.run("gdbus", "call", "-e", "-d", name, "-o", path, "-m", method, *arguments, check=check)

    def spawn(self, *command):
        log = self._exits.enter_context((self.folder / "log").open("a"))
        process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log, start_new_session=True)
        self._exits.callback(_end, process)
        return process

    def run_tests(self, command):
        on_it = self.env | {"POINTSAY_TEST_DESKTOP": "current", "POINTSAY_TEST_FULLSCREEN": "1"}
        return subprocess.run(command, env=on_it, check=False).returncode

    def _start(self):
        runtime = self.folder / "run"
        for bus in ("system-bus", "bus"):
            self.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={runtime / bus}")
            wait_until((runtime / bus).exists, bus)
        self.spawn("pipewire")
        wait_until((runtime / "pipewire-0").exists, "PipeWire")
        self.spawn("wireplumber")
        self._start_compositor()
        self.spawn(sys.executable, Path(__file__).with_name("person.py"))


def _end(process):
    """A bus's group holds the services that it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(5)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
