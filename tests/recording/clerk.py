"""A person doing a job with xdotool while `pointsay record` listens. Programs' own trees say where things are."""

import contextlib
import re
import subprocess
import sys
import time

from pointsay.flows.flow_file import load_flow
from pointsay.screen.comparing import looks_same
from pointsay.screen.stacking import top_window
from tests.support.waiting import wait_until

RECORD = [sys.executable, "-m", "pointsay", "record"]
_GLANCE_SECONDS = 1.0  # a person looks before each action, and the recorder has that long to take its picture


class Clerk:
    def __init__(self, desk, desktop):
        self._desk, self._desktop = desk, desktop

    @contextlib.contextmanager
    def recording(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*RECORD, *arguments], **pipes) as process:
            try:
                assert process.stderr.readline().startswith("Recording")
                yield
                self.glance()
            finally:
                self._desk.press("ctrl+shift+f12")
            assert process.wait() == 0, process.stderr.read()

    def glance(self):
        now = self._desktop.capture.grab()
        while True:
            time.sleep(_GLANCE_SECONDS)
            before, now = now, self._desktop.capture.grab()
            if looks_same(before, now):
                return

    def do(self, *words):
        self.glance()
        self._desk.run("xdotool", *words)

    def type(self, text):
        self.do("type", "--delay", 60, text)

    def press(self, *keys):
        self.do("key", "--delay", 200, *keys)

    def click(self, point, times=1):
        self.do("mousemove", *map(round, point), "sleep", 0.3, "click", "--repeat", times, 1)

    def find(self, name, role=""):
        """The rightmost node in the window in front whose name fits that pattern."""
        seen = []

        def named():
            frame, windows = self._desktop.capture.grab(), self._desktop.windows.stack()
            front = frame.box_to_image(top_window(windows).box)
            nodes = self._desktop.accessibility.nodes(frame, windows)
            seen[:] = sorted((each for each in nodes if role in each.role), key=lambda each: each.box.left)
            return [
                each
                for each in seen
                if front.contains(each.box.centre)
                and re.fullmatch(name, each.name.strip(" :.…"), re.IGNORECASE)
            ]

        self.glance()
        return wait_until(named, 60, lambda: f"{name} in {[each.name for each in seen]}")[-1].box.centre


def sentences_of(path):
    return sentences_in(load_flow(path))


def sentences_in(flow):
    """Less the words for kinds, which depend on whether a picture had its tree yet."""
    kinds = r"\bthe | (field|dropdown|checkbox|button|link|item)\b"
    return [
        re.sub(r'^click "([\w ]+)"$', r"click \1", re.sub(kinds, "", step.sentence)) for step in flow.steps
    ]
