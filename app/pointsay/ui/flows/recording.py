"""Recording from the window: by listening or, where the desktop allows none, in a picture of the screen."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QLineEdit

from pointsay.control.summaries import shortened
from pointsay.errors import DesktopError, PointsayError
from pointsay.recording.flow_making import Recording, recording_from
from pointsay.recording.pointing import PointedRecorder
from pointsay.recording.recorder import MAX_PICTURES, Recorder
from pointsay.screen.stacking import front_program
from pointsay.ui import dialogs
from pointsay.ui.flows.recording_sign import RecordingSign
from pointsay.ui.preview.pane import ScreenPane
from pointsay.ui.widgets import button, column, label, named, row, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_POLL_SECONDS = 0.05
_HOW_TO_POINT = "Click in the picture on what you would use next. Pointsay does it, and keeps the step."


def how_to_record(context: "AppContext") -> str:
    if context.controller.desktop.listen is None:
        return "You will do the job once, by clicking in a picture of the screen."
    stop = context.key_words("stop")
    return f"Do the job once in its own program, then press Stop on the sign, or {stop}. No password is kept."


async def record(context: "AppContext", working: Callable[[str], None]) -> Recording:
    """`working` is told what is going on."""
    if context.controller.desktop.listen is None:
        return await PointingDialog(context).run()
    recorder = Recorder(context.controller.scene_capture)
    working("Recording your clicks and keys…")
    await _listen(context, recorder)
    context.bring_forward()
    working("Putting it into words…")
    if recorder.is_full:
        context.tell(f"A recording holds {MAX_PICTURES} actions, so it has ended.", "warning")
    chords = context.services.settings.hotkeys.chords().values()
    return await asyncio.to_thread(recording_from, recorder, context.services.offline, chords)


async def _listen(context: "AppContext", recorder: Recorder) -> None:
    controller, capture = context.controller, context.controller.scene_capture
    sign = RecordingSign(context.key_words("stop"), context.stop)
    try:
        async with capture.own_windows_hidden("act"):
            windows = await asyncio.to_thread(capture.windows)
            if front := front_program(windows):
                with contextlib.suppress(DesktopError):  # the person's first click will do it
                    await asyncio.to_thread(controller.desktop.windows.activate, front)
            try:
                await asyncio.to_thread(recorder.start)
                sign.show_beside(windows, context.window.screen())
                while not (controller.stop_token.is_stopped or recorder.is_full):
                    await asyncio.sleep(_POLL_SECONDS)
            finally:
                await asyncio.to_thread(recorder.end)
    finally:
        sign.hide()
        sign.deleteLater()
        controller.resume()


class PointingDialog(QDialog):
    """Closing it in any way ends the recording, and keeps what was done."""

    def __init__(self, context: "AppContext") -> None:
        super().__init__(context.window)
        self.recorder = PointedRecorder(context.services, self._ask)
        self.pane = ScreenPane("The screen shows here.")
        self.words = label(wrap=True)
        self.box = named(QLineEdit(placeholderText="Or say a step, like: press ctrl+s"), "Step")
        self.work: asyncio.Task[None] | None = None
        self._context = context
        again = button("Look again", lambda: self._start(self.recorder.look))
        controls = row(self.box, again, button("Stop recording", self.accept, "danger"), stretch=self.box)
        heading = label("● Recording", "danger")
        self.setLayout(column(heading, self.pane, self.words, controls, stretch=self.pane, margin=14))
        self.setWindowTitle("Pointsay is recording")
        self.resize(context.window.size() * 0.95)
        self.pane.pointed.connect(lambda point: self._start(lambda: self.recorder.point_at(point)))
        self.box.returnPressed.connect(lambda: self._start(self._say))

    async def run(self) -> Recording:
        await self.recorder.look()
        self._show(_HOW_TO_POINT)
        try:
            await dialogs.shown(self)
        finally:
            if self.work:
                self.work.cancel()
        return await self.recorder.recording()

    async def _ask(self, question: str, secret: bool) -> str | None:
        return await dialogs.ask_text(self, "Record a step", question, secret=secret)

    async def _say(self) -> None:
        await self.recorder.say(self.box.text())
        self.box.clear()

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        if not self.work or self.work.done():
            self._context.controller.resume()
            self.work = self._context.spawn(self._do(work))

    async def _do(self, work: Callable[[], Awaitable[None]]) -> None:
        styled(self.words, "muted").setText("Working…")
        try:
            await work()
        except PointsayError as error:
            self._show(f"{error} That step was not kept.", "danger")
        else:
            steps = self.recorder.steps
            last = f"Step {len(steps)}: {shortened(steps[-1].step.sentence(), 120)}. " if steps else ""
            self._show(last + _HOW_TO_POINT)

    def _show(self, text: str, tone: str = "") -> None:
        styled(self.words, tone).setText(text)
        self.pane.show_frame(self.recorder.scene.frame)
        self.pane.show_marks((), pointing=True)
