"""The preview bar as a view of the Session."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from pointsay.ui.preview.preview_bar import PreviewBar
from pointsay.ui.widgets import button, tooltip

if TYPE_CHECKING:
    from pointsay.session import Session
    from pointsay.ui.app_context import AppContext

_EXAMPLES = "For example: the Save button  ·  choose Germany in Country  ·  tick Newsletter  ·  File > Print"


class SessionBar(PreviewBar):
    def __init__(self) -> None:
        self.secret = QCheckBox("Secret")
        self.secret.setToolTip(tooltip("Keep this text out of the log and the clipboard"))
        self.confirm = button("Do it", kind="primary")
        self.cancel = button("Cancel")
        super().__init__(self.secret, self.confirm, self.cancel)
        for control in (self.secret, self.confirm, self.cancel):
            control.hide()
        self.show_words("Say what to do. You see it before anything happens.", _EXAMPLES)

    def attach(self, context: "AppContext") -> None:
        session = context.session
        self.confirm.clicked.connect(session.enter)
        self.cancel.clicked.connect(session.cancel)
        self.secret.clicked.connect(session.mark_secret)
        self.picked.connect(lambda number: session.correct(lambda each: each.pick(number)))
        session.listeners.append(
            lambda: self._follow(session, context.key_words("confirm"), context.key_words("stop"))
        )

    def _follow(self, session: "Session", confirm_key: str, stop_key: str) -> None:
        from pointsay.control import summaries

        preview = session.preview if session.phase == "preview" else None
        self.confirm.setVisible(session.is_ready or session.offers_scrolling)
        self.confirm.setText("Scroll to find it" if session.offers_scrolling else "Do it")
        self.cancel.setVisible(session.phase != "idle")
        self.secret.setVisible(bool(preview and preview.typed and session.is_ready))
        if preview and session.correction:
            self.secret.setChecked(preview.masks_text)
            hint = (
                f"Press {confirm_key} to do it."
                if session.menu_has_keys
                else f"Enter or {confirm_key} does it."
            )
            if session.picked_words:
                hint += f" You can also call it: {session.picked_words}"
            elif preview.targets and not preview.table:
                hint += " Arrow keys move the point."
            self.show_preview(session.correction, hint, session.message)
        elif session.phase == "looking":
            self.show_words("Looking…", "Esc cancels.", busy=True)
        elif session.phase == "acting":
            self.show_words("Working…", f"{stop_key} stops at once.", busy=True)
        elif session.message:
            held = "A menu is open and has the keyboard. Click here to go on; Pointsay will open it again."
            self.show_words(session.message, held if session.menu_has_keys else "", session.tone)
        elif session.understood and session.is_refused:
            self.show_words("Not a step yet.", session.understood)
        elif session.understood:
            target = session.hints[0].target if session.hints else None
            guess = (
                f"Perhaps {summaries.about(target)}. "
                if target
                else "Several things fit so far. " * bool(session.hints)
            )
            keys = f"{'Tab completes the label. ' * bool(session.ending)}Enter shows it first."
            self.show_words(summaries.shortened(session.understood, 200), guess + keys)
        elif session.line:
            self.show_words("Press Enter to see the point.", _EXAMPLES)
        else:
            self.show_words("Say what to do. You see it before anything happens.", _EXAMPLES)
