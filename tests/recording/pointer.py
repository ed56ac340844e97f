"""A person recording in Pointsay's picture of the screen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from pointsay.screen.geometry import DesktopPoint
from pointsay.ui.flows.recording import PointingDialog
from tests.support.app import SLOW, click
from tests.support.waiting import until


async def record_by_pointing(app, name, clicks):
    """Each click is an x and a y on the desktop, and the answer to its question if it brings one."""
    tab = app.window.open_tab("Flows")
    click(tab.chooser.record)
    await _answer(app, name)
    (dialog,) = await until(
        lambda: [each for each in app.window.findChildren(PointingDialog) if each.isVisible()], SLOW
    )
    for x, y, *answers in clicks:
        place = dialog.pane.to_widget(dialog.pane.frame.to_image(DesktopPoint(x, y)))
        QTest.mouseClick(dialog.pane, Qt.MouseButton.LeftButton, pos=place.toPoint())
        for text in answers:
            await until(
                lambda: any(e.isVisible() and e is not dialog.box for e in dialog.findChildren(QLineEdit)),
                SLOW,
                dialog.words.text,
            )
            await _answer(app, text)
        await until(dialog.work.done, SLOW)
        assert "not kept" not in dialog.words.text(), dialog.words.text()
    dialog.accept()
    await until(lambda: not tab.is_running and tab.editor.flow.steps, SLOW)
    return await tab.saved_flow()


async def _answer(app, text):
    (await app.dialog()).findChildren(QLineEdit)[-1].setText(text)
    await app.answer("OK")
