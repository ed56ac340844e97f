"""Which grounders are asked, and how."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QPushButton

from pointsay.control.summaries import shortened
from pointsay.evaluation.batch import USUAL_JOBS
from pointsay.evaluation.grounders import OFFLINE, GrounderEntry, contenders
from pointsay.ui import dialogs

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


def menu_text(text: str, most: int = 60) -> str:
    return shortened(text, most).replace("&", "&&")


class GrounderPicker(QPushButton):
    """It begins with the offline locator and the model in use. At least one is always chosen."""

    changed = Signal()

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.jobs = USUAL_JOBS
        self.uses_elements = True
        self.choices: dict[str, QAction] = {}
        self._context = context
        self._known: dict[str, GrounderEntry] = {}
        self._menu = QMenu(self)
        self.setMenu(self._menu)
        self.setToolTip("Who is asked")
        context.settings_changed.connect(self._fill)
        self._fill()

    @property
    def chosen(self) -> list[GrounderEntry]:
        return [self._known[name] for name, action in self.choices.items() if action.isChecked()]

    def _fill(self) -> None:
        services, menu = self._context.services, self._menu
        before = {name: action.isChecked() for name, action in self.choices.items()}
        self._known, self.choices = contenders(services), {}
        menu.clear()
        for name, each in self._known.items():
            action = self.choices[name] = menu.addAction(menu_text(name))
            action.setCheckable(True)
            in_use = each.connection == services.connection and not each.uses_offline
            action.setChecked(before.get(name, name == OFFLINE or in_use))
            action.toggled.connect(self._show)
        menu.addAction("Connect a model…", lambda: self._context.spawn(self._connect()))
        menu.addSeparator()
        pixels = menu.addAction("From pixels alone")
        pixels.setCheckable(True)
        pixels.setChecked(not self.uses_elements)
        pixels.toggled.connect(self._set_pixels_only)
        at_once = menu.addMenu("Questions to models at a time")
        group = QActionGroup(at_once)
        for jobs in (1, 2, 4, 8, 16):
            action = group.addAction(at_once.addAction(str(jobs), partial(self._set_jobs, jobs)))
            action.setCheckable(True)
            action.setChecked(jobs == self.jobs)
        self._show()

    def _set_jobs(self, jobs: int) -> None:
        self.jobs = jobs

    def _set_pixels_only(self, pixels_only: bool) -> None:
        self.uses_elements = not pixels_only
        self._show()

    def _show(self) -> None:
        if not self.chosen:
            self.choices[OFFLINE].setChecked(True)
        names = ", ".join(each.name.rpartition("/")[2] for each in self.chosen)
        names = names if len(names) <= 28 or not self.chosen[1:] else f"{len(self.chosen)} chosen"
        self.setText(f"Ask: {menu_text(names, 28)}{'' if self.uses_elements else ' (pixels)'}  ▾")
        self.changed.emit()

    async def _connect(self) -> None:
        from pointsay.ui.settings.dialog import SettingsDialog

        await dialogs.shown(SettingsDialog(self._context, "Model"))
