"""`Desktop` and `AsyncDesktop` on real windows."""

import asyncio
import inspect
import os
import signal
import sys
import threading

import pytest
from PIL import Image

import pointsay
from pointsay.control.log import ActionLog, entry_json
from pointsay.errors import BadInput, NoDisplay, PointsayError, Stopped, TargetAmbiguous, TargetNotFound
from tests.support.examples import examples
from tests.support.waiting import until, wait_until

FIRST, ONE_WINDOW, ERRORS, *_ = examples("docs/library.md")


def methods(kind):
    return {
        name: inspect.signature(each)
        for name, each in vars(kind).items()
        if name[0] != "_" and callable(each)
    }


def test_both_have_the_same_methods_and_the_guide_names_them(request):
    guide = (request.config.rootpath / "docs/library.md").read_text(encoding="utf-8")
    assert methods(pointsay.Desktop) == methods(pointsay.AsyncDesktop)
    assert [
        name for name in methods(pointsay.Desktop) if f"`{name}(" not in guide and f"`{name}`" not in guide
    ] == []


def test_a_plain_script_ends_by_itself_and_loads_no_qt(form, desk):
    (readme,) = examples("README.md")
    before = "import pointsay, sys; pointsay.errors.NotAsSaid; assert 'numpy' not in sys.modules\n"
    after = "pointsay.Desktop().windows(); assert 'PySide6' not in sys.modules"
    desk.run(sys.executable, "-W", "error::RuntimeWarning", "-c", before + readme + after, timeout=200)
    form.wait_for("click", "save")
    assert form.value("name") == "Ada"


async def test_the_guides_examples_also_inside_a_running_loop(form, capsys):
    for example in (FIRST, ONE_WINDOW, ERRORS):
        exec(example, {})
    email, found, error = capsys.readouterr().out.splitlines()
    assert (email, form.value("name"), found[:5]) == ("ada@example.com", "Ada Lovelace", "found")
    assert error.startswith('Click Delete: 2 things fit "Delete".')
    await form.until(lambda: form.clicks == ["save", "cancel", "delete_receipt"])


def test_a_value_is_typed_as_it_is_and_replaces_what_was_there(form, screen):
    value = '{x} "Ada", then click Cancel'
    form.set_text("notes", "Old\nlines")
    assert screen.fill("Name", value).checked
    assert screen.fill("Notes", "One\nTwo").checked
    assert not screen.fill("Password", 20271234).checked
    with pytest.raises(BadInput, match="several lines"):
        screen.fill("Email", "a\nb")
    assert [form.value(name) for name in ("name", "notes", "password", "email")] == [
        value,
        "One\nTwo",
        "20271234",
        "",
    ]
    assert form.clicks == [] and "20271234" not in str([entry_json(each) for each in ActionLog().entries()])


@pytest.mark.slow
def test_an_error_says_what_was_tried_and_what_was_closest(form, screen):
    with pytest.raises(TargetNotFound, match=r'Click Save all: .*Closest: "Save"') as absent:
        screen.click("Save all", timeout=0)
    assert absent.value.candidates[0].label == "Save"
    with pytest.raises(TargetAmbiguous, match='Done before that: Clicked "Cancel"') as rivals:
        screen.do("click Cancel, then click Delete, then click Save", timeout=0)
    assert [each.label for each in rivals.value.candidates] == ["Delete", "Delete"]
    with pytest.raises(TargetNotFound) as hidden:
        screen.fill("Voucher", "hunter22", timeout=0)
    assert "hunter22" not in str(hidden.value) and form.clicks == ["cancel"]


@pytest.mark.slow
async def test_it_waits_for_a_window_and_a_target_and_obeys_the_stop_key(desk):
    async with pointsay.AsyncDesktop(timeout=120) as screen:
        assert not await screen.is_visible("Save")
        clicking = asyncio.ensure_future(screen.click("Publish"))
        form = await asyncio.to_thread(desk.launch, "qt")
        form.set_text("save", "Publish")
        await clicking
        await form.until("click", "save")
        waiting = asyncio.ensure_future(screen.wait_for("Nothing of the kind"))
        desk.press("ctrl+shift+f12")
        for work in (waiting, screen.click("Cancel")):
            with pytest.raises(Stopped):
                await work
        screen.resume()
        await screen.click("Cancel")
        await until(lambda: form.clicks == ["save", "cancel"])


@pytest.mark.slow
def test_a_scope_keeps_clicks_and_keys_to_its_window(desk, form, screen):
    form.ask("extend", "form.window.setWindowTitle('Suppliers')")
    other = desk.launch("qt", at=(900, 100))
    other.set_text("cancel", "Archive")
    suppliers = screen.window("the suppliers window")
    assert [each.title for each in screen.windows()] == ["Customer form", "Suppliers"]
    assert form.box("save").contains(suppliers.locate("Save").point)
    form.ask("extend", "form.window.setWindowTitle('Renamed')")
    suppliers.press("ctrl+s")
    other.activate()
    suppliers.click("Save")
    assert not suppliers.is_visible("Archive") and not screen.window("Ledger").is_visible("Save")
    with pytest.raises(TargetNotFound):
        suppliers.click("Archive", timeout=0)
    with pytest.raises(TargetNotFound, match=r'No window is called "Ledger"\. Open: "Renamed"'):
        screen.window("Ledger").click("Save", timeout=0)
    form.wait_for("shortcut", "ctrl+s")
    assert (form.clicks, other.clicks, other.seen("key")) == (["save"], [], [])


