"""Keeps every test away from the real desktop, keys and settings, and offers the `desk` in their place."""

import os
import signal
import sys
import tempfile

import pytest

from tests.support.native import USES_CURRENT_DESKTOP, open_native_desk

_PRIVATE = ("POINTSAY_", "OPENAI_", "ANTHROPIC_", "QT_SCALE", "QT_SCREEN", "GDK_")
_SESSION = ("DISPLAY", "XAUTHORITY", "WAYLAND_", "XDG_SESSION", "XDG_CURRENT", "SESSION_MANAGER", "AT_SPI_")
_INPUT_METHODS = ("XMODIFIERS", "QT_IM_MODULE", "GTK_IM_MODULE")
_NO_BUS = "unix:path=/nonexistent"


def pytest_configure():
    # A shell starts its background jobs deaf to Ctrl+C, and their children too. Some tests send it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if USES_CURRENT_DESKTOP and item.path.parent.name == "x11":
        pytest.skip("needs the virtual X11 desk")


@pytest.fixture(scope="session", autouse=True)
def _no_real_session(tmp_path_factory):
    # Not under tmp_path: the path of a socket in it must be short.
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(prefix="run-") as runtime:
        apart = (
            {} if USES_CURRENT_DESKTOP else {"DBUS_SESSION_BUS_ADDRESS": _NO_BUS, "XDG_RUNTIME_DIR": runtime}
        )
        hidden = _PRIVATE if USES_CURRENT_DESKTOP else _PRIVATE + _SESSION + _INPUT_METHODS
        for name in list(os.environ):
            if (name.startswith(hidden) or name.endswith("_API_KEY")) and "_TEST_" not in name:
                patch.delenv(name)
        for name, value in apart.items():
            patch.setenv(name, value)
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("POINTSAY_HOME", str(tmp_path_factory.mktemp("shared-home")))
        yield apart


@pytest.fixture(autouse=True)
def pointsay_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("POINTSAY_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def desk(_no_real_session):
    """A virtual desktop of 1920x1080, which is put back as it was after each test that uses it."""
    if USES_CURRENT_DESKTOP:
        open_desk = open_native_desk
    else:
        from tests.support.desk import open_desk
    with open_desk() as opened, pytest.MonkeyPatch.context() as patch:
        for name, value in opened.variables.items():
            patch.setenv(name, value)
        _started.extend([opened] * opened.is_virtual)
        yield opened
        _started.clear()
        # Qt ends the process when its display goes away first.
        if (widgets := sys.modules.get("PySide6.QtWidgets")) and (app := widgets.QApplication.instance()):
            app.shutdown()


_started = []


@pytest.fixture(autouse=True)
def _desk_only_on_request(request, monkeypatch, _no_real_session):
    if "desk" in request.fixturenames:
        with request.getfixturevalue("desk").borrowed():
            yield
        return
    for opened in _started:
        for name in opened.variables:
            monkeypatch.delenv(name, raising=False)
        for name, value in _no_real_session.items():
            monkeypatch.setenv(name, value)
    yield


@pytest.fixture(scope="session")
def qapp_args(desk):
    """Makes pytest-qt's application start on the desk."""
    return ["pytest"]


@pytest.fixture
def desktop(desk):
    """Pointsay's connection to the desk."""
    with desk.desktop() as opened:
        yield opened


@pytest.fixture(scope="session")
def offline():
    from pointsay.grounding.offline import OfflineLocator

    return OfflineLocator()


@pytest.fixture
def services(desk, offline):
    from pointsay.bootstrap import Services

    with Services() as opened:
        opened.offline = offline
        yield opened
