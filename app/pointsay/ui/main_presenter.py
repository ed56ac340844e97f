"""Brings the main window to life once the services have loaded."""

import asyncio
import importlib
import os
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from pointsay import storage, tuning
from pointsay.bootstrap import Services
from pointsay.control import summaries
from pointsay.control.log import ActionLog
from pointsay.control.preview import Preview
from pointsay.errors import BadInput, DamagedFile
from pointsay.flows.scheduling.schedules import schedules_path
from pointsay.grounding.memory.store import Memory
from pointsay.language.parser import parse_line
from pointsay.runner import StepResult
from pointsay.screen.frame import Frame
from pointsay.settings import load_settings, settings_path
from pointsay.ui import dialogs
from pointsay.ui.app_context import AppContext
from pointsay.ui.control.quick_bar import QuickBar
from pointsay.ui.desktop_questions import ask_consent, explain_permission
from pointsay.ui.help.menu import HelpMenu
from pointsay.ui.help.welcome import Welcome
from pointsay.ui.own_windows import QtOwnWindows
from pointsay.ui.window import MainWindow

if TYPE_CHECKING:
    from pointsay.ui.flows.scheduled_runs import ScheduledRuns

_SCHEDULE_POLL_SECONDS = 5.0
_ADD_CASE = "Add to a test set"
TABS = {
    "Task": "pointsay.ui.task.tab:TaskTab",
    "Flows": "pointsay.ui.flows.tab:FlowsTab",
    "Verify": "pointsay.ui.verify.tab:VerifyTab",
}
"""Title to `module:Class`. Each class takes the AppContext, and is imported when its tab is first opened."""


def load_services(own_windows: QtOwnWindows) -> tuple[Services, list[str]]:
    """The services, connected to the desktop, and word of any damaged file that was set aside. This blocks."""
    news, log, memory = [], ActionLog(), Memory()
    for what, path, read in (
        ("The settings", settings_path(), load_settings),
        ("The action log", log.path, log.entries),
        ("The remembered targets", memory.path, memory.all),
    ):
        try:
            read()
        except DamagedFile:
            news.append(f"{what} could not be read. The file is kept as {storage.set_aside(path)}.")
    services = Services(
        consent=partial(ask_consent, own_windows),
        stores_consent=True,
        own_windows=own_windows,
        explain=partial(explain_permission, own_windows),
    )
    try:
        services.settings.model.connection()
    except BadInput as error:
        news.append(f"{error} Until then, Pointsay goes by its own settings.")
        for name in ("POINTSAY_API_BASE", "POINTSAY_MODEL", "POINTSAY_API_KEY"):
            os.environ.pop(name, None)
    _ = services.controller
    return services, news


class MainPresenter:
    def __init__(
        self, window: MainWindow, services: Services, own_windows: QtOwnWindows, seen: Frame | None = None
    ) -> None:
        """`seen` is the desktop from before the window covered it."""
        self.window = window
        self.scheduled_runs: ScheduledRuns | None = None
        self._welcome: Welcome | None = None
        self.context = context = AppContext(window, services, own_windows)
        if seen:
            context.controller.scene_capture.clean.update(seen, [])
        for title, place in TABS.items():
            window.add_tab(title, partial(self._make_tab, place))
        window.control.attach(context)
        window.help.setMenu(HelpMenu(context, self.welcome))
        window.stop.clicked.connect(context.stop)
        window.settings.clicked.connect(lambda: context.spawn(self.open_settings()))
        window.mode.clicked.connect(lambda: context.spawn(self.open_settings("Model")))
        window.monitor.activated.connect(lambda: context.live.choose_monitor(window.monitor.currentData()))
        context.live.monitors_changed.connect(self._list_monitors)
        context.session.done_listeners.append(self._tell_what_was_learnt)
        context.hotkey.connect(self._on_hotkey)
        context.settings_changed.connect(self._show_settings)
        self._show_settings()
        context.spawn(context.live.run())
        context.spawn(self._warm_up())
        context.spawn(self._keep_schedules())

    @cached_property
    def quick_bar(self) -> QuickBar:
        return QuickBar(self.context)

    async def open_settings(self, page: str = "") -> None:
        from pointsay.ui.settings.dialog import SettingsDialog

        await dialogs.shown(SettingsDialog(self.context, page))

    def welcome(self) -> Welcome:
        """Begin the tour, unless it is under way."""
        self.window.set_compact(False)
        self.window.open_tab("Control")
        if not self._welcome:
            self._welcome = Welcome(self.context)
            self._welcome.model_wanted.connect(self.window.mode.click)
            self._welcome.finished.connect(self._end_welcome)
            self.window.control.side.insertWidget(0, self._welcome)
        return self._welcome

    def _end_welcome(self) -> None:
        self._welcome, self.window.window_state.welcomed = None, True
        self.window.control.setFocus()
        self.context.spawn(self.context.save_habits())

    def _make_tab(self, place: str) -> QWidget:
        module, name = place.split(":")
        tab: QWidget = getattr(importlib.import_module(module), name)(self.context)
        return tab

    def _on_hotkey(self, name: str) -> None:
        context, session = self.context, self.context.session
        if name == "quick_bar":
            context.spawn(self.quick_bar.summon())
        elif name == "stop" and session.phase == "preview":
            session.reset("Stopped.")
        elif name == "confirm" and session.line and context.can_see(self._session_view()):
            session.enter()

    def _session_view(self) -> QWidget:
        return (
            self.window.control
            if self.context.own_windows.leader is self.window
            else self.context.own_windows.leader
        )

    def _list_monitors(self) -> None:
        live, chooser = self.context.live, self.window.monitor
        chooser.clear()
        chooser.addItem("All monitors", "")
        for number, monitor in enumerate(live.monitors, 1):
            chooser.addItem(f"Monitor {number} ({monitor.box.width} × {monitor.box.height})", monitor.name)
        chooser.setCurrentIndex(max(chooser.findData(live.monitor), 0))
        chooser.setVisible(len(live.monitors) > 1)

    def _show_settings(self) -> None:
        self.window.stop.setToolTip(f"Stop at once. From any program: {self.context.key_words('stop')}")
        services, words = self.context.services, "Offline"
        if services.connection:
            name = summaries.shortened(services.connection.model.rpartition("/")[2], 22)
            words = name if services.settings.model.mode == "model_only" else f"Offline + {name}"
        self.window.mode.setText(words.replace("&", "&&"))

    def _tell_what_was_learnt(self, result: StepResult) -> None:
        if self.window.notice.action.text() == _ADD_CASE:  # that was about the step before
            self.context.tell("")
        if (preview := result.preview) and preview.corrections():
            offer = (_ADD_CASE, lambda: self.context.spawn(self._add(preview)))
            self.context.tell(" ".join(result.notes), "", offer)

    async def _add(self, preview: Preview) -> None:
        from pointsay.ui.verify import correction_cases

        await correction_cases.add_to_set(self.context, preview)

    async def _keep_schedules(self) -> None:
        """Flows are not loaded for someone who has never scheduled one."""
        while not await asyncio.to_thread(schedules_path().exists):
            await asyncio.sleep(_SCHEDULE_POLL_SECONDS)
        module = await asyncio.to_thread(importlib.import_module, "pointsay.ui.flows.scheduled_runs")
        runs = self.scheduled_runs = module.ScheduledRuns(self.context)
        await runs.keep()

    async def _warm_up(self) -> None:
        await asyncio.to_thread(parse_line, 'type "a" into b')  # which compiles the sentences' patterns
        await asyncio.to_thread(self.context.services.offline.warm_up)
        tuning.spare_what_is_loaded()
