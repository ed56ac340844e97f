"""Switching to windows, closing them and starting programs, on every backend."""

import sys

import pytest

from pointsay.desktop.programs import Program
from pointsay.errors import BadInput, DesktopError, Unsupported
from tests.support.installing import TITLE, installed_notepad
from tests.support.waiting import wait_until


def titled(desktop, title):
    return [window for window in desktop.windows.all() if window.title == title]


def test_a_minimised_window_is_listed_and_restored(desktop, form, hand):
    (window,) = wait_until(lambda: titled(desktop, "Customer form"))
    assert not window.hidden
    form.ask("minimise")
    wait_until(lambda: getattr(desktop.windows.focused(), "id", None) != window.id)
    if not desktop.places_windows:
        with pytest.raises(Unsupported, match="Click in that window"):
            desktop.windows.activate(window)
        return
    wait_until(lambda: [each.id for each in titled(desktop, "Customer form") if each.hidden] == [window.id])
    assert window.id not in [each.id for each in desktop.windows.stack()]
    desktop.windows.activate(window)
    assert desktop.windows.focused().id == window.id
    wait_until(lambda: not form.ask("is_minimised") and form.ask("is_active"))
    hand("type", text="back")
    form.wait_for_value("name", "back")


def test_closing_is_a_request_that_a_program_may_refuse(desktop, form):
    form.ask("refuse_to_close")
    (window,) = wait_until(lambda: titled(desktop, "Customer form"))
    desktop.windows.close(window)
    form.wait_for("close")
    assert titled(desktop, "Customer form")


@pytest.mark.skipif(sys.platform == "darwin", reason="the test installs no bundle")
def test_an_installed_program_is_launched_and_closed(desk, desktop, tmp_path, monkeypatch):
    with installed_notepad(tmp_path, monkeypatch):
        (program,) = (each for each in desktop.programs.installed() if each.name == TITLE)
        desktop.programs.launch(program)
        (window,) = wait_until(lambda: titled(desktop, TITLE), 90)
        wait_until(lambda: getattr(desktop.windows.focused(), "id", None) == window.id)
        desktop.windows.close(window)
        wait_until(lambda: not titled(desktop, TITLE))


def test_what_is_not_installed_is_not_launched(desktop):
    with pytest.raises(DesktopError, match="not among the installed"):
        desktop.programs.launch(Program(sys.executable, "Python"))


@pytest.mark.parametrize(
    "text",
    ["file:///etc/passwd", "--help", "calc.exe", "javascript:0", "https://", 'http://a" b', "http://a/\nb"],
)
def test_only_web_addresses_are_opened(desktop, text):
    with pytest.raises(BadInput, match="not a web address"):
        desktop.programs.open_address(text)
