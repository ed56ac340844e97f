"""As a new user would: the installed command, a real editor, and nothing but real keys."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pointsay.control.log import ActionLog
from tests.support.waiting import wait_until


@pytest.mark.slow
def test_type_a_line_and_save_it_under_a_name(desk, desktop, tmp_path):
    def window(title):
        return wait_until(lambda: next((w for w in desk.windows() if title in w.title), None), 60)

    def is_offered():
        """As a screen reader would tell: the step has been found, and can be confirmed."""
        windows = [replace(each, own=False) for each in desktop.windows.stack() if each.own]
        nodes = desktop.accessibility.nodes(desktop.capture.grab(), windows)
        return any(each.name == "Do it" and "enabled" in each.states for each in nodes)

    def say(line):
        done = len(ActionLog().entries())
        desk.run(
            "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Pointsay$", "windowactivate", "--sync"
        )
        desk.run("xdotool", "type", line)

        desk.press("Return")
        wait_until(is_offered, 90)
        desk.press("ctrl+shift+f9")

        def is_done():
            entries = ActionLog().entries()
            return len(entries) > done and entries[0].outcome != "started" and entries[0]

        entry = wait_until(is_done, 90)
        assert entry.outcome == "done", entry.message
        window("Pointsay")

    desk.start("mousepad")
    window("Mousepad")
    desk.start(sys.executable, "-m", "pointsay", env={"XDG_CACHE_HOME": str(Path.home() / ".cache")})

    say('type "Buy milk"')
    say("File")
    desk.run("xdotool", "mousemove", "1900", "1060", "click", "1")  # turning to Pointsay closes the menu
    wait_until(lambda: not any(each.popup for each in desk.windows()))
    say("Save As")
    window("Save As")
    say(f'type "{tmp_path}/list.txt" into the Name field')
    say("the Save button")

    assert (
        wait_until(lambda: (tmp_path / "list.txt").exists() and (tmp_path / "list.txt").read_text()).strip()
        == "Buy milk"
    )
