"""The Flows tab. It shows and asks; `Run` decides what is done and when to ask."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QSplitter, QWidget

from pointsay.control.log import Entry
from pointsay.errors import BadInput, PointsayError, Stopped
from pointsay.flows import flow_store, run_report
from pointsay.flows.authoring import flow_from_log
from pointsay.flows.editor import Editor
from pointsay.flows.flow import Flow, FlowStep, Pointed
from pointsay.flows.overview import Overview, overview_of, stamp_of
from pointsay.flows.plan import sheet_for
from pointsay.flows.sheets import SUFFIXES
from pointsay.runner import Question
from pointsay.ui import dialogs
from pointsay.ui.flows.flow_picker import UNNAMED, FlowPicker, open_outside
from pointsay.ui.flows.launch import Launch, RunMode
from pointsay.ui.flows.rows_panel import RowsPanel
from pointsay.ui.flows.schedule_dialog import edit_schedule, schedule_words
from pointsay.ui.flows.steps_panel import StepsPanel
from pointsay.ui.preview.confirm_panel import ConfirmPanel
from pointsay.ui.widgets import button, column, framed, label, row, tooltip

if TYPE_CHECKING:
    from pointsay.recording.flow_making import Recording
    from pointsay.ui.app_context import AppContext

_SHEETS = f"Spreadsheets (*{' *'.join(SUFFIXES)});;All files (*)"
_BOUND = "Values that are in one row of the spreadsheet have become its columns. Read the steps through."
_UNBOUND = "Choose a spreadsheet with these values in one of its rows, and they become its columns."


class FlowsTab(QWidget):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.editor = Editor(Flow(UNNAMED), self._on_change)
        self.data: Path | None = None
        self.last_run: Path | None = None  # its folder
        self.chooser = FlowPicker(context, lambda: self.editor, self.show_flow)
        self.rows = RowsPanel(lambda: context.spawn(self._choose_sheet()), lambda: self.use_sheet(None))
        self.steps = StepsPanel(context, self.editor, lambda: self.rows.model.sheet)
        self.view = ConfirmPanel(context, "Flows", "flow")
        self.run = button(
            "Run…", lambda: self._start("run"), "primary", "Straight through, after one question"
        )
        self.stepwise = button("Step by step", lambda: self._start("stepwise"), tip="Approve each step")
        self.dry_run = button(
            "Dry run", lambda: self._start("dry"), tip="Look for every target, and do nothing"
        )
        self.stop = button("Stop", context.stop, "danger")
        self.example = button(
            "Open an example", lambda: context.spawn(self.chooser.open(flow_store.FIRST_EXAMPLE))
        )
        self.results = button(
            "Results", lambda: self._open(run_report.RESULTS), tip="Open the results as a spreadsheet"
        )
        self.report = button(
            "Report", lambda: self._open(run_report.REPORT), tip="Open the report in the browser"
        )
        self.schedule = button(
            "Schedule…", lambda: context.spawn(self._schedule()), tip="Have it run by itself"
        )
        self.goes_on = QCheckBox("Go on after a failed row")
        self.goes_on.setToolTip(tooltip('The steps under "after a failed row:" are done first'))
        self.goes_on.clicked.connect(
            lambda on: self.editor.change(replace(self.editor.flow, on_error="skip" if on else ""))
        )
        self._context = context
        self._heading = label("Run", "heading")
        self._mode: RunMode | Literal["record"] | None = None
        self._recorded: tuple[Recording, tuple[FlowStep, ...]] | None = (
            None  # and its steps as they were given
        )
        self._data_stamp = 0
        self._schedule_words = ""
        self._turn = asyncio.Lock()
        self._lay_out()
        self.rows.encoding.chosen.connect(
            lambda name: self.editor.change(replace(self.editor.flow, encoding=name))
        )
        self.steps.tried.connect(lambda index: self._start("try", index))
        context.flow_wanted.connect(lambda name, entries: context.spawn(self._from_log(name, entries)))
        self.chooser.record.clicked.connect(lambda: context.spawn(self._record()))
        self.show_flow(self.editor.flow)

    @property
    def is_running(self) -> bool:
        return self._mode is not None

    @property
    def keeps_journal(self) -> bool:
        return self._mode in ("run", "stepwise")

    @property
    def how_to_stop(self) -> str:
        stop = f"{self._context.key_words('stop')} stops at once."
        sees_the_mouse = self._context.controller.desktop.places_windows  # Wayland tells neither
        return f"Move the mouse to pause. {stop}" if sees_the_mouse else stop

    def show_flow(self, flow: Flow) -> None:
        self.editor = self.steps.editor = Editor(flow, self._on_change)
        self.steps.values.clear()
        self._recorded = None
        self._schedule_words = ""
        self.data = flow_store.example_rows(flow.path)
        self.steps.list.setCurrentRow(-1)
        self._on_change()
        self.steps.setFocus()

    def use_sheet(self, path: Path | None) -> None:
        self.data = path
        self._on_change()

    def keep_targets(self, targets: tuple[Pointed, ...]) -> None:
        self.editor.change(replace(self.editor.flow, targets=targets))

    def show_asking(self, question: Question | None) -> None:
        """A picture to point in needs the room."""
        self.rows.setVisible(not (question and question.preview))
        self.stop.setVisible(question is None)

    async def saved_flow(self) -> Flow:
        """The flow as its file has it, which another program may have changed."""
        async with self._turn:
            if changed := await asyncio.to_thread(self.editor.reread):
                self.editor.change(changed)
                self.steps.refresh()
                self.steps.lock(self.is_running)
            return await asyncio.to_thread(self.editor.save)

    def show_overview(self, flow: Flow, overview: Overview) -> None:
        self.rows.show_rows(flow, overview.sheet, overview.progress)
        if overview.problem or overview.notes:
            self.rows.tell(
                overview.problem or " ".join(overview.notes), "danger" if overview.problem else "muted"
            )
        self.rows.remove.setVisible(self.data is not None)
        self._right.setStretchFactor(self.rows, 4 if overview.sheet else 0)

    def _lay_out(self) -> None:
        starting = (self.dry_run, self.stepwise, self.run, self.stop)
        buttons = row(self.example, self.results, self.report, None, *self.view.buttons, *starting, spacing=6)
        self._right = column(
            self.rows, row(self._heading, None, self.goes_on, self.schedule), self.view, buttons, spacing=10
        )
        self._right.setStretchFactor(self.view, 5)
        self.view.pane.setMinimumHeight(120)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=20)
        splitter.addWidget(framed(column(self.chooser, self.steps, stretch=self.steps)))
        splitter.addWidget(framed(self._right))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([410, 670])
        self.setLayout(column(splitter, margin=12))
        self.setFocusProxy(self.steps.box)

    def _on_change(self) -> None:
        if not self.is_running:
            self.last_run = None
            self.steps.refresh()
            self._show_ready()
        self._context.spawn(self._store(self.editor))

    async def _store(self, editor: Editor) -> None:
        async with self._turn:
            flow = await asyncio.to_thread(editor.save) if editor.flow.steps or editor.path else editor.flow
            if editor is self.editor and not self.is_running:
                data = self.data
                self._data_stamp = await asyncio.to_thread(stamp_of, data)
                overview = await asyncio.to_thread(overview_of, flow, data)
                scheduled = await asyncio.to_thread(schedule_words, editor.path)
                if editor is self.editor and data == self.data and not self.is_running:
                    self._schedule_words = scheduled
                    self.show_overview(flow, overview)
                    self._show_ready(overview.summary, overview.problem)
        await self.chooser.relist()

    async def _record(self) -> None:
        from pointsay.ui.flows import recording

        context, flow = self._context, self.editor.flow
        question = f"{recording.how_to_record(context)}\n\nWhat does it do? For example: Add a customer"
        name = await dialogs.ask_text(self, "Record a flow", question, "" if flow.steps else flow.name)
        if name is None or self.is_running:
            return
        data, sheet = (None, None) if flow.practice else (self.data, self.rows.model.sheet)
        context.session.reset()
        context.controller.resume()
        self._mode = "record"
        self._show_controls()
        try:
            made = await recording.record(context, lambda words: self.view.show_live(words, busy=True))
        finally:
            self._mode = None
            with contextlib.suppress(RuntimeError):  # the window has closed
                self._on_change()
        recorded = await asyncio.to_thread(made.flow, name.strip() or UNNAMED, sheet)
        self.show_flow(replace(recorded, encoding=flow.encoding) if data else recorded)
        self._recorded = made, recorded.steps
        self.use_sheet(data)
        self.steps.advise(_BOUND if sheet else _UNBOUND)

    async def _bind_recording(self, path: Path) -> None:
        """To a sheet that is chosen afterwards, unless the steps have been changed by then."""
        editor = self.editor
        if self._recorded and self._recorded[1] == editor.flow.steps:
            with contextlib.suppress(BadInput):  # the rows say what is wrong
                made, sheet = self._recorded[0], await asyncio.to_thread(sheet_for, editor.flow, path)
                steps = (await asyncio.to_thread(made.flow, "", sheet)).steps
                self._recorded = made, steps
                editor.change(editor.flow.with_steps(list(steps)))

    async def _from_log(self, name: str, entries: Sequence[Entry]) -> None:
        if self.is_running:
            raise BadInput("A flow is running. Let it finish or stop it, then make the new one.")
        flow, unsaid = await asyncio.to_thread(flow_from_log, name, entries, self._context.services.memory)
        named = await dialogs.ask_text(
            self, "Make a flow", "What does it do? For example: Add a customer", name
        )
        if named is not None:
            self.show_flow(replace(flow, name=named.strip() or UNNAMED))
            left_out = (
                f"{unsaid} of the steps had no description, and must be added by hand. " if unsaid else ""
            )
            self.steps.advise(
                f"{left_out}To take a value from a spreadsheet, select its step and press Make variable."
            )

    async def _schedule(self) -> None:
        await edit_schedule(self, await self.saved_flow(), self.data)
        await self._store(self.editor)

    async def _choose_sheet(self) -> None:
        if path := await dialogs.choose_file(self, "Choose a spreadsheet", _SHEETS):
            await self._bind_recording(path)
            self.use_sheet(path)

    def _open(self, name: str) -> None:
        if self.last_run:
            open_outside(self.last_run / name)

    def _start(self, mode: RunMode, index: int = -1) -> None:
        if not self.is_running:
            self._context.session.reset()
            self._context.controller.resume()
            self._mode, self.last_run, self.view.wants_the_rest = mode, None, False
            self.steps.refresh()
            self.view.setFocus()
            self._show_controls()
            self.view.show_live("Checking…", busy=True)
            self._context.spawn(self._run(Launch(self._context, self, mode, index)))

    async def _run(self, launch: Launch) -> None:
        try:
            self.view.show_live(*await launch.go())
        except PointsayError as error:
            self.view.show_live("Not done.", str(error), "" if isinstance(error, Stopped) else "danger")
        finally:
            self._mode, self.last_run = None, launch.folder
            with contextlib.suppress(RuntimeError):  # the window has closed
                self._show_controls()

    def _show_ready(self, summary: str = "", problem: str = "") -> None:
        flow = self.editor.flow
        if not flow.steps:
            detail = "Keep the steps of a job, pick a spreadsheet, and Pointsay does the job for every row."
            self.view.show_live("Do it once, and let Pointsay do the rest.", detail)
        elif flow.problems:
            number, why = next(iter(flow.problems.items()))
            self.view.show_live(f"Step {number} cannot be done.", why, "danger")
        elif problem:
            self.view.show_live("The rows need a look.", problem, "warning")
        elif not any(flow.enabled()):
            self.view.show_live("Every step is turned off.", "Tick one to turn it on.")
        else:
            place = (
                "It runs on the practice window."
                if flow.practice
                else "It starts in the program that you used last."
            )
            self.view.show_live(
                summary or "Ready.",
                f"{place} {self._schedule_words or 'Changes to the flow are saved as you make them.'}",
            )
        self._show_controls()

    def _show_controls(self) -> None:
        running, has_steps = self.is_running, any(self.editor.flow.enabled())
        for control in (self.dry_run, self.stepwise, self.run):
            control.setVisible(not running)
            control.setEnabled(has_steps and not self.editor.flow.problems)
        self.goes_on.setChecked(self.editor.flow.on_error == "skip")
        self.goes_on.setVisible(has_steps)
        self.schedule.setVisible(has_steps and not self.editor.flow.practice)
        for each in (
            self.chooser,
            self.rows.choose,
            self.rows.remove,
            self.rows.encoding,
            self.goes_on,
            self.schedule,
        ):
            each.setEnabled(not running)
        self.stop.setVisible(running)
        self.example.setVisible(not self.editor.flow.steps)
        self.results.setVisible(self.last_run is not None)
        self.report.setVisible(self.last_run is not None)
        self.steps.lock(running)

    async def _catch_up(self) -> None:
        """With what the person has changed in an editor or a spreadsheet program."""
        stamp = await asyncio.to_thread(stamp_of, self.data)
        if self.editor.path:
            await self.saved_flow()
        if stamp != self._data_stamp and not self.is_running:
            await self._store(self.editor)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.Show) and not self.is_running:
            self._context.spawn(self._catch_up())
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() == Qt.Key.Key_Escape and self.is_running:
            self._context.stop()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or event.isAutoRepeat():
            super().keyPressEvent(event)
        elif isinstance(focused, QPushButton):
            focused.click()
        elif self.view.question and self.view.question.kind == "approve":
            # A halt or pause takes the keyboard unannounced, from someone who may be typing elsewhere.
            self.view.usual.click()
