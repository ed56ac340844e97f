from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from pointsay.settings import load_settings, secrets, settings_path
from pointsay.settings.agents import AgentSettings
from tests.agents import vendors
from tests.agents.vendors import KEY, REASON, Anthropic, Chat, describe
from tests.llm.server import HANG, error, ollama_tags
from tests.support.app import SLOW, click
from tests.support.waiting import until


def use(app, monkeypatch, server, kind):
    monkeypatch.setattr(secrets, "_in_memory", {})
    secrets.store_key(server.url, KEY)
    model = "planner" if kind == "planner" else ""
    app.context.services.settings.agent = AgentSettings(kind=kind, api_base=server.url, model=model)


def start(app, goal="Tidy up."):
    tab = app.window.open_tab("Task")
    tab.goal.setText(goal)
    QTest.keyClick(tab.goal, Qt.Key.Key_Return)
    return tab


def words(tab):
    bar = tab.review.view.bar
    return f"{bar.headline.text()} {bar.detail.text()}"


async def asked(tab, about):
    await until(
        lambda: tab.review.view.question and about in words(tab), SLOW, lambda: f"{about}: {words(tab)}"
    )


async def ended(tab):
    await until(lambda: not tab.is_running, SLOW, lambda: words(tab))


def listed(tab):
    return [(entry.summary, entry.outcome) for entry in tab.steps.model.entries]


async def test_approve_one_step_correct_one_skip_one_and_stop(app, desk, monkeypatch):
    form = desk.launch("qt")
    save = [vendors.click(form, "save")]
    with Anthropic(save) as server:
        use(app, monkeypatch, server, "claude")
        tab = start(app)

        await asked(tab, 'Click "Save"')
        assert form.box("save").contains(tab.review.view.pane.marks[0].point)
        assert (tab.review.reason.text(), tab.steps.tally.text()) == (f"Why: {REASON}", "1 step, 912 tokens")
        assert form.clicks == []
        click(tab.review.view.accept)
        await form.until("click", "save")

        await until(lambda: len(server.requests) == 2, SLOW)
        await asked(tab, 'Click "Save"')
        click(tab.review.view.correct)
        (await app.dialog()).findChild(QLineEdit).setText('type "Ada" into the Name field')
        await app.answer("OK")
        await asked(tab, 'Type "Ada"')
        QTest.keyClick(tab.focusWidget(), Qt.Key.Key_Return)

        await asked(tab, 'Click "Save"')
        assert 'instead: Typed "Ada"' in server.results()[0]["content"][0]["text"]
        click(tab.review.view.skip_step)
        await until(lambda: len(server.requests) == 4, SLOW)
        await asked(tab, 'Click "Save"')
        click(tab.stop)
        await ended(tab)

    assert words(tab).startswith("Stopped.")
    assert (form.clicks, form.value("name")) == (["save"], "Ada")
    outcomes = ["done", "skipped", "done", "skipped", "stopped"]
    await until(lambda: [outcome for _, outcome in listed(tab)] == outcomes, what=lambda: listed(tab))
    assert tab.steps.model.entries[0].step.sentence().startswith("click") and "Save" in listed(tab)[0][0]


async def test_without_asking_it_pauses_asks_before_deleting_and_carries_on_after_a_fault(
    app, desk, monkeypatch
):
    form = desk.launch("qt")
    delete = [vendors.click(form, "delete_invoice")]
    with Anthropic([vendors.click(form, "save")], error(400, "Not now."), delete, "All tidy.") as server:
        use(app, monkeypatch, server, "claude")
        app.window.open_tab("Task").unasked.setChecked(True)
        tab = start(app)
        await until(lambda: tab.task, SLOW)
        click(tab.pause)
        await until(lambda: "Paused" in words(tab), SLOW)
        assert form.clicks == []
        click(tab.pause)

        await ended(tab)
        assert "Not now." in words(tab) and form.clicks == ["save"]
        click(tab.carry_on)

        await asked(tab, "This may delete something")
        pane = tab.review.view.pane
        pane.pointed.emit(tab.review.view.preview.scene.frame.to_image(form.centre("delete_receipt")))
        desk.press("ctrl+shift+f9")
        await ended(tab)

    assert form.clicks == ["save", "delete_receipt"]
    assert "a point that the person chose" in server.results()[0]["content"][0]["text"]
    assert tab.review.reason.text() == "The model says: All tidy."


async def test_a_menu_that_closed_while_the_person_decided_is_opened_again(app, desk, monkeypatch):
    form = desk.launch("qt")
    with Chat([describe("File")], [describe("Save As")], HANG) as server:
        use(app, monkeypatch, server, "planner")
        tab = start(app)
        await asked(tab, '"File"')
        click(tab.review.view.accept)
        await asked(tab, '"Save As')
        desk.press("esc")
        await until(lambda: not form.value("file"))
        click(tab.review.view.accept)
        await form.until("click", "save_as")
        await until(lambda: len(server.requests) == 3, SLOW)
        QTest.keyClick(tab.goal, Qt.Key.Key_Escape)
        await ended(tab)
        await until(server.hung_up.is_set)


async def test_settings_keep_the_agent_and_its_key_and_nothing_leaves_unasked(app, monkeypatch):
    monkeypatch.setattr(secrets, "_in_memory", {})
    with Chat("Done.") as server:
        tab = start(app)
        await ended(tab)
        assert "none is chosen" in words(tab)

        click(tab.choose)
        dialog = await app.dialog()
        page = dialog.pages["Agent"]
        page.store.setChecked(False)
        page.kind.setCurrentText("Any chat model")
        page.address.setText(server.url)
        page.model.setText("big")
        server.tags = ollama_tags(big="https://ollama.com:443")  # the local server hands its requests on
        page.key.setText(KEY)
        click(dialog.save)
        await until(lambda: "sent to big" in tab.steps.note.text())
        assert (load_settings().agent.kind, secrets.stored_key(server.url)) == ("planner", KEY)
        assert not load_settings().agent.store
        assert KEY not in settings_path().read_text()

        click(tab.start)
        await app.answer("Cancel")
        await ended(tab)
    assert "Nothing was sent to ollama.com" in words(tab)
    assert server.requests == []
