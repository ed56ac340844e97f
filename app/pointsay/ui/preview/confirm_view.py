"""The pane and the preview bar, for tabs that propose steps of their own."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pointsay.control.corrections import Correction
from pointsay.control.preview import Preview
from pointsay.ui.preview.markers import marks_for
from pointsay.ui.preview.pane import ScreenPane, arrow_step
from pointsay.ui.preview.preview_bar import PreviewBar
from pointsay.ui.widgets import column

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class ConfirmView(QWidget):
    """Shows the live screen, or a preview that the person can correct. `controls` go in the bar."""

    def __init__(self, context: "AppContext", *controls: QWidget) -> None:
        super().__init__()
        self.pane = ScreenPane("The screen shows here.")
        self.bar = PreviewBar(*controls)
        self.on_corrected: Callable[[Preview], None] = lambda preview: None
        self.words_for: Callable[[Preview], tuple[str, str] | None] = lambda preview: None  # the owner's own
        self._context = context
        self._correction: Correction | None = None
        self._words = ("", "")
        self.setLayout(column(self.pane, self.bar, stretch=self.pane, spacing=10))
        self.pane.pointed.connect(lambda point: self._correct(lambda each: each.point_at(point)))
        self.pane.nudged.connect(lambda dx, dy: self._correct(lambda each: each.nudge(dx, dy)))
        self.bar.picked.connect(lambda number: self._correct(lambda each: each.pick(number)))
        context.live.viewers.append(lambda: self._correction is None and context.can_see(self))
        context.live.changed.connect(self._refresh)

    @property
    def preview(self) -> Preview | None:
        """What is on show, with the person's corrections."""
        return self._correction.preview if self._correction else None

    def show_preview(self, preview: Preview, hint: str, warning: str = "") -> None:
        self._correction, self._words = Correction(preview), (hint, warning)
        self._refresh()
        if preview.results:
            self._context.spawn(self._read(self._correction))

    def show_live(self, headline: str, detail: str = "", tone: str = "", *, busy: bool = False) -> None:
        self._correction = None
        self.bar.show_words(headline, detail, tone, busy=busy)
        self._refresh()
        self._context.live.wake()

    async def _read(self, correction: Correction) -> None:
        correction.reading = await asyncio.to_thread(
            self._context.services.offline.read, correction.preview.scene
        )

    def _correct(self, change: Callable[[Correction], None]) -> None:
        if self._correction:
            change(self._correction)
            self._refresh()
            self.on_corrected(self._correction.preview)

    def _refresh(self) -> None:
        if self._correction:
            preview = self._correction.preview
            self.pane.show_frame(preview.scene.frame)
            self.pane.show_marks(marks_for(preview.results), pointing=bool(preview.results))
            self.bar.show_preview(self._correction, *self._words)
            if words := self.words_for(preview):
                self.bar.headline.setText(words[0])
                self.bar.detail.setText(words[1])
        elif self.isVisible():
            self.pane.show_frame(self._context.live.frame, self._context.live.covered)
            self.pane.show_marks(())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        digit, step = event.text(), arrow_step(event)
        if digit.isdecimal():
            self._correct(lambda each: each.pick(int(digit)))
        elif step:
            self._correct(lambda each: each.nudge(*step))
        else:
            super().keyPressEvent(event)
