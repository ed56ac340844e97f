import json
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from pointsay.evaluation import dataset_store
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.case_set import load_scene, open_set
from pointsay.perception.elements import Element, Reading, Role
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.settings import Settings, save_settings
from pointsay.settings.models import Connection, ModelSettings
from tests.evaluation.stand_ins import ABSENT, BOX, HIT, MISS, Offline, asked, make_set, saying
from tests.llm.server import HANG, ModelServer, error
from tests.support.app import SLOW, click, running_app
from tests.support.waiting import until

FIXTURES = Path(__file__).parents[1] / "evaluation/fixtures"
KEY, LEFT, NONE = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
FIRST, SECOND = Box(*BOX), Box(300, 100, 400, 140)


class TwoButtons(Offline):
    def read(self, scene):
        return Reading((Element(FIRST, Role.BUTTON), Element(SECOND, Role.BUTTON)), scene.frame.box)


def connected(server):
    return ModelSettings(connections=[Connection(api_base=server.url, model="pointer")])


def press(key, modifiers=NONE):
    """To whatever has the keyboard."""
    QTest.keyClick(QApplication.focusWidget(), key, modifiers)


async def verify_tab(app):
    tab = app.window.open_tab("Verify")
    await tab.ready
    await until(QApplication.focusWidget)
    return tab


@pytest.fixture
async def tab(app):
    app.context.services.offline = TwoButtons()
    return await verify_tab(app)


async def show(tab, path):
    await tab.show_set(dataset_store.DatasetSource(path=path))
    await until(lambda: tab.judge.pane.reading and tab.judge.case)


async def ask(tab, words):
    await until(lambda: tab.judge.trial.shot and tab.judge.words.hasFocus(), SLOW)
    QTest.keyClicks(tab.judge.words, words)
    press(KEY.Key_Return)
    await until(
        lambda: all(isinstance(each, GrounderAnswer) for each in tab.judge.trial.answers.values()), SLOW
    )


async def saved(tab):
    """The case on view, as the disk has it."""
    status = tab.judge.bar.status
    await until(lambda: status.text().startswith(("Saved", "Undone")), what=status.text)
    return next((case for case in open_set(tab.current.set.path).cases if case.id == tab.judge.case.id), None)


def at(tab, point):
    return tab.judge.pane.to_widget(ImagePoint(*point)).toPoint()


def drag(tab, start, end, modifiers=NONE):
    pane = tab.judge.pane
    QTest.mousePress(pane, LEFT, modifiers, at(tab, start))
    QTest.mouseMove(pane, at(tab, end))
    QTest.mouseRelease(pane, LEFT, modifiers, at(tab, end))


