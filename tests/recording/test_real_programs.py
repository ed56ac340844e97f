"""One record is entered from outside Pointsay. Its recording, only bound to a sheet, then enters twenty more,
with the window moved and in a dark theme. The programs' own files say what arrived.
"""

import contextlib
import csv
import re
import sqlite3
import subprocess

import pytest

from tests.flows import django_site
from tests.flows.ledger import pointsay_run
from tests.recording import gnucash
from tests.recording.clerk import Clerk, sentences_of
from tests.support.target import _CHROMIUM_FLAGS
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

ROWS = 21
_FIRST = "Ada Bo Cyril Dara Emil Farah Gus".split()  # noqa: SIM905
_LAST = ("Byron", "O'Neil", "van Dijk")
NAMES = [f"{_FIRST[at % 7]} {_LAST[at // 7]}" for at in range(ROWS)]


def write_sheet(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def enter_the_rest(flow, rows):
    replay = pointsay_run(flow, "--data", write_sheet(flow.with_name("more.csv"), rows[1:]), "--yes")
    assert replay.returncode == 0, replay.stderr


def placed(desk, title, x, y):
    window = wait_until(lambda: [each for each in desk.windows() if title in each.title], 180)[0]
    desk.run("xdotool", "windowsize", window.id, 1100, 700, "windowactivate", window.id)
    desk.move_window(window.id, x, y)
    return wait_until(
        lambda: [
            e for e in desk.windows() if e.id == window.id and abs(e.box.left - x) < 20 > abs(e.box.top - y)
        ]
    )[0]


def test_django_admin(desk, desktop, tmp_path):
    rows = [
        {
            "Customer": name,
            "Town": django_site.TOWNS[(3 + 37 * at) % 200],
            "Manager": django_site.MANAGERS[(1 + at) % 5],
            "Newsletter": "no" if at % 3 == 1 else "yes",
            "Since": f"2027-{1 + at % 12:02}-{5 + at:02}",
            "Limit": f"{1250 + 113 * at}.75",
        }
        for at, name in enumerate(NAMES)
    ]
    clerk, flow, database = Clerk(desk, desktop), tmp_path / "customers.yaml", tmp_path / "crm.sqlite"
    address = f"{django_site.start(desk, database)}/admin/crm/customer/"
    flags = [each for each in _CHROMIUM_FLAGS.split() if not each.startswith("--remote")]

    def browse(profile, *more, env=None):
        desk.start("chromium", *flags, *more, f"--user-data-dir={tmp_path / profile}", address, env=env)

    browse("light", env={"ACCESSIBILITY_ENABLED": "1"})
    first = placed(desk, "Select customer", 20, 40)
    with clerk.recording(flow, "--data", write_sheet(tmp_path / "first.csv", rows)):
        clerk.click(clerk.find("ADD CUSTOMER", "link"))
        clerk.click(clerk.find("Name", "entry"))
        clerk.type("Ada Byorn")
        clerk.press("Left", "BackSpace", "Left", "r")
        clerk.click(town := clerk.find("Town", "combo box"))
        clerk.click(clerk.find("Ashfield"))
        clerk.click((town.x, (town.y + clerk.find("Active", "check box").y) / 2))
        clerk.type("Ol")
        clerk.click(clerk.find("Olga Marsh"))
        clerk.click(clerk.find("Newsletter", "check box"))
        clerk.press("Tab")
        clerk.type("2027-01-06\b5")
        clerk.do("click", "--repeat", 15, 5)
        clerk.click(clerk.find("Credit limit"))
        clerk.type("1250.75")
        clerk.click(clerk.find("SAVE", "button"))
        wait_until(lambda: any("Select customer" in each.title for each in desk.windows()))
    # From pixels alone, the arrows of a number field make it look like a dropdown, which is `set`.
    assert [
        re.sub(r"set (Credit limit) to (.+)", r"type \2 into \1", each) for each in sentences_of(flow)
    ] == [
        "click ADD CUSTOMER",
        'type "{Customer}" into Name',
        'choose "{Town}" in Town',
        'choose "{Manager}" in Manager',
        'set Newsletter to "{Newsletter}"',
        'type "{Since}" into Start date',
        'type "{Limit}" into Credit limit',
        "click SAVE",
        'wait for "was added successfully"',
    ]
    desktop.windows.close(first)
    wait_until(lambda: first.id not in [each.id for each in desk.windows()])
    browse("dark", "--force-dark-mode", "--blink-settings=preferredColorScheme=0")  # and with no tree
    placed(desk, "Select customer", 600, 250)
    enter_the_rest(flow, rows)
    with contextlib.closing(sqlite3.connect(database)) as stored:
        found = stored.execute(
            "select c.name, town, m.name, iif(newsletter, 'yes', 'no'), start_date, cast(credit_limit as text) "
            "from crm_customer c left join crm_manager m on m.id = manager_id order by c.id"
        )
        assert list(found) == [tuple(row.values()) for row in rows]


@pytest.fixture
def book(desk, tmp_path):
    """Opens GnuCash in a theme and at a place. The last one is closed first."""
    path, running = tmp_path / "book.gnucash", []
    gnucash.write_book(path)

    def start(theme, x, y):
        for process in running:
            desk.press("ctrl+q")
            process.wait(120)
        environment = gnucash.environment(tmp_path / theme, theme)
        running[:] = [desk.start("gnucash", path, env=environment, stderr=subprocess.DEVNULL)]
        return placed(desk, "book.gnucash - ", x, y)

    def saved(count):
        desk.press("ctrl+s")
        wait_until(lambda: len(gnucash.payments(path)) >= count, 60, lambda: gnucash.payments(path))
        return gnucash.payments(path)

    start.saved = saved
    return start


def payments(accounts):
    return [
        {
            "Day": f"2026-{1 + at % 11:02}-{28 - at:02}",
            "Payee": name,
            "Account": accounts[at % len(accounts)],
            "Amount": f"{42 + 17 * at}.{50 + at}",
        }
        for at, name in enumerate(NAMES)
    ]


def test_gnucash_register_by_keyboard(desk, desktop, book, tmp_path):
    """The register is one drawn sheet, which tells its tree nothing, and completes what is typed."""
    clerk, flow = Clerk(desk, desktop), tmp_path / "payments.yaml"
    rows = payments(("Groceries", "Insurance", "Travel"))

    def open_register(*looks):
        book(*looks)
        clerk.click(clerk.find("Bank", "cell"), times=2)
        wait_until(lambda: any(" - Bank - " in each.title for each in desk.windows()))

    open_register("Adwaita", 20, 40)
    with clerk.recording(flow, "--data", write_sheet(tmp_path / "first.csv", rows)):
        clerk.type("01/28/26\t\t")
        clerk.type("Ada Bu\byron\t")
        clerk.type("Gro")
        clerk.press("Tab", "Tab")
        clerk.type("42.50")
        clerk.press("Return")
    assert sentences_of(flow) == [
        'type "{Day:mm/dd/yy}"',
        "press tab 2 times",
        'type "{Payee}"',
        "press tab",
        'type "{Account}"',
        "press tab 2 times",
        'type "{Amount}"',
        "press enter",
    ]
    book.saved(1)
    open_register("Adwaita:dark", 600, 250)
    enter_the_rest(flow, rows)
    assert book.saved(ROWS) == sorted(tuple(row.values()) for row in rows)


def test_gnucash_transfer_by_mouse(desk, desktop, book, tmp_path):
    clerk, flow, rows = Clerk(desk, desktop), tmp_path / "transfers.yaml", payments(("Savings", "Wallet"))
    book("Adwaita", 20, 40)
    with clerk.recording(flow, "--data", write_sheet(tmp_path / "first.csv", rows)):
        clerk.click(clerk.find("Actions", "menu"))
        clerk.click(clerk.find("Transfer", "menu item"))
        clerk.find("OK", "button")
        clerk.type("42.50\t")
        clerk.type("01/28/26")
        label = clerk.find("Description", "label")
        clerk.click((label.x + 150, label.y))
        clerk.type("Ada Byron")
        clerk.click(clerk.find("Savings", "cell"))
        clerk.click(clerk.find("OK", "button"))
    assert [re.sub(r'(?<=\{Account\}").+', " …", each) for each in sentences_of(flow)] == [
        "Actions > Transfer",
        'type "{Amount}" into Amount',
        'set Date to "{Day:mm/dd/yy}"',
        'type "{Payee}" into Description',
        'click "{Account}" …',
        "click OK",
    ]
    book.saved(1)
    book("Adwaita:dark", 600, 250)
    enter_the_rest(flow, rows)
    assert book.saved(ROWS) == sorted(tuple(row.values()) for row in rows)
