"""Every key here is a real one, sent from outside the process."""

import asyncio

import pytest

from pointsay.settings import load_settings
from tests.support.app import SLOW, click
from tests.support.waiting import until


async def summon(app, desk, key="ctrl+shift+f8"):
    desk.press(key)
    bar = app.presenter.quick_bar
    await until(lambda: bar.isActiveWindow() and bar.box.hasFocus())
    return bar


async def describe(app, desk, bar, text):
    await asyncio.to_thread(desk.run, "xdotool", "type", text)
    await until(lambda: bar.box.text() == text)
    desk.press("enter")
    await until(lambda: app.session.is_ready, SLOW, lambda: app.words)


@pytest.mark.parametrize("kind", ["qt", "gtk"])
async def test_file_then_save_as(app, desk, kind):
    target = desk.launch(kind)
    bar = await summon(app, desk)
    await describe(app, desk, bar, "File")

    (overlay,) = bar.overlays.values()
    assert overlay.isVisible()
    assert overlay.geometry().contains(*target.centre("file"))

    desk.press("ctrl+shift+f9")
    await until(lambda: app.session.menu and not bar.is_open)
    assert not overlay.isVisible()
    await summon(app, desk)
    await describe(app, desk, bar, "Save As")
    desk.press("enter")

    await target.until("click", "save_as")
    assert target.clicks == ["save_as"]


async def test_keys_go_back_to_the_program_that_had_them(app, desk):
    target = desk.launch("qt")
    target.focus("notes")
    bar = await summon(app, desk)
    await describe(app, desk, bar, 'type "hello"')

    desk.press("enter")

    await target.until(lambda: target.value("notes") == "hello")
    await until(lambda: not bar.is_open)
    assert [window.id for window in desk.windows()][-1] == target.window


async def test_the_main_window_makes_way_if_it_covers_the_program(app, desk):
    target = desk.launch("qt")
    app.context.bring_forward()
    await until(lambda: desk.windows()[-1].own)
    place = app.window.geometry()

    await describe(app, desk, await summon(app, desk), "the Save button")
    desk.press("enter")

    await target.until("click", "save")
    await until(lambda: app.window.isVisible() and app.window.geometry() == place)


async def test_escape_closes_it_and_settings_change_its_key(app, desk):
    desk.launch("qt")
    bar = await summon(app, desk)
    desk.press("esc")
    await until(lambda: not bar.isVisible())

    click(app.window.settings)
    dialog = await app.dialog()
    field = dialog.pages["General"].keys["quick_bar"]
    field.setText("Ctrl+Shift+F12")
    click(dialog.save)
    await until(lambda: "a key of their own" in dialog.problem.text())
    field.setText("Ctrl+Shift+F7")
    click(dialog.save)
    await until(lambda: "F7" in app.context.key_words("quick_bar") and not app.window.findChild(type(dialog)))

    await summon(app, desk, "ctrl+shift+f7")
    assert load_settings().hotkeys.quick_bar == "ctrl+shift+f7"
