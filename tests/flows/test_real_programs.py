"""A whole flow, with no `wait` and no `scroll`, in Django's admin."""

import contextlib
import socket
import sqlite3
import sys
from pathlib import Path

import pytest

from tests.flows.test_replay import Person, offline, plan, run, services  # noqa: F401
from tests.runner.reaching import usual_browser
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1500)]


def answers(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


async def test_a_django_admin_form(desk, services, tmp_path, monkeypatch):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, database = free.getsockname()[1], tmp_path / "crm.sqlite"
    desk.start(sys.executable, Path(__file__).with_name("django_site.py"), database, port)
    await until(lambda: answers(port), 120)
    steps = (
        f"go to 127.0.0.1:{port}/admin/crm/customer/add/",
        'type "{name}" into Name',
        'choose "{town}" in Town',
        "untick Active",
        "tick Newsletter",
        'set Start date to "{start}"',
        'type "{limit}" into Credit limit',
        "click Save",
        "expect was added successfully",
    )
    rows = ({"name": "Ada Byron", "town": "Thornbury", "start": "2027-03-05", "limit": "1250.75"},)
    person = Person()
    with usual_browser(tmp_path, monkeypatch):
        await run(services, plan(*steps, rows=rows), person)
    assert [each.words for each in person.questions] == []
    with contextlib.closing(sqlite3.connect(database)) as stored:
        found = stored.execute(
            "select name, town, start_date, credit_limit, active, newsletter from crm_customer"
        )
        assert list(found) == [(*list(row.values())[:3], float(row["limit"]), 0, 1) for row in rows]
