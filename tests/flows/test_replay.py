"""Flows on a real form, in this process, with a scripted person."""

import asyncio
import contextlib
from dataclasses import replace

import pytest
from PIL import Image

from pointsay.bootstrap import Services
from pointsay.control.corrections import Correction
from pointsay.errors import BadInput, Busy, NotAsSaid, Stopped, TargetAmbiguous, TargetNotFound
from pointsay.flows.dry_run import DryRun
from pointsay.flows.flow import Flow, FlowStep
from pointsay.flows.observer import FlowObserver
from pointsay.flows.plan import Plan, Record, make_plan
from pointsay.flows.run import Run
from pointsay.flows.run_report import HALT_PICTURE, REPORT
from pointsay.runner import Approve, Skip
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from pointsay.settings import Settings
from pointsay.settings.models import ModelSettings
from tests.flows.ledger import open_ledger, saved
from tests.llm.server import ModelServer
from tests.support.waiting import until
from tests.vision.pointer import pointer

PATIENT = 30  # seconds, for steps that are to succeed on a busy machine


class Person(FlowObserver):
    """`at` has what to do when a step is reached, by (record, step). An answer may be a function."""

    def __init__(self, *answers, at=None):
        self.answers, self.at = list(answers), at or {}
        self.questions, self.said, self.targets = [], [], None

    def reached(self, place):
        self.at.pop((place.index, place.step), lambda: None)()

    def step_ended(self, place, words, *, ok=True):
        self.said.append(words)

    def pointed(self, targets):
        self.targets = targets

    async def answer(self, question):
        self.questions.append(question)
        answer = self.answers.pop(0) if self.answers else Skip(scope="run")
        return Approve(answer(question)) if callable(answer) else answer

    async def half_done(self, index, progress):
        return self.answers.pop(0)


def plan(*steps, rows=({},), **options):
    steps = tuple(FlowStep(step) if isinstance(step, str) else step for step in steps)
    records = (Record(number, tuple(row.values()), row) for number, row in enumerate(rows, 2))
    return Plan(Flow("Test", steps, **{"timeout": PATIENT} | options), None, tuple(rows[0]), tuple(records))


def hasty(sentence):
    return FlowStep(sentence, timeout=0.2)


async def run(services, plan, person=None, **options):
    job = Run(services, plan, person or Person(), **options)
    await job.run()
    return job


async def test_with_a_control_removed_it_halts_and_clicks_nothing(desk, services):
    other = open_ledger(desk, "qt", at=(1000, 100))
    form = open_ledger(desk, "qt")

    form.ask("extend", 'form.controls["list"].clear()')  # or each absent target is looked for in all its rows

    def remove_save():
        form.hide("save")
        form.clear_events()

    person = Person(at={(1, 2): remove_save})
    job = await run(services, plan("click Subscribe", hasty("click Save"), rows=({}, {}, {})), person)
    assert isinstance(job.ending.error, TargetNotFound)
    assert str(job.ending.place) == "row 3, step 2"
    assert [each.state for each in job.journal.progress] == ["done", "halted", "waiting"]
    assert {event["name"] for event in form.events if event["type"] != "wheel"} <= {"subscribe"}
    assert other.events == []
    assert Image.open(job.journal.folder / HALT_PICTURE).width >= form.box("form").width
    assert "data:image" in (job.journal.folder / REPORT).read_text(encoding="utf-8")

    form.hide("email")
    form.clear_events()
    for sentence, error in (
        ('type "a" into the Email field', TargetNotFound),
        ('type "a" into Email', TargetNotFound),
        ("click Delete", TargetAmbiguous),
    ):
        assert isinstance((await run(services, plan(hasty(sentence)))).ending.error, error)
    broken = plan('type "{x}" into the Name field', rows=({"x": "Two\nlines"},))
    assert isinstance((await run(services, broken)).ending.error, BadInput)
    assert [event for event in form.events if event["type"] != "wheel"] == other.events == []


async def test_text_that_lands_in_another_field_halts_the_row_and_the_same_text_again_does_not(
    desk, services
):
    form = open_ledger(desk, "qt")
    form.ask("extend", 'form.controls["email"].setFocusPolicy(Qt.NoFocus)')
    typing = 'type "Ada Lovelace" into the Name field'
    job = await run(services, plan(typing, typing, 'type "a@example.org" into the Email field', "click Save"))
    assert (job.ending.place.step, form.clicks) == (3, [])
    assert isinstance(job.ending.error, NotAsSaid) and '"Email"' in str(job.ending.error)


