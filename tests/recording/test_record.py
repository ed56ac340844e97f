"""`pointsay record`, with input from outside Pointsay, and the flow that it writes replayed."""

import pytest

from tests.flows.ledger import COUNTRY, open_ledger, pointsay_run, saved
from tests.recording.clerk import Clerk, sentences_of
from tests.support.waiting import wait_until


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_recording_is_readable_keeps_no_password_and_enters_more_rows(desk, desktop, tmp_path):
    form, flow, rows = open_ledger(desk, "qt"), tmp_path / "customers.yaml", tmp_path / "rows.csv"
    form.ask("extend", COUNTRY)
    rows.write_text("Who,Mail,Land\nAda King,ada@example.org,Germany\nBo Chen,bo@example.org,Portugal\n")

    clerk = Clerk(desk, desktop)
    with clerk.recording(flow, "--data", rows):
        wait_until(lambda: any(each.own for each in desk.windows()))  # the sign
        clerk.click(form.centre("email"))
        clerk.type("ada@examplr\be.org")
        clerk.press("shift+Tab")
        clerk.type("Ada King")
        clerk.click(form.centre("password"))
        clerk.type("hunter2!")
        clerk.click(form.centre("country"))
        clerk.click(form.ask("option", 1))
        clerk.click((form.box("subscribe").left + 8, form.centre("subscribe").y))
        clerk.click(form.centre("file"))
        clerk.click(form.centre("open"))
        clerk.click(form.centre("save"))
        form.wait_for(lambda: form.value("status").startswith("Saved"))
    assert "hunter" not in flow.read_text()
    assert sentences_of(flow) == [
        'type "{Mail}" into Email',
        'type "{Who}" into Name',
        'type secret "{password}" into Password',
        'choose "{Land}" in Country',
        "tick Subscribe",
        "File > Open",
        "click Save",
        'wait for "Saved"',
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
