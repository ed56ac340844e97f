"""The desktop that a test gets: it starts the program under test, and can show what went wrong."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import psutil

from pointsay.control.scene_capture import SceneCapture
from pointsay.desktop.virtual import running
from pointsay.errors import BadInput, DesktopError
from pointsay.grounding.drawing import marked
from pointsay.grounding.offline import OfflineLocator
from pointsay.screen.images import png_bytes
from pointsay.screen.scene import Window
from pointsay.scripting.blocking_desktop import Desktop
from pointsay.storage import write_atomic
from pointsay.tools.window_scope import NamedWindow

_START_SECONDS = 60.0


class DesktopUnderTest(Desktop):
    """`offline` is shared, so that its models are loaded once for all tests."""

    def __init__(self, timeout: float, offline: OfflineLocator) -> None:
        super().__init__(timeout)
        self._connection = self._desktop._connection
        self._connection.services.offline = offline
        self._programs = contextlib.ExitStack()

    def start(
        self, *command: str | os.PathLike[str], env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> Self:
        """Run a command until the test ends, and return the desktop kept to the window that it opens.

        On Linux it has empty folders of its own for its settings. `env` adds to its environment.
        """
        words, older = [os.fspath(each) for each in command], {each.id for each in self.windows()}
        if not words:
            raise BadInput('Name the program to start, as in start("mousepad", "notes.txt").')
        home = self._programs.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        kinds = ("CONFIG", "DATA", "STATE") if sys.platform == "linux" else ()
        variables = {**os.environ, **{f"XDG_{kind}_HOME": home for kind in kinds}, **(env or {})}
        try:
            process = self._programs.enter_context(
                running(words, env=variables, cwd=cwd, stdout=None, stderr=None)
            )
        except OSError as error:
            raise BadInput(f"Could not start {words[0]}: {error.strerror}.") from None
        self._programs.callback(_end_children, process)
        window = self._await_window(process, older, shlex.join(words))
        scoped = self.window(window.title or words[0])
        scoped._desktop._window = NamedWindow(window.app or window.title or words[0], window)
        return scoped

    def keep_picture(self, path: Path) -> None:
        """The last look of a step that failed, with what it considered marked; else the screen as it is."""
        if look := self._connection.failed:
            picture = marked(look.scene.frame.image, look.results)
        else:
            capture: SceneCapture = self._connection.services.controller.scene_capture
            picture = capture.grab(capture.windows(), None).image
        write_atomic(path, png_bytes(picture))

    def close(self) -> None:
        with self._programs:
            super().close()

    def _await_window(self, process: "subprocess.Popen[bytes]", older: set[int], command: str) -> Window:
        """A launcher may end at once, and leave the window to another process."""
        seconds = max(self.timeout, _START_SECONDS)
        deadline = time.monotonic() + seconds
        while not (new := [each for each in self.windows() if not (each.id in older or each.hidden)]):
            if code := process.poll():
                raise DesktopError(f"{command} ended with code {code} before it opened a window.")
            if time.monotonic() > deadline:
                raise DesktopError(f"{command} opened no window in {seconds:g} s.")
            time.sleep(0.05)
        return new[-1]


def _end_children(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
            with contextlib.suppress(psutil.Error):
                child.terminate()
