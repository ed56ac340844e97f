"""The window's part in scheduled runs: the countdown, the strip, and the news."""

import asyncio
import datetime
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from pointsay.errors import PointsayError
from pointsay.flows.observer import RunPosition
from pointsay.flows.scheduling.scheduler import CountdownEnd, News, Scheduler
from pointsay.flows.scheduling.schedules import Schedule, load_schedules
from pointsay.flows.scheduling.unattended import UnattendedObserver, run_unattended
from pointsay.ui.flows.countdown import Countdown
from pointsay.ui.flows.flow_picker import open_outside
from pointsay.ui.flows.strip import ProgressStrip

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_TICK_SECONDS = 5.0
_MOST_NEWS = 4


class ScheduledRuns:
    def __init__(self, context: "AppContext") -> None:
        self.countdown: Countdown | None = None
        self._context = context
        self._unread: list[News] = []
        context.hotkey.connect(
            lambda name: self.countdown and name == "stop" and self.countdown.end("cancelled")
        )

    async def keep(self) -> None:
        """Until the window closes."""
        scheduler, fault = Scheduler(self), ""
        while True:
            try:
                await scheduler.tick()
                coming = [
                    each.next(datetime.datetime.now()) for each in await asyncio.to_thread(load_schedules)
                ]
                self._context.window.closes_to_tray = any(coming) and QSystemTrayIcon.isSystemTrayAvailable()
                fault = ""
            except PointsayError as error:
                if str(error) != fault:
                    self.tell(News(f"Scheduled flows cannot start. {error}"))
                fault = str(error)
            await asyncio.sleep(_TICK_SECONDS)

    def is_busy(self) -> bool:
        context = self._context
        is_working = any(getattr(tab, "is_running", False) for tab in context.window.pages)
        is_asking = QApplication.activeModalWidget() is not None
        is_stepping = (
            context.session.phase not in ("idle", "preview") or context.own_windows.are_own_windows_hidden
        )
        return is_working or is_asking or is_stepping

    async def count_down(self, schedule: Schedule) -> CountdownEnd:
        self.countdown = Countdown(schedule.name, self._context.key_words("stop"))
        try:
            return await self.countdown.run()
        finally:
            self.countdown = None

    async def run(self, schedule: Schedule) -> News:
        context, observer = self._context, _StripObserver(self._context)
        context.session.reset()
        context.controller.resume()  # the person started this when they scheduled it
        try:
            return await run_unattended(context.services, schedule, observer)
        finally:
            observer.strip.hide()
            observer.strip.deleteLater()

    def tell(self, news: News) -> None:
        """The notice keeps earlier news too, until someone has dismissed it."""
        window = self._context.window
        is_unread = (
            self._unread
            and not window.notice.isHidden()
            and self._unread[-1].text in window.notice.text.text()
        )
        self._unread = [*(self._unread[1 - _MOST_NEWS :] if is_unread else []), news]
        report = news.report
        self._context.tell(
            "\n".join(each.text for each in self._unread),
            "good" if all(each.is_good for each in self._unread) else "warning",
            ("Report", lambda: open_outside(report)) if report else None,
        )
        for tray in window.findChildren(QSystemTrayIcon):
            icon = tray.MessageIcon.Information if news.is_good else tray.MessageIcon.Warning
            # Linux notification servers take the message for markup, and the others do not.
            tray.showMessage("Pointsay", news.text.replace("<", "‹").replace(">", "›"), icon)


class _StripObserver(UnattendedObserver):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.strip = ProgressStrip("Move the mouse to pause")
        self._context = context

    async def underway(self) -> None:
        controller = self._context.controller
        if controller.desktop.places_windows:
            windows = await asyncio.to_thread(controller.scene_capture.windows)
            self.strip.show_beside(windows, self._context.window.screen())

    def reached(self, place: RunPosition) -> None:
        self.strip.say(f"{str(place).capitalize()}: {place.sentence[:120]}")
