import contextlib
import subprocess
import sys

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["test_portal*.py", "test_keymap.py"]

# It can start no services, so no real portal wakes up behind the stand-in.
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:dir={folder}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@pytest.fixture(scope="module")
def private_bus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.conf").write_text(_BUS_CONFIG.format(folder=folder))
    command = ["dbus-daemon", f"--config-file={folder / 'bus.conf'}", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        yield bus.stdout.readline().strip()
        bus.terminate()


@pytest.fixture
def portal(private_bus, tmp_path, monkeypatch):
    """The stand-in, in a session that says it is Wayland and has an X display too."""
    from pointsay.desktop.wayland import sharing
    from tests.wayland.stand_in import StandIn

    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", private_bus)
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "no-compositor"))
    monkeypatch.setenv("DISPLAY", str(tmp_path / "no-xwayland:0"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "system"))
    monkeypatch.setattr(sharing, "_SETTLE_SECONDS", 0)
    with contextlib.closing(StandIn(private_bus, tmp_path)) as stand_in:
        yield stand_in


@pytest.fixture
def connect(portal):
    """Opens the desktop, once the test has set the stand-in up."""
    from pointsay.desktop import open_desktop

    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(open_desktop()))
