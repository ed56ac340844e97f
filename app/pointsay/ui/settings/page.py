"""What the Settings dialog asks of a page."""

from PySide6.QtWidgets import QWidget

from pointsay.settings import Settings


class SettingsPage(QWidget):
    """Made with the Workbench, from `context.services.settings`."""

    def fill(self, settings: Settings) -> None:
        """Put the page's values into `settings`. Raise `BadInput` if they cannot be used."""

    async def commit(self) -> None:
        """Store what does not belong in the settings file, such as a key. Every page has been filled by now."""
