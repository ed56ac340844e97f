"""The first run. It stands beside the pane and blocks nothing: the person learns on the real controls."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from pointsay.desktop.checks import run_checks
from pointsay.errors import PointsayError
from pointsay.practice.window import PracticeWindow
from pointsay.ui.widgets import button, column, label, row, styled

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

SUGGESTION = "the blue Save button"
_STEPS = 4


class Welcome(QFrame):
    """Each step is a coroutine that shows its words, and ends when the person has done it or moves on."""

    finished = Signal()
    model_wanted = Signal()

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.setProperty("kind", "guide")
        self.count = label(kind="muted")
        self.title = label(kind="title", wrap=True)
        self.text = label(wrap=True)
        self.sample = label(kind="sample", wrap=True)
        self.news = label(wrap=True)
        self.other = button("", lambda: self._choose(False))
        self.next = button("", lambda: self._choose(True), "primary")
        self.skip = button("Skip the tour", self._end, "quiet")
        parts = (self.title, self.text, self.sample, self.news, row(self.next, self.other, None))
        self.setLayout(column(row(self.count, None, self.skip), *parts, margin=14, spacing=10))
        self._context = context
        self._chosen: asyncio.Future[bool] | None = None
        self._tour = context.spawn(self._lead())

    async def _lead(self) -> None:
        await self._check_computer()
        has_keys = self._context.controller.desktop.hears_keys
        await self._teach_stop(has_keys)
        await self._practise()
        await self._offer_model(has_keys)
        self._end()

    async def _check_computer(self) -> None:
        while True:
            self._show(1, "Welcome to Pointsay", "Describe something on your screen, see it, and click it.")
            self._tell("Checking this computer…", "muted")
            checks = await asyncio.to_thread(run_checks)
            if failed := next((each for each in checks if each.required and not each.ok), None):
                self._tell(f"{failed.detail} {failed.remedy}", "warning")
            else:
                self._tell("This computer is ready. No account or key is needed.", "good")
            if await self._ask("Start", "Check again" if failed else ""):
                return

    async def _teach_stop(self, has_keys: bool) -> None:
        context, stopped = self._context, asyncio.Event()

        def heard(name: str) -> None:
            if name == "stop":
                stopped.set()

        if has_keys:
            text = "These keys halt Pointsay at once, whatever program is in front. Press them now."
            self._show(2, "Stop always stops", text, context.key_words("stop"))
        else:
            text = (
                "This desktop keeps keys from other programs, so use the red Stop button. Click it now. "
                "Help, Check this computer tells how to give it a key."
            )
            self._show(2, "Stop always stops", text)
        context.hotkey.connect(heard)
        try:
            await self._until(stopped.wait())
        finally:
            context.hotkey.disconnect(heard)

    async def _practise(self) -> None:
        self._show(3, "Your first click", "Opening a practice window, in which nothing can go wrong…")
        await self._until(self._first_click(self._context.open_practice()))

    async def _first_click(self, practice: PracticeWindow) -> None:
        context = self._context
        try:
            await practice.opened()
            await context.refresh_picture()
        except PointsayError as error:
            self._tell(str(error), "danger")
        context.bring_forward()
        context.window.open_tab("Control").setFocus()
        self.text.setText(
            "A practice window is open, and shows in the picture. Type these words into the box under the "
            "picture. Enter shows the point, and Enter again clicks it."
        )
        self._show_sample(SUGGESTION)
        done: list[object] = []
        context.session.done_listeners.append(done.append)
        try:
            while practice.is_open and not (done and practice.state.get("clicked")):
                await asyncio.sleep(0.1)
        finally:
            context.session.done_listeners.remove(done.append)

    async def _offer_model(self, has_keys: bool) -> None:
        quick = f" {self._context.key_words('quick_bar')} opens a small box over any of them." * has_keys
        self._show(
            4,
            "That is all there is to it",
            f"Try more on the practice window, or close it and try your own programs.{quick}",
        )
        self._tell("A vision model can help with hard descriptions. You do not need one.", "muted")
        self.skip.hide()
        if not await self._ask("Finish", "Connect a model…"):
            self.model_wanted.emit()

    async def _until(self, work: Awaitable[object]) -> None:
        """Wait for `work`, unless the person moves on first."""
        tasks = [asyncio.ensure_future(work), asyncio.ensure_future(self._ask("", "Skip this step"))]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finished.pop().result()
        finally:
            for task in tasks:
                task.cancel()

    async def _ask(self, onward: str, other: str) -> bool:
        """True for `onward`."""
        self._offer(onward, other)
        self._chosen = asyncio.get_running_loop().create_future()
        return await self._chosen

    def _choose(self, onward: bool) -> None:
        self._context.window.control.setFocus()  # the button is about to go
        if self._chosen and not self._chosen.done():
            self._chosen.set_result(onward)

    def _offer(self, onward: str, other: str) -> None:
        for control, words in ((self.next, onward), (self.other, other)):
            control.setText(words)
            control.setVisible(bool(words))

    def _show(self, number: int, title: str, text: str, sample: str = "") -> None:
        self.count.setText(f"Step {number} of {_STEPS}")
        self.title.setText(title)
        self.text.setText(text)
        self._show_sample(sample)
        self._tell("", "")
        self._offer("", "")

    def _show_sample(self, words: str) -> None:
        self.sample.setText(words)
        self.sample.setVisible(bool(words))

    def _tell(self, news: str, tone: str) -> None:
        styled(self.news, tone).setText(news)
        self.news.setVisible(bool(news))

    def _end(self) -> None:
        self._tour.cancel()
        self.hide()
        self.finished.emit()
