import asyncio
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pointsay.runner import Policy, StepRunner
from pointsay.screen.geometry import DesktopPoint
from tests.support.app import SLOW, click, running_app
from tests.support.waiting import until


async def cover(app):
    """Bring our window to the front, over the target."""
    await app.context.controller.scene_capture.focus_own(app.window.windowTitle())
    await until(app.window.isActiveWindow)


def point_of(preview):
    return preview.scene.frame.to_desktop(preview.targets[0].point)


@pytest.mark.parametrize(("kind", "scale"), [("qt", 1), ("gtk", 1), ("gtk", 2)])
async def test_describe_see_click_under_our_own_window(app, desk, kind, scale):
    target = desk.launch(kind, scale=scale)
    await cover(app)
    place = app.window.geometry()

    preview = await app.describe("the Save button")

    assert target.box("save").contains(point_of(preview))
    assert app.tab.pane.marks[0].point == preview.targets[0].point
    assert target.clicks == []

    await app.confirm()

    await target.until("click", "save")
    assert target.clicks == ["save"]
    await until(lambda: app.window.isActiveWindow() and app.window.geometry() == place)
    await until(lambda: [entry.summary for entry in app.tab.log.entries] == ['Clicked "Save"'])


async def test_our_own_controls_are_no_targets(app, desk):
    desk.launch("qt", at=(1200, 500))
    await cover(app)

    preview = await app.describe("Action log")

    assert preview.status == "not_found"
    assert "not on the screen" in app.words


@pytest.mark.parametrize("layout", ["de", "ru"])
async def test_typing_replaces_a_field_and_plain_typing_goes_to_the_target(app, desk, layout):
    target = desk.launch("qt")
    target.set_text("name", "old text")
    desk.set_layout(layout)
    await cover(app)

    await app.do('type "a/b@c Zoë 日" into the Name field')
    await app.do('type " Привет"')

    await target.until(lambda: target.value("name") == "a/b@c Zoë 日 Привет")
    assert app.tab.box.text() == ""


async def test_rivals_are_numbered_and_a_digit_picks(app, desk):
    target = desk.launch("qt")
    await cover(app)

    preview = await app.describe("Delete")

    assert preview.status == "ambiguous"
    assert [mark.badge for mark in app.tab.pane.marks][:2] == ["1", "2"]
    number = next(
        n
        for n, each in enumerate(preview.results[0].offered, 1)
        if target.box("delete_receipt").contains(each.point)
    )
    tops = [mark.box.top for mark in app.tab.pane.marks]
    assert tops == sorted(tops)
    first, second = (each.text()[1:] for each in app.tab.bar.choices[:2])
    assert first != second  # what tells them apart is not cut off
    QTest.keyClick(app.tab.box, str(number))
    await app.confirm()
    await target.until("click", "delete_receipt")
    assert target.clicks == ["delete_receipt"]


