"""Takes the manual's pictures from the real window, on the tests' virtual desktop, by doing what it describes.

Run `python -m resources.artwork.pictures [SCENE ...]`.
"""

import asyncio
import contextlib
import os
import re
import sys
import tempfile
import textwrap
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from pointsay.screen.geometry import Box
from pointsay.ui import theme
from pointsay.ui.help.welcome import SUGGESTION
from tests.support.app import SLOW, QtLoop, click, running_app
from tests.support.desk import open_desk
from tests.support.waiting import until
from tests.ui.test_flows_tab import add, ended, fill_in, words

DOCS = Path(__file__).parents[2] / "docs"
SCREEN = Box(0, 0, 1280, 800)
BROWSER = "--no-sandbox --test-type --no-first-run --disable-gpu --disable-background-networking --password-store=basic"


async def keep(app, name, area=None):
    await asyncio.sleep(1.5)
    controller = app.context.controller
    area = area or next(each.box for each in controller.scene_capture.windows() if each.own)
    picture = controller.desktop.capture.grab(area).image
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    picture.save(DOCS / "pictures" / f"{name}.png", optimize=True)


def example(language):
    """As it stands in the chores."""
    chores = (DOCS / "chores.md").read_text(encoding="utf-8")
    return textwrap.dedent(re.search(rf"```{language}\n(.*?) *```", chores, re.DOTALL)[1])


@contextlib.asynccontextmanager
async def browsing(app, desk, name, title):
    size = f"--window-size={SCREEN.width},{SCREEN.height}"
    page = Path(__file__).with_name(name).as_uri()
    desk.start("chromium", *BROWSER.split(), size, "--window-position=0,0", f"--app={page}")
    await until(lambda: any(each.title == title for each in desk.windows()), SLOW)
    await asyncio.sleep(3)
    await app.context.refresh_picture()
    app.context.bring_forward()
    yield
    desk.close_programs()


async def run_flow(app, tab):
    await until(tab.run.isEnabled)
    click(tab.run)
    await app.answer("Run")
    await ended(tab)
    assert words(tab).startswith("Finished"), words(tab)


async def tour(app, desk):
    welcome = app.presenter.welcome()
    for button in (welcome.next, welcome.other):
        await until(button.isVisible, SLOW)
        click(button)
    await until(lambda: welcome.sample.text() == SUGGESTION, SLOW)
    await app.describe(SUGGESTION)
    await keep(app, "tour")
    app.session.edit("")
    click(welcome.skip)
    app.context.open_practice().close()


async def control(app, desk):
    async with browsing(app, desk, "orders.html", "Orders"):
        for sentence in ("the Stock link", 'type "rug" into the search box', "Export"):
            await app.do(sentence)
        await app.describe("the Delete button")
        await keep(app, "choices")
        await app.describe("Delete in the row for 1043")
        await keep(app, "window")
        await app.describe('save the table as "orders.xlsx"')
        await keep(app, "table")
        await app.confirm()
        assert app.words.startswith("Saved 4 rows"), app.words
        app.window.hide()
        await app.presenter.quick_bar.summon()
        await app.describe("the blue button at the top right")
        await keep(app, "quick-bar", SCREEN)
        app.presenter.quick_bar.close()


async def form(app, desk):
    sheet, tab = Path.home() / "customers.csv", app.window.open_tab("Flows")
    sheet.write_text(example("csv"), encoding="utf-8")
    async with browsing(app, desk, "customer.html", "New customer"):
        click(tab.chooser.new)
        await fill_in(app, "Add customers")
        await until(lambda: tab.editor.flow.name == "Add customers")
        tab.use_sheet(sheet)
        for sentence in example("text").splitlines():
            add(tab, sentence)
        await run_flow(app, tab)
        await keep(app, "flows")


async def recording(app, desk):
    tab = app.window.open_tab("Flows")
    tab.use_sheet(None)

    def by_hand(*commands):
        for command in commands:
            desk.run("xdotool", *command.split(), "sleep", "2")

    async with browsing(app, desk, "orders.html", "Orders"):
        scene, offline = await app.context.controller.look(), app.context.services.offline
        search, export = (offline.find(each, scene).target.point for each in ("the search box", "Export"))
        click(tab.chooser.record)
        await fill_in(app, "Morning export")
        await until(lambda: any(each.title == "Pointsay is recording" for each in desk.windows()), SLOW)
        clicks = [f"mousemove {x} {y} sleep 1 click 1" for x, y in (search, export)]
        await asyncio.to_thread(by_hand, clicks[0], "key r u g", clicks[1], "key ctrl+shift+F12")
        await ended(tab)
        await until(lambda: tab.editor.flow.name == "Morning export")
        add(tab, "switch to Orders")
        while tab.steps.list.currentRow() > 0:
            click(tab.steps.up)
        await run_flow(app, tab)
        click(tab.schedule)
        dialog = await app.dialog()
        dialog.move(app.window.x() + 500, app.window.y() + 150)
        await keep(app, "schedule")
        await app.answer("Schedule")
        await until(lambda: "Scheduled for" in words(tab))


SCENES = {scene.__name__: scene for scene in (tour, control, form, recording)}


async def take(desk):
    desk.run("xsetroot", "-solid", "#3b5068")
    async with running_app(desk) as app:
        app.window.setGeometry(40, 40, 1120, 700)
        for name in sys.argv[1:] or SCENES:
            await SCENES[name](app, desk)


def main():
    with tempfile.TemporaryDirectory(prefix="home-") as home, open_desk(SCREEN[2:]) as desk:
        os.environ.update(desk.variables, POINTSAY_HOME=home, HOME=home, XDG_CONFIG_HOME=home)
        QApplication.setApplicationName("Pointsay")
        with asyncio.Runner(loop_factory=QtLoop) as runner:
            runner.get_loop()
            QApplication.setWindowIcon(theme.app_icon())
            runner.run(take(desk))
        QApplication.instance().shutdown()


if __name__ == "__main__":
    main()
