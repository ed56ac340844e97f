"""Switching to windows, closing them, starting programs and opening things."""

import functools
import http.server
import threading

import pytest

from pointsay.desktop.programs import Program
from pointsay.errors import BadInput
from pointsay.flows.takeover import TakeoverDetector
from pointsay.runner import Policy, StepOptions, StepRunner
from pointsay.runner.procedures.programs import full_address
from pointsay.runner.step_runner import read_line
from pointsay.runner.window_names import WindowName, programs_named, windows_named
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Window
from tests.runner.reaching import usual_browser
from tests.support.installing import TITLE, installed_notepad
from tests.support.waiting import until

PROGRAMS = [
    Program("calc", "LibreOffice Calc", ("libreoffice-calc", "libreoffice"), ("Spreadsheet",)),
    Program("writer", "LibreOffice Writer", ("libreoffice-writer", "libreoffice"), ("Word Processor",)),
    Program("pad", "Mousepad", ("mousepad",), ("Text Editor",)),
    Program("sums", "Calculator", ("gnome-calculator",)),
]
WINDOWS = [
    Window(1, Box(0, 0, 9, 9), "notes.txt - Mousepad", "Mousepad"),
    Window(2, Box(0, 0, 9, 9), "sales.ods — LibreOffice Calc", "libreoffice-calc"),
    Window(3, Box(0, 0, 9, 9), "Mousepad - Wikipedia - Chromium", "Chromium"),
    Window(4, Box(0, 0, 9, 9), "Pointsay", "Pointsay", own=True),
]


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("Mousepad", [1]),
        ("the text editor", [1]),
        ("the notes.txt window", [1]),
        ("Calc", [2]),
        ("the spreadsheet app", [2]),
        ("the browser", [3]),
        ("Calculator", []),
        ("Pointsay", []),
    ],
)
def test_which_window_is_named(words, ids):
    assert [each.id for each in windows_named(WindowName.of(words), WINDOWS, PROGRAMS)[1]] == ids


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("Calc", ["calc"]),
        ("the calculator", ["sums"]),
        ("LibreOffice", ["calc", "writer"]),
        ("Mousepad notes.txt", []),
        ("mousepad --help", []),
    ],
)
def test_which_program_is_named(words, ids):
    assert [each.id for each in programs_named(WindowName.of(words), PROGRAMS)[1]] == ids


def test_an_address_gets_its_scheme_and_nothing_else_is_one():
    assert full_address("example.org/a b") == "https://example.org/a%20b"
    assert full_address("127.0.0.1:8000/admin/") == "http://127.0.0.1:8000/admin/"
    for text in ("--help", "-x.y", "file:///tmp/a", "mailto:a@example.org", "two words", ""):
        with pytest.raises(BadInput, match="not a web address"):
            full_address(text)


@pytest.mark.slow
async def test_covered_and_minimised_windows_are_raised_and_closed(desk, do):
    orders = desk.launch("qt")
    orders.ask("extend", 'form.window.setWindowTitle("Orders - Ledger")')
    customers = desk.launch("qt")
    orders.ask("minimise")
    assert (await do.done("switch to Ledger")).summary == 'Switched to "Orders - Ledger"'
    await do('type "here"')
    orders.wait_for_value("name", "here")
    await do.done("click Save in the Customer form window", checked=False)
    await customers.until("click", "save")
    await do('type " too" in the Ledger window')
    orders.wait_for_value("name", "here too")
    await do("press alt+tab")
    customers.focus("email")
    await do('type "Latest"')
    customers.wait_for_value("email", "Latest")

    missing = await do("switch to Payroll")
    assert (missing.outcome, "Orders - Ledger" in missing.summary) == ("not_found", True)
    orders.ask(
        "extend",
        'form.box = W.QMessageBox(text="Careful", parent=form.window);'
        'form.box.setWindowTitle("Tip of the Day"); form.box.show()',
    )
    await until(lambda: "Tip of the Day" in [each.title for each in desk.windows()])
    await do.done("close the tip of the day")
    customers.ask("refuse_to_close")
    assert (
        await do.runner.run(_step("close the Customer form window"), StepOptions(seconds=0.5))
    ).outcome == "not_as_said"
    assert {"Orders - Ledger", "Customer form"} == {each.title for each in desk.windows()}


async def test_a_run_that_is_kept_to_one_program_raises_and_closes_no_other(desk, services):
    other = desk.launch("qt")
    other.ask("extend", 'form.window.setWindowTitle("Ledger")')
    desk.launch("qt")
    guard = TakeoverDetector(services.controller.scene_capture)
    guard.only = services.controller.scene_capture.focused()
    runner = StepRunner(services, Policy("test"), guard=guard)
    for words in ("close the Ledger window", "switch to Ledger"):
        assert "kept to one program" in str((await runner.run(_step(words))).error)
    assert [each.title for each in desk.windows()] == ["Ledger", "Customer form"]


async def test_a_program_is_launched_by_its_name_and_never_by_a_value(desk, do, tmp_path, monkeypatch):
    with installed_notepad(tmp_path, monkeypatch):
        refused = await do.runner.run(_step(f'launch "{TITLE}"'), StepOptions(key="1.1 launch {x}"))
        assert isinstance(refused.error, BadInput)
        assert (await do(f"launch {TITLE} notes.txt")).outcome == "not_found"
        assert not (tmp_path / "notepad.pid").exists()
        assert (await do.done(f"open {TITLE}")).summary == f"Launched {TITLE}"
        assert (await do.done(f"open {TITLE}")).summary == f'Switched to "{TITLE}"'
        await do.done(f"close {TITLE}")
        assert TITLE not in [each.title for each in desk.windows()]


@pytest.mark.slow
async def test_the_control_decides_what_open_does_and_keys_are_held_for_a_click(desk, do):
    form = desk.launch("qt")
    form.ask(
        "extend", 'form.controls["list"].clear(); form.controls["list"].addItems(["notes.txt", "plan.odt"])'
    )
    assert (await do("open notes.txt")).is_done
    assert (await do("ctrl-click plan.odt")).is_done
    assert (await do("open the File menu")).is_done
    await form.until(lambda: len(form.seen("down")) == 4)
    assert [(each["count"], each["modifiers"]) for each in form.seen("down")] == [
        (1, []),
        (2, []),
        (1, ["ctrl"]),
        (1, []),
    ]


@pytest.mark.slow
async def test_go_to_uses_the_browser_in_front_or_else_the_usual_one(desk, do, tmp_path, monkeypatch):
    for name in ("first", "second"):
        (tmp_path / f"{name}.html").write_text(f"<title>The {name} page</title>Hello")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        usual_browser(tmp_path, monkeypatch),
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        desk.launch("qt")
        for name in ("first", "second"):
            await do.done(f"go to 127.0.0.1:{server.server_port}/{name}.html")
            await until(lambda name=name: f"The {name} page" in desk.windows()[-1].title)
        assert len(desk.windows()) == 2
        await do.done("close Chromium")
        server.shutdown()


def _step(sentence):
    return read_line(sentence)[0].steps[0]
