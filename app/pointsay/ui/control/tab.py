"""The Control tab: describe, see, confirm."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from pointsay.ui.control.description_box import DescriptionBox
from pointsay.ui.control.session_bar import SessionBar
from pointsay.ui.control.table_preview import TablePreview
from pointsay.ui.log.panel import LogPanel
from pointsay.ui.preview.markers import marks_for
from pointsay.ui.preview.pane import ScreenPane
from pointsay.ui.widgets import button, column, framed, row

if TYPE_CHECKING:
    from pointsay.language.step import Step
    from pointsay.screen.geometry import ImagePoint
    from pointsay.ui.app_context import AppContext


class ControlTab(QWidget):
    """It can be shown, and typed into, before `attach` brings it to life."""

    def __init__(self) -> None:
        super().__init__()
        self.pane = ScreenPane("Starting…")
        self.table = TablePreview()
        self.bar = SessionBar()
        self.box = DescriptionBox()
        self.box.setPlaceholderText("Say what to do, or click in the picture")
        self.log = LogPanel()
        self._refresh_button = button("Refresh picture")
        self._refresh_button.hide()
        self._context: AppContext | None = None
        self._entered_early = False
        self._shown: object = None
        self.box.returnPressed.connect(self._enter)
        asking = row(self.box, self._refresh_button, stretch=self.box)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        main = column(self.pane, self.table, self.bar, asking, stretch=self.pane, spacing=10)
        main.setStretchFactor(self.table, 1)
        splitter.addWidget(framed(main))
        self.side = column(self.log, stretch=self.log, spacing=12)
        self.side_panel = framed(self.side)
        splitter.addWidget(self.side_panel)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([800, 310])
        self.setLayout(column(splitter, margin=12))
        self.setFocusProxy(self.box)

    def attach(self, context: "AppContext") -> None:
        self._context, session = context, context.session
        self.bar.attach(context)
        self.box.attach(session)
        self.log.attach(context)
        self.log.repeated.connect(self._repeat)
        self.log.history_changed.connect(lambda lines: setattr(self.box, "history", lines))
        self.pane.pointed.connect(lambda point: session.correct(lambda each: each.point_at(point)))
        self.pane.nudged.connect(lambda dx, dy: session.correct(lambda each: each.nudge(dx, dy)))
        self.pane.clicked.connect(lambda point: context.spawn(self._word(point)))
        for control in (self.bar.confirm, self.bar.cancel, self.bar.secret, *self.bar.choices):
            control.clicked.connect(lambda: self.box.setFocus())
        self._refresh_button.setVisible(not context.controller.desktop.places_windows)
        self._refresh_button.clicked.connect(lambda: context.spawn(context.refresh_picture()))
        session.listeners.append(self._show_picture)
        context.live.changed.connect(self._show_picture)
        context.live.viewers.append(lambda: session.preview is None and context.can_see(self))
        self._show_picture()
        if self._entered_early:
            session.enter()

    def _enter(self) -> None:
        if self._context:
            self._context.session.enter()
        self._entered_early = True

    async def _word(self, point: "ImagePoint") -> None:
        """Begin or end the line with words for what was clicked. They are selected, so typing replaces them."""
        assert self._context
        session, line = self._context.session, self.box.text()
        if session.phase != "idle" or line[-1:].strip():
            return
        words = await session.words_for(point)
        if session.phase != "idle" or self.box.text() != line:
            return
        if not words:
            session.reset(
                "Nothing there has words of its own. Give it a name, press Enter, and click it then."
            )
            return
        self.box.setText(f"{line}{'' if line.strip() else 'click '}{words}")
        self.box.setSelection(len(line), len(self.box.text()))
        self.box.setFocus()

    def _repeat(self, step: "Step") -> None:
        """Preview a logged step again. Secret text was never kept, so it has to be typed anew."""
        from pointsay.language.step import MASK

        self.box.setText(step.sentence())
        self.box.setFocus()
        if step.secret:
            self.box.setSelection(step.sentence().index(MASK), len(MASK))
        else:
            self._enter()

    def _show_picture(self) -> None:
        assert self._context
        session, live = self._context.session, self._context.live
        self.table.show_table(session.preview.table if session.preview else None)
        if session.preview:
            from pointsay.control.preview import area_of

            marks = marks_for(session.preview.results)
            self.pane.show_frame(session.preview.scene.frame)
            if session.correction is not self._shown:  # a point that is being moved must not move the picture
                self.pane.follow(area_of(session.preview), marks)
            self.pane.show_marks(marks, pointing=bool(session.preview.results))
        else:
            self.pane.empty_text = live.problem or "Your screen shows here."
            self.pane.show_frame(live.frame, live.covered)
            self.pane.follow(live.front)
            self.pane.show_marks(marks_for(session.hints, faint=True))
        self._shown = session.correction

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self._context and self._context.session
        if session and event.key() == Qt.Key.Key_Escape:
            if session.phase == "idle":
                session.edit("")
            else:
                session.cancel()
            self.box.setFocus()
        elif self.pane.hasFocus():
            self.box.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
