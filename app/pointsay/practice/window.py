"""The practice window, which runs as its own process and reports what it received."""

import asyncio
import contextlib
import json
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

from pointsay.control.controller import Controller
from pointsay.errors import DesktopError
from pointsay.practice.contents import TITLE

_PATIENCE_SECONDS = 30.0


def own_command(*arguments: str) -> list[str]:
    """The command line that starts this same Pointsay again."""
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-m", "pointsay"]), *arguments]


class PracticeWindow:
    """`state` is the last that it reported. It closes when this process ends."""

    def __init__(self, *, maximised: bool = False, extended: bool = False) -> None:
        self.state: dict[str, Any] = {}
        command = own_command(
            "practice", "--report", *["--maximised"] * maximised, *["--extended"] * extended
        )
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    async def opened(self) -> None:
        if not await self.reports({"ready": True}):
            raise DesktopError("The practice window did not open. Run `pointsay practice` to see why.")

    async def reports(self, wanted: Mapping[str, Any], seconds: float = _PATIENCE_SECONDS) -> bool:
        deadline = time.monotonic() + seconds
        while not wanted.items() <= self.state.items():
            if not self.is_open or time.monotonic() > deadline:
                return False
            await asyncio.sleep(0.03)
        return True

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with contextlib.suppress(ValueError):
                    self.state = json.loads(line)


@contextlib.asynccontextmanager
async def practising(controller: Controller, *, extended: bool = False) -> AsyncIterator[PracticeWindow]:
    """Open the practice window and look only at it. Where windows cannot be told apart, it fills the screen."""
    scene_capture, area = controller.scene_capture, controller.scene_capture.area
    practice = PracticeWindow(maximised=not controller.desktop.places_windows, extended=extended)
    try:
        await practice.opened()
        for window in await asyncio.to_thread(scene_capture.windows):
            if window.title == TITLE and controller.desktop.places_windows:
                scene_capture.area = window.box
                await asyncio.to_thread(controller.desktop.windows.activate, window)
        yield practice
    finally:
        scene_capture.area = area
        await asyncio.to_thread(practice.close)
