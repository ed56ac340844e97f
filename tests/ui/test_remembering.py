from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.app import SLOW, click, running_app
from tests.support.waiting import until


async def point_at(app, words, point):
    await app.describe(words)
    await until(lambda: app.session.correction.reading, SLOW)
    app.tab.pane.fit()
    QTest.mouseClick(app.tab.pane, Qt.MouseButton.LeftButton, pos=app.tab.pane.to_widget(point).toPoint())
    app.window.notice.tell("")
    await app.confirm()
    await until(lambda: "will remember" in app.window.notice.text.text(), SLOW, app.window.notice.text.text)


async def test_a_correction_holds_after_the_window_moves_and_the_app_restarts(qapp, desk):
    target = desk.launch("qt")
    async with running_app(desk) as app:
        await point_at(app, "my timesheet button", target.centre("delete_receipt"))
        await point_at(app, "Save", target.centre("cancel"))

    target.move(700, 420)
    target.clear_events()
    async with running_app(desk) as app:
        await app.do("my timesheet button")
        await app.do("Save")
        await target.until(lambda: target.clicks == ["delete_receipt", "cancel"])

        click(app.window.settings)
        dialog = await app.dialog()
        page = dialog.pages["Remembered"]
        page.list.item(1).setText("the expenses thing")
        page.list.setCurrentRow(0)
        page.delete.click()
        click(dialog.save)
        await until(
            lambda: [each.words for each in app.context.services.memory.all()] == ["the expenses thing"]
        )

        await until(lambda: not app.window.findChild(type(dialog)))
        assert await app.describe("the expenses thing"), app.words
        assert app.session.preview.results[0].source == "memory"
        target.hide("delete_receipt")
        assert (await app.describe("the expenses thing")).results[0].source != "memory"
