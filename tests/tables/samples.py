"""Rows to show, and real programs that show them."""

import csv
import html
import json
import random
import sys
from pathlib import Path

from tests.support.target import START_SECONDS
from tests.support.waiting import wait_until

HEADINGS = ["Order", "Customer", "Town", "Date", "Items", "Total", "Paid"]
_FIRST = "Ann Bob Chloé Dmitri Eve Farid Grace Hugo Ingrid José Kim Liam Mia Noor Olga Will Zoë".split()  # noqa: SIM905
_LAST = "Lee O'Brien Müller Smith-Jones Novak Ito Garcia Hill Okafor Rossi Quinn Young".split()  # noqa: SIM905
_TOWNS = ["York", "New York", "Oslo", "São Paulo", "Köln", "Lille", "St. Ives", "Cape Town", ""]

STYLES = {
    "ruled": "body{font:14px sans-serif} td,th{border-bottom:1px solid #ddd;padding:7px 22px;text-align:left}"
    "tr:hover td{background:#e8f0fe} th{position:sticky;top:0;background:#f4f4f4}",
    "grid": "body{font:15px serif} td,th{border:1px solid #444;padding:2px 6px}",
    "plain": "body{font:13px sans-serif} td,th{padding:3px 14px} td:nth-child(n+5){text-align:right}",
    "dark": "body{font:14px sans-serif;background:#181a1f;color:#ddd;color-scheme:dark} a{color:#8af}"
    "td,th{padding:9px 18px;text-align:left} tr:nth-child(even){background:#23262d}",
}


def orders(count, seed=1):
    """Every tenth row is the same as the one above it."""
    pick, rows = random.Random(seed), []
    while len(rows) < count:
        row = [
            f"A-{pick.randrange(10_000, 99_999)}",
            f"{pick.choice(_FIRST)} {pick.choice(_LAST)}",
            pick.choice(_TOWNS),
            f"2026-{pick.randint(1, 12):02}-{pick.randint(1, 28):02}",
            str(pick.choice([0, 1, 1, 2, 7, 8, 10, 11, 64])),
            f"{pick.uniform(-200, 3000):,.2f}",
            pick.choice(["yes", "no"]),
        ]
        rows.append(rows[-1] if len(rows) % 10 == 9 else row)
    return rows


def table_html(rows, headings=HEADINGS):
    def cell(text):
        ticks = {"yes": "<input type=checkbox checked>", "no": "<input type=checkbox>"}
        return f"<td>{ticks.get(text, html.escape(text))}</td>"

    head = "".join(f"<th>{html.escape(text)}</th>" for text in headings)
    return f"<table><tr>{head}</tr>{''.join('<tr>' + ''.join(map(cell, row)) for row in rows)}</table>"


def page_html(body, style="ruled"):
    return (
        "<!doctype html><meta charset=utf-8><title>Orders</title>"
        f"<style>body{{margin:24px}} table{{border-collapse:collapse}} {STYLES[style]}</style>{body}"
    )


def write_pages(folder, rows, size, style="ruled"):
    """Returns the first. Next is greyed out on the last."""
    starts = range(0, len(rows), size)
    for number, start in enumerate(starts, 1):
        link = (
            f"<a href={number + 1}.html>Next</a>"
            if number < len(starts)
            else "<button disabled>Next</button>"
        )
        body = f"<h1>Orders</h1>{table_html(rows[start : start + size])}<p>Page {number} of {len(starts)} &emsp; {link}"
        (folder / f"{number}.html").write_text(page_html(body, style), encoding="utf-8")
    return folder / "1.html"


def show_page(desk, page, size=(1000, 700)):
    flags = "--no-sandbox --test-type --no-first-run --disable-gpu --disable-dev-shm-usage --password-store=basic "
    flags += "--disable-background-networking --disable-component-update --disable-sync"
    window = f"--window-size={size[0]},{size[1]}"
    desk.start(
        "sh", "-c", 'exec chromium --user-data-dir="$HOME/profile" "$@"', "sh", *flags.split(), window,
        f"--app={page.as_uri()}",
    )  # fmt: skip
    return _shown(desk, "Orders")


def show_in_qt(desk, folder, rows, *, tree=False):
    (folder / "rows.json").write_text(json.dumps([HEADINGS[: len(rows[0])], *rows]))
    env = {} if tree else {"DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent"}
    desk.start(sys.executable, Path(__file__).with_name("qt_table.py"), folder / "rows.json", env=env)
    return _shown(desk, "Orders")


def show_in_calc(desk, folder, rows):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (HEADINGS[: len(rows[0])], *rows):
        book.active.append([*row[:4], *(_number(cell) for cell in row[4:6]), *row[6:]])
    for letter, width in zip("ABCDEF", (10, 20, 12, 12, 8, 12), strict=True):
        book.active.column_dimensions[letter].width = width
    for cell in book.active["F"]:
        cell.number_format = "#,##0.00"
    book.save(folder / "Orders.xlsx")
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(_QUIET_OFFICE)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    desk.start(
        "soffice",
        profile,
        "--nologo",
        "--norestore",
        folder / "Orders.xlsx",
        env={"SAL_USE_VCLPLUGIN": "gen"},
    )
    return _shown(desk, "Orders")


def _number(text):
    return text if text in HEADINGS else float(text.replace(",", ""))


_QUIET_OFFICE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


def _shown(desk, title):
    return wait_until(
        lambda: next((w for w in desk.windows() if w.title.startswith(title)), None), START_SECONDS
    )


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
