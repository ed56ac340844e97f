"""Check this computer: `pointsay doctor` as a page."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar, QScrollArea, QWidget
from shiboken6 import isValid

from pointsay.desktop.checks import Check, run_checks
from pointsay.practice import health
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
        self._context = context
        self._progress = named(QProgressBar(minimum=0, maximum=0), "Checking")
        self._list = QScrollArea(widgetResizable=True)
        top = row(self.verdict, self.try_button, stretch=self.verdict)
        self.setLayout(column(top, self._progress, self._list, stretch=self._list))
        context.spawn(self.examine(for_real=False))

    async def examine(self, *, for_real: bool) -> None:
        context = self._context
        self.verdict.setText("Checking…" + (" Leave the mouse and keyboard alone." if for_real else ""))
        self.try_button.setEnabled(False)
        self._progress.show()
        try:
            self.checks = await asyncio.to_thread(lambda: [*run_checks(), *health.stored_files()])
            if for_real:
                context.controller.resume()
                self.checks[:0] = [check async for check in health.trial(context.services)][::-1]
        finally:
            if isValid(self):
                self._show()

    def _show(self) -> None:
        failed = any(check.required and not check.ok for check in self.checks)
        self.verdict.setText("Something needs mending." if failed else "Pointsay can work on this computer.")
        self.try_button.setEnabled(True)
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
