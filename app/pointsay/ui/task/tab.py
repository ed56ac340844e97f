"""The Task tab. It shows and asks; `TaskRun` decides what is done and when to ask."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSplitter, QWidget

from pointsay.errors import PointsayError, Stopped
from pointsay.ui import dialogs
from pointsay.ui.task.history import HistoryPanel
from pointsay.ui.task.review import Review
from pointsay.ui.widgets import button, column, framed, named, row, styled, tooltip

if TYPE_CHECKING:
    from pointsay.agents.factory import AgentChoice
    from pointsay.agents.loop import TaskRun
    from pointsay.agents.trace import Trace
    from pointsay.ui.app_context import AppContext

_WELCOME = "Say what you want done. You approve each step before it happens."
_EXAMPLE = "For example: rename report.txt to final.txt"
_NO_AGENT = (
    "A task needs a model to plan it, and none is chosen yet.",
    "Control and Flows work without one.",
)
_ENDINGS = {
    "done": ("The model has finished.", "good"),
    "stopped": ("Stopped.", ""),
    "out_of_steps": ("Out of steps.", "warning"),
    "stuck": ("Stuck.", "warning"),
    "failed": ("The task is not finished.", "danger"),
}


class TaskTab(QWidget):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.goal = styled(named(QLineEdit(placeholderText="What do you want done?"), "Task"), "prompt")
        self.start = button("Start", self._start, "primary")
        self.pause = button("Pause", self._toggle_pause, tip="Hold before the next step")
        self.stop = button("Stop", context.stop, "danger")
        self.carry_on = button("Continue", self._continue, tip="Go on from here. Nothing is done again.")
        self.choose = button("Choose an agent…", lambda: context.spawn(self._open_settings()))
        self.unasked = QCheckBox("Run without asking")
        self.unasked.setToolTip(tooltip("Steps that look like deleting, sending or paying still ask."))
        self.keep = button(
            "Make a flow", self._make_flow, tip="Keep these steps, to replay them with no model"
        )
        self.review = Review(context, self._show_progress, self.carry_on, self.choose, self.keep)
        self.steps = HistoryPanel(context.services.log)
        self.task: TaskRun | None = None
        self._context = context
        self._work: asyncio.Task[None] | None = None
        self._first_entry = 0
        self._lay_out()
        self.goal.returnPressed.connect(self._start)
        self.goal.textEdited.connect(lambda: self.carry_on.hide())  # it would go on with the old words
        self.unasked.toggled.connect(self._apply_asking)
        context.settings_changed.connect(lambda: context.spawn(self._show_agent()))
        self._show_idle(_WELCOME, _EXAMPLE)
        context.spawn(self._show_agent())

    @property
    def is_running(self) -> bool:
        return self._work is not None

    def _lay_out(self) -> None:
        view = self.review.view
        asking = row(self.goal, self.unasked, self.start, self.pause, self.stop, stretch=self.goal)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(framed(column(view, self.review.reason_box, asking, stretch=view, spacing=10)))
        splitter.addWidget(self.steps)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([800, 310])
        self.setLayout(column(splitter, margin=12))
        self.setFocusProxy(self.goal)

    async def _choice(self) -> "AgentChoice":
        await asyncio.to_thread(importlib.import_module, "pointsay.agents.factory")  # it takes half a second
        from pointsay.agents.factory import AgentChoice

        return AgentChoice.of(self._context.services.settings)

    async def _show_agent(self) -> None:
        try:
            notice = (await self._choice()).notice
        except PointsayError:
            notice = ""
        if not self.is_running:  # a task keeps the agent that it began with
            self.steps.note.setText(notice)
            styled(self.choose, "" if notice else "primary")
            styled(self.start, "primary" if notice else "")
            if self.review.view.bar.headline.text() in (_WELCOME, _NO_AGENT[0]):
                self._show_idle(*((_WELCOME, _EXAMPLE) if notice else _NO_AGENT))

    async def _open_settings(self) -> None:
        from pointsay.ui.settings.dialog import SettingsDialog

        await dialogs.shown(SettingsDialog(self._context, "Agent"))

    def _start(self) -> None:
        if not self.is_running:
            self.task = None
            self._continue()

    def _continue(self) -> None:
        self._context.session.reset()
        self._context.controller.resume()
        self._work = self._context.spawn(self._run())
        self._show_controls()
        self.review.view.show_live("Starting…", busy=True)

    async def _run(self) -> None:
        try:
            self.task = self.task or await self._context.controller.stop_token.guard(self._new_task())
            self._apply_asking()
            self.task.unpause()
            self._show_controls()
            trace = await self.task.run()
        except PointsayError as error:
            self._show_idle("Not started.", str(error), "" if isinstance(error, Stopped) else "danger")
        else:
            self._show_ending(trace)
        finally:
            self._work = None
            self._show_controls()

    async def _new_task(self) -> "TaskRun":
        choice, services = await self._choice(), self._context.services
        from pointsay.agents.loop import TaskRun, checked_goal
        from pointsay.tools.local import LocalComputer

        goal = checked_goal(self.goal.text())
        agent = await asyncio.to_thread(choice.build)
        choice = await choice.checked()
        self.steps.note.setText(choice.notice)
        if (destination := choice.unagreed_destination) and not await services.consent(destination):
            raise Stopped(f"Nothing was sent to {destination}.")
        entries = await asyncio.to_thread(services.log.entries)
        self._first_entry = max((entry.id for entry in entries), default=0)
        self.steps.show_entries([])
        return TaskRun(
            agent, LocalComputer("task", services), goal, services.settings.agent.max_steps, self.review
        )

    def _make_flow(self) -> None:
        self._context.make_flow(self.steps.model.entries, self.goal.text()[:60])

    def _apply_asking(self) -> None:
        if self.task:
            self.task.stepper.ask_every_step = not self.unasked.isChecked()

    def _toggle_pause(self) -> None:
        if self.task:
            if self.task.is_paused:
                self.task.unpause()
            else:
                self.task.pause()
            self._show_controls()

    def _show_progress(self) -> None:
        assert self.task
        self.steps.tally.setText(self.task.tally())
        self._context.spawn(self.steps.load(self.task.stepper.task_id, self._first_entry))

    def _show_ending(self, trace: "Trace") -> None:
        headline, tone = _ENDINGS[trace.info["ending"]]
        said = (trace.content or "").removeprefix(headline).strip()
        self._show_idle(headline, "" if trace.done else said, tone)
        self.review.show_reason("The model says", said if trace.done else "")
        self.carry_on.setVisible(trace.info["ending"] in ("failed", "out_of_steps"))
        self._show_progress()

    def _show_idle(self, headline: str, detail: str, tone: str = "") -> None:
        self.review.view.show_live(headline, detail, tone)
        self.review.show_reason("", "")
        self.carry_on.hide()
        self._show_controls()

    def _show_controls(self) -> None:
        running = self.is_running
        self.goal.setReadOnly(running)
        self.start.setVisible(not running)
        self.choose.setVisible(not running and self.task is None)
        self.keep.setVisible(not running and self.task is not None and self.task.stepper.count > 0)
        self.pause.setVisible(running)
        self.pause.setEnabled(self.task is not None)
        self.review.reason_box.setVisible(running or bool(self.review.reason.text()))
        self.pause.setText("Resume" if self.task and self.task.is_paused and running else "Pause")
        self.stop.setVisible(running)
        if running:
            self.carry_on.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.is_running:
            self._context.stop()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat():
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.review.view.accept).click()
        else:
            super().keyPressEvent(event)
