"""Record, on the Flows tab."""

import asyncio
from dataclasses import replace

import pytest

from tests.flows.ledger import POINTED_STEPS, open_ledger, pointed_job, saved
from tests.recording.clerk import Clerk, sentences_of
from tests.recording.pointer import record_by_pointing
from tests.support.app import SLOW, click
from tests.support.waiting import until
from tests.ui.test_flows_tab import ended, fill_in, stored, words

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

STEPS = ['type "{Who}" into Name', "tick Subscribe", "click Save", 'wait for "Saved"']


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "people.csv").write_text("Who\nAda King\nBo Chen\n")
    return tmp_path / "people.csv"


async def begin(app):
    tab = app.window.open_tab("Flows")
    click(tab.chooser.record)
    await fill_in(app, "Add people")
    await until(lambda: tab.is_running)
    return tab


async def recorded(tab):
    await ended(tab)
    await until(lambda: tab.editor.flow.steps, what=lambda: words(tab))
    return sentences_of((await stored(tab)).path)


async def test_a_job_is_recorded_under_a_sign_and_run_on_the_chosen_sheet(app, desk, desktop, sheet):
    form, clerk, tab = open_ledger(desk, "qt"), Clerk(desk, desktop), app.window.open_tab("Flows")
    tab.use_sheet(sheet)
    await until(tab.rows.model.rowCount)
    await begin(app)

    def signs():
        return [each.box for each in desk.windows() if each.own and each.box.height < 80 < each.box.width]

    (sign,) = await until(signs)
    name, box, save = form.centre("name"), form.box("subscribe"), form.centre("save")

    def job():
        clerk.click(name)
        clerk.click((sign.left + 40, sign.centre.y))  # ours, so no step, and the field keeps the keyboard
        clerk.type("Ada King")
        clerk.click((box.left + 8, box.centre.y))
        clerk.click(save)
        clerk.click((sign.right - 25, sign.centre.y))

    await asyncio.to_thread(job)
    assert await recorded(tab) == STEPS
    assert (signs(), app.window.isVisible(), tab.data) == ([], True, sheet)
    assert "Take it out" in tab.steps.list.note_at(3)

    await until(tab.run.isEnabled)
    click(tab.run)
    await app.answer("Run")
    await ended(tab)
    assert [each["name"] for each in saved(form)] == ["Ada King", "Ada King", "Bo Chen"], words(tab)


async def test_stopped_with_nothing_done_it_says_so_and_keeps_the_open_flow(app, desk):
    open_ledger(desk, "qt")
    tab = await begin(app)
    await until(lambda: "Recording" in words(tab) and not app.window.isVisible())
    desk.press("ctrl+shift+f12")
    await until(lambda: "Nothing was recorded" in app.window.notice.text.text(), SLOW)
    assert (tab.is_running, app.window.isVisible(), tab.editor.path) == (False, True, None)


async def test_where_nothing_can_be_heard_the_job_is_done_in_the_picture(app, desk, sheet):
    form, controller = open_ledger(desk, "qt"), app.context.controller
    controller.desktop = replace(controller.desktop, listen=None)
    flow, tab = await record_by_pointing(app, "Add people", pointed_job(form)), app.window.open_tab("Flows")
    assert [(each["name"], each["password"], each["subscribe"]) for each in saved(form)] == [
        ("Ada King", "hunter2!", True)
    ]
    assert sentences_of(flow.path) == POINTED_STEPS

    click(tab.rows.choose)
    await app.choose_file(sheet)
    await until(lambda: tab.data)
    assert await recorded(tab) == [STEPS[0], *POINTED_STEPS[1:]]
