"""Takes the pictures of the README and the guide from the real window, on the tests' virtual desktop.

Run `python -m resources.artwork.pictures`.
"""

import asyncio
import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from pointsay.screen.geometry import Box
from pointsay.ui import theme
from pointsay.ui.help.welcome import SUGGESTION
from tests.support.app import SLOW, QtLoop, click, running_app
from tests.support.desk import open_desk
from tests.support.waiting import until

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
PAGE = Path(__file__).with_name("orders.html")
SCREEN = Box(0, 0, 1280, 800)
BROWSER = "--no-sandbox --test-type --no-first-run --disable-gpu --disable-background-networking --password-store=basic"


async def keep(app, name, area=None):
    await asyncio.sleep(1.5)
    area = area or next(each.box for each in app.context.controller.scene_capture.windows() if each.own)
    app.context.controller.desktop.capture.grab(area).image.save(PICTURES / f"{name}.png", optimize=True)


async def tour(app):
    welcome = app.presenter.welcome()
    for button in (welcome.next, welcome.other):
        await until(button.isVisible)
        click(button)
    await until(lambda: welcome.sample.text() == SUGGESTION, SLOW)
    await app.describe(SUGGESTION)
    await keep(app, "tour")
    app.session.edit("")
    click(welcome.skip)
    app.context.open_practice().close()


async def web_page(app, desk):
    size = f"--window-size={SCREEN.width},{SCREEN.height}"
    desk.start("chromium", *BROWSER.split(), size, "--window-position=0,0", f"--app={PAGE.as_uri()}")
    await until(lambda: any(each.title == "Orders" for each in desk.windows()), SLOW)
    await asyncio.sleep(3)
    for sentence in ("the Stock link", 'type "rug" into the search box', "Export"):
        await app.do(sentence)
    await app.describe("the Delete button")
    await keep(app, "choices")
    await app.describe("Delete in the row for 1043")
    await keep(app, "window")
    app.session.edit("")
    app.window.hide()
    await app.presenter.quick_bar.summon()
    await app.describe("the blue button at the top right")
    await keep(app, "quick-bar", SCREEN)


async def take(desk):
    desk.run("xsetroot", "-solid", "#3b5068")
    async with running_app(desk) as app:
        app.window.setGeometry(40, 40, 1120, 700)
        await tour(app)
        await web_page(app, desk)


def main():
    with tempfile.TemporaryDirectory() as home, open_desk(SCREEN[2:]) as desk:
        os.environ.update(desk.variables, POINTSAY_HOME=home)
        QApplication.setApplicationName("Pointsay")
        with asyncio.Runner(loop_factory=QtLoop) as runner:
            runner.get_loop()
            QApplication.setWindowIcon(theme.app_icon())
            runner.run(take(desk))
        QApplication.instance().shutdown()


if __name__ == "__main__":
    main()
