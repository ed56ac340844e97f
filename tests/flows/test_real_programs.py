"""Whole flows, with no `wait` and no `scroll`, in Django's admin and LibreOffice Calc."""

import contextlib
import sqlite3

import openpyxl
import pytest

from tests.flows import django_site
from tests.flows.test_replay import Person, plan, run
from tests.runner.reaching import usual_browser
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1500)]


async def test_a_django_admin_form(desk, services, tmp_path, monkeypatch):
    database = tmp_path / "crm.sqlite"
    address = django_site.start(desk, database)
    steps = (
        f"go to {address}/admin/crm/customer/add/",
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


async def test_calc_formats_sorts_and_exports_a_sheet(desk, services, tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "sales.xlsx"
    rows = [("Mira", "North", 310), ("Zeno", "East", 45.5), ("Abel", "West", 1200), ("Kurt", "South", 78)]
    for row in [("Client", "Region", "Amount"), *rows]:
        book.active.append(row)
    book.save(file)
    profile, report = tmp_path / "profile", tmp_path / "report.pdf"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(_NO_WELCOME)
    desk.start("soffice", f"-env:UserInstallation={profile.as_uri()}", "--nologo", "--norestore", file)
    await until(lambda: any("sales.xlsx" in each.title for each in desk.windows()), 180)
    steps = (
        "select C2 to C5",
        "Format > Cells",
        "choose Currency in the Category list",
        "click OK",
        "select A2 to C5",
        "Data > Sort Ascending",
        "File > Save",
        "File > Export as PDF",
        "click Export",
        f'type "{report}" into File name',
        "press enter",
    )
    person = Person()
    await run(services, plan(*steps), person)
    assert [each.words for each in person.questions] == []
    await until(lambda: report.exists() and report.stat().st_size and _first_client(file) == "Abel", 60)
    assert report.read_bytes().startswith(b"%PDF")
    saved = list(openpyxl.load_workbook(file).active.iter_rows(min_row=2))
    assert [tuple(cell.value for cell in row) for row in saved] == sorted(rows)
    assert all("$" in row[2].number_format for row in saved)


def _first_client(file):
    with contextlib.suppress(Exception):  # it is being written
        return openpyxl.load_workbook(file).active["A2"].value


_CALC = "Setup/Office/Factories/Factory['com.sun.star.sheet.SpreadsheetDocument']"
_SETTINGS = (
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Save/Document", "WarnAlienFormat", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    (_CALC, "ooSetupFactoryWindowAttributes", "40,40,900,560;1;0,0,0,0;"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
)
_NO_WELCOME = '<oor:items xmlns:oor="http://openoffice.org/2001/registry">{}</oor:items>'.format(
    "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
)
