"""Asks when a flow is to run by itself."""

import asyncio
import datetime
from pathlib import Path

from PySide6.QtCore import QDate, QTime
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDialog, QRadioButton, QTimeEdit, QWidget

from pointsay.control.summaries import shortened
from pointsay.desktop import presence
from pointsay.desktop.login import login_item
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow
from pointsay.flows.scheduling.schedules import DAYS, Schedule, schedule_of, set_schedule, when_words
from pointsay.flows.scheduling.unattended import plan_for
from pointsay.ui import dialogs
from pointsay.ui.widgets import button, column, label, named, row

_HOW = (
    "It runs while Pointsay is open or in the tray, after a countdown. It waits up to an hour for the screen to be "
    "unlocked and the keyboard to rest. Begin the flow with a step that brings up its program, "
    "such as: switch to Orders"
)
_BLIND = "This desktop does not say whether it is in use, so a scheduled flow would never start on it."


class ScheduleDialog(QDialog):
    def __init__(self, parent: QWidget, flow: Flow, data: Path | None, old: Schedule | None) -> None:
        super().__init__(parent.window())
        now = datetime.datetime.now()
        time, date = old.time if old else datetime.time(9), (old and old.date) or now.date()
        self.schedule: Schedule | None = None
        self.time = named(QTimeEdit(QTime(time.hour, time.minute)), "Time")
        self.date = named(QDateEdit(QDate(date.year, date.month, date.day)), "Date")
        self.weekly, self.once = QRadioButton("Every"), QRadioButton("Once, on")
        self.days = [QCheckBox(name) for name in DAYS]
        self.only_new = QCheckBox("Leave out rows that were entered before")
        self.at_login = QCheckBox("Start Pointsay in the tray when I log in")
        self.problem = label(kind="danger", wrap=True)
        self._flow, self._data, self._result = flow, data, old.result if old else ""
        (self.once if old and old.date else self.weekly).setChecked(True)
        for at in (old and old.days) or range(5):
            self.days[at].setChecked(True)
        self.only_new.setChecked(not old or old.only_new)
        self.time.setDisplayFormat("HH:mm")
        self.date.setDisplayFormat("yyyy-MM-dd")
        self.date.setCalendarPopup(True)
        self.date.dateChanged.connect(lambda: self.once.setChecked(True))
        keep, remove = button("Schedule", self._take, "primary"), button("Remove", self.accept, "quiet")
        rows = (
            f"Its rows come from {shortened(data.name)}, as that is then."
            if data
            else "It uses no spreadsheet."
        )
        last = f"\nLast time, {self._result}" if self._result else ""
        self.setWindowTitle("Schedule the flow")
        self.setLayout(
            column(
                label(f'Schedule "{shortened(flow.name)}"', "title", wrap=True),
                label(rows + last, wrap=True),
                row(label("At"), self.time, None),
                row(self.weekly, *self.days, None),
                row(self.once, self.date, None),
                self.only_new,
                self.at_login,
                label(_HOW, "muted", wrap=True),
                self.problem,
                row(remove, None, button("Cancel", self.reject), keep),
                margin=20,
                spacing=12,
            )
        )
        keep.setDefault(True)
        remove.setVisible(old is not None)
        self.only_new.setVisible(data is not None)

    def _take(self) -> None:
        assert self._flow.path
        now, time, date, is_once = (
            datetime.datetime.now(),
            self.time.time(),
            self.date.date(),
            self.once.isChecked(),
        )
        schedule = Schedule(
            self._flow.path.resolve(),
            self._flow.name,
            datetime.time(time.hour(), time.minute()),
            now,
            () if is_once else tuple(at for at, day in enumerate(self.days) if day.isChecked()),
            datetime.date(date.year(), date.month(), date.day()) if is_once else None,
            self._data and self._data.resolve(),
            self.only_new.isChecked(),
            self._result,
        )
        if schedule.next(now):
            self.schedule = schedule
            self.accept()
        else:
            self.problem.setText("That time has passed." if is_once else "Tick at least one day.")


async def edit_schedule(parent: QWidget, flow: Flow, data: Path | None) -> None:
    """`flow` is as its file has it. With no `data`, the schedule keeps the sheet that it has."""
    assert flow.path
    path, login = flow.path.resolve(), login_item()
    old = await asyncio.to_thread(schedule_of, path)
    data = data or (old.data if old else None)
    dialog = ScheduleDialog(parent, flow, data, old)
    dialog.at_login.setChecked(was_on := await asyncio.to_thread(login.is_on))
    try:
        await asyncio.to_thread(
            plan_for, Schedule(path, "", datetime.time(), datetime.datetime.min, data=data)
        )
        dialog.problem.setText(_BLIND if await presence.idle_seconds() is None else "")
    except BadInput as error:
        dialog.problem.setText(f"As things are, it would not run. {error}")
    if await dialogs.shown(dialog):
        schedule, is_on = dialog.schedule, dialog.at_login.isChecked()
        await asyncio.to_thread(set_schedule, path, schedule)
        if is_on != was_on:
            await asyncio.to_thread(login.turn, is_on)


def schedule_words(flow: Path | None) -> str:
    """This blocks."""
    try:
        schedule = schedule_of(flow.resolve()) if flow else None
    except BadInput as error:
        return str(error)
    if schedule is None:
        return ""
    coming = schedule.next(datetime.datetime.now())
    words = (
        f"Scheduled for {when_words(coming)}." if coming else "",
        schedule.result and f"Last time, {schedule.result}",
    )
    return " ".join(filter(None, words))
