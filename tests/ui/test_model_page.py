import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pointsay.grounding.vision.calibration import load_calibration
from pointsay.settings import Settings, load_settings, secrets
from pointsay.settings.models import PRESETS, Connection, ModelSettings
from tests.llm.server import HANG, ModelServer, error
from tests.support.app import SLOW, click
from tests.support.waiting import until
from tests.vision.pointer import pointer

RIDDLE = "whatever would enrage a bull"


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    monkeypatch.setattr(secrets, "_in_memory", {})


async def open_page(app):
    click(app.window.mode)
    dialog = await app.dialog()
    return dialog, dialog.pages["Model"]


async def save(dialog):
    closed = []
    dialog.accepted.connect(lambda: closed.append(True))
    click(dialog.save)
    await until(lambda: closed, what=dialog.problem.text)


async def connect(app, server, model="m"):
    connections = [Connection(api_base=server.url, model=model)]
    await app.context.save_settings(Settings(model=ModelSettings(connections=connections)))


async def test_connect_test_describe_and_click(app, desk, pointsay_home):
    target = desk.launch("qt")
    target.ask("paint", "cancel", "#e00000")
    assert (await app.describe(RIDDLE)).status == "not_found"

    # Its name does not tell how this model counts, so only the test can make it hit.
    with ModelServer(pointer("0-1000", form="[{y}, {x}]"), models=["home-made"]) as server:
        dialog, page = await open_page(app)
        QTest.keyClicks(page.form.address, server.url)
        QTest.keyClicks(page.form.key, "sk-typed-in")
        click(page.form.list_models)
        await until(lambda: page.form.model.currentText() == "home-made")
        assert "stay on this computer" in page.privacy.text()
        click(page.test)
        await until(lambda: "points well" in page.status.text(), SLOW, page.status.text)
        await save(dialog)

        preview = await app.describe(RIDDLE)

    assert preview.status == "found", app.words
    assert target.box("cancel").contains(preview.scene.frame.to_desktop(app.tab.pane.marks[0].point))
    assert target.clicks == []
    await app.confirm()
    await target.until("click", "cancel")
    assert target.clicks == ["cancel"]
    assert "home-made" in app.window.mode.text()
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer sk-typed-in"}
    stored = b"".join(path.read_bytes() for path in pointsay_home.rglob("*") if path.is_file())
    assert b"tokens_in" in stored and preview.results[0].details["replies"][0].encode() in stored
    assert b"sk-typed-in" not in stored


async def test_a_fault_or_esc_leaves_the_offline_answer_on_offer(app, desk):
    desk.launch("qt")
    with ModelServer(error(402, "Top up"), HANG) as server:
        await connect(app, server)
        preview = await app.describe("Delete")
        assert preview.status == "ambiguous" and "has no credit" in app.words

        app.key(Qt.Key.Key_Return)
        await until(lambda: len(server.requests) == 2, SLOW)
        app.key(Qt.Key.Key_Escape)
        await until(server.hung_up.is_set)
        assert (await app.settled()).status == "ambiguous"


async def test_the_window_says_where_pictures_go_before_the_first_one_and_remembers(app, desk):
    desk.launch("qt")
    with ModelServer('{"found": false}') as server:
        await connect(app, server, "m:cloud")  # on loopback, but counted as passing pictures on
        looking = asyncio.ensure_future(app.describe(RIDDLE))
        await until(lambda: app.session.phase == "looking")
        await app.dialog()
        assert not server.requests
        await app.answer("Send")
        await looking
    assert len(server.requests) == 1
    assert load_settings().model.allowed_hosts == ["ollama.com"]


async def test_presets_several_models_and_their_keys(app):
    dialog, page = await open_page(app)
    form = page.form
    QTest.keyClicks(form.key, "sk-for-another-server")
    form.preset.activated.emit([preset.name for preset in PRESETS].index("OpenRouter"))
    assert (form.key.text(), page.privacy.text()) == ("", "Pictures of your screen will go to openrouter.ai.")
    QTest.keyClicks(form.key, "sk-router")
    click(page.add)
    QTest.keyClicks(form.address, "models.test/v1")
    click(dialog.save)
    await until(lambda: "needs a name" in dialog.problem.text())
    QTest.keyClicks(form.model, "second")
    page.mode.setCurrentText("Offline only")
    await save(dialog)

    stored = load_settings().model
    assert [each.model for each in stored.connections] == [PRESETS[1].suggested[0], "second"]
    assert (stored.connection().api_base, stored.mode) == ("https://models.test/v1", "offline_only")
    assert [stored.key_for(each.api_base) for each in stored.connections] == ["sk-router", ""]

    dialog, page = await open_page(app)
    click(page.remove)
    await until(page.form.forget.isVisible)
    assert page.form.key.text() == ""
    click(page.form.forget)
    await save(dialog)
    [left] = load_settings().model.connections
    assert (left.destination, secrets.stored_key(left.api_base)) == ("openrouter.ai", "")


async def test_a_test_tells_its_fault_and_stops_on_esc_or_close(app):
    with ModelServer(error(401, "<b>No</b>"), HANG) as server:
        await connect(app, server)
        dialog, page = await open_page(app)
        click(page.test)
        await until(lambda: "needs a key" in page.status.text(), SLOW)
        for requests, leave in (
            (2, lambda: QTest.keyClick(page.test, Qt.Key.Key_Escape)),
            (3, dialog.reject),
        ):
            assert dialog.isVisible()
            server.hung_up.clear()
            click(page.test)
            await until(lambda requests=requests: len(server.requests) == requests)
            leave()
            await until(server.hung_up.is_set)
    assert load_calibration(server.url, "m") is None
