"""What controls hold, as Qt, GTK and Chromium each report it."""

import pytest

from pointsay.desktop.atspi.walk import Walk
from pointsay.screen.node_files import save_nodes
from pointsay.screen.scene import MAX_VALUE_LENGTH
from tests.support.value_controls import add_value_controls
from tests.support.waiting import wait_until


@pytest.fixture(scope="module", params=["qt", "gtk", "chromium"])
def target(request, desk):
    with desk.borrowed():
        form = desk.launch(request.param)
        add_value_controls(form)
        yield form


@pytest.fixture
def control(desktop, target):
    frame, window = desktop.capture.grab(), desktop.windows.focused()

    def at(name):
        return wait_until(lambda: desktop.accessibility.node_at(frame, window, target.centre(name)))

    return at


def test_each_kind_of_control_gives_its_value(target, control):
    wanted = {"country": "Germany", "city": "Oslo", "quantity": "12.5", "volume": "30", "reference": "A-17"}
    if target.kind == "chromium":
        wanted |= {"size": "Large", "letter": "Dear Ada,\n\nYes"}
    assert {name: control(name).value for name in wanted} == wanted
    assert (control("quantity").range, control("volume").range) == ((1, 50), (-10, 90))
    assert control("reference").states & {"readonly", "editable"} == {"readonly"}
    assert "indeterminate" in control("partly").states
    if target.kind == "chromium":
        assert "expanded" in control("size").states
        assert "pressed" in control("bold").states


@pytest.mark.parametrize("text", ["", "Zoë 日本語 😀", "one\n\nthree\n"])
def test_a_text_is_read_exactly(target, control, text):
    target.set_text("notes", text)
    wait_until(lambda: control("notes").value == text, what=lambda: repr(control("notes").value))


def test_a_password_and_an_endless_text_have_no_value_and_no_value_is_saved(
    desktop, target, control, tmp_path
):
    target.set_text("password", "hunter2")
    target.set_text("name", "Lovelace")
    target.set_text("notes", ("x" * 999 + "\n") * (MAX_VALUE_LENGTH // 1000 + 1))
    wait_until(lambda: control("name").value == "Lovelace" and control("notes").value is None)
    nodes = desktop.accessibility.nodes(desktop.capture.grab(), desktop.windows.stack())
    values = {node.name: node.value for node in nodes if "editable" in node.states}
    assert (values["Name"], values["Password"]) == ("Lovelace", None)
    save_nodes(tmp_path / "saved.json", nodes)
    assert "Lovelace" not in (tmp_path / "saved.json").read_text() + repr(nodes)


def test_the_focus_is_followed_without_reading_the_tree_again(desktop, target, control, hand, monkeypatch):
    def focused():
        node = desktop.accessibility.focused_node(frame, window)
        return node and (node.name, node.value)

    frame, window = desktop.capture.grab(), desktop.windows.focused()
    for name in ("name", "email"):
        target.set_text(name, "")
    target.focus("name")
    wait_until(lambda: focused() == ("Name", ""))
    target.focus("email")
    wait_until(lambda: focused() == ("Email", ""))
    walks = []
    monkeypatch.setattr(Walk, "fill", lambda *call: walks.append(call))
    hand("type", text="a@b")
    wait_until(lambda: focused() == ("Email", "a@b"))
    assert control("name").value == ""
    assert not walks
