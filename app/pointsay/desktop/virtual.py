"""A desktop that nobody sees, for the demo on a machine without a display and for tests."""

import contextlib
import os
import secrets
import select
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pointsay.desktop.x11 import authority
from pointsay.errors import NoDisplay

_START_SECONDS = 60.0
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:dir={folder}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""
_ASK_FOR_BUS = (
    "dbus-send",
    "--print-reply",
    "--dest=org.a11y.Bus",
    "/org/a11y/bus",
    "org.a11y.Bus.GetAddress",
)


@contextlib.contextmanager
def virtual_session(size: tuple[int, int] = (1920, 1080)) -> Iterator[dict[str, str]]:
    """A `virtual_display` with session and accessibility buses of its own, where those are installed.

    On the person's own bus, a program would hand its window to a copy of it that is running on their desktop.
    """
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="pointsay-", ignore_cleanup_errors=True)
        )
        variables = stack.enter_context(virtual_display(size)) | {
            "XDG_RUNTIME_DIR": folder,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
            "GSETTINGS_BACKEND": "memory",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        if shutil.which("dbus-daemon") and shutil.which("dbus-send"):
            _start_buses(Path(folder), variables, stack)
        yield variables


def _start_buses(folder: Path, variables: dict[str, str], stack: contextlib.ExitStack) -> None:
    """The session bus can start no services, so no portal or keyring wakes up behind a test."""
    config = folder / "bus.conf"
    config.write_text(_BUS_CONFIG.format(folder=folder))
    command = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
    bus = stack.enter_context(running(command, stdout=subprocess.PIPE))
    variables["DBUS_SESSION_BUS_ADDRESS"] = first_line(bus)
    if launcher := shutil.which("at-spi-bus-launcher", path="/usr/libexec:/usr/lib:/usr/lib/at-spi2-core"):
        env = os.environ | variables | {"ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon"}
        process = stack.enter_context(running([launcher, "--launch-immediately"], env=env))
        deadline = time.monotonic() + _START_SECONDS
        while subprocess.run(_ASK_FOR_BUS, env=env, capture_output=True).returncode:
            if process.poll() is not None or time.monotonic() > deadline:
                break
            time.sleep(0.02)


@contextlib.contextmanager
def virtual_display(
    size: tuple[int, int] = (1920, 1080), *, manager: bool = True
) -> Iterator[dict[str, str]]:
    """Start Xvfb, and Openbox if it is installed. Yields the environment variables that lead there."""
    if not shutil.which("Xvfb"):
        raise NoDisplay("There is no display, and no Xvfb to make one. Install it: apt install xvfb openbox")
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pointsay-display-")))
        cookies, cookie = folder / "Xauthority", secrets.token_bytes(16)
        cookies.write_bytes(authority.entry(cookie, ""))
        screen = f"{size[0]}x{size[1]}x24"
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-dpi", "96", "-auth", str(cookies)]
        server = stack.enter_context(running([*xvfb, "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE))
        number = first_line(server)
        if not number.isdigit():
            raise NoDisplay(
                f"The virtual display did not start. Run `Xvfb -screen 0 {screen} :99` to see why."
            )
        cookies.write_bytes(authority.entry(cookie, number))
        variables = {
            "DISPLAY": f":{number}",
            "XAUTHORITY": str(cookies),
            "XDG_SESSION_TYPE": "x11",
            "QT_QPA_PLATFORM": "xcb",
            "GDK_BACKEND": "x11",
        }
        if manager and shutil.which("openbox"):
            stack.enter_context(_openbox(folder, variables))
        yield variables


@contextlib.contextmanager
def _openbox(folder: Path, variables: dict[str, str]) -> Iterator[None]:
    ready = folder / "ready"
    private = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(folder))
    command = ["openbox", "--sm-disable", "--startup", f"touch '{ready}'"]
    with running(command, env=os.environ | variables | private) as process:
        deadline = time.monotonic() + _START_SECONDS
        while not ready.exists() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
        yield


@contextlib.contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A quiet child process that ends with the block, or with this process if that is killed."""
    # The kernel ties the signal to the thread that started the child, and only the main one lasts.
    if shutil.which("setpriv") and threading.current_thread() is threading.main_thread():
        command = ["setpriv", "--pdeathsig", "TERM", *command]
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, start_new_session=True, **quiet | options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


def first_line(process: "subprocess.Popen[bytes]") -> str:
    """What a server prints once it is ready; empty if it fails to."""
    if process.stdout and select.select([process.stdout], [], [], _START_SECONDS)[0]:
        return os.fsdecode(process.stdout.readline()).strip()
    return ""
