"""The hotkeys."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from pointsay.control.summaries import chord_words
from pointsay.settings import Settings
from pointsay.settings.hotkeys import HotkeySettings
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import add_row, column, label, named

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_HOTKEYS = {"quick_bar": "Open the quick bar", "confirm": "Do the previewed step", "stop": "Stop at once"}


class GeneralPage(SettingsPage):
    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        chords = context.services.settings.hotkeys.chords()
        self.keys = {
            name: named(QLineEdit(chord_words(chords[name])), words) for name, words in _HOTKEYS.items()
        }
        form = QFormLayout(horizontalSpacing=16)
        for name, words in _HOTKEYS.items():
            add_row(form, words, self.keys[name])
        keys_note = "Write them like Ctrl+Shift+F9. Choose keys that your programs do not use."
        self.setLayout(
            column(
                label("Keys that work in any program", "heading"),
                label(keys_note, "muted", wrap=True),
                form,
                None,
                margin=20,
            )
        )

    def fill(self, settings: Settings) -> None:
        chords = {name: field.text() for name, field in self.keys.items()}
        settings.hotkeys = HotkeySettings.model_validate({**settings.hotkeys.model_dump(), **chords})
