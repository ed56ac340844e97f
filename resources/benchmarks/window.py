"""The window: start-up, stalls of the UI thread, idle CPU, and memory over many steps.

Run `python -m resources.benchmarks.window [STEPS] [--size 3840x2160] [--only-steps]` on a quiet machine.
It uses the tests' virtual desktop.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from pointsay import tuning
from tests.support.desk import open_desk
from tests.support.waiting import wait_until

BARE = "from PySide6.QtWidgets import *; a = QApplication([]); w = QWidget(); w.show(); a.exec()"
POINTSAY = (sys.executable, "-m", "pointsay")
CACHE = {"XDG_CACHE_HOME": str(Path.home() / ".cache")}
SENTENCES = ("the Save button", 'type "row {}" into the Name field', "the Subscribe checkbox")


def seconds_until_shown(desk, *command):
    with desk.borrowed():
        start = time.perf_counter()
        process = desk.start(*command, env=CACHE)
        while not any(window.pid == process.pid for window in desk.windows()):
            time.sleep(0.005)
        return time.perf_counter() - start


def start_up(desk):
    pairs = [
        (seconds_until_shown(desk, sys.executable, "-c", BARE), seconds_until_shown(desk, *POINTSAY))
        for _ in range(7)
    ]
    bare, ours = (statistics.median(each) for each in zip(*pairs, strict=True))
    print(f"window up: {ours:.2f} s, {ours / bare:.1f}x a bare PySide6 window")


def idle(desk):
    def share_of_a_core(seconds=10):
        before = sum(process.cpu_times()[:2])
        time.sleep(seconds)
        return (sum(process.cpu_times()[:2]) - before) / seconds

    with desk.borrowed():
        desk.launch("qt", at=(1200, 500))
        process = psutil.Process(desk.start(*POINTSAY, env=CACHE).pid)
        window = wait_until(lambda: next((each for each in desk.windows() if each.own), None))
        wait_until(lambda: share_of_a_core(2) < 0.2, 120)
        print(f"still screen: {share_of_a_core():.1%} of a core")
        desk.run("xdotool", "windowminimize", "--sync", window.id)
        time.sleep(2)
        print(f"minimised: {share_of_a_core():.1%} of a core")


async def many_steps(desk, steps):
    from tests.support.app import running_app

    longest, looking = 0.0, False

    async def heartbeat():
        nonlocal longest
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.002)
            if looking:
                longest = max(longest, time.perf_counter() - before)

    desk.launch("qt")
    sizes = []
    async with running_app(desk) as app:
        await asyncio.sleep(5)
        beating = asyncio.ensure_future(heartbeat())
        for number in range(steps):
            looking = True
            await app.describe(SENTENCES[number % len(SENTENCES)].format(number))
            looking = False
            await app.confirm()
            assert app.session.tone == "good", app.words
            sizes.append(psutil.Process().memory_info().rss / 2**20)
            if len(sizes) % 50 == 0:
                print(f"steps {number - 48} to {number + 1}: at most {max(sizes[-50:]):.0f} MB", flush=True)
        beating.cancel()
    tenth = max(steps // 10, 1)
    early, late = statistics.median(sizes[tenth : 2 * tenth]), statistics.median(sizes[-tenth:])
    print(f"longest stall of the UI thread while grounding: {longest * 1000:.0f} ms")
    print(f"resident over {steps} steps: peak {max(sizes):.0f} MB, end {late / early:.2f}x the start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=int, nargs="?", default=500)
    parser.add_argument("--size", default="1920x1080", help="of the desktop")
    parser.add_argument("--only-steps", action="store_true", help="leave out starting and idling")
    options = parser.parse_args()
    tuning.use_one_heap()
    with tempfile.TemporaryDirectory() as home, open_desk(tuple(map(int, options.size.split("x")))) as desk:
        os.environ.update(desk.variables, POINTSAY_HOME=home)
        if not options.only_steps:
            start_up(desk)
            idle(desk)
        from PySide6.QtWidgets import QApplication

        from tests.support.app import QtLoop

        QApplication.setApplicationName("Pointsay")
        with asyncio.Runner(loop_factory=QtLoop) as runner:
            runner.run(many_steps(desk, options.steps))
        QApplication.instance().shutdown()


if __name__ == "__main__":
    main()