def drop(tab, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(tab, kind(QPointF(300, 200), Qt.DropAction.CopyAction, data, LEFT, NONE))


def listed(tab):
    return [case.instruction for case in tab.cases.rows.cases]


async def test_label_on_the_live_screen_reopen_and_score_two_grounders(qapp, desk, tmp_path):
    form = desk.launch("qt")

    def point(name):
        return lambda request: "({}, {})".format(
            *(n * request.image.width // 1920 for n in form_points[name])
        )

    form_points = {name: form.centre(name) for name in ("save", "subscribe")}
    replies = {
        "the Save button": point("save"),
        "Cancel": point("subscribe"),
        "the photo of a zebra": point("save"),
        "Delete": lambda _: ABSENT,
        "the Email field": lambda _: error(400, "overloaded"),
    }
    with ModelServer(lambda request: replies[asked(request)](request)) as server:
        save_settings(Settings(model=connected(server)))
        async with running_app(desk) as app:
            tab = await verify_tab(app)
            press(KEY.Key_F)
            await ask(tab, "the Save button")
            offline, model = (tab.judge.answers.topLevelItem(row) for row in (0, 1))
            assert '"Save"' in offline.text(1) and "% sure" in offline.text(2) and "Reply: (" in model.text(1)
            assert (
                len({mark.colour for mark in tab.judge.pane.marks if form.box("save").contains(mark.point)})
                == 2
            )
            press(KEY.Key_2)
            press(KEY.Key_R)  # the model's bare point becomes the button's box
            assert Box(*(await saved(tab)).boxes[0]).share_inside(form.box("save").grown(3)) == 1
            assert Box(*(await saved(tab)).boxes[0]).area > form.box("save").area / 2

            press(KEY.Key_Space)
            await ask(tab, "Cancel")
            press(KEY.Key_1)
            press(KEY.Key_W)
            assert (await saved(tab)).lacks_box
            box = form.box("subscribe")
            drag(tab, box[:2], box[2:])
            assert (await saved(tab)).is_hit_by(box.centre)

            press(KEY.Key_Space)
            await ask(tab, "the photo of a zebra")
            press(KEY.Key_A)
            press(KEY.Key_U)
            assert await saved(tab) is None
            press(KEY.Key_N)

            press(KEY.Key_Space)
            await ask(tab, "Delete")
            press(KEY.Key_A)
            assert len((await saved(tab)).rivals) == 2

            press(KEY.Key_Space)
            await ask(tab, "the Email field")
            QTest.mouseClick(tab.judge.pane, LEFT, NONE, at(tab, form.centre("email")))
            case = await saved(tab)
            assert case.is_hit_by(form.centre("email")) and not case.is_hit_by(form.centre("name"))
            assert case.application and "Save" in [node.name for node in load_scene(case.picture).nodes]
            assert not form.seen("down") and not form.seen("key") and not app.context.services.log.entries()

        async with running_app(desk) as app:
            tab = await verify_tab(app)
            assert listed(tab) == list(replies)
            click(tab.runner.run)
            await until(lambda: not tab.runner.is_running, SLOW)
            table = tab.scores.table

            def totals():
                rows = filter(None, map(table.topLevelItem, (1, 2)))
                return [[row.text(column) for column in (0, 2, 3, 5, 6, 7)] for row in rows]

            expected = [
                ["offline", "5", "80% (38-96)", "20% (4-62)", "0% (0-43)", "0"],
                ["pointer", "4", "50% (15-85)", "25% (5-70)", "25% (5-70)", "1"],
            ]
            await until(lambda: totals() == expected, what=totals)
            tab.cases.filter.setCurrentText("Disagreements")
            assert listed(tab) == ["Cancel", "the photo of a zebra", "Delete"]
            tab.cases.filter.setCurrentText("Faults")
            assert listed(tab) == ["the Email field"]

            click(tab.scores.report)
            await app.choose_file(tmp_path / "report.html")
            await until(lambda: "Saved" in app.window.notice.text.text())
            assert (tmp_path / "report.html").read_text("utf-8").count("<article") == 5


async def test_boxes_by_keyboard_and_by_mouse(tab, tmp_path):
    await show(tab, make_set(tmp_path, "seen", "other"))
    press(KEY.Key_Right)
    QTest.mouseClick(tab.judge.pane, LEFT, NONE, at(tab, SECOND.centre))
    assert not tab.current.editor.history  # a label is not changed in passing

    press(KEY.Key_B)
    press(KEY.Key_Right)
    assert (await saved(tab)).boxes == (SECOND,)
    press(KEY.Key_Down, SHIFT)
    press(KEY.Key_Left, CTRL)
    assert (await saved(tab)).boxes == ((299, 100, 399, 141),)
    press(KEY.Key_Z, CTRL)
    assert (await saved(tab)).boxes == (FIRST,)
    press(KEY.Key_M)
    press(KEY.Key_Right)
    assert (await saved(tab)).boxes == (FIRST, SECOND)
    press(KEY.Key_Delete)
    assert (await saved(tab)).boxes == (FIRST,)

    drag(tab, (201, 120), (399, 120))  # its right edge, which snaps to the other button's
    assert (await saved(tab)).boxes == ((100, 100, 400, 140),)
    drag(tab, (20, 200), (60, 240), SHIFT)
    assert (await saved(tab)).boxes[1] == pytest.approx((20, 200, 60, 240), abs=1)

    press(KEY.Key_Space)
    assert tab.judge.case.id == "other"
    tab.cases.view.setFocus()
    press(KEY.Key_Delete)
    await until(lambda: "Deleted" in tab.judge.bar.status.text())
    assert [case.id for case in open_set(tmp_path).cases] == listed(tab) == ["seen"]
    press(KEY.Key_U)
    assert (await saved(tab)).id == "other"


async def test_pictures_are_opened_dropped_and_pasted(app, tab, tmp_path):
    def showing(size):
        return until(lambda: tab.judge.trial.shot and tab.judge.pane.frame.image.size == size)

    make_set(tmp_path)
    click(tab.sources.open)
    await app.choose_file(tmp_path / "a.png")
    await showing((560, 280))
    drop(tab, FIXTURES / "pointsay/screens/notes.png")
    await showing((400, 200))
    assert tab.judge.trial.shot.scene.nodes
    QApplication.clipboard().setImage(QImage(tmp_path / "a.png").copy(0, 0, 300, 150))
    press(KEY.Key_V, CTRL)
    await showing((300, 150))
    QApplication.clipboard().setText("right, wrong")
    press(KEY.Key_V, CTRL)
    assert tab.judge.words.text() == "right, wrong"

    (tmp_path / "bad.png").write_text("no")
    drop(tab, tmp_path / "bad.png")
    await until(lambda: "bad.png is damaged" in app.window.notice.text.text())
    assert tab.judge.pane.frame.image.size == (300, 150)


async def test_a_public_set_is_asked_about_judged_in_a_copy_and_exported(app, tab, tmp_path):
    file = tmp_path / "labels.json"
    file.write_text(
        json.dumps([{"img_filename": "notes.png", "instruction": "it", "bbox": [10, 20, 50, 60]}])
    )
    drop(tab, file)
    await app.choose_file(FIXTURES / "screenspot/screenspot_imgs")
    await app.answer("A corner and a size: x, y, width, height")
    await until(lambda: tab.judge.pane.boxes == [(10, 20, 60, 80)] and tab.judge.pane.hasFocus())
    assert dataset_store.known_sets()[0].layout == "xywh"

    before = file.read_bytes()
    press(KEY.Key_N)
    await app.answer("Make a copy")
    assert (await saved(tab)).expected == "not_found" and (await saved(tab)).picture.is_file()
    assert file.read_bytes() == before and len(tab.current.set.cases) == 1

    menu = tab.sets.menu()
    menu.aboutToShow.emit()
    formats = next(each for each in menu.findChildren(type(menu)) if each.title() == "Export")
    next(each for each in formats.actions() if each.text() == "OSWorld-G…").trigger()
    await app.choose_file(tmp_path)
    await until(lambda: "Wrote 1 of 1" in app.window.notice.text.text())
    assert json.loads((tmp_path / "labels OSWorld-G/OSWorld-G.json").read_text())[0]["box_type"] == "refusal"


async def test_bad_cases_are_named_and_a_failed_save_is_not_hidden(app, tab, tmp_path):
    (folder := tmp_path / "set").mkdir()
    broken = {"instruction": "<b>x</b>", "bbox": "no"}
    await show(tab, make_set(folder, "seen", {"instruction": "lost", "img_filename": "gone.png"}, broken))
    click(tab.problems)
    assert "line 3, case <b>x</b>" in (await app.dialog()).findChild(QPlainTextEdit).toPlainText()
    await app.answer("Close")
    tab.cases.go_to(1)
    await until(lambda: "gone.png" in tab.judge.pane.empty_text)
    assert tab.judge.pane.frame is None

    tab.cases.go_to(0)
    await until(lambda: tab.judge.trial.shot)
    folder.rename(tmp_path / "away")
    folder.write_text("in the way")
    click(tab.judge.bar.absent)
    await until(lambda: "Not saved" in app.window.notice.text.text())
    folder.unlink()
    shutil.move(tmp_path / "away", folder)
    click(tab.judge.bar.absent)
    assert (await saved(tab)).expected == "not_found"


async def test_cancel_stop_and_resume_pay_for_nothing_twice(app, tab, tmp_path):
    words, gate = [f"seen {number}" for number in range(8)], threading.Event()
    with ModelServer(lambda _: gate.wait(60) and HIT, HANG, saying({words[2]: MISS})) as server:
        await app.context.save_settings(Settings(model=connected(server)))
        await show(tab, make_set(tmp_path, *words))
        assert not server.requests  # looking at a case costs nothing
        tab.chooser.jobs = 1
        click(tab.runner.run)
        await until(lambda: server.requests)
        click(tab.runner.cancel)
        gate.set()
        await until(lambda: not tab.runner.is_running)
        assert tab.runner.run.text() == "Resume" and len(server.requests) == 1

        click(tab.runner.run)
        await until(lambda: len(server.requests) == 2)
        click(app.window.stop)
        await until(lambda: server.hung_up.is_set() and not tab.runner.is_running)
        click(tab.runner.run)
        await until(lambda: "Finished" in tab.runner.status.text())
    assert list(map(asked, server.requests)) == [*words[:2], *words[1:]]

    tab.cases.filter.setCurrentText("Failures")
    assert listed(tab) == [words[2]]
    tab.cases.go_to(0)
    tab.judge.choose(1)
    click(tab.judge.bar.right)  # a new label changes the score, with no new request
    await saved(tab)
    assert tab.current.standings.score("pointer").right == 8


async def test_one_click_adds_a_correction_to_a_set(app, desk):
    form = desk.launch("qt")
    await app.describe("Save")
    await until(lambda: app.session.correction.reading, SLOW)
    app.tab.pane.fit()
    QTest.mouseClick(app.tab.pane, LEFT, pos=app.tab.pane.to_widget(form.centre("cancel")).toPoint())
    await app.confirm()
    notice = app.window.notice
    await until(lambda: notice.isVisible() and notice.action.text() == "Add to a test set", SLOW)
    click(notice.action)
    await until(lambda: notice.action.text() == "Show")
    (case,) = dataset_store.shelved(dataset_store.CORRECTIONS).open().cases
    assert (
        case.instruction == "Save"
        and case.is_hit_by(form.centre("cancel"))
        and load_scene(case.picture).nodes
    )

    click(notice.action)
    tab = app.window.open_tab("Verify")
    await until(lambda: isinstance(tab.judge.trial.answers["offline"], GrounderAnswer), SLOW)
    assert (
        tab.judge.trial.answers["offline"].verdict(tab.judge.case) == "wrong click"
    )  # memory has no say here
