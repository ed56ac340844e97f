"""What can be said, and which keys do what."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QScrollArea

from pointsay.ui.widgets import framed, label

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

SENTENCES = (
    ("the blue Save button", "Anything that you describe is clicked"),
    ("the gear icon at the top right", "By look and place"),
    ("Delete in the row for 1043", "By what is next to it"),
    ("double-click report.txt", "Also right-click, middle-click, hover over"),
    ('type "Ada" into the Name field', "Replaces the text of a one-line field"),
    ('type "Dear Ada,"', "Types where the caret is"),
    ('type secret "1234"', "Keeps the text out of the log"),
    ("press ctrl+s", "A key or a shortcut"),
    ("scroll down 5 in the list", "Also up, left and right"),
    ("drag report.txt to the bin", ""),
    ("wait for Saved", "Or: wait 2s"),
    ("File, then Save As", "Several steps, each shown before it is done"),
)


class ExamplesPage(QScrollArea):
    def __init__(self, context: "AppContext") -> None:
        super().__init__(widgetResizable=True)
        keys = (
            ("Enter", "Shows the point; Enter again does it"),
            ("Esc", "Cancels"),
            ("1 to 9", "Picks one of several things that fit"),
            ("Arrow keys", "Move the point, or bring back an earlier sentence"),
            (context.key_words("quick_bar"), "Opens the quick bar over any program"),
            (context.key_words("confirm"), "Does the step, also while a menu is open"),
            (context.key_words("stop"), "Stops at once, from any program"),
        )
        form = QFormLayout(horizontalSpacing=24, verticalSpacing=7)
        form.setContentsMargins(16, 14, 16, 14)
        for words, meaning in (*SENTENCES, ("", ""), *keys):
            form.addRow(label(words, "heading"), label(meaning, "muted", wrap=True))
        self.setWidget(framed(form, "card"))
