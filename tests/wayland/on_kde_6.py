"""KDE Plasma 6 and its own portal, as far as they go without pictures. `tests/platforms/debian 13 kde` runs it.

KWin 6 streams a monitor only while it composites with OpenGL, for which it needs a DRM device. So control is asked
for alone here, and the pointer is moved by relative steps.
"""

import contextlib
import threading

import pytest

from pointsay.desktop import open_desktop
from pointsay.desktop.wayland import layout, sharing
from pointsay.desktop.wayland.portal import Portal
from pointsay.screen.geometry import Box
from tests.platforms.kde_session import Plasma
from tests.support.acting import Hand, at
from tests.support.installing import TITLE, installed_notepad
from tests.support.native import NativeDesk
from tests.support.waiting import wait_until

LEFT, RIGHT = Box(0, 0, 1280, 800), Box(1280, 0, 2560, 800)


@pytest.fixture(scope="module")
def started():
    with Plasma() as plasma:
        yield plasma


@pytest.fixture
def connect(started, monkeypatch):
    def without_sources(portal, method, *arguments, **options):
        return {} if method == "ScreenCast.SelectSources" else request(portal, method, *arguments, **options)

    def controlling():
        desktop = stack.enter_context(contextlib.closing(open_desktop()))
        desktop.permission.obtain(control=True, stop=threading.Event())
        return desktop

    request = Portal.request
    for name, value in started.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(Portal, "request", without_sources)
    monkeypatch.setattr(sharing, "_streams", lambda _: (sharing.Stream(0, LEFT),))
    with contextlib.ExitStack() as stack:
        yield controlling


@pytest.fixture
def wayland(connect):
    return connect()


@pytest.fixture
def form(wayland, tmp_path):
    def fill_screen(target, _):
        target.ask("fill_screen")
        wait_until(lambda: target.ask("fills_screen") and target.ask("is_active"))

    desk = NativeDesk(tmp_path)
    desk.arrange = fill_screen
    with desk.borrowed():
        yield desk.launch("qt")


def test_the_version_and_the_monitors_places_are_found(connect):
    with contextlib.closing(Portal()) as portal:
        assert portal.plasma >= (6, 3)
    assert layout.compositor_outputs() == [LEFT, RIGHT]


def test_text_is_exact_and_read_back(wayland, form):
    form.focus("name")
    Hand(wayland)("type", text="Zoë <a@b> 日本")
    form.wait_for_value("name", "Zoë <a@b> 日本")
    assert wayland.accessibility.focused_node(None, wayland.windows.focused()).value == "Zoë <a@b> 日本"


def test_three_notches_are_three_notches(wayland, form):
    Hand(wayland)("scroll", scroll=at((0, 300)))
    form.wait_for(lambda: len(form.seen("wheel")) == 3)
    assert sum(event["down"] for event in form.seen("wheel")) == pytest.approx(3)


def test_the_stop_key_is_bound_heard_and_kept_from_the_program(connect, wayland, form):
    heard = []
    wayland.hotkeys.watch({"stop": ["ctrl", "shift", "f12"]}, heard.append)
    assert wait_until(lambda: wayland.hotkeys.bound_key("stop")) == ["ctrl", "shift", "f12"]
    person = Hand(connect())
    wait_until(lambda: form.ask("is_active"))
    for keys in (["ctrl", "shift", "f12"], ["f5"]):
        person("press", keys=keys)
    form.wait_for("key", key="f5")
    assert wait_until(lambda: heard) == ["stop"]
    assert not form.seen("key", key="f12")


def test_a_program_is_launched_and_closed(wayland, tmp_path, monkeypatch):
    with installed_notepad(tmp_path, monkeypatch):
        (program,) = (each for each in wayland.programs.installed() if each.name == TITLE)
        wayland.programs.launch(program)
        wait_until(lambda: getattr(wayland.windows.focused(), "title", "") == TITLE, 90)
        wayland.windows.close(wayland.windows.focused())
        wait_until(lambda: TITLE not in [each.title for each in wayland.windows.all()])
