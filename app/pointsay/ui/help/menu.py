"""The Help menu."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from pointsay.ui import dialogs
from pointsay.ui.help.about import AboutPage
from pointsay.ui.help.doctor import DoctorPage
from pointsay.ui.help.examples import ExamplesPage

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


class HelpMenu(QMenu):
    def __init__(self, context: "AppContext", welcome: Callable[[], object]) -> None:
        super().__init__(context.window)
        self._context = context
        self._add_page("What you can say", ExamplesPage)
        self._add_page("Check this computer", DoctorPage)
        self.addAction("Open the practice window", context.open_practice)
        self.addAction("Take the tour", welcome)
        self.addSeparator()
        self._add_page("About Pointsay", AboutPage)

    def _add_page(self, title: str, make: Callable[["AppContext"], QWidget]) -> None:
        context = self._context
        self.addAction(title, lambda: context.spawn(dialogs.show_page(context.window, title, make(context))))
