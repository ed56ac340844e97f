"""Check this computer: `pointsay doctor` as a page."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar, QScrollArea, QWidget
from shiboken6 import isValid

from pointsay.desktop.checks import Check, run_checks
from pointsay.errors import StorageError
from pointsay.practice import health, health_report
from pointsay.ui import dialogs
from pointsay.ui.widgets import button, column, framed, label, named, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class DoctorPage(QWidget):
    """`checks` are those on show."""

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.checks: list[Check] = []
        self.verdict = label(kind="heading", wrap=True)
        self.try_button = button(
            "Try it for real",
            lambda: context.spawn(self.examine(for_real=True)),
            tip="Opens the practice window, and clicks and types in that window only",
        )
        self.save_button = button(
            "Save a report…",
            lambda: context.spawn(self._save()),
            tip="A small text file to send with a question. It holds no names, paths, titles or pictures",
        )
        self._context = context
        self._progress = named(QProgressBar(minimum=0, maximum=0), "Checking")
        self._list = QScrollArea(widgetResizable=True)
        top = row(self.verdict, self.try_button, self.save_button, stretch=self.verdict)
        self.setLayout(column(top, self._progress, self._list, stretch=self._list))
        context.spawn(self.examine(for_real=False))

    async def examine(self, *, for_real: bool) -> None:
        context = self._context
        self.verdict.setText("Checking…" + (" Leave the mouse and keyboard alone." if for_real else ""))
        self.try_button.setEnabled(False)
        self.save_button.setEnabled(False)
        self._progress.show()
        try:
            self.checks = await asyncio.to_thread(lambda: [*run_checks(), *health.stored_files()])
            if for_real:
                context.controller.resume()
                self.checks[:0] = [check async for check in health.trial(context.services)]
        finally:
            if isValid(self):
                self._show()

    async def _save(self) -> None:
        title, name = "Save the report", health_report.FILE_NAME
        if path := await dialogs.choose_file(self, title, "Text (*.txt)", save_as=name):
            try:
                await asyncio.to_thread(health_report.save, self.checks, path)
            except StorageError as error:  # the window's own notice is behind this page
                self.verdict.setText(str(error))
            else:
                self.verdict.setText(f"The report is in {path}")

    def _show(self) -> None:
        is_sound = health.is_sound(self.checks)
        self.verdict.setText(
            "Pointsay can work on this computer." if is_sound else "Something needs mending."
        )
        self.try_button.setEnabled(True)
        self.save_button.setEnabled(True)
        self._progress.hide()
        worst_first = sorted(self.checks, key=lambda check: (check.ok, not (check.ok or check.required)))
        self._list.setWidget(framed(column(*map(_line, worst_first), None, margin=14, spacing=10), "card"))


def _line(check: Check) -> QWidget:
    word, tone = (
        ("Works", "good") if check.ok else ("Mend", "danger") if check.required else ("Note", "warning")
    )
    verdict = label(word, tone)
    verdict.setFixedWidth(verdict.fontMetrics().horizontalAdvance("Works") + 14)
    detail = label(f"{check.detail} {check.remedy}".strip(), "muted" if check.ok else "", wrap=True)
    words = column(label(check.name, "heading"), detail, spacing=0)
    return framed(row(column(verdict, None), words, stretch=words))
