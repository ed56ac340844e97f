"""A small description box over any program, with the preview marked on the real screen."""

import asyncio
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QPoint, Qt
from PySide6.QtGui import QCloseEvent, QCursor, QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QFrame, QWidget

from pointsay.control.preview import Preview
from pointsay.runner import StepResult
from pointsay.screen.stacking import front_program, open_menus
from pointsay.ui.control.description_box import DescriptionBox
from pointsay.ui.control.overlay import Overlay, screen_box
from pointsay.ui.control.session_bar import SessionBar
from pointsay.ui.own_windows import show_window
from pointsay.ui.preview.markers import marks_for
from pointsay.ui.preview.pane import ScreenPane
from pointsay.ui.widgets import column

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_WIDTH = 720
_EDGE = 60


class QuickBar(QFrame):
    def __init__(self, context: "AppContext") -> None:
        super().__init__(None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Pointsay quick bar")
        self.setProperty("kind", "floating")
        self.box = DescriptionBox()
        self.bar = SessionBar()
        self.pane = ScreenPane()  # for desktops that do not let a window be placed over its target
        self.pane.setFixedHeight(340)
        self.pane.hide()
        self.bar.has_picture = not context.controller.desktop.places_windows
        self.overlays: dict[QScreen, Overlay] = {}
        self._context = context
        self._window_was: QByteArray | None = None  # its geometry, while it is hidden for the bar
        self._session = session = context.session
        self.setLayout(column(self.box, self.pane, self.bar, margin=10))
        self.setFixedWidth(_WIDTH)
        self.bar.attach(context)
        self.box.setText(session.line)
        self.box.attach(session)
        self.box.returnPressed.connect(session.enter)
        self.pane.pointed.connect(lambda point: session.correct(lambda each: each.point_at(point)))
        session.listeners.append(self._follow)
        session.done_listeners.append(self._on_done)

    @property
    def is_open(self) -> bool:
        return self._context.own_windows.leader is self

    async def summon(self) -> None:
        session, own_windows = self._session, self._context.own_windows
        if (
            session.phase in ("looking", "acting")
            or self._context.controller.scene_capture.are_own_windows_hidden
        ):
            return
        own_windows.leader, session.origin = self, "quick bar"
        self.box.history = self._context.window.control.box.history
        self._context.controller.resume()
        session.edit("")
        await self._uncover_the_work()
        has_keys = await session.free_keyboard()
        self.setScreen(QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen())
        self._follow()
        show_window(self, activate=has_keys)
        self.box.setFocus()
        if has_keys:
            await self._context.controller.scene_capture.focus_own(self.windowTitle())
        else:
            session.reset(
                "A menu has the keyboard. Close it, then describe the way to its item: File, then Save As"
            )

    def dismiss(self) -> None:
        own_windows = self._context.own_windows
        for widget in (self, *self.overlays.values()):
            own_windows.set_showing(widget, False)
        own_windows.leader, self._session.origin = self._context.window, "window"
        if self._window_was:
            self._context.window.restoreGeometry(self._window_was)
            own_windows.set_showing(self._context.window, True)
            self._window_was = None
        if sys.platform != "linux":
            self._context.spawn(asyncio.to_thread(self._context.controller.scene_capture.give_keyboard_back))

    async def _uncover_the_work(self) -> None:
        """Hide the main window, until the bar is dismissed, if it lies over the program in front."""
        window = self._context.window
        stack = await asyncio.to_thread(self._context.controller.scene_capture.windows)
        if not (front := front_program(stack)):
            return
        over = (each for each in stack[stack.index(front) :] if each.box.intersection(front.box))
        if window.isVisible() and any(each.own and each.title == window.windowTitle() for each in over):
            self._window_was = window.saveGeometry()
            window.hide()

    def _on_done(self, result: StepResult) -> None:
        if self.is_open and not self._session.line:
            self.dismiss()

    def _follow(self) -> None:
        if not self.is_open or self._session.phase == "acting":
            return
        session = self._session
        preview = session.preview if session.phase == "preview" else None
        if self._context.controller.desktop.places_windows:
            self._mark_screen(preview)
        else:
            self.pane.setVisible(preview is not None)
            self.pane.show_frame(preview.scene.frame if preview else None)
            self.pane.show_marks(marks_for(preview.results) if preview else (), pointing=True)
        self._place(preview)

    def _mark_screen(self, preview: Preview | None) -> None:
        session, own_windows = self._session, self._context.own_windows
        remembered = session.menu.scene if session.menu else None
        scene = preview.scene if preview else remembered or session.hint_scene
        marks = marks_for(preview.results) if preview else marks_for(session.hints, faint=True)
        # A menu that was closed to free the keyboard stays in view, as a picture of itself.
        menus = open_menus(scene.windows) if scene and scene is remembered else []
        for screen in QGuiApplication.screens():
            if screen not in self.overlays:
                self.overlays[screen] = Overlay(screen)
                own_windows.followers.append(self.overlays[screen])
            overlay = self.overlays[screen]
            ghosts = [scene.frame.box_to_image(menu.box) for menu in menus] if scene else []
            own_windows.set_showing(overlay, bool(scene and overlay.draw(scene.frame, marks, ghosts)))

    def _place(self, preview: Preview | None) -> None:
        """Near the bottom of the screen, or the top when that is where the targets are not."""
        for part in (*self.bar.findChildren(QWidget), self.bar):
            if layout := part.layout():
                layout.invalidate()
                layout.activate()  # else the height is that of the last words
        self.setFixedHeight(self.heightForWidth(_WIDTH))
        room, whole = self.screen().availableGeometry(), screen_box(self.screen())
        low = whole.bottom - (self.height() + 2 * _EDGE) * whole.height / self.screen().geometry().height()
        results = preview.results if preview else ()
        boxes = [mark.box for mark in marks_for(results) if mark.box]
        in_the_way = preview and any(preview.scene.frame.box_to_desktop(box).bottom > low for box in boxes)
        top = room.top() + _EDGE if in_the_way else room.bottom() - _EDGE - self.height()
        self.move(QPoint(room.center().x() - _WIDTH // 2, top))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if self._session.phase == "idle":
                self.close()
            else:
                self._session.cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._session.edit("")
        self.dismiss()
