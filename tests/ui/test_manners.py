"""One instance, the tray, the remembered window, About, and faults that nobody expected."""

import asyncio
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel

from pointsay.errors import Stopped
from pointsay.ui.faults import TITLE, FaultReporter
from pointsay.ui.help.about import AboutPage
from pointsay.ui.tray import Tray
from pointsay.ui.window_state import WindowState, habits_path, load_habits, save_habits
from tests.support.app import SLOW, running_app
from tests.support.waiting import until, wait_until

POINTSAY = (sys.executable, "-m", "pointsay")
FORMAT_1 = Path(__file__).with_name("window-1.json")


def choose(menu, text):
    next(each for each in menu.actions() if each.text() == text).trigger()


def test_a_second_start_brings_back_the_first_window(desk):
    def own():
        return [window for window in desk.windows() if window.own and window.title == "Pointsay"]

    def start_again():
        return desk.start(*POINTSAY, stdout=subprocess.PIPE, text=True)

    starts = [start_again(), start_again()]  # a double-click on a launcher that needs only one
    loser = wait_until(lambda: next((each for each in starts if each.poll() is not None), None), SLOW)
    assert (loser.returncode, "open already" in loser.stdout.read()) == (0, True)
    (window,) = wait_until(own, SLOW)

    desk.run("xdotool", "windowminimize", "--sync", window.id)
    wait_until(lambda: not own())
    wait_until(lambda: start_again().wait(SLOW) == 0 and own(), SLOW)
    assert [each.pid for each in own()] == [window.pid]

    winner = next(each for each in starts if each is not loser)
    winner.kill()
    winner.wait()
    after_a_crash = start_again()
    wait_until(lambda: [each.pid for each in own()] == [after_a_crash.pid], SLOW)


def test_told_by_the_system_to_quit_it_saves_and_leaves_quietly(desk, pointsay_home):
    save_habits(WindowState(welcomed=True))
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = desk.start(sys.executable, "-m", "tests.support.quitting", **pipes)
    wait_until(lambda: any(window.own for window in desk.windows()), SLOW)
    _, complaints = process.communicate("now\n", timeout=SLOW)
    assert process.returncode == 0 and "Traceback" not in complaints, complaints
    assert load_habits().geometry and not (pointsay_home / "diagnostics").exists()


async def test_the_tray_hides_shows_and_stops(app, desk):
    tray = Tray(app.context)
    await until(app.window.isActiveWindow)

    choose(tray.menu, "Hide the window")
    await until(lambda: not (app.window.windowHandle().isExposed() or app.window.isActiveWindow()))
    assert not any(window.own for window in desk.windows())
    tray.activated.emit(Tray.ActivationReason.Trigger)
    await until(app.window.isActiveWindow)

    choose(tray.menu, "Stop")
    with pytest.raises(Stopped):
        await app.context.controller.look()


async def test_the_window_comes_back_with_its_size_and_monitor(qapp, desk):
    desk.set_monitors((0, 0, 1200, 1080), (1200, 0, 1920, 1080))
    async with running_app(desk) as app:
        app.window.resize(1003, 611)
        await until(lambda: len(app.context.live.monitors) == 2)
        second = app.context.live.monitors[1].name
        app.context.live.choose_monitor(second)

    async with running_app(desk) as app:
        assert app.window.size().toTuple() == (1003, 611)
        await until(lambda: app.window.monitor.currentData() == second)
        assert app.context.controller.scene_capture.area.left == 1200


async def test_format_1_of_the_window_file_opens(qapp, desk):
    shutil.copy(FORMAT_1, habits_path())
    async with running_app(desk) as app:
        assert app.window.size().toTuple() == (1003, 611)
        assert (app.window.window_state.welcomed, app.window.window_state.monitor) == (True, "HDMI-1")


@pytest.mark.parametrize(
    ("content", "kept_as"), [("{oops", "window.json.damaged"), (json.dumps({"version": 99}), "window.json")]
)
def test_a_window_file_that_cannot_be_read_is_not_lost(content, kept_as):
    habits_path().write_text(content)
    assert load_habits() == WindowState(welcomed=True)
    save_habits(WindowState(monitor="DP-1"))
    assert habits_path().with_name(kept_as).read_text() == content


async def test_about_shows_the_licences(app):
    choose(app.window.help.menu(), "About Pointsay")
    page = (await app.dialog()).findChild(AboutPage)
    await until(lambda: "onnxruntime" in page.notices.toPlainText(), SLOW)


@pytest.mark.parametrize("where", ["slot", "task", "thread"])
@pytest.mark.qt_no_exception_capture
async def test_an_unexpected_fault_stops_and_leaves_a_clean_report(app, pointsay_home, where):
    typed = "".join(["sk-", "hunter2"])

    def go_wrong():
        raise RuntimeError(f"could not type {typed}")

    with FaultReporter(app.window, app.context.stop).watching():
        if where == "slot":
            QTimer.singleShot(0, go_wrong)
        elif where == "task":
            app.context.spawn(asyncio.to_thread(go_wrong))
        else:
            threading.Thread(target=go_wrong).start()
        dialog = await app.dialog()
        words = " ".join(each.text() for each in dialog.findChildren(QLabel))
        await app.answer("Close")

    (path,) = (pointsay_home / "diagnostics").iterdir()
    report = path.read_text()
    assert TITLE in words and str(path) in words
    assert "RuntimeError" in report and "go_wrong" in report
    assert typed not in report + words and str(Path(__file__).parent) not in report
    with pytest.raises(Stopped):
        await app.context.controller.look()


async def test_half_a_model_in_the_environment_does_not_keep_the_window_shut(qapp, desk, monkeypatch):
    monkeypatch.setenv("POINTSAY_MODEL", "some-model")
    async with running_app(desk) as app:
        assert "Set POINTSAY_API_BASE" in app.window.notice.text.text()
        assert app.window.mode.text() == "Offline"
