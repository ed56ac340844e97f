"""The desktop that the tests are started on, for platforms that have no virtual desk.

It is used off Linux, and on Linux when POINTSAY_TEST_DESKTOP=current. The tests then move the real pointer.
POINTSAY_TEST_FULLSCREEN=1 shows targets full screen, for desktops where a window cannot know its position.
"""

import contextlib
import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pointsay.desktop import open_desktop
from tests.support import person
from tests.support.target import start_target
from tests.support.waiting import wait_until

USES_CURRENT_DESKTOP = sys.platform != "linux" or os.environ.get("POINTSAY_TEST_DESKTOP") == "current"
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


@contextlib.contextmanager
def open_native_desk():
    with tempfile.TemporaryDirectory(prefix="desk-", ignore_cleanup_errors=True) as folder:
        desk = NativeDesk(Path(folder))
        try:
            yield desk
        finally:
            desk.close_programs()
            if desk.shared_desktop:
                desk.shared_desktop.close()


class NativeDesk:
    is_virtual = False

    def __init__(self, folder):
        self.folder = folder
        self.variables = {}
        self.shared_desktop = None
        self._programs = []

    @property
    def env(self):
        """The whole environment for a process that should run on the desk."""
        return os.environ | self.variables

    @contextlib.contextmanager
    def desktop(self):
        """A real desktop may ask for consent each time that it is opened, so tests share one there."""
        if self.is_virtual:
            with contextlib.closing(open_desktop()) as fresh:
                yield fresh
        else:
            self.shared_desktop = self.shared_desktop or open_desktop()
            yield self.shared_desktop

    def run(self, *command, **options):
        """Run a short command on the desk and return what it printed."""
        usual = {"env": self.env, "check": True, "timeout": 60, "stdout": subprocess.PIPE, "text": True}
        return subprocess.run([str(part) for part in command], **usual | options).stdout

    def start(self, *command, env=None, **options):
        """Start a program. It is closed after the test."""
        self._programs.append(contextlib.ExitStack())
        program = self.spawn([str(part) for part in command], env=self.env | (env or {}), **options)
        return self._programs[-1].enter_context(program)

    @staticmethod
    @contextlib.contextmanager
    def spawn(command, **options):
        with subprocess.Popen(command, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def launch(self, kind="qt", scale=1, at=(100, 100)):
        """Show the form of `Target` in "qt", "gtk" or "chromium", or a "terminal". It gets the keyboard."""
        if kind != "qt" and not self.is_virtual:
            pytest.skip(f"the {kind} target needs the virtual X11 desk")
        target = start_target(self, kind, scale, at)
        self._programs[-1].callback(target.disconnect)
        return target

    def close_with_program(self, thing):
        """With the one that was started last."""
        self._programs[-1].callback(thing.close)

    def launch_pointsay(self):
        """Open Pointsay's window. Returns a function that does a sentence and gives what the window then says."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = self.start(sys.executable, "-X", "utf8", "-m", "tests.support.window_driver", **pipes)
        with self.desktop() as desktop:
            wait_until(lambda: any(each.own for each in desktop.windows.stack()), 90)

        def do(sentence):
            print(sentence, file=process.stdin, flush=True)
            return process.stdout.readline()

        return do

    def arrange(self, target, at):
        if os.environ.get("POINTSAY_TEST_FULLSCREEN"):
            target.ask("fill_screen")
            wait_until(lambda: target.ask("fills_screen"))
            self._await_showing(target)
        else:
            target.move(*at)
        target.activate()

    def _await_showing(self, target):
        """A Wayland program takes its new size before the compositor shows it there."""
        with self.desktop() as desktop:

            def is_marked():
                frame, box = desktop.capture.grab(), target.box("drop")
                return frame.image.getpixel((box.right - 6, box.bottom - 6)) == (1, 2, 3)

            target.ask("paint", "drop", "#010203")
            wait_until(is_marked)
            target.ask("paint", "drop", "none")

    def activate(self, target):
        target.ask("activate")

    def move(self, target, x, y):
        target.ask("move", x, y)
        wait_until(lambda: abs(target.box("form").left - x) <= 24)

    def press(self, chord):
        """Press a chord as a person would, from outside Pointsay."""
        if sys.platform == "linux":
            pytest.skip("there is no way to press keys as a person on this desktop")
        person.press(chord)

    def click(self, point):
        """As `press`."""
        if sys.platform == "linux":
            pytest.skip("there is no way to click as a person on this desktop")
        person.click(*point)

    def screenshot(self, path):
        with self.desktop() as desktop:
            desktop.capture.grab().image.save(path)
        return path

    @contextlib.contextmanager
    def borrowed(self):
        """Undo what happens in the block. Programs that were started before it stay."""
        earlier = len(self._programs)
        try:
            yield
        finally:
            self.reset(earlier)

    def reset(self, keep):
        self.close_programs(keep)

    def close_programs(self, keep=0):
        while self._programs[keep:]:
            self._programs.pop().close()
