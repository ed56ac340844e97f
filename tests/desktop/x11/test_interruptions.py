"""A Pointsay process that is ended from outside, in the middle of an action."""

import contextlib
import json
import signal
import sys

import pytest

from pointsay.desktop import open_desktop
from tests.support.acting import at
from tests.support.waiting import wait_until

# The command line's own start and end, around one action.
ACT = """
import contextlib, json, sys
from pointsay import cli
from pointsay.cli import doctor
from pointsay.desktop import open_desktop
from tests.support.acting import Hand

def run(_):
    with contextlib.closing(Hand(open_desktop())) as hand:
        hand.begin(**json.loads(sys.argv[1])).result()

doctor.run = run
sys.exit(cli.main(["doctor"]))
"""
TEXT = {"type": "type", "text": "日本" * 400}
DRAG = {
    "type": "drag",
    "path": [at((1500, 900)), at((1600, 900))],
    "pattern": [600_000],
    "hold_keys": ["ctrl"],
}


def keyboard(desk):
    with desk.keyboard() as xkb:
        return xkb.keymap().spare, xkb.state().locked


def start(desk, action):
    return desk.start(sys.executable, "-c", ACT, json.dumps(action), env={"PYTHONPATH": ":".join(sys.path)})


def end(process, number):
    process.send_signal(number)
    process.send_signal(number)
    if number == signal.SIGHUP:
        assert process.wait(60) == 4
    else:
        process.wait(60)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_the_layout_and_caps_lock_come_back(desk, form, number):
    desk.set_layout("us", caps_lock=True)
    before = keyboard(desk)
    form.freeze()  # typing now waits for it, with keys borrowed
    process = start(desk, TEXT)
    wait_until(lambda: keyboard(desk)[0] != before[0], 90)
    with contextlib.closing(open_desktop()):
        assert keyboard(desk)[1] != before[1], "the changes of a running Pointsay were undone"
    end(process, number)
    if number == signal.SIGKILL:
        assert keyboard(desk)[0] != before[0]
        open_desktop().close()
    assert keyboard(desk) == before


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_drags_button_and_key_are_let_go(desk, number):
    process = start(desk, DRAG)
    wait_until(lambda: "button1" in desk.held(), 90)
    end(process, number)
    if number == signal.SIGKILL:
        assert len(desk.held()) == 2
        open_desktop().close()
    wait_until(lambda: not desk.held())


def test_the_window_closes_in_order_when_its_terminal_does(desk, pointsay_home):
    process = desk.start(sys.executable, "-m", "pointsay")
    wait_until(lambda: any(window.own for window in desk.windows()), 90)
    process.send_signal(signal.SIGHUP)
    assert process.wait(90) == 0
