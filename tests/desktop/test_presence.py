"""The idle time and the lock: from a real X server, and from stand-ins for GNOME, Windows and macOS."""

import configparser
import contextlib
import ctypes
import plistlib
import shlex
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from pointsay.desktop import login, presence
from pointsay.desktop.presence import macos, win32
from tests.support.waiting import until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs an X server and D-Bus")
WORDS = ["/opt/my apps/100%/pointsay", "--tray"]


@on_linux
async def test_x11_tells_the_time_since_input_and_of_a_locker_that_holds_the_keyboard(desk):
    from pointsay.desktop.x11.connection import X11Connection

    start = time.monotonic()
    desk.run("xdotool", "key", "shift")
    pressed = time.monotonic()
    await until(lambda: time.monotonic() - pressed > 0.3)
    assert 0.25 < await presence.idle_seconds() <= time.monotonic() - start
    assert await presence.is_locked() is False
    with contextlib.closing(X11Connection(desk.variables["DISPLAY"])) as locker, locker.use() as server:
        assert server.root.grab_keyboard(False, 1, 1, 0) == 0
        assert await presence.is_locked() is True


@on_linux
async def test_gnome_is_asked_on_the_bus_and_a_silent_desktop_is_not_taken_for_free(monkeypatch, tmp_path):
    from dbus_fast import Message
    from dbus_fast.aio import MessageBus

    answers = {
        ("/org/gnome/ScreenSaver", "org.gnome.ScreenSaver", "GetActive"): ("b", [True]),
        ("/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "GetIdletime"): (
            "t",
            [42_500],
        ),
    }

    def answer(call):
        found = answers.get((call.path, call.interface, call.member))
        return found and Message.new_method_return(call, *found)

    command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon,
        contextlib.ExitStack() as ending,
    ):
        ending.callback(daemon.terminate)
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
        assert (await presence.idle_seconds(), await presence.is_locked()) == (None, None)
        shell = await MessageBus().connect()
        shell.add_message_handler(answer)
        for _, name, _ in answers:
            await shell.request_name(name)
        assert (await presence.idle_seconds(), await presence.is_locked()) == (42.5, True)
        answers[next(iter(answers))] = ("b", [False])
        assert await presence.is_locked() is False
        shell.disconnect()
        await shell.wait_for_disconnect()


@pytest.mark.parametrize(
    ("state", "flags", "locked"), [(0, 1, False), (0, 0, True), (4, 1, True), (0, -1, None)]
)
def test_windows_session_and_a_tick_count_that_has_wrapped(state, flags, locked):
    record, freed = (ctypes.c_int32 * 58)(1, 0, 7, state, flags), []

    def query(server, session, kind, info, size):
        info[0] = ctypes.cast(record, ctypes.POINTER(ctypes.c_int32))
        return (session, kind) == (-1, 25)

    def last_input(info):
        info[1] = 2**32 - 1000
        return info[0] == 8

    dlls = SimpleNamespace(
        wtsapi32=SimpleNamespace(WTSQuerySessionInformationW=query, WTSFreeMemory=freed.append),
        user32=SimpleNamespace(GetLastInputInfo=last_input),
        kernel32=SimpleNamespace(GetTickCount=lambda: 2000),
    )
    assert (win32.is_locked(dlls), len(freed), win32.idle_seconds(dlls)) == (locked, 1, 3)


@pytest.mark.parametrize(
    ("session", "locked"),
    [
        ({"kCGSSessionOnConsoleKey": True}, False),
        ({"kCGSSessionOnConsoleKey": True, "CGSSessionScreenIsLocked": True}, True),
        ({"kCGSSessionOnConsoleKey": False}, True),
        (None, None),
    ],
)
def test_macos_session(session, locked):
    assert macos.is_locked(SimpleNamespace(CGSessionCopyCurrentDictionary=lambda: session)) is locked


@on_linux
def test_the_files_that_start_it_at_login(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    items = (login.autostart_entry(WORDS), login.launch_agent(WORDS))
    for item in items:
        assert not item.is_on()
        item.turn(True)
    entry = configparser.ConfigParser()
    entry.read(tmp_path / "config/autostart/org.pointsay.Pointsay.desktop")
    assert shlex.split(entry["Desktop Entry"]["Exec"]) == WORDS
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/org.pointsay.Pointsay.plist").read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"]) == (WORDS, True)
    for item in items:
        assert item.is_on()
        item.turn(False)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_registry_value_that_starts_it_at_login():
    values = {}

    def query(key, name):
        if name not in values:
            raise FileNotFoundError
        return values[name], 1

    registry = SimpleNamespace(
        HKEY_CURRENT_USER=0,
        REG_SZ=1,
        OpenKey=lambda *_: contextlib.nullcontext(),
        CreateKey=lambda *_: contextlib.nullcontext(),
        QueryValueEx=query,
        SetValueEx=lambda key, name, _, kind, value: values.update({name: value}),
        DeleteValue=lambda key, name: values.pop(name),
    )
    item = login.LoginValue(registry, [r"C:\Program Files\Pointsay\Pointsay.exe", "--tray"])
    item.turn(False)
    item.turn(True)
    assert (item.is_on(), values) == (True, {"Pointsay": r'"C:\Program Files\Pointsay\Pointsay.exe" --tray'})
    item.turn(False)
    assert not item.is_on()