async def test_waits_checks_conditions_and_reading(desk, services):
    form = open_ledger(desk, "qt")
    form.hide("save")
    later = asyncio.get_running_loop().call_later
    person = Person(
        at={
            (0, 2): lambda: later(1, form.show, "save"),
            (0, 5): lambda: later(1, form.set_text, "status", "Ready"),
        }
    )
    steps = (
        "if Saved shows, click Subscribe",
        "click Save",
        "read the Customer number into {n}",
        'if Saved shows, type "No. {n}" into the Name field',
        "wait until Saved is gone",
        'expect the Name field to say "No. 1001"',
        hasty("expect Saved"),
    )
    job = await run(services, plan(*steps), person)
    assert (job.ending.place.step, job.ending.error.exit_code) == (7, 1), job.ending
    assert (form.clicks, form.value("name"), job.journal.progress[0].read) == (
        ["save"],
        "No. 1001",
        {"n": "1001"},
    )
    assert form.value("status") == "Ready"


async def test_scrolling_until_something_shows_or_the_end(desk, services):
    form = desk.launch("qt")
    form.ask(
        "extend",
        'form.controls["list"].clear(); form.controls["list"].addItems(f"Order {n}" for n in range(1, 41))',
    )
    steps = (
        "scroll down 4 in Order 5 until Order 27 shows",
        "click Order 27",
        "scroll down 9 until Order 77 shows",
    )
    job = await run(services, plan(*steps))
    assert (job.ending.place.step, "came to the end" in str(job.ending.error)) == (3, True), job.ending
    form.ask("extend", 'form.note("chosen", form.controls["list"].currentItem().text())')
    assert form.seen("chosen", "Order 27")


async def test_the_person_pauses_it_and_the_programs_own_dialog_does_not(desk, services):
    other = desk.launch("qt", at=(1000, 100))
    form = desk.launch("qt")
    form.ask(
        "extend",
        """
dialog = W.QMessageBox(W.QMessageBox.NoIcon, "Question", "Keep this customer?", W.QMessageBox.Yes, form.window)
dialog.finished.connect(lambda: form.note("click", "yes"))
form.controls["save"].clicked.connect(dialog.open)
""",
    )

    def switch():
        form.wait_for("click", "subscribe")
        other.activate()

    moves = {(0, 3): lambda: desk.run("xdotool", "mousemove", 900, 900), (0, 4): switch}
    person = Person(Approve(), Approve(), at=moves)
    job = await run(services, plan("click Save", "click Yes", "click Subscribe", "press space"), person)
    assert job.ending is None
    assert [(each.kind, each.number, each.words[:15]) for each in person.questions] == [
        ("pause", 3, "The mouse was m"),
        ("pause", 4, "Another program"),
    ]
    await form.until(lambda: form.clicks == ["save", "yes", "subscribe", "subscribe"])
    assert other.events == []

    person = Person()
    typing = asyncio.ensure_future(run(services, plan(f'type "{"word " * 8000}" into Notes'), person))
    await form.until(lambda: form.value("notes"), timeout=PATIENT)
    await asyncio.to_thread(desk.activate, other)
    assert isinstance((await typing).ending.error, Stopped)
    assert person.questions[0].cut_short
    assert len(form.value("notes")) < 40_000


async def test_stop_and_resume_in_the_middle_of_a_row(desk, services):
    form = open_ledger(desk, "qt")
    job = plan(
        'type "{name}" into Name', "click Save", rows=[{"name": name} for name in ("Ann", "Bo", "Ann")]
    )
    first = asyncio.ensure_future(run(services, job, Person(at={(1, 2): services.controller.stop})))
    await until(lambda: form.value("name"), PATIENT)
    with pytest.raises(Busy):
        await run(services, job)
    assert isinstance((await first).ending.error, Stopped)
    services.controller.resume()
    await form.until(lambda: form.value("name") == "Bo")
    form.set_text("name", "Bo, as mended by hand")
    assert (await run(services, job, Person("continue"), resume=True)).ending is None
    await form.until(
        lambda: [each["name"] for each in saved(form)] == ["Ann", "Bo, as mended by hand", "Ann"]
    )
    form.clear_events()
    assert ((await run(services, job, resume=True)).ending, form.events) == (None, [])


