"""Steps on pages that change while, before or after they act."""

import asyncio
import contextlib
import json

import pytest

from pointsay.errors import BadInput, NotAsSaid, PointsayError, Stopped, TargetNotFound
from pointsay.runner import Approve, Policy, Prompter, Skip, StepOptions, StepRunner
from pointsay.runner.step_runner import read_line
from pointsay.screen.comparing import looks_same
from tests.runner.order_desk import without_tree
from tests.support.waiting import until


@pytest.fixture(scope="module")
def browser(desk):
    """One for the whole file: starting it takes longer than a test."""
    with desk.borrowed():
        yield desk.launch("chromium")


@pytest.fixture
def page(browser):
    def show(markup, script=""):
        style = "<style>body { margin: 30px } button, input { font: inherit }</style>"
        browser.activate()
        browser.ask(
            "extend", f"document.body.innerHTML = {json.dumps(style + markup)}; {_NOTE_CLICKS}; {script}"
        )
        browser.clear_events()
        return browser

    return show


_NOTE_CLICKS = "onclick = (event) => event.target.matches('button') && note('click', event)"


async def do(services, line, **limits):
    return [each.or_raise() for each in await StepRunner(services, Policy("test", **limits)).run_line(line)]


@pytest.mark.parametrize(
    ("markup", "line", "change"),
    [
        (
            "<h2 id=it>Order 1043</h2><p>Two lamps<p><button id=b>Refund</button>",
            "click Refund",
            "Order 7777",
        ),
        (
            "<p id=it>Keep this draft?<p><button id=b>Yes</button> <button>No</button>",
            "click Yes",
            "Erase the disk?",
        ),
    ],
)
async def test_a_changed_heading_or_question_gives_a_new_preview(services, page, markup, line, change):
    form, warnings = page(markup), []

    class Person(Prompter):
        async def answer(self, question):
            warnings.append(question.warning)
            if len(warnings) > 1:
                return Skip()
            form.set_text("it", change)
            await until(
                lambda: (
                    not looks_same(question.preview.scene.frame, services.controller.desktop.capture.grab())
                )
            )
            return Approve()

    await StepRunner(services, Policy("test", "always"), Person()).run_line(line)
    assert "has changed" in warnings[1] and form.clicks == []


async def test_a_clock_beside_the_target_does_not_keep_it_from_being_clicked(services, page):
    tick = (
        "const it = control('it'); setInterval(() => { it.textContent = Number(it.textContent) + 137; }, 200)"
    )
    form = page("<p><button id=b>Pause</button> Copied so far: &nbsp; &nbsp; <span id=it>0</span>", tick)
    await do(services, "click Pause")
    await form.until("click", "b")


async def test_rows_that_vanish_late_are_deleted_and_no_others(services, page, monkeypatch):
    without_tree(services, monkeypatch)
    rows = "".join(f"<p>Invoice {n} &nbsp; &nbsp; <button id=r{n}>Delete</button>" for n in range(4011, 4017))
    vanish = (
        "document.body.onclick = ({ target }) => setTimeout(() => target.closest('#rows p')?.remove(), 450)"
    )
    form = page(f"<div id=rows>{rows}</div>", vanish)
    await do(services, ", then ".join(f"click Delete in the row for {n}" for n in (4012, 4013, 4015)))
    await form.until(lambda: len(form.clicks) == 3)
    assert form.clicks == ["r4012", "r4013", "r4015"]


async def test_a_colour_that_is_ruled_out_gives_the_other_one(services, page):
    buttons = (
        f"<button id={c} style='background: {c}; color: white; padding: 8px 30px'>Go</button> "
        for c in ("red", "green")
    )
    form = page("".join(buttons))
    await do(services, "the non-red Go button")
    await form.until(lambda: form.clicks == ["green"])


async def test_a_greyed_out_button_is_waited_for_and_then_said_to_be_disabled(services, page, monkeypatch):
    without_tree(services, monkeypatch)
    form = page("<p>Your changes<p><button id=b disabled>Save</button> <button>Cancel</button>")
    with pytest.raises(TargetNotFound, match="is disabled"):
        await do(services, "click Save")
    assert form.seen("down") == []


