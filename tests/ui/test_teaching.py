"""The Control tab says what it has understood, completes labels, and stays out of the way."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pointsay.language.completion import ending_of
from tests.support.app import SLOW, click, running_app
from tests.support.waiting import until


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("choose Germany in cou", "ntry"),
        ("tick Send the n", "ewsletter"),
        ("click Save", ""),
        ("Sa", "ve"),
        ("se", ""),
        ('type "Cou', ""),
    ],
)
def test_a_half_typed_label_is_completed(line, ending):
    assert ending_of(line, ["Country:", "Send the newsletter", "Save", "Save as…", "New"]) == ending


async def test_it_says_what_it_understood_and_tab_completes_a_label(app, desk):
    form = desk.launch("qt", at=(1200, 500))
    await until(lambda: app.context.live.front and app.context.live.front.contains(form.centre("save")), SLOW)
    assert app.tab.pane.scale > 0.8  # so that the form can be read

    app.tab.box.insert("turn on subs")
    await until(lambda: app.tab.box.ending == "cribe", SLOW, lambda: app.words)
    app.key(Qt.Key.Key_Tab)
    await until(lambda: app.words.startswith("Tick subscribe"), SLOW, lambda: app.words)

    app.tab.box.setText("do not click Save")
    await until(lambda: app.words.startswith("Not a step yet."), SLOW, lambda: app.words)


async def test_what_is_picked_in_the_picture_is_put_into_words(app, desk):
    form = desk.launch("qt", at=(1200, 500))
    pane, receipt = app.tab.pane, form.box("delete_receipt")

    def pick(point):
        QTest.mouseClick(pane, Qt.MouseButton.LeftButton, pos=pane.to_widget(point).toPoint())

    await app.describe("Delete")
    pick(receipt.centre)
    words = await until(lambda: app.session.picked_words, SLOW, lambda: app.words)
    assert words in app.words
    assert receipt.contains((await app.describe(words)).targets[0].point)

    app.tab.box.setText('type "Ada" into ')
    await until(lambda: pane.frame is app.context.live.frame and app.context.live.front, SLOW)
    pick(form.centre("name"))
    await until(app.tab.box.hasSelectedText, SLOW, lambda: app.words)
    await app.do(app.tab.box.text())
    assert form.value("name") == "Ada"


async def test_in_the_compact_shape_a_preview_can_be_read(app, desk):
    desk.launch("qt", scale=2)
    click(app.window.shape)
    await until(lambda: app.window.width() <= 400)

    await app.describe("Delete")

    assert app.tab.pane.scale >= 0.59
    assert app.tab.bar.headline.width() > app.window.width() * 0.8


async def test_the_compact_shape_is_narrow_is_kept_and_gives_way_to_other_tabs(qapp, desk):
    async with running_app(desk) as app:
        app.window.open_tab("Flows")
        wide = app.window.width()
        click(app.window.shape)
        await until(lambda: app.window.width() <= 400 and app.tab.box.isVisible())
        assert not app.tab.log.isVisible()
    async with running_app(desk) as app:
        assert app.window.width() <= 400
        app.window.open_tab("Flows")
        await until(lambda: app.window.width() == wide)