async def test_what_was_pointed_at_is_found_at_another_place_scale_and_theme(desk, services):
    form = open_ledger(desk, "qt")

    def pointing_at(name):
        def answer(question):
            correction, scene = Correction(question.preview), question.preview.scene
            correction.reading, box = services.offline.read(scene), form.box(name)
            correction.point_at(scene.frame.to_image(box.centre._replace(x=box.left + 16)))
            return correction.preview

        return answer

    form.set_text("status", "A-1043")
    job = plan(hasty("click Frobnicate"), hasty("read the Ticket into {ticket}"))
    person = Person(pointing_at("delete_receipt"), pointing_at("status"))
    assert (await run(services, job, person)).journal.progress[0].read == {"ticket": "A-1043"}
    assert form.clicks == ["delete_receipt"]

    desk.close_programs()
    form = open_ledger(desk, "qt", scale=2, dark=True, at=(300, 60))
    form.set_text("status", "B-27719")
    again = await run(services, replace(job, flow=replace(job.flow, targets=person.targets)))
    assert (again.ending, again.journal.progress[0].read) == (None, {"ticket": "B-27719"})
    assert form.clicks == ["delete_receipt"]


async def test_a_model_is_asked_once_and_never_again(desk, offline):
    form = desk.launch("qt")
    form.ask("paint", "cancel", "#e60000")
    job = plan("click the thing that Quentin likes", rows=({}, {}))
    with ModelServer(pointer()) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("POINTSAY_API_BASE", server.url)
        patch.setenv("POINTSAY_MODEL", "pointer")
        asked = []
        for place in ((100, 100), (700, 400)):
            form.move(*place)
            with contextlib.closing(Services(Settings(model=ModelSettings()))) as services:
                services.offline = offline
                assert (await run(services, job)).ending is None
            asked.append(len(server.requests))
    assert 0 < asked[0] == asked[1] <= 2
    await form.until(lambda: form.clicks == ["cancel"] * 4)


async def test_a_dry_run_sends_nothing_and_a_secret_reaches_only_its_field(desk, services, pointsay_home):
    form = desk.launch("qt")
    steps = ('type "{code}" into the Name field', "wait for Ready", hasty("click Frobnicate"))
    job = make_plan(plan(*steps, secrets=("code",)).flow, None, {"code": "hunter2"})
    person = Person()
    missing = await DryRun(services, job, person).dry_run()
    assert (missing.place.step, missing.error.exit_code, form.events) == (3, 1, [])
    assert person.said[0].startswith('Would type •••••• into "Name"')

    form.ask("extend", 'form.controls["name"].setEchoMode(W.QLineEdit.NoEcho)')
    await run(services, job, person)
    assert form.value("name") == "hunter2"
    assert "hunter2" not in str(person.said)
    assert not any(b"hunter2" in path.read_bytes() for path in pointsay_home.rglob("*") if path.is_file())


async def test_a_long_secret_that_shows_at_a_halt_reaches_no_file(desk, services, pointsay_home):
    form, secret = (
        desk.launch("qt"),
        "correct horse battery staple and seven more words to make seventy two ok",
    )
    form.set_text("status", secret)
    steps = ('type "{code}" into the Notes box', hasty('expect the Notes box to say "nothing"'))
    job = await run(services, make_plan(plan(*steps, secrets=("code",)).flow, None, {"code": secret}))
    assert (len(secret), job.ending.place.step, form.value("notes")) == (72, 2, secret)
    stored = b"".join(path.read_bytes() for path in pointsay_home.rglob("*") if path.is_file())
    assert not [piece for at in range(60) if (piece := secret[at : at + 12].encode()) in stored]
    picture = Scene(Frame(Image.open(job.journal.folder / HALT_PICTURE).convert("RGB")))
    texts = " ".join(each.text for each in services.offline.read(picture).elements)
    assert ("Notes" in texts, "battery" in texts) == (True, False)


async def test_conditions_go_by_what_the_form_shows(desk, services):
    form = open_ledger(desk, "qt")
    steps = (
        "click Subscribe unless Subscribe is ticked",
        "click Subscribe unless Subscribe is ticked",
        "repeat until 1002 shows: click Save",
        "if the Customer number is more than 1001, click New customer, otherwise click Save",
    )
    assert (await run(services, plan(*steps))).ending is None
    await form.until(lambda: form.clicks == ["subscribe", "save", "save", "cancel"])
