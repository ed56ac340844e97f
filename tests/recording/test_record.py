"""`pointsay record`, with input from outside Pointsay, and the flow that it writes replayed."""

import re
import subprocess
import sys
import time

import pytest

from pointsay.flows.flow_file import load_flow
from pointsay.screen.comparing import looks_same
from tests.flows.ledger import open_ledger, pointsay_run, saved
from tests.support.waiting import wait_until

_COUNTRY = """
box = form.controls["country"] = W.QComboBox()
box.addItems(["Austria", "Germany", "Portugal"])
form.window.centralWidget().layout().itemAt(0).insertRow(3, "Country", box)
form.controls["save"].clicked.connect(lambda: form.note("country", box.currentText()))
place = lambda row: box.view().visualRect(box.model().index(row, 0)).center()
form.option = lambda row: form.to_pixels(box.view().mapToGlobal(place(row)))
"""
_GLANCE_SECONDS = 1.0  # a person looks before each click, and the recorder has that long to take its picture


@pytest.mark.slow
def test_a_recording_is_readable_keeps_no_password_and_enters_more_rows(desk, desktop, tmp_path):
    form, flow, rows = open_ledger(desk, "qt"), tmp_path / "customers.yaml", tmp_path / "rows.csv"
    form.ask("extend", _COUNTRY)
    rows.write_text("Who,Mail,Land\nAda King,ada@example.org,Germany\nBo Chen,bo@example.org,Portugal\n")

    def do(*words):
        time.sleep(_GLANCE_SECONDS)
        before = desktop.capture.grab()
        desk.run("xdotool", *words)
        wait_until(lambda: not looks_same(before, desktop.capture.grab()))

    def click(point):
        do("mousemove", *map(round, point), "click", 1)

    command = [sys.executable, "-m", "pointsay", "record", flow, "--data", rows]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as recording:
        try:
            assert recording.stderr.readline().startswith("Recording")
            click(form.centre("email"))
            do("type", "ada@examplr\be.org")
            do("key", "shift+Tab")
            do("type", "Ada King")
            click(form.centre("password"))
            do("type", "hunter2!")
            click(form.centre("country"))
            click(form.ask("option", 1))
            click((form.box("subscribe").left + 8, form.centre("subscribe").y))
            click(form.centre("file"))
            click(form.centre("open"))
            click(form.centre("save"))
            form.wait_for(lambda: form.value("status").startswith("Saved"))
            form.ask("painted")
        finally:
            desk.press("ctrl+shift+f12")
        assert recording.wait() == 0, recording.stderr.read()

    kinds = r"\bthe | (field|dropdown|checkbox|button)$"
    assert [re.sub(kinds, "", step.sentence) for step in load_flow(flow).steps] == [
        'type "{Mail}" into Email',
        'type "{Who}" into Name',
        'type secret "{password}" into Password',
        'choose "{Land}" in Country',
        "tick Subscribe",
        "File > Open",
        "click Save",
        'wait for "Customer number"',
    ]
    form.clear_events()
    form.move(400, 300)
    replay = pointsay_run(flow, "--data", rows, "--var", "password=swordfish", "--yes")
    assert replay.returncode == 0, replay.stderr
    assert [(each["name"], each["password"]) for each in saved(form)] == [
        ("Ada King", "swordfish"),
        ("Bo Chen", "swordfish"),
    ]
    assert [each["name"] for each in form.seen("country")] == ["Germany", "Portugal"]