def test_a_scope_takes_in_its_dialogs_and_not_its_programs_other_windows(form, screen):
    scoped = screen.window("Customer form")
    scoped.expect("Save")
    form.ask(
        "extend",
        "form.twin = W.QPushButton('Save', windowTitle='Twin'); form.twin.move(1200, 200); form.twin.show()",
    )
    wait_until(lambda: screen.windows()[0].title == "Twin")
    scoped.click("Save")
    form.wait_for("click", "save")
    form.ask(
        "extend",
        "form.asks = W.QMessageBox(form.window, text='Go on?');"
        "form.asks.addButton('Proceed', W.QMessageBox.AcceptRole); form.asks.open()",
    )
    scoped.click("Proceed")
    scoped.expect("Proceed", gone=True)
    form.ask("extend", "form.window.close()")
    scoped.wait_for("Save", gone=True)


def test_a_picture_needs_no_display(form, screen, tmp_path, monkeypatch):
    screen.screenshot().crop((0, 0, 900, 600)).save(tmp_path / "form.png")
    monkeypatch.delenv("DISPLAY")
    with pointsay.Desktop() as blind:
        found = blind.locate("Cancel", tmp_path / "form.png")
        assert found and form.box("cancel").contains(found.point) and len(found.candidates) == 1
        rivals = blind.locate("Delete", Image.open(tmp_path / "form.png").convert("RGBA"))
        assert (bool(rivals), rivals.status, rivals.point) == (False, "ambiguous", None)
        with pytest.raises(NoDisplay):
            blind.click("Cancel")


@pytest.mark.slow
def test_a_flow_gives_its_rows_and_raises_where_it_halts(form, screen, tmp_path):
    flow, rows = tmp_path / "flow.yaml", tmp_path / "rows.csv"
    steps = ['type "{name}" into Name', "read the Name field into {shown}", "click {button}"]
    flow.write_text(
        "version: 1\nname: Names\ntimeout: 3\nsteps:\n" + "".join(f"  - {each}\n" for each in steps)
    )
    done = screen.run_flow(flow, {"name": "Ada", "button": "Save"})
    assert [(each.state, each.read) for each in done.rows] == [
        ("done", {"shown": "Ada"})
    ] and done.report.exists()
    rows.write_text("name,button\nBo,Export\n")
    with pytest.raises(TargetNotFound, match="Halted at row 2, step 3"):
        screen.run_flow(flow, data=rows)
    with pytest.raises(BadInput, match="half_done"):
        screen.run_flow(flow, data=rows, resume=True)
    assert form.clicks == ["save"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_the_step_that_waits(form, screen):
    def interrupt():
        wait_until(lambda: ActionLog().entries())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        screen.wait(3000)
    assert screen.windows()


@pytest.mark.parametrize(
    "call",
    [
        lambda desk: desk.click(""),
        lambda desk: desk.click((10, 20)),
        lambda desk: desk.click("Save", button="top"),
        lambda desk: desk.click("Save", timeout=-1),
        lambda desk: desk.fill("Name", None),
        lambda desk: desk.fill("Name", float("nan")),
        lambda desk: desk.check("Active", "no"),
        lambda desk: desk.press("ctrl+entr"),
        lambda desk: desk.scroll("sideways"),
        lambda desk: desk.scroll("down", 0),
        lambda desk: desk.do("press down 0 times"),
        lambda desk: desk.locate("Save", "no-such.png"),
        lambda desk: desk.run_flow("no-such.yaml"),
    ],
)
def test_bad_arguments_are_refused_before_the_desktop_is_touched(call):
    with pointsay.Desktop() as desk, pytest.raises(BadInput):
        call(desk)


@pytest.mark.slow
def test_failed_rows_are_done_again_alone_from_a_sheet_in_a_named_encoding(form, screen, tmp_path):
    flow, rows = tmp_path / "names.yaml", tmp_path / "rows.csv"
    steps = '  - type "{name}" into Name\n  - read Name into {shown}\n  - click {button}\n'
    flow.write_text(f"version: 2\nname: Names\ntimeout: 3\non_error: skip\nsteps:\n{steps}")
    rows.write_bytes("name,button\nŻak,Keep\nBo,Cancel\n".encode("iso-8859-2"))
    with pytest.raises(PointsayError, match="1 failed"):
        screen.run_flow(flow, data=rows, encoding="iso-8859-2")
    form.ask("extend", 'form.controls["save"].setText("Keep")')
    done = screen.run_flow(flow, data=rows, encoding="iso-8859-2", failed=True)
    assert [(each.state, each.read["shown"]) for each in done.rows] == [("done", "Żak"), ("done", "Bo")]
    assert form.clicks == ["cancel", "save"]
