"""`pointsay stop`, `confirm` and `quick-bar`, and windows that make way, between real processes."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pointsay.cli import main
from pointsay.desktop import signals
from pointsay.errors import DesktopError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and permissions")

LISTENER = """
import sys
from pointsay.desktop import signals
signals._LINGER_SECONDS = 0
say = lambda what: print(what, flush=True)
signals.listen(say)
signals.make_way(say)
say("ready")
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own can be too long for a socket's name
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


@pytest.fixture
def other():
    """Starts another listening process, with a home of its own."""

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        env = os.environ | {"POINTSAY_HOME": "elsewhere"}
        process = stack.enter_context(subprocess.Popen([sys.executable, "-c", LISTENER], env=env, **pipes))
        stack.callback(process.kill)
        assert said(process) == "ready"
        return process

    with contextlib.ExitStack() as stack:
        yield start


def said(process):
    return process.stdout.readline().strip()


def test_each_command_reaches_every_process(other):
    processes = [other(), other()]
    for command, name in (("stop", "stop"), ("confirm", "confirm"), ("quick-bar", "quick_bar")):
        assert main([command]) == 0
        assert [said(process) for process in processes] == [name, name]


def test_with_nothing_running_only_stop_succeeds(other, runtime, capsys):
    killed = other()
    killed.kill()
    killed.wait()
    signals.listen(print)()
    assert [main([command]) for command in ("stop", "confirm", "quick-bar")] == [0, 4, 4]
    assert "not running" in capsys.readouterr().err
    assert not list(runtime.rglob("*.keys"))


def test_only_hotkeys_are_passed_on(other):
    process = other()
    for name in ("click Save", "x" * 1000, "stop"):
        signals.send(name)
    assert said(process) == "stop"


@posix_only
def test_a_frozen_process_is_reported_and_keeps_stop_from_no_other(other, monkeypatch, capsys):
    import signal

    monkeypatch.setattr(signals, "_PATIENCE_SECONDS", 0.3)
    frozen, well = other(), other()
    frozen.send_signal(signal.SIGSTOP)
    assert main(["stop"]) == 4
    assert "did not answer" in capsys.readouterr().err
    assert said(well) == "stop"
    with pytest.raises(DesktopError, match="may be in the way"), signals.others_hidden():
        pass


@posix_only
def test_a_folder_that_others_can_reach_is_refused(runtime):
    (runtime / f"pointsay-{os.getuid()}").mkdir()
    (runtime / f"pointsay-{os.getuid()}").chmod(0o777)
    with pytest.raises(DesktopError, match="other users can reach it"):
        signals.listen(print)


def test_windows_of_others_stay_hidden_until_the_last_guest_leaves_and_our_own_are_not_asked(other):
    process, ours = other(), []
    end = signals.make_way(ours.append)
    with signals.others_hidden() as hiding:
        assert (hiding, said(process)) == (True, "True")
        with signals.others_hidden() as hiding:
            assert not hiding
        signals.send("confirm")
        assert said(process) == "confirm"
    assert said(process) == "False"
    end()
    assert not ours


def test_stop_loads_nothing_heavy():
    script = "import sys; from pointsay.cli import main; main(['stop']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "numpy", "PIL", "PySide6", "dbus_fast", "asyncio"} & set(loaded.split())
