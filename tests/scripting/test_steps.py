"""The methods whose steps name a result, each on a real window."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from pointsay.errors import NotAsSaid
from tests.runner.reaching import page
from tests.support.installing import TITLE, installed_notepad
from tests.support.value_controls import add_value_controls
from tests.support.waiting import wait_until


@pytest.mark.slow
def test_ticks_and_menus_in_a_window_that_is_behind(desk, form, screen):
    scoped = screen.window("Customer form")
    scoped.expect("Save")
    other = desk.launch("gtk", at=(150, 120))
    assert scoped.check("Subscribe").checked and scoped.check("Subscribe").actions == ()
    assert form.value("subscribe") and scoped.set("Subscribe", False).checked
    scoped.menu("File", "Save As")
    form.wait_for("click", "save_as")
    assert (form.clicks, other.clicks) == (["subscribe", "subscribe", "save_as"], [])
    form.ask("refuse_to_close")
    other.ask("extend", "form.window.set_title('Other')")
    wait_until(lambda: "Other" in [each.title for each in screen.windows()])
    with pytest.raises(NotAsSaid, match="still open"):
        screen.close_window("Customer form", timeout=0.5)


def test_values_of_several_types(form, screen):
    add_value_controls(form)
    assert screen.choose("Country", "France").checked and screen.set("Volume", 75).checked
    assert screen.set("Quantity", Decimal("3.5")).checked
    shown = "[form.controls['country'].currentText(), *(form.controls[n].value() for n in ('volume', 'quantity'))]"
    form.ask("extend", f"form.controls['status'].setText(str({shown}))")
    assert form.value("status") == "['France', 75, 3.5]"


def test_a_program_is_launched_on_an_empty_desktop_and_closed(screen, tmp_path, monkeypatch):
    with installed_notepad(tmp_path, monkeypatch):
        assert screen.launch(TITLE).checked and screen.switch_to(TITLE).checked
        assert screen.close_window(TITLE).checked and screen.windows() == []


@pytest.mark.slow
def test_a_table_in_its_own_window(desk, screen, tmp_path):
    tables = {}
    for title, left in (("Paid", 0), ("Open", 950)):
        tables[title] = [["Order", "State"], *([str(1040 + left + at), title] for at in range(25))]
        (tmp_path / title).write_text(json.dumps(tables[title]))
        program = desk.start(
            sys.executable, Path(__file__).parents[1] / "tables/qt_table.py", tmp_path / title
        )
        (window,) = wait_until(
            lambda pid=program.pid: [each for each in desk.windows() if each.pid == pid], 90
        )
        desk.move_window(window.id, left, 100)
        desk.run("xdotool", "set_window", "--name", title, window.id)
    assert screen.window("Paid").table() == tables["Paid"]


@pytest.mark.slow
def test_each_way_of_pointing_and_editing_reaches_the_form(desk, form, screen):
    screen.hover("Cancel")
    assert form.box("cancel").contains(desk.pointer())
    screen.double_click("Parcel")
    form.wait_for("down", "drag", count=2)
    screen.right_click("Parcel")
    form.wait_for("down", "drag", button="right")
    screen.drag("Parcel", "Drop here")
    form.wait_for("drop")
    screen.type("Ada Byron", into="Name")
    screen.triple_click("the Name field")
    screen.type("Grace")
    form.wait_for_value("name", "Grace")
    assert screen.clear("Name").checked and form.value("name") == ""
    assert screen.select("Subscribe").checked and form.value("subscribe")
    assert screen.uncheck("Subscribe").checked and not form.value("subscribe")
    screen.open("Cancel")
    form.wait_for("click", "cancel")


@pytest.mark.slow
def test_each_way_of_scrolling_moves_the_page(desk, screen):
    long = page(desk, "".join(f"<p>Parcel {n}</p>" for n in range(1, 41)))
    assert screen.scroll_to("Parcel 20").checked and long.ask("run", "scrollY") > 0
    screen.scroll_to_bottom()
    assert long.ask("run", "document.documentElement.scrollHeight - innerHeight - scrollY") <= 1
    screen.scroll_to_top()
    assert long.ask("run", "scrollY") == 0
