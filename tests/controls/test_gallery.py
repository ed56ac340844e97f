"""Every kind of control in every toolkit, judged by what the program itself then holds."""

import json
import os
from pathlib import Path

import pytest

from tests.controls.cases import cases_for, verdict
from tests.controls.kits import PROGRAMS, WEB_KITS, open_gallery

RUNS = [
    (kit, sight)
    for kit in (*PROGRAMS, *WEB_KITS)
    for sight in ("tree", "pixels")
    if (kit, sight) != ("tk", "tree")
]
SEED = int(os.environ.get("POINTSAY_TEST_SEED", "1"))
REPORTS = os.environ.get("POINTSAY_TEST_REPORTS")  # a folder. A run that has its file there is not repeated
LEAST_RIGHT = {"tree": 0.95, "pixels": 0.9}


async def tried(desk, do, values, cases):
    rows = []
    for case in cases:
        before, result = values(), await do(case.line)
        rows.append(
            {"step": case.line, "verdict": verdict(case, result, before, values()), "said": result.report}
        )
        if rows[-1]["verdict"] != "right":
            desk.press("esc")  # so that a list that was left open does not fail the next case too
    return rows


@pytest.mark.parametrize(
    ("kit", "sight", "labels"),
    [
        ("qt", "pixels", ["Active", "Gift wrap", "Box size", "Toppings"]),
        ("gtk", "tree", ["Alerts", "Quantity", "Due date"]),
    ],
)
async def test_a_sample(desk, do, downloads, kit, labels):
    cases = [each for each in cases_for(kit, 1) if each.label in labels]
    rows = await tried(desk, do, open_gallery(desk, kit, downloads), cases)
    assert [row for row in rows if row["verdict"] != "right"] == []


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return Path(REPORTS) if REPORTS else tmp_path_factory.mktemp("gallery")


@pytest.mark.slow
@pytest.mark.timeout(1500)
@pytest.mark.parametrize(("kit", "sight"), RUNS)
async def test_no_failure_is_reported_as_done(desk, do, downloads, reports, kit, sight):
    report = reports / f"{kit}-{sight}-{SEED}.json"
    if not report.exists():
        rows = await tried(desk, do, open_gallery(desk, kit, downloads), cases_for(kit, SEED))
        report.write_text(json.dumps(rows, indent=1))
    assert [row for row in json.loads(report.read_text()) if row["verdict"] == "false"] == []


@pytest.mark.slow
@pytest.mark.parametrize("seen_by", LEAST_RIGHT)
def test_nearly_all_end_as_said(reports, seen_by):
    files = [reports / f"{kit}-{sight}-{SEED}.json" for kit, sight in RUNS if sight == seen_by]
    if not all(each.exists() for each in files):
        pytest.skip("needs the runs of every kit")
    rows = [row for each in files for row in json.loads(each.read_text())]
    wrong = [row for row in rows if row["verdict"] != "right"]
    assert 1 - len(wrong) / len(rows) >= LEAST_RIGHT[seen_by], wrong
