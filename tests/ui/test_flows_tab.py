import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from pointsay.control.log import Entry
from pointsay.flows import flow_store
from pointsay.flows.flow_file import load_flow
from pointsay.language.step import Step
from tests.agents import vendors
from tests.flows.ledger import open_ledger, saved
from tests.support.app import SLOW, click
from tests.support.waiting import until
from tests.ui import test_task_tab as task_tab


def words(tab):
    return f"{tab.view.bar.headline.text()} {tab.view.bar.detail.text()}"


def sentences(flow):
    return [step.sentence for _, step in flow.enabled()]


def add(tab, sentence):
    tab.steps.box.setText(sentence)
    QTest.keyClick(tab.steps.box, Qt.Key.Key_Return)


async def fill_in(app, text, button="OK"):
    field = (await app.dialog()).findChildren(QLineEdit)[-1]
    offered = field.text()
    field.setText(text)
    await app.answer(button)
    return offered


async def asked(tab, kind):
    await until(lambda: tab.view.question, SLOW, lambda: words(tab))
    assert tab.view.question.kind == kind, words(tab)


async def ended(tab):
    await until(lambda: not tab.is_running or tab.view.question, 2 * SLOW, lambda: words(tab))
    assert not tab.is_running, words(tab)


async def stored(tab):
    await until(lambda: tab.editor.is_saved)
    return load_flow(tab.editor.path)


async def test_build_save_and_run_a_flow_and_point_when_it_halts(app, desk, tmp_path):
    form, tab = open_ledger(desk, "qt"), app.window.open_tab("Flows")
    steps = tab.steps
    click(tab.chooser.new)
    await fill_in(app, "Add people")
    await until(lambda: tab.editor.flow.name == "Add people")
    for sentence in ("click Save", 'type "Ada" into the Name field', "click Subscribe", "do not type Ada"):
        add(tab, sentence)
    assert steps.problem.text() and steps.list.count() == 3
    steps.list.item(2).setCheckState(Qt.CheckState.Unchecked)
    await until(lambda: tab.editor.flow.steps[2].disabled)
    steps.list.setCurrentRow(1)
    click(steps.up)
    click(steps.variable)
    assert await fill_in(app, "who") == "name"
    await until(lambda: "{who}" in steps.list.item(0).text())
    steps.list.item(1).setText("click Store it")
    await until(lambda: "Store" in tab.editor.flow.steps[1].sentence)
    click(steps.undo)
    assert sentences(await stored(tab)) == ['type "{who}" into the Name field', "click Save"]
    assert flow_store.saved_flows() == [tab.editor.path]

    (tmp_path / "people.csv").write_bytes(
        "People\r\n\r\nWho;Age\r\nZoë;007\r\nBo;1,5\r\nCy;3\r\n".encode("cp1252")
    )
    click(tab.rows.choose)
    await app.choose_file(tmp_path / "people.csv")
    await until(lambda: tab.rows.model.rowCount() == 3)
    assert [tab.rows.model.index(0, at).data() for at in range(3)] == ["not started", "Zoë", "007"]

    form.ask("extend", 'form.controls["save"].clicked.connect(lambda: form.controls["save"].setText("Keep"))')
    click(tab.run)
    await app.answer("Run")
    await asked(tab, "halt")
    assert words(tab).startswith('Halted at row 5, step 2. "Save" is not on the screen.')
    assert (steps.list.marked, len(saved(form)), tab.view.accept.isEnabled()) == (1, 1, False)
    tab.view.pane.pointed.emit(tab.view.preview.scene.frame.to_image(form.centre("save")))
    click(tab.view.accept)
    await until(lambda: not tab.view.question)
    await ended(tab)
    assert words(tab) == "Finished. 3 of 3 rows done."
    await form.until(lambda: [each["name"] for each in saved(form)] == ["Zoë", "Bo", "Cy"])
    assert [(each.words, each.target.text) for each in (await stored(tab)).targets] == [("Save", "Keep")]
    assert (tab.last_run / "results.csv").exists() and app.window.isVisible()


async def test_a_flow_from_the_log_is_tried_and_run_dry_and_step_by_step(app, desk):
    form = open_ledger(desk, "qt")
    secret = Step("type", "the Password field", secret=True)
    for step in (secret, Step("click", "Subscribe"), Step("click", "Save")):
        app.context.services.log.put(Entry(0, step.sentence(), "done", step=step))
    await until(lambda: len(app.tab.log.entries) == 3)
    app.tab.log.list.selectAll()
    click(app.tab.log.keep)
    await fill_in(app, "Sign up")
    tab = app.window.open_tab("Flows")
    await until(lambda: tab.steps.list.count() == 3)

    click(tab.dry_run)
    await fill_in(app, "hunter2")
    await ended(tab)
    assert (tab.steps.list.note_at(2)[:18], form.events) == ('Would click "Save"', [])

    tab.steps.list.setCurrentRow(1)
    click(tab.steps.attempt)
    await asked(tab, "approve")
    assert form.events == []
    click(tab.view.accept)
    await until(lambda: not tab.is_running, SLOW)
    await form.until(lambda: form.clicks == ["subscribe"])

    click(tab.stepwise)
    assert await fill_in(app, "hunter2") == ""
    for step, button in enumerate((tab.view.accept, tab.view.skip_step, tab.view.accept)):
        await until(
            lambda step=step: tab.view.question and tab.steps.list.marked == step, SLOW, lambda: words(tab)
        )
        assert "hunter2" not in words(tab)
        click(button)
    await until(lambda: not tab.is_running, SLOW)
    await form.until(
        lambda: [(each["password"], each["subscribe"]) for each in saved(form)] == [("hunter2", True)]
    )
    assert "hunter2" not in tab.editor.path.read_text(encoding="utf-8")


