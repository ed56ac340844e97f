"""Described steps on the practice window, which runs as its own process and reports what it received."""

import asyncio
import contextlib
import json
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator
from typing import Any

from pointsay.bootstrap import Services
from pointsay.control.controller import Controller
from pointsay.control.preview import Preview
from pointsay.errors import DesktopError
from pointsay.runner import Policy, Prompter, StepOptions, StepResult, StepRunner
from pointsay.screen.stacking import window_of

TITLE = "Pointsay practice"
_NAME = "Zoë Müller"
_PATIENCE_SECONDS = 30.0

# Each sentence, and what the window must then report.
STEPS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("click New customer", {"clicked": "New customer"}),
    (f'type "{_NAME}" into the Name field', {"name": _NAME}),
    ("click the Send the newsletter checkbox", {"newsletter": True}),
    ("click the Save button", {"status": "Saved"}),
)


def own_command(*arguments: str) -> list[str]:
    """The command line that starts this same Pointsay again."""
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-m", "pointsay"]), *arguments]


class PracticeWindow:
    """`state` is the last that it reported. It closes when this process ends."""

    def __init__(self, *, maximised: bool = False) -> None:
        self.state: dict[str, Any] = {}
        command = own_command("practice", "--report", *(["--maximised"] if maximised else []))
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    async def opened(self) -> None:
        if not await self.reports({"ready": True}):
            raise DesktopError("The practice window did not open. Run `pointsay practice` to see why.")

    async def reports(self, wanted: dict[str, Any], seconds: float = _PATIENCE_SECONDS) -> bool:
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
async def practising(controller: Controller) -> AsyncIterator[PracticeWindow]:
    """Open the practice window and look only at it. Where windows cannot be told apart, it fills the screen."""
    scene_capture, area = controller.scene_capture, controller.scene_capture.area
    practice = PracticeWindow(maximised=not controller.desktop.places_windows)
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


class _OnlyOnPractice(Prompter):
    def doing(self, preview: Preview) -> None:
        under = [window_of(preview.scene, each.point) for each in preview.targets]
        if any(window and window.title != TITLE for window in under):
            raise DesktopError("Another window covers the practice window. Move it away, then try again.")


async def try_steps(services: Services, practice: PracticeWindow) -> AsyncIterator[tuple[str, StepResult]]:
    """Do `STEPS` offline, giving each sentence and its result once the window has confirmed it."""
    runner = StepRunner(services, Policy("practice", act_seconds=10), _OnlyOnPractice())
    for sentence, wanted in STEPS:
        result = (await runner.run_line(sentence, StepOptions(locator=services.offline)))[-1].or_raise()
        if not await practice.reports(wanted, seconds=10):
            raise DesktopError(
                f"The practice window did not receive the step: {sentence}. "
                "Leave the mouse and keyboard alone while it runs; `pointsay doctor` checks the rest."
            )
        yield sentence, result
