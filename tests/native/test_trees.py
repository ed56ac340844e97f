"""The accessibility helper that Windows and macOS share. xa11y has a Linux build, so it runs for real here."""

import contextlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from PIL import Image

from pointsay.desktop.native import own, tree_walk, trees
from pointsay.desktop.native.helper import Helper
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Window
from tests.support.native import UNDER_WINE
from tests.support.waiting import wait_until

AREA = Box(0, 0, 800, 600)


@pytest.mark.skipif(UNDER_WINE, reason="Wine 10 lacks the parts of UI Automation that xa11y calls")
def test_a_real_form_is_read_and_a_frozen_one_is_given_up_on(desk, desktop, qtbot, monkeypatch):
    def beside_qt(*call):
        # On Linux xa11y asks every program for its id, so this one's Qt has to keep answering.
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(*call)
            qtbot.waitUntil(answer.done, timeout=60_000)
        return answer.result()

    def look():
        return beside_qt(reader.nodes, frame, desktop.windows.stack())

    def save_buttons():
        return [node for node in look() if (node.role, node.name) == ("push button", "Save")]

    form, frame = desk.launch("qt"), desktop.capture.grab()
    form.set_text("password", "hunter2")
    monkeypatch.setattr(trees, "_SHUN_SECONDS", 0)
    for limit, seconds in (("_WALK_SECONDS", 10), ("_PATIENCE_SECONDS", 20)):  # for a busy machine
        monkeypatch.setattr(trees, limit, seconds)
    with contextlib.closing(trees.Trees()) as reader:
        (save,) = wait_until(save_buttons)
        assert frame.box_to_desktop(save.box).contains(form.centre("save"))
        assert save.window == desktop.windows.focused().id
        assert "enabled" in save.states
        assert "hunter2" not in repr([(node, node.value) for node in look()])
        window, field = desktop.windows.focused(), form.centre("name")
        for text in ("Ada", "Ada Byron"):
            form.set_text("name", text)
            assert beside_qt(reader.focused_node, frame, window).value == text
            assert beside_qt(reader.node_at, frame, window, field).value == text
        assert not beside_qt(reader.node_at, frame, window, form.centre("status"))
        with monkeypatch.context() as patch:
            patch.setattr(trees, "_PATIENCE_SECONDS", 0.3)
            form.freeze()
            assert not save_buttons()
            form.thaw()
        wait_until(save_buttons)


def element(role, box=None, *children, **facts):
    usual = dict.fromkeys(("focused", "selected", "editable", "active", "modal", "minimized", "checked"))
    usual |= dict.fromkeys(("expanded", "numeric_value", "min_value", "max_value")) | {"actions": []}
    usual |= {"name": None, "description": None, "value": None, "visible": True, "enabled": True, "raw": {}}
    bounds = box and SimpleNamespace(x=box[0], y=box[1], width=box[2] - box[0], height=box[3] - box[1])
    return SimpleNamespace(role=role, bounds=bounds, children=lambda: children, **usual | facts)


def read(monkeypatch, roots_by_pid, windows, scale=1):
    asked = []

    def ask(_, question, timeout):
        asked.append(question["pid"])
        return tree_walk.walk(roots_by_pid.get(question["pid"], []), question["area"], time.monotonic() + 60)

    monkeypatch.setattr(Helper, "ask", ask)
    frame = Frame(Image.new("RGB", AREA.scaled(scale)[2:]), scale=scale)
    return trees.Trees().nodes(frame, windows), asked


def test_only_what_shows_becomes_a_node_in_pixels_and_in_its_window(monkeypatch):
    secure = element("text_field", (10, 10, 90, 30), name="PIN", raw={"ax_subrole": "AXSecureTextField"})
    rows = [element("list_item", (0, top, 400, top + 20), name=f"at {top}") for top in (20, 120)]
    menu = element("menu", (300, 200, 500, 500), element("menu_item", (300, 400, 500, 420), name="Open"))
    closed = element("menu", (0, 0, 0, 0), element("menu_item", (0, 0, 99, 20), name="Closed"))
    scrolled = element("group", (0, 100, 400, 300), *rows, menu, closed, raw={"ax_role": "AXScrollArea"})
    roots = [
        element("window", (0, 0, 400, 300), element("group", None, secure), scrolled),
        element("window", (450, 0, 800, 150), name="On another desktop"),
    ]
    windows = [Window(1, Box(0, 0, 400, 300), pid=7), Window(2, Box(300, 200, 500, 500), pid=7, popup=True)]
    nodes, _ = read(monkeypatch, {7: roots}, windows, scale=2)
    assert {(node.role, node.name, node.box, node.window) for node in nodes if node.name} == {
        ("password text", "PIN", (20, 20, 180, 60), 1),
        ("list item", "at 120", (0, 240, 800, 280), 1),
        ("menu item", "Open", (600, 800, 1000, 840), 2),
    }
    assert all(node.parent is None or node.parent < node.id for node in nodes)