async def test_a_finished_task_becomes_a_flow(app, desk, monkeypatch):
    form = desk.launch("qt")
    with vendors.Anthropic([vendors.click(form, "save")], "Saved it.") as server:
        task_tab.use(app, monkeypatch, server, "claude")
        app.window.open_tab("Task").unasked.setChecked(True)
        task = task_tab.start(app, "Save the form")
        await task_tab.ended(task)
    await until(lambda: task.steps.model.entries)
    click(task.keep)
    assert await fill_in(app, "Save") == "Save the form"
    tab = app.window.open_tab("Flows")
    assert sentences(await stored(tab)) == ["click the Save button"]


async def test_changes_made_in_other_programs_are_taken_in(app, tmp_path):
    tab, rows = app.window.open_tab("Flows"), tmp_path / "rows.csv"
    rows.write_text("Mail\na\n")
    add(tab, 'type "{name}"')
    tab.use_sheet(rows)
    await until(lambda: "Its columns are: Mail." in tab.rows.note.text())
    app.window.open_tab("Control")
    rows.write_text("Name\na\nb\n")
    tab.editor.path.write_text(f"{tab.editor.path.read_text()}  - press enter\n")
    app.window.open_tab("Flows")
    await until(
        lambda: (tab.steps.list.count(), tab.rows.model.rowCount(), tab.rows.note.text()) == (2, 2, "")
    )


async def test_a_guessed_encoding_is_named_and_can_be_changed(app, tmp_path):
    tab, rows = app.window.open_tab("Flows"), tmp_path / "rows.csv"
    rows.write_bytes("Name\nÇağla\n".encode("cp1254"))
    add(tab, 'type "{name}"')
    tab.use_sheet(rows)
    await until(lambda: "The guess is windows-1252" in tab.rows.note.text())
    box = tab.rows.encoding.box
    assert box.isVisible()
    box.setCurrentIndex(box.findData("windows-1254"))
    box.activated.emit(box.currentIndex())
    await until(lambda: tab.rows.model.sheet.rows[0].cells == ("Çağla",))
    assert (tab.rows.note.text(), (await stored(tab)).encoding) == ("", "windows-1254")


@pytest.mark.slow
async def test_the_example_runs_on_the_practice_window(app):
    tab = app.window.open_tab("Flows")
    click(tab.example)
    await until(lambda: tab.rows.model.rowCount() == 5)
    click(tab.run)
    await app.answer("Run")
    await ended(tab)
    assert words(tab) == "Finished. 5 of 5 rows done."
    assert app.context.open_practice().state["customers"][1] == "Émile Baudot   emile@example.org"
    assert flow_store.saved_flows() == []


async def test_words_that_are_not_accepted_stay_to_be_mended(app):
    tab = app.window.open_tab("Flows")
    steps = tab.steps
    add(tab, "click Save")
    steps.list.item(0).setText("wait {n}s")
    await until(steps.problem.isVisible)
    assert sentences(await stored(tab)) == ["click Save"]
    await until(lambda: tab.chooser.flows.currentData())
    field = steps.list.indexWidget(steps.list.model().index(0, 0))
    assert field.text() == "wait {n}s"
    field.setText("wait 2s")
    QTest.keyClick(field, Qt.Key.Key_Return)
    await until(lambda: sentences(tab.editor.flow) == ["wait 2s"])


async def test_each_step_shows_its_kind_and_a_flow_with_a_fault_is_never_ready(app, tmp_path):
    tab, path = app.window.open_tab("Flows"), tmp_path / "flow.yaml"
    path.write_text(
        "version: 1\nsteps:\n- Save\n- do not click Save\n- click Approve unless Active is ticked\n"
    )
    await tab.chooser.open(path)
    steps = tab.steps
    assert [steps.list.kind_at(at) for at in range(3)] == ["Click", "Cannot be done", "If"]
    assert [steps.list.note_at(at) for at in (0, 2)] == [
        "Click Save",
        "If Active is not ticked, click Approve",
    ]
    assert (words(tab)[:22], tab.run.isEnabled()) == ("Step 2 cannot be done.", False)
    steps.list.setCurrentRow(1)
    click(steps.delete)
    assert words(tab).startswith("Ready.")
    add(tab, "repeat 3 times:")
    assert words(tab).startswith("Step 3 cannot be done. This block has no steps.")
    add(tab, "press down")
    click(tab.goes_on)
    await stored(tab)
    assert path.read_text().endswith("  - repeat 3 times:\n      - press down\n")
    assert (words(tab)[:6], load_flow(path).on_error) == ("Ready.", "skip")
