"""What can be said, and which keys do what."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QScrollArea

from pointsay.language.kinds import examples
from pointsay.ui.widgets import framed, label

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

DESCRIPTIONS = (
    ("the gear icon at the top right", "Name a thing by its words, look and place"),
    ("Delete in the row for 1043", "Or by what is next to it"),
)


class ExamplesPage(QScrollArea):
    def __init__(self, context: "AppContext") -> None:
        super().__init__(widgetResizable=True)
        keys = (
            ("Enter", "Shows the point; Enter again does it"),
            ("Tab", "Completes a label that is on the screen"),
            ("Esc", "Cancels"),
            ("1 to 9", "Picks one of several things that fit"),
            ("Arrow keys", "Move the point, or bring back an earlier sentence"),
            (context.key_words("quick_bar"), "Opens the quick bar over any program"),
            (context.key_words("confirm"), "Does the step, also while a menu is open"),
            (context.key_words("stop"), "Stops at once, from any program"),
        )
        form = QFormLayout(horizontalSpacing=24, verticalSpacing=7)
        form.setContentsMargins(16, 14, 16, 14)
        for words, meaning in (*examples(), *DESCRIPTIONS, ("", ""), *keys):
            form.addRow(label(words, "heading"), label(meaning, "muted", wrap=True))
        self.setWidget(framed(form, "card"))