async def test_the_point_moves_by_mouse_and_arrow_keys(app, desk):
    target = desk.launch("qt")
    await cover(app)
    await app.describe("the Save button")
    pane = app.tab.pane
    pane.zoom_by(2)

    QTest.mouseClick(pane, Qt.MouseButton.LeftButton, pos=pane.to_widget(target.centre("cancel")).toPoint())
    clicked = point_of(app.session.preview)
    app.key(Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    app.key(Qt.Key.Key_Up)
    await app.confirm()

    await target.until("click", "cancel")
    assert target.clicks == ["cancel"]
    assert desk.pointer() == (clicked.x + 10, clicked.y - 1)


async def test_a_target_that_moved_is_previewed_again_and_not_clicked(app, desk):
    target = desk.launch("qt")
    await cover(app)
    await app.describe("the Save button")
    target.move(300, 240)

    again = await app.confirm()

    assert target.seen("down") == []
    assert "Nothing was done" in app.words
    assert target.box("save").contains(point_of(again))
    await app.confirm()
    await target.until("click", "save")


async def test_escape_cancels_and_a_hasty_second_enter_does_nothing(app, desk):
    target = desk.launch("qt")
    await cover(app)
    app.tab.box.insert("the Save button")
    app.key(Qt.Key.Key_Return)
    app.key(Qt.Key.Key_Return)
    assert (await app.settled()).status == "found"

    app.key(Qt.Key.Key_Escape)

    assert app.session.preview is None
    assert not app.tab.pane.marks
    assert target.seen("down") == []


@pytest.mark.parametrize("kind", ["qt", "gtk"])
async def test_a_menu_stays_open_for_the_confirm_key(app, desk, kind):
    target = desk.launch(kind)
    await cover(app)

    await app.describe("File, then Save As")
    await app.confirm()

    assert app.session.is_ready, app.words
    assert any(window.popup and not window.own for window in desk.windows())
    desk.press("ctrl+shift+f9")
    await target.until("click", "save_as")


async def test_a_menu_that_closed_while_the_person_typed_is_opened_again(app, desk):
    target = desk.launch("gtk")
    await cover(app)
    await app.do("File")
    desk.press("esc")
    await until(lambda: not any(window.popup for window in desk.windows()))
    await cover(app)

    await app.describe("Save As")

    assert 'Open "File" again' in app.words
    await app.confirm()
    await target.until("click", "save_as")


async def test_the_pane_shows_the_last_clean_pixels_and_never_itself(qapp, desk):
    target = desk.launch("qt")
    box = target.box("save")
    before = desk_pixels(desk, box)

    async with running_app(desk) as app:
        live = app.context.live
        await until(lambda: any(part.contains(box.centre) for part in live.covered))

        assert desk_pixels(desk, box) != before
        assert live.frame.image.crop(box).tobytes() == before
        await app.describe("the Save button")
        app.key(Qt.Key.Key_Escape)
        seen = live.frame
        desk.launch("terminal", at=(1300, 100))
        await until(lambda: live.frame is not seen)


def desk_pixels(desk, box):
    from PIL import Image

    return Image.open(desk.screenshot(desk.folder / "shot.png")).convert("RGB").crop(box).tobytes()


async def test_a_monitor_plugged_in_later_can_be_chosen_and_clicked(app, desk):
    target = desk.launch("qt", at=(1190, 300))
    desk.set_monitors((0, 0, 1180, 1080), (1180, 200, 1920, 1080))
    await until(lambda: app.window.monitor.count() == 3)
    app.window.monitor.setCurrentIndex(2)
    app.window.monitor.activated.emit(2)

    preview = await app.describe("the Save button")
    await app.confirm()

    assert preview.scene.frame.origin == DesktopPoint(1180, 200)
    await target.until("click", "save")


async def test_the_stop_key_ends_a_drag_with_nothing_held(app, desk):
    from pointsay.actions import DragAction, Point
    from pointsay.errors import Stopped

    target = desk.launch("gtk")
    path = [Point(x=x, y=y) for x, y in (target.centre("drag"), target.centre("drop"))]
    runner = StepRunner(app.context.services, Policy("test"))
    dragging = asyncio.ensure_future(runner.run(DragAction(path=path, pattern=[60_000])))
    await until(lambda: "button1" in desk.held())

    desk.press("ctrl+shift+f12")

    with pytest.raises(Stopped):
        await dragging
    await until(lambda: desk.held() == [])
    assert target.seen("drop") == []
    await until(lambda: [entry.outcome for entry in app.tab.log.entries] == ["stopped"])
    assert app.window.isVisible()


async def test_the_stop_button_ends_a_wait_and_the_next_step_works(app, desk):
    desk.launch("qt")
    await app.describe("wait 600s")
    app.key(Qt.Key.Key_Return)
    await until(lambda: app.tab.log.entries)

    click(app.window.stop)

    await app.settled()
    assert "Stopped" in app.words
    await app.do("wait for the Save button")


async def test_bad_sentences_are_explained_as_plain_text(app, desk):
    assert await app.describe("press ctrl+<b>bogus") is None
    assert "no key called '<b>bogus'" in app.words
    assert app.tab.bar.headline.textFormat() == Qt.TextFormat.PlainText
    assert await app.describe("x" * 5000) is None
    assert "limit" in app.words


async def test_the_log_survives_a_restart_without_the_password(qapp, desk, pointsay_home, tmp_path):
    target = desk.launch("qt")
    async with running_app(desk) as app:
        await app.do('type "hunter2-secret" into the Password field')
        await app.do("the Cancel button")
    assert target.value("password") == "hunter2-secret"
    assert not any(b"hunter2" in file.read_bytes() for file in pointsay_home.rglob("*") if file.is_file())

    async with running_app(desk) as app:
        log = app.tab.log
        await until(lambda: len(log.entries) == 2)
        app.key(Qt.Key.Key_Up)
        assert app.tab.box.text() == "click the Cancel button"

        log.search.setText("cancel")
        log.list.setCurrentIndex(log.model.index(0))
        assert log.model.rowCount() == 1
        click(log.repeat)
        await app.settled()
        await app.confirm()
        await target.until(lambda: target.clicks == ["cancel", "cancel"])

        log.search.clear()
        log.menu.actions()[0].trigger()
        await app.choose_file(tmp_path / "log.json")
        await until((tmp_path / "log.json").exists)
        assert [each["outcome"] for each in json.loads((tmp_path / "log.json").read_text())] == ["done"] * 3

        log.menu.actions()[1].trigger()
        await app.answer("Clear")
        await until(lambda: not log.entries)


async def test_damaged_files_are_kept_and_the_window_still_opens(qapp, desk, pointsay_home):
    (pointsay_home / "settings.json").write_text("{broken")
    (pointsay_home / "log.sqlite").write_text("not a database, but somebody's data" * 10)

    async with running_app(desk) as app:
        assert "settings.json.damaged" in app.window.notice.text.text()

    assert (pointsay_home / "settings.json.damaged").read_text() == "{broken"
    assert (pointsay_home / "log.sqlite.damaged").read_text().startswith("not a database")


async def test_work_goes_on_while_a_dialog_is_open(app, desk):
    target = desk.launch("qt", at=(1200, 500))
    await app.describe("wait 0.2s, then the Save button")
    app.key(Qt.Key.Key_Return)
    click(app.window.settings)
    dialog = await app.dialog()

    await until(lambda: app.session.preview and app.session.preview.targets, SLOW)

    assert target.box("save").contains(point_of(app.session.preview))
    await until(dialog.isVisible)