@pytest.mark.parametrize("tree", [False, True])
async def test_plain_paragraphs_are_waited_for_and_read(services, page, monkeypatch, tree):
    if not tree:
        without_tree(services, monkeypatch)
    page("<h2>Ledger</h2><p>Batch: 80417<p>Posted 1<p><label>Copy <input></label><p><button>Post</button>")
    assert (await do(services, "wait for Posted, then read the Batch", wait_seconds=5, act_seconds=5))[
        1
    ].value == "80417"


async def test_a_value_is_read_after_its_repaint(services, page):
    sort = """control('b').onclick = () => { control('state').textContent = 'Sorting the list';
        setTimeout(() => { control('it').textContent = 'Highest: 9150'; }, 1200); }"""
    page("<p><button id=b>Sort</button><p id=state>Ready<p id=it>Highest: 2077", sort)
    assert (await do(services, "click Sort, then read Highest"))[1].value == "9150"


async def test_a_list_of_suggestions_over_the_next_field_is_closed(desk, services):
    form = desk.launch("qt")
    form.ask(
        "extend",
        'form.controls["name"].setCompleter(W.QCompleter([f"Ada {n}" for n in range(9)], form.window))',
    )
    await do(services, 'type "Ada" into the Name field, then type "ada@example.org" into the Email field')
    assert (form.value("name"), form.value("email")) == ("Ada", "ada@example.org")


@pytest.mark.parametrize("is_left_behind", [False, pytest.param(True, marks=pytest.mark.slow)])
async def test_suggestions_that_a_field_shows_by_itself_are_closed(desk, services, is_left_behind):
    form, runner = desk.launch("qt"), StepRunner(services, Policy("test"))
    if is_left_behind:
        await runner.run_line("scroll down")
    form.focus("name")
    completer = 'W.QCompleter(["Bo", "Cy"], form.window)'
    form.ask(
        "extend", f'box = form.controls["name"]; box.setCompleter({completer}); box.completer().complete()'
    )
    await until(lambda: any(each.popup for each in desk.windows()))
    if is_left_behind:
        form.ask("extend", 'form.controls["name"].completer().popup().move(300, 700)')
    (step,) = read_line('type "Ada" into the Name field')[0].steps
    no_wait = StepOptions(seconds=0)  # it still looks again after closing them
    (await runner.run(step, no_wait)).or_raise()
    assert form.value("name") == "Ada"


async def test_a_field_that_is_emptied_after_it_was_read_back_halts_before_save(desk, services):
    form, runner = desk.launch("qt"), StepRunner(services, Policy("test"))
    assert (await runner.run_line('type "Ada" into the Name field'))[0].checked
    form.set_text("name", "")
    (result,) = await runner.run_line("click Save")
    assert isinstance(result.error, NotAsSaid) and form.clicks == []


SIGHTS = [True, pytest.param(False, marks=pytest.mark.slow)]
_COMPLETE = """control('town').oninput = ({ target, data }) => {
    const end = target.value.length;
    if (data) { target.value += 'ton'; target.setSelectionRange(end, end + 3); } }"""
_QUESTION = """<dialog id=ask style="width: 600px; height: 200px; margin: 10px"><p>Are you quite sure?
<p><button id=yes>Yes</button> <button>No</button></dialog><style>::backdrop { background: #0008 }</style>"""


@pytest.mark.parametrize("tree", SIGHTS)
async def test_a_completion_is_removed_also_when_the_field_was_clicked_first(
    services, page, monkeypatch, tree
):
    if not tree:
        without_tree(services, monkeypatch)
    form = page("<p><label>Town <input id=town></label>", _COMPLETE)
    assert (await do(services, 'click the Town field, then type "York"'))[1].checked
    assert form.value("town") == "York"


async def test_a_completion_of_a_number_is_no_unit(services, page):
    form = page("<p><label>Weight <input id=town></label>", _COMPLETE)
    assert (await do(services, 'type "17.5" into Weight'))[0].checked
    assert form.value("town") == "17.5"


