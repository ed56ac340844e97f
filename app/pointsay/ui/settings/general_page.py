"""The hotkeys, and where the language model comes from."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from pointsay.control.summaries import chord_words
from pointsay.errors import BadInput
from pointsay.settings import Settings
from pointsay.settings.hotkeys import HotkeySettings
from pointsay.ui import dialogs
from pointsay.ui.settings.page import SettingsPage
from pointsay.ui.widgets import button, column, label, named, row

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
        self.folder = named(QLineEdit(context.services.settings.embeddings_folder), "Language model folder")
        self.folder.setPlaceholderText("None: fetch it when needed")
        form = QFormLayout(horizontalSpacing=16)
        for name, words in _HOTKEYS.items():
            form.addRow(words, self.keys[name])
        keys_note = "Write them like Ctrl+Shift+F9. The program in front gets them too, so choose keys that it ignores."
        model_note = (
            "A small language model lets Pointsay understand goals in your own words. It runs on this computer. "
            f"{context.services.offline.missing}"
        )
        self.setLayout(
            column(
                label("Keys that work in any program", "heading"),
                label(keys_note, "muted", wrap=True),
                form,
                label(),
                label("Language model folder", "heading"),
                label(model_note, "muted", wrap=True),
                row(self.folder, button("Choose…", lambda: context.spawn(self._choose_folder()))),
                None,
                margin=20,
            )
        )

    def fill(self, settings: Settings) -> None:
        chords = {name: field.text() for name, field in self.keys.items()}
        settings.hotkeys = HotkeySettings.model_validate({**settings.hotkeys.model_dump(), **chords})
        folder = self.folder.text().strip()
        if folder and not Path(folder).expanduser().is_dir():
            raise BadInput(f"There is no folder {folder}. Choose one, or leave it empty.")
        settings.embeddings_folder = folder

    async def _choose_folder(self) -> None:
        if folder := await dialogs.choose_folder(self, "Language model folder"):
            self.folder.setText(str(folder))
