"""The Help menu."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from pointsay.ui import dialogs
from pointsay.ui.help.about import AboutPage
from pointsay.ui.help.doctor import DoctorPage
from pointsay.ui.help.examples import ExamplesPage

if TYPE_CHECKING:
    from pointsay.ui.app_context import Workbench


class HelpMenu(QMenu):
    def __init__(self, bench: "Workbench", welcome: Callable[[], object]) -> None:
        super().__init__(bench.window)
        self._bench = bench
        self._add_page("What you can say", ExamplesPage)
        self._add_page("Check this computer", DoctorPage)
        self.addAction("Open the practice window", bench.open_practice)
        self.addAction("Take the tour", welcome)
        self.addSeparator()
        self._add_page("About Pointsay", AboutPage)

    def _add_page(self, title: str, make: Callable[["Workbench"], QWidget]) -> None:
        bench = self._bench
        self.addAction(title, lambda: bench.spawn(dialogs.show_page(bench.window, title, make(bench))))