@pytest.mark.parametrize("tree", SIGHTS)
async def test_enter_after_typing_answers_a_dialog_only_if_that_was_waited_for(
    services, page, monkeypatch, tree
):
    if not tree:
        without_tree(services, monkeypatch)
    form = page(f"<p><label>Town <input id=town></label>{_QUESTION}")
    runner = StepRunner(services, Policy("test"))
    assert (await runner.run_line('type "York" into Town'))[0].checked
    form.ask("extend", "control('ask').showModal()")
    form.ask("painted")
    (result,) = await runner.run_line("press enter")
    assert "A dialog has opened" in result.summary and form.clicks == []
    assert (await runner.run_line("wait for quite sure, then press enter"))[-1].is_done
    await form.until(lambda: form.clicks == ["yes"])


@pytest.mark.slow
async def test_keys_for_a_field_do_not_go_to_a_new_window_of_its_program(desk, services):
    form, runner = desk.launch("qt"), StepRunner(services, Policy("test"))
    assert (await runner.run_line('type "Ada" into the Name field'))[0].checked
    form.ask("extend", "form.box = W.QMessageBox(text='Discard it?', parent=form.window); form.box.open()")
    await until(lambda: any(each.dialog for each in services.controller.scene_capture.windows()))
    (result,) = await runner.run_line("press enter")
    assert "A dialog has opened" in result.summary and result.actions == ()


async def test_what_a_question_covers_has_not_gone(services, page):
    page(f"<p>Invoice 4011 <button onclick='ask.showModal()'>Delete</button>{_QUESTION}")
    with pytest.raises(PointsayError, match="under a dialog"):
        await do(services, "click Delete, then wait until Invoice 4011 is gone", wait_seconds=1)


async def test_a_link_that_was_always_there_is_no_news(services, page):
    page(
        """<nav><p><a href=#>Inbox</a><p><a href=#>Sent</a></nav><p id=state>Draft
        <p><button onclick="state.textContent = 'The server is away'">Post</button>"""
    )
    with pytest.raises(TargetNotFound, match="was showing before"):
        await do(services, "click Post, then wait for Sent", wait_seconds=1)


@pytest.mark.parametrize("tree", SIGHTS)
async def test_a_dropdown_that_another_has_reset_halts_before_save(services, page, monkeypatch, tree):
    if not tree:
        without_tree(services, monkeypatch)
    form = page(
        """<p><label>Country <select onchange="region.value = 'Any region'"><option>Spain<option>Wales</select></label>
        <p><label>Region <select id=region><option>Any region<option>North</select></label>
        <p><button id=b>Save</button>"""
    )
    with pytest.raises(NotAsSaid, match='has changed since it was set, and shows "Any region"'):
        await do(services, "choose North in Region, then choose Wales in Country, then click Save")
    assert form.clicks == []
    await do(services, "choose Wales in Country, then choose North in Region, then click Save")
    await form.until("click", "b")


async def test_text_after_a_switch_of_windows_arrives_whole(desk, services):
    behind, _ = desk.launch("gtk"), desk.launch("qt", at=(1000, 100))
    behind.focus("name")
    await do(services, 'press alt+tab, then type "Latest"')
    await behind.until(lambda: behind.value("name") == "Latest")


async def test_stop_in_a_drag_from_a_button_does_not_click_it(desk, services):
    form = desk.launch("qt")
    dragging = asyncio.ensure_future(do(services, "drag the Save button to Drop here"))
    await until(lambda: "button1" in desk.held() or dragging.done())
    services.controller.stop()
    with pytest.raises(Stopped):
        await dragging
    await form.until("up")
    assert form.clicks == []


async def test_a_secret_in_a_sentence_that_does_not_type_reaches_no_file(desk, services, pointsay_home):
    desk.launch("qt")
    runner = StepRunner(services, Policy("test"))
    for line in ("hunter2 the password field", "the password field hunter2 please"):
        with contextlib.suppress(BadInput):
            await runner.run_line(line)
    with pytest.raises(BadInput) as refusal:
        await runner.run_line("hunter2 goes in Name", secret=True)
    assert "hunter2" not in str(refusal.value)
    assert not any(b"hunter2" in path.read_bytes() for path in pointsay_home.rglob("*") if path.is_file())
