"""Drives the real window as a person would."""

import asyncio
import contextlib

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPushButton

from pointsay.ui import theme
from pointsay.ui.app import open_window
from pointsay.ui.event_loop import WindowLoop
from tests.support.waiting import until

SLOW = 90  # seconds; the first look loads the models


def QtLoop():
    app = QApplication.instance() or QApplication(["pytest"])
    app.setQuitOnLastWindowClosed(False)
    loop = WindowLoop(app)
    # A closed loop's timers go on running. Collected on another thread, they would crash the next test.
    loop._timer.setParent(app)
    return loop


class App:
    def __init__(self, presenter):
        self.presenter, self.window, self.context = presenter, presenter.window, presenter.context
        self.tab, self.session = presenter.window.control, presenter.context.session

    async def describe(self, line):
        """Type a line, press Enter, and return the preview (None if there was an error to show instead)."""
        self.tab.box.clear()
        self.tab.box.insert(line)
        self.key(Qt.Key.Key_Return)
        return await self.settled()

    async def confirm(self):
        self.key(Qt.Key.Key_Return)
        return await self.settled()

    async def do(self, line):
        await self.describe(line)
        assert self.session.is_ready, self.words
        await self.confirm()
        assert self.session.tone == "good", self.words

    async def settled(self):
        await until(lambda: self.session.phase in ("idle", "preview"), SLOW)
        return self.session.preview

    def key(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self.tab.box, key, modifiers)

    @property
    def words(self):
        return f"{self.tab.bar.headline.text()} {self.tab.bar.detail.text()}"

    async def dialog(self):
        """The dialog on top, once it is on screen. Until then X may give it a size that flattens its buttons."""

        def on_screen():
            top = QApplication.activeModalWidget()
            return isinstance(top, QDialog) and top.windowHandle().isExposed() and top

        return await until(on_screen)

    async def answer(self, text):
        """Click the button with this text in the dialog on top."""
        click(next(each for each in (await self.dialog()).findChildren(QPushButton) if each.text() == text))

    async def choose_file(self, path):
        """Name a file in the chooser on top. `selectFile` is ignored once its box has the keyboard."""
        chooser = await self.dialog()
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        chooser.accept()


def click(widget):
    assert not widget.rect().isEmpty(), f"{widget} has no size, so the click would be lost"
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


@contextlib.asynccontextmanager
async def running_app(desk, *, dark=False):
    """The window lies over the place where targets open, as on a single small monitor."""
    qapp = QApplication.instance()
    if not qapp.styleSheet() or dark != (theme.colours() is theme.DARK):
        qapp.setStyle("Fusion")
        theme.apply(qapp, dark=dark)
    presenter = await open_window()
    try:
        await until(lambda: any(w.own for w in desk.windows()))  # until then the window manager may place it
        presenter.window.move(60, 60)
        await until(lambda: any(w.own and w.box[:2] == (60, 60) for w in desk.windows()))
        yield App(presenter)
    finally:
        await presenter.context.close()
        for widget in QApplication.topLevelWidgets():
            widget.hide()
        presenter.window.deleteLater()
        await asyncio.sleep(0.01)
