"""Pointsay's own window over a form, on Windows, under Wine and on macOS."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import wait_until

pytestmark = [
    pytest.mark.skipif(sys.platform == "linux", reason="needs Windows, Wine or macOS"),
    pytest.mark.timeout(600),
]


def test_the_window_is_never_a_target_gives_the_keyboard_back_and_obeys_the_stop_key(desk):
    form = desk.launch("qt")
    form.focus("notes")
    window = desk.launch_pointsay()
    assert not window("click the Task tab").startswith("good")
    for sentence in ('type "Zoë"', "click the Save button"):
        assert (said := window(sentence)).startswith("good"), said
    assert (form.value("notes"), form.clicks) == ("Zoë", ["save"])

    form.focus("notes")
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(window, f'type "{"x" * 1500}"')
        form.wait_for(lambda: "x" in form.value("notes"), timeout=90)
        desk.press("ctrl+shift+f12")
        assert "Stopped" in typing.result(timeout=90)
    assert len(form.value("notes")) < 1000


def test_the_quick_bar_leaves_the_keyboard_with_the_program(desk, desktop):
    def in_front(title):
        return (focused := desktop.windows.focused()) and focused.title == title

    def windows():
        return f"the focus to move from {desktop.windows.focused()}, among {desktop.windows.stack()}"

    form = desk.launch("qt")
    window = desk.launch_pointsay()
    assert window("click the Save button").startswith("good")
    desktop.windows.activate(next(each for each in desktop.windows.stack() if each.title == "Customer form"))
    form.activate()  # Wine reports no keys until the program in front has taken up the focus
    desk.press("ctrl+shift+f8")
    wait_until(lambda: in_front("Pointsay quick bar"), what=windows)
    desktop.input.type_text("Cancel\n", secret=False, stop=threading.Event())
    assert "Cancel" in window("preview")  # until then the confirm key has nothing to confirm
    desk.press("ctrl+shift+f9")
    form.wait_for("click", "cancel", timeout=90)
    wait_until(lambda: not any(each.title == "Pointsay quick bar" for each in desktop.windows.stack()))
    wait_until(lambda: in_front("Customer form"), what=windows)