def test_values_are_passed_on_but_for_a_password(monkeypatch):
    box, writable = (10, 10, 90, 30), {"editable": True, "actions": ["set_value"]}
    secure = {"raw": {"ax_subrole": "AXSecureTextField"}}
    controls = [
        element("text_area", box, name="Notes", value="a\r\nb", **writable),
        element("text_area", box, name="Empty", **writable),
        element("text_area", box, name="Silent"),
        element("text_field", box, name="PIN", value="1234", **writable, **secure),
        element("combo_box", box, name="Country", value="Peru", expanded=True),
        element("slider", box, name="Volume", numeric_value=0.10000000149, min_value=0.0, max_value=1.0),
        element("check_box", box, name="Partly", checked="mixed"),
    ]
    nodes, _ = read(monkeypatch, {7: [element("window", AREA, *controls)]}, [Window(1, AREA, pid=7)])
    named = {node.name: node for node in nodes[1:]}
    assert [node.value for node in named.values()] == ["a\nb", "", None, None, "Peru", "0.1", None]
    assert named["Volume"].range == (0, 1)
    assert "expanded" in named["Country"].states
    assert "indeterminate" in named["Partly"].states


def test_a_dialog_among_its_owners_children_gets_its_own_window(monkeypatch):
    name = element("text_area", (220, 220, 500, 240), name="File name", value="a.txt", focused=True)
    owner = element("window", AREA, element("window", (200, 150, 600, 450), name, name="Save As"))
    windows = [Window(1, AREA, pid=7), Window(2, Box(200, 150, 600, 450), pid=7)]
    nodes, _ = read(monkeypatch, {7: [owner]}, windows)
    assert [(node.parent, node.window) for node in nodes] == [(None, 1), (None, 2), (1, 2)]
    monkeypatch.setattr(tree_walk, "_windows_of", lambda pid: [owner])
    (row,) = tree_walk.answer({"pid": 7, "area": windows[1].box, "point": None, "seconds": 60})
    assert row["value"] == "a.txt"


def test_documents_switches_and_explorers_rows_as_ui_automation_has_them(monkeypatch):
    def uia(role, kind, *children, **facts):
        return element(
            role, (0, 0, 90, 90), *children, raw={"control_type_id": 1, "class_name": kind}, **facts
        )

    monkeypatch.setattr(tree_walk.fields, "is_switched_on", lambda box: True)
    controls = [
        uia("web_area", "RichEditD2DPT", value="Dear Ada"),
        uia("web_area", "Chrome_RenderWidgetHostHWND", value="https://example.com"),
        uia("button", "ToggleSwitch", actions=["press", "toggle"]),
        uia("list_item", "UIItem", uia("text_area", "UIProperty")),
    ]
    nodes, _ = read(monkeypatch, {7: [element("window", AREA, *controls)]}, [Window(1, AREA, pid=7)])
    assert [(node.role, node.value, node.states & {"editable", "checked"}) for node in nodes[1:]] == [
        ("text", "Dear Ada", {"editable"}),
        ("document web", None, set()),
        ("toggle button", None, {"checked"}),
        ("list item", None, set()),
    ]


def test_covered_programs_and_our_own_are_not_asked_and_the_dock_needs_no_window(monkeypatch):
    small = Box(0, 0, 99, 99)
    windows = [Window(1, small, pid=5), Window(2, AREA, pid=6), Window(3, small, pid=7, own=True)]
    nodes, asked = read(monkeypatch, {None: [element("button", (0, 560, 40, 600), name="Finder")]}, windows)
    assert asked == [6, None]
    assert [(node.name, node.window) for node in nodes] == [("Finder", None)]


def test_a_process_is_ours_while_it_runs_and_its_mark_does_not_pass_to_another(monkeypatch, tmp_path):
    script = (
        "import sys, pathlib; from pointsay.desktop.native import own; import os;"
        "own._folder = lambda: pathlib.Path(sys.argv[1]); own.claim_windows();"
        "print(os.getpid(), flush=True); sys.stdin.read()"
    )
    monkeypatch.setattr(own, "_folder", lambda: tmp_path)
    for stale in (f"{os.getpid()}-1", "desktop.ini"):
        (tmp_path / stale).touch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as process:
        pid = int(process.stdout.readline())
        assert own.own_processes() == {pid}
    assert own.own_processes() == set()
    assert len(list(tmp_path.iterdir())) == 2
