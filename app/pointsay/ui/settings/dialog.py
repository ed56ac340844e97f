"""The Settings dialog."""

import importlib
from typing import TYPE_CHECKING

from pydantic import ValidationError
from PySide6.QtWidgets import QDialog, QScrollArea, QTabWidget

from pointsay.errors import PointsayError
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import button, column, label, row

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

PAGES = {
    "General": "general_page:GeneralPage",
    "Model": "model_page:ModelPage",
    "Agent": "agent_page:AgentPage",
    "Remembered": "memory_page:MemoryPage",
}


class SettingsDialog(QDialog):
    """Nothing takes effect until Save, and nothing is saved unless every page is in order."""

    def __init__(self, context: "AppContext", first: str = "") -> None:
        super().__init__(context.window)
        self.setWindowTitle("Pointsay settings")
        self.pages: dict[str, SettingsPage] = {}
        self.tabs = QTabWidget()
        self.problem = label(kind="danger", wrap=True)
        self.save = button("Save", lambda: context.spawn(self._save()), "primary")
        self.save.setDefault(True)
        self._context = context
        for title, place in PAGES.items():
            module, name = place.split(":")
            self.pages[title] = getattr(importlib.import_module(f"{__package__}.{module}"), name)(context)
            scroller = QScrollArea(widgetResizable=True)
            scroller.setWidget(self.pages[title])
            self.tabs.addTab(scroller, title)
        self.tabs.setCurrentIndex(list(PAGES).index(first) if first in PAGES else 0)
        footer = row(self.problem, button("Cancel", self.reject), self.save, stretch=self.problem, margin=16)
        self.setLayout(column(self.tabs, footer, spacing=0))
        self.resize(720, min(660, self.screen().availableSize().height() - 80))

    async def _save(self) -> None:
        settings = self._context.services.settings.model_copy(deep=True)
        try:
            for index, page in enumerate(self.pages.values()):
                try:
                    page.fill(settings)
                except (PointsayError, ValidationError):
                    self.tabs.setCurrentIndex(index)
                    raise
            for page in self.pages.values():
                await page.commit()
            await self._context.save_settings(settings)
        except ValidationError as error:
            self.problem.setText(f"Not saved: {error.errors()[0]['msg'].removeprefix('Value error, ')}")
        except PointsayError as error:
            self.problem.setText(f"Not saved. {error}")
        else:
            self.accept()
